//! Expressions that may be evaluated ahead of their turn, or in vain.

use super::{Facts, fold_node, symbolic::is_unknown};
use crate::code::*;
use crate::exprs::{is_variant, len};

/// An expression that has the value of `expr` wherever that has one, and is defined wherever `premises` hold. Those are
/// of the same kind, each given those before it. The places for which `is_certain` holds are known to exist.
pub fn wrapping(
    facts: &Facts,
    expr: &Expr,
    is_certain: &dyn Fn(&Expr) -> bool,
    premises: &mut Vec<Expr>,
) -> Option<Expr> {
    if is_certain(expr) {
        return Some(expr.clone());
    }
    let mut is_total = true;
    let node = expr.map(&mut |operand| {
        let made = is_total.then(|| wrapping(facts, operand, is_certain, premises)).flatten();
        is_total = made.is_some();
        made.unwrap_or_else(|| operand.clone())
    });
    is_total.then_some(())?;
    let (node, premise) = made_total(facts, node)?;
    let premise = fold_node(facts.unit, premise);
    if premise.as_bool() != Some(true) && !premises.contains(&premise) {
        premises.push(Some(premise).filter(|premise| premise.as_bool().is_none())?);
    }
    Some(node)
}

/// The places in memory that evaluating an expression is sure to reach.
pub fn certain_places(expr: &Expr, places: &mut Vec<Expr>) {
    match &expr.kind {
        ExprKind::And(first, _) | ExprKind::Or(first, _) | ExprKind::If(first, ..) => certain_places(first, places),
        _ => {
            places.extend((expr.is_place() && expr.as_var().is_none()).then(|| expr.clone()));
            expr.operands().into_iter().for_each(|operand| certain_places(operand, places));
        }
    }
}

/// A node whose operands are total, with its premise.
fn made_total(facts: &Facts, node: Expr) -> Option<(Expr, Expr)> {
    use ExprKind::*;
    let unit = facts.unit;
    let premise = match &node.kind {
        Var(var) if is_unknown(*var) => return None,
        Bool(_) | Int(..) | Float(_) | Bytes(_) | FnPtr(_) | Var(_) | Const(_) | Record(..) | Array(_) => {
            Expr::bool(true)
        }
        Len(_) | Capacity(_) | IsVariant(..) | Borrow(_) | Not(_) | And(..) | Or(..) | If(..) | Select(..) => {
            Expr::bool(true)
        }
        Compare(_, left, _) if left.ty.element().is_none() => Expr::bool(true),
        // A blank reference to a slice has no elements.
        Deref(pointer) => Expr::bool(match &pointer.kind {
            _ if matches!(node.ty, Ty::Slice(_) | Ty::Str) => true,
            Var(var) => facts.is_valid(*var),
            Select(_, a, b) => matches!((&a.kind, &b.kind), (Borrow(_), Borrow(_))),
            kind => matches!(kind, Const(_) | Bytes(_)),
        }),
        Field { base, variant, .. } => is_variant(unit, base, *variant),
        Index(base, at) => at.compare(CompareOp::Lt, &fold_node(unit, len(unit, base))),
        Fits(value, int) => {
            // Only the operands of the operation are evaluated.
            let Binary(op, _, left, right) = &value.kind else { return None };
            let kind = Fits(value.with(Binary(*op, Overflow::Never, left.clone(), right.clone())), *int);
            return Some((node.with(kind), Expr::bool(true)));
        }
        Unary(UnaryOp::Abs, value) => Expr::bool(
            !value.ty.int().is_some_and(|int| int.signed && value.ty == node.ty) || {
                facts
                    .by_form()
                    .of(value)
                    .is_some_and(|range| range.low > value.ty.int().map_or(0.into(), IntTy::min_value))
            },
        ),
        Unary(..) | Helper(crate::code::Helper::FloatQuotient | crate::code::Helper::DoubleQuotient, _) => {
            Expr::bool(true)
        }
        Cast(Overflow::Never, value) if value.ty.is_integer() && node.ty.int().is_some() => {
            return Some((node.with(Cast(Overflow::Wrap, value.clone())), Expr::bool(true)));
        }
        Cast(..) => Expr::bool(node.ty != Ty::Char),
        Binary(op, overflow, left, right) => return operation(facts, &node, *op, *overflow, left, right),
        _ => return None,
    };
    Some((node, premise))
}

fn operation(
    facts: &Facts,
    node: &Expr,
    op: BinaryOp,
    overflow: Overflow,
    left: &Expr,
    right: &Expr,
) -> Option<(Expr, Expr)> {
    use BinaryOp::*;
    let Some(int) = node.ty.int() else { return Some((node.clone(), Expr::bool(true))) };
    let by_form = facts.by_form();
    Some(match op {
        Add | Sub | Mul | Pow if overflow == Overflow::Never => {
            let fits = by_form.of(&left.exact(op, right)).is_some_and(|range| range.fits(int));
            (if fits { node.clone() } else { left.binary(op, Overflow::Wrap, right) }, Expr::bool(true))
        }
        Div | Rem | DivEuclid | RemEuclid => (node.clone(), right.compare(CompareOp::Gt, &right.number(0))),
        Shl | Shr => {
            let amounts = by_form.of(right)?;
            let fits = amounts.low >= 0.into() && amounts.high < int.bits.into();
            let amount = if fits { right.clone() } else { right.apply(BitAnd, &right.number(int.bits - 1)) };
            (left.binary(op, if op == Shl { Overflow::Wrap } else { overflow }, &amount), Expr::bool(true))
        }
        _ => (node.clone(), Expr::bool(true)),
    })
}
