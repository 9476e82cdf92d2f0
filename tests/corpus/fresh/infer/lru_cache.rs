//@ expect: proven
//@ needs: core integers arrays calls everyday

// Remembers which flash sectors are in RAM, most recently used first.
#[stipula::contracts]
pub mod cache {
    const WAYS: usize = 4;

    #[derive(Clone, Copy)]
    struct Way {
        sector: u32,
        buffer: u8,
        dirty: bool,
    }

    #[derive(Debug, PartialEq)]
    pub enum Lookup {
        Hit(u8),
        Load(u8),
        Evict { buffer: u8, sector: u32 },
    }

    #[invariant(self.used <= WAYS)]
    pub struct Cache {
        ways: [Way; WAYS],
        used: usize,
    }

    impl Cache {
        pub fn new() -> Cache {
            Cache {
                ways: [Way {
                    sector: 0,
                    buffer: 0,
                    dirty: false,
                }; WAYS],
                used: 0,
            }
        }

        fn find(&self, sector: u32) -> Option<usize> {
            for (i, way) in self.ways[..self.used].iter().enumerate() {
                if way.sector == sector {
                    return Some(i);
                }
            }
            None
        }

        fn promote(&mut self, from: usize, way: Way) {
            self.ways.copy_within(0..from, 1);
            self.ways[0] = way;
        }

        pub fn access(&mut self, sector: u32, write: bool) -> Lookup {
            if let Some(at) = self.find(sector) {
                let way = self.ways[at];
                self.promote(
                    at,
                    Way {
                        dirty: way.dirty | write,
                        ..way
                    },
                );
                return Lookup::Hit(way.buffer);
            }
            if self.used < WAYS {
                self.ways[self.used].buffer = self.used as u8;
                self.used += 1;
            }
            let old = self.ways[self.used - 1];
            self.promote(
                self.used - 1,
                Way {
                    sector,
                    buffer: old.buffer,
                    dirty: write,
                },
            );
            if old.dirty {
                Lookup::Evict {
                    buffer: old.buffer,
                    sector: old.sector,
                }
            } else {
                Lookup::Load(old.buffer)
            }
        }
    }
}

fn main() {
    use cache::Lookup::*;
    let mut cache = cache::Cache::new();
    for sector in 0..4 {
        assert_eq!(cache.access(sector, true), Load(sector as u8));
    }
    assert_eq!(cache.access(0, false), Hit(0));
    assert_eq!(
        cache.access(9, false),
        Evict {
            buffer: 1,
            sector: 1
        }
    );
}
