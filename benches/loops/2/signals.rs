//! Loops over samples, images and matrices.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod signals {
    #[requires(a.len() == b.len() && a.len() <= 1 << 20)]
    pub fn dot(a: &[i16], b: &[i16]) -> i64 {
        let mut sum = 0;
        for i in 0..a.len() {
            sum += a[i] as i64 * b[i] as i64;
        }
        sum
    }

    #[requires(values.len() == sums.len() && values.len() <= 1 << 16)]
    pub fn prefix_sums(values: &[u16], sums: &mut [u32]) {
        let mut total = 0;
        for i in 0..values.len() {
            total += values[i] as u32;
            sums[i] = total;
        }
    }

    #[requires(w > 0 && w <= 4096 && h <= 4096 && src.len() == w * h && dst.len() == w * h)]
    pub fn integral_image(src: &[u8], dst: &mut [u32], w: usize, h: usize) {
        for y in 0..h {
            let mut row = 0u32;
            for x in 0..w {
                row += src[y * w + x] as u32;
                dst[y * w + x] = if y > 0 { dst[(y - 1) * w + x].wrapping_add(row) } else { row };
            }
        }
    }

    #[requires(w >= 3 && h >= 3 && w <= 4096 && h <= 4096 && src.len() == w * h && dst.len() == w * h)]
    pub fn erode(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        for y in 1..h - 1 {
            for x in 1..w - 1 {
                let at = y * w + x;
                dst[at] = src[at].min(src[at - 1]).min(src[at + 1]).min(src[at - w]).min(src[at + w]);
            }
        }
    }

    #[requires(stride >= 16 && stride <= 4096 && frame.len() >= 32 * stride + 32)]
    pub fn best_motion(block: &[u8; 256], frame: &[u8], stride: usize) -> (u32, usize) {
        let mut best = (u32::MAX, 0);
        for shift in 0..256 {
            let origin = shift / 16 * stride + shift % 16;
            let mut cost = 0u32;
            for y in 0..16 {
                for x in 0..16 {
                    cost += block[y * 16 + x].abs_diff(frame[origin + y * stride + x]) as u32;
                }
            }
            if cost < best.0 {
                best = (cost, shift);
            }
        }
        best
    }

    #[requires(coefficients.len() % 64 == 0)]
    pub fn quantise(coefficients: &mut [i16], steps: &[u8; 64]) {
        for block in coefficients.chunks_exact_mut(64) {
            for i in 0..64 {
                let step = steps[i].max(1) as i32;
                let value = block[i] as i32;
                block[i] = (if value < 0 { (value - step / 2) / step } else { (value + step / 2) / step }) as i16;
            }
        }
    }

    #[requires(stereo.len() == 2 * mono.len())]
    pub fn downmix(stereo: &[i16], mono: &mut [i16], gain: u8) {
        for i in 0..mono.len() {
            let sum = (stereo[2 * i] as i32 + stereo[2 * i + 1] as i32) * gain as i32 / 256;
            mono[i] = sum.clamp(i16::MIN as i32, i16::MAX as i32) as i16;
        }
    }

    #[requires(n <= 1024 && distances.len() == n * n)]
    pub fn all_paths(distances: &mut [u32], n: usize) {
        for k in 0..n {
            for i in 0..n {
                for j in 0..n {
                    let through = distances[i * n + k].saturating_add(distances[k * n + j]);
                    if through < distances[i * n + j] {
                        distances[i * n + j] = through;
                    }
                }
            }
        }
    }
}

fn main() {
    let (a, b) = (random(1, 16384, |r| r as i16), random(2, 16384, |r| r as i16));
    let (words, image) = (random(3, 16384, |r| r as u16), random(4, 76800, |r| r as u8));
    let (block, steps) = (image[999..][..256].try_into().unwrap(), image[..64].try_into().unwrap());
    let edges = random(5, 96 * 96, |r| r >> 20);
    time("dot", signals::dot as fn(&[i16], &[i16]) -> _, (), |f, _| f(&a, &b));
    time("prefix_sums", signals::prefix_sums as fn(&[u16], &mut [u32]), vec![0; 16384], |f, out| f(&words, out));
    time("integral_image", signals::integral_image as fn(&[u8], &mut [u32], usize, usize), vec![0; 76800], |f, out| {
        f(&image, out, 320, 240)
    });
    time("erode", signals::erode as fn(&[u8], &mut [u8], usize, usize), vec![0; 76800], |f, out| {
        f(&image, out, 320, 240)
    });
    time("best_motion", signals::best_motion as fn(&[u8; 256], &[u8], usize) -> _, (), |f, _| f(block, &image, 320));
    time("quantise", signals::quantise as fn(&mut [i16], &[u8; 64]), a.clone(), |f, out| {
        out.copy_from_slice(&a);
        f(out, steps)
    });
    time("downmix", signals::downmix as fn(&[i16], &mut [i16], u8), vec![0; 8192], |f, out| f(&a, out, 200));
    time("all_paths", signals::all_paths as fn(&mut [u32], usize), edges.clone(), |f, out| {
        out.copy_from_slice(&edges);
        f(out, 96)
    });
}
