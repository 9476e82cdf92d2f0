/// Writes frames.
#[stipula::contracts]
pub mod encode {
    use crate::compress::packer;
    use crate::cursor::bytes;
    use crate::error::errors;
    use crate::header::descriptor;
    use crate::xxhash::xxh32;
    use bytes::Writer;
    use descriptor::{Header, STORED};
    use errors::Error;

    /// Writes one frame, from content that comes in pieces.
    pub struct Encoder {
        header: Header,
        hasher: xxh32::Hasher,
        total: u64,
    }

    impl Encoder {
        #[panics(never)]
        pub fn start(header: Header, output: &mut Writer) -> Result<Encoder, Error> {
            header.write(output)?;
            Ok(Encoder { header, hasher: xxh32::Hasher::default(), total: 0 })
        }

        /// Adds content, as one block or more.
        #[panics(never)]
        pub fn add(&mut self, content: &[u8], output: &mut Writer) -> Result<(), Error> {
            for piece in content.chunks(self.header.block_size.bytes()) {
                let len = write_block(piece, output.spare(), self.header.block_checksums)?;
                output.skip(len)?;
            }
            if self.header.content_checksum {
                self.hasher.update(content);
            }
            self.total = self.total.saturating_add(content.len() as u64);
            Ok(())
        }

        #[panics(never)]
        pub fn finish(self, output: &mut Writer) -> Result<(), Error> {
            if let Some(declared) = self.header.content_size
                && declared != self.total
            {
                return Err(Error::WrongSize { declared, found: self.total });
            }
            output.u32(0)?;
            if self.header.content_checksum {
                output.u32(self.hasher.finish())?;
            }
            Ok(())
        }
    }

    /// Packs `content` if that makes it shorter, and otherwise stores it. Returns the bytes written.
    fn write_block(content: &[u8], room: &mut [u8], with_checksum: bool) -> Result<usize, Error> {
        let (head, body) = room.split_at_mut_checked(4).ok_or(Error::OutputFull)?;
        let (len, kind) = match packer::pack(content, body) {
            Ok(len) if len < content.len() => (len, 0),
            _ => {
                body.get_mut(..content.len()).ok_or(Error::OutputFull)?.copy_from_slice(content);
                (content.len(), STORED)
            }
        };
        head.copy_from_slice(&(len as u32 | kind).to_le_bytes());
        if !with_checksum {
            return Ok(4 + len);
        }
        let (data, tail) = body.split_at_mut(len);
        tail.get_mut(..4).ok_or(Error::OutputFull)?.copy_from_slice(&xxh32::hash(data).to_le_bytes());
        Ok(8 + len)
    }

    /// Room for this many bytes is always enough for a frame of `len`, unless the number does not exist.
    #[panics(never)]
    pub fn bound(header: &Header, len: usize) -> Option<usize> {
        let blocks = len.div_ceil(header.block_size.bytes());
        len.checked_add(8 * blocks + descriptor::MAX_LEN + 8)
    }

    /// Writes `content` as one frame at the start of `output`, and returns the frame's length.
    #[panics(never)]
    pub fn frame(header: Header, content: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let mut output = Writer::new(output);
        let mut encoder = Encoder::start(header, &mut output)?;
        encoder.add(content, &mut output)?;
        encoder.finish(&mut output)?;
        Ok(output.position())
    }
}
