/// Unpacks one block, which may come from anyone.
#[stipula::contracts]
pub mod unpacker {
    use crate::error::errors;
    use errors::Error;

    const MIN_MATCH: usize = 4;
    /// Short runs are copied in one move of this size where there is room; later output overwrites the excess.
    const WIDE: usize = 16;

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
        if len <= WIDE && from.len() >= WIDE && to.len() >= WIDE {
            to[..WIDE].copy_from_slice(&from[..WIDE]);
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

    /// Unpacks sequences for as long as they are of the commonest kind: both lengths are in the token, the match does
    /// not overlap itself, and both ends are far. Returns how much of the block is left, and the new end.
    #[requires(end <= output.len())]
    #[ensures(result.0 <= rest.len() && end <= result.1 && result.1 <= output.len())]
    fn short_sequences(mut rest: &[u8], output: &mut [u8], mut end: usize) -> (usize, usize) {
        let mut token = usize::from(rest.first().copied().unwrap_or(0));
        while rest.len() >= WIDE + 3 && end + 2 * WIDE <= output.len() {
            let (literals, len) = (token >> 4, (token & 0x0F) + MIN_MATCH);
            // Each round waits for its token, so that is read early: with the offset, as the top of one word.
            let word = u32::from_le_bytes([rest[literals], rest[literals + 1], rest[literals + 2], rest[literals + 3]]);
            let (offset, middle) = (usize::from((word >> 8) as u16), end + literals);
            if literals == 15 || len > WIDE || offset < len || offset > middle {
                break;
            }
            output[end..end + WIDE].copy_from_slice(&rest[1..1 + WIDE]);
            output.copy_within(middle - offset..middle - offset + WIDE, middle);
            (token, rest, end) = ((word >> 24) as usize, &rest[3 + literals..], middle + len);
        }
        (rest.len(), end)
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
            let (left, reached) = short_sequences(&block[source.at..], output, end);
            (source.at, end) = (block.len() - left, reached);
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
