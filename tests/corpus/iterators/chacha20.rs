//@ expect: proven
//@ needs: core integers arrays

// The ChaCha20 stream cipher of RFC 8439.
#[stipula::contracts]
pub mod chacha {
    const SIGMA: &[u8; 16] = b"expand 32-byte k";

    #[requires(a < 16 && b < 16 && c < 16 && d < 16)]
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

    fn keystream(state: &[u32; 16]) -> [u8; 64] {
        let mut x = *state;
        for _ in 0..10 {
            for i in 0..4 {
                quarter_round(&mut x, i, 4 + i, 8 + i, 12 + i);
            }
            for i in 0..4 {
                quarter_round(
                    &mut x,
                    i,
                    4 + (i + 1) % 4,
                    8 + (i + 2) % 4,
                    12 + (i + 3) % 4,
                );
            }
        }
        let mut out = [0; 64];
        for i in 0..16 {
            let word = x[i].wrapping_add(state[i]);
            for k in 0..4 {
                out[4 * i + k] = (word >> (8 * k)) as u8;
            }
        }
        out
    }

    pub fn apply(key: &[u8; 32], nonce: &[u8; 12], counter: u32, data: &mut [u8]) {
        let mut state = [0; 16];
        let words = |into: &mut [u32], bytes: &[u8]| {
            for (word, four) in into.iter_mut().zip(bytes.chunks_exact(4)) {
                *word = u32::from_le_bytes(four.try_into().unwrap());
            }
        };
        words(&mut state[..4], SIGMA);
        words(&mut state[4..12], key);
        words(&mut state[13..], nonce);
        state[12] = counter;
        for block in data.chunks_mut(64) {
            block.iter_mut().zip(keystream(&state)).for_each(|(byte, pad)| *byte ^= pad);
            state[12] = state[12].wrapping_add(1);
        }
    }
}

fn main() {
    let mut stream = [0; 68];
    chacha::apply(&[0; 32], &[0; 12], 0, &mut stream);
    assert_eq!(&stream[..8], b"\x76\xb8\xe0\xad\xa0\xf1\x3d\x90");
    assert_eq!(&stream[60..], b"\xb2\xee\x65\x86\x9f\x07\xe7\xbe");

    let mut key = [0; 32];
    for i in 0..32 {
        key[i] = i as u8;
    }
    let nonce = [0, 0, 0, 0, 0, 0, 0, 0x4A, 0, 0, 0, 0];
    let mut text = *b"Ladies a";
    chacha::apply(&key, &nonce, 1, &mut text);
    assert_eq!(&text, b"\x6e\x2e\x35\x9a\x25\x68\xf9\x80");
    chacha::apply(&key, &nonce, u32::MAX, &mut stream);
    chacha::apply(&key, &nonce, 0, &mut []);
}
