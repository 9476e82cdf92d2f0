//! Converts a picture to grey, convolves it, and stretches its contrast.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod image {
    pub struct Image {
        width: usize,
        height: usize,
        pixels: Vec<u8>,
    }

    impl Image {
        pub fn from_rgb(width: usize, height: usize, rgb: &[u8]) -> Image {
            let mut pixels = Vec::with_capacity(width * height);
            for pixel in rgb.chunks_exact(3) {
                pixels.push(((77 * pixel[0] as u32 + 150 * pixel[1] as u32 + 29 * pixel[2] as u32) >> 8) as u8);
            }
            Image { width, height, pixels }
        }

        fn get(&self, x: usize, y: usize) -> u8 {
            self.pixels[y * self.width + x]
        }

        fn set(&mut self, x: usize, y: usize, value: u8) {
            self.pixels[y * self.width + x] = value;
        }

        pub fn convolve(&self, kernel: &[[i32; 3]; 3], shift: u32) -> Image {
            let mut out = Image { width: self.width, height: self.height, pixels: vec![0; self.pixels.len()] };
            for y in 1..self.height - 1 {
                for x in 1..self.width - 1 {
                    let mut sum = 0;
                    for ky in 0..3 {
                        for kx in 0..3 {
                            sum += kernel[ky][kx] * self.get(x + kx - 1, y + ky - 1) as i32;
                        }
                    }
                    out.set(x, y, (sum >> shift).clamp(0, 255) as u8);
                }
            }
            out
        }

        pub fn stretch(&mut self) {
            let (mut low, mut high) = (255, 0);
            for &p in &self.pixels {
                low = p.min(low);
                high = p.max(high);
            }
            if low < high {
                let range = (high - low) as u32;
                for p in self.pixels.iter_mut() {
                    *p = ((*p - low) as u32 * 255 / range) as u8;
                }
            }
        }

        pub fn into_pixels(self) -> Vec<u8> {
            self.pixels
        }
    }
}

fn main() {
    let rgb = random(16, 320 * 200 * 3, |r| r as u8);
    let (kernel, width) = std::hint::black_box(([[1, 2, 1], [2, 4, 2], [1, 2, 1]], 320));
    report("image_pipeline", (), |_| {
        let mut smooth = image::Image::from_rgb(width, 200, &rgb).convolve(&kernel, 4);
        smooth.stretch();
        smooth.into_pixels()
    });
}
