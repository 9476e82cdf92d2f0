//! Builds expressions, and leaves out what is known at once. A projection of a value that was just built is the part
//! itself, so that the `Option` of `a.get(i)` or the pair of `enumerate` never comes into being.

use super::{cast, literal};
use stipula_ir::*;

pub fn record(ty: &Ty, variant: usize, fields: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(ExprKind::Record(variant, fields.into()), ty.clone())
}

/// Whether a value is a record, or a choice between such values.
fn is_decided(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::If(_, then, otherwise) => is_decided(then) && is_decided(otherwise),
        kind => matches!(kind, ExprKind::Record(..)),
    }
}

pub fn is_variant(value: &Expr, variant: usize) -> Expr {
    match &value.kind {
        ExprKind::Record(own, _) => Expr::bool(*own == variant),
        ExprKind::If(test, then, otherwise) if is_decided(then) || is_decided(otherwise) => {
            select(test, &is_variant(then, variant), &is_variant(otherwise, variant))
        }
        _ => Expr::new(ExprKind::IsVariant(value.clone(), variant), Ty::Bool),
    }
}

/// A field, which has the type `ty`. Premise: `base` is of that variant.
pub fn field(base: &Expr, variant: usize, index: usize, ty: &Ty) -> Expr {
    let plain = || Expr::new(ExprKind::Field { base: base.clone(), variant, field: index }, ty.clone());
    match &base.kind {
        ExprKind::Record(own, fields) if *own == variant && index < fields.len() => fields[index].clone(),
        ExprKind::If(test, then, otherwise) if is_decided(then) || is_decided(otherwise) => {
            let part = |side: &Expr| {
                (is_variant(side, variant).as_bool() != Some(false)).then(|| field(side, variant, index, ty))
            };
            match (part(then), part(otherwise)) {
                (Some(then), Some(otherwise)) => select(test, &then, &otherwise),
                (then, otherwise) => then.or(otherwise).unwrap_or_else(plain),
            }
        }
        _ => plain(),
    }
}

/// An element. Premise: `at` is in range.
pub fn index(sequence: &Expr, at: &Expr) -> Expr {
    let constant = at.as_int().and_then(|at| usize::try_from(at).ok());
    match (&sequence.kind, constant) {
        (ExprKind::Array(elements), Some(at)) if at < elements.len() => elements[at].clone(),
        (ExprKind::Window { base, start, .. }, _) => index(base, &offset(start, at)),
        _ => Expr::new(
            ExprKind::Index(sequence.clone(), at.clone()),
            sequence.ty.element().cloned().unwrap_or_else(Ty::unit),
        ),
    }
}

pub fn len(sequence: &Expr, usize: &Ty) -> Expr {
    match (&sequence.kind, &sequence.ty) {
        (_, Ty::Array(_, len)) => Expr::int(*len, usize.clone()),
        (_, Ty::GenericArray(_, len)) => Expr::new(ExprKind::Const(*len), usize.clone()),
        (ExprKind::Window { len, .. }, _) => len.clone(),
        (ExprKind::Deref(text), _) if let ExprKind::Bytes(bytes) = &text.kind => Expr::int(bytes.len(), usize.clone()),
        _ => Expr::new(ExprKind::Len(sequence.clone()), usize.clone()),
    }
}

/// Part of a sequence, as a place of type `ty`. Premise: it is in range.
pub(super) fn window(ty: Ty, base: &Expr, start: &Expr, count: &Expr) -> Expr {
    match &base.kind {
        _ if base.ty == ty && is_zero(start) && *count == len(base, &count.ty) => base.clone(),
        ExprKind::Window { base, start: outer, .. } => window(ty, base, &offset(outer, start), count),
        _ => Expr::new(ExprKind::Window { base: base.clone(), start: start.clone(), len: count.clone() }, ty),
    }
}

fn is_zero(value: &Expr) -> bool {
    value.as_int() == Some(&BigInt::ZERO)
}

/// `start + by`, which is known to fit.
pub(super) fn offset(start: &Expr, by: &Expr) -> Expr {
    match (start.as_int(), by.as_int()) {
        _ if is_zero(start) => by.clone(),
        _ if is_zero(by) => start.clone(),
        (Some(left), Some(right)) if start.ty.int().is_some_and(|int| int.contains(&(left + right))) => {
            literal(left + right, start)
        }
        _ => start.binary(BinaryOp::Add, Overflow::Never, by),
    }
}

/// `end - start`, which is known to fit.
pub(super) fn distance(start: &Expr, end: &Expr) -> Expr {
    match (start.as_int(), end.as_int(), &end.kind) {
        _ if is_zero(start) => end.clone(),
        (Some(low), Some(high), _) if low <= high && end.ty.int().is_some_and(|int| int.contains(&(high - low))) => {
            literal(high - low, end)
        }
        (_, _, ExprKind::Binary(BinaryOp::Add, Overflow::Never, base, len)) if base == start && len.ty == end.ty => {
            len.clone()
        }
        _ => end.binary(BinaryOp::Sub, Overflow::Never, start),
    }
}

