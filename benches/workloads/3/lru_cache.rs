//! Replays page requests through a cache that evicts the least recently used, with chained buckets and a list by index.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod lru {
    const NONE: usize = usize::MAX;

    #[derive(Clone, Copy)]
    struct Entry {
        page: u64,
        newer: usize,
        older: usize,
        chained: usize,
    }

    struct Cache {
        entries: Vec<Entry>,
        buckets: Vec<usize>,
        newest: usize,
        oldest: usize,
        capacity: usize,
    }

    impl Cache {
        fn bucket(&self, page: u64) -> usize {
            (page.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize % self.buckets.len()
        }

        fn find(&self, page: u64) -> Option<usize> {
            let mut at = self.buckets[self.bucket(page)];
            while at != NONE {
                if self.entries[at].page == page {
                    return Some(at);
                }
                at = self.entries[at].chained;
            }
            None
        }

        fn unlink(&mut self, at: usize) {
            let Entry { newer, older, .. } = self.entries[at];
            if newer == NONE {
                self.newest = older
            } else {
                self.entries[newer].older = older
            }
            if older == NONE { self.oldest = newer } else { self.entries[older].newer = newer }
        }

        fn link_first(&mut self, at: usize) {
            self.entries[at].newer = NONE;
            self.entries[at].older = self.newest;
            if self.newest == NONE {
                self.oldest = at
            } else {
                self.entries[self.newest].newer = at
            }
            self.newest = at;
        }

        fn unchain(&mut self, at: usize) {
            let bucket = self.bucket(self.entries[at].page);
            let after = self.entries[at].chained;
            let mut before = self.buckets[bucket];
            if before == at {
                self.buckets[bucket] = after;
                return;
            }
            while self.entries[before].chained != at {
                before = self.entries[before].chained;
            }
            self.entries[before].chained = after;
        }

        fn touch(&mut self, page: u64) -> bool {
            if let Some(at) = self.find(page) {
                self.unlink(at);
                self.link_first(at);
                return true;
            }
            let mut at = self.entries.len();
            if at < self.capacity {
                self.entries.push(Entry { page, newer: NONE, older: NONE, chained: NONE });
            } else {
                at = self.oldest;
                self.unlink(at);
                self.unchain(at);
            }
            let bucket = self.bucket(page);
            self.entries[at].page = page;
            self.entries[at].chained = self.buckets[bucket];
            self.buckets[bucket] = at;
            self.link_first(at);
            false
        }
    }

    #[requires(capacity > 0 && capacity < 1 << 24)]
    pub fn hits(requests: &[u64], capacity: usize) -> u32 {
        let buckets = vec![NONE; capacity * 2 + 1];
        let mut cache = Cache { entries: Vec::new(), buckets, newest: NONE, oldest: NONE, capacity };
        let mut hits = 0;
        for &page in requests {
            if cache.touch(page) {
                hits += 1;
            }
        }
        hits
    }
}

fn main() {
    let requests = random(7, 150_000, |bits| 20_000f64.powf(bits as f64 / 4294967296.0) as u64);
    report("lru_cache", (), |_| lru::hits(&requests, std::hint::black_box(1000)));
}
