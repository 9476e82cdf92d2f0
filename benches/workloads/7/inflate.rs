//! Decodes symbols of a canonical prefix code bit by bit, and copies the matches that they stand for.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod inflate {
    struct Code {
        counts: [u16; 16],
        symbols: [u16; 288],
    }

    impl Code {
        fn new(lengths: &[u8]) -> Code {
            let (mut code, mut offsets) = (Code { counts: [0; 16], symbols: [0; 288] }, [0; 17]);
            for &length in lengths {
                code.counts[length as usize] += 1;
            }
            for length in 1..16 {
                offsets[length + 1] = offsets[length] + code.counts[length] as usize;
            }
            for (symbol, &length) in lengths.iter().enumerate() {
                code.symbols[offsets[length as usize]] = symbol as u16;
                offsets[length as usize] += 1;
            }
            code
        }
    }

    struct Input<'a> {
        bytes: &'a [u8],
        bit: usize,
    }

    impl Input<'_> {
        fn bits(&mut self, count: usize) -> Option<usize> {
            let mut value = 0;
            for place in 0..count {
                value |= (*self.bytes.get(self.bit / 8)? as usize >> (self.bit % 8) & 1) << place;
                self.bit += 1;
            }
            Some(value)
        }

        fn symbol(&mut self, code: &Code) -> Option<usize> {
            let (mut value, mut first, mut index) = (0, 0, 0);
            for length in 1..16 {
                value |= self.bits(1)?;
                let count = code.counts[length] as usize;
                if value < first + count {
                    return Some(code.symbols[index + value - first] as usize);
                }
                index += count;
                first = (first + count) << 1;
                value <<= 1;
            }
            None
        }
    }

    pub fn expand(bytes: &[u8], lengths: &[u8]) -> Vec<u8> {
        let (code, mut input, mut out) = (Code::new(lengths), Input { bytes, bit: 0 }, vec![0]);
        while let Some(symbol) = input.symbol(&code) {
            if symbol < 256 {
                out.push(symbol as u8);
                continue;
            }
            let Some(distance) = input.bits(4 + symbol % 7) else { break };
            let distance = (distance + 1).min(out.len());
            for _ in 0..symbol - 253 {
                out.push(out[out.len() - distance]);
            }
        }
        out
    }
}

fn main() {
    let length = |symbol| match symbol { 0..144 | 280.. => 8, 144..256 => 9, _ => 7 };
    let (lengths, bytes): (Vec<u8>, _) = ((0..288).map(length).collect(), random(6, 25_000, |bits| bits as u8));
    report("inflate", (), |_| inflate::expand(&bytes, &lengths));
}
