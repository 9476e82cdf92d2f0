//! Reads the events of a MIDI track, with running status, and totals how long its notes sound.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod midi {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Truncated,
        LongNumber,
        NoStatus(usize),
    }

    enum Event<'a> {
        On { key: u8, velocity: u8 },
        Off { key: u8 },
        Meta(u8, &'a [u8]),
        Other,
    }

    #[derive(Debug, Default, Hash)]
    pub struct Summary {
        pub notes: u32,
        pub sounding: u64,
        pub loudest: u8,
        pub text: usize,
    }

    struct Track<'a> {
        bytes: &'a [u8],
        pos: usize,
        status: u8,
    }

    impl<'a> Track<'a> {
        fn byte(&mut self) -> Result<u8, Error> {
            let byte = *self.bytes.get(self.pos).ok_or(Error::Truncated)?;
            self.pos += 1;
            Ok(byte)
        }

        fn number(&mut self) -> Result<u32, Error> {
            let mut value = 0;
            for _ in 0..4 {
                let byte = self.byte()?;
                value = value << 7 | (byte & 0x7f) as u32;
                if byte < 0x80 {
                    return Ok(value);
                }
            }
            Err(Error::LongNumber)
        }

        fn event(&mut self) -> Result<Event<'a>, Error> {
            let mut first = self.byte()?;
            if first == 0xff {
                let (kind, len) = (self.byte()?, self.number()? as usize);
                let data = self.bytes.get(self.pos..self.pos + len).ok_or(Error::Truncated)?;
                self.pos += len;
                return Ok(Event::Meta(kind, data));
            }
            if first >= 0x80 {
                self.status = first;
                first = self.byte()?;
            }
            Ok(match self.status >> 4 {
                8 | 9 => match self.byte()? {
                    velocity if velocity > 0 && self.status >> 4 == 9 => Event::On { key: first, velocity },
                    _ => Event::Off { key: first },
                },
                10 | 11 | 14 => {
                    self.byte()?;
                    Event::Other
                }
                12 | 13 => Event::Other,
                _ => return Err(Error::NoStatus(self.pos)),
            })
        }
    }

    pub fn summarise(bytes: &[u8]) -> Result<Summary, Error> {
        let mut track = Track { bytes, pos: 0, status: 0 };
        let (mut summary, mut now, mut began) = (Summary::default(), 0u64, [None; 128]);
        while track.pos < bytes.len() {
            now += track.number()? as u64;
            match track.event()? {
                Event::On { key, velocity } => {
                    began[key as usize & 127] = Some(now);
                    summary.notes += 1;
                    summary.loudest = summary.loudest.max(velocity);
                }
                Event::Off { key } => {
                    if let Some(start) = began[key as usize & 127].take() {
                        summary.sounding += now - start;
                    }
                }
                Event::Meta(1..=7, text) => summary.text += text.len(),
                Event::Meta(..) | Event::Other => {}
            }
        }
        Ok(summary)
    }
}

fn main() {
    let (seed, mut bytes) = (&mut 1, Vec::new());
    for _ in 0..12_000 {
        let key = 40 + below(seed, 40) as u8;
        match below(seed, 20) {
            0 => bytes.extend([0, 0xff, 5, 3, b'l', b'a', b' ']),
            1 | 2 => bytes.extend([3, 0xb0, 64, key]),
            3..=7 => bytes.extend([0, 0x90, key, 70, 0, key + 4, 66, 0x83, 0x60, key, 0, 0, key + 4, 0]),
            _ => bytes.extend([0, 0x90, key, key + 20, below(seed, 120) as u8, 0x80, key, 0]),
        }
    }
    report("midi_track", (), |_| midi::summarise(&bytes).unwrap());
}
