//! AES-128 in counter mode, byte by byte as the standard describes it.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod aes {
    const fn double(x: u8) -> u8 {
        x << 1 ^ if x & 0x80 != 0 { 0x1B } else { 0 }
    }

    const SBOX: [u8; 256] = {
        let (mut powers, mut table, mut i) = ([1u8; 256], [0x63; 256], 1);
        while i < 256 {
            powers[i] = powers[i - 1] ^ double(powers[i - 1]);
            i += 1;
        }
        while i > 1 {
            i -= 1;
            let x = powers[255 - i];
            table[powers[i] as usize] ^= x ^ x.rotate_left(1) ^ x.rotate_left(2) ^ x.rotate_left(3) ^ x.rotate_left(4);
        }
        table
    };

    fn expand(key: &[u8; 16]) -> [[u8; 16]; 11] {
        let (mut keys, mut constant) = ([*key; 11], 1);
        for round in 1..11 {
            let last = keys[round - 1];
            for i in 0..16 {
                let mixed = if i < 4 { SBOX[last[12 + (i + 1) % 4] as usize] } else { keys[round][i - 4] };
                keys[round][i] = last[i] ^ mixed ^ if i == 0 { constant } else { 0 };
            }
            constant = double(constant);
        }
        keys
    }

    fn add(state: &mut [u8; 16], key: &[u8; 16]) {
        for (byte, k) in state.iter_mut().zip(key) {
            *byte ^= k;
        }
    }

    fn substitute_and_shift(state: &mut [u8; 16]) {
        let old = *state;
        for i in 0..16 {
            state[i] = SBOX[old[(i + 4 * (i % 4)) % 16] as usize];
        }
    }

    fn mix(state: &mut [u8; 16]) {
        for column in state.chunks_exact_mut(4) {
            let old = [column[0], column[1], column[2], column[3]];
            let all = old[0] ^ old[1] ^ old[2] ^ old[3];
            for row in 0..4 {
                column[row] ^= all ^ double(old[row] ^ old[(row + 1) % 4]);
            }
        }
    }

    pub fn apply(key: &[u8; 16], data: &mut [u8]) {
        let keys = expand(key);
        for (counter, block) in data.chunks_mut(16).enumerate() {
            let mut state = [0; 16];
            state[8..].copy_from_slice(&(counter as u64).to_be_bytes());
            add(&mut state, &keys[0]);
            for round in 1..11 {
                substitute_and_shift(&mut state);
                if round < 10 {
                    mix(&mut state);
                }
                add(&mut state, &keys[round]);
            }
            for (byte, k) in block.iter_mut().zip(state) {
                *byte ^= k;
            }
        }
    }
}

fn main() {
    let data = random(3, 30_000, |bits| bits as u8);
    report("aes_counter", data, |data| aes::apply(std::hint::black_box(b"sixteen byte key"), data));
}
