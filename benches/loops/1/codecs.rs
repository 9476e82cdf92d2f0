//! Encoders and decoders.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod codecs {
    const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    #[requires(4 * (src.len() / 3) <= dst.len())]
    pub fn base64(src: &[u8], dst: &mut [u8]) {
        for i in 0..src.len() / 3 {
            let group = (src[3 * i] as usize) << 16 | (src[3 * i + 1] as usize) << 8 | src[3 * i + 2] as usize;
            dst[4 * i] = ALPHABET[group >> 18];
            dst[4 * i + 1] = ALPHABET[group >> 12 & 63];
            dst[4 * i + 2] = ALPHABET[group >> 6 & 63];
            dst[4 * i + 3] = ALPHABET[group & 63];
        }
    }

    fn hex_digit(nibble: u8) -> u8 {
        if nibble < 10 { b'0' + nibble } else { b'a' + nibble - 10 }
    }

    #[requires(2 * src.len() <= dst.len())]
    pub fn hex(src: &[u8], dst: &mut [u8]) {
        for i in 0..src.len() {
            dst[2 * i] = hex_digit(src[i] >> 4);
            dst[2 * i + 1] = hex_digit(src[i] & 15);
        }
    }

    #[requires(2 * src.len() <= dst.len())]
    pub fn run_length(src: &[u8], dst: &mut [u8]) -> usize {
        let (mut at, mut out) = (0, 0);
        while at < src.len() {
            let mut run = 1;
            while run < 255 && at + run < src.len() && src[at + run] == src[at] {
                run += 1;
            }
            dst[out] = run as u8;
            dst[out + 1] = src[at];
            out += 2;
            at += run;
        }
        out
    }

    #[requires(5 * values.len() <= dst.len())]
    pub fn varints(values: &[u32], dst: &mut [u8]) -> usize {
        let mut out = 0;
        for i in 0..values.len() {
            let mut rest = values[i];
            for _ in 0..4 {
                if rest < 0x80 {
                    break;
                }
                dst[out] = rest as u8 | 0x80;
                out += 1;
                rest >>= 7;
            }
            dst[out] = rest as u8;
            out += 1;
        }
        out
    }

    #[requires(samples.len() <= dst.len())]
    pub fn delta_zigzag(samples: &[i16], dst: &mut [u32]) {
        for i in 1..samples.len() {
            let delta = samples[i] as i32 - samples[i - 1] as i32;
            dst[i] = if delta < 0 { -2 * delta - 1 } else { 2 * delta } as u32;
        }
    }

    #[requires(src.len() <= dst.len())]
    pub fn drop_blanks(src: &[u8], dst: &mut [u8]) -> usize {
        let mut out = 0;
        for i in 0..src.len() {
            if src[i] > b' ' {
                dst[out] = src[i];
                out += 1;
            }
        }
        out
    }

    #[requires(samples.len() <= dst.len())]
    pub fn mu_law(samples: &[i16], dst: &mut [u8]) {
        for i in 0..samples.len() {
            let sign: u32 = if samples[i] < 0 { 0x80 } else { 0 };
            let size = u32::from(samples[i].unsigned_abs()).min(32635) + 132;
            let exponent = 24 - size.leading_zeros();
            dst[i] = !(sign | exponent << 4 | size >> (exponent + 3) & 15) as u8;
        }
    }

    #[requires(codes.len() <= out.len())]
    pub fn adaptive_delta(codes: &[u8], out: &mut [i16]) {
        let (mut level, mut step): (i32, i32) = (0, 16);
        for i in 0..codes.len() {
            let code = codes[i];
            let mut change = step >> 3;
            if code & 4 != 0 {
                change += step;
            }
            if code & 2 != 0 {
                change += step >> 1;
            }
            if code & 1 != 0 {
                change += step >> 2;
            }
            if code & 8 != 0 {
                level -= change;
            } else {
                level += change;
            }
            level = level.clamp(-32768, 32767);
            step = if code & 4 != 0 { step + step / 4 } else { step - step / 4 }.clamp(8, 16384);
            out[i] = level as i16;
        }
    }
}

fn main() {
    const N: usize = 49152;
    let (bytes, text, samples) =
        (random(1, N, |r| r as u8), random(2, N, |r| r as u8 % 128), random(3, N, |r| r as i16));
    let (runs, values) = (random(4, N, |r| u8::from(r % 8 == 0)), random(5, N, |r| r >> (r % 32)));
    type Encode = fn(&[u8], &mut [u8]);
    type Pack = fn(&[u8], &mut [u8]) -> usize;
    time("base64", codecs::base64 as Encode, vec![0; 2 * N], |f, out| f(&bytes, out));
    time("hex", codecs::hex as Encode, vec![0; 2 * N], |f, out| f(&bytes, out));
    time("run_length", codecs::run_length as Pack, vec![0; 2 * N], |f, out| f(&runs, out));
    time("varints", codecs::varints as fn(&[u32], &mut [u8]) -> _, vec![0; 5 * N], |f, out| f(&values, out));
    time("delta_zigzag", codecs::delta_zigzag as fn(&[i16], &mut [u32]), vec![0; N], |f, out| f(&samples, out));
    time("drop_blanks", codecs::drop_blanks as Pack, vec![0; N], |f, out| f(&text, out));
    time("mu_law", codecs::mu_law as fn(&[i16], &mut [u8]), vec![0; N], |f, out| f(&samples, out));
    time("adaptive_delta", codecs::adaptive_delta as fn(&[u8], &mut [i16]), vec![0; N], |f, out| f(&bytes, out));
}
