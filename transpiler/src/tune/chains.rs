//! In `x = a.min(b.min(x) + 1)`, each round waits for the last one's `x` and then for three operations. Written as
//! `a.min(b + 1).min(x + 1)` it waits for two, and the rest overlaps.

use super::{calls, cast, constant};
use crate::interval::Intervals;
use crate::routine::{Builder, blocks_mut, visit_mut};
use stipula_ir::*;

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

    // A leaf that is not the result may now pass its type.
    let fits = |(leaf, offset): &(Expr, BigInt)| -> bool {
        int.contains(offset) && intervals.of(leaf).is_some_and(|range| int.contains(&(range.high + offset)))
    };
    let wide = (is_wide && int.bits <= 32).then(|| Ty::Int(IntTy::new(int.signed, 64)));
    let ty = if leaves.iter().all(fits) { value.ty.clone() } else { wide? };
    let terms = leaves.into_iter().map(|(leaf, offset)| match cast(&leaf, &ty) {
        leaf if offset == BigInt::ZERO => leaf,
        leaf => leaf.binary(BinaryOp::Add, Overflow::Never, &Expr::int(offset, ty.clone())),
    });
    Some(cast(&terms.reduce(|all, term| all.binary(*op, Overflow::Never, &term))?, &value.ty))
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
