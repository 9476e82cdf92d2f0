//! A stable least-significant-digit radix sort of records by a 32-bit key.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod radix {
    #[derive(Debug, Clone, Copy, Default)]
    pub struct Record {
        pub key: u32,
        pub row: u32,
    }

    fn digit(key: u32, pass: usize) -> usize {
        ((key >> (8 * pass)) & 0xff) as usize
    }

    fn scatter(from: &[Record], to: &mut [Record], counts: &[usize; 256], pass: usize) {
        let mut offsets = [0; 256];
        let mut total = 0;
        for (offset, &count) in offsets.iter_mut().zip(counts.iter()) {
            *offset = total;
            total += count;
        }
        for record in from {
            let d = digit(record.key, pass);
            to[offsets[d]] = *record;
            offsets[d] += 1;
        }
    }

    pub fn sort(records: &mut [Record]) {
        if records.len() < 2 {
            return;
        }
        let mut counts = [[0usize; 256]; 4];
        for record in records.iter() {
            for pass in 0..4 {
                counts[pass][digit(record.key, pass)] += 1;
            }
        }
        let mut scratch = vec![Record::default(); records.len()];
        let mut in_scratch = false;
        for pass in 0..4 {
            // Nothing moves if every key has the same digit.
            if counts[pass].contains(&records.len()) {
                continue;
            }
            if in_scratch {
                scatter(&scratch, records, &counts[pass], pass);
            } else {
                scatter(records, &mut scratch, &counts[pass], pass);
            }
            in_scratch = !in_scratch;
        }
        if in_scratch {
            records.copy_from_slice(&scratch);
        }
    }
}

fn main() {
    let mut seed = 14;
    let input: Vec<_> = (0..black_box(30_000)).map(|row| radix::Record { key: next(&mut seed), row }).collect();
    let mut records = input.clone();

    let ((), ns) = fastest(|| {
        records.copy_from_slice(&input);
        radix::sort(black_box(&mut records));
    });
    assert!(records.is_sorted_by_key(|r| r.key));
    println!("{} {ns}", digest(records.iter().map(|r| r.row as u64)));
}
