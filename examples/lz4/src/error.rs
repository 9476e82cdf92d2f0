/// What can go wrong.
#[stipula::contracts]
pub mod errors {
    use core::fmt;

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Error {
        /// The input ends in the middle of something.
        Truncated,
        /// The output buffer is too small.
        OutputFull,
        /// A match starts before the start of the data.
        BadOffset,
        /// The input does not start as a frame does.
        BadMagic(u32),
        UnsupportedVersion(u8),
        /// A bit that must be 0 is set.
        ReservedBit,
        UnsupportedBlockSize(u8),
        /// The frame was made with a dictionary.
        NeedsDictionary(u32),
        /// A block is larger than its frame allows.
        BlockTooLarge,
        Checksum {
            of: Part,
            stored: u32,
            computed: u32,
        },
        /// The frame holds another number of bytes than its header says.
        WrongSize {
            declared: u64,
            found: u64,
        },
    }

    /// What a checksum covers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Part {
        Header,
        Block,
        Content,
    }

    impl Error {
        /// Whether the same call may succeed with more input, or more room.
        #[panics(never)]
        pub fn is_transient(&self) -> bool {
            matches!(self, Error::Truncated | Error::OutputFull)
        }

        #[panics(never)]
        pub fn message(&self) -> &'static str {
            match self {
                Error::Truncated => "the input ends too soon",
                Error::OutputFull => "the output buffer is too small",
                Error::BadOffset => "a match starts before the data",
                Error::BadMagic(_) => "this is no LZ4 frame",
                Error::UnsupportedVersion(_) => "the frame is of an unknown version",
                Error::ReservedBit => "a reserved bit is set",
                Error::UnsupportedBlockSize(_) => "the block size is not a known one",
                Error::NeedsDictionary(_) => "the frame needs a dictionary",
                Error::BlockTooLarge => "a block is larger than its frame allows",
                Error::Checksum { of: Part::Header, .. } => "the header is damaged",
                Error::Checksum { of: Part::Block, .. } => "a block is damaged",
                Error::Checksum { of: Part::Content, .. } => "the content is damaged",
                Error::WrongSize { .. } => "the content is not of the declared size",
            }
        }
    }

    impl fmt::Display for Error {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.message())
        }
    }

    impl core::error::Error for Error {}

    #[panics(never)]
    pub fn verify(of: Part, stored: u32, computed: u32) -> Result<(), Error> {
        if stored == computed { Ok(()) } else { Err(Error::Checksum { of, stored, computed }) }
    }
}
