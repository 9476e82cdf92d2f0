//! Encodes and decodes base64, with padding and errors.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod base64 {
    const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const INVALID: u8 = 255;
    const VALUES: [u8; 256] = {
        let mut table = [INVALID; 256];
        let mut i = 0;
        while i < 64 {
            table[ALPHABET[i] as usize] = i as u8;
            i += 1;
        }
        table
    };

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Length,
        Symbol(usize),
    }

    pub fn encode(data: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(data.len().div_ceil(3) * 4);
        for chunk in data.chunks(3) {
            let b1 = if chunk.len() > 1 { chunk[1] } else { 0 };
            let b2 = if chunk.len() > 2 { chunk[2] } else { 0 };
            let word = (chunk[0] as u32) << 16 | (b1 as u32) << 8 | b2 as u32;
            out.push(ALPHABET[(word >> 18) as usize & 63]);
            out.push(ALPHABET[(word >> 12) as usize & 63]);
            out.push(if chunk.len() > 1 { ALPHABET[(word >> 6) as usize & 63] } else { b'=' });
            out.push(if chunk.len() > 2 { ALPHABET[word as usize & 63] } else { b'=' });
        }
        out
    }

    fn value(text: &[u8], at: usize) -> Result<u32, Error> {
        match VALUES[text[at] as usize] {
            INVALID => Err(Error::Symbol(at)),
            value => Ok(value as u32),
        }
    }

    pub fn decode(text: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        if text.len() % 4 != 0 {
            return Err(Error::Length);
        }
        let mut end = text.len();
        while end > 0 && text.len() - end < 2 && text[end - 1] == b'=' {
            end -= 1;
        }
        let (mut at, mut written) = (0, 0);
        while at + 4 <= end {
            let word =
                value(text, at)? << 18 | value(text, at + 1)? << 12 | value(text, at + 2)? << 6 | value(text, at + 3)?;
            out[written..written + 3].copy_from_slice(&word.to_be_bytes()[1..]);
            at += 4;
            written += 3;
        }
        let mut word = 0;
        for i in at..end {
            word |= value(text, i)? << (18 - 6 * (i - at));
        }
        for i in 1..end - at {
            out[written] = (word >> (24 - 8 * i)) as u8;
            written += 1;
        }
        Ok(written)
    }
}

fn main() {
    let data = random(7, 60_001, |r| r as u8);
    report("base64_codec", vec![0; data.len()], |out| base64::decode(&base64::encode(&data), out).unwrap());
}
