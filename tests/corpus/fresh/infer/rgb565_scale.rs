//@ expect: proven
//@ needs: core integers arrays

// Prepares camera pictures for a 16-bit LCD.
#[stipula::contracts]
pub mod lcd {
    #[requires(rgb.len() == 3 * out.len())]
    pub fn to_rgb565(rgb: &[u8], out: &mut [u16]) {
        for i in 0..out.len() {
            let r = (u16::from(rgb[3 * i]) * 31 + 127) / 255;
            let g = (u16::from(rgb[3 * i + 1]) * 63 + 127) / 255;
            let b = (u16::from(rgb[3 * i + 2]) * 31 + 127) / 255;
            out[i] = r << 11 | g << 5 | b;
        }
    }

    // Halves a gray picture in both directions. `w` and `h` are the size of the result.
    #[requires(w <= 4096 && h <= 4096)]
    #[requires(src.len() == 4 * w * h && dst.len() == w * h)]
    pub fn halve(src: &[u8], dst: &mut [u8], w: usize, h: usize) {
        let stride = 2 * w;
        for y in 0..h {
            for x in 0..w {
                let at = 2 * y * stride + 2 * x;
                let top = u16::from(src[at]) + u16::from(src[at + 1]);
                let bottom = u16::from(src[at + stride]) + u16::from(src[at + stride + 1]);
                dst[y * w + x] = ((top + bottom + 2) / 4) as u8;
            }
        }
    }
}

fn main() {
    let mut pixels = [0; 2];
    lcd::to_rgb565(&[255, 255, 255, 255, 0, 0], &mut pixels);
    assert_eq!(pixels, [0xFFFF, 0xF800]);
    let mut small = [0; 2];
    lcd::halve(&[0, 4, 255, 255, 8, 4, 255, 255], &mut small, 2, 1);
    assert_eq!(small, [4, 255]);
}
