//! Hash tables with open addressing. They keep the order of insertion, so no hash order reaches a result.

use std::hash::{Hash, Hasher};

#[derive(Clone)]
pub struct HashMap<K, V> {
    entries: Vec<(K, V)>,
    index: Index,
}

pub struct HashSet<K>(HashMap<K, ()>);

/// The part of a table that depends on no type.
#[derive(Clone, Default)]
struct Index {
    /// Each is 0, or an entry's place plus 1. Their count is a power of two, and at least half are 0.
    slots: Vec<u32>,
    hashes: Vec<u32>,
}

impl Index {
    fn find(&self, hash: u32, is_it: &dyn Fn(usize) -> bool) -> Option<usize> {
        let (slots, hashes, mut at) = (self.slots.as_slice(), self.hashes.as_slice(), hash as usize);
        while !hashes.is_empty() {
            match slots[at & (slots.len() - 1)] as usize {
                0 => break,
                next if hashes[next - 1] == hash && is_it(next - 1) => return Some(next - 1),
                _ => at += 1,
            }
        }
        None
    }

    fn push(&mut self, hash: u32) {
        self.hashes.push(hash);
        let (hashes, mut place) = (self.hashes.as_slice(), self.hashes.len() - 1);
        if 2 * hashes.len() > self.slots.len() {
            (self.slots, place) = (vec![0; (4 * self.slots.len()).max(32)], 0);
        }
        let slots = self.slots.as_mut_slice();
        while place < hashes.len() {
            let mut at = hashes[place] as usize & (slots.len() - 1);
            while slots[at] != 0 {
                at = (at + 1) & (slots.len() - 1);
            }
            (slots[at], place) = (place as u32 + 1, place + 1);
        }
    }
}

struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|byte| self.write_u64(u64::from(*byte)));
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        let product = (self.0 ^ word) as u128 * 0x9E37_79B9_7F4A_7C15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline(always)]
pub fn hash_of(key: &impl Hash) -> u64 {
    let mut mixer = Mixer(0x632B_E59B_D9B4_E019);
    key.hash(&mut mixer);
    mixer.0
}

impl<K: Hash + Eq, V> HashMap<K, V> {
    #[inline(always)]
    fn find(&self, key: &K) -> (u32, Option<usize>) {
        let (hash, entries) = (hash_of(key) as u32, self.entries.as_slice());
        (hash, self.index.find(hash, &|at| entries[at].0 == *key))
    }

    fn push(&mut self, hash: u32, key: K, value: V) {
        self.index.push(hash);
        self.entries.push((key, value));
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        if let (_, Some(at)) = self.find(key) { Some(&self.entries.as_slice()[at].1) } else { None }
    }

    pub fn contains_key(&self, key: &K) -> bool {
        matches!(self.find(key), (_, Some(_)))
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            (_, Some(at)) => return Some(std::mem::replace(&mut self.entries[at].1, value)),
            (hash, None) => self.push(hash, key, value),
        }
        None
    }

    pub fn get_or_insert_with(&mut self, key: K, make: impl FnOnce(&K) -> V) -> &mut V {
        let (hash, found) = self.find(&key);
        let at = if let Some(at) = found { at } else { self.entries.len() };
        if found.is_none() {
            let value = make(&key);
            self.push(hash, key, value);
        }
        &mut self.entries.as_mut_slice()[at].1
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

    pub fn retain(&mut self, mut is_kept: impl FnMut(&K, &V) -> bool) {
        let HashMap { entries, index } = std::mem::take(self);
        for (at, (key, value)) in entries.into_iter().enumerate() {
            if is_kept(&key, &value) {
                self.push(index.hashes[at], key, value);
            }
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }
}

impl<K: Hash + Eq> HashSet<K> {
    /// Whether it is new.
    pub fn insert(&mut self, key: K) -> bool {
        let (hash, None) = self.0.find(&key) else { return false };
        self.0.push(hash, key, ());
        true
    }

    pub fn contains(&self, key: &K) -> bool {
        self.0.contains_key(key)
    }

    pub fn absorb(&mut self, other: HashSet<K>) {
        for (key, ()) in other.0 {
            self.insert(key);
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<K, V> Default for HashMap<K, V> {
    fn default() -> Self {
        HashMap { entries: Vec::new(), index: Index::default() }
    }
}

impl<K> Default for HashSet<K> {
    fn default() -> Self {
        HashSet(HashMap::default())
    }
}

impl<K: Hash + Eq, V> std::ops::Index<&K> for HashMap<K, V> {
    type Output = V;

    fn index(&self, key: &K) -> &V {
        self.get(key).expect("a key of the map")
    }
}

impl<K, V> IntoIterator for HashMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}

impl<K: Hash + Eq, V> Extend<(K, V)> for HashMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, pairs: I) {
        for (key, value) in pairs {
            self.insert(key, value);
        }
    }
}

impl<K: Hash + Eq> Extend<K> for HashSet<K> {
    fn extend<I: IntoIterator<Item = K>>(&mut self, keys: I) {
        for key in keys {
            self.insert(key);
        }
    }
}
