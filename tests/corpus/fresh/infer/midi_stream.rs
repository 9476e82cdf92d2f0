//@ expect: proven
//@ needs: core integers arrays calls everyday

// Turns the bytes of a MIDI cable into events, with running status.
#[stipula::contracts]
pub mod midi {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Event {
        Note { channel: u8, key: u8, velocity: u8 },
        Program(u8),
        Bend(i16),
    }

    #[invariant(self.count < 2)]
    pub struct Parser {
        status: u8,
        data: [u8; 2],
        count: usize,
    }

    impl Parser {
        pub fn new() -> Parser {
            Parser {
                status: 0,
                data: [0; 2],
                count: 0,
            }
        }

        pub fn feed(&mut self, byte: u8) -> Option<Event> {
            if byte >= 0x80 {
                self.status = byte;
                self.count = 0;
                return None;
            }
            self.data[self.count] = byte;
            self.count += 1;
            let needed = if matches!(self.status >> 4, 0xC | 0xD) {
                1
            } else {
                2
            };
            if self.count < needed {
                return None;
            }
            self.count = 0;
            let [first, second] = self.data;
            match self.status >> 4 {
                9 => Some(Event::Note {
                    channel: (self.status & 15) + 1,
                    key: first,
                    velocity: second,
                }),
                0xC => Some(Event::Program(byte + 1)),
                0xE => Some(Event::Bend(
                    i16::from(second) * 128 + i16::from(first) - 8192,
                )),
                _ => None,
            }
        }
    }

    /// Sets the level of each key, and returns how many notes began.
    pub fn play(bytes: &[u8], levels: &mut [u16; 128]) -> usize {
        let mut parser = Parser::new();
        let mut begun = 0;
        for &byte in bytes {
            if let Some(Event::Note { key, velocity, .. }) = parser.feed(byte) {
                levels[usize::from(key & 0x7F)] = u16::from(velocity) * u16::from(velocity);
                begun += usize::from(velocity > 0);
            }
        }
        begun
    }
}

fn main() {
    let mut levels = [0; 128];
    assert_eq!(
        midi::play(&[0x90, 60, 100, 64, 127, 60, 0, 0xC0, 5], &mut levels),
        2
    );
    assert_eq!((levels[60], levels[64]), (0, 16_129));
}
