//! Decodes a length-prefixed series of zigzag LEB128 deltas.

mod harness;
use harness::{digest, fastest, next};
use std::hint::black_box;

#[stipula::contracts]
pub mod varint {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Truncated,
        Overlong,
        Overflow,
    }

    struct Reader<'a> {
        rest: &'a [u8],
    }

    impl Reader<'_> {
        fn byte(&mut self) -> Result<u8, Error> {
            let (&first, rest) = self.rest.split_first().ok_or(Error::Truncated)?;
            self.rest = rest;
            Ok(first)
        }

        fn unsigned(&mut self) -> Result<u64, Error> {
            let mut value = 0;
            let mut shift = 0;
            loop {
                let byte = self.byte()?;
                if shift == 63 && byte > 1 {
                    return Err(Error::Overlong);
                }
                value |= u64::from(byte & 0x7f) << shift;
                if byte & 0x80 == 0 {
                    return Ok(value);
                }
                shift += 7;
            }
        }

        fn signed(&mut self) -> Result<i64, Error> {
            let raw = self.unsigned()?;
            Ok((raw >> 1) as i64 ^ -((raw & 1) as i64))
        }
    }

    pub fn decode_series(input: &[u8], out: &mut Vec<i64>) -> Result<(), Error> {
        let mut reader = Reader { rest: input };
        let count = reader.unsigned()?;
        out.clear();
        let mut current: i64 = 0;
        for _ in 0..count {
            current = current.checked_add(reader.signed()?).ok_or(Error::Overflow)?;
            out.push(current);
        }
        Ok(())
    }
}

fn put(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

fn main() {
    let mut seed = 6;
    let n = black_box(60_000);
    let mut input = Vec::new();
    put(&mut input, n);
    for _ in 0..n {
        let shift = [26, 26, 26, 26, 26, 26, 19, 19, 12, 2][next(&mut seed) as usize % 10];
        let delta = (next(&mut seed) as i32 >> shift) as i64;
        put(&mut input, (delta << 1 ^ delta >> 63) as u64);
    }
    let mut out = Vec::new();

    let ((), ns) = fastest(|| varint::decode_series(black_box(&input), black_box(&mut out)).unwrap());
    println!("{} {ns}", digest(out.iter().map(|&v| v as u64)));
}
