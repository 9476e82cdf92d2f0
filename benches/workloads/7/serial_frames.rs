//! Plain Rust feeds a decoder of checked frames one byte at a time, as an interrupt handler would.

mod harness;
use harness::{below, next, report};

#[stipula::contracts]
pub mod link {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Idle,
        Length,
        Payload,
        Check,
    }

    pub struct Decoder {
        state: State,
        wanted: usize,
        len: usize,
        crc: u8,
        payload: [u8; 64],
    }

    pub fn crc8(mut crc: u8, byte: u8) -> u8 {
        crc ^= byte;
        for _ in 0..8 {
            crc = if crc & 0x80 != 0 { crc << 1 ^ 7 } else { crc << 1 };
        }
        crc
    }

    impl Decoder {
        pub fn new() -> Decoder {
            Decoder { state: State::Idle, wanted: 0, len: 0, crc: 0, payload: [0; 64] }
        }

        /// Gives the length of a frame that this byte completes.
        pub fn feed(&mut self, byte: u8) -> Option<usize> {
            match self.state {
                State::Idle if byte == 0x7E => self.state = State::Length,
                State::Idle => {}
                State::Length => {
                    (self.wanted, self.len, self.crc) = (byte as usize, 0, 0);
                    self.state = if (1..=64).contains(&byte) { State::Payload } else { State::Idle };
                }
                State::Payload => {
                    self.payload[self.len] = byte;
                    self.len += 1;
                    self.crc = crc8(self.crc, byte);
                    if self.len == self.wanted {
                        self.state = State::Check;
                    }
                }
                State::Check => {
                    self.state = State::Idle;
                    return (byte == self.crc).then_some(self.len);
                }
            }
            None
        }
    }
}

fn main() {
    let (seed, mut stream) = (&mut 1, Vec::new());
    for _ in 0..3000 {
        let payload: Vec<u8> = (0..1 + below(seed, 20)).map(|_| next(seed) as u8).collect();
        stream.extend([0, 0, 0x7E, payload.len() as u8]);
        stream.extend(&payload);
        stream.push(payload.iter().fold(0, |crc, &byte| link::crc8(crc, byte)));
    }
    report("serial_frames", (), |_| {
        let mut decoder = link::Decoder::new();
        stream.iter().filter_map(|&byte| decoder.feed(byte)).sum::<usize>()
    });
}
