//! The choices that compilers have an instruction for.

use super::{calls, cast};
use stipula_ir::*;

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

/// A choice between a value and constant limits for it, as a minimum and a maximum.
pub fn as_clamp(expr: &Expr) -> Option<Expr> {
    let (value, limits) = limits(expr)?;
    let limited =
        limits.into_iter().fold(value.clone(), |limited, (op, limit)| limited.binary(op, Overflow::Never, limit));
    Some(cast(&limited, &expr.ty)).filter(|_| !calls(value))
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
