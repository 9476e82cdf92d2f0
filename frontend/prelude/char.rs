//! Unicode scalar values.

mod extras;

use crate::intrinsics::*;
pub use extras::{DecodeUtf16, DecodeUtf16Error, EscapeDebug, EscapeDefault, EscapeUnicode, ToLowercase, ToUppercase};
pub use extras::{decode_utf16, from_digit};

pub const MAX: char = '\u{10FFFF}';
pub const REPLACEMENT_CHARACTER: char = '\u{FFFD}';

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = '\u{10FFFF}';
    pub const REPLACEMENT_CHARACTER: char = '\u{FFFD}';

    pub const fn is_ascii(&self) -> bool;
    pub const fn is_ascii_digit(&self) -> bool;
    pub const fn is_ascii_hexdigit(&self) -> bool;
    pub const fn is_ascii_alphabetic(&self) -> bool;
    pub const fn is_ascii_alphanumeric(&self) -> bool;
    pub const fn is_ascii_uppercase(&self) -> bool;
    pub const fn is_ascii_lowercase(&self) -> bool;
    pub const fn is_ascii_punctuation(&self) -> bool;
    pub const fn is_ascii_graphic(&self) -> bool;
    pub const fn is_ascii_whitespace(&self) -> bool;
    pub const fn is_ascii_control(&self) -> bool;
    pub const fn to_ascii_uppercase(&self) -> char;
    pub const fn to_ascii_lowercase(&self) -> char;
    pub const fn eq_ignore_ascii_case(&self, other: &char) -> bool;

    pub const fn from_u32(code: u32) -> Option<char> {
        if code < 0xD800 || code > 0xDFFF && code <= 0x10FFFF { Some(unsafe { code as char }) } else { None }
    }

    pub const fn len_utf8(self) -> usize {
        let code = self as u32;
        if code < 0x80 { 1 } else if code < 0x800 { 2 } else if code < 0x10000 { 3 } else { 4 }
    }

    pub const fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }

    pub const fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(radix >= 2 && radix <= 36, "the radix is not in 2..=36");
        let code = self as u32;
        let digit = unsafe {
            match self {
                '0'..='9' => code - 48,
                'A'..='Z' => code - 55,
                'a'..='z' => code - 87,
                _ => 36,
            }
        };
        if digit < radix { Some(digit) } else { None }
    }
}

pub const fn from_u32(code: u32) -> Option<char> {
    <char>::from_u32(code)
}

#[crosses]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct CharTryFromError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromCharError;

#[derive(Clone, PartialEq, Eq)]
pub struct ParseCharError {
    is_empty: bool,
}
