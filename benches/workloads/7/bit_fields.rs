//! Plain Rust reads the fields of video headers through a reader of bits.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod bits {
    pub struct Reader<'a> {
        bytes: &'a [u8],
        at: usize,
        buffer: u64,
        count: u32,
    }

    impl<'a> Reader<'a> {
        pub fn new(bytes: &'a [u8]) -> Reader<'a> {
            Reader { bytes, at: 0, buffer: 0, count: 0 }
        }

        #[requires(width <= 32)]
        pub fn read(&mut self, width: u32) -> Option<u32> {
            while self.count < width {
                self.buffer = self.buffer << 8 | *self.bytes.get(self.at)? as u64;
                self.at += 1;
                self.count += 8;
            }
            self.count -= width;
            Some((self.buffer >> self.count & ((1 << width) - 1)) as u32)
        }

        pub fn golomb(&mut self) -> Option<u32> {
            let mut zeros = 0;
            while zeros < 20 && self.read(1)? == 0 {
                zeros += 1;
            }
            Some((1 << zeros) - 1 + self.read(zeros)?)
        }
    }
}

fn header(reader: &mut bits::Reader) -> Option<u32> {
    let kind = reader.read(5)?;
    let size = if reader.read(1)? == 1 { reader.read(12)? } else { reader.golomb()? };
    Some(kind + size + reader.read(3)? + reader.read(16)?)
}

fn main() {
    let bytes = random(4, 40_000, |bits| bits as u8);
    report("bit_fields", (), |_| {
        let mut reader = bits::Reader::new(&bytes);
        std::iter::from_fn(|| header(&mut reader)).map(u64::from).sum::<u64>()
    });
}
