//@ expect: proven
//@ needs: core integers arrays

// Drawing on a 128 by 64 monochrome display, whose bytes are columns of eight pixels.
#[stipula::contracts]
pub mod oled {
    pub const WIDTH: usize = 128;
    pub const HEIGHT: usize = 64;

    fn plot(frame: &mut [u8; 1024], x: i32, y: i32) {
        if x >= 0 && y >= 0 && x < WIDTH as i32 && y < HEIGHT as i32 {
            frame[(y as usize / 8) * WIDTH + x as usize] |= 1 << (y % 8);
        }
    }

    pub fn fill_rect(frame: &mut [u8; 1024], x: u8, y: u8, w: u8, h: u8) {
        let right = WIDTH.min(usize::from(x) + usize::from(w));
        let bottom = HEIGHT.min(usize::from(y) + usize::from(h));
        for row in usize::from(y)..bottom {
            for column in usize::from(x)..right {
                frame[(row >> 3) * WIDTH + column] |= 1 << (row & 7);
            }
        }
    }

    // Glyphs are five columns wide, and start at the space character.
    #[requires(font.len() == 96 * 5 && text.len() <= 1000)]
    pub fn text(frame: &mut [u8; 1024], font: &[u8], text: &[u8], x: i16, y: i16) {
        let mut pen = i32::from(x);
        for i in 0..text.len() {
            let code = if text[i] < 32 || text[i] > 127 {
                b'?'
            } else {
                text[i]
            };
            let glyph = usize::from(code - 32) * 5;
            for column in 0..5 {
                for bit in 0..7 {
                    if font[glyph + column] >> bit & 1 != 0 {
                        plot(frame, pen + column as i32, i32::from(y) + bit);
                    }
                }
            }
            pen += 6;
        }
    }
}

fn main() {
    let mut frame = [0; 1024];
    oled::fill_rect(&mut frame, 126, 62, 255, 255);
    assert_eq!(frame[1021..], [0, 0xC0, 0xC0]);
    oled::text(&mut frame, &[1; 480], b"a\n", -2, 1);
    assert_eq!(frame[..5], [2, 2, 2, 0, 2]);
}
