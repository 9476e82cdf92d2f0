//! The methods of machine integers.

use super::Owner::{Int, Signed, Unsigned};
use super::{Call, Method, assert, function, method, unary};
use crate::lower::{Lowerer, cast, fits, index, literal, record};
use stipula_ir::BinaryOp::{self, *};
use stipula_ir::CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
use stipula_ir::Overflow::{self, Never, Saturate, Wrap};
use stipula_ir::UnaryOp::{Abs, CountOnes, LeadingZeros, TrailingZeros};
use stipula_ir::{CheckKind, Expr, ExprKind, IntTy, Ty, UnaryOp};

const UNARY: &str = "fn(T) -> T";
const BINARY: &str = "fn(T, T) -> T";
const BY_COUNT: &str = "fn(T, u32) -> T";
const COUNT: &str = "fn(T) -> u32";
const CHECKED: &str = "fn(T, T) -> Option<T>";
const CHECKED_BY_COUNT: &str = "fn(T, u32) -> Option<T>";
const OVERFLOWING: &str = "fn(T, T) -> (T, bool)";
const OVERFLOWING_BY_COUNT: &str = "fn(T, u32) -> (T, bool)";

pub(super) const TABLE: &[Method] = &[
    method(Int, "min", BINARY, |l, c| plain(l, c, Min)),
    method(Int, "max", BINARY, |l, c| plain(l, c, Max)),
    method(Int, "clamp", "fn(T, T, T) -> T", clamp),
    method(Int, "pow", BY_COUNT, |l, c| plain(l, c, Pow)),
    method(Int, "div_euclid", BINARY, |l, c| plain(l, c, DivEuclid)),
    method(Int, "rem_euclid", BINARY, |l, c| plain(l, c, RemEuclid)),
    method(Int, "abs_diff", "fn(T, T) -> Unsigned", abs_diff),
    method(Int, "ilog2", COUNT, ilog2),
    method(Signed, "abs", UNARY, abs),
    method(Signed, "unsigned_abs", "fn(T) -> Unsigned", |_, c| c.unary(Abs)),
    method(Signed, "signum", UNARY, signum),
    method(Signed, "is_negative", "fn(T) -> bool", |_, c| c.first().compare(Lt, &literal(0, c.first()))),
    method(Signed, "is_positive", "fn(T) -> bool", |_, c| c.first().compare(Gt, &literal(0, c.first()))),
    method(Signed, "cast_unsigned", "fn(T) -> Unsigned", |_, c| cast(Wrap, c.first(), &c.ty)),
    method(Unsigned, "cast_signed", "fn(T) -> Signed", |_, c| cast(Wrap, c.first(), &c.ty)),
    method(Unsigned, "div_ceil", BINARY, div_ceil),
    method(Unsigned, "midpoint", BINARY, midpoint),
    method(Unsigned, "next_multiple_of", BINARY, next_multiple_of),
    method(Unsigned, "is_multiple_of", "fn(T, T) -> bool", is_multiple_of),
    method(Unsigned, "is_power_of_two", "fn(T) -> bool", |_, c| c.unary(UnaryOp::IsPowerOfTwo)),
    method(Unsigned, "next_power_of_two", UNARY, next_power_of_two),
    method(Int, "rotate_left", BY_COUNT, |_, c| c.first().binary(RotateLeft, Never, &c.args[1])),
    method(Int, "rotate_right", BY_COUNT, |_, c| c.first().binary(RotateRight, Never, &c.args[1])),
    method(Int, "count_ones", COUNT, |_, c| c.unary(CountOnes)),
    method(Int, "count_zeros", COUNT, |l, c| unary(CountOnes, &l.invert(c.first()), &c.ty)),
    method(Int, "leading_zeros", COUNT, |_, c| c.unary(LeadingZeros)),
    method(Int, "leading_ones", COUNT, |l, c| unary(LeadingZeros, &l.invert(c.first()), &c.ty)),
    method(Int, "trailing_zeros", COUNT, |_, c| c.unary(TrailingZeros)),
    method(Int, "trailing_ones", COUNT, |l, c| unary(TrailingZeros, &l.invert(c.first()), &c.ty)),
    method(Int, "swap_bytes", UNARY, |_, c| c.unary(UnaryOp::SwapBytes)),
    method(Int, "reverse_bits", UNARY, |_, c| c.unary(UnaryOp::ReverseBits)),
    method(Int, "to_le_bytes", "fn(T) -> Bytes", |l, c| to_bytes(l, c.first(), &c.ty, false)),
    method(Int, "to_be_bytes", "fn(T) -> Bytes", |l, c| to_bytes(l, c.first(), &c.ty, true)),
    function(Int, "from_le_bytes", "fn(Bytes) -> T", |l, c| from_bytes(l, c.first(), &c.ty, false)),
    function(Int, "from_be_bytes", "fn(Bytes) -> T", |l, c| from_bytes(l, c.first(), &c.ty, true)),
    method(Int, "wrapping_add", BINARY, |l, c| wrapping(l, c, Add)),
    method(Int, "wrapping_sub", BINARY, |l, c| wrapping(l, c, Sub)),
    method(Int, "wrapping_mul", BINARY, |l, c| wrapping(l, c, Mul)),
    method(Int, "wrapping_div", BINARY, |l, c| wrapping(l, c, Div)),
    method(Int, "wrapping_rem", BINARY, |l, c| wrapping(l, c, Rem)),
    method(Int, "wrapping_div_euclid", BINARY, |l, c| wrapping(l, c, DivEuclid)),
    method(Int, "wrapping_rem_euclid", BINARY, |l, c| wrapping(l, c, RemEuclid)),
    method(Int, "wrapping_shl", BY_COUNT, |l, c| wrapping(l, c, Shl)),
    method(Int, "wrapping_shr", BY_COUNT, |l, c| wrapping(l, c, Shr)),
    method(Int, "wrapping_pow", BY_COUNT, |l, c| wrapping(l, c, Pow)),
    method(Int, "wrapping_neg", UNARY, |l, c| wrapping(l, &negation(c), Sub)),
    method(Signed, "wrapping_abs", UNARY, |_, c| magnitude(c.first(), Wrap)),
    method(Unsigned, "wrapping_add_signed", "fn(T, Signed) -> T", |_, c| add_signed(c, Wrap)),
    method(Signed, "wrapping_add_unsigned", "fn(T, Unsigned) -> T", |_, c| mixed(c, Add).1),
    method(Signed, "wrapping_sub_unsigned", "fn(T, Unsigned) -> T", |_, c| mixed(c, Sub).1),
    method(Int, "saturating_add", BINARY, |_, c| saturating(c, Add)),
    method(Int, "saturating_sub", BINARY, |_, c| saturating(c, Sub)),
    method(Int, "saturating_mul", BINARY, |_, c| saturating(c, Mul)),
    method(Int, "saturating_div", BINARY, |l, c| divided(l, c, Div, Saturate)),
    method(Int, "saturating_pow", BY_COUNT, |_, c| saturating(c, Pow)),
    method(Signed, "saturating_neg", UNARY, |_, c| saturating(&negation(c), Sub)),
    method(Signed, "saturating_abs", UNARY, |_, c| magnitude(c.first(), Saturate)),
    method(Unsigned, "saturating_add_signed", "fn(T, Signed) -> T", |_, c| add_signed(c, Saturate)),
    method(Signed, "saturating_add_unsigned", "fn(T, Unsigned) -> T", |_, c| saturating_mixed(c, Add)),
    method(Signed, "saturating_sub_unsigned", "fn(T, Unsigned) -> T", |_, c| saturating_mixed(c, Sub)),
    method(Int, "checked_add", CHECKED, |l, c| checked(l, c, Add)),
    method(Int, "checked_sub", CHECKED, |l, c| checked(l, c, Sub)),
    method(Int, "checked_mul", CHECKED, |l, c| checked(l, c, Mul)),
    method(Int, "checked_div", CHECKED, |l, c| checked(l, c, Div)),
    method(Int, "checked_rem", CHECKED, |l, c| checked(l, c, Rem)),
    method(Int, "checked_div_euclid", CHECKED, |l, c| checked(l, c, DivEuclid)),
    method(Int, "checked_rem_euclid", CHECKED, |l, c| checked(l, c, RemEuclid)),
    method(Int, "checked_shl", CHECKED_BY_COUNT, |l, c| checked(l, c, Shl)),
    method(Int, "checked_shr", CHECKED_BY_COUNT, |l, c| checked(l, c, Shr)),
    method(Int, "checked_pow", CHECKED_BY_COUNT, |l, c| checked(l, c, Pow)),
    method(Int, "checked_neg", "fn(T) -> Option<T>", |l, c| checked(l, &negation(c), Sub)),
    method(Signed, "checked_abs", "fn(T) -> Option<T>", |l, c| {
        c.optional(l, &has_abs(c.first()), unary(Abs, c.first(), &c.first().ty))
    }),
    method(Unsigned, "checked_add_signed", "fn(T, Signed) -> Option<T>", |l, c| {
        c.optional(l, &fits(&c.first().exact(Add, &c.args[1]), int(c.first())), add_signed(c, Wrap))
    }),
    method(Signed, "checked_add_unsigned", "fn(T, Unsigned) -> Option<T>", |l, c| checked_mixed(l, c, Add)),
    method(Signed, "checked_sub_unsigned", "fn(T, Unsigned) -> Option<T>", |l, c| checked_mixed(l, c, Sub)),
    method(Int, "checked_ilog2", "fn(T) -> Option<u32>", |l, c| {
        c.optional(l, &c.first().compare(Gt, &literal(0, c.first())), highest_bit(c.first()))
    }),
    method(Unsigned, "checked_next_power_of_two", "fn(T) -> Option<T>", |l, c| {
        let (exists, power) = power_above(c.first());
        c.optional(l, &exists, power)
    }),
    method(Unsigned, "checked_next_multiple_of", CHECKED, |l, c| {
        let (exists, multiple) = multiple_above(c);
        c.optional(l, &c.args[1].compare(Ne, &literal(0, c.first())).and(&exists), multiple)
    }),
    method(Int, "overflowing_add", OVERFLOWING, |l, c| overflowing(l, c, Add)),
    method(Int, "overflowing_sub", OVERFLOWING, |l, c| overflowing(l, c, Sub)),
    method(Int, "overflowing_mul", OVERFLOWING, |l, c| overflowing(l, c, Mul)),
    method(Int, "overflowing_div", OVERFLOWING, |l, c| overflowing(l, c, Div)),
    method(Int, "overflowing_rem", OVERFLOWING, |l, c| overflowing(l, c, Rem)),
    method(Int, "overflowing_div_euclid", OVERFLOWING, |l, c| overflowing(l, c, DivEuclid)),
    method(Int, "overflowing_rem_euclid", OVERFLOWING, |l, c| overflowing(l, c, RemEuclid)),
    method(Unsigned, "overflowing_add_signed", "fn(T, Signed) -> (T, bool)", |_, c| overflowing_mixed(c, Add)),
    method(Signed, "overflowing_add_unsigned", "fn(T, Unsigned) -> (T, bool)", |_, c| overflowing_mixed(c, Add)),
    method(Signed, "overflowing_sub_unsigned", "fn(T, Unsigned) -> (T, bool)", |_, c| overflowing_mixed(c, Sub)),
    method(Int, "overflowing_shl", OVERFLOWING_BY_COUNT, |l, c| overflowing(l, c, Shl)),
    method(Int, "overflowing_shr", OVERFLOWING_BY_COUNT, |l, c| overflowing(l, c, Shr)),
    method(Int, "overflowing_pow", OVERFLOWING_BY_COUNT, |l, c| overflowing(l, c, Pow)),
    method(Int, "overflowing_neg", "fn(T) -> (T, bool)", |l, c| overflowing(l, &negation(c), Sub)),
    method(Signed, "overflowing_abs", "fn(T) -> (T, bool)", |_, c| {
        record(&c.ty, 0, [magnitude(c.first(), Wrap), has_abs(c.first()).negated()])
    }),
];

