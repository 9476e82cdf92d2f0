//! Frames messages into a ring buffer with byte stuffing and a checksum, and takes them out again.

mod harness;
use harness::{below, random, report};

#[stipula::contracts]
pub mod queue {
    const FLAG: u8 = 0x7E;
    const ESCAPE: u8 = 0x7D;

    #[derive(Debug, Clone, Copy)]
    pub enum Error {
        Full,
        Empty,
        TooLong,
        Damaged,
    }

    struct Ring {
        bytes: [u8; 1000],
        head: usize,
        len: usize,
    }

    impl Ring {
        fn push(&mut self, byte: u8) -> Result<(), Error> {
            if self.len == self.bytes.len() {
                return Err(Error::Full);
            }
            self.bytes[(self.head + self.len) % self.bytes.len()] = byte;
            self.len += 1;
            Ok(())
        }

        fn pop(&mut self) -> Option<u8> {
            if self.len == 0 {
                return None;
            }
            let byte = self.bytes[self.head];
            self.head = (self.head + 1) % self.bytes.len();
            self.len -= 1;
            Some(byte)
        }

        fn push_escaped(&mut self, byte: u8) -> Result<(), Error> {
            if byte == FLAG || byte == ESCAPE {
                self.push(ESCAPE)?;
                return self.push(byte ^ 0x20);
            }
            self.push(byte)
        }
    }

    fn checksum(bytes: &[u8]) -> u8 {
        let mut sum = 0u8;
        for &byte in bytes {
            sum = sum.wrapping_add(byte);
        }
        sum
    }

    fn send(ring: &mut Ring, message: &[u8]) -> Result<(), Error> {
        for &byte in message {
            ring.push_escaped(byte)?;
        }
        ring.push_escaped(checksum(message).wrapping_neg())?;
        ring.push(FLAG)
    }

    fn receive(ring: &mut Ring, out: &mut [u8]) -> Result<usize, Error> {
        let mut len = 0;
        loop {
            let byte = match ring.pop().ok_or(Error::Empty)? {
                FLAG => break,
                ESCAPE => ring.pop().ok_or(Error::Empty)? ^ 0x20,
                byte => byte,
            };
            *out.get_mut(len).ok_or(Error::TooLong)? = byte;
            len += 1;
        }
        if len == 0 || checksum(&out[..len]) != 0 { Err(Error::Damaged) } else { Ok(len - 1) }
    }

    pub fn relay(mut data: &[u8], lengths: &[u8]) -> Result<u64, Error> {
        let mut ring = Ring { bytes: [0; 1000], head: 0, len: 0 };
        let mut out = [0; 256];
        let mut total = 0;
        for burst in lengths.chunks(3) {
            for &len in burst {
                let (message, rest) = data.split_at(len as usize);
                send(&mut ring, message)?;
                data = rest;
            }
            for _ in burst {
                let len = receive(&mut ring, &mut out)?;
                total += len as u64 + out[len / 2] as u64;
            }
        }
        Ok(total)
    }
}

fn main() {
    let seed = &mut 10;
    let lengths: Vec<u8> = (0..3000).map(|_| 4 + below(seed, 120) as u8).collect();
    let data = random(11, 400_000, |bits| bits as u8);
    report("message_queue", (), |_| queue::relay(&data, &lengths).unwrap());
}
