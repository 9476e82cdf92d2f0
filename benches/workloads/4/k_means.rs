//! Finds a palette for an image by moving each color to the mean of the pixels that are nearest to it.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod palette {
    #[derive(Clone, Copy, Hash)]
    pub struct Color {
        pub r: u8,
        pub g: u8,
        pub b: u8,
    }

    fn distance(a: Color, b: Color) -> i32 {
        let (r, g, b) = (a.r as i32 - b.r as i32, a.g as i32 - b.g as i32, a.b as i32 - b.b as i32);
        2 * r * r + 4 * g * g + 3 * b * b
    }

    fn nearest(pixel: Color, palette: &[Color]) -> usize {
        let (mut best, mut least) = (0, i32::MAX);
        for (at, &color) in palette.iter().enumerate() {
            let distance = distance(pixel, color);
            if distance < least {
                (best, least) = (at, distance);
            }
        }
        best
    }

    pub fn refine(pixels: &[Color], palette: &mut [Color], rounds: u32) {
        for _ in 0..rounds {
            let mut sums = vec![[0u32; 4]; palette.len()];
            for &pixel in pixels {
                let sum = &mut sums[nearest(pixel, palette)];
                sum[0] += pixel.r as u32;
                sum[1] += pixel.g as u32;
                sum[2] += pixel.b as u32;
                sum[3] += 1;
            }
            for (color, sum) in palette.iter_mut().zip(&sums) {
                if sum[3] > 0 {
                    *color =
                        Color { r: (sum[0] / sum[3]) as u8, g: (sum[1] / sum[3]) as u8, b: (sum[2] / sum[3]) as u8 };
                }
            }
        }
    }
}

fn main() {
    let pixels =
        random(2, 12_000, |bits| palette::Color { r: bits as u8, g: (bits >> 8) as u8, b: (bits >> 16) as u8 });
    report("k_means", pixels[..16].to_vec(), |colors| {
        colors.copy_from_slice(&pixels[..16]);
        palette::refine(&pixels, colors, 3)
    });
}