/// The type of an operand that the signature makes a machine integer.
fn int(value: &Expr) -> IntTy {
    value.ty.int().unwrap_or(IntTy::I32)
}

fn unsigned(value: &Expr) -> Ty {
    Ty::Int(IntTy { signed: false, ..int(value) })
}

/// The same call with `0` before its operand.
fn negation(call: &Call) -> Call {
    Call { args: vec![literal(0, call.first()), call.first().clone()], span: None, ty: call.ty.clone() }
}

pub(super) fn plain(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    lowerer.arith(op, call.first(), &call.args[1], &call.ty)
}

fn saturating(call: &Call, op: BinaryOp) -> Expr {
    call.first().binary(op, Saturate, &call.args[1])
}

fn wrapping(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    let [left, right] = call.args();
    match op {
        Div | Rem | DivEuclid | RemEuclid => divided(lowerer, call, op, Wrap),
        Shl | Shr => {
            let amount = right.binary(BitAnd, Never, &literal(int(left).bits - 1, right));
            left.binary(op, if op == Shl { Wrap } else { Never }, &amount)
        }
        _ => left.binary(op, Wrap, right),
    }
}

/// A division that traps on 0 alone. `overflow` says what `MIN / -1` gives.
fn divided(lowerer: &mut Lowerer, call: &Call, op: BinaryOp, overflow: Overflow) -> Expr {
    let [left, right] = call.args();
    lowerer.require_divisor(right);
    let result = left.binary(op, Never, right);
    let Some((_, fits)) = lowerer.premise(op, left, right, int(left)) else { return result };
    let zero = literal(0, left);
    fits.select(&result, &if matches!(op, Div | DivEuclid) { zero.binary(Sub, overflow, left) } else { zero })
}

