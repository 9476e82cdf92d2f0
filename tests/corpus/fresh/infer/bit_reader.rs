//@ expect: proven
//@ needs: core integers arrays calls everyday

// Reads the fields of a video header, which are packed bits and Exp-Golomb codes.
#[stipula::contracts]
pub mod bits {
    #[invariant(self.byte <= self.data.len() && self.bit < 8)]
    pub struct Reader<'a> {
        data: &'a [u8],
        byte: usize,
        bit: u8,
    }

    impl<'a> Reader<'a> {
        pub fn new(data: &'a [u8]) -> Self {
            Reader {
                data,
                byte: 0,
                bit: 0,
            }
        }

        pub fn flag(&mut self) -> Option<bool> {
            let set = *self.data.get(self.byte)? & (0x80 >> self.bit) != 0;
            self.bit += 1;
            if self.bit == 8 {
                self.bit = 0;
                self.byte += 1;
            }
            Some(set)
        }

        #[requires(count <= 32)]
        pub fn field(&mut self, count: u32) -> Option<u32> {
            let mut value = 0;
            for _ in 0..count {
                value = value << 1 | u32::from(self.flag()?);
            }
            Some(value)
        }

        pub fn unsigned(&mut self) -> Option<u64> {
            let mut zeros = 0;
            while !self.flag()? {
                zeros += 1;
                if zeros > 31 {
                    return None;
                }
            }
            Some((1 << zeros) - 1 + u64::from(self.field(zeros)?))
        }

        pub fn bytes_left(&self) -> usize {
            self.data.len() - self.byte
        }
    }
}

fn main() {
    let mut reader = bits::Reader::new(&[0b1010_0010, 0b0110_0000]);
    assert_eq!(
        [reader.unsigned(), reader.unsigned(), reader.unsigned()],
        [Some(0), Some(1), Some(3)]
    );
    assert_eq!((reader.field(2), reader.bytes_left()), (Some(3), 1));
    assert_eq!(reader.unsigned(), None);
}
