//! Tests for overflow that can be made for a block of rounds at once. They may fail where the source's would not.

use super::round::Round;
use crate::code::*;
use crate::linear::Linear;
use num_traits::{One, Signed};
use stipula_ir::BinaryOp::{Add, BitAnd, BitXor, Div, Max, Min, Mul, Sub};
use stipula_ir::CompareOp::{Ge, Le};

/// A condition that implies this one, and does not ask for the processor's flag, which no vector has.
pub fn without_flags(condition: &Expr) -> Option<Expr> {
    match &condition.kind {
        ExprKind::And(a, b) => Some(without_flags(a)?.and(&without_flags(b)?)),
        ExprKind::Or(a, b) => Some(without_flags(a)?.or(&without_flags(b)?)),
        ExprKind::Fits(value, int) if let ExprKind::Binary(op, _, a, b) = &value.kind => {
            (int.bits <= 64 && [a, b].iter().all(|side| side.ty == Ty::Int(*int))).then(|| fits(*op, a, b, *int))?
        }
        _ => (!condition.any(&mut |node| matches!(node.kind, ExprKind::Fits(..)))).then(|| condition.clone()),
    }
}

fn within(value: &Expr, low: BigInt, high: BigInt) -> Expr {
    let is_below = value.compare(Le, &value.number(high));
    if low.is_negative() { value.compare(Ge, &value.number(low)).and(&is_below) } else { is_below }
}

fn fits(op: BinaryOp, a: &Expr, b: &Expr, int: IntTy) -> Option<Expr> {
    let result = a.binary(op, Overflow::Wrap, b);
    let agree = |x: Expr, y: Expr| x.apply(BitAnd, &y).compare(Ge, &a.number(0));
    Some(match (op, int.signed) {
        (Add, false) => result.compare(Ge, a),
        (Sub, false) => a.compare(Ge, b),
        (Add, true) => agree(a.apply(BitXor, &result), b.apply(BitXor, &result)),
        (Sub, true) => agree(a.apply(BitXor, &result), a.apply(BitXor, b)),
        (Mul, _) if int.bits == 64 => {
            let half = IntTy::new(int.signed, 32);
            within(a, half.min_value(), half.max_value()).and(&within(b, half.min_value(), half.max_value()))
        }
        (Mul, _) => {
            let wide = Ty::Int(IntTy::new(int.signed, 2 * int.bits));
            within(&a.cast(&wide).apply(Mul, &b.cast(&wide)), int.min_value(), int.max_value())
        }
        _ => return None,
    })
}

/// That a running total does not overflow in a block: it does not if each thing that is added to it is small enough.
pub struct Headroom {
    pub terms: Vec<Expr>,
    /// Over the total as it is when the block begins.
    limit: Expr,
}

impl Headroom {
    pub fn of(round: &Round, check: &Expr, rounds: u32) -> Option<Headroom> {
        let ExprKind::Fits(value, int) = &check.kind else { return None };
        let ExprKind::Binary(op @ (Add | Sub), _, a, b) = &value.kind else { return None };
        let mut added = Linear::of(&a.exact(*op, b));
        let is_total = |slot: &&Expr| slot.ty == Ty::Int(*int) && added.terms.contains(&((*slot).clone(), 1.into()));
        let total = round.carried().into_iter().map(|(slot, _)| slot).find(is_total).filter(|_| int.bits <= 64)?;
        added.add_term(total, &-BigInt::one());

        let (mut terms, mut heaviest) = (Vec::new(), BigInt::one());
        for form in round.addends(total)?.into_iter().chain([added]) {
            let constant = (form.constant != BigInt::ZERO).then(|| (total.number(1), form.constant.clone()));
            let mut weight = BigInt::ZERO;
            for (term, factor) in form.terms.into_iter().chain(constant) {
                term.ty
                    .int()
                    .filter(|own| crate::exprs::is_within(*own, *int) && (int.signed || factor.is_positive()))?;
                terms.extend((!terms.contains(&term)).then_some(term));
                weight += factor.abs();
            }
            heaviest = heaviest.max(weight);
        }
        let (most, zero) = (total.number(int.max_value()), total.number(0));
        let free = match int.signed {
            true => most.apply(Sub, &total.apply(Max, &zero)).apply(Add, &total.apply(Min, &zero)),
            false => most.apply(Sub, total),
        };
        let shares = Some(heaviest * rounds).filter(|shares| shares.bits() + 8 <= int.bits.into())?;
        Some(Headroom { terms, limit: free.apply(Div, &total.number(shares)) })
    }

    /// Whether the value of one of the terms is small enough.
    pub fn allows(&self, value: &Expr) -> Expr {
        let (wide, limit) = (value.cast(&self.limit.ty), &self.limit);
        let is_signed = value.ty.int().is_some_and(|int| int.signed);
        let is_above = if is_signed { wide.compare(Ge, &limit.number(0).apply(Sub, limit)) } else { Expr::bool(true) };
        is_above.and(&wide.compare(Le, limit))
    }
}
