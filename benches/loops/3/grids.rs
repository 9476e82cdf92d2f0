//! Loops over grids and samples.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod grids {
    #[requires(w >= 5 && w <= 4096 && h <= 4096 && src.len() == w * h && dst.len() == w * h)]
    pub fn gaussian_rows(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        const TAPS: [u32; 5] = [1, 4, 6, 4, 1];
        for y in 0..h {
            for x in 2..w - 2 {
                let mut sum = 8;
                for k in 0..5 {
                    sum += TAPS[k] * src[y * w + x + k - 2] as u32;
                }
                dst[y * w + x] = (sum / 16) as u8;
            }
        }
    }

    #[requires(w >= 2 && w <= 4096 && h <= 4096 && src.len() == w * h && dst.len() == w * h)]
    pub fn dither(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
        for y in 0..h {
            for x in 0..w {
                dst[y * w + x] = if src[y * w + x] > BAYER[y % 4][x % 4] * 16 + 8 { 255 } else { 0 };
            }
        }
    }

    #[requires(columns <= 4096 && out.len() <= 4096 && weights.len() == columns * out.len() && input.len() == columns)]
    pub fn dense_layer(weights: &[i8], input: &[u8], columns: usize, out: &mut [u8]) {
        for row in 0..out.len() {
            let mut sum = 0i32;
            for column in 0..columns {
                sum += weights[row * columns + column] as i32 * input[column] as i32;
            }
            out[row] = (sum >> 10).clamp(0, 255) as u8;
        }
    }

    #[requires(n >= 3 && n <= 2048 && now.len() == n * n && next.len() == n * n)]
    pub fn diffuse(now: &[f32], next: &mut [f32], n: usize) {
        for y in 1..n - 1 {
            for x in 1..n - 1 {
                let at = y * n + x;
                next[at] = now[at] + 0.2 * (now[at - 1] + now[at + 1] + now[at - n] + now[at + n] - 4.0 * now[at]);
            }
        }
    }

    #[requires(samples.len() <= 1 << 20 && out.len() <= samples.len())]
    pub fn autocorrelate(samples: &[i16], out: &mut [i64]) {
        for lag in 0..out.len() {
            let mut sum = 0;
            for i in lag..samples.len() {
                sum += (samples[i] as i32 * samples[i - lag] as i32) as i64;
            }
            out[lag] = sum;
        }
    }

    #[requires(src.len() >= 2 && src.len() <= 1 << 15 && !dst.is_empty() && dst.len() <= 1 << 15)]
    pub fn resample(src: &[i16], dst: &mut [i16]) {
        let step = ((src.len() - 1) << 16) / dst.len();
        for i in 0..dst.len() {
            let position = i * step;
            let (at, fraction) = (position >> 16, (position & 0xFFFF) as i32 >> 1);
            dst[i] = (src[at] as i32 + ((src[at + 1] as i32 - src[at] as i32) * fraction >> 15)) as i16;
        }
    }

    #[requires(values.len() <= 1 << 20)]
    pub fn best_stretch(values: &[i16]) -> i64 {
        let (mut best, mut ending_here) = (0, 0i64);
        for &value in values {
            ending_here = (ending_here + value as i64).max(0);
            best = best.max(ending_here);
        }
        best
    }

    pub fn peaks(samples: &[i16], floor: i16) -> usize {
        let mut count = 0;
        for i in 2..samples.len() {
            if samples[i - 1] > floor && samples[i - 1] > samples[i - 2] && samples[i - 1] >= samples[i] {
                count += 1;
            }
        }
        count
    }
}

fn main() {
    let (image, samples) = (random(1, 76800, |r| r as u8), random(2, 16384, |r| r as i16));
    let (weights, heat) = (random(3, 256 * 200, |r| r as i8), random(4, 160 * 160, |r| r as f32));
    type Filter = fn(&[u8], &mut [u8], usize, usize);
    time("gaussian_rows", grids::gaussian_rows as Filter, vec![0; 76800], |f, out| f(&image, out, 320, 240));
    time("dither", grids::dither as Filter, vec![0; 76800], |f, out| f(&image, out, 320, 240));
    time("dense_layer", grids::dense_layer as fn(&[i8], &[u8], usize, &mut [u8]), vec![0; 200], |f, out| {
        f(&weights, &image[..256], 256, out)
    });
    let mut next = vec![0.0; 160 * 160];
    let diffuse = std::hint::black_box(grids::diffuse as fn(&[f32], &mut [f32], usize));
    harness::report("diffuse", (), |_| {
        diffuse(&heat, &mut next, 160);
        next[5000].to_bits()
    });
    time("autocorrelate", grids::autocorrelate as fn(&[i16], &mut [i64]), vec![0; 16], |f, out| {
        f(&samples[..4096], out)
    });
    time("resample", grids::resample as fn(&[i16], &mut [i16]), vec![0; 17833], |f, out| f(&samples, out));
    time("best_stretch", grids::best_stretch as fn(&[i16]) -> _, (), |f, _| f(&samples));
    time("peaks", grids::peaks as fn(&[i16], i16) -> _, (), |f, _| f(&samples, 1000));
}
