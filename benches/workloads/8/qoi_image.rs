//! Encodes a picture as runs, recent colours and small differences, in the manner of QOI, and decodes it.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod picture {
    #[derive(Clone, Copy, Default, PartialEq)]
    struct Pixel {
        r: u8,
        g: u8,
        b: u8,
    }

    impl Pixel {
        fn slot(self) -> usize {
            (self.r as usize * 3 + self.g as usize * 5 + self.b as usize * 7) % 64
        }
    }

    pub fn encode(rgb: &[u8]) -> Vec<u8> {
        let mut out = Vec::with_capacity(rgb.len() / 2);
        let (mut seen, mut last, mut run) = ([Pixel::default(); 64], Pixel::default(), 0u8);
        for bytes in rgb.chunks_exact(3) {
            let pixel = Pixel { r: bytes[0], g: bytes[1], b: bytes[2] };
            if run > 0 && (pixel != last || run == 62) {
                out.push(0xc0 | (run - 1));
                run = 0;
            }
            if pixel == last {
                run += 1;
                continue;
            }
            let dr = pixel.r.wrapping_sub(last.r).wrapping_add(2);
            let dg = pixel.g.wrapping_sub(last.g).wrapping_add(2);
            let db = pixel.b.wrapping_sub(last.b).wrapping_add(2);
            if seen[pixel.slot()] == pixel {
                out.push(pixel.slot() as u8);
            } else if dr < 4 && dg < 4 && db < 4 {
                out.push(0x40 | dr << 4 | dg << 2 | db);
            } else {
                out.extend_from_slice(&[0xfe, pixel.r, pixel.g, pixel.b]);
            }
            seen[pixel.slot()] = pixel;
            last = pixel;
        }
        if run > 0 {
            out.push(0xc0 | (run - 1));
        }
        out
    }

    pub fn decode(data: &[u8], rgb: &mut [u8]) -> Option<()> {
        let (mut seen, mut pixel, mut run, mut pos) = ([Pixel::default(); 64], Pixel::default(), 0, 0);
        for bytes in rgb.chunks_exact_mut(3) {
            if run > 0 {
                run -= 1;
            } else {
                let op = *data.get(pos)?;
                pos += 1;
                match op {
                    0xfe => {
                        let colour = data.get(pos..pos + 3)?;
                        pixel = Pixel { r: colour[0], g: colour[1], b: colour[2] };
                        pos += 3;
                    }
                    0..=0x3f => pixel = seen[op as usize],
                    0x40..=0x7f => {
                        pixel.r = pixel.r.wrapping_add(op >> 4 & 3).wrapping_sub(2);
                        pixel.g = pixel.g.wrapping_add(op >> 2 & 3).wrapping_sub(2);
                        pixel.b = pixel.b.wrapping_add(op & 3).wrapping_sub(2);
                    }
                    0xc0.. => run = op & 0x3f,
                    _ => return None,
                }
                seen[pixel.slot()] = pixel;
            }
            bytes.copy_from_slice(&[pixel.r, pixel.g, pixel.b]);
        }
        Some(())
    }
}

fn main() {
    let (seed, mut rgb, mut colour) = (&mut 2, Vec::new(), [90u8, 120, 200]);
    while rgb.len() < 3 * 40_000 {
        let spread = [1, 3, 3, 24][below(seed, 4)];
        for _ in 0..4 + below(seed, 40) {
            colour = colour.map(|part| part.wrapping_add(below(seed, spread) as u8).wrapping_sub(spread as u8 / 2));
            rgb.extend(colour);
        }
    }
    report("qoi_image", vec![0; rgb.len()], |out| picture::decode(&picture::encode(&rgb), out).unwrap());
}
