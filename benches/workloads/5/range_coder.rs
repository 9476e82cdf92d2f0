//! An adaptive binary range coder, with the last byte as its context.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod coder {
    struct Model {
        chances: Vec<u16>,
        context: usize,
        low: u32,
        high: u32,
    }

    impl Model {
        fn new() -> Model {
            Model { chances: vec![2048; 1 << 16], context: 0, low: 0, high: u32::MAX }
        }

        fn middle(&self, node: usize) -> u32 {
            self.low + ((self.high - self.low) >> 12) * self.chances[self.context << 8 | node] as u32
        }

        fn update(&mut self, node: usize, middle: u32, bit: bool) {
            let chance = &mut self.chances[self.context << 8 | node];
            if bit {
                *chance += (4096 - *chance) >> 4;
                self.high = middle;
            } else {
                *chance -= *chance >> 4;
                self.low = middle + 1;
            }
        }

        fn shift(&mut self) -> Option<u8> {
            if (self.low ^ self.high) >> 24 != 0 {
                return None;
            }
            let byte = (self.low >> 24) as u8;
            self.low <<= 8;
            self.high = self.high << 8 | 0xFF;
            Some(byte)
        }
    }

    pub fn encode(data: &[u8]) -> Vec<u8> {
        let (mut model, mut out) = (Model::new(), Vec::new());
        for &byte in data {
            let mut node = 1;
            for place in (0..8).rev() {
                let bit = byte >> place & 1 == 1;
                model.update(node, model.middle(node), bit);
                node = node * 2 + bit as usize;
                while let Some(byte) = model.shift() {
                    out.push(byte);
                }
            }
            model.context = byte as usize;
        }
        out.extend(model.low.to_be_bytes());
        out
    }

    pub fn decode(coded: &[u8], out: &mut [u8]) {
        let (mut model, mut bytes, mut value) = (Model::new(), coded.iter().copied(), 0u32);
        for _ in 0..4 {
            value = value << 8 | bytes.next().unwrap_or(0) as u32;
        }
        for slot in out {
            let mut node = 1;
            while node < 256 {
                let middle = model.middle(node);
                let bit = value <= middle;
                model.update(node, middle, bit);
                node = node * 2 + bit as usize;
                while model.shift().is_some() {
                    value = value << 8 | bytes.next().unwrap_or(0) as u32;
                }
            }
            *slot = node as u8;
            model.context = node - 256;
        }
    }
}

fn main() {
    let text = prose(&mut 13, 20_000);
    report("range_coder", vec![0; text.len()], |out| coder::decode(&coder::encode(&text), out));
}
