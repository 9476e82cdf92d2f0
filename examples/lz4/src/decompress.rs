/// Unpacks one block, which may come from anyone.
#[stipula::contracts]
pub mod unpacker {
    use crate::error::errors;
    use errors::Error;

    const MIN_MATCH: usize = 4;
    /// Short runs are copied in one move of this size where there is room; later output overwrites the excess.
    const WIDE: usize = 18;

    struct Source<'a> {
        data: &'a [u8],
        at: usize,
    }

    impl Source<'_> {
        fn byte(&mut self) -> Result<u8, Error> {
            let byte = *self.data.get(self.at).ok_or(Error::Truncated)?;
            self.at += 1;
            Ok(byte)
        }

        /// A half of the token, and if it is 15, the bytes to add to it.
        fn length(&mut self, nibble: u8) -> Result<usize, Error> {
            let mut len = usize::from(nibble);
            if nibble == 15 {
                loop {
                    let byte = self.byte()?;
                    len = len.checked_add(usize::from(byte)).ok_or(Error::OutputFull)?;
                    if byte < 255 {
                        break;
                    }
                }
            }
            Ok(len)
        }

        fn offset(&mut self) -> Result<usize, Error> {
            let [low, high, ..] = self.data[self.at..] else {
                return Err(Error::Truncated);
            };
            self.at += 2;
            Ok(usize::from(u16::from_le_bytes([low, high])))
        }
    }

    fn copy_literals(from: &[u8], to: &mut [u8], len: usize) -> Result<(), Error> {
        if len <= 16 && from.len() >= 16 && to.len() >= 16 {
            to[..16].copy_from_slice(&from[..16]);
        } else {
            let literals = from.get(..len).ok_or(Error::Truncated)?;
            to.get_mut(..len).ok_or(Error::OutputFull)?.copy_from_slice(literals);
        }
        Ok(())
    }

    /// Appends `len` bytes at `end`, each the same as the one `offset` before it.
    #[requires(0 < offset && offset <= end && end + len <= output.len())]
    fn copy_match(output: &mut [u8], end: usize, offset: usize, len: usize) {
        let start = end - offset;
        if len <= offset {
            if len <= WIDE && output.len() - end >= WIDE {
                output.copy_within(start..start + WIDE, end);
            } else {
                output.copy_within(start..start + len, end);
            }
        } else if offset == 1 {
            let byte = output[start];
            output[end..end + len].fill(byte);
        } else {
            for i in 0..len {
                output[end + i] = output[start + i];
            }
        }
    }

    /// Unpacks a block after the first `history` bytes of `output`, which its matches may reach into. Returns where it
    /// ends. Bytes past that may be overwritten.
    #[panics(never)]
    #[mem(no_alloc)]
    #[requires(history <= output.len())]
    #[ensures(match result { Ok(end) => history <= end && end <= output.len(), Err(_) => true })]
    pub fn unpack_after(block: &[u8], output: &mut [u8], history: usize) -> Result<usize, Error> {
        let mut source = Source { data: block, at: 0 };
        let mut end = history;
        loop {
            let token = source.byte()?;
            let literals = source.length(token >> 4)?;
            copy_literals(&block[source.at..], &mut output[end..], literals)?;
            source.at += literals;
            end += literals;
            if source.at == block.len() {
                return Ok(end);
            }

            let offset = source.offset()?;
            let len = source.length(token & 0x0F)?.saturating_add(MIN_MATCH);
            if offset == 0 || offset > end {
                return Err(Error::BadOffset);
            }
            if len > output.len() - end {
                return Err(Error::OutputFull);
            }
            copy_match(output, end, offset, len);
            end += len;
        }
    }

    /// Unpacks a block into the start of `output`, and returns the unpacked length.
    #[panics(never)]
    #[ensures(match result { Ok(len) => len <= output.len(), Err(_) => true })]
    pub fn unpack(block: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        unpack_after(block, output, 0)
    }
}