pub fn select(condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
    match (then.as_bool(), otherwise.as_bool()) {
        _ if let Some(holds) = condition.as_bool().filter(|_| then.ty == otherwise.ty) => {
            if holds { then } else { otherwise }.clone()
        }
        (Some(first), Some(second)) if first == second && !is_partial(condition) => then.clone(),
        (_, Some(false)) => condition.and(then),
        (_, Some(true)) => condition.negated().or(then),
        (Some(true), _) => condition.or(otherwise),
        (Some(false), _) => condition.negated().and(otherwise),
        _ if then.ty != otherwise.ty && then.ty.is_integer() => {
            let [then, otherwise] = [then, otherwise].map(|value| cast(Overflow::Never, value, &Ty::Exact));
            condition.select(&then, &otherwise)
        }
        _ => Expr::new(ExprKind::If(condition.clone(), then.clone(), otherwise.clone()), then.ty.clone()),
    }
}

/// Whether a part of a clause may be undefined.
pub(super) fn is_partial(value: &Expr) -> bool {
    value.any(&mut |node| matches!(node.kind, ExprKind::Guard(..) | ExprKind::SpecCall(..)))
}

fn arithmetic(node: &Expr, op: BinaryOp, overflow: Overflow, left: &Expr, right: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    let (is_one, same) =
        (right.as_int() == Some(&BigInt::from(1)), |value: &Expr| (value.ty == node.ty).then(|| value.clone()));
    let is_unsigned = node.ty.int().is_some_and(|int| !int.signed);
    let computed = match (op, left.as_int(), right.as_int()) {
        (Add, Some(left), Some(right)) => left + right,
        (Sub, Some(left), Some(right)) if overflow == Overflow::Saturate && is_unsigned => {
            (left - right).max(BigInt::ZERO)
        }
        (Sub, Some(left), Some(right)) => left - right,
        (Mul, Some(left), Some(right)) => left * right,
        (Div, Some(left), Some(by)) if !is_zero(right) => left / by,
        (Rem, Some(left), Some(by)) if !is_zero(right) => left % by,
        (Min, Some(left), Some(right)) => left.min(right).clone(),
        (Max, Some(left), Some(right)) => left.max(right).clone(),
        (Add | Sub, ..) if is_zero(right) => return same(left),
        (Add, ..) if is_zero(left) => return same(right),
        (Mul | Div, ..) if is_one => return same(left),
        (Min | Max, ..) if left == right && node.ty.is_integer() => return same(left),
        (Min, _, Some(most)) if node.ty.int().is_some_and(|int| int.max_value() == *most) => return same(left),
        (Min, Some(most), _) if node.ty.int().is_some_and(|int| int.max_value() == *most) => return same(right),
        (Sub, ..) if overflow == Overflow::Never && node.ty.int().is_some() => return Some(distance(right, left)),
        _ => return None,
    };
    node.ty.int().is_none_or(|int| int.contains(&computed)).then(|| literal(computed, node))
}

/// The same value, built again from its operands.
pub fn folded(node: &Expr) -> Expr {
    let known = match &node.kind {
        ExprKind::Deref(reference) => Some(reference.pointee()),
        ExprKind::Borrow(place) if let Ty::Ref(access, _) = node.ty => Some(place.borrow(access)),
        ExprKind::Field { base, variant, field: index } => Some(field(base, *variant, *index, &node.ty)),
        ExprKind::Index(sequence, at) => Some(index(sequence, at)),
        ExprKind::Window { base, start, len } => Some(window(node.ty.clone(), base, start, len)),
        ExprKind::Len(sequence) => Some(len(sequence, &node.ty)),
        ExprKind::IsVariant(value, variant) => Some(is_variant(value, *variant)),
        ExprKind::Not(test) => Some(test.negated()),
        ExprKind::And(left, right) => Some(left.and(right)),
        ExprKind::Or(left, right) => Some(left.or(right)),
        ExprKind::If(test, then, otherwise) => Some(select(test, then, otherwise)),
        ExprKind::Cast(overflow, value) if value.ty.is_integer() && node.ty.is_integer() => {
            Some(cast(*overflow, value, &node.ty))
        }
        ExprKind::Binary(op, overflow, left, right) if node.ty.is_integer() => {
            arithmetic(node, *op, *overflow, left, right)
        }
        ExprKind::Compare(op, left, right) => left.as_int().zip(right.as_int()).map(|(left, right)| {
            let order = left.cmp(right);
            Expr::bool(
                [order.is_eq(), order.is_ne(), order.is_lt(), order.is_le(), order.is_gt(), order.is_ge()]
                    [*op as usize],
            )
        }),
        _ => None,
    };
    known.unwrap_or_else(|| node.clone())
}

/// The expression with `value` of each variable that has one, built again where that changes it.
pub fn substituted(expr: &Expr, value: &mut dyn FnMut(VarId) -> Option<Expr>) -> Expr {
    if let ExprKind::Var(var) = expr.kind {
        return value(var).unwrap_or_else(|| expr.clone());
    }
    let mut has_changed = false;
    let node = expr.map(&mut |operand| {
        let new = substituted(operand, value);
        has_changed |= new.address() != operand.address();
        new
    });
    if has_changed { folded(&node) } else { expr.clone() }
}
