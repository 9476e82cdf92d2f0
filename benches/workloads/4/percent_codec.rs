//! Builds a query string with percent escapes, and takes it apart again.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod query {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";

    fn escape(text: &[u8], out: &mut Vec<u8>) {
        for &byte in text {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_' | b'.' | b'~' => out.push(byte),
                b' ' => out.push(b'+'),
                _ => out.extend_from_slice(&[b'%', HEX[byte as usize >> 4], HEX[byte as usize & 15]]),
            }
        }
    }

    pub fn build(text: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        for pair in text.chunks(48) {
            let (key, value) = pair.split_at(pair.len() / 6);
            escape(key, &mut out);
            out.push(b'=');
            escape(value, &mut out);
            out.push(b'&');
        }
        out
    }

    fn digit(byte: u8) -> Option<u8> {
        Some((byte as char).to_digit(16)? as u8)
    }

    /// Decodes in place. Gives the new length, and the number of pairs.
    pub fn decode(query: &mut [u8]) -> Option<(usize, u32)> {
        let (mut read, mut written, mut pairs) = (0, 0, 0);
        while read < query.len() {
            let mut byte = query[read];
            read += 1;
            match byte {
                b'+' => byte = b' ',
                b'&' => pairs += 1,
                b'%' => {
                    byte = digit(*query.get(read)?)? << 4 | digit(*query.get(read + 1)?)?;
                    read += 2;
                }
                _ => {}
            }
            query[written] = byte;
            written += 1;
        }
        Some((written, pairs))
    }
}

fn main() {
    let text = prose(&mut 9, 200_000);
    report("percent_codec", (), |_| {
        let mut built = query::build(&text);
        (query::decode(&mut built).unwrap(), built)
    });
}
