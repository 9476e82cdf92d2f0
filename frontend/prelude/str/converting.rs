//! Text from bytes, and values from text.

use crate::intrinsics::*;
use crate::num::{ParseFloatError, ParseIntError};

pub trait FromStr {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

impl<T: Integer> FromStr for T {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<T, ParseIntError> {
        T::from_str_radix(text, 10)
    }
}

macro_rules! floats {
    ($($name:ty)*) => {$(
        impl FromStr for $name {
            type Err = ParseFloatError;
            #[rust_only]
            #[never_fails]
            fn from_str(text: &str) -> Result<$name, ParseFloatError>;
        }
    )*};
}

floats!(f32 f64);

#[derive(Clone, PartialEq, Eq)]
pub struct ParseBoolError;

impl FromStr for bool {
    type Err = ParseBoolError;
    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        if text == "true" { Ok(true) } else if text == "false" { Ok(false) } else { Err(ParseBoolError) }
    }
}

impl FromStr for char {
    type Err = crate::char::ParseCharError;
    fn from_str(text: &str) -> Result<char, Self::Err> {
        let only = text.chars().next().filter(|letter| letter.len_utf8() == text.len());
        only.ok_or(crate::char::ParseCharError { is_empty: text.is_empty() })
    }
}

impl FromStr for String {
    type Err = crate::convert::Infallible;
    fn from_str(text: &str) -> Result<String, Self::Err> {
        Ok(String::from(text))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Utf8Error {
    valid_up_to: usize,
    /// 0 if the bytes end inside a character.
    error_len: u8,
}

impl Utf8Error {
    pub const fn valid_up_to(&self) -> usize {
        self.valid_up_to
    }

    pub const fn error_len(&self) -> Option<usize> {
        if self.error_len == 0 { None } else { Some(self.error_len as usize) }
    }
}

impl str {
    pub fn parse<F: FromStr>(&self) -> Result<F, F::Err> {
        F::from_str(self)
    }

    pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
        from_utf8(bytes)
    }

    pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
        from_utf8_mut(bytes)
    }
}

pub const fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    if let Some(error) = first_error(bytes) && is_past_ascii(bytes, error) { Err(error) } else { Ok(reinterpret(bytes)) }
}

pub const fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    if let Some(error) = first_error(bytes) { Err(error) } else { Ok(reinterpret(bytes)) }
}

/// It is always true. As a test, it shows inference that an error rests on the bytes, so that it looks for their bounds.
const fn is_past_ascii(bytes: &[u8], error: Utf8Error) -> bool {
    unsafe { bytes[error.valid_up_to] >= 0x80 }
}

#[outlined]
#[ensures(match result {
    Some(error) => error.valid_up_to < bytes.len() && bytes[error.valid_up_to] >= 0x80
        && error.error_len <= 3 && error.valid_up_to + error.error_len <= bytes.len(),
    None => true,
})]
pub(crate) const fn first_error(bytes: &[u8]) -> Option<Utf8Error> {
    let mut at = 0;
    unsafe {
        while at < bytes.len() {
            if bytes[at] < 0x80 {
                at += 1;
                while bytes.len() - at >= 8 && u64::from_ne_bytes(*array_at::<_, &[u8; 8]>(bytes, at)) & 0x8080_8080_8080_8080 == 0 {
                    at += 8;
                }
                continue;
            }
            // The second byte's range rules out long forms, surrogates and what lies past the last character.
            let (len, mut low, mut high): (u8, u8, u8) = match bytes[at] {
                0xC2..=0xDF => (2, 0x80, 0xBF),
                0xE0 => (3, 0xA0, 0xBF),
                0xED => (3, 0x80, 0x9F),
                0xE1..=0xEF => (3, 0x80, 0xBF),
                0xF0 => (4, 0x90, 0xBF),
                0xF1..=0xF3 => (4, 0x80, 0xBF),
                0xF4 => (4, 0x80, 0x8F),
                _ => return Some(Utf8Error { valid_up_to: at, error_len: 1 }),
            };
            for good in 1..len {
                let Some(&byte) = bytes.get(at + good as usize) else { return Some(Utf8Error { valid_up_to: at, error_len: 0 }) };
                if byte < low || byte > high {
                    return Some(Utf8Error { valid_up_to: at, error_len: good });
                }
                (low, high) = (0x80, 0xBF);
            }
            at += len as usize;
        }
    }
    None
}
