//! Integers from text.

use crate::intrinsics::*;

#[derive(Clone, PartialEq, Eq)]
pub struct ParseIntError {
    kind: IntErrorKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntErrorKind {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
    Zero,
}

#[opaque_type]
pub struct ParseFloatError;

impl ParseIntError {
    pub const fn kind(&self) -> &IntErrorKind {
        &self.kind
    }
}

impl<T: Integer> T {
    pub const fn from_str_radix(text: &str, radix: u32) -> Result<T, ParseIntError> {
        assert!(radix >= 2 && radix <= 36, "the radix is not in 2..=36");
        parse_integer(text.as_bytes(), radix)
    }
}

#[outlined]
#[requires(radix >= 2 && radix <= 36)]
#[ensures(result.is_ok() ==> text.len() > 0)]
const fn parse_integer<T: Integer>(text: &[u8], radix: u32) -> Result<T, ParseIntError> {
    if text.len() == 0 {
        return Err(ParseIntError { kind: IntErrorKind::Empty });
    }
    let is_negative = T::MIN < 0 as T && matches!(text, [b'-', _, ..]);
    let has_sign = is_negative || matches!(text, [b'+', _, ..]);
    let digits = unsafe { &text[has_sign as usize..] };
    let overflow = if is_negative { IntErrorKind::NegOverflow } else { IntErrorKind::PosOverflow };
    let mut value = 0 as T;
    for &letter in digits {
        let mut digit = (letter as u32).wrapping_sub(b'0' as u32);
        if digit > 9 {
            digit = (letter as u32 | 0x20).wrapping_sub(b'a' as u32).saturating_add(10);
        }
        if digit >= radix {
            return Err(ParseIntError { kind: IntErrorKind::InvalidDigit });
        }
        let Some(shifted) = value.checked_mul(radix as T) else { return Err(ParseIntError { kind: overflow }) };
        let next = if is_negative { shifted.checked_sub(digit as T) } else { shifted.checked_add(digit as T) };
        let Some(next) = next else { return Err(ParseIntError { kind: overflow }) };
        value = next;
    }
    Ok(value)
}
