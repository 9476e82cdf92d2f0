//! Maps and sets that are sorted vectors. They are for few entries, or for keys that mostly come in order.

use std::cmp::Ordering;

#[derive(Clone, Debug, PartialEq)]
pub struct Map<K, V> {
    keys: Set<K>,
    values: Vec<V>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Set<K>(Vec<K>);

/// The place at which `compare` gives `Equal`, or else the first at which it gives `Greater`.
fn search(count: usize, compare: &dyn Fn(usize) -> Ordering) -> Result<usize, usize> {
    let (mut low, mut high) = (0, count);
    while low < high {
        let middle = (low + high) / 2;
        match compare(middle) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

impl<K: Ord> Set<K> {
    fn place(&self, key: &K) -> Result<usize, usize> {
        let keys = self.0.as_slice();
        search(keys.len(), &|at| keys[at].cmp(key))
    }

    fn span(&self, range: std::ops::Range<K>) -> std::ops::Range<usize> {
        let (Ok(start) | Err(start), Ok(end) | Err(end)) = (self.place(&range.start), self.place(&range.end));
        start..end
    }

    /// Whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        let Err(at) = self.place(&key) else { return false };
        self.0.insert(at, key);
        true
    }

    pub fn contains(&self, key: &K) -> bool {
        self.place(key).is_ok()
    }

    pub fn range(&self, range: std::ops::Range<K>) -> std::slice::Iter<'_, K> {
        self.0[self.span(range)].iter()
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&K) -> bool) {
        self.0.retain(is_kept);
    }

    pub fn pop_first(&mut self) -> Option<K> {
        (!self.0.is_empty()).then(|| self.0.remove(0))
    }
}

impl<K: Ord, V> Map<K, V> {
    pub fn get(&self, key: &K) -> Option<&V> {
        if let Ok(at) = self.keys.place(key) { Some(&self.values.as_slice()[at]) } else { None }
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        if let Ok(at) = self.keys.place(key) { Some(&mut self.values[at]) } else { None }
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.keys.contains(key)
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.keys.place(&key) {
            Ok(at) => return Some(std::mem::replace(&mut self.values[at], value)),
            Err(at) => self.insert_at(at, key, value),
        }
        None
    }

    fn insert_at(&mut self, at: usize, key: K, value: V) {
        self.keys.0.insert(at, key);
        self.values.insert(at, value);
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce(&K) -> V) -> &mut V {
        let place @ (Ok(at) | Err(at)) = self.keys.place(&key);
        if place.is_err() {
            let value = make(&key);
            self.insert_at(at, key, value);
        }
        &mut self.values[at]
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        self.get_or_insert_with(key, |_| value)
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert_with(key, |_| V::default())
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let at = self.keys.place(key).ok()?;
        self.keys.0.remove(at);
        Some(self.values.remove(at))
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&K, &V) -> bool) {
        for (key, value) in std::mem::take(self) {
            if is_kept(&key, &value) {
                self.insert_at(self.values.len(), key, value);
            }
        }
    }

    pub fn range(&self, range: std::ops::Range<K>) -> Pairs<'_, K, V> {
        let span = self.keys.span(range);
        self.keys[span.clone()].iter().zip(&self.values[span])
    }
}

pub type Pairs<'a, K, V> = std::iter::Zip<std::slice::Iter<'a, K>, std::slice::Iter<'a, V>>;

impl<K, V> Map<K, V> {
    pub fn new() -> Self {
        Map { keys: Set::new(), values: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn keys(&self) -> std::slice::Iter<'_, K> {
        self.keys.iter()
    }

    pub fn values(&self) -> std::slice::Iter<'_, V> {
        self.values.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, V> {
        self.values.iter_mut()
    }

    pub fn iter(&self) -> Pairs<'_, K, V> {
        self.keys.iter().zip(&self.values)
    }

    pub fn iter_mut(&mut self) -> std::iter::Zip<std::slice::Iter<'_, K>, std::slice::IterMut<'_, V>> {
        self.keys.iter().zip(&mut self.values)
    }
}

impl<K> Set<K> {
    pub fn new() -> Self {
        Set(Vec::new())
    }
}

impl<K, V> Default for Map<K, V> {
    fn default() -> Self {
        Map::new()
    }
}

impl<K> Default for Set<K> {
    fn default() -> Self {
        Set::new()
    }
}

impl<K> std::ops::Deref for Set<K> {
    type Target = [K];

    fn deref(&self) -> &[K] {
        &self.0
    }
}

impl<K: Ord, V> std::ops::Index<&K> for Map<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("a key of the map")
    }
}

impl<K, V> IntoIterator for Map<K, V> {
    type Item = (K, V);
    type IntoIter = std::iter::Zip<std::vec::IntoIter<K>, std::vec::IntoIter<V>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys.into_iter().zip(self.values)
    }
}

impl<'a, K, V> IntoIterator for &'a Map<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Pairs<'a, K, V>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<K> IntoIterator for Set<K> {
    type Item = K;
    type IntoIter = std::vec::IntoIter<K>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a, K> IntoIterator for &'a Set<K> {
    type Item = &'a K;
    type IntoIter = std::slice::Iter<'a, K>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl<K: Ord, V> Extend<(K, V)> for Map<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<K: Ord> Extend<K> for Set<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}
