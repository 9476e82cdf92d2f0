//! Packs bytes with a prefix code, and unpacks them through a bit reader and a table.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod huffman {
    const MAX_BITS: u32 = 12;

    #[derive(Clone, Copy, Default)]
    struct Entry {
        symbol: u8,
        len: u8,
    }

    pub struct Code {
        bits: [u16; 256],
        lens: [u8; 256],
        table: Vec<Entry>,
    }

    struct BitWriter {
        out: Vec<u8>,
        buffer: u64,
        count: u32,
    }

    impl BitWriter {
        fn put(&mut self, bits: u16, len: u8) {
            self.buffer |= (bits as u64) << self.count;
            self.count += len as u32;
            while self.count >= 8 {
                self.out.push(self.buffer as u8);
                self.buffer >>= 8;
                self.count -= 8;
            }
        }
    }

    struct BitReader<'a> {
        data: &'a [u8],
        pos: usize,
        buffer: u64,
        count: u32,
    }

    impl BitReader<'_> {
        fn peek(&mut self, len: u32) -> usize {
            while self.count < len && self.pos < self.data.len() {
                self.buffer |= (self.data[self.pos] as u64) << self.count;
                self.pos += 1;
                self.count += 8;
            }
            (self.buffer & ((1 << len) - 1)) as usize
        }

        fn consume(&mut self, len: u32) -> Option<()> {
            self.count = self.count.checked_sub(len)?;
            self.buffer >>= len;
            Some(())
        }
    }

    impl Code {
        /// Each symbol gets the length that its share of the text asks for, rounded up.
        pub fn new(sample: &[u8]) -> Code {
            let mut counts = [0usize; 256];
            for &byte in sample {
                counts[byte as usize] += 1;
            }
            let mut code = Code { bits: [0; 256], lens: [0; 256], table: vec![Entry::default(); 1 << MAX_BITS] };
            let mut next: u32 = 0;
            for len in 1..=MAX_BITS {
                next <<= 1;
                for symbol in 0..256 {
                    let fits = counts[symbol] << len >= sample.len() + sample.len() / 16 || len == MAX_BITS;
                    if counts[symbol] > 0 && code.lens[symbol] == 0 && fits {
                        let bits = (next as u16).reverse_bits() >> (16 - len);
                        code.bits[symbol] = bits;
                        code.lens[symbol] = len as u8;
                        for slot in (bits as usize..1 << MAX_BITS).step_by(1 << len) {
                            code.table[slot] = Entry { symbol: symbol as u8, len: len as u8 };
                        }
                        next += 1;
                    }
                }
            }
            code
        }

        pub fn pack(&self, text: &[u8]) -> Vec<u8> {
            let mut writer = BitWriter { out: Vec::new(), buffer: 0, count: 0 };
            for &byte in text {
                writer.put(self.bits[byte as usize], self.lens[byte as usize]);
            }
            writer.put(0, 7);
            writer.out
        }

        pub fn unpack(&self, data: &[u8], out: &mut [u8]) -> Option<()> {
            let mut reader = BitReader { data, pos: 0, buffer: 0, count: 0 };
            for slot in out.iter_mut() {
                let entry = self.table[reader.peek(MAX_BITS)];
                if entry.len == 0 {
                    return None;
                }
                reader.consume(entry.len as u32)?;
                *slot = entry.symbol;
            }
            Some(())
        }
    }
}

fn main() {
    let text = prose(&mut 9, 100_000);
    report("huffman", vec![0; text.len()], |out| {
        let code = huffman::Code::new(&text);
        code.unpack(&code.pack(&text), out).unwrap()
    });
}
