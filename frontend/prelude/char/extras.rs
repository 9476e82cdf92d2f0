//! Characters in encodings, and their classes.

use crate::intrinsics::*;

impl char {
    pub const MAX_LEN_UTF8: usize = 4;
    pub const MAX_LEN_UTF16: usize = 2;

    #[rust_only]
    #[never_fails]
    pub fn is_alphabetic(self) -> bool;
    #[rust_only]
    #[never_fails]
    pub fn is_alphanumeric(self) -> bool;
    #[rust_only]
    #[never_fails]
    pub fn is_numeric(self) -> bool;
    #[rust_only]
    #[never_fails]
    pub const fn is_lowercase(self) -> bool;
    #[rust_only]
    #[never_fails]
    pub const fn is_uppercase(self) -> bool;

    pub const fn is_whitespace(self) -> bool {
        matches!(self, ' ' | '\t'..='\r') || self > '\x7F' && is_wide_space(self)
    }

    pub fn is_control(self) -> bool {
        matches!(self, '\0'..='\x1F' | '\x7F'..='\u{9F}')
    }

    pub const fn make_ascii_uppercase(&mut self) {
        *self = self.to_ascii_uppercase();
    }

    pub const fn make_ascii_lowercase(&mut self) {
        *self = self.to_ascii_lowercase();
    }

    pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "the radix is above 36");
        if digit < radix { Some(unsafe { (digit + if digit < 10 { 48 } else { 87 }) as u8 as char }) } else { None }
    }

    pub const fn len_utf16(self) -> usize {
        if (self as u32) < 0x10000 { 1 } else { 2 }
    }

    pub const fn encode_utf8(self, bytes: &mut [u8]) -> &mut str {
        let len = self.len_utf8();
        in_bounds(len <= bytes.len(), "the buffer is too short for the character");
        let part = unsafe { &mut bytes[..len] };
        encode(self as u32, part);
        reinterpret(part)
    }

    /// The second is 0 if one is enough.
    fn utf16_pair(self) -> (u16, u16) {
        let code = self as u32;
        if code < 0x10000 { (code as u16, 0) } else { (unsafe { 0xD7C0 + (code >> 10) } as u16, 0xDC00 | code as u16 & 0x3FF) }
    }

    pub const fn encode_utf16(self, units: &mut [u16]) -> &mut [u16] {
        let (len, (first, second)) = (self.len_utf16(), self.utf16_pair());
        in_bounds(len <= units.len(), "the buffer is too short for the character");
        unsafe {
            units[len - 1] = second;
            units[0] = first;
            &mut units[..len]
        }
    }

    pub fn decode_utf16<I: IntoIterator<Item = u16>>(units: I) -> DecodeUtf16<I::IntoIter> {
        DecodeUtf16 { units: units.into_iter(), kept: None }
    }
}

macro_rules! spellings {
    ($($method:ident $name:ident)*) => {$(
        spelled_by_rust!($name, char, exact);

        impl char {
            #[rust_only]
            #[never_fails]
            pub fn $method(self) -> $name;
        }
    )*};
}

spellings!(to_lowercase ToLowercase to_uppercase ToUppercase escape_debug EscapeDebug escape_default EscapeDefault
    escape_unicode EscapeUnicode);

const fn is_wide_space(letter: char) -> bool {
    matches!(letter, '\u{85}' | '\u{A0}' | '\u{1680}' | '\u{2000}'..='\u{200A}' | '\u{2028}' | '\u{2029}' | '\u{202F}' | '\u{205F}' | '\u{3000}')
}

#[outlined]
#[requires(bytes.len() >= 1 && bytes.len() <= 4)]
#[ensures(bytes.len() == 1 ==> bytes[0] == code as u8)]
const fn encode(code: u32, bytes: &mut [u8]) {
    let mut rest = code;
    unsafe {
        for i in (1..bytes.len()).rev() {
            (bytes[i], rest) = (0x80 | rest as u8 & 0x3F, rest >> 6);
        }
        bytes[0] = if bytes.len() == 1 { code as u8 } else { (0xF00u32 >> bytes.len() | rest) as u8 };
    }
}

pub fn decode_utf16<I: IntoIterator<Item = u16>>(units: I) -> DecodeUtf16<I::IntoIter> {
    <char>::decode_utf16(units)
}

pub const fn from_digit(digit: u32, radix: u32) -> Option<char> {
    <char>::from_digit(digit, radix)
}

#[derive(Clone)]
pub struct DecodeUtf16<I> {
    units: I,
    /// It came after the first half of a pair, and was no second.
    kept: Option<u16>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct DecodeUtf16Error {
    unit: u16,
}

impl DecodeUtf16Error {
    pub fn unpaired_surrogate(&self) -> u16 {
        self.unit
    }
}

impl<I: Iterator<Item = u16>> Iterator for DecodeUtf16<I> {
    type Item = Result<char, DecodeUtf16Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let unit = self.kept.take().or_else(|| self.units.next())?;
        let mut code = unit as u32;
        if let 0xD800..=0xDBFF = unit {
            match self.units.next() {
                Some(second @ 0xDC00..=0xDFFF) => code = unsafe { (code - 0xD7C0) << 10 | second as u32 & 0x3FF },
                other => self.kept = other,
            }
        }
        Some(char::from_u32(code).ok_or(DecodeUtf16Error { unit }))
    }

    #[rust_only]
    fn size_hint(&self) -> (usize, Option<usize>);
}
