//! Each function's name starts with its verdict, which is model-labelled. An `unsure_` one can panic, by whatever verdict.
#![doc = include_str!("../about.md")]
#![forbid(unused_must_use)]

use core::fmt;

pub mod gaps;

pub fn panics_at(items: &[u8], at: usize) -> u8 {
    items[at]
}

/// A public function's open check is no fault of a caller that cannot fail it.
pub fn safe_first(items: &[u8]) -> u8 {
    if items.is_empty() { 0 } else { panics_at(items, 0) }
}

pub fn panics_second(items: &[u8]) -> u8 {
    if items.is_empty() { 0 } else { panics_at(items, 1) }
}

pub(crate) fn safe_by_its_callers(total: u32, parts: u32) -> u32 {
    total / parts
}

pub fn safe_half(total: u32) -> u32 {
    safe_by_its_callers(total, 2)
}

fn panics_by_its_caller(level: u16) -> u16 {
    level - 172
}

pub fn panics_through_a_helper(level: u16) -> u16 {
    panics_by_its_caller(level)
}

fn open_and_never_called(level: u16) -> u16 {
    level - 1
}

const fn safe_in_a_constant(bits: u32) -> u32 {
    1 << bits
}

pub const MASK: u32 = safe_in_a_constant(4);

/// # Panics
///
/// If `parts` is 0.
pub fn panics_as_documented(total: u32, parts: u32) -> u32 {
    total / parts
}

/// This function does not panic.
pub fn panics_despite_its_docs(total: u32) -> u32 {
    total + 1
}

pub fn panics_on_long_input(bytes: &[u8]) -> u16 {
    let mut count = 0u16;
    for byte in bytes {
        count += u16::from(*byte & 31);
    }
    count
}

pub fn panics_on_a_header(packet: &[u8]) -> u8 {
    let mut at = 0;
    while at < packet.len() && packet[at] == 0x7e {
        at += 1;
    }
    if at == 2 && packet.len() > 6 && packet[2] == 0xa5 && packet[3] == 0x5a { packet[usize::from(packet[4])] } else { 0 }
}

pub struct Stack {
    slots: [u8; 4],
    len: usize,
}

impl Stack {
    pub fn safe_new() -> Stack {
        Stack { slots: [0; 4], len: 0 }
    }

    pub fn panics_when_full(&mut self, value: u8) {
        self.slots[self.len] = value;
        self.len += 1;
    }
}

impl fmt::Display for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.slots[self.len - 1])
    }
}

pub fn unsure_by_a_captured_operand(stack: &Stack, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{{{stack}}}")
}

pub fn safe_to_format(count: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{count} {}", count / 2)
}

pub fn unsure_by_a_width(width: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{:width$}", 1)
}

pub struct Packet<T>(T);

impl<T: AsRef<[u8]>> Packet<T> {
    pub fn safe_wrap(buffer: T) -> Packet<T> {
        Packet(buffer)
    }

    pub fn panics_kind(&self) -> u8 {
        self.0.as_ref()[1]
    }

    /// Another type's `as_ref` could answer differently the second time.
    pub fn safe_for_slices(&self) -> u8 {
        if self.0.as_ref().is_empty() { 0 } else { self.0.as_ref()[0] }
    }
}

pub fn open_for_one_length<const N: usize>(table: [u8; N]) -> u8 {
    if N == 77 { table[N] } else { 0 }
}

pub fn safe_unless_the_caller_panics(mut next: impl FnMut() -> u8) -> u16 {
    u16::from(next()) + u16::from(next())
}

pub fn unsure_by_its_closure() -> impl Fn(u8) -> u8 {
    |value| value + 1
}

#[cfg_attr(stipula, requires(at < items.len()))]
pub fn safe_by_its_contract(items: &[u8], at: usize) -> u8 {
    items[at]
}

pub fn unsure_by_a_broken_contract(items: &[u8]) -> u8 {
    safe_by_its_contract(items, 3)
}

#[cfg(feature = "extra")]
pub fn safe_with_a_feature() {}

#[test]
fn a_test_has_no_verdict() {}