/// Whether the operation keeps its mathematical result.
fn is_exact(lowerer: &Lowerer, call: &Call, op: BinaryOp) -> Expr {
    let [left, right] = call.args();
    lowerer.premise(op, left, right, int(left)).map_or(Expr::bool(true), |(_, condition)| condition)
}

fn checked(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    let [left, right] = call.args();
    let mut valid = is_exact(lowerer, call, op);
    if matches!(op, Div | Rem | DivEuclid | RemEuclid) {
        valid = right.compare(Ne, &literal(0, right)).and(&valid);
    }
    call.optional(lowerer, &valid, left.binary(op, if op == Shl { Wrap } else { Never }, right))
}

fn overflowing(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    record(&call.ty, 0, [wrapping(lowerer, call, op), is_exact(lowerer, call, op).negated()])
}

fn add_signed(call: &Call, overflow: Overflow) -> Expr {
    let [left, right] = call.args();
    let size = unary(Abs, right, &left.ty);
    right.compare(Ge, &literal(0, right)).select(&left.binary(Add, overflow, &size), &left.binary(Sub, overflow, &size))
}

/// For operands that differ in signedness: whether the result fits, and its wrapped value.
fn mixed(call: &Call, op: BinaryOp) -> (Expr, Expr) {
    let [left, right] = call.args();
    (fits(&left.exact(op, right), int(left)), left.binary(op, Wrap, &cast(Wrap, right, &left.ty)))
}

