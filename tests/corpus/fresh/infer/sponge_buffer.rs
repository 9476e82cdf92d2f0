//@ expect: proven
//@ needs: core integers arrays calls everyday

// The buffering and padding of a block hash, with a stand-in for its compression.
#[stipula::contracts]
pub mod digest {
    const BLOCK: usize = 64;

    #[invariant(self.filled < BLOCK)]
    pub struct Hasher {
        state: [u32; 4],
        buffer: [u8; BLOCK],
        filled: usize,
        total: u64,
    }

    fn compress(state: &mut [u32; 4], block: &[u8]) {
        for (i, word) in block.chunks_exact(4).enumerate() {
            let word = u32::from_le_bytes(word.try_into().unwrap());
            state[i % 4] = (state[(i + 3) % 4] ^ word)
                .wrapping_mul(0x0100_0193)
                .rotate_left(i as u32);
        }
    }

    impl Hasher {
        pub fn new() -> Hasher {
            Hasher {
                state: [1, 2, 3, 4],
                buffer: [0; BLOCK],
                filled: 0,
                total: 0,
            }
        }

        pub fn update(&mut self, mut data: &[u8]) {
            self.total = self.total.wrapping_add(data.len() as u64);
            if self.filled > 0 {
                let take = data.len().min(BLOCK - self.filled);
                self.buffer[self.filled..self.filled + take].copy_from_slice(&data[..take]);
                self.filled += take;
                data = &data[take..];
                if self.filled < BLOCK {
                    return;
                }
                compress(&mut self.state, &self.buffer);
            }
            while let Some(block) = data.get(..BLOCK) {
                compress(&mut self.state, block);
                data = &data[BLOCK..];
            }
            self.buffer[..data.len()].copy_from_slice(data);
            self.filled = data.len();
        }

        pub fn finish(mut self) -> [u32; 4] {
            let mut padding = [0; 2 * BLOCK];
            padding[0] = 0x80;
            let zeros = (BLOCK + 55 - self.filled) % BLOCK;
            padding[1 + zeros..9 + zeros].copy_from_slice(&(self.total << 3).to_be_bytes());
            self.update(&padding[..9 + zeros]);
            self.state
        }
    }
}

fn main() {
    let (mut whole, mut parts) = (digest::Hasher::new(), digest::Hasher::new());
    whole.update(&[7; 200]);
    parts.update(&[7; 3]);
    parts.update(&[7; 197]);
    assert_eq!(whole.finish(), parts.finish());
}
