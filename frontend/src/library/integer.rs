//! The methods of machine integers.

use super::{Call, Table, assert, unary};
use crate::lower::{Lowerer, cast, fits, index, literal, record};
use stipula_ir::BinaryOp::{self, *};
use stipula_ir::CompareOp::{Eq, Ge, Gt, Le, Lt, Ne};
use stipula_ir::Overflow::{self, Never, Saturate, Wrap};
use stipula_ir::UnaryOp::{Abs, CountOnes, LeadingZeros, TrailingZeros};
use stipula_ir::{CheckKind, Expr, ExprKind, IntTy, Ty, UnaryOp};

pub(super) const TABLE: Table = &[
    ("MIN", |_, c| Expr::int(c.ty.int().map(IntTy::min_value).unwrap_or_default(), c.ty.clone())),
    ("MAX", |_, c| Expr::int(c.ty.int().map(IntTy::max_value).unwrap_or_default(), c.ty.clone())),
    ("BITS", |l, c| Expr::int(l.lowered(&c.types[0]).int().map_or(0, |int| int.bits), c.ty.clone())),
    ("pow", |l, c| plain(l, c, Pow)),
    ("div_euclid", |l, c| plain(l, c, DivEuclid)),
    ("rem_euclid", |l, c| plain(l, c, RemEuclid)),
    ("abs_diff", abs_diff),
    ("ilog2", ilog2),
    ("abs", abs),
    ("unsigned_abs", |_, c| c.unary(Abs)),
    ("signum", signum),
    ("is_negative", |_, c| c.first().compare(Lt, &literal(0, c.first()))),
    ("is_positive", |_, c| c.first().compare(Gt, &literal(0, c.first()))),
    ("cast_unsigned", |_, c| cast(Wrap, c.first(), &c.ty)),
    ("cast_signed", |_, c| cast(Wrap, c.first(), &c.ty)),
    ("div_ceil", div_ceil),
    ("midpoint", midpoint),
    ("next_multiple_of", next_multiple_of),
    ("is_multiple_of", is_multiple_of),
    ("is_power_of_two", |_, c| c.unary(UnaryOp::IsPowerOfTwo)),
    ("next_power_of_two", next_power_of_two),
    ("rotate_left", |_, c| c.first().binary(RotateLeft, Never, &c.args[1])),
    ("rotate_right", |_, c| c.first().binary(RotateRight, Never, &c.args[1])),
    ("count_ones", |_, c| c.unary(CountOnes)),
    ("count_zeros", |l, c| unary(CountOnes, &l.invert(c.first()), &c.ty)),
    ("leading_zeros", |_, c| c.unary(LeadingZeros)),
    ("leading_ones", |l, c| unary(LeadingZeros, &l.invert(c.first()), &c.ty)),
    ("trailing_zeros", |_, c| c.unary(TrailingZeros)),
    ("trailing_ones", |l, c| unary(TrailingZeros, &l.invert(c.first()), &c.ty)),
    ("swap_bytes", |_, c| c.unary(UnaryOp::SwapBytes)),
    ("reverse_bits", |_, c| c.unary(UnaryOp::ReverseBits)),
    ("to_le_bytes", |l, c| to_bytes(l, c.first(), &c.ty, false)),
    ("to_be_bytes", |l, c| to_bytes(l, c.first(), &c.ty, true)),
    ("from_le_bytes", |l, c| from_bytes(l, c.first(), &c.ty, false)),
    ("from_be_bytes", |l, c| from_bytes(l, c.first(), &c.ty, true)),
    ("wrapping_add", |l, c| wrapping(l, c, Add)),
    ("wrapping_sub", |l, c| wrapping(l, c, Sub)),
    ("wrapping_mul", |l, c| wrapping(l, c, Mul)),
    ("wrapping_div", |l, c| wrapping(l, c, Div)),
    ("wrapping_rem", |l, c| wrapping(l, c, Rem)),
    ("wrapping_div_euclid", |l, c| wrapping(l, c, DivEuclid)),
    ("wrapping_rem_euclid", |l, c| wrapping(l, c, RemEuclid)),
    ("wrapping_shl", |l, c| wrapping(l, c, Shl)),
    ("wrapping_shr", |l, c| wrapping(l, c, Shr)),
    ("wrapping_pow", |l, c| wrapping(l, c, Pow)),
    ("wrapping_neg", |l, c| wrapping(l, &negation(c), Sub)),
    ("wrapping_abs", |_, c| magnitude(c.first(), Wrap)),
    ("wrapping_add_signed", |_, c| add_signed(c, Wrap)),
    ("wrapping_add_unsigned", |_, c| mixed(c, Add).1),
    ("wrapping_sub_unsigned", |_, c| mixed(c, Sub).1),
    ("saturating_add", |_, c| saturating(c, Add)),
    ("saturating_sub", |_, c| saturating(c, Sub)),
    ("saturating_mul", |_, c| saturating(c, Mul)),
    ("saturating_div", |l, c| divided(l, c, Div, Saturate)),
    ("saturating_pow", |_, c| saturating(c, Pow)),
    ("saturating_neg", |_, c| saturating(&negation(c), Sub)),
    ("saturating_abs", |_, c| magnitude(c.first(), Saturate)),
    ("saturating_add_signed", |_, c| add_signed(c, Saturate)),
    ("saturating_add_unsigned", |_, c| saturating_mixed(c, Add)),
    ("saturating_sub_unsigned", |_, c| saturating_mixed(c, Sub)),
    ("checked_add", |l, c| checked(l, c, Add)),
    ("checked_sub", |l, c| checked(l, c, Sub)),
    ("checked_mul", |l, c| checked(l, c, Mul)),
    ("checked_div", |l, c| checked(l, c, Div)),
    ("checked_rem", |l, c| checked(l, c, Rem)),
    ("checked_div_euclid", |l, c| checked(l, c, DivEuclid)),
    ("checked_rem_euclid", |l, c| checked(l, c, RemEuclid)),
    ("checked_shl", |l, c| checked(l, c, Shl)),
    ("checked_shr", |l, c| checked(l, c, Shr)),
    ("checked_pow", |l, c| checked(l, c, Pow)),
    ("checked_neg", |l, c| checked(l, &negation(c), Sub)),
    ("checked_abs", |l, c| c.optional(l, &has_abs(c.first()), unary(Abs, c.first(), &c.first().ty))),
    ("checked_add_signed", |l, c| {
        c.optional(l, &fits(&c.first().exact(Add, &c.args[1]), int(c.first())), add_signed(c, Wrap))
    }),
    ("checked_add_unsigned", |l, c| checked_mixed(l, c, Add)),
    ("checked_sub_unsigned", |l, c| checked_mixed(l, c, Sub)),
    ("checked_ilog2", |l, c| c.optional(l, &c.first().compare(Gt, &literal(0, c.first())), highest_bit(c.first()))),
    ("checked_next_power_of_two", |l, c| {
        let (exists, power) = power_above(c.first());
        c.optional(l, &exists, power)
    }),
    ("checked_next_multiple_of", |l, c| {
        let (exists, multiple) = multiple_above(c);
        c.optional(l, &c.args[1].compare(Ne, &literal(0, c.first())).and(&exists), multiple)
    }),
    ("overflowing_add", |l, c| overflowing(l, c, Add)),
    ("overflowing_sub", |l, c| overflowing(l, c, Sub)),
    ("overflowing_mul", |l, c| overflowing(l, c, Mul)),
    ("overflowing_div", |l, c| overflowing(l, c, Div)),
    ("overflowing_rem", |l, c| overflowing(l, c, Rem)),
    ("overflowing_div_euclid", |l, c| overflowing(l, c, DivEuclid)),
    ("overflowing_rem_euclid", |l, c| overflowing(l, c, RemEuclid)),
    ("overflowing_add_signed", |_, c| overflowing_mixed(c, Add)),
    ("overflowing_add_unsigned", |_, c| overflowing_mixed(c, Add)),
    ("overflowing_sub_unsigned", |_, c| overflowing_mixed(c, Sub)),
    ("overflowing_shl", |l, c| overflowing(l, c, Shl)),
    ("overflowing_shr", |l, c| overflowing(l, c, Shr)),
    ("overflowing_pow", |l, c| overflowing(l, c, Pow)),
    ("overflowing_neg", |l, c| overflowing(l, &negation(c), Sub)),
    ("overflowing_abs", |_, c| record(&c.ty, 0, [magnitude(c.first(), Wrap), has_abs(c.first()).negated()])),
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
    Call { args: vec![literal(0, call.first()), call.first().clone()], types: Vec::new(), ty: call.ty.clone() }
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
    let [left, right] = call.args();
    if call.ty.int().is_some_and(|int| int.signed) {
        // The floor of the mean, which is then rounded towards 0.
        let (one, odd) = (literal(1, left), left.binary(BitXor, Never, right));
        let floor = left.binary(BitAnd, Never, right).binary(Add, Never, &odd.binary(Shr, Never, &one));
        let raised = floor.binary(Add, Never, &odd.binary(BitAnd, Never, &one));
        return floor.compare(Lt, &literal(0, left)).select(&raised, &floor);
    }
    let [least, most] = [Min, Max].map(|op| left.binary(op, Never, right));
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
    if is_simple || lowerer.is_pure() { value } else { lowerer.store(name, value) }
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
