//! What text can be searched for.

use super::chars::{char_at, char_before};
use super::search::{find_byte, find_bytes, rfind_byte};
use crate::intrinsics::*;

/// A match is given by its start and its end.
pub(crate) trait Pattern {
    /// Whether it matches at every boundary. No other has an empty match.
    fn is_nothing(&self) -> bool {
        false
    }

    /// The length of the match at the start.
    fn prefix_of(&mut self, text: &str) -> Option<usize>;
    fn suffix_of(&mut self, text: &str) -> Option<usize>;

    fn first_in(&mut self, text: &str) -> Option<(usize, usize)>;
    fn last_in(&mut self, text: &str) -> Option<(usize, usize)>;
}

/// Tells the prover that a match is a part of the text.
fn within(text: &str, found: Option<(usize, usize)>) -> Option<(usize, usize)> {
    let (start, end) = found?;
    claim!(start <= end && end <= text.len() && text.is_char_boundary(start) && text.is_char_boundary(end));
    Some((start, end))
}

pub(crate) fn first_match<P: Pattern>(text: &str, pattern: &mut P) -> Option<(usize, usize)> {
    within(text, P::first_in(pattern, text))
}

pub(crate) fn last_match<P: Pattern>(text: &str, pattern: &mut P) -> Option<(usize, usize)> {
    within(text, P::last_in(pattern, text))
}

/// The methods of a pattern that is a test of one character.
macro_rules! by_test {
    ($own:ident $letter:ident => $test:expr) => {
        fn prefix_of(&mut $own, text: &str) -> Option<usize> {
            text.chars().next().filter(|&$letter| $test).map(char::len_utf8)
        }

        fn suffix_of(&mut $own, text: &str) -> Option<usize> {
            text.chars().next_back().filter(|&$letter| $test).map(char::len_utf8)
        }

        fn first_in(&mut $own, text: &str) -> Option<(usize, usize)> {
            text.char_indices().find(|&(_, $letter)| $test).map(span)
        }

        fn last_in(&mut $own, text: &str) -> Option<(usize, usize)> {
            text.char_indices().rfind(|&(_, $letter)| $test).map(span)
        }
    };
}

fn span((at, letter): (usize, char)) -> (usize, usize) {
    (at, unsafe { at + letter.len_utf8() })
}

impl<F: FnMut(char) -> bool> Pattern for F {
    by_test!(self letter => (*self)(letter));
}

impl Pattern for &[char] {
    by_test!(self letter => self.iter().any(|own| *own == letter));
}

impl<const N: usize> Pattern for [char; N] {
    by_test!(self letter => self.iter().any(|own| *own == letter));
}

impl<const N: usize> Pattern for &[char; N] {
    by_test!(self letter => self.iter().any(|own| *own == letter));
}

impl Pattern for char {
    fn prefix_of(&mut self, text: &str) -> Option<usize> {
        let is_there =
            text.len() != 0 && if (*self as u32) < 0x80 { unsafe { text.as_bytes()[0] == *self as u8 } } else { char_at(text, 0).0 == *self };
        is_there.then_some(self.len_utf8())
    }

    fn suffix_of(&mut self, text: &str) -> Option<usize> {
        let len = text.len();
        let is_there =
            len != 0 && if (*self as u32) < 0x80 { unsafe { text.as_bytes()[len - 1] == *self as u8 } } else { char_before(text, len).0 == *self };
        is_there.then_some(self.len_utf8())
    }

    fn first_in(&mut self, text: &str) -> Option<(usize, usize)> {
        let at = if (*self as u32) < 0x80 { find_byte(text.as_bytes(), *self as u8) } else { find_wide(text, *self, false) };
        Some(span((at?, *self)))
    }

    fn last_in(&mut self, text: &str) -> Option<(usize, usize)> {
        let at = if (*self as u32) < 0x80 { rfind_byte(text.as_bytes(), *self as u8) } else { find_wide(text, *self, true) };
        Some(span((at?, *self)))
    }
}

#[outlined]
fn find_wide(text: &str, wanted: char, from_the_end: bool) -> Option<usize> {
    let mut test = |letter: char| letter == wanted;
    Some(if from_the_end { test.last_in(text) } else { test.first_in(text) }?.0)
}

macro_rules! of_text {
    ($($name:ty)*) => {$(
        impl Pattern for $name {
            fn is_nothing(&self) -> bool {
                self.len() == 0
            }

            fn prefix_of(&mut self, text: &str) -> Option<usize> {
                text.as_bytes().starts_with(self.as_bytes()).then_some(self.len())
            }

            fn suffix_of(&mut self, text: &str) -> Option<usize> {
                text.as_bytes().ends_with(self.as_bytes()).then_some(self.len())
            }

            fn first_in(&mut self, text: &str) -> Option<(usize, usize)> {
                find_bytes::<false>(text.as_bytes(), self.as_bytes()).map(|at| (at, unsafe { at + self.len() }))
            }

            fn last_in(&mut self, text: &str) -> Option<(usize, usize)> {
                find_bytes::<true>(text.as_bytes(), self.as_bytes()).map(|at| (at, unsafe { at + self.len() }))
            }
        }
    )*};
}

