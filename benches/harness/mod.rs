//! Inputs and timing for the benchmark programs.
#![allow(dead_code)]

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// 32 random bits, the same on every run.
pub fn next(seed: &mut u64) -> u32 {
    *seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

pub fn below(seed: &mut u64, limit: usize) -> usize {
    next(seed) as usize % limit
}

/// `len` values, made by `make` from 32 random bits each.
pub fn random<T>(mut seed: u64, len: usize, make: impl Fn(u32) -> T) -> Vec<T> {
    black_box((0..len).map(|_| make(next(&mut seed))).collect())
}

/// Words from a vocabulary of 2,000, the first ones much more often than the last.
pub fn prose(seed: &mut u64, len: usize) -> Vec<u8> {
    let letters = b"eeeeeetttttaaaaooooiiiinnnnssshhhrrrddllccuummwfgypbvkjxqz";
    let words: Vec<Vec<u8>> =
        (0..2000).map(|_| (0..2 + next(seed) % 8).map(|_| letters[below(seed, letters.len())]).collect()).collect();
    let mut text = Vec::new();
    while text.len() < len {
        let rank = 2000f64.powf(next(seed) as f64 / 4294967296.0) as usize;
        text.extend_from_slice(&words[rank - 1]);
        text.extend_from_slice(match next(seed) % 24 {
            0 => b".\n",
            1 | 2 => b", ",
            _ => b" ",
        });
    }
    text.truncate(len);
    black_box(text)
}

pub fn digest(values: impl IntoIterator<Item = u64>) -> u64 {
    values.into_iter().fold(0xcbf2_9ce4_8422_2325, |h, v| (h ^ v).wrapping_mul(0x100_0000_01b3))
}

/// The processor time that this thread has used.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn used() -> Option<Duration> {
    const CLOCK_THREAD_CPUTIME_ID: i32 = 3;
    unsafe extern "C" {
        fn clock_gettime(clock: i32, time: &mut [i64; 2]) -> i32;
    }
    let mut time = [0; 2];
    let is_read = unsafe { clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut time) } == 0;
    is_read.then(|| Duration::new(time[0] as u64, time[1] as u32))
}

#[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
fn used() -> Option<Duration> {
    None
}

/// Repeats the work for a while. Gives its last result, and the nanoseconds of its fastest run. Where other programs
/// interrupt every run, it is the median of their processor times. The least of those can be far too small, even 0.
pub fn fastest<T>(mut work: impl FnMut() -> T) -> (T, u128) {
    let (began, mut best, mut own) = (Instant::now(), Duration::MAX, Vec::with_capacity(1 << 16));
    loop {
        let (before, start) = (used(), Instant::now());
        let result = black_box(work());
        best = best.min(start.elapsed());
        own.extend(used().zip(before).map(|(after, before)| after - before));
        if began.elapsed() >= Duration::from_millis(60) {
            own.sort();
            return (result, own.get(own.len() / 2).map_or(best, |median| best.min(*median)).as_nanos());
        }
    }
}

/// Prints a name, a checksum of the first run's result and of `out`, and the nanoseconds of the fastest run.
pub fn report<O: Hash, R: Hash>(name: &str, mut out: O, mut run: impl FnMut(&mut O) -> R) {
    let mut hasher = DefaultHasher::new();
    (run(&mut out), &out).hash(&mut hasher);
    println!("{name} {} {}", hasher.finish(), fastest(|| run(black_box(&mut out))).1);
}

/// Likewise for a `kernel` that is hidden from the optimiser, so that it is never inlined or specialised.
pub fn time<K: Copy, O: Hash, R: Hash>(name: &str, kernel: K, out: O, run: impl Fn(K, &mut O) -> R) {
    report(name, out, |out| run(black_box(kernel), out));
}
