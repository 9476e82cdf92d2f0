//! SHA3-256 of records of many lengths.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod sha3 {
    const RATE: usize = 136;
    const TURNS: [u32; 24] = [1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 2, 14, 27, 41, 56, 8, 25, 43, 62, 18, 39, 61, 20, 44];
    const LANES: [usize; 24] = [10, 7, 11, 17, 18, 3, 5, 16, 8, 21, 24, 4, 15, 23, 19, 13, 12, 2, 20, 14, 22, 9, 6, 1];

    const fn round_constants() -> [u64; 24] {
        let (mut constants, mut register, mut bit) = ([0; 24], 1u8, 0);
        while bit < 24 * 7 {
            constants[bit / 7] |= ((register & 1) as u64) << ((1 << (bit % 7)) - 1);
            register = register << 1 ^ (register >> 7) * 0x71;
            bit += 1;
        }
        constants
    }

    const CONSTANTS: [u64; 24] = round_constants();

    fn permute(state: &mut [u64; 25]) {
        for constant in CONSTANTS {
            let mut columns = [0; 5];
            for x in 0..5 {
                for y in 0..5 {
                    columns[x] ^= state[5 * y + x];
                }
            }
            for x in 0..5 {
                let mix = columns[(x + 4) % 5] ^ columns[(x + 1) % 5].rotate_left(1);
                for y in 0..5 {
                    state[5 * y + x] ^= mix;
                }
            }
            let mut carried = state[1];
            for step in 0..24 {
                carried = std::mem::replace(&mut state[LANES[step]], carried.rotate_left(TURNS[step]));
            }
            for y in 0..5 {
                columns.copy_from_slice(&state[5 * y..5 * y + 5]);
                for x in 0..5 {
                    state[5 * y + x] = columns[x] ^ !columns[(x + 1) % 5] & columns[(x + 2) % 5];
                }
            }
            state[0] ^= constant;
        }
    }

    fn absorb(state: &mut [u64; 25], block: &[u8]) {
        for (lane, bytes) in state.iter_mut().zip(block.chunks_exact(8)) {
            *lane ^= u64::from_le_bytes(bytes.try_into().unwrap());
        }
        permute(state);
    }

    pub fn hash(message: &[u8]) -> [u64; 4] {
        let (mut state, mut last) = ([0; 25], [0; RATE]);
        let (whole, rest) = message.split_at(message.len() / RATE * RATE);
        for block in whole.chunks_exact(RATE) {
            absorb(&mut state, block);
        }
        last[..rest.len()].copy_from_slice(rest);
        last[rest.len()] ^= 0x06;
        last[RATE - 1] ^= 0x80;
        absorb(&mut state, &last);
        [state[0], state[1], state[2], state[3]]
    }
}

fn main() {
    assert_eq!(sha3::hash(b"")[0].swap_bytes(), 0xa7ff_c6f8_bf1e_d766);
    let bytes = random(10, 2000, |bits| bits as u8);
    report("keccak", (), |_| (0..100).fold(0, |sum, nth| sum ^ sha3::hash(&bytes[..nth * 20])[0]));
}
