/// Reads frames, which may come from anyone.
#[stipula::contracts]
pub mod decode {
    use crate::cursor::bytes;
    use crate::decompress::unpacker;
    use crate::error::errors;
    use crate::header::descriptor;
    use crate::xxhash::xxh32;
    use bytes::Reader;
    use descriptor::{Header, MAGIC, STORED};
    use errors::{Error, Part};

    /// With any low four bits, this starts a frame that holds an application's own data.
    const SKIPPABLE: u32 = 0x184D_2A50;

    enum Block<'a> {
        Stored(&'a [u8]),
        Packed(&'a [u8]),
        End,
    }

    fn next_block<'a>(input: &mut Reader<'a>, header: &Header) -> Result<Block<'a>, Error> {
        let word = input.u32()?;
        if word == 0 {
            return Ok(Block::End);
        }
        let len = (word & !STORED) as usize;
        if len > header.block_size.bytes() {
            return Err(Error::BlockTooLarge);
        }
        let data = input.take(len)?;
        if header.block_checksums {
            errors::verify(Part::Block, input.u32()?, xxh32::hash(data))?;
        }
        Ok(if word & STORED != 0 { Block::Stored(data) } else { Block::Packed(data) })
    }

    /// The header of the next frame that has content, if there is one.
    fn next_header(input: &mut Reader) -> Result<Option<Header>, Error> {
        while !input.is_empty() {
            match input.u32()? {
                MAGIC => return Ok(Some(Header::read(input)?)),
                magic if magic & !0x0F == SKIPPABLE => {
                    let len = input.u32()?;
                    input.take(len as usize)?;
                }
                magic => return Err(Error::BadMagic(magic)),
            }
        }
        Ok(None)
    }

    #[ensures(match result { Ok(len) => len <= output.len(), Err(_) => true })]
    fn read_content(input: &mut Reader, header: &Header, output: &mut [u8]) -> Result<usize, Error> {
        let mut len = 0;
        loop {
            let added = match next_block(input, header)? {
                Block::End => break,
                Block::Stored(data) => {
                    output[len..].get_mut(..data.len()).ok_or(Error::OutputFull)?.copy_from_slice(data);
                    data.len()
                }
                Block::Packed(data) if header.linked => unpacker::unpack_after(data, output, len)? - len,
                Block::Packed(data) => unpacker::unpack(data, &mut output[len..])?,
            };
            if added > header.block_size.bytes() {
                return Err(Error::BlockTooLarge);
            }
            len += added;
        }
        if header.content_checksum {
            errors::verify(Part::Content, input.u32()?, xxh32::hash(&output[..len]))?;
        }
        match header.content_size {
            Some(declared) if declared != len as u64 => Err(Error::WrongSize { declared, found: len as u64 }),
            _ => Ok(len),
        }
    }

    /// The header of the first frame, which may tell how much room its content needs.
    #[panics(never)]
    pub fn first_header(input: &[u8]) -> Result<Header, Error> {
        next_header(&mut Reader::new(input))?.ok_or(Error::Truncated)
    }

    /// Unpacks all the frames in `input` into the start of `output`, and returns the length of their content.
    #[panics(never)]
    #[ensures(match result { Ok(len) => len <= output.len(), Err(_) => true })]
    pub fn frames(input: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let mut input = Reader::new(input);
        let mut len = 0;
        while let Some(header) = next_header(&mut input)? {
            len += read_content(&mut input, &header, &mut output[len..])?;
        }
        Ok(len)
    }
}
