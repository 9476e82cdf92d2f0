//! Packs a text as LZW codes of twelve bits, and unpacks it.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod lzw {
    const CODES: usize = 4096;
    const SLOTS: usize = 8191;

    pub fn pack(text: &[u8]) -> Vec<u16> {
        let (mut keys, mut values) = (vec![u32::MAX; SLOTS], vec![0u16; SLOTS]);
        let (mut codes, mut next) = (Vec::new(), 256);
        let Some((&first, rest)) = text.split_first() else { return codes };
        let mut prefix = first as u16;
        for &byte in rest {
            let key = (prefix as u32) << 8 | byte as u32;
            let mut slot = (key.wrapping_mul(2654435761) >> 8) as usize % SLOTS;
            while keys[slot] != key && keys[slot] != u32::MAX {
                slot = (slot + 1) % SLOTS;
            }
            if keys[slot] == key {
                prefix = values[slot];
                continue;
            }
            codes.push(prefix);
            if next < CODES {
                (keys[slot], values[slot]) = (key, next as u16);
                next += 1;
            }
            prefix = byte as u16;
        }
        codes.push(prefix);
        codes
    }

    pub fn unpack(codes: &[u16]) -> Option<Vec<u8>> {
        let (mut parents, mut lasts) = ([0u16; CODES], [0u8; CODES]);
        let (mut text, mut word) = (Vec::new(), Vec::new());
        let (mut next, mut previous, mut first) = (256, None, 0);
        for &code in codes {
            let mut at = code as usize;
            if at >= next {
                word.push(first);
                at = previous? as usize;
            }
            while at >= 256 {
                word.push(lasts[at]);
                at = parents[at] as usize;
            }
            first = at as u8;
            text.push(first);
            while let Some(byte) = word.pop() {
                text.push(byte);
            }
            if let Some(parent) = previous
                && next < CODES
            {
                (parents[next], lasts[next]) = (parent, first);
                next += 1;
            }
            previous = Some(code);
        }
        Some(text)
    }
}

fn main() {
    let text = prose(&mut 4, 60_000);
    assert_eq!(lzw::unpack(&lzw::pack(&text)).unwrap(), text);
    report("lzw_codec", (), |_| lzw::unpack(&lzw::pack(&text)));
}
