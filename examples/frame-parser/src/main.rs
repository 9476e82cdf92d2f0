//! A frame parser that is proven never to panic. `main` is plain Rust; each call into `frame` runs the generated C.

/// Frames on a serial line: a start byte, a kind, a length, that many bytes of payload, and a CRC of all but the start.
#[stipula::contracts]
pub mod frame {
    pub const START: u8 = 0x7E;
    pub const MAX_PAYLOAD: usize = 255;

    const HEADER: usize = 3;
    /// The bytes of a frame that are not payload.
    pub const OVERHEAD: usize = HEADER + 2;

    #[derive(Debug, PartialEq)]
    pub struct Frame<'a> {
        pub kind: u8,
        pub payload: &'a [u8],
    }

    #[derive(Debug, PartialEq)]
    pub enum Error {
        /// More bytes are needed.
        Incomplete,
        NoStart,
        BadCrc {
            sent: u16,
            computed: u16,
        },
    }

    /// CRC-16/CCITT-FALSE.
    #[panics(never)]
    pub fn crc16(bytes: &[u8]) -> u16 {
        let mut crc: u16 = 0xFFFF;
        for &byte in bytes {
            crc ^= u16::from(byte) << 8;
            for _ in 0..8 {
                crc = if crc & 0x8000 != 0 { (crc << 1) ^ 0x1021 } else { crc << 1 };
            }
        }
        crc
    }

    /// Reads the frame at the start of `input`. No input can make it panic.
    #[panics(never)]
    #[ensures(match result { Ok(frame) => frame.payload.len() + OVERHEAD <= input.len(), Err(_) => true })]
    pub fn parse(input: &[u8]) -> Result<Frame<'_>, Error> {
        if input.len() < OVERHEAD {
            return Err(Error::Incomplete);
        }
        if input[0] != START {
            return Err(Error::NoStart);
        }
        let end = HEADER + usize::from(input[2]);
        if input.len() < end + 2 {
            return Err(Error::Incomplete);
        }
        let sent = u16::from_be_bytes([input[end], input[end + 1]]);
        let computed = crc16(&input[1..end]);
        if sent != computed {
            return Err(Error::BadCrc { sent, computed });
        }
        Ok(Frame { kind: input[1], payload: &input[HEADER..end] })
    }

    /// How many bytes to drop after a damaged frame, to reach the next one that may be whole.
    #[panics(never)]
    #[requires(!input.is_empty())]
    #[ensures(0 < result && result <= input.len())]
    #[ensures(result < input.len() ==> input[result] == START)]
    #[ensures(forall(|i: usize| 0 < i && i < result ==> input[i] != START))]
    pub fn resynchronise(input: &[u8]) -> usize {
        let mut at = 1;
        #[invariant(forall(|i: usize| 0 < i && i < at ==> input[i] != START))]
        while at < input.len() && input[at] != START {
            at += 1;
        }
        at
    }

    /// Writes a frame at the start of `out`, and returns its length.
    #[panics(never)]
    #[requires(payload.len() <= MAX_PAYLOAD && payload.len() + OVERHEAD <= out.len())]
    #[ensures(result == payload.len() + OVERHEAD)]
    pub fn encode(kind: u8, payload: &[u8], out: &mut [u8]) -> usize {
        let end = HEADER + payload.len();
        out[0] = START;
        out[1] = kind;
        out[2] = payload.len() as u8;
        out[HEADER..end].copy_from_slice(payload);
        let crc = crc16(&out[1..end]);
        out[end] = (crc >> 8) as u8;
        out[end + 1] = crc as u8;
        end + 2
    }
}

fn main() {
    assert_eq!(frame::crc16(b"123456789"), 0x29B1);

    let mut line = [0; 64];
    let mut len = 0;
    for (kind, payload) in [(1, "hello"), (9, "damaged"), (2, "world")] {
        len += frame::encode(kind, payload.as_bytes(), &mut line[len..]);
    }
    line[15] ^= 0x04;

    let mut input = &line[..len];
    while !input.is_empty() {
        let used = match frame::parse(input) {
            Ok(frame) => {
                println!("kind {}: {:?}", frame.kind, String::from_utf8_lossy(frame.payload));
                frame.payload.len() + frame::OVERHEAD
            }
            Err(error) => {
                println!("dropped: {error:04X?}");
                frame::resynchronise(input)
            }
        };
        input = &input[used..];
    }
}
