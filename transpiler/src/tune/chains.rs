//! In `x = a.min(b.min(x) + 1)`, each round waits for the last one's `x` and then for three operations. Written as
//! `(a - 1).min(b).min(x) + 1` it waits for two, and the rest overlaps.

use super::{calls, cast, constant};
use crate::interval::Intervals;
use crate::routine::{Builder, blocks_mut, visit_mut};
use num_traits::Signed;
use stipula_ir::*;

/// Holds a value of up to 32 bits with any constant of its type added or taken away.
const WIDE: Ty = Ty::Int(IntTy::new(true, 64));

pub fn shorten(builder: &mut Builder, intervals: &Intervals) {
    let is_wide = builder.unit.pointer_bits >= 64;
    visit_mut(&mut builder.routine.body, &mut |kind| {
        if matches!(kind, StmtKind::Loop(_)) {
            for stmt in blocks_mut(kind).into_iter().flatten() {
                if let StmtKind::Assign(place, value) = &mut stmt.kind
                    && let Some(shorter) = reordered(place, value, intervals, is_wide)
                {
                    *value = shorter;
                }
            }
        }
    });
}

fn reordered(place: &Expr, value: &Expr, intervals: &Intervals, is_wide: bool) -> Option<Expr> {
    let ExprKind::Binary(op @ (BinaryOp::Min | BinaryOp::Max), _, left, right) = &value.kind else { return None };
    let int = value.ty.int().filter(|_| !calls(value))?;
    let mut leaves = Vec::new();
    gather(*op, value, BigInt::ZERO, intervals, &mut leaves);
    let carried = leaves
        .iter()
        .position(|(leaf, _)| leaf == place)
        .filter(|_| leaves.len() > 2 && left != place && right != place)?;
    leaves[carried..].rotate_left(1);

    // The carried value enters bare, or gcc would sort it back to the front. Its constant is added last.
    let last = leaves.last()?.1.clone();
    let is_shifted = leaves.iter().any(|(_, offset)| *offset != last);
    let wide = (is_wide && int.bits <= 32 && leaves.iter().all(|(_, offset)| int.contains(offset))).then_some(WIDE);
    let ty = if is_shifted { wide? } else { value.ty.clone() };
    let plus = |value: Expr, offset: BigInt| -> Expr {
        let op = if offset < BigInt::ZERO { BinaryOp::Sub } else { BinaryOp::Add };
        if offset == BigInt::ZERO {
            value
        } else {
            value.binary(op, Overflow::Never, &Expr::int(offset.abs(), ty.clone()))
        }
    };
    let terms = leaves.into_iter().map(|(leaf, offset)| plus(cast(&leaf, &ty), offset - &last));
    let extreme = terms.reduce(|all, term| all.binary(*op, Overflow::Never, &term))?;
    Some(cast(&plus(extreme, last), &value.ty))
}

/// The operands of a nest of one operation, each with the constant that is added to it on the way out.
fn gather(op: BinaryOp, value: &Expr, offset: BigInt, intervals: &Intervals, leaves: &mut Vec<(Expr, BigInt)>) {
    match &value.kind {
        ExprKind::Binary(inner, _, left, right) if *inner == op => {
            gather(op, left, offset.clone(), intervals, leaves);
            gather(op, right, offset, intervals, leaves);
        }
        ExprKind::Binary(BinaryOp::Add, Overflow::Never, left, right)
            if let Some(more) = constant(intervals, right).filter(|more| *more > BigInt::ZERO) =>
        {
            gather(op, left, offset + more, intervals, leaves)
        }
        _ => leaves.push((value.clone(), offset)),
    }
}
