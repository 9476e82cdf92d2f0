//! Spells out the equality of references, records and sequences. What stays is what C compares at once: scalars, tags,
//! `fn` pointers, and sequences of integers.

use super::recursive::routine_for;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::*;

pub fn expand_all(unit: &Unit, routine: &mut Routine) {
    let mut body = std::mem::take(&mut routine.body);
    map_exprs(&mut body, &mut |expr| expand(unit, routine, expr));
    routine.body = body;
}

fn expand(unit: &Unit, routine: &mut Routine, expr: &Expr) -> Expr {
    let expr = expr.map(&mut |operand| expand(unit, routine, operand));
    match &expr.kind {
        ExprKind::Compare(CompareOp::Eq, left, right) => equal(unit, routine, left, right),
        ExprKind::Compare(CompareOp::Ne, left, right) => opposite(&equal(unit, routine, left, right)),
        _ => expr,
    }
}

pub fn equal(unit: &Unit, routine: &mut Routine, left: &Expr, right: &Expr) -> Expr {
    let at_once = left.compare(CompareOp::Eq, right);
    if left.ty.pointee().is_some() || right.ty.pointee().is_some() {
        return equal(unit, routine, &left.pointee(), &right.pointee());
    }
    match (&left.ty, left.ty.element()) {
        (_, Some(item)) if is_bytewise(item) && right.ty.element() == Some(item) => at_once,
        (_, Some(_)) => equal_sequences(unit, routine, left, right),
        (ty, _) if is_absent(unit, ty) || is_plain_enum(unit, ty) => at_once,
        (ty, _) if let Some(id) = routine_for(unit, ty, Job::Equal) => {
            at_once.with(ExprKind::Call(id, [left, right].map(|side| side.borrow(Mutability::Shared)).into()))
        }
        (Ty::Tuple(_) | Ty::Adt(_), _) => equal_records(unit, routine, left, right),
        _ => at_once,
    }
}

fn equal_sequences(unit: &Unit, routine: &mut Routine, left: &Expr, right: &Expr) -> Expr {
    let count = len(unit, left);
    let same_len = count.compare(CompareOp::Eq, &len(unit, right));
    if is_absent(unit, element_type(&left.ty)) {
        return same_len;
    }
    let var = routine.temporary("i", count.ty.clone());
    let index = routine.var(var);
    let body = equal(unit, routine, &element(left, &index), &element(right, &index));
    let binders = vec![Binder { var, low: count.number(0), high: count }];
    same_len.and(&Expr::new(ExprKind::Quantifier(Quantifier { all: true, binders, body }), Ty::Bool))
}

pub fn equal_records(unit: &Unit, routine: &mut Routine, left: &Expr, right: &Expr) -> Expr {
    let written = |side: &Expr| match side.kind {
        ExprKind::Record(variant, _) if is_droppable(side) => Some(variant),
        _ => None,
    };
    let variants = written(left).or(written(right)).map_or(0..variant_count(unit, &left.ty), |only| only..only + 1);
    let mut any = Expr::bool(false);
    for variant in variants {
        let [first, second] = [left, right].map(|side| is_variant(unit, side, variant));
        // A side that can be undefined is evaluated even where the other settles the matter.
        let both = if is_droppable(right) {
            first.and(&second)
        } else {
            first.binary(BinaryOp::BitAnd, Overflow::Never, &second)
        };
        let pairs = fields(unit, left, variant).into_iter().zip(fields(unit, right, variant));
        any = any.or(&pairs.fold(both, |all, (left, right)| all.and(&equal(unit, routine, &left, &right))));
    }
    any
}
