//@ expect: proven
//@ needs: core integers arrays calls everyday

// Converts a planar 4:2:0 camera frame to RGB, and sums a gray one for exposure.
#[stipula::contracts]
pub mod yuv {
    fn clip(value: i32) -> u8 {
        u8::try_from((value >> 8).clamp(0, 255)).unwrap()
    }

    #[requires(w % 2 == 0 && h % 2 == 0 && 2 <= w && w <= 4096 && h <= 4096)]
    #[requires(frame.len() == w * h * 3 / 2 && rgb.len() == w * h * 3)]
    pub fn to_rgb(frame: &[u8], w: usize, h: usize, rgb: &mut [u8]) {
        let (luma, chroma) = frame.split_at(w * h);
        for (y, (row, out)) in luma
            .chunks_exact(w)
            .zip(rgb.chunks_exact_mut(3 * w))
            .enumerate()
        {
            let pairs = &chroma[y / 2 * w..][..w];
            for (x, pixel) in out.chunks_exact_mut(3).enumerate() {
                let c = 298 * (i32::from(row[x]) - 16) + 128;
                let d = i32::from(pairs[x & !1]) - 128;
                let e = i32::from(pairs[x | 1]) - 128;
                pixel.copy_from_slice(&[
                    clip(c + 409 * e),
                    clip(c - 100 * d - 208 * e),
                    clip(c + 516 * d),
                ]);
            }
        }
    }

    #[requires(w <= 4096 && h <= 4096 && gray.len() == w * h)]
    pub fn brightness(gray: &[u8], w: usize, h: usize) -> u32 {
        let mut total = 0;
        for y in 0..h {
            for &pixel in &gray[y * w..(y + 1) * w] {
                total += u32::from(pixel);
            }
        }
        total
    }
}

fn main() {
    let mut rgb = [1; 12];
    yuv::to_rgb(&[16, 235, 16, 16, 128, 128], 2, 2, &mut rgb);
    assert_eq!(rgb[..6], [0, 0, 0, 255, 255, 255]);
    assert_eq!(yuv::brightness(&[255; 6], 3, 2), 1530);
}
