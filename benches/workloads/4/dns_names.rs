//! Parses DNS answers, with their compressed names, and totals the lifetimes of one zone's records.

mod harness;
use harness::{below, next, report};

#[stipula::contracts]
pub mod dns {
    #[derive(Debug, Clone, Copy)]
    pub enum Error {
        Short,
        LongName,
        Loop,
    }

    struct Packet<'a> {
        bytes: &'a [u8],
        at: usize,
    }

    impl Packet<'_> {
        fn u16(&mut self) -> Result<u16, Error> {
            let pair = self.bytes.get(self.at..self.at + 2).ok_or(Error::Short)?;
            self.at += 2;
            Ok(u16::from_be_bytes([pair[0], pair[1]]))
        }

        fn u32(&mut self) -> Result<u32, Error> {
            Ok((self.u16()? as u32) << 16 | self.u16()? as u32)
        }

        fn name(&mut self, out: &mut [u8; 255]) -> Result<usize, Error> {
            let (mut at, mut len, mut jumps) = (self.at, 0, 0);
            loop {
                let size = *self.bytes.get(at).ok_or(Error::Short)? as usize;
                if size >= 0xC0 {
                    if jumps == 0 {
                        self.at = at + 2;
                    }
                    jumps += 1;
                    if jumps > 10 {
                        return Err(Error::Loop);
                    }
                    at = (size & 0x3F) << 8 | *self.bytes.get(at + 1).ok_or(Error::Short)? as usize;
                } else if size == 0 {
                    if jumps == 0 {
                        self.at = at + 1;
                    }
                    return Ok(len);
                } else {
                    let label = self.bytes.get(at + 1..at + 1 + size).ok_or(Error::Short)?;
                    if len + size >= out.len() {
                        return Err(Error::LongName);
                    }
                    for &c in label {
                        out[len] = c.to_ascii_lowercase();
                        len += 1;
                    }
                    out[len] = b'.';
                    len += 1;
                    at += 1 + size;
                }
            }
        }
    }

    fn lifetimes(bytes: &[u8], zone: &[u8]) -> Result<u64, Error> {
        let mut packet = Packet { bytes, at: 0 };
        let (mut name, mut total) = ([0; 255], 0);
        for _ in 0..packet.u16()? {
            let len = packet.name(&mut name)?;
            let (kind, lifetime) = (packet.u16()?, packet.u32()?);
            packet.at += packet.u16()? as usize;
            if kind == 1 && name[..len].ends_with(zone) {
                total += lifetime as u64;
            }
        }
        Ok(total)
    }

    pub fn survey(mut stream: &[u8], zone: &[u8]) -> Result<u64, Error> {
        let mut total = 0;
        while let [high, low, rest @ ..] = stream {
            let len = u16::from_be_bytes([*high, *low]) as usize;
            total += lifetimes(rest.get(..len).ok_or(Error::Short)?, zone)?;
            stream = &rest[len..];
        }
        Ok(total)
    }
}

fn main() {
    let (seed, mut stream) = (&mut 1, Vec::new());
    for _ in 0..2500 {
        let count = 1 + below(seed, 6);
        let mut packet = vec![0, count as u8];
        for nth in 0..count {
            if nth > 0 {
                let len = 2 + below(seed, 10);
                packet.push(len as u8);
                packet.extend((0..len).map(|_| b'a' + below(seed, 26) as u8));
            }
            let zones: [&[u8]; 2] = [b"\x07Example\x03org\0", b"\x08internal\x04test\0"];
            packet.extend(if nth > 0 { b"\xC0\x02" } else { zones[below(seed, 2)] });
            packet.extend([0, 1 + below(seed, 2) as u8]);
            packet.extend((next(seed) % 90_000).to_be_bytes());
            packet.extend([0, 4, 10, 0, 0, 1]);
        }
        stream.extend((packet.len() as u16).to_be_bytes());
        stream.extend(packet);
    }
    report("dns_names", (), |_| dns::survey(&stream, b"example.org.").unwrap());
}
