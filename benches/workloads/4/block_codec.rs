//! Transforms an image in blocks of 8 by 8, quantises them, and writes their runs of zeros in zigzag order.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod blocks {
    const COSINES: [i32; 9] = [128, 126, 118, 106, 91, 71, 49, 25, 0];

    fn basis() -> [[i32; 8]; 8] {
        let mut table = [[91; 8]; 8];
        for frequency in 1..8 {
            for at in 0..8 {
                let angle = (2 * at + 1) * frequency % 32;
                let angle = if angle > 16 { 32 - angle } else { angle };
                table[frequency][at] = if angle > 8 { -COSINES[16 - angle] } else { COSINES[angle] };
            }
        }
        table
    }

    fn transposed_pass(block: &[[i32; 8]; 8], basis: &[[i32; 8]; 8]) -> [[i32; 8]; 8] {
        let mut out = [[0; 8]; 8];
        for row in 0..8 {
            for frequency in 0..8 {
                let mut sum = 0;
                for at in 0..8 {
                    sum += block[row][at] * basis[frequency][at];
                }
                out[frequency][row] = (sum + 128) >> 8;
            }
        }
        out
    }

    #[requires(width > 0 && width % 8 == 0 && width <= 8192 && coarseness > 0)]
    pub fn encode(image: &[u8], width: usize, coarseness: u8, out: &mut Vec<(u8, i16)>) {
        let basis = basis();
        for stripe in image.chunks_exact(8 * width) {
            for left in (0..width).step_by(8) {
                let mut block = [[0; 8]; 8];
                for y in 0..8 {
                    for x in 0..8 {
                        block[y][x] = stripe[y * width + left + x] as i32 - 128;
                    }
                }
                let block = transposed_pass(&transposed_pass(&block, &basis), &basis);
                let mut zeros = 0;
                for diagonal in 0..15usize {
                    for step in diagonal.saturating_sub(7)..=diagonal.min(7) {
                        let y = if diagonal % 2 == 0 { diagonal - step } else { step };
                        let level = block[y][diagonal - y] / (coarseness as i32 + diagonal as i32);
                        if level == 0 {
                            zeros += 1;
                        } else {
                            out.push((zeros, level as i16));
                            zeros = 0;
                        }
                    }
                }
                out.push((0, 0));
            }
        }
    }
}

fn main() {
    let seed = &mut 13;
    let shade =
        |at: usize| (((at % 320) as f64 / 9.0).sin() * 60.0 + (at / 640) as f64 + 65.0) as u8 + (next(seed) % 9) as u8;
    let image: Vec<u8> = (0..320 * 240).map(shade).collect();
    report("block_codec", Vec::new(), |out| {
        out.clear();
        blocks::encode(&image, 320, std::hint::black_box(6), out)
    });
}
