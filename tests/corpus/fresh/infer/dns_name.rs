//@ expect: proven
//@ needs: core arrays calls everyday

// Expands a compressed name in a DNS message into dotted text.
#[stipula::contracts]
pub mod dns {
    const MAX_JUMPS: u8 = 16;

    #[derive(Debug, PartialEq)]
    pub enum Error {
        Truncated,
        Loop,
        TooLong,
        Reserved,
    }

    /// Returns the length of the text, and the position just after the name.
    pub fn read_name(
        message: &[u8],
        start: usize,
        out: &mut [u8],
    ) -> Result<(usize, usize), Error> {
        let mut at = start;
        let mut written = 0;
        let mut jumps = 0;
        let mut resume = None;
        loop {
            let Some(&head) = message.get(at) else {
                return Err(Error::Truncated);
            };
            match head >> 6 {
                0 if head == 0 => return Ok((written, resume.unwrap_or(at + 1))),
                0 => {
                    let len = usize::from(head);
                    let Some(label) = message.get(at + 1..at + 1 + len) else {
                        return Err(Error::Truncated);
                    };
                    if out.len() - written < len + 1 {
                        return Err(Error::TooLong);
                    }
                    out[written..written + len].copy_from_slice(label);
                    out[written + len] = b'.';
                    written += len + 1;
                    at += len + 1;
                }
                3 => {
                    if at + 1 >= message.len() {
                        return Err(Error::Truncated);
                    }
                    jumps += 1;
                    if jumps > MAX_JUMPS {
                        return Err(Error::Loop);
                    }
                    if resume.is_none() {
                        resume = Some(at + 2);
                    }
                    at = usize::from(head & 0x3F) << 8 | usize::from(message[at + 1]);
                }
                _ => return Err(Error::Reserved),
            }
        }
    }
}

fn main() {
    let mut text = [0; 32];
    assert_eq!(
        dns::read_name(b"\x03org\x00\x01a\xC0\x00", 5, &mut text),
        Ok((6, 9))
    );
    assert_eq!(&text[..6], b"a.org.");
    assert_eq!(
        dns::read_name(b"\xC0\x00", 0, &mut text),
        Err(dns::Error::Loop)
    );
    assert_eq!(
        dns::read_name(b"\x05ab", 0, &mut text),
        Err(dns::Error::Truncated)
    );
}
