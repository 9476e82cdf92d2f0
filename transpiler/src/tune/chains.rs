//! Where a loop carries a value through a nest of minimums or of maximums, each round waits for the whole nest. With the
//! carried value combined last, it waits for one of them, and the rest overlaps.

use super::analysis::{Facts, declared_in, is_loop};
use crate::code::*;
use crate::interval::Intervals;
use std::collections::BTreeSet;

const WIDE: IntTy = IntTy::new(true, 64);

/// An operand of the nest, and what is added to it on the way out.
type Leaf = (Expr, Vec<Expr>);

pub fn shorten(unit: &Unit, routine: &mut Routine) {
    let known = Facts::of(unit, routine).proven;
    visit_mut(&mut routine.body, &mut |kind| {
        if let StmtKind::Loop(repeat) = kind
            && !repeat.pace.is_vector()
            && !contains(&repeat.body, &is_loop)
        {
            let declared = declared_in(&repeat.body);
            let mut carried = BTreeSet::new();
            visit(&repeat.body, &mut |stmt| {
                carried.extend(
                    stmt.kind.targets().into_iter().filter_map(Expr::as_var).filter(|var| !declared.contains(var)),
                )
            });
            let receivers = receivers(&repeat.body);
            visit_mut(&mut repeat.body, &mut |kind| {
                let (var, value) = match kind {
                    StmtKind::Let(var, Some(value)) => {
                        (receivers.iter().find(|(from, _)| from == var).map(|(_, to)| *to), value)
                    }
                    StmtKind::Assign(place, value) => (place.as_var(), value),
                    _ => return,
                };
                if let Some(shorter) =
                    var.filter(|var| carried.contains(var)).and_then(|var| reordered(&known, value, var))
                {
                    *value = shorter;
                }
            });
        }
    });
}

/// Each variable that is copied to another, with that.
fn receivers(block: &[Stmt]) -> Vec<(VarId, VarId)> {
    let copy =
        |stmt: &Stmt| if let StmtKind::Assign(to, from) = &stmt.kind { from.as_var().zip(to.as_var()) } else { None };
    block.iter().filter_map(copy).collect()
}

fn reordered(known: &Intervals, value: &Expr, carried: VarId) -> Option<Expr> {
    let ExprKind::Binary(op @ (BinaryOp::Min | BinaryOp::Max), ..) = value.kind else { return None };
    let int = value.ty.int().filter(|int| int.bits <= 64)?;
    let mut leaves = Vec::new();
    gather(op, value, &[], &mut leaves);
    let last = leaves.remove(leaves.iter().position(|(leaf, _)| leaf.as_var() == Some(carried))?);
    (leaves.len() > 1
        && !leaves.iter().chain([&last]).any(|(_, addends)| addends.iter().any(|addend| addend.mentions(carried))))
    .then_some(())?;
    // A sum that the source does not compute may not fit. One that saturates is not the least, or the source's overflows.
    let ty = Ty::Int(if int.bits < 64 { WIDE } else { int });
    let total = |(leaf, addends): &Leaf| {
        addends.iter().try_fold(leaf.cast(&ty), |sum, addend| {
            match known.of(&sum.exact(BinaryOp::Add, addend))?.fits(ty.int()?) {
                true => Some(sum.apply(BinaryOp::Add, &addend.cast(&ty))),
                false => (!int.signed).then(|| sum.binary(BinaryOp::Add, Overflow::Saturate, addend)),
            }
        })
    };
    let others =
        leaves.iter().map(total).collect::<Option<Vec<_>>>()?.into_iter().reduce(|all, next| all.apply(op, &next))?;
    // A compiler would regroup one more minimum, and leaves a select alone.
    let (last, order) = (total(&last)?, if op == BinaryOp::Min { CompareOp::Lt } else { CompareOp::Gt });
    Some(last.with(ExprKind::Select(last.compare(order, &others), last.clone(), others)).cast(&value.ty))
}

fn gather(op: BinaryOp, value: &Expr, addends: &[Expr], leaves: &mut Vec<Leaf>) {
    match &value.kind {
        ExprKind::Binary(inner, _, left, right) if *inner == op => {
            [left, right].into_iter().for_each(|side| gather(op, side, addends, leaves))
        }
        ExprKind::Binary(BinaryOp::Add, Overflow::Never, left, right) => {
            gather(op, left, &[std::slice::from_ref(right), addends].concat(), leaves);
        }
        _ => leaves.push((value.clone(), addends.to_vec())),
    }
}
