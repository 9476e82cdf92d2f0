//! Packs a sorted column as differences of a fixed width in each block, unpacks it, and intersects two columns.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod column {
    const BLOCK: usize = 128;

    #[derive(Default)]
    struct Writer {
        words: Vec<u64>,
        bits: usize,
    }

    impl Writer {
        fn put(&mut self, value: u32, width: u32) {
            let offset = (self.bits % 64) as u32;
            if offset == 0 {
                self.words.push(0);
            }
            *self.words.last_mut().unwrap() |= (value as u64) << offset;
            if offset + width > 64 {
                self.words.push(value as u64 >> (64 - offset));
            }
            self.bits += width as usize;
        }
    }

    fn get(words: &[u64], at: &mut usize, width: u32) -> u32 {
        let (nth, offset) = (*at / 64, (*at % 64) as u32);
        let mut value = words[nth] >> offset;
        if offset + width > 64 {
            value |= words[nth + 1] << (64 - offset);
        }
        *at += width as usize;
        (value & ((1 << width) - 1)) as u32
    }

    pub fn pack(values: &[u32]) -> Vec<u64> {
        let mut writer = Writer::default();
        for block in values.chunks(BLOCK) {
            let widest = block.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap_or(0);
            let width = 32 - (widest | 1).leading_zeros();
            writer.put(width, 6);
            writer.put(block[0], 32);
            for pair in block.windows(2) {
                writer.put(pair[1] - pair[0], width);
            }
        }
        writer.words
    }

    pub fn unpack(words: &[u64], count: usize) -> Vec<u32> {
        let (mut out, mut at) = (Vec::with_capacity(count), 0);
        while out.len() < count {
            let width = get(words, &mut at, 6);
            let mut value = get(words, &mut at, 32);
            let rest = (count - out.len()).min(BLOCK) - 1;
            out.push(value);
            for _ in 0..rest {
                value += get(words, &mut at, width);
                out.push(value);
            }
        }
        out
    }

    pub fn intersect(a: &[u32], b: &[u32]) -> Vec<u32> {
        let (mut i, mut j, mut both) = (0, 0, Vec::new());
        while i < a.len() && j < b.len() {
            match a[i].cmp(&b[j]) {
                std::cmp::Ordering::Less => i += 1,
                std::cmp::Ordering::Greater => j += 1,
                std::cmp::Ordering::Equal => {
                    both.push(a[i]);
                    i += 1;
                    j += 1;
                }
            }
        }
        both
    }
}

fn main() {
    let seed = &mut 9;
    let [a, b] = [0; 2].map(|mut value| (0..40_000).map(|_| { value += 1 + next(seed) % 40; value }).collect::<Vec<u32>>());
    report("column_packing", (), |_| column::intersect(&column::unpack(&column::pack(&a), a.len()), &b));
}
