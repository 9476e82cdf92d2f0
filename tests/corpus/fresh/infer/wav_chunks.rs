//@ expect: proven
//@ needs: core integers arrays calls everyday

// Walks the chunks of a RIFF WAVE file, and measures its loudest sample.
#[stipula::contracts]
pub mod wav {
    #[derive(Debug, PartialEq)]
    pub enum Error {
        NotWave,
        Truncated,
        Missing,
    }

    pub fn chunk<'a>(file: &'a [u8], id: &[u8; 4]) -> Result<&'a [u8], Error> {
        if file.len() < 12 || &file[..4] != b"RIFF" || &file[8..12] != b"WAVE" {
            return Err(Error::NotWave);
        }
        let mut rest = &file[12..];
        while rest.len() >= 8 {
            let (header, body) = rest.split_at(8);
            let size = u32::from_le_bytes(header[4..].try_into().unwrap()) as usize;
            if size > body.len() {
                return Err(Error::Truncated);
            }
            if &header[..4] == id {
                return Ok(&body[..size]);
            }
            rest = &body[body.len().min(size + size % 2)..];
        }
        Err(Error::Missing)
    }

    pub fn peak(file: &[u8]) -> Result<u16, Error> {
        let mut peak = 0;
        for sample in chunk(file, b"data")?.chunks_exact(2) {
            peak = i16::from_le_bytes([sample[0], sample[1]])
                .unsigned_abs()
                .max(peak);
        }
        Ok(peak)
    }
}

fn main() {
    let file = b"RIFF\0\0\0\0WAVEjunk\x01\0\0\0x\0data\x04\0\0\0\x05\0\0\x80";
    assert_eq!(wav::peak(file), Ok(32768));
    assert_eq!(wav::chunk(file, b"fmt "), Err(wav::Error::Missing));
    assert_eq!(wav::peak(&file[..31]), Err(wav::Error::Truncated));
}
