//! Simplifies further than a reader would want: computes what is constant, and decides what the forms of values decide.

use crate::code::*;
use crate::exprs::{opposite, opposite_order};
use crate::interval::Intervals;
use crate::linear::Linear;
use crate::tidy::{select, simplify_node};
use num_traits::{Signed, ToPrimitive};
use stipula_ir as ir;

pub fn fold(unit: &Unit, expr: &Expr) -> Expr {
    fold_node(unit, expr.map(&mut |operand| fold(unit, operand)))
}

/// The operands are already folded.
pub fn fold_node(unit: &Unit, expr: Expr) -> Expr {
    let expr = simplify_node(unit, expr);
    let folded = match &expr.kind {
        ExprKind::Const(id) => literal(&unit.consts[id.0].value, &expr.ty),
        ExprKind::Index(table, at) => at.as_int().and_then(|at| constant_item(unit, table, at, &expr.ty)),
        ExprKind::Select(test, then, otherwise) | ExprKind::If(test, then, otherwise) => match test.as_bool() {
            Some(taken) => Some(if taken { then } else { otherwise }.clone()),
            None => (then == otherwise).then(|| then.clone()),
        },
        ExprKind::And(_, right) if right.as_bool() == Some(false) => Some(right.clone()),
        ExprKind::Or(_, right) if right.as_bool() == Some(true) => Some(right.clone()),
        ExprKind::And(left, right) => joined_orders(left, right, |a, b| a & b),
        ExprKind::Or(left, right) => joined_orders(left, right, |a, b| a | b),
        ExprKind::Compare(op, left, right) if left.ty.is_integer() => compared(unit, *op, left, right),
        ExprKind::Compare(op @ (CompareOp::Eq | CompareOp::Ne), left, right) => match (&left.kind, &right.kind) {
            (ExprKind::Record(a, none), ExprKind::Record(b, _)) if none.is_empty() => {
                Some(Expr::bool((a == b) == (*op == CompareOp::Eq)))
            }
            (_, ExprKind::Record(_, none)) if none.is_empty() && is_listed(left) => {
                Some(ask_each(unit, left, &|side| side.compare(*op, right)))
            }
            _ => None,
        },
        ExprKind::Cast(overflow, value) if matches!(value.kind, ExprKind::If(..)) && is_listed(value) => {
            Some(ask_each(unit, value, &|side| expr.with(ExprKind::Cast(*overflow, side.clone()))))
        }
        ExprKind::Fits(value, int) => fits(unit, value, *int).then(|| Expr::bool(true)),
        ExprKind::Field { base, .. } | ExprKind::IsVariant(base, _) | ExprKind::Deref(base) => {
            through_choice(unit, &expr, base)
        }
        ExprKind::Binary(..) | ExprKind::Unary(..) | ExprKind::Cast(..) if expr.ty != Ty::Exact => {
            evaluated(unit, &expr).or_else(|| arithmetic(&expr))
        }
        _ => None,
    };
    folded.unwrap_or(expr)
}

fn literal(value: &Value, ty: &Ty) -> Option<Expr> {
    match value {
        Value::Bool(value) => Some(Expr::bool(*value)),
        Value::Int(value) => Some(Expr::int(value.clone(), ty.clone())),
        _ => None,
    }
}

/// The elements of a constant sequence.
pub fn constant_items<'a>(unit: &'a Unit, table: &Expr) -> Option<std::borrow::Cow<'a, [Value]>> {
    let pointer = if let ExprKind::Deref(pointer) = &table.kind { pointer } else { table };
    let value = match &pointer.kind {
        ExprKind::Bytes(bytes) => return Some(bytes.iter().map(|byte| Value::Int((*byte).into())).collect()),
        ExprKind::Const(id) => &unit.consts[id.0].value,
        _ => return None,
    };
    match if let Value::Ref(pointee) = value { pointee } else { value } {
        Value::Seq(items) => Some(items.into()),
        _ => None,
    }
}

fn constant_item(unit: &Unit, table: &Expr, at: &BigInt, ty: &Ty) -> Option<Expr> {
    literal(constant_items(unit, table)?.get(at.to_usize()?)?, ty)
}

/// An operation on literals, by the one evaluator. Where a premise fails, the code is dead and stays as it is.
fn evaluated(unit: &Unit, expr: &Expr) -> Option<Expr> {
    let export = |operand: &Expr| match &operand.kind {
        ExprKind::Bool(value) => Some(ir::Expr::bool(*value)),
        _ => Some(ir::Expr::int(operand.as_int()?.clone(), operand.ty.clone())),
    };
    let kind = match &expr.kind {
        ExprKind::Binary(op, overflow, a, b) => ir::ExprKind::Binary(*op, *overflow, export(a)?, export(b)?),
        ExprKind::Unary(op, a) => ir::ExprKind::Unary(*op, export(a)?),
        ExprKind::Cast(overflow, a) => ir::ExprKind::Cast(*overflow, export(a)?),
        _ => return None,
    };
    literal(&eval::constant(unit, &ir::Expr::new(kind, expr.ty.clone()))?, &expr.ty)
}

