//! Rewrites of an expression to a plainer one with the same value. None drops a part that can be undefined or has
//! effects.

use crate::abi::{is_absent, is_slice_reference};
use crate::code::*;
use crate::exprs::*;
use num_traits::{One, ToPrimitive, Zero};

pub fn simplify(unit: &Unit, expr: &Expr) -> Expr {
    simplify_node(unit, expr.map(&mut |operand| simplify(unit, operand)))
}

/// The operands are already simple.
pub fn simplify_node(unit: &Unit, expr: Expr) -> Expr {
    let simpler = match &expr.kind {
        ExprKind::Deref(reference) => Some(reference.pointee()),
        ExprKind::Borrow(place) => match &place.kind {
            ExprKind::Deref(reference) if reference.ty == expr.ty => Some(reference.clone()),
            _ => None,
        },
        ExprKind::Field { base, variant, field } => match &base.kind {
            ExprKind::Record(written, fields) if written == variant => only(fields, *field),
            _ => None,
        },
        ExprKind::IsVariant(value, variant) => match value.kind {
            ExprKind::Record(written, _) if is_droppable(value) => Some(Expr::bool(written == *variant)),
            _ => None,
        },
        ExprKind::Index(base, index) => indexed(base, index),
        ExprKind::Window { base, start, len } => window(unit, base, start, len, &expr.ty),
        ExprKind::Len(sequence) => length(sequence, &expr.ty),
        ExprKind::Binary(op, Overflow::Never, left, right) if left.ty == expr.ty && expr.ty.int().is_some() => {
            arithmetic(*op, left, right)
        }
        ExprKind::Cast(_, value) if value.ty == expr.ty => Some(value.clone()),
        ExprKind::Compare(op, left, right) => compared(*op, left, right),
        ExprKind::Not(condition) => Some(opposite(condition)),
        ExprKind::And(left, right) => Some(left.and(right)),
        ExprKind::Or(left, right) => Some(left.or(right)),
        ExprKind::If(condition, then, otherwise) if then.ty == expr.ty && otherwise.ty == expr.ty => {
            Some(select(condition, then, otherwise))
        }
        ExprKind::Guard(guard, value) if guard.as_bool() == Some(true) => Some(value.clone()),
        _ => None,
    };
    simpler.filter(|simpler| simpler.ty == expr.ty).unwrap_or(expr)
}

/// One of `parts`, if the others need not be evaluated.
fn only(parts: &[Expr], index: usize) -> Option<Expr> {
    let is_alone = parts.iter().enumerate().all(|(at, part)| at == index || is_droppable(part));
    parts.get(index).filter(|_| is_alone).cloned()
}

fn sum(left: &Expr, right: &Expr) -> Expr {
    arithmetic(BinaryOp::Add, left, right).unwrap_or_else(|| left.binary(BinaryOp::Add, Overflow::Never, right))
}

fn indexed(base: &Expr, index: &Expr) -> Option<Expr> {
    match &base.kind {
        ExprKind::Window { base, start, len } if is_droppable(len) && start.ty == index.ty => {
            Some(element(base, &sum(start, index)))
        }
        ExprKind::Array(items) => only(items, index.as_int()?.to_usize()?),
        _ => None,
    }
}

fn window(unit: &Unit, base: &Expr, start: &Expr, count: &Expr, ty: &Ty) -> Option<Expr> {
    match &base.kind {
        ExprKind::Window { base, start: outer, len } if is_droppable(len) => {
            let kind = ExprKind::Window { base: base.clone(), start: sum(outer, start), len: count.clone() };
            Some(Expr::new(kind, ty.clone()))
        }
        _ => (start.as_int().is_some_and(Zero::is_zero) && *count == len(unit, base)).then(|| base.clone()),
    }
}

fn length(sequence: &Expr, ty: &Ty) -> Option<Expr> {
    let known = match (&sequence.kind, &sequence.ty) {
        (_, Ty::Array(_, len)) => Expr::int(*len, ty.clone()),
        (ExprKind::Window { len, .. }, _) => len.clone(),
        (ExprKind::Deref(reference), _) => {
            let ExprKind::Bytes(bytes) = &reference.kind else { return None };
            Expr::int(bytes.len(), ty.clone())
        }
        _ => return None,
    };
    is_droppable(sequence).then_some(known)
}

/// Only what the lowering leaves behind is folded: the source's own `4 * 8` says something.
fn arithmetic(op: BinaryOp, left: &Expr, right: &Expr) -> Option<Expr> {
    let is = |side: &Expr, test: fn(&BigInt) -> bool| side.as_int().is_some_and(test);
    match (op, &left.kind) {
        (BinaryOp::Add | BinaryOp::Sub, _) if is(right, Zero::is_zero) => Some(left.clone()),
        (BinaryOp::Mul | BinaryOp::Div, _) if is(right, One::is_one) => Some(left.clone()),
        (BinaryOp::Add, _) if is(left, Zero::is_zero) => Some(right.clone()),
        (BinaryOp::Sub, ExprKind::Binary(BinaryOp::Add, Overflow::Never, start, count)) if start == right => {
            is_droppable(right).then(|| count.clone())
        }
        (BinaryOp::Add | BinaryOp::Sub, ExprKind::Int(a, Radix::Decimal)) => {
            let value = if op == BinaryOp::Add { a + right.as_int()? } else { a - right.as_int()? };
            left.ty.int()?.contains(&value).then(|| Expr::int(value, left.ty.clone()))
        }
        _ => None,
    }
}

fn compared(op: CompareOp, left: &Expr, right: &Expr) -> Option<Expr> {
    if let (CompareOp::Eq | CompareOp::Ne, Some(value)) = (op, right.as_bool()) {
        return Some(if value == (op == CompareOp::Eq) { left.clone() } else { opposite(left) });
    }
    let is_same = left == right && left.ty.is_integer() && is_droppable(left);
    let order = if is_same { std::cmp::Ordering::Equal } else { left.as_int()?.cmp(right.as_int()?) };
    Some(Expr::bool(match op {
        CompareOp::Eq => order.is_eq(),
        CompareOp::Ne => order.is_ne(),
        CompareOp::Lt => order.is_lt(),
        CompareOp::Le => order.is_le(),
        CompareOp::Gt => order.is_gt(),
        CompareOp::Ge => order.is_ge(),
    }))
}

/// Whether C can choose between values of a type with `?:`.
pub fn is_selectable(unit: &Unit, ty: &Ty) -> bool {
    !(is_absent(unit, ty)
        || is_slice_reference(ty)
        || wraps_number(unit, ty)
        || unit.holds(ty, &|part| matches!(part, Ty::Array(..) | Ty::Vec(_))))
}

pub fn select(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match (condition.as_bool(), then.as_bool(), otherwise.as_bool()) {
        (Some(taken), ..) => if taken { then } else { otherwise }.clone(),
        (_, _, Some(false)) => condition.and(then),
        (_, Some(true), _) => condition.or(otherwise),
        (_, _, Some(true)) => opposite(condition).or(then),
        (_, Some(false), _) => opposite(condition).and(otherwise),
        _ => condition.choose(then, otherwise),
    }
}
