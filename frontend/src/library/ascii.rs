//! What `u8` and `char` know of ASCII.

use super::Table;
use crate::lower::{cast, literal};
use stipula_ir::CompareOp::{Eq, Ge, Le, Lt};
use stipula_ir::Overflow::Never;
use stipula_ir::{BinaryOp, Expr, ExprKind, IntTy, Radix, Ty};

const U32: Ty = Ty::Int(IntTy::U32);

pub(super) const TABLE: Table = &[
    ("is_ascii", |_, c| c.target().compare(Lt, &literal(0x80, &c.target()))),
    ("is_ascii_digit", |_, c| among(&c.target(), b"09")),
    ("is_ascii_hexdigit", |_, c| among(&c.target(), b"09AFaf")),
    ("is_ascii_alphabetic", |_, c| among(&c.target(), b"AZaz")),
    ("is_ascii_alphanumeric", |_, c| among(&c.target(), b"09AZaz")),
    ("is_ascii_uppercase", |_, c| among(&c.target(), b"AZ")),
    ("is_ascii_lowercase", |_, c| among(&c.target(), b"az")),
    ("is_ascii_punctuation", |_, c| among(&c.target(), b"!/:@[`{~")),
    ("is_ascii_graphic", |_, c| among(&c.target(), b"!~")),
    ("is_ascii_whitespace", |_, c| among(&c.target(), b"  \t\n\x0C\r")),
    ("is_ascii_control", |_, c| among(&c.target(), b"\0\x1F\x7F\x7F")),
    ("to_ascii_uppercase", |_, c| recase(&c.target(), b"az", BinaryOp::Sub)),
    ("to_ascii_lowercase", |_, c| lowercase(&c.target())),
    ("eq_ignore_ascii_case", |_, c| lowercase(&c.target()).compare(Eq, &lowercase(&c.args[1].pointee()))),
];

fn character(byte: u8, like: &Expr) -> Expr {
    Expr::new(ExprKind::Int(byte.into(), Radix::Character), like.ty.clone())
}

/// Whether `value` lies in one of the ranges, each given by its first and last byte.
fn among(value: &Expr, ranges: &[u8]) -> Expr {
    ranges.chunks(2).fold(Expr::bool(false), |any, range| {
        let [first, last] = [range[0], range[1]].map(|byte| character(byte, value));
        any.or(&match range {
            [low, high] if low == high => value.compare(Eq, &first),
            [0, _] => value.compare(Le, &last),
            _ => value.compare(Ge, &first).and(&value.compare(Le, &last)),
        })
    })
}

fn recase(value: &Expr, letters: &[u8], op: BinaryOp) -> Expr {
    let number = if value.ty == Ty::Char { cast(Never, value, &U32) } else { value.clone() };
    among(value, letters).select(&cast(Never, &number.binary(op, Never, &literal(32, &number)), &value.ty), value)
}

fn lowercase(value: &Expr) -> Expr {
    recase(value, b"AZ", BinaryOp::Add)
}
