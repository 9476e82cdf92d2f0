//! Inputs and timing for the benchmark programs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// The same `len` random values on every run, made by `make` from 32 random bits each.
pub fn random<T>(seed: u64, len: usize, make: impl Fn(u32) -> T) -> Vec<T> {
    let mut state = seed;
    let mut next = || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 32) as u32
    };
    black_box((0..len).map(|_| make(next())).collect())
}

/// Prints a loop's name, a checksum of its result and of `out`, and the nanoseconds of its fastest run.
/// `kernel` is hidden from the optimiser, so it is never inlined or specialised.
pub fn time<K: Copy, O: Hash, R: Hash>(name: &str, kernel: K, mut out: O, run: impl Fn(K, &mut O) -> R) {
    let mut hasher = DefaultHasher::new();
    (run(black_box(kernel), &mut out), &out).hash(&mut hasher);
    let began = Instant::now();
    let mut best = Duration::MAX;
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(60) {
        let start = Instant::now();
        black_box(run(black_box(kernel), black_box(&mut out)));
        best = best.min(start.elapsed());
    }
    println!("{name} {} {}", hasher.finish(), best.as_nanos());
}
