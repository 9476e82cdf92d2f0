//! Checksums and hashes.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod checksums {
    pub fn crc32_table(data: &[u8], table: &[u32; 256]) -> u32 {
        let mut crc = !0u32;
        for i in 0..data.len() {
            crc = table[((crc ^ data[i] as u32) & 0xFF) as usize] ^ crc >> 8;
        }
        !crc
    }

    pub fn crc32_bits(data: &[u8]) -> u32 {
        let mut crc = !0u32;
        for &byte in data {
            crc ^= u32::from(byte);
            for _ in 0..8 {
                crc = if crc & 1 != 0 { crc >> 1 ^ 0xEDB8_8320 } else { crc >> 1 };
            }
        }
        !crc
    }

    pub fn crc16_bits(data: &[u8]) -> u16 {
        let mut crc: u16 = 0xFFFF;
        for i in 0..data.len() {
            crc ^= (data[i] as u16) << 8;
            for _ in 0..8 {
                if crc & 0x8000 != 0 {
                    crc = crc << 1 ^ 0x1021;
                } else {
                    crc <<= 1;
                }
            }
        }
        crc
    }

    pub fn fletcher32(words: &[u16]) -> u32 {
        let (mut low, mut high): (u32, u32) = (0, 0);
        for block in words.chunks(256) {
            for &word in block {
                low += u32::from(word);
                high += low;
            }
            low %= 65535;
            high %= 65535;
        }
        high << 16 | low
    }

    pub fn fletcher16(data: &[u8]) -> u16 {
        let (mut low, mut high): (u16, u16) = (0, 0);
        for i in 0..data.len() {
            low = (low + data[i] as u16) % 255;
            high = (high + low) % 255;
        }
        high << 8 | low
    }

    #[requires(data.len() <= 65535)]
    pub fn internet(data: &[u8]) -> u16 {
        let mut sum: u32 = 0;
        for i in 0..data.len() / 2 {
            sum += u16::from_be_bytes([data[2 * i], data[2 * i + 1]]) as u32;
        }
        sum = (sum & 0xFFFF) + (sum >> 16);
        !((sum + (sum >> 16)) as u16)
    }

    pub fn fnv1a(data: &[u8]) -> u32 {
        let mut hash: u32 = 0x811C_9DC5;
        for &byte in data {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
        hash
    }

    #[requires(a.len() == b.len() && a.len() <= 1 << 20)]
    pub fn hamming(a: &[u64], b: &[u64]) -> u32 {
        let mut distance = 0;
        for i in 0..a.len() {
            distance += (a[i] ^ b[i]).count_ones();
        }
        distance
    }
}

fn main() {
    let (data, words) = (random(1, 60000, |r| r as u8), random(2, 30000, |r| r as u16));
    let [a, b] = [3, 4].map(|seed| random(seed, 4096, |r| u64::from(r) * u64::from(!r)));
    let table: [u32; 256] = random(5, 256, |r| r).try_into().unwrap();
    type Sum<T> = fn(&[u8]) -> T;
    time("crc32_table", checksums::crc32_table as fn(&[u8], &[u32; 256]) -> _, (), |f, _| f(&data, &table));
    time("crc32_bits", checksums::crc32_bits as Sum<_>, (), |f, _| f(&data));
    time("crc16_bits", checksums::crc16_bits as Sum<_>, (), |f, _| f(&data));
    time("fletcher32", checksums::fletcher32 as fn(&[u16]) -> _, (), |f, _| f(&words));
    time("fletcher16", checksums::fletcher16 as Sum<_>, (), |f, _| f(&data));
    time("internet", checksums::internet as Sum<_>, (), |f, _| f(&data));
    time("fnv1a", checksums::fnv1a as Sum<_>, (), |f, _| f(&data));
    time("hamming", checksums::hamming as fn(&[u64], &[u64]) -> _, (), |f, _| f(&a, &b));
}
