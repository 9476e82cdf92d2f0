//@ expect: proven
//@ needs: core arrays calls everyday

// The input line of a serial console, with a cursor.
#[stipula::contracts]
pub mod console {
    const WIDTH: usize = 40;

    #[derive(Clone, Copy)]
    pub enum Key {
        Text(u8),
        Left,
        Right,
        Backspace,
        EraseWord,
    }

    #[invariant(self.cursor <= self.len && self.len <= WIDTH)]
    pub struct Line {
        text: [u8; WIDTH],
        len: usize,
        cursor: usize,
    }

    impl Line {
        pub fn new() -> Line {
            Line {
                text: [0; WIDTH],
                len: 0,
                cursor: 0,
            }
        }

        pub fn text(&self) -> &[u8] {
            &self.text[..self.len]
        }

        fn erase_back_to(&mut self, start: usize) {
            self.text.copy_within(self.cursor..self.len, start);
            self.len -= self.cursor - start;
            self.cursor = start;
        }

        pub fn press(&mut self, key: Key) {
            match key {
                Key::Text(byte) if self.len < WIDTH => {
                    for i in (self.cursor..self.len).rev() {
                        self.text[i + 1] = self.text[i];
                    }
                    self.text[self.cursor] = byte;
                    self.cursor += 1;
                    self.len += 1;
                }
                Key::Left if self.cursor > 0 => self.cursor -= 1,
                Key::Right if self.cursor < self.len => self.cursor += 1,
                Key::Backspace if self.cursor > 0 => self.erase_back_to(self.cursor - 1),
                Key::EraseWord => {
                    let mut start = self.cursor;
                    while start > 0 && self.text[start - 1] == b' ' {
                        start -= 1;
                    }
                    while start > 0 && self.text[start - 1] != b' ' {
                        start -= 1;
                    }
                    self.erase_back_to(start);
                }
                _ => {}
            }
        }
    }
}

fn main() {
    use console::Key::*;
    let mut line = console::Line::new();
    for &byte in b"set led 1" {
        line.press(Text(byte));
    }
    for key in [Left, EraseWord, Text(b'x'), Right, Right, Backspace] {
        line.press(key);
    }
    assert_eq!(line.text(), b"set x");
}
