mod chars;
mod converting;
mod extras;
mod pattern;
mod search;
mod splitting;

use crate::intrinsics::*;
use crate::slice::SliceIndex;
pub use chars::{CharIndices, Chars, EncodeUtf16};
pub use converting::{FromStr, ParseBoolError, Utf8Error, from_utf8, from_utf8_mut};
pub use extras::{EscapeDebug, EscapeDefault, EscapeUnicode};
pub use splitting::{Lines, MatchIndices, Matches, RMatchIndices, RMatches, RSplit, RSplitN, RSplitTerminator, Split};
pub use splitting::{SplitAsciiWhitespace, SplitInclusive, SplitN, SplitTerminator, SplitWhitespace};

impl str {
    pub const fn len(&self) -> usize;
    pub const fn is_char_boundary(&self, at: usize) -> bool;
    pub fn get<I: SliceIndex<str>>(&self, index: I) -> Option<&I::Output>;

    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub const fn as_bytes(&self) -> &[u8] {
        reinterpret(self)
    }

    pub fn bytes(&self) -> Bytes<'_> {
        Bytes { iter: self.as_bytes().iter() }
    }

    pub const fn split_at(&self, at: usize) -> (&str, &str) {
        (&self[..at], unsafe { &self[at..] })
    }
}

#[derive(Clone)]
pub struct Bytes<'a> {
    iter: crate::slice::Iter<'a, u8>,
}

impl<'a> Iterator for Bytes<'a> {
    type Item = u8;
    const __COUNTED: bool = true;
    const __PURE: bool = true;

    fn next(&mut self) -> Option<u8> {
        self.iter.next().copied()
    }

    fn __len(&self) -> usize {
        self.iter.__len()
    }

    fn __at(&mut self, at: usize) -> u8 {
        *self.iter.__at(at)
    }
}

impl<'a> DoubleEndedIterator for Bytes<'a> {
    fn next_back(&mut self) -> Option<u8> {
        self.iter.next_back().copied()
    }
}

impl<'a> ExactSizeIterator for Bytes<'a> {}

impl<I: SliceIndex<str>> crate::ops::Index<I> for str {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        element(self, index)
    }
}

impl<I: SliceIndex<str>> crate::ops::IndexMut<I> for str {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        element(self, index)
    }
}

impl ToOwned for str {
    type Owned = String;
    fn to_owned(&self) -> String {
        String::from(self)
    }
}

impl PartialEq for str {
    fn eq(&self, other: &str) -> bool {
        same_elements(self, other)
    }
}

impl Eq for str {}

impl PartialOrd for str {
    fn partial_cmp(&self, other: &str) -> Option<crate::cmp::Ordering> {
        Some(Ord::cmp(self, other))
    }
}

impl Ord for str {
    fn cmp(&self, other: &str) -> crate::cmp::Ordering {
        <[u8]>::cmp(self.as_bytes(), other.as_bytes())
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Default for &str {
    fn default() -> Self {
        ""
    }
}
