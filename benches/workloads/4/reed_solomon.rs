//! Adds Reed-Solomon parity to blocks, and computes the syndromes that check them.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod parity {
    const PARITY: usize = 16;

    struct Field {
        exp: [u8; 512],
        log: [u8; 256],
    }

    impl Field {
        fn new() -> Field {
            let mut field = Field { exp: [0; 512], log: [0; 256] };
            let mut power = 1u16;
            for i in 0..255 {
                field.exp[i] = power as u8;
                field.exp[i + 255] = power as u8;
                field.log[power as usize] = i as u8;
                power <<= 1;
                if power & 0x100 != 0 {
                    power ^= 0x11D;
                }
            }
            field
        }

        fn times(&self, a: u8, b: u8) -> u8 {
            if a == 0 || b == 0 { 0 } else { self.exp[self.log[a as usize] as usize + self.log[b as usize] as usize] }
        }
    }

    fn generator(field: &Field) -> [u8; PARITY + 1] {
        let mut terms = [0; PARITY + 1];
        terms[0] = 1;
        for root in 0..PARITY {
            for at in (1..=root + 1).rev() {
                terms[at] ^= field.times(terms[at - 1], field.exp[root]);
            }
        }
        terms
    }

    pub fn encode(data: &[u8]) -> Vec<u8> {
        let field = Field::new();
        let (terms, mut out) = (generator(&field), Vec::new());
        for block in data.chunks(255 - PARITY) {
            let mut rest = [0u8; PARITY];
            for &byte in block {
                let factor = byte ^ rest[0];
                rest.copy_within(1.., 0);
                rest[PARITY - 1] = 0;
                for at in 0..PARITY {
                    rest[at] ^= field.times(terms[at + 1], factor);
                }
            }
            out.extend_from_slice(block);
            out.extend_from_slice(&rest);
        }
        out
    }

    pub fn damaged_blocks(coded: &[u8]) -> u32 {
        let (field, mut damaged) = (Field::new(), 0);
        for block in coded.chunks(255) {
            let mut syndromes = [0u8; PARITY];
            for &byte in block {
                for (root, syndrome) in syndromes.iter_mut().enumerate() {
                    *syndrome = field.times(*syndrome, field.exp[root]) ^ byte;
                }
            }
            damaged += (syndromes != [0; PARITY]) as u32;
        }
        damaged
    }
}

fn main() {
    let data = random(5, 30_000, |bits| bits as u8);
    report("reed_solomon", (), |_| {
        let mut coded = parity::encode(&data);
        coded[777] ^= 1;
        parity::damaged_blocks(&coded)
    });
}