fn arithmetic(expr: &Expr) -> Option<Expr> {
    use BinaryOp::*;
    let ExprKind::Binary(op, overflow, left, right) = &expr.kind else { return None };
    match (op, left.as_bool().or(right.as_bool())) {
        (BitAnd | BitOr, Some(known)) => {
            let other = if left.as_bool().is_some() { right } else { left };
            Some(if known == (*op == BitAnd) { other.clone() } else { Expr::bool(known) })
        }
        _ if expr.ty.int().is_none() => None,
        (Add | Sub | BitOr | BitXor | Shl | Shr, _) if right.is(0) => Some(left.clone()),
        (Add | BitOr | BitXor, _) if left.is(0) => Some(right.clone()),
        (Mul, _) if left.is(1) || right.is(0) => Some(right.clone()),
        (Mul, _) if right.is(1) || left.is(0) => Some(left.clone()),
        (Sub, _) if *overflow == Overflow::Never => {
            let difference = Linear::of(expr).as_constant().cloned();
            difference
                .filter(|value| expr.ty.int().is_some_and(|int| int.contains(value)))
                .map(|value| expr.number(value))
        }
        _ => None,
    }
}

fn compared(unit: &Unit, op: CompareOp, left: &Expr, right: &Expr) -> Option<Expr> {
    if let (ExprKind::If(test, a, b), Some(_)) = (&left.kind, right.as_int())
        && a.as_int().or(b.as_int()).is_some()
    {
        let [a, b] = [a, b].map(|side| fold_node(unit, side.compare(op, right)));
        return Some(fold_node(unit, select(test, &a, &b)));
    }
    let difference = Linear::between(right, left, 0);
    if let Some(difference) = difference.as_constant() {
        let sign = Expr::int(difference.signum(), Ty::Int(IntTy::I32));
        return Some(simplify_node(unit, sign.compare(op, &sign.number(0))));
    }
    let is_sure = |op: CompareOp| Linear::of_order(op, left, right).is_some_and(|form| form.is_plainly_natural());
    let by_form = is_sure(op).then_some(true).or_else(|| is_sure(opposite_order(op)).then_some(false));
    by_form.or_else(|| Intervals::new(unit).decide(op, left, right)).map(Expr::bool)
}

/// Two comparisons of the same integers, as one.
fn joined_orders(left: &Expr, right: &Expr, join: fn(usize, usize) -> usize) -> Option<Expr> {
    use CompareOp::*;
    // At one less than the bits for less, equal and greater that each allows.
    const ORDERS: [CompareOp; 6] = [Lt, Eq, Le, Gt, Ne, Ge];
    let (ExprKind::Compare(first, a, b), ExprKind::Compare(second, c, d)) = (&left.kind, &right.kind) else {
        return None;
    };
    (a == c && b == d && a.ty.is_integer()).then_some(())?;
    let bits = |op: &CompareOp| Some(ORDERS.iter().position(|order| order == op)? + 1);
    Some(match join(bits(first)?, bits(second)?) {
        0 => Expr::bool(false),
        7 => Expr::bool(true),
        bits => a.compare(ORDERS[bits - 1], b),
    })
}

/// Whether a value is a variant without fields, or a choice among such, as an `Ordering` is.
pub fn is_listed(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::If(_, a, b) => is_listed(a) && is_listed(b),
        kind => matches!(kind, ExprKind::Record(_, fields) if fields.is_empty()),
    }
}

fn ask_each(unit: &Unit, value: &Expr, question: &dyn Fn(&Expr) -> Expr) -> Expr {
    let ExprKind::If(test, a, b) = &value.kind else { return fold_node(unit, question(value)) };
    fold_node(unit, select(test, &ask_each(unit, a, question), &ask_each(unit, b, question)))
}

fn fits(unit: &Unit, value: &Expr, int: IntTy) -> bool {
    let ExprKind::Binary(op, _, left, right) = &value.kind else { return false };
    Intervals::new(unit).of(&left.exact(*op, right)).is_some_and(|range| range.fits(int))
}

/// Asks a question of each side of a choice between records or borrows. One that is blank is never the one asked.
fn through_choice(unit: &Unit, question: &Expr, base: &Expr) -> Option<Expr> {
    let ExprKind::If(test, a, b) = &base.kind else { return None };
    let is_other = |side: &Expr| match (&question.kind, &side.kind) {
        (ExprKind::Field { variant, .. }, ExprKind::Record(written, _)) => variant != written,
        _ => false,
    };
    let ask = |side: &Expr| fold_node(unit, question.map(&mut |_| side.clone()));
    let is_made = |side: &Expr| matches!(side.kind, ExprKind::Record(..) | ExprKind::If(..));
    match (is_other(a), is_other(b)) {
        (true, false) => Some(ask(b)),
        (false, true) => Some(ask(a)),
        _ if matches!(question.kind, ExprKind::IsVariant(..)) && is_made(a) && is_made(b) => {
            Some(fold_node(unit, select(&opposite(test), &ask(b), &ask(a))))
        }
        _ => None,
    }
}
