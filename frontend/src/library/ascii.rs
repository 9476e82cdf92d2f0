//! What `u8` and `char` know of ASCII, and the other methods of `char`.

use super::Owner::{Char, U8};
use super::{Call, Method, assert, function, method};
use crate::lower::{Lowerer, cast, literal};
use stipula_ir::CompareOp::{Eq, Ge, Gt, Le, Lt};
use stipula_ir::Overflow::Never;
use stipula_ir::{BinaryOp, Expr, ExprKind, IntTy, Radix, Ty};

const U32: Ty = Ty::Int(IntTy::U32);

/// Each entry once for `u8` and once for `char`, then those of `char` alone.
macro_rules! table {
    ($($name:literal $signature:literal $lowering:expr;)* => $($rest:expr,)*) => {
        &[$(method(U8, $name, $signature, $lowering), method(Char, $name, $signature, $lowering),)* $($rest),*]
    };
}

pub(super) const TABLE: &[Method] = table! {
    "is_ascii" "fn(T) -> bool" |_, c| c.first().compare(Lt, &literal(0x80, c.first()));
    "is_ascii_digit" "fn(T) -> bool" |_, c| among(c.first(), b"09");
    "is_ascii_hexdigit" "fn(T) -> bool" |_, c| among(c.first(), b"09AFaf");
    "is_ascii_alphabetic" "fn(T) -> bool" |_, c| among(c.first(), b"AZaz");
    "is_ascii_alphanumeric" "fn(T) -> bool" |_, c| among(c.first(), b"09AZaz");
    "is_ascii_uppercase" "fn(T) -> bool" |_, c| among(c.first(), b"AZ");
    "is_ascii_lowercase" "fn(T) -> bool" |_, c| among(c.first(), b"az");
    "is_ascii_punctuation" "fn(T) -> bool" |_, c| among(c.first(), b"!/:@[`{~");
    "is_ascii_graphic" "fn(T) -> bool" |_, c| among(c.first(), b"!~");
    "is_ascii_whitespace" "fn(T) -> bool" |_, c| among(c.first(), b"  \t\n\x0C\r");
    "is_ascii_control" "fn(T) -> bool" |_, c| among(c.first(), b"\0\x1F\x7F\x7F");
    "to_ascii_uppercase" "fn(T) -> T" |_, c| recase(c.first(), b"az", BinaryOp::Sub);
    "to_ascii_lowercase" "fn(T) -> T" |_, c| lowercase(c.first());
    "eq_ignore_ascii_case" "fn(T, &T) -> bool" |_, c| lowercase(c.first()).compare(Eq, &lowercase(&c.args[1].pointee()));
    =>
    function(Char, "from_u32", "fn(u32) -> Option<T>", |l, c| {
        c.optional(l, &is_scalar_value(c.first()), cast(Never, c.first(), &Ty::Char))
    }),
    method(Char, "len_utf8", "fn(T) -> usize", len_utf8),
    method(Char, "is_digit", "fn(T, u32) -> bool", |l, c| digit(l, c).compare(Lt, &c.args[1])),
    method(Char, "to_digit", "fn(T, u32) -> Option<u32>", |l, c| {
        let digit = digit(l, c);
        c.optional(l, &digit.compare(Lt, &c.args[1]), digit)
    }),
};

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

/// Whether a `u32` is a `char`.
pub(super) fn is_scalar_value(value: &Expr) -> Expr {
    let hex = |number: u32| -> Expr { Expr::new(ExprKind::Int(number.into(), Radix::Hex), U32) };
    value.compare(Lt, &hex(0xD800)).or(&value.compare(Gt, &hex(0xDFFF)).and(&value.compare(Le, &hex(0x10_FFFF))))
}

fn len_utf8(_: &mut Lowerer, call: &Call) -> Expr {
    let len = |bytes: u8| -> Expr { Expr::int(bytes, call.ty.clone()) };
    [(0x80, 1), (0x800, 2), (0x1_0000, 3)].into_iter().rfold(len(4), |longer, (limit, bytes)| {
        call.first().compare(Lt, &literal(limit, call.first())).select(&len(bytes), &longer)
    })
}

/// The value of a character as a digit, or 36 if it is none.
fn digit(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (code, radix) = (cast(Never, call.first(), &U32), &call.args[1]);
    assert(
        lowerer,
        radix.compare(Ge, &literal(2, radix)).and(&radix.compare(Le, &literal(36, radix))),
        "the radix is not in 2..=36",
    );
    [(b"09", 0), (b"AZ", 10), (b"az", 10)].into_iter().rfold(literal(36, &code), |other, (range, first)| {
        among(&code, range).select(&code.binary(BinaryOp::Sub, Never, &literal(range[0] - first, &code)), &other)
    })
}
