//! Replays a trace of loads and stores through two levels of set-associative cache, and counts misses and write-backs.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod model {
    const WAYS: usize = 8;

    #[derive(Clone, Copy)]
    pub struct Access {
        pub address: u64,
        pub is_store: bool,
    }

    #[derive(Clone, Copy, Default)]
    struct Line {
        tag: u64,
        used: u32,
        is_valid: bool,
        is_dirty: bool,
    }

    enum Outcome {
        Hit,
        Miss { evicted: Option<u64> },
    }

    struct Cache {
        sets: Vec<[Line; WAYS]>,
        clock: u32,
        misses: u32,
    }

    impl Cache {
        fn new(sets: usize) -> Cache {
            Cache { sets: vec![[Line::default(); WAYS]; sets], clock: 0, misses: 0 }
        }

        fn touch(&mut self, tag: u64, is_store: bool) -> Outcome {
            self.clock += 1;
            let index = tag as usize % self.sets.len();
            let set = &mut self.sets[index];
            for line in set.iter_mut() {
                if line.is_valid && line.tag == tag {
                    line.used = self.clock;
                    line.is_dirty |= is_store;
                    return Outcome::Hit;
                }
            }
            self.misses += 1;
            let mut oldest = 0;
            for way in 1..WAYS {
                if set[way].used < set[oldest].used {
                    oldest = way;
                }
            }
            let old = set[oldest];
            set[oldest] = Line { tag, used: self.clock, is_valid: true, is_dirty: is_store };
            Outcome::Miss { evicted: (old.is_valid && old.is_dirty).then_some(old.tag) }
        }
    }

    #[requires(near > 0 && far > 0)]
    pub fn replay(trace: &[Access], near: usize, far: usize) -> (u32, u32, u32) {
        let (mut first, mut second, mut written) = (Cache::new(near), Cache::new(far), 0);
        for access in trace {
            let Outcome::Miss { evicted } = first.touch(access.address / 64, access.is_store) else { continue };
            if let Some(tag) = evicted {
                second.touch(tag, true);
            }
            if let Outcome::Miss { evicted: Some(_) } = second.touch(access.address / 64, false) {
                written += 1;
            }
        }
        (first.misses, second.misses, written)
    }
}

fn main() {
    let (seed, mut trace) = (&mut 5, Vec::new());
    while trace.len() < 40_000 {
        let span = [1 << 14, 1 << 17, 1 << 22][below(seed, 3)];
        let (start, stride) = (below(seed, span), [8, 8, 64, 200][below(seed, 4)]);
        for step in 0..1 + below(seed, 24) {
            trace.push(model::Access { address: (start + step * stride) as u64, is_store: below(seed, 4) == 0 });
        }
    }
    let (near, far) = std::hint::black_box((64, 512));
    report("cache_model", (), |_| model::replay(&trace, near, far));
}
