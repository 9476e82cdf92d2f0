//@ expect: proven
//@ needs: core integers arrays
// Adler-32, reducing once per block.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod adler32 {
    const MODULUS: u32 = 65521;
    // Within a block `a` stays below 2^20, so `b` stays below 2^31 + 2^16.
    const BLOCK: usize = 2048;

    pub fn checksum(data: &[u8]) -> u32 {
        let (a, b) = data.chunks(BLOCK).fold((1u32, 0u32), |(a, b), block| {
            let (a, b) = block.iter().fold((a, b), |(a, b), &byte| (a + byte as u32, b + a + byte as u32));
            (a % MODULUS, b % MODULUS)
        });
        (b << 16) | a
    }
}

type Kernel = fn(&[u8]) -> u32;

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

    let kernel = black_box(adler32::checksum as Kernel);
    let mut checksum = 0;
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        checksum = kernel(black_box(&data));
        best = best.min(start.elapsed());
    }

    println!("{checksum} {}", best.as_nanos());
}
