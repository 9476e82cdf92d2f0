//! Operators and casts, on values that have been computed.

use super::datum::Datum;
use super::integer::Int;
use super::{Halt, Machine, Run, float};
use crate::{BigInt, BinaryOp, CompareOp, FloatTy, IntTy, Overflow, Ty, UnaryOp};
use num_traits::{FromPrimitive, Signed};
use std::cmp::Ordering;

impl<'u> Machine<'u> {
    pub(super) fn binary(&mut self, op: BinaryOp, overflow: Overflow, a: &Datum, b: &Datum, ty: &Ty) -> Run<Datum<'u>> {
        match (a, b, op) {
            (Datum::Int(a), Datum::Int(b), _) => {
                Ok(Datum::Int(a.apply(op, overflow, b, ty, &mut self.budget)?.convert(overflow, ty)?))
            }
            (Datum::Float(a), Datum::Float(b), _) if let Ty::Float(width) = ty => {
                float::binary(op, *a, *b, *width).map(Datum::Float).ok_or(Halt::Stuck)
            }
            (Datum::Bool(a), Datum::Bool(b), BinaryOp::BitAnd) => Ok(Datum::Bool(a & b)),
            (Datum::Bool(a), Datum::Bool(b), BinaryOp::BitOr) => Ok(Datum::Bool(a | b)),
            (Datum::Bool(a), Datum::Bool(b), BinaryOp::BitXor) => Ok(Datum::Bool(a ^ b)),
            _ => Err(Halt::Stuck),
        }
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: &Datum<'u>, b: &Datum<'u>) -> Run<bool> {
        Ok(match op {
            CompareOp::Eq => self.equal(a, b)?,
            CompareOp::Ne => !self.equal(a, b)?,
            CompareOp::Lt => matches!(order(a, b)?, Some(Ordering::Less)),
            CompareOp::Le => matches!(order(a, b)?, Some(Ordering::Less | Ordering::Equal)),
            CompareOp::Gt => matches!(order(a, b)?, Some(Ordering::Greater)),
            CompareOp::Ge => matches!(order(a, b)?, Some(Ordering::Greater | Ordering::Equal)),
        })
    }

    fn equal(&mut self, a: &Datum<'u>, b: &Datum<'u>) -> Run<bool> {
        match (a, b) {
            (Datum::Ref(pointer), other) | (other, Datum::Ref(pointer)) => self.equal(&self.load(pointer)?, other),
            (Datum::Record(left, a), Datum::Record(right, b)) => {
                Ok(left == right && self.all_equal(a.iter().cloned().zip(b.iter().cloned()))?)
            }
            (Datum::Seq(a), Datum::Seq(b)) => Ok(a.len() == b.len() && self.all_equal(a.elements().zip(b.elements()))?),
            (Datum::Fn(a), Datum::Fn(b)) => Ok(a == b),
            _ => Ok(matches!(order(a, b)?, Some(Ordering::Equal))),
        }
    }

    fn all_equal(&mut self, pairs: impl Iterator<Item = (Datum<'u>, Datum<'u>)>) -> Run<bool> {
        for (a, b) in pairs {
            self.budget.spend(1)?;
            if !self.deeper(|this| this.equal(&a, &b))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Strikes each element of `a` off `b`.
    pub(super) fn is_permutation(&mut self, a: Datum<'u>, b: Datum<'u>) -> Run<bool> {
        let (a, mut b) = (a.into_seq()?, b.into_seq()?);
        let left = b.own(&mut self.budget)?;
        'elements: for element in a.elements() {
            for at in 0..left.len() {
                self.budget.spend(1)?;
                if self.equal(&element, &left[at])? {
                    left.swap_remove(at);
                    continue 'elements;
                }
            }
            return Ok(false);
        }
        Ok(left.is_empty())
    }

    pub(super) fn cast(&self, overflow: Overflow, operand: Datum<'u>, from: &Ty, to: &Ty) -> Run<Datum<'u>> {
        let int = match (operand, from) {
            (Datum::Float(value), _) => return cast_float(value, to),
            (Datum::Int(int), _) => int,
            (Datum::Bool(value), _) => Int::Small(value.into()),
            (Datum::Record(variant, _), Ty::Adt(id)) => {
                let variant = self.unit.adts.get(id.0).and_then(|adt| adt.variants.get(variant));
                Int::of(&variant.ok_or(Halt::Stuck)?.discriminant)
            }
            _ => return Err(Halt::Stuck),
        };
        match to {
            Ty::Float(width) => float::from_int(&int.big(), *width).map(Datum::Float).ok_or(Halt::Stuck),
            _ => int.convert(overflow, to).map(Datum::Int),
        }
    }
}

/// `None` where one is NaN.
fn order(a: &Datum, b: &Datum) -> Run<Option<Ordering>> {
    match (a, b) {
        (Datum::Int(a), Datum::Int(b)) => Ok(Some(a.order(b))),
        (Datum::Float(a), Datum::Float(b)) => Ok(a.partial_cmp(b)),
        (Datum::Bool(a), Datum::Bool(b)) => Ok(Some(a.cmp(b))),
        _ => Err(Halt::Stuck),
    }
}

pub(super) fn unary<'u>(op: UnaryOp, operand: &Datum, from: &Ty, to: &Ty) -> Run<Datum<'u>> {
    match (operand, from) {
        (Datum::Float(value), Ty::Float(width)) if op == UnaryOp::ToBits => {
            let bits = if *width == FloatTy::F32 { (*value as f32).to_bits().into() } else { value.to_bits() };
            Ok(Datum::Int(Int::Small(bits.into())))
        }
        (Datum::Float(value), Ty::Float(width)) => {
            float::unary(op, *value, *width).map(Datum::Float).ok_or(Halt::Stuck)
        }
        (Datum::Int(int), _) if op == UnaryOp::Abs => {
            Int::of(&int.big().abs()).convert(Overflow::Never, to).map(Datum::Int)
        }
        (Datum::Int(int), Ty::Int(ty)) => bits_unary(op, int.bits(*ty), *ty),
        _ => Err(Halt::Stuck),
    }
}

fn bits_unary<'u>(op: UnaryOp, bits: u128, ty: IntTy) -> Run<Datum<'u>> {
    let above = 128 - ty.bits;
    let pattern = |bits: u128| Datum::Int(Int::unsigned(bits).wrap(ty));
    let count = |count: u32| Datum::Int(Int::Small(count.into()));
    Ok(match op {
        UnaryOp::BitNot => pattern(!bits),
        UnaryOp::SwapBytes => pattern(bits.swap_bytes() >> above),
        UnaryOp::ReverseBits => pattern(bits.reverse_bits() >> above),
        UnaryOp::CountOnes => count(bits.count_ones()),
        UnaryOp::LeadingZeros => count(bits.leading_zeros() - above),
        UnaryOp::TrailingZeros => count(bits.trailing_zeros().min(ty.bits)),
        UnaryOp::IsPowerOfTwo => Datum::Bool(bits.is_power_of_two()),
        UnaryOp::FromBits if ty.bits == 64 => Datum::Float(f64::from_bits(bits as u64)),
        UnaryOp::FromBits => {
            // A signalling NaN does not survive being held as an `f64`.
            let held = f64::from(f32::from_bits(bits as u32));
            if held.is_nan() && bits & (1 << 22) == 0 { Err(Halt::Stuck)? } else { Datum::Float(held) }
        }
        _ => return Err(Halt::Stuck),
    })
}

fn cast_float<'u>(value: f64, to: &Ty) -> Run<Datum<'u>> {
    Ok(match to {
        Ty::Float(width) => Datum::Float(float::rounded(value, *width)),
        Ty::Int(int) => Datum::Int(Int::of(&float::to_int(value, *int))),
        _ if value.is_nan() => Datum::Int(Int::ZERO),
        _ => Datum::Int(Int::of(&BigInt::from_f64(value).ok_or(Halt::Stuck)?)),
    })
}
