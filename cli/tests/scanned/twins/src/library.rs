//! Parts of the library, and arguments that must be made of it.

use std::borrow::Cow;
use std::char;
use std::ops::RangeBounds;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

pub fn safe_date(secs: u32) -> u64 {
    (UNIX_EPOCH + Duration::from_secs(secs.into())).duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

pub fn panics_date(secs: u64) -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(secs)
}

pub fn panics_before_the_epoch(time: SystemTime) -> Duration {
    time.duration_since(UNIX_EPOCH).unwrap()
}

pub fn safe_wait(start: Instant) -> Duration {
    Instant::now() - start
}

pub fn unsure_deadline(start: Instant, wait: Duration) -> Instant {
    start + wait
}

pub fn safe_joined(words: &[Cow<[u8]>]) -> Vec<u8> {
    if words.len() == 0 { words.join(&b' ') } else { Vec::new() }
}

pub fn safe_past_the_module(letter: char) -> bool {
    char::is_whitespace(letter)
}

pub fn safe_escaped(text: &str, byte: u8) -> bool {
    text.escape_debug().next().is_some() && std::ascii::escape_default(byte).len() > 1
}

pub struct Padded([u8; 8 - size_of::<std::ptr::NonNull<u8>>() / 2], u8);

pub fn safe_padded(own: &Padded) -> usize {
    own.0.len() + size_of::<Padded>().min(9)
}

pub fn panics_by_a_size() -> usize {
    size_of::<Option<std::num::NonZeroU8>>() - 2
}

pub fn panics_in_a_range(range: impl RangeBounds<u8>) {
    assert!(range.contains(&3));
}

pub fn panics_on_a_word<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<u8> {
    Some(words.next()?.as_bytes()[0])
}

pub fn panics_converting(number: impl Into<u32>) -> u32 {
    number.into() + 1
}

#[derive(Default)]
pub struct Lines {
    pub count: u8,
    is_open: bool,
}

pub fn panics_by_a_public_field(lines: &Lines) -> u8 {
    lines.count + 1 + u8::from(lines.is_open)
}

/// It takes a text such as `"Wed, 21 Oct: 7"`, whose start has the sum that is asked for.
pub fn panics_past_a_checksum(text: &str) -> Option<u8> {
    let (start, number) = text.split_at_checked(13)?;
    let sum = start.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31) ^ u32::from(byte));
    (sum == 0xae320aa7).then(|| Some(number.parse::<u8>().ok()? + 1))?
}

pub fn safe_mantissa(bits: u32) -> u32 {
    bits >> (32 - core::f32::MANTISSA_DIGITS) >> (core::f64::MAX_EXP - 1000)
}

pub trait Sink {}

impl Sink for [u8] {}

impl Sink for u8 {}

/// No call can take a `[u8]`, which must not keep the other calls from being made.
pub fn panics_beside_what_has_no_size(_: impl Sink, secs: u64) -> Instant {
    Instant::now() + Duration::from_secs(secs)
}
