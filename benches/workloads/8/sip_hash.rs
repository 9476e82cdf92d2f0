//! Streaming SipHash-2-4, which signs records of many lengths.

mod harness;
use harness::{digest, random, report};

#[stipula::contracts]
pub mod sip {
    pub struct Hasher {
        v: [u64; 4],
        tail: [u8; 8],
        held: usize,
        length: u64,
    }

    fn round(v: &mut [u64; 4]) {
        v[0] = v[0].wrapping_add(v[1]);
        v[2] = v[2].wrapping_add(v[3]);
        v[1] = v[1].rotate_left(13) ^ v[0];
        v[3] = v[3].rotate_left(16) ^ v[2];
        v[0] = v[0].rotate_left(32).wrapping_add(v[3]);
        v[2] = v[2].wrapping_add(v[1]);
        v[1] = v[1].rotate_left(17) ^ v[2];
        v[3] = v[3].rotate_left(21) ^ v[0];
        v[2] = v[2].rotate_left(32);
    }

    impl Hasher {
        pub fn new(k0: u64, k1: u64) -> Hasher {
            let v = [k0 ^ 0x736f6d6570736575, k1 ^ 0x646f72616e646f6d, k0 ^ 0x6c7967656e657261, k1 ^ 0x7465646279746573];
            Hasher { v, tail: [0; 8], held: 0, length: 0 }
        }

        fn absorb(&mut self, word: u64) {
            self.v[3] ^= word;
            for _ in 0..2 {
                round(&mut self.v);
            }
            self.v[0] ^= word;
        }

        pub fn update(&mut self, mut data: &[u8]) {
            self.length += data.len() as u64;
            while self.held > 0 && !data.is_empty() {
                self.tail[self.held] = data[0];
                self.held = (self.held + 1) % 8;
                data = &data[1..];
                if self.held == 0 {
                    self.absorb(u64::from_le_bytes(self.tail));
                }
            }
            let words = data.chunks_exact(8);
            let rest = words.remainder();
            for word in words {
                self.absorb(u64::from_le_bytes(word.try_into().unwrap()));
            }
            self.tail[self.held..self.held + rest.len()].copy_from_slice(rest);
            self.held += rest.len();
        }

        pub fn finish(mut self) -> u64 {
            self.tail[self.held..].fill(0);
            self.absorb(u64::from_le_bytes(self.tail) | self.length << 56);
            self.v[2] ^= 0xff;
            for _ in 0..4 {
                round(&mut self.v);
            }
            self.v[0] ^ self.v[1] ^ self.v[2] ^ self.v[3]
        }
    }
}

fn main() {
    let records: Vec<Vec<u8>> =
        random(3, 600, |bits| random(bits.into(), 40 + bits as usize % 900, |bits| bits as u8));
    report("sip_hash", (), |_| {
        digest(records.iter().map(|record| {
            let mut hasher = sip::Hasher::new(1, 2);
            hasher.update(b"record:");
            hasher.update(record);
            hasher.finish()
        }))
    });
}
