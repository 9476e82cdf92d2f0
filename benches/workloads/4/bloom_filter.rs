//! Puts the words of one text into a Bloom filter by MurmurHash3, and looks for those of another.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod bloom {
    fn scramble(word: u32) -> u32 {
        word.wrapping_mul(0xCC9E_2D51).rotate_left(15).wrapping_mul(0x1B87_3593)
    }

    fn murmur(key: &[u8], seed: u32) -> u32 {
        let mut hash = seed;
        let mut words = key.chunks_exact(4);
        for word in &mut words {
            hash ^= scramble(u32::from_le_bytes(word.try_into().unwrap()));
            hash = hash.rotate_left(13).wrapping_mul(5).wrapping_add(0xE654_6B64);
        }
        let mut tail = 0;
        for &byte in words.remainder().iter().rev() {
            tail = tail << 8 | byte as u32;
        }
        hash ^= scramble(tail) ^ key.len() as u32;
        hash = (hash ^ hash >> 16).wrapping_mul(0x85EB_CA6B);
        hash = (hash ^ hash >> 13).wrapping_mul(0xC2B2_AE35);
        hash ^ hash >> 16
    }

    struct Filter {
        bytes: Vec<u8>,
        probes: u32,
    }

    impl Filter {
        /// Whether all its bits were set.
        fn visit(&mut self, key: &[u8], sets: bool) -> bool {
            let (first, step) = (murmur(key, 1), murmur(key, 2));
            let mut was_there = true;
            for probe in 0..self.probes {
                let bit = first.wrapping_add(probe.wrapping_mul(step)) as usize % (8 * self.bytes.len());
                was_there &= self.bytes[bit / 8] >> (bit % 8) & 1 == 1;
                if sets {
                    self.bytes[bit / 8] |= 1 << (bit % 8);
                }
            }
            was_there
        }

        fn visit_words(&mut self, text: &[u8], sets: bool) -> u32 {
            let (mut known, mut start) = (0, 0);
            for at in 0..text.len() {
                if text[at] == b' ' {
                    known += self.visit(&text[start..at], sets) as u32;
                    start = at + 1;
                }
            }
            known
        }
    }

    #[requires(bytes > 0 && bytes < 1 << 28)]
    pub fn shared_words(first: &[u8], second: &[u8], bytes: usize, probes: u32) -> (u32, u32) {
        let mut filter = Filter { bytes: vec![0; bytes], probes };
        (filter.visit_words(first, true), filter.visit_words(second, false))
    }
}

fn main() {
    let (first, second) = (prose(&mut 11, 100_000), prose(&mut 12, 100_000));
    let (bytes, probes) = std::hint::black_box((5003, 5));
    report("bloom_filter", (), |_| bloom::shared_words(&first, &second, bytes, probes));
}
