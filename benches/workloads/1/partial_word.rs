//! Six bytes of a word are stored, as a base64 decoder does.

mod harness;
use harness::report;
use std::hint::black_box;

#[stipula::contracts]
pub mod pack {
    pub fn put(words: &[u64], out: &mut [u8]) {
        for (word, six) in words.iter().zip(out.chunks_exact_mut(6)) {
            six.copy_from_slice(&word.to_be_bytes()[..6]);
        }
    }
}

fn main() {
    let words: Vec<u64> = (0..20_000u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15)).collect();
    report("partial_word", vec![0; 6 * words.len()], |out| pack::put(black_box(&words), out));
}
