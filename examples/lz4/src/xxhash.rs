/// The 32-bit xxHash, which LZ4 frames use as their checksum.
#[stipula::contracts]
pub mod xxh32 {
    const PRIMES: [u32; 5] = [0x9E37_79B1, 0x85EB_CA77, 0xC2B2_AE3D, 0x27D4_EB2F, 0x1656_67B1];
    const STRIPE: usize = 16;

    /// A hash of data that comes in pieces.
    #[derive(Clone)]
    #[invariant(self.pending_len < STRIPE)]
    pub struct Hasher {
        lanes: [u32; 4],
        pending: [u8; STRIPE],
        pending_len: usize,
        total: u64,
    }

    fn round(lane: u32, word: u32) -> u32 {
        lane.wrapping_add(word.wrapping_mul(PRIMES[1])).rotate_left(13).wrapping_mul(PRIMES[0])
    }

    fn word(bytes: &[u8]) -> u32 {
        u32::from_le_bytes(bytes.try_into().unwrap())
    }

    fn absorb(lanes: &mut [u32; 4], stripe: &[u8]) {
        for (lane, bytes) in lanes.iter_mut().zip(stripe.chunks_exact(4)) {
            *lane = round(*lane, word(bytes));
        }
    }

    fn avalanche(mut hash: u32) -> u32 {
        hash = (hash ^ (hash >> 15)).wrapping_mul(PRIMES[1]);
        hash = (hash ^ (hash >> 13)).wrapping_mul(PRIMES[2]);
        hash ^ (hash >> 16)
    }

    impl Default for Hasher {
        #[panics(never)]
        fn default() -> Self {
            let lanes = [PRIMES[0].wrapping_add(PRIMES[1]), PRIMES[1], 0, PRIMES[0].wrapping_neg()];
            Hasher { lanes, pending: [0; STRIPE], pending_len: 0, total: 0 }
        }
    }

    impl Hasher {
        #[panics(never)]
        pub fn update(&mut self, mut data: &[u8]) {
            self.total = self.total.wrapping_add(data.len() as u64);
            if self.pending_len > 0 {
                let (head, rest) = data.split_at(data.len().min(STRIPE - self.pending_len));
                let filled = self.pending_len + head.len();
                self.pending[self.pending_len..filled].copy_from_slice(head);
                if filled < STRIPE {
                    self.pending_len = filled;
                    return;
                }
                absorb(&mut self.lanes, &self.pending);
                data = rest;
            }
            let (stripes, tail) = data.split_at(data.len() - data.len() % STRIPE);
            for stripe in stripes.chunks_exact(STRIPE) {
                absorb(&mut self.lanes, stripe);
            }
            self.pending[..tail.len()].copy_from_slice(tail);
            self.pending_len = tail.len();
        }

        #[panics(never)]
        pub fn finish(&self) -> u32 {
            let mut hash = self.total as u32;
            if self.total < STRIPE as u64 {
                hash = hash.wrapping_add(PRIMES[4]);
            } else {
                for (lane, turn) in self.lanes.iter().zip([1, 7, 12, 18]) {
                    hash = hash.wrapping_add(lane.rotate_left(turn));
                }
            }
            let mut rest = &self.pending[..self.pending_len];
            while rest.len() >= 4 {
                hash = hash.wrapping_add(word(&rest[..4]).wrapping_mul(PRIMES[2]));
                hash = hash.rotate_left(17).wrapping_mul(PRIMES[3]);
                rest = &rest[4..];
            }
            for &byte in rest {
                hash = hash.wrapping_add(u32::from(byte).wrapping_mul(PRIMES[4]));
                hash = hash.rotate_left(11).wrapping_mul(PRIMES[0]);
            }
            avalanche(hash)
        }
    }

    #[panics(never)]
    pub fn hash(data: &[u8]) -> u32 {
        let mut hasher = Hasher::default();
        hasher.update(data);
        hasher.finish()
    }
}
