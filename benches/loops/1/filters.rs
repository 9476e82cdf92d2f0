//! Filters over samples and images.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod filters {
    #[requires(taps.len() <= 256 && out.len() + taps.len() <= samples.len() + 1)]
    pub fn fir(samples: &[i16], taps: &[i8], out: &mut [i16]) {
        for i in 0..out.len() {
            let mut sum: i32 = 0;
            for k in 0..taps.len() {
                sum += samples[i + k] as i32 * taps[k] as i32;
            }
            out[i] = (sum >> 7).clamp(-32768, 32767) as i16;
        }
    }

    #[requires(w >= 3 && h >= 3 && w * h <= src.len() && w * h <= dst.len())]
    pub fn box_blur(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        for y in 1..h - 1 {
            for x in 1..w - 1 {
                let mut sum: u32 = 0;
                for dy in 0..3 {
                    for dx in 0..3 {
                        sum += src[(y + dy - 1) * w + x + dx - 1] as u32;
                    }
                }
                dst[y * w + x] = (sum / 9) as u8;
            }
        }
    }

    fn median(a: u8, b: u8, c: u8) -> u8 {
        if a > b {
            if b > c {
                b
            } else if a > c {
                c
            } else {
                a
            }
        } else if a > c {
            a
        } else if b > c {
            c
        } else {
            b
        }
    }

    #[requires(dst.len() + 2 <= src.len())]
    pub fn median3(src: &[u8], dst: &mut [u8]) {
        for i in 0..dst.len() {
            dst[i] = median(src[i], src[i + 1], src[i + 2]);
        }
    }

    #[requires(out.len() <= a.len() && out.len() <= b.len() && gain <= 256)]
    pub fn mix(a: &[i16], b: &[i16], gain: u16, out: &mut [i16]) {
        for i in 0..out.len() {
            let mixed = a[i] as i32 + (b[i] as i32 * gain as i32) / 256;
            out[i] = if mixed > 32767 {
                32767
            } else if mixed < -32768 {
                -32768
            } else {
                mixed as i16
            };
        }
    }

    #[requires(out.len() <= samples.len())]
    pub fn smooth(samples: &[i16], out: &mut [i16]) {
        let mut level: i32 = 0;
        for i in 0..out.len() {
            level = (level * 7 + samples[i] as i32) / 8;
            out[i] = level as i16;
        }
    }

    #[requires(a.len() == b.len() && a.len() <= 1 << 24)]
    pub fn difference(a: &[u8], b: &[u8]) -> u32 {
        let mut sum = 0;
        for (&x, &y) in a.iter().zip(b) {
            sum += u32::from(x.abs_diff(y));
        }
        sum
    }

    #[requires(samples.len() <= 1 << 30)]
    pub fn energy(samples: &[i16]) -> u64 {
        let mut sum: u64 = 0;
        for i in 0..samples.len() {
            let sample = samples[i] as i64;
            sum += (sample * sample) as u64;
        }
        sum
    }

    pub fn count_above(samples: &[i16], limit: i16) -> usize {
        let mut count = 0;
        for i in 0..samples.len() {
            if samples[i] > limit {
                count += 1;
            }
        }
        count
    }
}

fn main() {
    let (a, b) = (random(1, 16384, |r| r as i16), random(2, 16384, |r| r as i16));
    let (taps, image, other) =
        (random(3, 48, |r| r as i8), random(4, 76800, |r| r as u8), random(5, 76800, |r| r as u8));
    time("fir", filters::fir as fn(&[i16], &[i8], &mut [i16]), vec![0; 4096], |f, out| f(&a, &taps, out));
    time("box_blur", filters::box_blur as fn(&[u8], &mut [u8], usize, usize), vec![0; 76800], |f, out| {
        f(&image, out, 320, 240)
    });
    time("median3", filters::median3 as fn(&[u8], &mut [u8]), vec![0; 76000], |f, out| f(&image, out));
    time("mix", filters::mix as fn(&[i16], &[i16], u16, &mut [i16]), vec![0; 16384], |f, out| f(&a, &b, 200, out));
    time("smooth", filters::smooth as fn(&[i16], &mut [i16]), vec![0; 16384], |f, out| f(&a, out));
    time("difference", filters::difference as fn(&[u8], &[u8]) -> _, (), |f, _| f(&image, &other));
    time("energy", filters::energy as fn(&[i16]) -> _, (), |f, _| f(&a));
    time("count_above", filters::count_above as fn(&[i16], i16) -> _, (), |f, _| f(&a, 100));
}
