//! The values of literal tokens.

use crate::Name;
use rustc_literal_escaper as escaper;
use stipula_ir::{BigInt, Radix};

/// The most digits that a number may have.
pub const MAX_DIGITS: usize = 300;

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    /// With its suffix, which may be empty.
    Int(BigInt, Radix, Name),
    /// Its digits, as `str::parse` takes them, and its suffix.
    Float(String, Name),
    Char(char),
    Byte(u8),
    Str(String),
    Bytes(Vec<u8>),
    CStr,
}

pub enum Mistake {
    Invalid,
    TooLong,
}

pub fn parse(text: Name) -> Result<Literal, Mistake> {
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return number(text);
    }
    quoted(text).ok_or(Mistake::Invalid)
}

/// The value of a string literal.
pub fn string(text: Name) -> Option<String> {
    if let Literal::Str(value) = quoted(text)? { Some(value) } else { None }
}

fn number(text: Name) -> Result<Literal, Mistake> {
    let (radix, body) = match text.get(..2) {
        Some("0x") => (16, &text[2..]),
        Some("0o") => (8, &text[2..]),
        Some("0b") => (2, &text[2..]),
        _ => (10, text),
    };
    let is_part = |byte: u8| match byte {
        b'0'..=b'9' | b'_' => true,
        b'.' | b'e' | b'E' | b'+' | b'-' if radix == 10 => true,
        _ => radix == 16 && byte.is_ascii_hexdigit(),
    };
    let (digits, suffix) = body.split_at(body.bytes().position(|byte| !is_part(byte)).unwrap_or(body.len()));
    let digits = digits.replace('_', "");
    if radix == 10 && (suffix.starts_with('f') || !digits.bytes().all(|byte| byte.is_ascii_digit())) {
        return digits.parse::<f64>().map(|_| Literal::Float(digits, suffix)).map_err(|_| Mistake::Invalid);
    } else if digits.len() > MAX_DIGITS {
        return Err(Mistake::TooLong);
    }
    let value = match u64::from_str_radix(&digits, radix) {
        Ok(small) => small.into(),
        Err(_) => BigInt::parse_bytes(digits.as_bytes(), radix).ok_or(Mistake::Invalid)?,
    };
    Ok(Literal::Int(value, if radix == 10 { Radix::Decimal } else { Radix::Hex }, suffix))
}

fn quoted(text: Name) -> Option<Literal> {
    let open = text.find(['"', '\''])?;
    let quote = char::from(text.as_bytes()[open]);
    let body = text.get(open + 1..text.rfind(quote)?)?;
    Some(match (text[..open].trim_end_matches('#'), quote) {
        ("", '\'') => Literal::Char(escaper::unescape_char(body).ok()?),
        ("b", '\'') => Literal::Byte(escaper::unescape_byte(body).ok()?),
        ("", _) => Literal::Str(gather(|add| escaper::unescape_str(body, |_, unit| add(unit)))?.into_iter().collect()),
        ("b", _) => Literal::Bytes(gather(|add| escaper::unescape_byte_str(body, |_, unit| add(unit)))?),
        ("r", _) => Literal::Str(body.to_owned()),
        ("br", _) => Literal::Bytes(body.into()),
        _ => Literal::CStr,
    })
}

type Unit<T> = Result<T, escaper::EscapeError>;

fn gather<T>(unescape: impl FnOnce(&mut dyn FnMut(Unit<T>))) -> Option<Vec<T>> {
    let (mut units, mut valid) = (Vec::new(), true);
    unescape(&mut |unit| match unit {
        Ok(unit) => units.push(unit),
        Err(error) => valid &= !error.is_fatal(),
    });
    valid.then_some(units)
}
