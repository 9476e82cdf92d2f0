//@ expect: proven
//@ needs: core integers arrays

// Decodes canonical Huffman codes, as in a small inflate.
#[stipula::contracts]
pub mod huffman {
    const MAX_BITS: usize = 15;
    const MAX_SYMBOLS: usize = 288;

    #[requires(lengths.len() <= MAX_SYMBOLS)]
    pub fn build(
        lengths: &[u8],
        counts: &mut [u16; MAX_BITS + 1],
        symbols: &mut [u16; MAX_SYMBOLS],
    ) {
        counts.fill(0);
        for i in 0..lengths.len() {
            counts[usize::from(lengths[i] & 15)] += 1;
        }
        let mut offsets = [0u16; MAX_BITS + 1];
        for len in 1..MAX_BITS {
            offsets[len + 1] = offsets[len] + counts[len];
        }
        for i in 0..lengths.len() {
            let len = usize::from(lengths[i] & 15);
            if len != 0 && usize::from(offsets[len]) < MAX_SYMBOLS {
                symbols[usize::from(offsets[len])] = i as u16;
                offsets[len] += 1;
            }
        }
    }

    // Returns the symbol at the low end of `bits`, or -1.
    pub fn decode(
        counts: &[u16; MAX_BITS + 1],
        symbols: &[u16; MAX_SYMBOLS],
        mut bits: u32,
    ) -> i32 {
        let mut code = 0u32;
        let mut first = 0u32;
        let mut index = 0u32;
        for len in 1..=MAX_BITS {
            code |= bits & 1;
            bits >>= 1;
            let count = u32::from(counts[len]);
            if code >= first && code - first < count {
                let at = (index + (code - first)) as usize;
                return if at < MAX_SYMBOLS {
                    i32::from(symbols[at])
                } else {
                    -1
                };
            }
            index += count;
            first = first.wrapping_add(count) << 1;
            code <<= 1;
        }
        -1
    }
}

fn main() {
    let (mut counts, mut symbols) = ([0; 16], [0; 288]);
    huffman::build(&[2, 1, 3, 3], &mut counts, &mut symbols);
    assert_eq!(
        [0, 1, 3, 7].map(|bits| huffman::decode(&counts, &symbols, bits)),
        [1, 0, 2, 3]
    );
}
