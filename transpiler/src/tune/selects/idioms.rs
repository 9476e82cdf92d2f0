//! The choices that compilers have an instruction for.

use crate::code::*;
use crate::tune::analysis::{fold, is_word};

/// Whether a choice is a minimum, a maximum, a clamp or an absolute value, which compilers know in their plain form.
pub fn is_idiom(test: &Expr, then: &Expr, otherwise: &Expr) -> bool {
    let ExprKind::Compare(op, left, right) = &test.kind else { return false };
    let is_operand = |value: &Expr| -> bool {
        let inner = if let ExprKind::Cast(_, inner) = &value.kind { inner } else { value };
        [left, right]
            .into_iter()
            .any(|side| side == inner || (side.as_int().is_some() && side.as_int() == value.as_int()))
    };
    let is_negation = |value: &Expr| -> bool {
        matches!(&value.kind, ExprKind::Binary(BinaryOp::Sub, _, zero, inner) if zero.as_int() == Some(&BigInt::ZERO) && inner == left)
    };
    let is_plain = |value: &Expr| -> bool {
        is_operand(value)
            || is_negation(value)
            || matches!(&value.kind, ExprKind::If(test, a, b) if is_idiom(test, a, b))
    };
    !matches!(op, CompareOp::Eq | CompareOp::Ne) && is_plain(then) && is_plain(otherwise)
}

/// A choice between the two sides of its test, or between a value and constant limits, as a minimum or a maximum.
pub fn as_limit(unit: &Unit, expr: &Expr) -> Option<Expr> {
    if let ExprKind::If(test, then, otherwise) = &expr.kind
        && let ExprKind::Compare(op @ (CompareOp::Lt | CompareOp::Le | CompareOp::Gt | CompareOp::Ge), a, b) =
            &test.kind
        && a.ty.int().is_some()
        && ([a, b] == [then, otherwise] || [b, a] == [then, otherwise])
    {
        let is_least = matches!(op, CompareOp::Lt | CompareOp::Le) == (a == then);
        return Some(a.apply(if is_least { BinaryOp::Min } else { BinaryOp::Max }, b));
    }
    let (value, limits) = limits(expr)?;
    let limited = limits.iter().fold(value.clone(), |limited, (op, limit)| limited.apply(*op, limit)).cast(&expr.ty);
    // Both are constant or the value itself between the limits, so it is enough to compare them on either side of each.
    let int = value.ty.int()?;
    let near =
        limits.iter().filter_map(|(_, limit)| limit.as_int()).flat_map(|limit| [limit - 1, limit.clone(), limit + 1]);
    let mut points = near.chain([int.min_value(), int.max_value()]).filter(|point| int.contains(point));
    let at = |form: &Expr, point: &BigInt| {
        fold(unit, &form.replaced(&mut |node| (node == value).then(|| value.number(point.clone())))).as_int().cloned()
    };
    points.all(|point| at(expr, &point).is_some_and(|own| Some(own) == at(&limited, &point))).then_some(limited)
}

/// The value in `value < limit ? limit : ..`, and each limit with the operation that applies it.
fn limits(expr: &Expr) -> Option<(&Expr, Vec<(BinaryOp, &Expr)>)> {
    let ExprKind::If(test, then, otherwise) = &expr.kind else { return None };
    let ExprKind::Compare(op, value, limit) = &test.kind else { return None };
    let number = limit
        .as_int()
        .filter(|&number| then.as_int() == Some(number) && value.ty.int().is_some() && expr.ty.int().is_some())?;
    let op = match op {
        CompareOp::Lt | CompareOp::Le => BinaryOp::Max,
        CompareOp::Gt | CompareOp::Ge => BinaryOp::Min,
        CompareOp::Eq | CompareOp::Ne => return None,
    };
    let is_cast = matches!(&otherwise.kind, ExprKind::Cast(Overflow::Never | Overflow::Wrap, inner) if inner == value);
    if otherwise == value || is_cast {
        return Some((value, vec![(op, limit)]));
    }
    let (same, inner) = limits(otherwise)?;
    let [(other, far)] = inner[..] else { return None };
    let is_ordered = if op == BinaryOp::Max { number <= far.as_int()? } else { number >= far.as_int()? };
    (same == value && other != op && is_ordered).then(|| (value, vec![(op, limit), (other, far)]))
}

/// A choice between `base` and that with one bit added or set, or between 0 and a number, as an operation with the test.
pub fn as_step(unit: &Unit, test: &Expr, next: &Expr, base: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    if base.is(0) && next.as_int().is_some() && next.ty.int().is_some_and(|int| int.bits <= 64) {
        return Some(fold(unit, &test.cast(&base.ty).binary(Mul, Overflow::Wrap, next)));
    }
    let ExprKind::Binary(op @ (Add | Sub | BitOr | BitXor), overflow @ (Overflow::Never | Overflow::Wrap), own, by) =
        &next.kind
    else {
        return None;
    };
    (own == base && is_word(&base.ty) && by.as_int()?.magnitude().count_ones() == 1).then_some(())?;
    let step = fold(unit, &test.cast(&base.ty).binary(Mul, Overflow::Wrap, by));
    Some(base.binary(*op, if matches!(op, Add | Sub) { Overflow::Wrap } else { *overflow }, &step))
}

/// Whether a choice replaces `best`, the greatest or least value so far or its place, by a better. That soon becomes rare.
pub fn is_record(test: &Expr, best: &Expr, then: &Expr, otherwise: &Expr) -> bool {
    let ExprKind::Compare(op, left, right) = &test.kind else { return false };
    let (old, new) = if left.has_part(best) { (left, right) } else { (right, left) };
    let replaced = old.replaced(&mut |node| (node == best).then(|| then.clone()));
    !matches!(op, CompareOp::Eq | CompareOp::Ne) && otherwise == best && !then.has_part(best) && replaced == *new
}
