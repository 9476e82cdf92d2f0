// Uses of the library in which the prover shows all that the library's `unsafe` blocks and clauses take for granted.

pub fn parts(a: &mut [u8], at: usize) -> bool {
    let some = a.first().is_some() & a.last().is_some() & a.split_first().is_some() & a.split_last_mut().is_some();
    some & a.split_last_chunk::<3>().is_some() & a.split_at_checked(at).is_some() & a.strip_suffix(b"ab").is_some()
}

pub fn pieces(a: &[u8]) -> bool {
    let long = a.chunks(4).any(|part| part.len() > 4) | a.rchunks(3).any(|part| part.len() > 3);
    long | a.windows(2).rev().any(|pair| pair[0] > pair[1]) | a.chunks_exact(4).any(|part| part[3] == 0)
}

pub fn steps(a: &[u8], mut b: &[u8]) -> bool {
    let taken = b.split_off_first().is_some() & a.iter().nth(3).is_some() & a.rchunks(3).next_back().is_some();
    taken & a.iter().enumerate().skip(2).step_by(3).zip(b).any(|((_, x), y)| x == y)
}

pub fn splits(a: &[u8]) -> bool {
    let first = a.split(|x| *x == 0).next().is_some() & a.rsplitn(2, |x| *x == 0).next().is_some();
    first & a.split_inclusive(|x| *x == 0).next_back().is_some() & a.chunk_by(|x, y| x < y).next().is_some()
}

pub fn searches(a: &[u32], x: u32) -> bool {
    a.binary_search(&x).is_ok() & a.contains(&x) & a.is_sorted_by(|x, y| x < y)
}

pub fn ascii(a: &[u8]) -> bool {
    a.trim_ascii().is_empty() | a.is_ascii()
}

pub fn edits(a: &mut Vec<u8>, at: usize) {
    a.retain(|x| *x > 0);
    a.dedup();
    if at < a.len() {
        a.insert(at, 1);
        a.remove(at);
        a.drain(..at);
    }
}

pub fn numbers(text: &str, x: u8, letter: char) -> bool {
    let (product, root) = (x.carrying_mul_add(x, x, x), x.unbounded_shl(x.into()));
    text.parse::<i16>().is_ok() & (product.0 == root) & letter.is_digit(16) & char::from_digit(x.into(), 36).is_some()
}
