//! Transforms blocks of a picture as JPEG does, quantises them, and writes the runs of zeros.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod jpeg {
    type Block = [[i32; 8]; 8];

    fn multiply(cosines: &Block, block: &Block) -> Block {
        let mut out = [[0; 8]; 8];
        for u in 0..8 {
            for y in 0..8 {
                let mut sum = 0;
                for x in 0..8 {
                    sum += cosines[u][x] * block[y][x];
                }
                out[u][y] = (sum + 2048) >> 12;
            }
        }
        out
    }

    fn zigzag() -> [(usize, usize); 64] {
        let (mut order, mut count) = ([(0, 0); 64], 0);
        for sum in 0..15 {
            for i in 0..=sum {
                let row = if sum % 2 == 0 { sum - i } else { i };
                if row < 8 && sum - row < 8 {
                    order[count] = (row, sum - row);
                    count += 1;
                }
            }
        }
        order
    }

    pub fn encode(pixels: &[u8], width: usize, cosines: &[[i32; 8]; 8], steps: &[u8; 64]) -> Vec<i16> {
        let (order, mut out) = (zigzag(), Vec::new());
        for top in (0..pixels.len() / width).step_by(8) {
            for left in (0..width).step_by(8) {
                let mut block = [[0; 8]; 8];
                for y in 0..8 {
                    for x in 0..8 {
                        block[y][x] = pixels[(top + y) * width + left + x] as i32 - 128;
                    }
                }
                let spectrum = multiply(cosines, &multiply(cosines, &block));
                let mut zeros = 0;
                for (&(row, column), &step) in order.iter().zip(steps) {
                    let level = spectrum[row][column] / step as i32;
                    if level == 0 {
                        zeros += 1;
                    } else {
                        out.push(zeros);
                        out.push(level as i16);
                        zeros = 0;
                    }
                }
                out.push(-1);
            }
        }
        out
    }
}

fn main() {
    use std::array::from_fn;
    let seed = &mut 2;
    let pixels: Vec<u8> = (0..256 * 192).map(|at| (at % 256 / 2 + at / 512 + next(seed) % 30) as u8).collect();
    let cosine = |u: usize, x: usize| ((2 * x + 1) as f64 * u as f64 * std::f64::consts::PI / 16.0).cos();
    let cosines = from_fn(|u| from_fn(|x| (cosine(u, x) * if u == 0 { 1448.0 } else { 2048.0 }) as i32));
    let (width, steps) = std::hint::black_box((256, from_fn(|at| 8 + at as u8 / 2)));
    report("block_transform", (), |_| jpeg::encode(&pixels, width, &cosines, &steps));
}
