//@ expect: proven
//@ needs: core arrays

// Breaks a message into the lines of a character display.
#[stipula::contracts]
pub mod wrap {
    pub const COLUMNS: usize = 20;
    pub const ROWS: usize = 4;

    // Returns how much of the text has been shown.
    pub fn layout(text: &[u8], screen: &mut [[u8; COLUMNS]; ROWS]) -> usize {
        let mut at = 0;
        for row in 0..ROWS {
            while at < text.len() && text[at] == b' ' {
                at += 1;
            }
            let mut end = at + COLUMNS;
            if end >= text.len() {
                end = text.len();
            } else {
                let mut space = end;
                while space > at && text[space] != b' ' {
                    space -= 1;
                }
                if space > at {
                    end = space;
                }
            }
            let margin = (COLUMNS - (end - at)) / 2;
            screen[row] = [b' '; COLUMNS];
            for i in at..end {
                screen[row][margin + i - at] = text[i];
            }
            at = end;
        }
        at
    }
}

fn main() {
    let mut screen = [[0; 20]; 4];
    assert_eq!(
        wrap::layout(b"Battery low, connect the charger", &mut screen),
        32
    );
    assert_eq!(&screen[0], b"Battery low, connect");
    assert_eq!(&screen[1], b"    the charger     ");
    assert_eq!(wrap::layout(&[b'x'; 99], &mut screen), 80);
}
