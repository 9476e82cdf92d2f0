//@ expect: proven
//@ needs: core arrays
// Blends two 8-bit planes through an 8-bit mask.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod alpha_blend {
    // A mask of 255 gives `front`, and 0 gives `back`. Rounds to nearest.
    #[requires(out.len() <= front.len() && out.len() <= back.len() && out.len() <= mask.len())]
    pub fn blend(front: &[u8], back: &[u8], mask: &[u8], out: &mut [u8]) {
        out.iter_mut().zip(front).zip(back).zip(mask).for_each(|(((pixel, &over), &under), &alpha)| {
            let mixed = over as u32 * alpha as u32 + under as u32 * (255 - alpha as u32);
            *pixel = ((mixed + 127) / 255) as u8;
        });
    }
}

type Kernel = fn(&[u8], &[u8], &[u8], &mut [u8]);

fn next(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

// Prints a checksum of the output, and the nanoseconds that the fastest call took.
fn main() {
    let mut seed = 1;
    let n = black_box(320 * 240);
    let front: Vec<u8> = (0..n).map(|_| next(&mut seed) as u8).collect();
    let back: Vec<u8> = (0..n).map(|_| next(&mut seed) as u8).collect();
    let mask: Vec<u8> = (0..n).map(|_| next(&mut seed) as u8).collect();
    let mut out = vec![0u8; n];

    let kernel = black_box(alpha_blend::blend as Kernel);
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        kernel(
            black_box(&front),
            black_box(&back),
            black_box(&mask),
            black_box(&mut out),
        );
        best = best.min(start.elapsed());
    }

    let checksum = out.iter().fold(0u64, |sum, &x| {
        sum.wrapping_mul(1000003).wrapping_add(x as u64)
    });
    println!("{checksum} {}", best.as_nanos());
}
