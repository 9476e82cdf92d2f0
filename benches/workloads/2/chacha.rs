//! The ChaCha20 stream cipher.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod chacha {
    pub struct Cipher {
        state: [u32; 16],
    }

    fn quarter_round(x: &mut [u32; 16], a: usize, b: usize, c: usize, d: usize) {
        x[a] = x[a].wrapping_add(x[b]);
        x[d] = (x[d] ^ x[a]).rotate_left(16);
        x[c] = x[c].wrapping_add(x[d]);
        x[b] = (x[b] ^ x[c]).rotate_left(12);
        x[a] = x[a].wrapping_add(x[b]);
        x[d] = (x[d] ^ x[a]).rotate_left(8);
        x[c] = x[c].wrapping_add(x[d]);
        x[b] = (x[b] ^ x[c]).rotate_left(7);
    }

    impl Cipher {
        pub fn new(key: &[u8; 32], nonce: &[u8; 12]) -> Cipher {
            let mut state = [0x61707865, 0x3320646e, 0x79622d32, 0x6b206574, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
            for (word, bytes) in state[4..12].iter_mut().zip(key.chunks_exact(4)) {
                *word = u32::from_le_bytes(bytes.try_into().unwrap());
            }
            for (word, bytes) in state[13..].iter_mut().zip(nonce.chunks_exact(4)) {
                *word = u32::from_le_bytes(bytes.try_into().unwrap());
            }
            Cipher { state }
        }

        fn block(&mut self) -> [u8; 64] {
            let mut x = self.state;
            for _ in 0..10 {
                quarter_round(&mut x, 0, 4, 8, 12);
                quarter_round(&mut x, 1, 5, 9, 13);
                quarter_round(&mut x, 2, 6, 10, 14);
                quarter_round(&mut x, 3, 7, 11, 15);
                quarter_round(&mut x, 0, 5, 10, 15);
                quarter_round(&mut x, 1, 6, 11, 12);
                quarter_round(&mut x, 2, 7, 8, 13);
                quarter_round(&mut x, 3, 4, 9, 14);
            }
            let mut out = [0; 64];
            for i in 0..16 {
                out[4 * i..4 * i + 4].copy_from_slice(&x[i].wrapping_add(self.state[i]).to_le_bytes());
            }
            self.state[12] = self.state[12].wrapping_add(1);
            out
        }

        pub fn apply(&mut self, data: &mut [u8]) {
            for chunk in data.chunks_mut(64) {
                let stream = self.block();
                for (byte, key) in chunk.iter_mut().zip(stream.iter()) {
                    *byte ^= *key;
                }
            }
        }
    }
}

fn main() {
    let key: [u8; 32] = random(1, 32, |r| r as u8).try_into().unwrap();
    report("chacha", random(2, 65_000, |r| r as u8), |data| chacha::Cipher::new(&key, &[7; 12]).apply(data));
}
