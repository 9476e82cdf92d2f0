//! Maps, sets and a sort that are quick to compile, and quick to run unoptimised.
//!
//! Cargo builds the prover without the optimiser, in every user's first build. There each instance of the standard
//! library's B-tree, hash table or sort is hundreds of functions, and a hash lookup is dozens of calls.

mod hashed;
mod ordered;

pub use hashed::{HashMap, HashSet, hash_of};
pub use ordered::{Map, Set};

macro_rules! collected {
    ($($name:ident<$($parameter:ident),*> of $item:ty;)*) => {$(
        impl<$($parameter),*> FromIterator<$item> for $name<$($parameter),*>
        where
            Self: Extend<$item>,
        {
            fn from_iter<I: IntoIterator<Item = $item>>(items: I) -> Self {
                let mut all = Self::default();
                all.extend(items);
                all
            }
        }
    )*};
}

collected! {
    HashMap<K, V> of (K, V);
    HashSet<K> of K;
    Map<K, V> of (K, V);
    Set<K> of K;
}

pub trait Sorting<T> {
    /// A stable sort, which computes each key once.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord;
}

impl<T> Sorting<T> for [T] {
    fn order_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        let keys = keys.as_slice();
        permute(self, sorted_places(keys.len(), &|a, b| keys[a] < keys[b]));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        let mut at = 1;
        while at < self.len() && self[at - 1] <= self[at] {
            at += 1;
        }
        if at < self.len() {
            let places = sorted_places(self.len(), &|a, b| self[a] < self[b]);
            permute(self, places);
        }
    }
}

/// For each place in the order, where its item is now.
fn sorted_places(count: usize, is_less: &dyn Fn(usize, usize) -> bool) -> Vec<usize> {
    let (mut places, mut width): (Vec<usize>, usize) = ((0..count).collect(), 1);
    let mut merged = places.clone();
    while width < count {
        let (from, to, mut at) = (places.as_slice(), merged.as_mut_slice(), 0);
        while at < count {
            let (middle, end) = (count.min(at + width), count.min(at + 2 * width));
            let (mut left, mut right) = (at, middle);
            while at < end {
                let takes_right = left == middle || right < end && is_less(from[right], from[left]);
                let next = if takes_right { &mut right } else { &mut left };
                (to[at], *next, at) = (from[*next], *next + 1, at + 1);
            }
        }
        (places, merged, width) = (merged, places, 2 * width);
    }
    places
}

fn permute<T>(items: &mut [T], mut sources: Vec<usize>) {
    for start in 0..items.len() {
        let mut at = start;
        while sources[at] != start {
            items.swap(at, sources[at]);
            at = std::mem::replace(&mut sources[at], at);
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    fn numbers(count: u64, limit: u64) -> Vec<u64> {
        (0..count).map(|at| hash_of(&(at, count)) % limit).collect()
    }

    #[test]
    fn sorting_is_stable() {
        for count in 0..70 {
            let mut pairs: Vec<(usize, u64)> = numbers(count, 9).into_iter().enumerate().collect();
            let mut expected = pairs.clone();
            expected.sort_by_key(|pair| pair.1);
            pairs.order_by(|pair| pair.1);
            assert_eq!(pairs, expected);
            expected.sort();
            pairs.order();
            assert_eq!(pairs, expected);
        }
    }

    #[test]
    fn maps_agree_with_the_standard_one() {
        let (mut standard, mut ordered, mut hashed) = (BTreeMap::new(), Map::new(), HashMap::default());
        for (step, key) in numbers(3000, 200).into_iter().enumerate() {
            if step % 97 == 0 {
                standard.retain(|key, _| key % 3 != 0);
                ordered.retain(|key, _| key % 3 != 0);
                hashed.retain(|key, _| key % 3 != 0);
            }
            let found = standard.get(&key);
            assert_eq!([ordered.get(&key), hashed.get(&key)], [found; 2]);
            let replaced = standard.insert(key, step);
            assert_eq!([ordered.insert(key, step), hashed.insert(key, step)], [replaced; 2]);
            assert!(ordered.iter().eq(&standard) && ordered.range(50..90).eq(standard.range(50..90)));
        }
    }
}
