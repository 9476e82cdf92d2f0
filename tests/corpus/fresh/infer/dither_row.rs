//@ expect: proven
//@ needs: core integers arrays

// Turns gray pictures into packed black and white, for a receipt printer.
#[stipula::contracts]
pub mod dither {
    const BAYER: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];

    #[requires(gray.len() == w * h && bits.len() == (w + 7) / 8 * h && w <= 2048)]
    pub fn ordered(gray: &[u8], w: usize, h: usize, bits: &mut [u8]) {
        let pitch = (w + 7) / 8;
        bits.fill(0);
        for y in 0..h {
            for x in 0..w {
                if gray[y * w + x] < BAYER[y % 4][x % 4] * 16 + 8 {
                    bits[y * pitch + x / 8] |= 0x80 >> (x % 8);
                }
            }
        }
    }

    // Carries each pixel's error to the right and down. `below` has a spare cell at each end.
    #[requires(below.len() == row.len() + 2)]
    pub fn diffuse(row: &mut [u8], below: &mut [i16]) {
        let mut carry = 0i16;
        for x in 0..row.len() {
            let wanted = (i16::from(row[x]) + carry)
                .saturating_add(below[x + 1])
                .clamp(0, 255);
            row[x] = if wanted < 128 { 0 } else { 255 };
            let error = wanted - i16::from(row[x]);
            carry = error * 7 / 16;
            below[x] = below[x].saturating_add(error * 3 / 16);
            below[x + 1] = error * 6 / 16;
        }
    }
}

fn main() {
    let mut bits = [0; 2];
    dither::ordered(&[0; 9], 9, 1, &mut bits);
    assert_eq!(bits, [0xFF, 0x80]);
    let mut row = [100; 3];
    dither::diffuse(&mut row, &mut [0; 5]);
    assert_eq!(row, [0, 255, 0]);
}