fn checked_mixed(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    let (fits, wrapped) = mixed(call, op);
    call.optional(lowerer, &fits, wrapped)
}

fn overflowing_mixed(call: &Call, op: BinaryOp) -> Expr {
    let (fits, wrapped) = mixed(call, op);
    record(&call.ty, 0, [wrapped, fits.negated()])
}

/// The second operand is unsigned, so the result can leave the range at one end alone.
fn saturating_mixed(call: &Call, op: BinaryOp) -> Expr {
    let ((fits, wrapped), own) = (mixed(call, op), int(call.first()));
    fits.select(&wrapped, &literal(if op == Add { own.max_value() } else { own.min_value() }, call.first()))
}

fn clamp(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let [value, low, high] = call.args();
    assert(lowerer, low.compare(Le, high), "the lower bound of `clamp` is above the upper");
    let raised = lowerer.arith(Max, value, low, &call.ty);
    lowerer.arith(Min, &raised, high, &call.ty)
}

fn has_abs(value: &Expr) -> Expr {
    value.compare(Ne, &literal(int(value).min_value(), value))
}

fn abs(lowerer: &mut Lowerer, call: &Call) -> Expr {
    if call.ty != Ty::Exact {
        lowerer.require(CheckKind::Overflow, has_abs(call.first()), None);
    }
    call.unary(Abs)
}

