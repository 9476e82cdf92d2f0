//! Divides and shifts in the narrowest type that is proven to hold the operand. A compiler then narrows what feeds the
//! operation too, and fits twice the lanes in a vector.

use super::analysis::Facts;
use crate::code::*;
use crate::interval::Intervals;

pub fn narrow(unit: &Unit, routine: &mut Routine) {
    let intervals = &Facts::of(unit, routine).proven;
    visit_mut(&mut routine.body, &mut |kind| {
        if matches!(kind, StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Return(_)) {
            kind.exprs_mut().into_iter().for_each(|expr| *expr = rewrite(expr, intervals));
        }
    });
}

fn rewrite(expr: &Expr, intervals: &Intervals) -> Expr {
    let inner = expr.map(&mut |operand| rewrite(operand, intervals));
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
