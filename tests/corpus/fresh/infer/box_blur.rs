//@ expect: proven
//@ needs: core integers arrays

// Blurs a gray picture with a 3 by 3 box, repeating the edges, and finds its brightest row.
#[stipula::contracts]
pub mod blur {
    #[requires(w >= 1 && h >= 1 && src.len() == w * h && dst.len() == src.len())]
    pub fn box3(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        for y in 0..h {
            for x in 0..w {
                let mut sum = 0u16;
                for dy in 0..3 {
                    let row = (y + dy).saturating_sub(1).min(h - 1);
                    for dx in 0..3 {
                        let column = (x + dx).saturating_sub(1).min(w - 1);
                        sum += u16::from(src[row * w + column]);
                    }
                }
                dst[y * w + x] = ((sum + 4) / 9) as u8;
            }
        }
    }

    #[requires(w <= stride && w <= 65536 && stride * h <= pixels.len())]
    pub fn brightest_row(pixels: &[u8], w: usize, h: usize, stride: usize) -> usize {
        let mut best = 0;
        let mut best_sum = 0;
        let mut start = 0;
        for y in 0..h {
            let mut sum = 0u32;
            for x in 0..w {
                sum += u32::from(pixels[start + x]);
            }
            if sum > best_sum {
                best_sum = sum;
                best = y;
            }
            start += stride;
        }
        best
    }
}

fn main() {
    let mut out = [0; 9];
    blur::box3(&[0, 0, 0, 0, 90, 0, 0, 0, 0], &mut out, 3, 3);
    assert_eq!(out, [10; 9]);
    assert_eq!(blur::brightest_row(&[1, 1, 99, 2, 2, 0], 2, 2, 3), 1);
}
