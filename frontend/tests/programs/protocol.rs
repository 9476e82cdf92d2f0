#[stipula::contracts]
pub mod protocol {
    //! A message parser and writer, as one would write them for `no_std`.

    use core::convert::TryInto;
    use core::fmt;

    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    #[cfg_attr(any(), derive(Hash))]
    #[non_exhaustive]
    pub enum Error {
        Short { needed: usize },
        Full,
        Bad(&'static str),
    }

    impl fmt::Display for Error {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "{self:?}")
        }
    }

    impl core::error::Error for Error {}

    pub type Result<T, E = Error> = core::result::Result<T, E>;

    #[derive(Clone)]
    pub struct Reader<'a> {
        rest: &'a [u8],
    }

    impl<'a> Reader<'a> {
        #[inline]
        #[must_use]
        pub const fn new(rest: &'a [u8]) -> Self {
            Self { rest }
        }

        pub fn take(&mut self, n: usize) -> Result<&'a [u8]> {
            let (head, rest) = self.rest.split_at_checked(n).ok_or(Error::Short { needed: n })?;
            self.rest = rest;
            Ok(head)
        }

        fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
            let mut out = [0; N];
            out.copy_from_slice(self.take(N)?);
            Ok(out)
        }

        pub fn u8(&mut self) -> Result<u8> {
            let [byte] = self.array()?;
            Ok(byte)
        }

        pub fn u16(&mut self) -> Result<u16> {
            Ok(u16::from_be_bytes(self.array()?))
        }

        pub fn f32(&mut self) -> Result<f32> {
            Ok(f32::from_bits(u32::from_le_bytes(self.take(4)?.try_into().expect("four bytes"))))
        }

        pub fn varint(&mut self) -> Result<u64> {
            let mut value = 0;
            for shift in (0..64).step_by(7) {
                let byte = self.u8()?;
                value |= u64::from(byte & 0x7f) << shift;
                if byte & 0x80 == 0 {
                    return Ok(value);
                }
            }
            Err(Error::Bad("varint"))
        }
    }

    pub struct Writer<'a> {
        buffer: &'a mut [u8],
        at: usize,
    }

    impl Writer<'_> {
        fn put(&mut self, bytes: &[u8]) -> Result<&mut Self> {
            let end = self.at.checked_add(bytes.len()).ok_or(Error::Full)?;
            self.buffer.get_mut(self.at..end).ok_or(Error::Full)?.copy_from_slice(bytes);
            self.at = end;
            Ok(self)
        }
    }

    #[derive(Debug, PartialEq)]
    pub enum Message<'a> {
        Ping,
        Text { channel: u16, body: &'a [u8] },
        Reading(f32, u64),
    }

    pub trait Decode<'a>: Sized {
        fn decode(reader: &mut Reader<'a>) -> Result<Self>;
    }

    impl<'a> Decode<'a> for u16 {
        fn decode(reader: &mut Reader<'a>) -> Result<Self> {
            reader.u16()
        }
    }

    impl<'a, A: Decode<'a>, B: Decode<'a>> Decode<'a> for (A, B) {
        fn decode(reader: &mut Reader<'a>) -> Result<Self> {
            Ok((A::decode(reader)?, Decode::decode(reader)?))
        }
    }

    impl<'a> Decode<'a> for Message<'a> {
        fn decode(reader: &mut Reader<'a>) -> Result<Self> {
            Ok(match reader.u8()? {
                0 => Self::Ping,
                1 => {
                    let (channel, len) = <(u16, u16)>::decode(reader)?;
                    Self::Text { channel, body: reader.take(len.into())? }
                }
                2 => Message::Reading(reader.f32()?, reader.varint()?),
                _ => Err(Error::Bad("tag"))?,
            })
        }
    }

    pub struct Messages<'a>(Reader<'a>);

    impl<'a> Iterator for Messages<'a> {
        type Item = Message<'a>;

        fn next(&mut self) -> Option<Self::Item> {
            Message::decode(&mut self.0).ok()
        }
    }

    fn hex(text: &str, out: &mut [u8]) -> Option<usize> {
        let digits = text.strip_prefix("0x").unwrap_or(text).as_bytes();
        for (pair, byte) in digits.chunks_exact(2).zip(out.iter_mut()) {
            let (high, low) = (char::from(pair[0]).to_digit(16)?, (pair[1] as char).to_digit(16)?);
            *byte = (high << 4 | low) as u8;
        }
        (digits.len() % 2 == 0 && (1..=out.len()).contains(&(digits.len() / 2))).then_some(digits.len() / 2)
    }

    fn mask(data: &mut [u8], key: &[u8]) -> u16 {
        let mut blocks = data.chunks_exact_mut(key.len());
        for block in &mut blocks {
            block[0] ^= key[0];
        }
        blocks.into_remainder().fill(9);
        let pairs = data.chunks_exact(2);
        let mut sum = if let [odd] = pairs.remainder() { u16::from(*odd) } else { 0 };
        for (i, pair) in pairs.enumerate() {
            sum += u16::from(pair[i]);
        }
        sum
    }

    pub fn run() {
        assert_eq!(mask(&mut [1, 2, 3, 4, 5], &[4, 0, 0]), 5 + 9 + 9);
        assert!(b"qoif!".get(..4) == Some(b"qoif"));
        let mut buffer = [0; 24];
        let mut writer = Writer { buffer: &mut buffer, at: 0 };
        writer.put(&[0, 1]).unwrap().put(&7u16.to_be_bytes()).unwrap().put(b"\0\x02hi\x02").unwrap();
        writer.put(&1.5f32.to_le_bytes()).unwrap();
        let at = writer.at;
        let len = at + hex("0xac02", &mut buffer[at..]).unwrap();
        let mut messages = Messages(Reader::new(&buffer[..len]));
        assert_eq!(messages.next(), Some(Message::Ping));
        assert_eq!(messages.next(), Some(Message::Text { channel: 7, body: b"hi" }));
        assert_eq!(Message::decode(&mut messages.0.clone()), Ok(Message::Reading(1.5, 300)));
        let (head, rest) = buffer.split_first_chunk::<2>().unwrap();
        assert_eq!((u16::from_be_bytes(*head), rest.len(), rest.first().cloned()), (1, 22, Some(0)));
        assert!(rest[..3].last_chunk() == Some(&[7, 0]) && rest.first_chunk::<23>().is_none());
        core::hint::spin_loop();
        let mut count = 0;
        for byte in messages.0.take(3).unwrap() {
            count += usize::from(*byte != 0);
        }
        for message in Messages(Reader::new(&buffer[..len])) {
            count += usize::from(message != Message::Ping);
        }
        assert_eq!(count, 3);
    }
}
