//@ expect: proven
//@ needs: core integers arrays

// Knuth-Morris-Pratt search, for finding a modem's reply in a receive buffer.
#[stipula::contracts]
pub mod kmp {
    pub const MAX_PATTERN: usize = 32;

    // Returns the position of the first match, or the length of `text`.
    #[requires(1 <= pattern.len() && pattern.len() <= MAX_PATTERN)]
    pub fn find(text: &[u8], pattern: &[u8]) -> usize {
        let mut border = [0usize; MAX_PATTERN];
        let mut k = 0;
        for i in 1..pattern.len() {
            while k > 0 && pattern[i] != pattern[k] {
                k = border[k - 1];
            }
            if pattern[i] == pattern[k] {
                k += 1;
            }
            border[i] = k;
        }
        let mut matched = 0;
        for i in 0..text.len() {
            while matched > 0 && text[i] != pattern[matched] {
                matched = border[matched - 1];
            }
            if text[i] == pattern[matched] {
                matched += 1;
            }
            if matched == pattern.len() {
                return (i + 1).saturating_sub(matched);
            }
        }
        text.len()
    }
}

fn main() {
    assert_eq!(kmp::find(b"AT\r\nOOK\r\n", b"OK\r\n"), 5);
    assert_eq!(kmp::find(b"aabaabaaab", b"aaab"), 6);
    assert_eq!(kmp::find(b"abc", b"d"), 3);
}
