//@ expect: proven
//@ needs: core integers arrays

// Lines and circles on a frame buffer, clipped pixel by pixel.
#[stipula::contracts]
pub mod draw {
    #[requires(frame.len() == usize::from(w) * usize::from(h))]
    fn plot(frame: &mut [u8], w: u16, h: u16, x: i32, y: i32) {
        if x >= 0 && y >= 0 && x < i32::from(w) && y < i32::from(h) {
            frame[y as usize * usize::from(w) + x as usize] = 1;
        }
    }

    #[requires(frame.len() == usize::from(w) * usize::from(h))]
    pub fn shallow_line(frame: &mut [u8], w: u16, h: u16, from: [i16; 2], to: [i16; 2]) {
        let dx = i32::from(to[0]) - i32::from(from[0]);
        let dy = (i32::from(to[1]) - i32::from(from[1])).abs();
        if dy > dx {
            return;
        }
        let step = if to[1] < from[1] { -1 } else { 1 };
        let mut error = 2 * dy - dx;
        let mut y = i32::from(from[1]);
        for x in from[0]..=to[0] {
            plot(frame, w, h, i32::from(x), y);
            if error > 0 {
                y += step;
                error -= 2 * dx;
            }
            error += 2 * dy;
        }
    }

    #[requires(frame.len() == usize::from(w) * usize::from(h))]
    pub fn arc(frame: &mut [u8], w: u16, h: u16, radius: u8) {
        let mut x = i32::from(radius);
        let mut y = 0;
        let mut error = 1 - x;
        while y <= x {
            plot(frame, w, h, x, y);
            plot(frame, w, h, y, x);
            y += 1;
            if error < 0 {
                error += 2 * y + 1;
            } else {
                x -= 1;
                error += 2 * (y - x) + 1;
            }
        }
    }
}

fn main() {
    let mut frame = [0; 8];
    draw::shallow_line(&mut frame, 4, 2, [0, 0], [3, 1]);
    assert_eq!(frame, [1, 1, 0, 0, 0, 0, 1, 1]);
    draw::arc(&mut frame, 4, 2, 3);
    assert_eq!(frame[3], 1);
}
