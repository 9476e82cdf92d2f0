//! Hashes a stream of pieces with BLAKE2s.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod blake {
    const IV: [u32; 8] =
        [0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19];
    const SIGMA: [[usize; 16]; 10] = [
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        [14, 10, 4, 8, 9, 15, 13, 6, 1, 12, 0, 2, 11, 7, 5, 3],
        [11, 8, 12, 0, 5, 2, 15, 13, 10, 14, 3, 6, 7, 1, 9, 4],
        [7, 9, 3, 1, 13, 12, 11, 14, 2, 6, 5, 10, 4, 0, 15, 8],
        [9, 0, 5, 7, 2, 4, 10, 15, 14, 1, 11, 12, 6, 8, 3, 13],
        [2, 12, 6, 10, 0, 11, 8, 3, 4, 13, 7, 5, 15, 14, 1, 9],
        [12, 5, 1, 15, 14, 13, 4, 10, 0, 7, 6, 3, 9, 2, 8, 11],
        [13, 11, 7, 14, 12, 1, 3, 9, 5, 0, 15, 4, 8, 6, 2, 10],
        [6, 15, 14, 9, 11, 3, 0, 8, 12, 2, 13, 7, 1, 4, 10, 5],
        [10, 2, 8, 4, 7, 6, 1, 5, 15, 11, 9, 14, 3, 12, 13, 0],
    ];

    pub struct Hasher {
        state: [u32; 8],
        buffer: [u8; 64],
        filled: usize,
        total: u64,
    }

    fn mix(v: &mut [u32; 16], a: usize, b: usize, c: usize, d: usize, x: u32, y: u32) {
        v[a] = v[a].wrapping_add(v[b]).wrapping_add(x);
        v[d] = (v[d] ^ v[a]).rotate_right(16);
        v[c] = v[c].wrapping_add(v[d]);
        v[b] = (v[b] ^ v[c]).rotate_right(12);
        v[a] = v[a].wrapping_add(v[b]).wrapping_add(y);
        v[d] = (v[d] ^ v[a]).rotate_right(8);
        v[c] = v[c].wrapping_add(v[d]);
        v[b] = (v[b] ^ v[c]).rotate_right(7);
    }

    impl Hasher {
        pub fn new() -> Hasher {
            let mut state = IV;
            state[0] ^= 0x0101_0020;
            Hasher { state, buffer: [0; 64], filled: 0, total: 0 }
        }

        fn compress(&mut self, is_last: bool) {
            let mut m = [0u32; 16];
            for (word, bytes) in m.iter_mut().zip(self.buffer.chunks_exact(4)) {
                *word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
            }
            let mut v = [0u32; 16];
            v[..8].copy_from_slice(&self.state);
            v[8..].copy_from_slice(&IV);
            v[12] ^= self.total as u32;
            v[13] ^= (self.total >> 32) as u32;
            if is_last {
                v[14] = !v[14];
            }
            for s in &SIGMA {
                mix(&mut v, 0, 4, 8, 12, m[s[0]], m[s[1]]);
                mix(&mut v, 1, 5, 9, 13, m[s[2]], m[s[3]]);
                mix(&mut v, 2, 6, 10, 14, m[s[4]], m[s[5]]);
                mix(&mut v, 3, 7, 11, 15, m[s[6]], m[s[7]]);
                mix(&mut v, 0, 5, 10, 15, m[s[8]], m[s[9]]);
                mix(&mut v, 1, 6, 11, 12, m[s[10]], m[s[11]]);
                mix(&mut v, 2, 7, 8, 13, m[s[12]], m[s[13]]);
                mix(&mut v, 3, 4, 9, 14, m[s[14]], m[s[15]]);
            }
            for i in 0..8 {
                self.state[i] ^= v[i] ^ v[i + 8];
            }
        }

        pub fn update(&mut self, data: &[u8]) {
            for &byte in data {
                if self.filled == 64 {
                    self.total += 64;
                    self.compress(false);
                    self.filled = 0;
                }
                self.buffer[self.filled] = byte;
                self.filled += 1;
            }
        }

        pub fn finish(mut self) -> [u32; 8] {
            self.total += self.filled as u64;
            self.buffer[self.filled..].fill(0);
            self.compress(true);
            self.state
        }
    }
}

fn main() {
    let data = random(6, 300_000, |bits| bits as u8);
    report("blake2s", (), |_| {
        let mut hasher = blake::Hasher::new();
        data.chunks(1500).for_each(|piece| hasher.update(piece));
        hasher.finish()
    });
}
