//! Integer expressions as sums of terms, by their mathematical values.

use crate::code::*;
use crate::exprs::{is_within, machine_type};
use num_traits::{Signed, ToPrimitive, Zero};

/// `constant + factor * term + ..`, with no factor 0.
#[derive(Clone, Debug, Default)]
pub struct Linear {
    pub terms: Vec<(Expr, BigInt)>,
    pub constant: BigInt,
}

impl Linear {
    /// It has the value of `expr` wherever the premises of that hold.
    pub fn of(expr: &Expr) -> Linear {
        let mut form = Linear::default();
        form.add(expr, &1.into());
        form
    }

    /// `high - low - gap`
    pub fn between(low: &Expr, high: &Expr, gap: i32) -> Linear {
        let mut form = Linear::of(high).plus(-gap);
        form.add(low, &(-1).into());
        form
    }

    /// The form that is not negative exactly when an order holds between integers.
    pub fn of_order(op: CompareOp, left: &Expr, right: &Expr) -> Option<Linear> {
        match op {
            _ if !left.ty.is_integer() => None,
            CompareOp::Lt | CompareOp::Le => Some(Linear::between(left, right, (op == CompareOp::Lt).into())),
            CompareOp::Gt | CompareOp::Ge => Some(Linear::between(right, left, (op == CompareOp::Gt).into())),
            CompareOp::Eq | CompareOp::Ne => None,
        }
    }

    fn add(&mut self, expr: &Expr, factor: &BigInt) {
        match &expr.kind {
            ExprKind::Int(value, _) => self.constant += value * factor,
            ExprKind::Cast(overflow, inner) if keeps_value(*overflow, &inner.ty, &expr.ty) => self.add(inner, factor),
            ExprKind::Binary(op, Overflow::Never, left, right) => match (op, left.as_int(), right.as_int()) {
                (BinaryOp::Add | BinaryOp::Sub, ..) => {
                    self.add(left, factor);
                    self.add(right, &if *op == BinaryOp::Add { factor.clone() } else { -factor });
                }
                (BinaryOp::Mul, _, Some(times)) => self.add(left, &(factor * times)),
                (BinaryOp::Mul, Some(times), _) => self.add(right, &(factor * times)),
                _ => self.add_term(expr, factor),
            },
            _ => self.add_term(expr, factor),
        }
    }

    pub fn add_term(&mut self, term: &Expr, factor: &BigInt) {
        match self.terms.iter_mut().find(|(known, _)| known == term) {
            Some((_, total)) => *total += factor,
            None => self.terms.push((term.clone(), factor.clone())),
        }
        self.terms.retain(|(_, total)| !total.is_zero());
    }

    /// `self + factor * other`
    pub fn combined(mut self, other: &Linear, factor: &BigInt) -> Linear {
        self.constant += &other.constant * factor;
        other.terms.iter().for_each(|(term, own)| self.add_term(term, &(own * factor)));
        self
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.clone().combined(other, &(-1).into())
    }

    pub fn plus(self, amount: impl Into<BigInt>) -> Linear {
        Linear { constant: self.constant + amount.into(), ..self }
    }

    pub fn as_constant(&self) -> Option<&BigInt> {
        self.terms.is_empty().then_some(&self.constant)
    }

    /// How far it lies beyond `other`, if that is a small constant.
    pub fn distance(&self, other: &Linear) -> Option<i64> {
        self.minus(other).as_constant()?.to_i64()
    }

    /// Whether the types of its terms keep it from being negative.
    pub fn is_plainly_natural(&self) -> bool {
        let is_natural =
            |(term, factor): &(Expr, BigInt)| factor.is_positive() && term.ty.int().is_some_and(|ty| !ty.signed);
        !self.constant.is_negative() && self.terms.iter().all(is_natural)
    }

    /// Its value in an unsigned type, in which it wraps.
    pub fn wrapped(&self, int: IntTy) -> Expr {
        let number = |value: &BigInt| Expr::int(int.wrap(&value.abs()), Ty::Int(int));
        let scaled = self.terms.iter().map(|(term, factor)| {
            let term = term.cast(&Ty::Int(int));
            let is_plain = factor.abs() == 1.into();
            (factor, if is_plain { term } else { term.binary(BinaryOp::Mul, Overflow::Wrap, &number(factor)) })
        });
        let mut parts: Vec<_> = scaled.chain([(&self.constant, number(&self.constant))]).collect();
        parts.sort_by_key(|(sign, _)| sign.is_negative());
        parts.into_iter().fold(number(&BigInt::ZERO), |sum, (sign, part)| match sign.is_negative() {
            _ if part.is(0) => sum,
            false if sum.is(0) => part,
            is_negative => sum.binary(if is_negative { BinaryOp::Sub } else { BinaryOp::Add }, Overflow::Wrap, &part),
        })
    }
}

/// Whether a cast gives an integer the value that it had.
pub fn keeps_value(overflow: Overflow, from: &Ty, to: &Ty) -> bool {
    let is_widening = machine_type(from).zip(to.int()).is_some_and(|(from, to)| is_within(from, to));
    from.is_integer() && to.is_integer() && (overflow == Overflow::Never || is_widening)
}
