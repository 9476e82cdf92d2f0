//@ expect: proven
//@ needs: core integers arrays

// Drives a strip of addressable LEDs from an SPI port, four SPI bits to a data bit.
#[stipula::contracts]
pub mod leds {
    const RESET_BYTES: usize = 20;

    fn dim(level: u8, brightness: u8) -> u8 {
        (u16::from(level) * (u16::from(brightness) + 1) >> 8) as u8
    }

    #[requires(spi.len() >= 12 * pixels.len() + RESET_BYTES)]
    pub fn encode(pixels: &[[u8; 3]], brightness: u8, spi: &mut [u8]) -> usize {
        const ORDER: [usize; 3] = [1, 0, 2];
        const PAIRS: [u8; 4] = [0x88, 0x8E, 0xE8, 0xEE];
        let mut out = 0;
        for i in 0..pixels.len() {
            for channel in 0..3 {
                let level = dim(pixels[i][ORDER[channel]], brightness);
                for pair in (0..4).rev() {
                    spi[out] = PAIRS[usize::from(level >> (2 * pair) & 3)];
                    out += 1;
                }
            }
        }
        for _ in 0..RESET_BYTES {
            spi[out] = 0;
            out += 1;
        }
        out
    }

    pub fn rainbow(pixels: &mut [[u8; 3]], phase: u8) {
        for i in 0..pixels.len() {
            let hue = phase.wrapping_add((i % 256) as u8).min(254);
            let rising = hue % 85 * 3;
            let sector = usize::from(hue / 85);
            pixels[i] = [0; 3];
            pixels[i][sector] = 255 - rising;
            pixels[i][(sector + 1) % 3] = rising;
        }
    }
}

fn main() {
    let mut pixels = [[0; 3]; 2];
    leds::rainbow(&mut pixels, 254);
    assert_eq!(pixels[1], [252, 0, 3]);
    let mut spi = [1; 32];
    assert_eq!(leds::encode(&[[0, 0xC1, 0]], 255, &mut spi), 32);
    assert_eq!(spi[..5], [0xEE, 0x88, 0x88, 0x8E, 0x88]);
}
