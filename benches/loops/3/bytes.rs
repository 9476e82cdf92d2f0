//! Loops over bytes and bits.

mod harness;
use harness::{prose, random, time};

#[stipula::contracts]
pub mod bytes {
    pub fn count_chars(text: &[u8]) -> usize {
        let mut count = 0;
        for i in 0..text.len() {
            if text[i] & 0xC0 != 0x80 {
                count += 1;
            }
        }
        count
    }

    #[requires(a.len() == b.len())]
    pub fn same_but_for_case(a: &[u8], b: &[u8]) -> bool {
        for i in 0..a.len() {
            if a[i].to_ascii_lowercase() != b[i].to_ascii_lowercase() {
                return false;
            }
        }
        true
    }

    #[requires(digits.len() == 2 * out.len())]
    pub fn unhex(digits: &[u8], out: &mut [u8]) -> bool {
        for i in 0..out.len() {
            let mut byte = 0;
            for half in 0..2 {
                byte = byte << 4
                    | match digits[2 * i + half] {
                        c @ b'0'..=b'9' => c - b'0',
                        c @ b'a'..=b'f' => c - b'a' + 10,
                        _ => return false,
                    };
            }
            out[i] = byte;
        }
        true
    }

    #[requires(packed.len() % 3 == 0 && out.len() == packed.len() / 3 * 2)]
    pub fn unpack_12_bits(packed: &[u8], out: &mut [u16]) {
        for i in 0..packed.len() / 3 {
            let (a, b, c) = (packed[3 * i] as u16, packed[3 * i + 1] as u16, packed[3 * i + 2] as u16);
            out[2 * i] = a | (b & 0x0F) << 8;
            out[2 * i + 1] = b >> 4 | c << 4;
        }
    }

    #[requires(pixels.len() == 8 * bits.len())]
    pub fn threshold(pixels: &[u8], level: u8, bits: &mut [u8]) {
        for i in 0..bits.len() {
            let mut byte = 0;
            for bit in 0..8 {
                if pixels[8 * i + bit] >= level {
                    byte |= 1 << bit;
                }
            }
            bits[i] = byte;
        }
    }

    pub fn deepest_nesting(text: &[u8]) -> i64 {
        let (mut depth, mut deepest) = (0i64, 0);
        for &c in text {
            if c == b',' {
                depth += 1;
                deepest = deepest.max(depth);
            } else if c == b'.' {
                depth -= 1;
            }
        }
        deepest
    }

    #[requires(flags.len() >= 2 && flags.len() <= 1 << 30)]
    pub fn sieve(flags: &mut [bool]) -> usize {
        flags.fill(true);
        let mut n = 2;
        while n * n < flags.len() {
            if flags[n] {
                let mut multiple = n * n;
                while multiple < flags.len() {
                    flags[multiple] = false;
                    multiple += n;
                }
            }
            n += 1;
        }
        let mut count = 0;
        for i in 2..flags.len() {
            count += flags[i] as usize;
        }
        count
    }

    #[requires(digits.len() <= 1 << 24)]
    pub fn luhn(digits: &[u8]) -> u32 {
        let mut sum = 0u32;
        for i in 0..digits.len() {
            let digit = (digits[digits.len() - 1 - i] & 0x0F) as u32;
            sum += if i % 2 == 1 { digit * 2 / 10 + digit * 2 % 10 } else { digit };
        }
        sum % 10
    }
}

fn main() {
    let (text, noise) = (prose(&mut 1, 65536), random(2, 49152, |r| r as u8));
    let (upper, hex) = (text.to_ascii_uppercase(), random(3, 65536, |r| b"0123456789abcdef"[r as usize % 16]));
    time("count_chars", bytes::count_chars as fn(&[u8]) -> _, (), |f, _| f(&noise));
    time("same_but_for_case", bytes::same_but_for_case as fn(&[u8], &[u8]) -> _, (), |f, _| f(&text, &upper));
    time("unhex", bytes::unhex as fn(&[u8], &mut [u8]) -> _, vec![0; 32768], |f, out| f(&hex, out));
    time("unpack_12_bits", bytes::unpack_12_bits as fn(&[u8], &mut [u16]), vec![0; 32768], |f, out| f(&noise, out));
    time("threshold", bytes::threshold as fn(&[u8], u8, &mut [u8]), vec![0; 6144], |f, out| f(&noise, 100, out));
    time("deepest_nesting", bytes::deepest_nesting as fn(&[u8]) -> _, (), |f, _| f(&text));
    time("sieve", bytes::sieve as fn(&mut [bool]) -> _, vec![false; 100_000], |f, out| f(out));
    time("luhn", bytes::luhn as fn(&[u8]) -> _, (), |f, _| f(&hex));
}
