//@ expect: proven
//@ needs: core integers arrays

// The AES key schedule and two of the round steps. The caller supplies the S-box.
#[stipula::contracts]
pub mod aes {
    fn double(x: u8) -> u8 {
        (x << 1) ^ ((x >> 7) * 0x1B)
    }

    // Returns the number of rounds.
    #[requires(key.len() == 16 || key.len() == 24 || key.len() == 32)]
    pub fn expand(key: &[u8], sbox: &[u8; 256], schedule: &mut [u8; 240]) -> usize {
        let words = key.len() / 4;
        let rounds = words + 6;
        for i in 0..key.len() {
            schedule[i] = key[i];
        }
        let mut constant = 1;
        for i in words..4 * (rounds + 1) {
            let mut t = [
                schedule[4 * i - 4],
                schedule[4 * i - 3],
                schedule[4 * i - 2],
                schedule[4 * i - 1],
            ];
            if i % words == 0 {
                t = [t[1], t[2], t[3], t[0]];
            }
            if i % words == 0 || (words > 6 && i % words == 4) {
                for j in 0..4 {
                    t[j] = sbox[usize::from(t[j])];
                }
            }
            if i % words == 0 {
                t[0] ^= constant;
                constant = double(constant);
            }
            for j in 0..4 {
                schedule[4 * i + j] = schedule[4 * (i - words) + j] ^ t[j];
            }
        }
        rounds
    }

    pub fn shift_and_mix(state: &mut [u8; 16]) {
        let before = *state;
        for c in 0..4 {
            let mut column = [0; 4];
            for r in 0..4 {
                column[r] = before[4 * ((c + r) % 4) + r];
            }
            let all = column[0] ^ column[1] ^ column[2] ^ column[3];
            for r in 0..4 {
                state[4 * c + r] = column[r] ^ all ^ double(column[r] ^ column[(r + 1) & 3]);
            }
        }
    }
}

fn main() {
    let mut schedule = [0; 240];
    assert_eq!(aes::expand(&[0; 16], &[0x63; 256], &mut schedule), 10);
    assert_eq!(schedule[16..20], [0x62, 0x63, 0x63, 0x63]);
    assert_eq!(aes::expand(&[0; 32], &[0x63; 256], &mut schedule), 14);
    let mut state = [1; 16];
    aes::shift_and_mix(&mut state);
    assert_eq!(state, [1; 16]);
}
