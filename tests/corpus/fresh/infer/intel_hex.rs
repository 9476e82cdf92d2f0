//@ expect: proven
//@ needs: core integers arrays calls everyday

// Reads one record of an Intel HEX firmware image.
#[stipula::contracts]
pub mod ihex {
    #[derive(Debug, PartialEq)]
    pub enum Error {
        Syntax,
        Length,
        Checksum,
    }

    #[derive(Debug, PartialEq)]
    pub struct Record {
        pub address: u16,
        pub kind: u8,
        pub len: usize,
    }

    fn nibble(c: u8) -> Result<u8, Error> {
        match c {
            b'0'..=b'9' => Ok(c - b'0'),
            b'A'..=b'F' => Ok(c - b'A' + 10),
            b'a'..=b'f' => Ok(c - b'a' + 10),
            _ => Err(Error::Syntax),
        }
    }

    fn byte_at(digits: &[u8], index: usize) -> Result<u8, Error> {
        Ok(nibble(digits[2 * index])? * 16 + nibble(digits[2 * index + 1])?)
    }

    pub fn parse(line: &[u8], data: &mut [u8; 255]) -> Result<Record, Error> {
        let [b':', digits @ ..] = line else {
            return Err(Error::Syntax);
        };
        if digits.len() < 10 {
            return Err(Error::Length);
        }
        let len = usize::from(byte_at(digits, 0)?);
        if digits.len() != 2 * (len + 5) {
            return Err(Error::Length);
        }
        let mut sum = 0u32;
        for i in 0..len + 5 {
            sum += u32::from(byte_at(digits, i)?);
        }
        if sum % 256 != 0 {
            return Err(Error::Checksum);
        }
        for (i, slot) in data[..len].iter_mut().enumerate() {
            *slot = byte_at(digits, 4 + i)?;
        }
        let address = u16::from_be_bytes([byte_at(digits, 1)?, byte_at(digits, 2)?]);
        Ok(Record {
            address,
            kind: byte_at(digits, 3)?,
            len,
        })
    }
}

fn main() {
    let mut data = [0; 255];
    let record = ihex::parse(b":0300300002337A1E", &mut data).unwrap();
    assert_eq!((record.address, record.kind, record.len), (0x30, 0, 3));
    assert_eq!(data[..3], [0x02, 0x33, 0x7A]);
    assert_eq!(
        ihex::parse(b":00000001FE", &mut data),
        Err(ihex::Error::Checksum)
    );
    assert_eq!(ihex::parse(b"", &mut data), Err(ihex::Error::Syntax));
}
