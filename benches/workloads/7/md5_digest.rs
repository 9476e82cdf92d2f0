//! MD5 and SHA-1 of the same blocks, with their rounds in loops.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod digests {
    const SHIFTS: [[u32; 4]; 4] = [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

    pub fn md5(data: &[u8], sines: &[u32; 64]) -> [u32; 4] {
        let mut state = [0x6745_2301u32, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476];
        for block in data.chunks_exact(64) {
            let word = |at: usize| u32::from_le_bytes(block[4 * at..4 * at + 4].try_into().unwrap());
            let [mut a, mut b, mut c, mut d] = state;
            for i in 0..64 {
                let (mixed, at) = match i / 16 {
                    0 => (b & c | !b & d, i),
                    1 => (d & b | !d & c, (5 * i + 1) % 16),
                    2 => (b ^ c ^ d, (3 * i + 5) % 16),
                    _ => (c ^ (b | !d), 7 * i % 16),
                };
                let sum = a.wrapping_add(mixed).wrapping_add(sines[i]).wrapping_add(word(at));
                (a, d, c, b) = (d, c, b, b.wrapping_add(sum.rotate_left(SHIFTS[i / 16][i % 4])));
            }
            for (total, part) in state.iter_mut().zip([a, b, c, d]) {
                *total = total.wrapping_add(part);
            }
        }
        state
    }

    pub fn sha1(data: &[u8]) -> [u32; 5] {
        let mut state = [0x6745_2301u32, 0xEFCD_AB89, 0x98BA_DCFE, 0x1032_5476, 0xC3D2_E1F0];
        for block in data.chunks_exact(64) {
            let mut w = [0u32; 80];
            for i in 0..16 {
                w[i] = u32::from_be_bytes([block[4 * i], block[4 * i + 1], block[4 * i + 2], block[4 * i + 3]]);
            }
            for i in 16..80 {
                w[i] = (w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16]).rotate_left(1);
            }
            let [mut a, mut b, mut c, mut d, mut e] = state;
            for (i, &word) in w.iter().enumerate() {
                let (mixed, constant) = match i {
                    0..=19 => (b & c | !b & d, 0x5A82_7999),
                    20..=39 => (b ^ c ^ d, 0x6ED9_EBA1),
                    40..=59 => (b & c | b & d | c & d, 0x8F1B_BCDC),
                    _ => (b ^ c ^ d, 0xCA62_C1D6),
                };
                let next = a.rotate_left(5).wrapping_add(mixed).wrapping_add(e).wrapping_add(constant).wrapping_add(word);
                (e, d, c, b, a) = (d, c, b.rotate_left(30), a, next);
            }
            for (total, part) in state.iter_mut().zip([a, b, c, d, e]) {
                *total = total.wrapping_add(part);
            }
        }
        state
    }
}

fn main() {
    let data = random(1, 1 << 16, |bits| bits as u8);
    let sines = std::array::from_fn(|at| (((at + 1) as f64).sin().abs() * 4294967296.0) as u32);
    report("md5_digest", (), |_| (digests::md5(&data, &sines), digests::sha1(&data)));
}
