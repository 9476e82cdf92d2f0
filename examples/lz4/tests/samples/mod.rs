//! Data of several kinds, the same on every run.

fn numbers(mut state: u64) -> impl Iterator<Item = usize> {
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize
    })
}

pub fn noise(len: usize) -> Vec<u8> {
    numbers(1).map(|number| number as u8).take(len).collect()
}

/// Words from a small vocabulary, the first ones more often.
pub fn text(len: usize) -> Vec<u8> {
    let letters: Vec<u8> = noise(4096).iter().map(|byte| b'a' + byte % 26).collect();
    let word = |number: usize| {
        let nth = number % 500 * (number / 500 % 500) / 500;
        [&letters[8 * nth..][..2 + nth % 7], b" "].concat()
    };
    numbers(2).flat_map(word).take(len).collect()
}

/// Runs of one to three bytes, repeated up to 600 times.
pub fn runs(len: usize) -> Vec<u8> {
    numbers(3).flat_map(|number| number.to_le_bytes()[..1 + number % 3].repeat(number / 3 % 600)).take(len).collect()
}
