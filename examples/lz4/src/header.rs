/// The header of a frame.
#[stipula::contracts]
pub mod descriptor {
    use crate::cursor::bytes;
    use crate::error::errors;
    use crate::xxhash::xxh32;
    use bytes::{Reader, Writer};
    use errors::{Error, Part};

    pub const MAGIC: u32 = 0x184D_2204;
    /// The most bytes that a header takes, with its magic number.
    pub const MAX_LEN: usize = 19;
    /// Set in a block's length if the block is not packed.
    pub const STORED: u32 = 1 << 31;

    const VERSION: u8 = 1;

    mod flag {
        pub const INDEPENDENT: u8 = 1 << 5;
        pub const BLOCK_CHECKSUMS: u8 = 1 << 4;
        pub const CONTENT_SIZE: u8 = 1 << 3;
        pub const CONTENT_CHECKSUM: u8 = 1 << 2;
        pub const RESERVED: u8 = 1 << 1;
        pub const DICTIONARY: u8 = 1;
    }

    /// The most bytes that one block unpacks to.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    #[repr(u8)]
    pub enum BlockSize {
        #[default]
        Kib64 = 4,
        Kib256 = 5,
        Mib1 = 6,
        Mib4 = 7,
    }

    impl BlockSize {
        #[panics(never)]
        #[ensures(1 << 16 <= result && result <= 1 << 22)]
        pub fn bytes(self) -> usize {
            1 << (8 + 2 * self as u8)
        }

        fn from_code(code: u8) -> Result<Self, Error> {
            Ok(match code {
                4 => Self::Kib64,
                5 => Self::Kib256,
                6 => Self::Mib1,
                7 => Self::Mib4,
                _ => return Err(Error::UnsupportedBlockSize(code)),
            })
        }
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Header {
        pub block_size: BlockSize,
        /// Matches may reach into earlier blocks.
        pub linked: bool,
        pub block_checksums: bool,
        pub content_checksum: bool,
        pub content_size: Option<u64>,
    }

    fn checksum(fields: &[u8]) -> u8 {
        (xxh32::hash(fields) >> 8) as u8
    }

    impl Header {
        fn flags(&self) -> u8 {
            let options = [
                (!self.linked, flag::INDEPENDENT),
                (self.block_checksums, flag::BLOCK_CHECKSUMS),
                (self.content_size.is_some(), flag::CONTENT_SIZE),
                (self.content_checksum, flag::CONTENT_CHECKSUM),
            ];
            let mut flags = VERSION << 6;
            for (on, bit) in options {
                if on {
                    flags |= bit;
                }
            }
            flags
        }

        #[panics(never)]
        pub fn write(&self, output: &mut Writer) -> Result<(), Error> {
            let mut fields = [0; 10];
            fields[0] = self.flags();
            fields[1] = (self.block_size as u8) << 4;
            let mut len = 2;
            if let Some(size) = self.content_size {
                fields[2..].copy_from_slice(&size.to_le_bytes());
                len += 8;
            }
            output.u32(MAGIC)?;
            output.put(&fields[..len])?;
            output.put(&[checksum(&fields[..len])])
        }

        /// Reads what follows the magic number.
        #[panics(never)]
        pub fn read(input: &mut Reader) -> Result<Header, Error> {
            let &[flags, ..] = input.rest() else {
                return Err(Error::Truncated);
            };
            if flags >> 6 != VERSION {
                return Err(Error::UnsupportedVersion(flags >> 6));
            }
            let has_size = flags & flag::CONTENT_SIZE != 0;
            let has_dictionary = flags & flag::DICTIONARY != 0;
            let fields = input.take(2 + 8 * usize::from(has_size) + 4 * usize::from(has_dictionary))?;
            errors::verify(Part::Header, input.u8()?.into(), checksum(fields).into())?;
            if flags & flag::RESERVED != 0 || fields[1] & 0x8F != 0 {
                return Err(Error::ReservedBit);
            }

            let mut optional = Reader::new(&fields[2..]);
            let content_size = if has_size { Some(optional.u64()?) } else { None };
            if has_dictionary {
                return Err(Error::NeedsDictionary(optional.u32()?));
            }
            Ok(Header {
                block_size: BlockSize::from_code(fields[1] >> 4)?,
                linked: flags & flag::INDEPENDENT == 0,
                block_checksums: flags & flag::BLOCK_CHECKSUMS != 0,
                content_checksum: flags & flag::CONTENT_CHECKSUM != 0,
                content_size,
            })
        }
    }
}