fn magnitude(value: &Expr, overflow: Overflow) -> Expr {
    cast(overflow, &unary(Abs, value, &unsigned(value)), &value.ty)
}

fn abs_diff(_: &mut Lowerer, call: &Call) -> Expr {
    let [left, right] = call.args();
    if call.ty == Ty::Exact {
        return unary(Abs, &left.exact(Sub, right), &Ty::Exact);
    }
    let own = int(left);
    if own.signed && own.bits < 128 {
        let wide = Ty::Int(IntTy::new(true, (2 * own.bits).max(32)));
        let difference = cast(Never, left, &wide).binary(Sub, Never, &cast(Never, right, &wide));
        return cast(Never, &unary(Abs, &difference, &wide), &call.ty);
    }
    let [most, least] = [Max, Min].map(|op| cast(Wrap, &left.binary(op, Never, right), &call.ty));
    most.binary(Sub, if own.signed { Wrap } else { Never }, &least)
}

fn signum(_: &mut Lowerer, call: &Call) -> Expr {
    let value = cast(Never, call.first(), &call.ty);
    value.binary(Max, Never, &literal(-1, &value)).binary(Min, Never, &literal(1, &value))
}

fn div_ceil(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let [left, right] = call.args();
    lowerer.require_divisor(right);
    if call.ty == Ty::Exact {
        let zero = Expr::int(0, Ty::Exact);
        let rounded_up = zero.exact(Sub, &zero.exact(Sub, left).exact(DivEuclid, right));
        let positive = right.compare(Gt, &zero);
        return if right.ty.int().is_some_and(|int| !int.signed) || right.as_int().is_some_and(|by| *by > 0.into()) {
            rounded_up
        } else {
            positive.select(&rounded_up, &left.exact(DivEuclid, right))
        };
    }
    let uneven = left.binary(Rem, Never, right).compare(Ne, &literal(0, left));
    left.binary(Div, Never, right).binary(Add, Never, &cast(Never, &uneven, &left.ty))
}

fn midpoint(_: &mut Lowerer, call: &Call) -> Expr {
    let [least, most] = [Min, Max].map(|op| call.first().binary(op, Never, &call.args[1]));
    least.binary(Add, Never, &most.binary(Sub, Never, &least).binary(Div, Never, &literal(2, &least)))
}

/// Whether the next multiple of the second operand, which is not 0, fits; and that multiple.
fn multiple_above(call: &Call) -> (Expr, Expr) {
    let [value, unit] = call.args();
    let (over, zero) = (value.binary(Rem, Never, unit), literal(0, value));
    let missing = over.compare(Eq, &zero).select(&zero, &unit.binary(Sub, Never, &over));
    (fits(&value.exact(Add, &missing), int(value)), value.binary(Add, Never, &missing))
}

fn next_multiple_of(lowerer: &mut Lowerer, call: &Call) -> Expr {
    lowerer.require_divisor(&call.args[1]);
    let (exists, multiple) = multiple_above(call);
    lowerer.require(CheckKind::Overflow, exists, None);
    multiple
}

