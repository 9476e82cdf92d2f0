//@ expect: proven
//@ needs: core integers arrays

// The SHA-1 compression function, and the digest of a message that fits one block.
#[stipula::contracts]
pub mod sha1 {
    #[requires(block.len() == 64)]
    pub fn compress(state: &mut [u32; 5], block: &[u8]) {
        let mut w = [0u32; 80];
        for t in 0..16 {
            w[t] = u32::from_be_bytes([
                block[4 * t],
                block[4 * t + 1],
                block[4 * t + 2],
                block[4 * t + 3],
            ]);
        }
        for t in 16..80 {
            w[t] = (w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16]).rotate_left(1);
        }
        const K: [u32; 4] = [0x5A82_7999, 0x6ED9_EBA1, 0x8F1B_BCDC, 0xCA62_C1D6];
        let mut v = *state;
        for t in 0..80 {
            let f = if t < 20 {
                (v[1] & v[2]) | (!v[1] & v[3])
            } else if t >= 40 && t < 60 {
                (v[1] & v[2]) | (v[1] & v[3]) | (v[2] & v[3])
            } else {
                v[1] ^ v[2] ^ v[3]
            };
            let next = v[0].rotate_left(5).wrapping_add(f).wrapping_add(v[4]);
            let next = next.wrapping_add(K[t / 20]).wrapping_add(w[t]);
            v = [next, v[0], v[1].rotate_left(30), v[2], v[3]];
        }
        for i in 0..5 {
            state[i] = state[i].wrapping_add(v[i]);
        }
    }

    #[requires(message.len() <= 55)]
    pub fn short_digest(message: &[u8]) -> [u32; 5] {
        let mut block = [0u8; 64];
        for i in 0..message.len() {
            block[i] = message[i];
        }
        block[message.len()] = 0x80;
        let bits = message.len() as u64 * 8;
        for i in 0..8 {
            block[63 - i] = (bits >> (8 * i)) as u8;
        }
        let mut state = [
            0x6745_2301,
            0xEFCD_AB89,
            0x98BA_DCFE,
            0x1032_5476,
            0xC3D2_E1F0,
        ];
        compress(&mut state, &block);
        state
    }
}

fn main() {
    assert_eq!(sha1::short_digest(b"abc")[0], 0xA999_3E36);
    assert_eq!(sha1::short_digest(b"")[4], 0xAFD8_0709);
}
