//! Streaming SHA-256.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod sha256 {
    const K: [u32; 64] = [
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
        0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
        0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
        0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
        0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
        0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
        0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
    ];

    pub struct Sha256 {
        state: [u32; 8],
        buffer: [u8; 64],
        buffered: usize,
        length: u64,
    }

    fn compress(state: &mut [u32; 8], block: &[u8]) {
        let mut w = [0u32; 64];
        for (word, bytes) in w.iter_mut().zip(block.chunks_exact(4)) {
            *word = u32::from_be_bytes(bytes.try_into().unwrap());
        }
        for i in 16..64 {
            let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ (w[i - 15] >> 3);
            let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ (w[i - 2] >> 10);
            w[i] = w[i - 16].wrapping_add(s0).wrapping_add(w[i - 7]).wrapping_add(s1);
        }
        let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = *state;
        for i in 0..64 {
            let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
            let ch = (e & f) ^ (!e & g);
            let t1 = h.wrapping_add(s1).wrapping_add(ch).wrapping_add(K[i]).wrapping_add(w[i]);
            let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
            let t2 = s0.wrapping_add((a & b) ^ (a & c) ^ (b & c));
            h = g;
            g = f;
            f = e;
            e = d.wrapping_add(t1);
            d = c;
            c = b;
            b = a;
            a = t1.wrapping_add(t2);
        }
        for (s, v) in state.iter_mut().zip([a, b, c, d, e, f, g, h]) {
            *s = s.wrapping_add(v);
        }
    }

    impl Sha256 {
        pub fn new() -> Self {
            let state = [
                0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
            ];
            Sha256 { state, buffer: [0; 64], buffered: 0, length: 0 }
        }

        pub fn update(&mut self, mut data: &[u8]) {
            self.length += data.len() as u64;
            if self.buffered > 0 {
                let take = data.len().min(64 - self.buffered);
                self.buffer[self.buffered..self.buffered + take].copy_from_slice(&data[..take]);
                self.buffered += take;
                data = &data[take..];
                if self.buffered < 64 {
                    return;
                }
                compress(&mut self.state, &self.buffer);
            }
            while data.len() >= 64 {
                let (block, rest) = data.split_at(64);
                compress(&mut self.state, block);
                data = rest;
            }
            self.buffer[..data.len()].copy_from_slice(data);
            self.buffered = data.len();
        }

        pub fn finish(mut self) -> [u8; 32] {
            self.buffer[self.buffered] = 0x80;
            self.buffer[self.buffered + 1..].fill(0);
            if self.buffered >= 56 {
                compress(&mut self.state, &self.buffer);
                self.buffer = [0; 64];
            }
            self.buffer[56..].copy_from_slice(&(self.length * 8).to_be_bytes());
            compress(&mut self.state, &self.buffer);
            let mut out = [0; 32];
            for (bytes, word) in out.chunks_exact_mut(4).zip(self.state) {
                bytes.copy_from_slice(&word.to_be_bytes());
            }
            out
        }
    }
}

fn hash(data: &[u8]) -> [u8; 32] {
    let mut hasher = sha256::Sha256::new();
    for piece in data.chunks(1500) {
        hasher.update(piece);
    }
    hasher.finish()
}

fn main() {
    assert_eq!(hash(b"abc")[..4], [0xba, 0x78, 0x16, 0xbf]);
    let mut seed = 8;
    let data: Vec<u8> = (0..black_box(65536)).map(|_| next(&mut seed) as u8).collect();

    let (out, ns) = fastest(|| hash(black_box(&data)));
    println!("{} {ns}", digest(out.map(u64::from)));
}
