//! Validates UTF-8 of mixed scripts, counting characters and UTF-16 units.

mod harness;
use harness::{digest, fastest, next, prose};
use std::hint::black_box;

#[stipula::contracts]
pub mod utf8 {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub struct Error {
        pub valid_up_to: usize,
    }

    #[derive(Debug, Default)]
    pub struct Counts {
        pub chars: usize,
        pub utf16_units: usize,
    }

    fn is_continuation(byte: u8) -> bool {
        byte & 0xc0 == 0x80
    }

    fn sequence_len(rest: &[u8]) -> Option<usize> {
        let len = match rest[0] {
            0xc2..=0xdf => 2,
            0xe0..=0xef => 3,
            0xf0..=0xf4 => 4,
            _ => return None,
        };
        if rest.len() < len {
            return None;
        }
        let second_ok = match rest[0] {
            0xe0 => (0xa0..=0xbf).contains(&rest[1]),
            0xed => (0x80..=0x9f).contains(&rest[1]),
            0xf0 => (0x90..=0xbf).contains(&rest[1]),
            0xf4 => (0x80..=0x8f).contains(&rest[1]),
            _ => is_continuation(rest[1]),
        };
        if !second_ok {
            return None;
        }
        for &byte in &rest[2..len] {
            if !is_continuation(byte) {
                return None;
            }
        }
        Some(len)
    }

    pub fn validate(bytes: &[u8]) -> Result<Counts, Error> {
        let mut counts = Counts::default();
        let mut i = 0;
        while i < bytes.len() {
            if bytes[i] < 0x80 {
                i += 1;
                counts.utf16_units += 1;
            } else {
                let len = sequence_len(&bytes[i..]).ok_or(Error { valid_up_to: i })?;
                i += len;
                counts.utf16_units += if len == 4 { 2 } else { 1 };
            }
            counts.chars += 1;
        }
        Ok(counts)
    }
}

fn main() {
    let mut seed = 5;
    let mut text = String::new();
    for paragraph in prose(&mut seed, black_box(150_000)).chunks(200) {
        let script = next(&mut seed) % 10;
        for &b in paragraph {
            let r = next(&mut seed);
            let code = match script {
                _ if r % 300 == 0 => 0x1f600 + r / 300 % 64,
                0 | 1 if b.is_ascii_lowercase() => 0x430 + (b - b'a') as u32,
                2 | 3 => 0x4e00 + r % 0x5000,
                4 | 5 if r % 16 == 0 => 0xe0 + r / 16 % 16,
                _ => b as u32,
            };
            text.push(char::from_u32(code).unwrap());
        }
    }

    let (counts, ns) = fastest(|| utf8::validate(black_box(text.as_bytes())).unwrap());
    assert_eq!(counts.utf16_units, text.encode_utf16().count());
    println!("{} {ns}", digest([counts.chars as u64, counts.utf16_units as u64]));
}
