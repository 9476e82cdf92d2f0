//! Pixel format conversions.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod pixels {
    #[requires(3 * gray.len() <= rgb.len())]
    pub fn rgb_to_gray(rgb: &[u8], gray: &mut [u8]) {
        for i in 0..gray.len() {
            let (r, g, b) = (rgb[3 * i] as u32, rgb[3 * i + 1] as u32, rgb[3 * i + 2] as u32);
            gray[i] = ((77 * r + 150 * g + 29 * b + 128) >> 8) as u8;
        }
    }

    #[requires(3 * src.len() <= rgb.len())]
    pub fn rgb565_to_rgb(src: &[u16], rgb: &mut [u8]) {
        for i in 0..src.len() {
            let pixel = src[i] as u32;
            rgb[3 * i] = ((pixel >> 11) * 255 / 31) as u8;
            rgb[3 * i + 1] = ((pixel >> 5 & 63) * 255 / 63) as u8;
            rgb[3 * i + 2] = ((pixel & 31) * 255 / 31) as u8;
        }
    }

    fn clip(value: i32) -> u8 {
        if value < 0 {
            0
        } else if value > 255 {
            255
        } else {
            value as u8
        }
    }

    #[requires(y.len() <= u.len() && y.len() <= v.len() && 4 * y.len() <= rgba.len())]
    pub fn yuv_to_rgba(y: &[u8], u: &[u8], v: &[u8], rgba: &mut [u8]) {
        for i in 0..y.len() {
            let (c, d, e) = (298 * (y[i] as i32 - 16) + 128, u[i] as i32 - 128, v[i] as i32 - 128);
            rgba[4 * i] = clip((c + 409 * e) >> 8);
            rgba[4 * i + 1] = clip((c - 100 * d - 208 * e) >> 8);
            rgba[4 * i + 2] = clip((c + 516 * d) >> 8);
            rgba[4 * i + 3] = 255;
        }
    }

    pub fn premultiply(rgba: &mut [u8]) {
        for pixel in rgba.chunks_exact_mut(4) {
            let alpha = u32::from(pixel[3]);
            for channel in 0..3 {
                pixel[channel] = ((u32::from(pixel[channel]) * alpha + 127) / 255) as u8;
            }
        }
    }

    pub fn rgba_to_bgr(rgba: &[u8], bgr: &mut [u8]) {
        for (to, from) in bgr.chunks_exact_mut(3).zip(rgba.chunks_exact(4)) {
            to[0] = from[2];
            to[1] = from[1];
            to[2] = from[0];
        }
    }

    #[requires(4 * w * h <= src.len() && w * h <= dst.len() && w >= 1)]
    pub fn halve(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        for y in 0..h {
            let (top, bottom) = (4 * y * w, 4 * y * w + 2 * w);
            for x in 0..w {
                let upper = src[top + 2 * x] as u32 + src[top + 2 * x + 1] as u32;
                let lower = src[bottom + 2 * x] as u32 + src[bottom + 2 * x + 1] as u32;
                dst[y * w + x] = ((upper + lower + 2) / 4) as u8;
            }
        }
    }

    pub fn apply_curve(image: &mut [u8], curve: &[u8; 256]) {
        for pixel in image.iter_mut() {
            *pixel = curve[usize::from(*pixel)];
        }
    }

    #[requires(w * h <= src.len() && w * h <= dst.len())]
    pub fn transpose(src: &[u32], dst: &mut [u32], w: usize, h: usize) {
        for y in 0..h {
            for x in 0..w {
                dst[x * h + y] = src[y * w + x];
            }
        }
    }
}

fn main() {
    const N: usize = 19200;
    let (bytes, words, wide) = (random(1, 4 * N, |r| r as u8), random(2, N, |r| r as u16), random(3, N, |r| r));
    let curve: [u8; 256] = std::array::from_fn(|i| (i * 7 + 3) as u8);
    type Convert = fn(&[u8], &mut [u8]);
    time("rgb_to_gray", pixels::rgb_to_gray as Convert, vec![0; N], |f, out| f(&bytes, out));
    time("rgb565_to_rgb", pixels::rgb565_to_rgb as fn(&[u16], &mut [u8]), vec![0; 3 * N], |f, out| f(&words, out));
    time("yuv_to_rgba", pixels::yuv_to_rgba as fn(&[u8], &[u8], &[u8], &mut [u8]), vec![0; 4 * N], |f, out| {
        f(&bytes[..N], &bytes[N..], &bytes[2 * N..], out)
    });
    time("premultiply", pixels::premultiply as fn(&mut [u8]), bytes.clone(), |f, out| f(out));
    time("rgba_to_bgr", pixels::rgba_to_bgr as Convert, vec![0; 3 * N], |f, out| f(&bytes, out));
    time("halve", pixels::halve as fn(&[u8], &mut [u8], usize, usize), vec![0; N], |f, out| f(&bytes, out, 160, 120));
    time("apply_curve", pixels::apply_curve as fn(&mut [u8], &[u8; 256]), bytes.clone(), |f, out| f(out, &curve));
    time("transpose", pixels::transpose as fn(&[u32], &mut [u32], usize, usize), vec![0; N], |f, out| {
        f(&wide, out, 160, 120)
    });
}
