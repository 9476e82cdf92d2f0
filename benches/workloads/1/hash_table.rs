//! A growing open-addressing table with tombstones: counts keys, removes some, and looks others up.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod table {
    #[derive(Clone, Copy)]
    enum Slot {
        Empty,
        Deleted,
        Full { key: u64, value: u32 },
    }

    pub struct Table {
        slots: Vec<Slot>,
        len: usize,
        used: usize,
    }

    fn hash(key: u64) -> usize {
        let h = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (h ^ (h >> 32)) as usize
    }

    impl Table {
        pub fn new() -> Self {
            Table { slots: vec![Slot::Empty; 16], len: 0, used: 0 }
        }

        // The key's slot, or else the empty one where the search for it ends.
        fn probe(&self, wanted: u64) -> usize {
            let mask = self.slots.len() - 1;
            let mut i = hash(wanted) & mask;
            loop {
                match self.slots[i] {
                    Slot::Empty => return i,
                    Slot::Full { key, .. } if key == wanted => return i,
                    _ => i = (i + 1) & mask,
                }
            }
        }

        fn grow(&mut self) {
            let bigger = vec![Slot::Empty; self.slots.len() * 2];
            let old = std::mem::replace(&mut self.slots, bigger);
            for slot in old {
                if let Slot::Full { key, .. } = slot {
                    let i = self.probe(key);
                    self.slots[i] = slot;
                }
            }
            self.used = self.len;
        }

        pub fn insert(&mut self, key: u64, value: u32) {
            if (self.used + 1) * 4 > self.slots.len() * 3 {
                self.grow();
            }
            let i = self.probe(key);
            if matches!(self.slots[i], Slot::Empty) {
                self.len += 1;
                self.used += 1;
            }
            self.slots[i] = Slot::Full { key, value };
        }

        pub fn get(&self, key: u64) -> Option<u32> {
            match self.slots[self.probe(key)] {
                Slot::Full { value, .. } => Some(value),
                _ => None,
            }
        }

        pub fn remove(&mut self, key: u64) -> bool {
            let i = self.probe(key);
            let found = matches!(self.slots[i], Slot::Full { .. });
            if found {
                self.slots[i] = Slot::Deleted;
                self.len -= 1;
            }
            found
        }
    }

    pub fn tally(events: &[u64], banned: &[u64], queries: &[u64]) -> (usize, u64) {
        let mut counts = Table::new();
        for &key in events {
            let seen = counts.get(key).unwrap_or(0);
            counts.insert(key, seen + 1);
        }
        for &key in banned {
            counts.remove(key);
        }
        let mut total = 0;
        for &key in queries {
            if let Some(count) = counts.get(key) {
                total += count as u64;
            }
        }
        (counts.len, total)
    }
}

fn main() {
    let mut seed = 11;
    let ids: Vec<u64> = (0..black_box(10_000)).map(|_| (next(&mut seed) as u64) << 20 ^ next(&mut seed) as u64).collect();
    let mut pick = |n, among| (0..n).map(|_| ids[next(&mut seed) as usize % among]).collect::<Vec<u64>>();
    let (events, banned, queries) = (pick(15_000, 6000), pick(1000, 10_000), pick(15_000, 10_000));

    let ((len, total), ns) = fastest(|| table::tally(black_box(&events), black_box(&banned), black_box(&queries)));
    println!("{} {ns}", digest([len as u64, total]));
}
