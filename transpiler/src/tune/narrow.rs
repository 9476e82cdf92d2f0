//! Divides and shifts in the narrowest type that is proven to hold the operand. A compiler then narrows what feeds the
//! operation too, and fits twice the lanes in a vector.

use super::analysis::{BYTE, Facts};
use crate::code::*;
use crate::interval::Intervals;

pub fn narrow(unit: &Unit, routine: &mut Routine) {
    let intervals = &Facts::of(unit, routine).proven;
    visit_mut(&mut routine.body, &mut |kind| {
        if matches!(kind, StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Return(_)) {
            kind.exprs_mut().into_iter().for_each(|expr| *expr = rewrite(expr, intervals));
        }
        // What a check spells in another way than its operation is computed twice.
        if let StmtKind::Check(Check { condition, .. }) = kind
            && let ExprKind::Fits(..) = condition.kind
        {
            *condition = condition.map(&mut |operation| operation.map(&mut |operand| rewrite(operand, intervals)));
        }
    });
}

/// The widened distance between two bytes, in the form for which compilers know an instruction.
fn as_distance(expr: &Expr) -> Option<Expr> {
    let ExprKind::Cast(_, gap) = &expr.kind else { return None };
    let ExprKind::Binary(BinaryOp::Sub, _, high, low) = &gap.kind else { return None };
    let ExprKind::Binary(BinaryOp::Max, _, a, b) = &high.kind else { return None };
    (gap.ty == BYTE && expr.ty.int()?.bits >= 32 && *low == a.apply(BinaryOp::Min, b)).then_some(())?;
    let difference = a.cast(&Ty::Int(IntTy::I32)).apply(BinaryOp::Sub, &b.cast(&Ty::Int(IntTy::I32)));
    Some(difference.with(ExprKind::Unary(UnaryOp::Abs, difference.clone())).cast(&expr.ty))
}

fn rewrite(expr: &Expr, intervals: &Intervals) -> Expr {
    let inner = expr.map(&mut |operand| rewrite(operand, intervals));
    if let Some(distance) = as_distance(&inner) {
        return distance;
    }
    let (ExprKind::Binary(op, _, operand, by), ExprKind::Binary(_, _, rewritten, _)) = (&expr.kind, &inner.kind) else {
        return inner;
    };
    let narrower = || -> Option<Expr> {
        let (own, by_value) = (expr.ty.int()?, by.as_int().filter(|by| **by > 1.into())?.clone());
        let range = intervals.of(operand)?;
        let candidates = [IntTy::new(false, 16), IntTy::new(true, 16), IntTy::U32, IntTy::I32];
        let int = candidates.into_iter().find(|int| int.bits < own.bits && range.fits(*int))?;
        // What the form alone shows, the compiler sees too.
        let plain = Intervals::new(intervals.unit).of(operand).is_some_and(|range| range.fits(int));
        let by = match op {
            BinaryOp::Div | BinaryOp::Rem
                if int.contains(&by_value) && !(plain && by_value.magnitude().count_ones() == 1) =>
            {
                by.cast(&Ty::Int(int))
            }
            BinaryOp::Shr if by_value < int.bits.into() && !plain => by.clone(),
            _ => return None,
        };
        Some(rewritten.cast(&Ty::Int(int)).apply(*op, &by).cast(&expr.ty))
    };
    narrower().unwrap_or(inner.clone())
}
