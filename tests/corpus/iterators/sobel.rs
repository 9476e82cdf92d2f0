//@ expect: proven
//@ needs: core integers arrays
// Sobel edge strength of an 8-bit grey image.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod sobel {
    // Writes `|gx| + |gy|`, capped at 255, for every pixel off the border.
    #[requires(w >= 3 && h >= 3)]
    #[requires(w * h <= src.len() && w * h <= dst.len())]
    pub fn edges(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        for y in 1..h - 1 {
            let (up, mid, down) = (&src[(y - 1) * w..][..w], &src[y * w..][..w], &src[(y + 1) * w..][..w]);
            let around = up.windows(3).zip(mid.windows(3)).zip(down.windows(3));
            for (pixel, ((north, level), south)) in dst[y * w + 1..][..w - 2].iter_mut().zip(around) {
                let weigh = |a: u8, b: u8, c: u8| a as i32 + 2 * b as i32 + c as i32;
                let gx = weigh(north[2], level[2], south[2]) - weigh(north[0], level[0], south[0]);
                let gy = weigh(south[0], south[1], south[2]) - weigh(north[0], north[1], north[2]);
                *pixel = (gx.abs() + gy.abs()).min(255) as u8;
            }
        }
    }
}

type Kernel = fn(&[u8], &mut [u8], usize, usize);

fn next(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

// Prints a checksum of the output, and the nanoseconds that the fastest call took.
fn main() {
    let mut seed = 1;
    let (w, h) = black_box((320, 240));
    let src: Vec<u8> = (0..w * h).map(|_| (next(&mut seed) % 96) as u8).collect();
    let mut dst = vec![0u8; w * h];

    let kernel = black_box(sobel::edges as Kernel);
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        kernel(
            black_box(&src),
            black_box(&mut dst),
            black_box(w),
            black_box(h),
        );
        best = best.min(start.elapsed());
    }

    let checksum = dst.iter().fold(0u64, |sum, &x| {
        sum.wrapping_mul(1000003).wrapping_add(x as u64)
    });
    println!("{checksum} {}", best.as_nanos());
}
