//! Text as characters.

use crate::intrinsics::*;

impl str {
    pub fn chars(&self) -> Chars<'_> {
        Chars { rest: self }
    }

    pub fn char_indices(&self) -> CharIndices<'_> {
        CharIndices { text: self, front: 0, back: self.len() }
    }

    pub fn encode_utf16(&self) -> EncodeUtf16<'_> {
        EncodeUtf16 { chars: self.chars(), second: 0 }
    }

    pub const fn floor_char_boundary(&self, at: usize) -> usize {
        let mut at = at.min(self.len());
        #[invariant(at <= self.len())]
        #[decreases(at)]
        while !self.is_char_boundary(at) {
            unsafe { at -= 1 };
        }
        at
    }

    pub const fn ceil_char_boundary(&self, at: usize) -> usize {
        let mut at = at.min(self.len());
        #[invariant(at <= self.len())]
        #[decreases(self.len() - at)]
        while !self.is_char_boundary(at) {
            unsafe { at += 1 };
        }
        at
    }
}

/// The character that starts at a boundary, which is not the end, and its length. That of ASCII does not wait for the byte.
pub(crate) fn char_at(text: &str, at: usize) -> (char, usize) {
    let first = unsafe { text.as_bytes()[at] };
    let (letter, len) = if first < 0x80 { (first as char, 1) } else { decode(text.as_bytes(), at) };
    claim!(text.is_char_boundary(at) && at + len <= text.len() && text.is_char_boundary(at + len));
    (letter, len)
}

/// The same for the one that ends at a boundary, which is not the start.
pub(crate) fn char_before(text: &str, end: usize) -> (char, usize) {
    let last = unsafe { text.as_bytes()[end - 1] };
    let (letter, len) = if last < 0x80 { (last as char, 1) } else { decode_before(text.as_bytes(), end) };
    claim!(text.is_char_boundary(end) && len <= end && text.is_char_boundary(end - len));
    (letter, len)
}

/// A character of several bytes.
#[outlined]
#[inline(always)]
#[ensures(result.0 as u32 >= 0x80 && result.1 == result.0.len_utf8())]
fn decode(bytes: &[u8], at: usize) -> (char, usize) {
    unsafe {
        let (first, second) = (bytes[at] as u32, bytes[at + 1] as u32 & 0x3F);
        if first < 0xE0 {
            return (((first & 0x1F) << 6 | second) as char, 2);
        }
        let middle = second << 6 | bytes[at + 2] as u32 & 0x3F;
        if first < 0xF0 {
            return (((first & 0x0F) << 12 | middle) as char, 3);
        }
        (((first & 0x07) << 18 | middle << 6 | bytes[at + 3] as u32 & 0x3F) as char, 4)
    }
}

#[outlined]
#[inline(always)]
#[ensures(result.0 as u32 >= 0x80 && result.1 == result.0.len_utf8())]
fn decode_before(bytes: &[u8], end: usize) -> (char, usize) {
    unsafe { decode(bytes, end - if bytes[end - 2] >= 0xC0 { 2 } else if bytes[end - 3] >= 0xC0 { 3 } else { 4 }) }
}

#[outlined]
#[ensures(result <= bytes.len() && bytes.len() <= 4 * result)]
fn count_chars(bytes: &[u8]) -> usize {
    let mut count = 0;
    for byte in bytes {
        unsafe { count += (*byte & 0xC0 != 0x80) as usize };
    }
    count
}

#[derive(Clone)]
pub struct Chars<'a> {
    rest: &'a str,
}

impl<'a> Chars<'a> {
    pub fn as_str(&self) -> &'a str {
        self.rest
    }
}

impl<'a> Iterator for Chars<'a> {
    type Item = char;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<char> {
        if self.rest.len() == 0 {
            return None;
        }
        let (letter, len) = char_at(self.rest, 0);
        self.rest = unsafe { &self.rest[len..] };
        Some(letter)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len().div_ceil(4), Some(self.rest.len()))
    }

    fn count(self) -> usize {
        count_chars(self.rest.as_bytes())
    }

    fn last(mut self) -> Option<char> {
        self.next_back()
    }

    fn __left(&self) -> int {
        self.rest.len() as int
    }

    fn __each<F: FnMut(char)>(self, mut run: F) {
        for (_, letter) in self.rest.char_indices() {
            run(letter);
        }
    }
}

impl<'a> DoubleEndedIterator for Chars<'a> {
    fn next_back(&mut self) -> Option<char> {
        let end = self.rest.len();
        if end == 0 {
            return None;
        }
        let (letter, len) = char_before(self.rest, end);
        self.rest = unsafe { &self.rest[..end - len] };
        Some(letter)
    }

    fn __each_back<F: FnMut(char)>(self, mut run: F) {
        for (_, letter) in self.rest.char_indices().rev() {
            run(letter);
        }
    }
}

/// It still has the characters between two boundaries.
#[derive(Clone)]
pub struct CharIndices<'a> {
    text: &'a str,
    front: usize,
    back: usize,
}

impl<'a> CharIndices<'a> {
    pub fn as_str(&self) -> &'a str {
        unsafe { &self.text[self.front..self.back] }
    }

    pub fn offset(&self) -> usize {
        claim!(self.text.is_char_boundary(self.front));
        self.front
    }
}

impl<'a> Iterator for CharIndices<'a> {
    type Item = (usize, char);
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<(usize, char)> {
        if self.front >= self.back {
            return None;
        }
        let (at, (letter, len)) = (self.front, char_at(self.text, self.front));
        unsafe { self.front += len };
        Some((at, letter))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.as_str().chars().size_hint()
    }

    fn __left(&self) -> int {
        self.back as int - self.front as int
    }

    fn __each<F: FnMut((usize, char))>(self, mut run: F) {
        let mut at = self.front;
        #[decreases(self.back - at)]
        while at < self.back {
            let (letter, len) = char_at(self.text, at);
            run((at, letter));
            unsafe { at += len };
        }
    }
}

impl<'a> DoubleEndedIterator for CharIndices<'a> {
    fn next_back(&mut self) -> Option<(usize, char)> {
        if self.front >= self.back {
            return None;
        }
        let (letter, len) = char_before(self.text, self.back);
        unsafe { self.back -= len };
        Some((self.back, letter))
    }

    fn __each_back<F: FnMut((usize, char))>(self, mut run: F) {
        let mut at = self.back;
        #[decreases(at)]
        while at > self.front {
            let (letter, len) = char_before(self.text, at);
            unsafe { at -= len };
            run((at, letter));
        }
    }
}

#[derive(Clone)]
pub struct EncodeUtf16<'a> {
    chars: Chars<'a>,
    /// The half of a pair that is yet to be given, or 0.
    second: u16,
}

impl<'a> Iterator for EncodeUtf16<'a> {
    type Item = u16;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<u16> {
        if self.second != 0 {
            return Some(crate::mem::take(&mut self.second));
        }
        let (first, second) = self.chars.next()?.utf16_pair();
        self.second = second;
        Some(first)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (len, kept) = (self.chars.rest.len(), (self.second != 0) as usize);
        unsafe { (len.div_ceil(3) + kept, Some(len + kept)) }
    }

    fn __left(&self) -> int {
        self.chars.__left() + (self.second != 0) as int
    }
}
