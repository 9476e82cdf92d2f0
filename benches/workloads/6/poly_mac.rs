//! Authenticates messages with Poly1305 in 128-bit products, and raises numbers to powers modulo a prime.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod mac {
    fn word(bytes: &[u8]) -> u64 {
        u64::from_le_bytes(bytes[..8].try_into().unwrap())
    }

    fn tag(key: &[u8; 16], message: &[u8]) -> u64 {
        let (r0, r1) = (word(key) & 0x0FFF_FFFC_0FFF_FFFF, word(&key[8..]) & 0x0FFF_FFFC_0FFF_FFFC);
        let (folded, mut h) = (r1 + (r1 >> 2), [0u64; 3]);
        for chunk in message.chunks(16) {
            let mut block = [0; 17];
            block[..chunk.len()].copy_from_slice(chunk);
            block[chunk.len()] = 1;
            let low = h[0] as u128 + word(&block) as u128;
            let high = h[1] as u128 + word(&block[8..]) as u128 + (low >> 64);
            let (h0, h1, h2) = (low as u64 as u128, high as u64 as u128, h[2] + (high >> 64) as u64 + block[16] as u64);
            let d0 = h0 * r0 as u128 + h1 * folded as u128;
            let d1 = h0 * r1 as u128 + h1 * r0 as u128 + h2 as u128 * folded as u128 + (d0 >> 64);
            let d2 = h2 * r0 + (d1 >> 64) as u64;
            let low = d0 as u64 as u128 + (d2 >> 2) as u128 * 5;
            let high = d1 as u64 as u128 + (low >> 64);
            h = [low as u64, high as u64, (d2 & 3) + (high >> 64) as u64];
        }
        h[0] ^ h[1]
    }

    fn power(mut base: u64, mut exponent: u64, modulus: u64) -> u64 {
        let mut result = 1;
        while exponent > 0 {
            if exponent & 1 == 1 {
                result = (result as u128 * base as u128 % modulus as u128) as u64;
            }
            base = (base as u128 * base as u128 % modulus as u128) as u64;
            exponent >>= 1;
        }
        result
    }

    pub fn sign(key: &[u8; 16], data: &[u8], modulus: u64) -> Vec<u64> {
        data.chunks(1500).map(|packet| power(tag(key, packet) % modulus, 0xC0FF_EE12_3457, modulus)).collect()
    }
}

fn main() {
    let (data, (key, modulus)) = (random(1, 200_000, |bits| bits as u8), std::hint::black_box((b"a key of 16 byte", (1 << 61) - 1)));
    report("poly_mac", (), |_| mac::sign(key, &data, modulus));
}