of_text!(&str &&str &String);

impl str {
    pub fn starts_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_prefix(pattern).is_some()
    }

    pub fn ends_with<P: Pattern>(&self, pattern: P) -> bool {
        self.strip_suffix(pattern).is_some()
    }

    pub fn strip_prefix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        self.without_prefix(&mut pattern)
    }

    pub fn strip_suffix<P: Pattern>(&self, mut pattern: P) -> Option<&str> {
        self.without_suffix(&mut pattern)
    }

    fn without_prefix<P: Pattern>(&self, pattern: &mut P) -> Option<&str> {
        let len = P::prefix_of(pattern, self)?;
        claim!(self.is_char_boundary(len));
        Some(unsafe { &self[len..] })
    }

    fn without_suffix<P: Pattern>(&self, pattern: &mut P) -> Option<&str> {
        let len = P::suffix_of(pattern, self)?;
        claim!(self.is_char_boundary(self.len() - len));
        Some(unsafe { &self[..self.len() - len] })
    }

    pub fn contains<P: Pattern>(&self, pattern: P) -> bool {
        self.find(pattern).is_some()
    }

    pub fn find<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(first_match(self, &mut pattern)?.0)
    }

    pub fn rfind<P: Pattern>(&self, mut pattern: P) -> Option<usize> {
        Some(last_match(self, &mut pattern)?.0)
    }

    pub fn split_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        let (start, end) = first_match(self, &mut pattern)?;
        Some(unsafe { (&self[..start], &self[end..]) })
    }

    pub fn rsplit_once<P: Pattern>(&self, mut pattern: P) -> Option<(&str, &str)> {
        let (start, end) = last_match(self, &mut pattern)?;
        Some(unsafe { (&self[..start], &self[end..]) })
    }

    fn without_prefixes<P: Pattern>(&self, pattern: &mut P) -> &str {
        let mut start: usize = 0;
        #[invariant(start <= self.len() && self.is_char_boundary(start))]
        #[decreases(self.len() - start)]
        while !P::is_nothing(pattern) && let Some(len) = P::prefix_of(pattern, unsafe { &self[start..] }) {
            unsafe { start += len };
        }
        unsafe { &self[start..] }
    }

    /// It leaves at least the bytes up to `kept`, a boundary.
    fn without_suffixes<P: Pattern>(&self, kept: usize, pattern: &mut P) -> &str {
        let mut end = self.len();
        #[invariant(kept <= end && end <= self.len() && self.is_char_boundary(end))]
        #[decreases(end)]
        while !P::is_nothing(pattern) && let Some(len) = P::suffix_of(pattern, unsafe { &self[kept..end] }) {
            unsafe { end -= len };
        }
        unsafe { &self[..end] }
    }

    pub fn trim_start_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.without_prefixes(&mut pattern)
    }

    pub fn trim_end_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        self.without_suffixes(0, &mut pattern)
    }

    /// The first character that stays is tested once.
    pub fn trim_matches<P: Pattern>(&self, mut pattern: P) -> &str {
        let rest = self.without_prefixes(&mut pattern);
        rest.without_suffixes(rest.chars().next().map_or(0, char::len_utf8), &mut pattern)
    }

    pub fn trim_left_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.trim_start_matches(pattern)
    }

    pub fn trim_right_matches<P: Pattern>(&self, pattern: P) -> &str {
        self.trim_end_matches(pattern)
    }

    pub fn trim_start(&self) -> &str {
        let start = start_of_words(self);
        unsafe { &self[start..] }
    }

    pub fn trim_end(&self) -> &str {
        let end = end_of_words(self);
        unsafe { &self[..end] }
    }

    pub fn trim(&self) -> &str {
        self.trim_start().trim_end()
    }

    pub fn trim_left(&self) -> &str {
        self.trim_start()
    }

    pub fn trim_right(&self) -> &str {
        self.trim_end()
    }
}

#[outlined]
#[ensures(result <= text.len() && text.is_char_boundary(result))]
fn start_of_words(text: &str) -> usize {
    text.find(|letter: char| !letter.is_whitespace()).unwrap_or(text.len())
}

#[outlined]
#[ensures(result <= text.len() && text.is_char_boundary(result))]
fn end_of_words(text: &str) -> usize {
    last_match(text, &mut |letter: char| !letter.is_whitespace()).map_or(0, |(_, end)| end)
}
