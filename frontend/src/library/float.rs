//! The methods of `f32` and `f64`.

use super::Owner::Float;
use super::integer::{from_bytes, plain, to_bytes};
use super::{Call, Method, assert, function, method, unary};
use crate::lower::{Lowerer, literal};
use stipula_ir::CompareOp::{Eq, Gt, Le, Lt, Ne};
use stipula_ir::{BinaryOp, Expr, ExprKind, FloatTy, IntTy, Overflow, Ty, UnaryOp};

const UNARY: &str = "fn(T) -> T";
const TEST: &str = "fn(T) -> bool";

pub(super) const TABLE: &[Method] = &[
    method(Float, "min", "fn(T, T) -> T", |l, c| plain(l, c, BinaryOp::Min)),
    method(Float, "max", "fn(T, T) -> T", |l, c| plain(l, c, BinaryOp::Max)),
    method(Float, "clamp", "fn(T, T, T) -> T", clamp),
    method(Float, "abs", UNARY, |_, c| c.unary(UnaryOp::Abs)),
    method(Float, "sqrt", UNARY, |_, c| c.unary(UnaryOp::Sqrt)),
    method(Float, "floor", UNARY, |_, c| c.unary(UnaryOp::Floor)),
    method(Float, "ceil", UNARY, |_, c| c.unary(UnaryOp::Ceil)),
    method(Float, "trunc", UNARY, |_, c| c.unary(UnaryOp::Trunc)),
    method(Float, "round", UNARY, |_, c| c.unary(UnaryOp::Round)),
    method(Float, "fract", UNARY, |_, c| c.first().binary(BinaryOp::Sub, Overflow::Never, &c.unary(UnaryOp::Trunc))),
    method(Float, "recip", UNARY, |_, c| number(1.0, c.first()).binary(BinaryOp::Div, Overflow::Never, c.first())),
    method(Float, "signum", UNARY, signum),
    method(Float, "is_nan", TEST, |_, c| c.first().compare(Ne, c.first())),
    method(Float, "is_finite", TEST, |_, c| size(c.first()).compare(Lt, &number(f64::INFINITY, c.first()))),
    method(Float, "is_infinite", TEST, |_, c| size(c.first()).compare(Eq, &number(f64::INFINITY, c.first()))),
    method(Float, "is_sign_negative", TEST, |_, c| has_sign(c.first())),
    method(Float, "is_sign_positive", TEST, |_, c| has_sign(c.first()).negated()),
    method(Float, "to_bits", "fn(T) -> Unsigned", |_, c| bits(c.first())),
    function(Float, "from_bits", "fn(Unsigned) -> T", |_, c| c.unary(UnaryOp::FromBits)),
    method(Float, "to_le_bytes", "fn(T) -> Bytes", |l, c| to_bytes(l, &bits(c.first()), &c.ty, false)),
    method(Float, "to_be_bytes", "fn(T) -> Bytes", |l, c| to_bytes(l, &bits(c.first()), &c.ty, true)),
    function(Float, "from_le_bytes", "fn(Bytes) -> T", |l, c| read(l, c, false)),
    function(Float, "from_be_bytes", "fn(Bytes) -> T", |l, c| read(l, c, true)),
];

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
