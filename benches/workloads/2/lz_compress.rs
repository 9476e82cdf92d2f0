//! A greedy LZ compressor with hash chains.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod lz {
    const HASH_BITS: u32 = 13;
    const WINDOW: usize = 1 << 15;
    const NONE: u32 = u32::MAX;

    struct Finder {
        head: Vec<u32>,
        previous: Vec<u32>,
    }

    fn hash(data: &[u8], at: usize) -> usize {
        let word = u32::from_le_bytes([data[at], data[at + 1], data[at + 2], data[at + 3]]);
        (word.wrapping_mul(2654435761) >> (32 - HASH_BITS)) as usize
    }

    fn common_prefix(data: &[u8], earlier: usize, at: usize) -> usize {
        let mut len = 0;
        while at + len < data.len() && len < 258 && data[earlier + len] == data[at + len] {
            len += 1;
        }
        len
    }

    impl Finder {
        fn insert(&mut self, data: &[u8], at: usize) {
            let h = hash(data, at);
            self.previous[at % WINDOW] = self.head[h];
            self.head[h] = at as u32;
        }

        fn longest(&self, data: &[u8], at: usize) -> Option<(usize, usize)> {
            let mut candidate = self.head[hash(data, at)];
            let (mut best_len, mut best_distance) = (0, 0);
            for _ in 0..6 {
                if candidate == NONE || at - candidate as usize >= WINDOW {
                    break;
                }
                let len = common_prefix(data, candidate as usize, at);
                if len > best_len {
                    best_len = len;
                    best_distance = at - candidate as usize;
                }
                candidate = self.previous[candidate as usize % WINDOW];
            }
            if best_len >= 4 { Some((best_len, best_distance)) } else { None }
        }
    }

    fn flush(out: &mut Vec<u8>, literals: &[u8]) {
        for run in literals.chunks(127) {
            out.push(run.len() as u8);
            out.extend_from_slice(run);
        }
    }

    pub fn compress(data: &[u8]) -> Vec<u8> {
        let mut finder = Finder { head: vec![NONE; 1 << HASH_BITS], previous: vec![NONE; WINDOW] };
        let mut out = Vec::with_capacity(data.len() / 2);
        let (mut at, mut anchor) = (0, 0);
        while at + 4 <= data.len() {
            let found = finder.longest(data, at);
            finder.insert(data, at);
            match found {
                Some((len, distance)) => {
                    flush(&mut out, &data[anchor..at]);
                    out.push(0x80);
                    out.push((len - 4) as u8);
                    out.extend_from_slice(&(distance as u16).to_le_bytes());
                    at += len;
                    anchor = at;
                }
                None => at += 1,
            }
        }
        flush(&mut out, &data[anchor..]);
        out
    }
}

fn main() {
    let text = prose(&mut 1, 80_000);
    report("lz_compress", (), |_| lz::compress(&text));
}
