/// Packs one block: a greedy search for matches, through a table of the last place of each four bytes.
#[stipula::contracts]
pub mod packer {
    use crate::error::errors;
    use errors::Error;

    /// The most bytes in one block, as in the reference implementation.
    pub const MAX_INPUT: usize = 0x7E00_0000;

    const MIN_MATCH: usize = 4;
    const MAX_OFFSET: usize = 0xFFFF;
    /// A block ends with at least this many literals.
    const LAST_LITERALS: usize = 5;
    /// No match starts in this many last bytes.
    const MATCH_MARGIN: usize = 12;
    const TABLE_BITS: u32 = 12;
    /// After each 2^this misses, the search takes longer steps.
    const PATIENCE_BITS: u32 = 5;

    /// Room for this many bytes is always enough to pack `len`.
    #[panics(never)]
    #[requires(len <= MAX_INPUT)]
    #[ensures(result > len)]
    pub fn bound(len: usize) -> usize {
        len + len / 255 + 16
    }

    /// A repeat of earlier data.
    struct Match {
        start: usize,
        offset: usize,
        len: usize,
    }

    struct Sink<'a> {
        buffer: &'a mut [u8],
        len: usize,
    }

    impl Sink<'_> {
        fn byte(&mut self, byte: u8) -> Result<(), Error> {
            *self.buffer.get_mut(self.len).ok_or(Error::OutputFull)? = byte;
            self.len += 1;
            Ok(())
        }

        fn bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
            let end = self.len + bytes.len();
            self.buffer.get_mut(self.len..end).ok_or(Error::OutputFull)?.copy_from_slice(bytes);
            self.len = end;
            Ok(())
        }

        /// The part of a length that its half of the token cannot hold.
        fn excess(&mut self, len: usize) -> Result<(), Error> {
            if len >= 15 {
                let mut rest = len - 15;
                while rest >= 255 {
                    self.byte(255)?;
                    rest -= 255;
                }
                self.byte(rest as u8)?;
            }
            Ok(())
        }

        fn literals(&mut self, literals: &[u8], match_code: usize) -> Result<(), Error> {
            self.byte((literals.len().min(15) << 4 | match_code.min(15)) as u8)?;
            self.excess(literals.len())?;
            self.bytes(literals)
        }

        fn sequence(&mut self, literals: &[u8], found: &Match) -> Result<(), Error> {
            let code = found.len - MIN_MATCH;
            self.literals(literals, code)?;
            self.bytes(&(found.offset as u16).to_le_bytes())?;
            self.excess(code)
        }
    }

    fn word_at(input: &[u8], at: usize) -> u32 {
        u32::from_le_bytes(input[at..at + 4].try_into().unwrap())
    }

    fn slot(word: u32) -> usize {
        (word.wrapping_mul(2_654_435_761) >> (32 - TABLE_BITS)) as usize
    }

    /// How many bytes two slices start with in common.
    #[ensures(result <= a.len() && result <= b.len())]
    fn common_prefix(a: &[u8], b: &[u8]) -> usize {
        let most = a.len().min(b.len());
        let mut len = 0;
        while len + 8 <= most {
            let left = u64::from_le_bytes(a[len..len + 8].try_into().unwrap());
            let right = u64::from_le_bytes(b[len..len + 8].try_into().unwrap());
            if left != right {
                return len + (left ^ right).trailing_zeros() as usize / 8;
            }
            len += 8;
        }
        while len < most && a[len] == b[len] {
            len += 1;
        }
        len
    }

    /// Grows four equal bytes at `at` into a match: forwards, and backwards as far as `anchor`.
    #[requires(0 < offset && offset <= at && anchor <= at && at + MATCH_MARGIN <= input.len())]
    #[ensures(anchor <= result.start && result.len >= MIN_MATCH && result.start + result.len <= input.len())]
    fn extend(input: &[u8], anchor: usize, at: usize, offset: usize) -> Match {
        let mut start = at;
        while start > anchor && start > offset && input[start - 1] == input[start - 1 - offset] {
            start -= 1;
        }
        let known = at + MIN_MATCH;
        let more = common_prefix(&input[known..input.len() - LAST_LITERALS], &input[known - offset..]);
        Match { start, offset, len: known + more - start }
    }

    /// Packs `input` into the start of `output`, and returns the packed length.
    #[panics(never)]
    #[mem(no_alloc)]
    #[requires(input.len() <= MAX_INPUT)]
    #[ensures(match result { Ok(len) => len <= output.len(), Err(_) => true })]
    pub fn pack(input: &[u8], output: &mut [u8]) -> Result<usize, Error> {
        let mut table = [0u32; 1 << TABLE_BITS];
        let mut sink = Sink { buffer: output, len: 0 };
        let mut anchor = 0;
        let mut at = 1;
        while at + MATCH_MARGIN <= input.len() {
            let word = word_at(input, at);
            let candidate = table[slot(word)] as usize;
            table[slot(word)] = at as u32;
            if candidate < at && at - candidate <= MAX_OFFSET && word_at(input, candidate) == word {
                let found = extend(input, anchor, at, at - candidate);
                sink.sequence(&input[anchor..found.start], &found)?;
                anchor = found.start + found.len;
                at = anchor;
            } else {
                at += 1 + ((at - anchor) >> PATIENCE_BITS);
            }
        }
        sink.literals(&input[anchor..], 0)?;
        Ok(sink.len)
    }
}
