//! The methods of `f32` and `f64`.

use super::integer::{from_bytes, plain, to_bytes};
use super::{Call, Table, assert, unary};
use crate::lower::{Lowerer, literal};
use stipula_ir::CompareOp::{Eq, Gt, Le, Lt, Ne};
use stipula_ir::{BinaryOp, Expr, ExprKind, FloatTy, IntTy, Overflow, Ty, UnaryOp};

pub(super) const TABLE: Table = &[
    ("INFINITY", |_, c| constant(c, f32::INFINITY, f64::INFINITY)),
    ("NEG_INFINITY", |_, c| constant(c, f32::NEG_INFINITY, f64::NEG_INFINITY)),
    ("NAN", |_, c| constant(c, f32::NAN, f64::NAN)),
    ("MAX", |_, c| constant(c, f32::MAX, f64::MAX)),
    ("MIN", |_, c| constant(c, f32::MIN, f64::MIN)),
    ("MIN_POSITIVE", |_, c| constant(c, f32::MIN_POSITIVE, f64::MIN_POSITIVE)),
    ("EPSILON", |_, c| constant(c, f32::EPSILON, f64::EPSILON)),
    ("min", |l, c| plain(l, c, BinaryOp::Min)),
    ("max", |l, c| plain(l, c, BinaryOp::Max)),
    ("clamp", clamp),
    ("abs", |_, c| c.unary(UnaryOp::Abs)),
    ("sqrt", |_, c| c.unary(UnaryOp::Sqrt)),
    ("floor", |_, c| c.unary(UnaryOp::Floor)),
    ("ceil", |_, c| c.unary(UnaryOp::Ceil)),
    ("trunc", |_, c| c.unary(UnaryOp::Trunc)),
    ("round", |_, c| c.unary(UnaryOp::Round)),
    ("fract", |_, c| c.first().binary(BinaryOp::Sub, Overflow::Never, &c.unary(UnaryOp::Trunc))),
    ("recip", |_, c| number(1.0, c.first()).binary(BinaryOp::Div, Overflow::Never, c.first())),
    ("signum", signum),
    ("is_nan", |_, c| c.first().compare(Ne, c.first())),
    ("is_finite", |_, c| size(c.first()).compare(Lt, &number(f64::INFINITY, c.first()))),
    ("is_infinite", |_, c| size(c.first()).compare(Eq, &number(f64::INFINITY, c.first()))),
    ("is_sign_negative", |_, c| has_sign(c.first())),
    ("is_sign_positive", |_, c| has_sign(c.first()).negated()),
    ("to_bits", |_, c| bits(c.first())),
    ("from_bits", |_, c| c.unary(UnaryOp::FromBits)),
    ("to_le_bytes", |l, c| to_bytes(l, &bits(c.first()), &c.ty, false)),
    ("to_be_bytes", |l, c| to_bytes(l, &bits(c.first()), &c.ty, true)),
    ("from_le_bytes", |l, c| read(l, c, false)),
    ("from_be_bytes", |l, c| read(l, c, true)),
];

fn constant(call: &Call, single: f32, double: f64) -> Expr {
    let value = if call.ty == Ty::Float(FloatTy::F32) { single.into() } else { double };
    Expr::new(ExprKind::Float(value.to_bits()), call.ty.clone())
}

fn number(value: f64, like: &Expr) -> Expr {
    Expr::new(ExprKind::Float(value.to_bits()), like.ty.clone())
}

fn size(value: &Expr) -> Expr {
    unary(UnaryOp::Abs, value, &value.ty)
}

fn word(float: &Ty) -> IntTy {
    IntTy::new(false, if *float == Ty::Float(FloatTy::F32) { 32 } else { 64 })
}

fn bits(value: &Expr) -> Expr {
    unary(UnaryOp::ToBits, value, &Ty::Int(word(&value.ty)))
}

fn has_sign(value: &Expr) -> Expr {
    let bits = bits(value);
    bits.compare(Gt, &literal(word(&value.ty).max_value() >> 1u32, &bits))
}

fn signum(_: &mut Lowerer, call: &Call) -> Expr {
    let value = call.first();
    let sign = has_sign(value).select(&number(-1.0, value), &number(1.0, value));
    value.compare(Ne, value).select(&number(f64::NAN, value), &sign)
}

fn clamp(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let [value, low, high] = call.args();
    assert(lowerer, low.compare(Le, high), "the bounds of `clamp` are NaN or out of order");
    value.compare(Lt, low).select(low, &value.compare(Gt, high).select(high, value))
}

fn read(lowerer: &mut Lowerer, call: &Call, big_endian: bool) -> Expr {
    unary(UnaryOp::FromBits, &from_bytes(lowerer, call.first(), &Ty::Int(word(&call.ty)), big_endian), &call.ty)
}
