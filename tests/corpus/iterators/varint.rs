//@ expect: proven
//@ needs: core arrays calls everyday

// Base-128 varints with zigzag signs, as on the Protocol Buffers wire.
#[stipula::contracts]
pub mod varint {
    pub const MAX_LEN: usize = 10;

    #[derive(Debug, PartialEq)]
    pub enum Error {
        Truncated,
        TooWide,
    }

    /// Returns the length written, or `None` if `out` is too short.
    pub fn encode(value: u64, out: &mut [u8]) -> Option<usize> {
        let mut rest = value;
        for (i, slot) in out.iter_mut().enumerate() {
            if rest < 0x80 {
                *slot = rest as u8;
                return Some(i + 1);
            }
            *slot = rest as u8 | 0x80;
            rest >>= 7;
        }
        None
    }

    /// Returns the value and the length read.
    pub fn decode(input: &[u8]) -> Result<(u64, usize), Error> {
        let last = input.iter().take(MAX_LEN).position(|&byte| byte < 0x80);
        let last = last.ok_or(if input.len() < MAX_LEN { Error::Truncated } else { Error::TooWide })?;
        if last == MAX_LEN - 1 && input[last] > 1 {
            return Err(Error::TooWide);
        }
        Ok((input[..=last].iter().rev().fold(0, |value, &byte| value << 7 | u64::from(byte & 0x7F)), last + 1))
    }

    pub fn decode_signed(input: &[u8]) -> Result<(i64, usize), Error> {
        let (raw, used) = decode(input)?;
        let magnitude = (raw >> 1) as i64;
        Ok((
            if raw & 1 == 0 {
                magnitude
            } else {
                -magnitude - 1
            },
            used,
        ))
    }
}

fn main() {
    let mut wire = [0; varint::MAX_LEN];
    assert_eq!(varint::encode(150, &mut wire), Some(2));
    assert_eq!(wire[..2], [0x96, 0x01]);
    assert_eq!(varint::encode(0, &mut wire), Some(1));
    assert_eq!(varint::encode(0, &mut []), None);
    assert_eq!(varint::encode(u64::MAX, &mut wire), Some(10));
    assert_eq!(varint::decode(&wire), Ok((u64::MAX, 10)));
    assert_eq!(varint::decode_signed(&wire), Ok((i64::MIN, 10)));
    assert_eq!(varint::decode(&[0xE5, 0x8E, 0x26, 9]), Ok((624_485, 3)));
    assert_eq!(varint::decode_signed(&[3]), Ok((-2, 1)));
    assert_eq!(varint::decode_signed(&[4]), Ok((2, 1)));
    assert_eq!(varint::decode(&[0x80]), Err(varint::Error::Truncated));
    assert_eq!(varint::decode(&[0x80; 12]), Err(varint::Error::TooWide));
}