fn is_multiple_of(_: &mut Lowerer, call: &Call) -> Expr {
    let [value, unit] = call.args();
    let zero = literal(0, value);
    let over = if value.ty == unit.ty { value.binary(Rem, Never, unit) } else { value.exact(Rem, unit) };
    match unit.as_int() {
        Some(known) if *known != 0.into() => over.compare(Eq, &zero),
        _ => unit.compare(Eq, &zero).select(&value.compare(Eq, &zero), &over.compare(Eq, &zero)),
    }
}

/// How many bits a value that is not negative needs.
fn bit_length(value: &Expr) -> Expr {
    let zeros = unary(LeadingZeros, value, &Ty::Int(IntTy::U32));
    literal(int(value).bits, &zeros).binary(Sub, Never, &zeros)
}

fn ilog2(lowerer: &mut Lowerer, call: &Call) -> Expr {
    assert(lowerer, call.first().compare(Gt, &literal(0, call.first())), "the logarithm of a number below 1");
    highest_bit(call.first())
}

fn highest_bit(value: &Expr) -> Expr {
    let length = bit_length(value);
    length.binary(Sub, Never, &literal(1, &length))
}

/// Whether the next power of two fits, and that power.
fn power_above(value: &Expr) -> (Expr, Expr) {
    let one = literal(1, value);
    let greatest = literal((int(value).max_value() >> 1u32) + 1, value);
    let power = one.binary(Shl, Wrap, &bit_length(&value.binary(Sub, Never, &one)));
    (value.compare(Le, &greatest), value.compare(Le, &one).select(&one, &power))
}

fn next_power_of_two(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (exists, power) = power_above(call.first());
    lowerer.require(CheckKind::Overflow, exists, None);
    power
}

/// The shift that brings each byte of an integer to its place, in the order of the array.
fn byte_shifts(int: IntTy, big_endian: bool) -> impl Iterator<Item = Option<Expr>> {
    let shifts = (0..int.bits / 8).map(move |nth| if big_endian { int.bits - 8 - 8 * nth } else { 8 * nth });
    shifts.map(|shift| (shift > 0).then(|| Expr::int(shift, Ty::Int(IntTy::U32))))
}

/// A value that is cheap to read once for each byte.
fn simple(lowerer: &mut Lowerer, name: &str, value: Expr) -> Expr {
    let is_simple = value.is_place() || matches!(value.kind, ExprKind::Int(..) | ExprKind::Array(_));
    if is_simple || lowerer.in_clause() { value } else { lowerer.store(name, value) }
}

pub(super) fn to_bytes(lowerer: &mut Lowerer, value: &Expr, array: &Ty, big_endian: bool) -> Expr {
    let bits = cast(Wrap, value, &unsigned(value));
    let bits = simple(lowerer, "word", bits);
    let byte = |shift: Option<Expr>| -> Expr {
        cast(Wrap, &shift.map_or(bits.clone(), |shift| bits.binary(Shr, Never, &shift)), &Ty::Int(IntTy::U8))
    };
    Expr::new(ExprKind::Array(byte_shifts(int(value), big_endian).map(byte).collect()), array.clone())
}

pub(super) fn from_bytes(lowerer: &mut Lowerer, bytes: &Expr, ty: &Ty, big_endian: bool) -> Expr {
    let own = ty.int().unwrap_or(IntTy::U8);
    let bytes = simple(lowerer, "bytes", bytes.clone());
    let parts = byte_shifts(own, big_endian).enumerate().map(|(nth, shift)| {
        let byte =
            cast(Never, &index(&bytes, &Expr::int(nth, lowerer.usize())), &Ty::Int(IntTy { signed: false, ..own }));
        shift.map_or(byte.clone(), |shift| byte.binary(Shl, Wrap, &shift))
    });
    let word = parts.reduce(|word, part| word.binary(BitOr, Never, &part));
    word.map_or(bytes, |word| cast(Wrap, &word, ty))
}
