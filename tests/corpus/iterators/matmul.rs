//@ expect: proven
//@ needs: core arrays
// Quantised matrix product: 8-bit operands, 32-bit sums, the right operand stored transposed.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod matmul {
    // `c` (m x n) becomes `a` (m x k) times the transpose of `bt` (n x k).
    // A product is at most 2^14 in size, so 2^16 of them fit an `i32`.
    #[requires(k <= 65536)]
    #[requires(m * k <= a.len() && n * k <= bt.len() && m * n <= c.len())]
    pub fn multiply(a: &[i8], bt: &[i8], c: &mut [i32], m: usize, n: usize, k: usize) {
        for i in 0..m {
            let row = &a[i * k..][..k];
            for (j, cell) in c[i * n..][..n].iter_mut().enumerate() {
                *cell = row.iter().zip(&bt[j * k..][..k]).map(|(&x, &y)| x as i32 * y as i32).sum();
            }
        }
    }
}

type Kernel = fn(&[i8], &[i8], &mut [i32], usize, usize, usize);

fn next(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

// Prints a checksum of the output, and the nanoseconds that the fastest call took.
fn main() {
    let mut seed = 1;
    let (m, n, k) = black_box((40, 48, 200));
    let a: Vec<i8> = (0..m * k).map(|_| next(&mut seed) as i8).collect();
    let bt: Vec<i8> = (0..n * k).map(|_| next(&mut seed) as i8).collect();
    let mut c = vec![0i32; m * n];

    let kernel = black_box(matmul::multiply as Kernel);
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        kernel(
            black_box(&a),
            black_box(&bt),
            black_box(&mut c),
            black_box(m),
            black_box(n),
            black_box(k),
        );
        best = best.min(start.elapsed());
    }

    let checksum = c.iter().fold(0u64, |sum, &x| {
        sum.wrapping_mul(1000003).wrapping_add(x as u64)
    });
    println!("{checksum} {}", best.as_nanos());
}
