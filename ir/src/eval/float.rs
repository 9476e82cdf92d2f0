//! Operations on floats, by the hardware. An `f32` is held as the `f64` of the same value.

use crate::{BigInt, BinaryOp, FloatTy, IntTy, UnaryOp};
use num_traits::ToPrimitive;

/// An `f64` has more than twice the digits of an `f32`, so rounding an operation's result twice does no harm.
/// A NaN becomes the one that rustc computes for a constant, whatever sign the hardware gave it.
pub fn rounded(value: f64, width: FloatTy) -> f64 {
    match width {
        _ if value.is_nan() => f64::NAN,
        FloatTy::F32 => f64::from(value as f32),
        FloatTy::F64 => value,
    }
}

/// `None` for an operator that does not give a float, like [`binary`].
pub fn unary(op: UnaryOp, value: f64, width: FloatTy) -> Option<f64> {
    let result = match op {
        UnaryOp::Neg => return Some(-value),
        UnaryOp::Abs => return Some(value.abs()),
        UnaryOp::Sqrt => value.sqrt(),
        UnaryOp::Floor => value.floor(),
        UnaryOp::Ceil => value.ceil(),
        UnaryOp::Trunc => value.trunc(),
        UnaryOp::Round => value.round(),
        _ => return None,
    };
    Some(rounded(result, width))
}

pub fn binary(op: BinaryOp, a: f64, b: f64, width: FloatTy) -> Option<f64> {
    let result = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::Min => a.min(b),
        BinaryOp::Max => a.max(b),
        _ => return None,
    };
    Some(rounded(result, width))
}

/// As `as` does: it truncates and saturates, and NaN gives 0.
pub fn to_int(value: f64, ty: IntTy) -> BigInt {
    let wide = if ty.signed { BigInt::from(value as i128) } else { BigInt::from(value as u128) };
    wide.clamp(ty.min_value(), ty.max_value())
}

/// By way of `f64`, a cast to `f32` would round twice.
pub fn from_int(value: &BigInt, width: FloatTy) -> Option<f64> {
    match (width, value.to_i128(), value.to_u128()) {
        (FloatTy::F32, Some(small), _) => Some(f64::from(small as f32)),
        (FloatTy::F64, Some(small), _) => Some(small as f64),
        (FloatTy::F32, _, Some(large)) => Some(f64::from(large as f32)),
        (FloatTy::F64, _, Some(large)) => Some(large as f64),
        (FloatTy::F32, ..) => value.to_f32().map(f64::from),
        (FloatTy::F64, ..) => value.to_f64(),
    }
}
