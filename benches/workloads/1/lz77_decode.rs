//! An LZ4-style block decoder: literal runs, and matches that may overlap their own output.

mod harness;
use harness::{digest, fastest, next, prose};
use std::hint::black_box;

#[stipula::contracts]
pub mod lz77 {
    const MIN_MATCH: usize = 4;

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Truncated,
        BadOffset,
        OutputFull,
    }

    fn read_length(input: &[u8], pos: &mut usize, nibble: u8) -> Result<usize, Error> {
        let mut len = nibble as usize;
        if nibble == 15 {
            loop {
                let byte = *input.get(*pos).ok_or(Error::Truncated)?;
                *pos += 1;
                len += byte as usize;
                if byte != 255 {
                    break;
                }
            }
        }
        Ok(len)
    }

    pub fn decompress(input: &[u8], out: &mut [u8]) -> Result<usize, Error> {
        let mut pos = 0;
        let mut written = 0;
        while pos < input.len() {
            let token = input[pos];
            pos += 1;

            let literals = read_length(input, &mut pos, token >> 4)?;
            if literals > input.len() - pos {
                return Err(Error::Truncated);
            }
            if literals > out.len() - written {
                return Err(Error::OutputFull);
            }
            out[written..written + literals].copy_from_slice(&input[pos..pos + literals]);
            pos += literals;
            written += literals;
            if pos == input.len() {
                break;
            }

            if input.len() - pos < 2 {
                return Err(Error::Truncated);
            }
            let offset = u16::from_le_bytes([input[pos], input[pos + 1]]) as usize;
            pos += 2;
            let len = read_length(input, &mut pos, token & 15)? + MIN_MATCH;
            if offset == 0 || offset > written {
                return Err(Error::BadOffset);
            }
            if len > out.len() - written {
                return Err(Error::OutputFull);
            }
            let from = written - offset;
            if offset >= len {
                out.copy_within(from..from + len, written);
            } else {
                for i in 0..len {
                    out[written + i] = out[from + i];
                }
            }
            written += len;
        }
        Ok(written)
    }
}

fn compress(data: &[u8]) -> Vec<u8> {
    fn extend(out: &mut Vec<u8>, len: usize) {
        if len >= 15 {
            out.extend(std::iter::repeat_n(255, (len - 15) / 255));
            out.push(((len - 15) % 255) as u8);
        }
    }
    let mut seen = std::collections::HashMap::new();
    let (mut out, mut anchor, mut at) = (Vec::new(), 0, 0);
    while at + 4 <= data.len() {
        match seen.insert(&data[at..at + 4], at) {
            Some(from) if at - from < 65536 => {
                let len = data[at..].iter().zip(&data[from..]).take_while(|(a, b)| a == b).count();
                out.push(((at - anchor).min(15) << 4 | (len - 4).min(15)) as u8);
                extend(&mut out, at - anchor);
                out.extend_from_slice(&data[anchor..at]);
                out.extend_from_slice(&((at - from) as u16).to_le_bytes());
                extend(&mut out, len - 4);
                at += len;
                anchor = at;
            }
            _ => at += 1,
        }
    }
    out.push(((data.len() - anchor).min(15) << 4) as u8);
    extend(&mut out, data.len() - anchor);
    out.extend_from_slice(&data[anchor..]);
    out
}

fn main() {
    let mut seed = 2;
    let mut data = Vec::new();
    for piece in prose(&mut seed, black_box(200_000)).chunks(300) {
        data.extend_from_slice(piece);
        let pattern: Vec<u8> = (0..1 + next(&mut seed) % 6).map(|_| next(&mut seed) as u8).collect();
        data.extend(pattern.iter().cycle().take(10 + next(&mut seed) as usize % 120));
    }
    let packed = compress(&data);
    let mut out = vec![0; data.len()];

    let (len, ns) = fastest(|| lz77::decompress(black_box(&packed), black_box(&mut out)).unwrap());
    assert!(out[..len] == data);
    println!("{} {ns}", digest(out.iter().map(|&b| b as u64)));
}
