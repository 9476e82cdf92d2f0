//@ expect: proven
//@ needs: core arrays
// Counts how often each byte value occurs.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod histogram {
    // No count can pass the number of bytes read, which fits a `u32`.
    #[requires(data.len() <= u32::MAX)]
    pub fn count(data: &[u8], counts: &mut [u32; 256]) {
        counts.fill(0);
        data.iter().map(|&byte| byte as usize).for_each(|value| counts[value] += 1);
    }
}

type Kernel = fn(&[u8], &mut [u32; 256]);

fn next(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

// Prints a checksum of the output, and the nanoseconds that the fastest call took.
fn main() {
    let mut seed = 1;
    let n = black_box(65536);
    let data: Vec<u8> = (0..n).map(|_| next(&mut seed) as u8).collect();
    let mut counts = [0u32; 256];

    let kernel = black_box(histogram::count as Kernel);
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        kernel(black_box(&data), black_box(&mut counts));
        best = best.min(start.elapsed());
    }

    let checksum = counts.iter().fold(0u64, |sum, &x| {
        sum.wrapping_mul(1000003).wrapping_add(x as u64)
    });
    println!("{checksum} {}", best.as_nanos());
}
