//@ expect: proven
//@ needs: core arrays
// Looks up a batch of keys in a sorted table.

use std::hint::black_box;
use std::time::{Duration, Instant};

#[stipula::contracts]
pub mod binary_search {
    // For a sorted `table`, `found[q]` is the first position not below `keys[q]`.
    #[requires(keys.len() <= found.len())]
    pub fn locate(table: &[u32], keys: &[u32], found: &mut [usize]) {
        for (place, &key) in found.iter_mut().zip(keys) {
            *place = table.partition_point(|&entry| entry < key);
        }
    }
}

type Kernel = fn(&[u32], &[u32], &mut [usize]);

fn next(seed: &mut u64) -> u32 {
    *seed = seed
        .wrapping_mul(6364136223846793005)
        .wrapping_add(1442695040888963407);
    (*seed >> 32) as u32
}

// Prints a checksum of the output, and the nanoseconds that the fastest call took.
fn main() {
    let mut seed = 1;
    let (n, queries) = black_box((5000, 16384));
    let mut level = 0;
    let table: Vec<u32> = (0..n)
        .map(|_| {
            level += next(&mut seed) % 64;
            level
        })
        .collect();
    let keys: Vec<u32> = (0..queries)
        .map(|_| next(&mut seed) % table[n - 1])
        .collect();
    let mut found = vec![0usize; queries];

    let kernel = black_box(binary_search::locate as Kernel);
    let mut best = Duration::MAX;
    let began = Instant::now();
    while best == Duration::MAX || began.elapsed() < Duration::from_millis(150) {
        let start = Instant::now();
        kernel(black_box(&table), black_box(&keys), black_box(&mut found));
        best = best.min(start.elapsed());
    }

    let checksum = found.iter().fold(0u64, |sum, &x| {
        sum.wrapping_mul(1000003).wrapping_add(x as u64)
    });
    println!("{checksum} {}", best.as_nanos());
}
