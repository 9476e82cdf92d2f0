//! In `x = a.min(b.min(x) + 1)`, each round waits for the last one's `x` and then for three operations. Written as
//! `(a - 1).min(b).min(x) + 1` it waits for two, and the rest overlaps.

use super::{calls, cast, constant};
use crate::interval::Intervals;
use crate::routine::{Builder, blocks_mut};
use num_traits::Signed;
use stipula_ir::*;

/// Holds a value of up to 32 bits with any constant of its type added or taken away.
const WIDE: Ty = Ty::Int(IntTy::new(true, 64));

/// An operand of a nest of one operation, with the constant that is added to it on the way out.
type Leaf = (Expr, BigInt);

pub fn shorten(builder: &mut Builder, intervals: &Intervals) {
    builder.expand(&mut |builder, mut kind| {
        if matches!(kind, StmtKind::Loop(_)) {
            let pos = builder.pos;
            for block in blocks_mut(&mut kind) {
                let stmts = std::mem::take(block);
                *block = builder.block(|builder| stmts.into_iter().for_each(|stmt| reorder(builder, stmt, intervals)));
            }
            builder.pos = pos;
        }
        builder.push(kind);
    });
}

fn reorder(builder: &mut Builder, stmt: Stmt, intervals: &Intervals) {
    builder.pos = stmt.pos;
    let StmtKind::Assign(place, value) = &stmt.kind else { return builder.push(stmt.kind) };
    let Some((op, others, offset)) = split(place, value, intervals) else { return builder.push(stmt.kind) };
    let others = builder.bind("others", others);
    if let ExprKind::Var(var) = others.kind {
        builder.routine.tuning.apart.insert(var);
    }
    builder.assign(place, cast(&plus(others.binary(op, Overflow::Never, &cast(place, &WIDE)), offset), &place.ty));
}

/// `value` as `op(others, place) + offset`, where `place` now lies deeper in it.
fn split(place: &Expr, value: &Expr, intervals: &Intervals) -> Option<(BinaryOp, Expr, BigInt)> {
    let ExprKind::Binary(op @ (BinaryOp::Min | BinaryOp::Max), _, left, right) = &value.kind else { return None };
    let int = value.ty.int().filter(|int| int.bits <= 32 && !calls(value) && left != place && right != place)?;
    let mut leaves = Vec::new();
    gather(*op, value, BigInt::ZERO, intervals, &mut leaves);
    let (_, offset) = leaves.remove(leaves.iter().position(|(leaf, _)| leaf == place)?);
    let is_worthwhile = leaves.len() > 1 && offset.is_positive();
    (is_worthwhile && int.contains(&offset) && leaves.iter().all(|(_, own)| int.contains(own))).then_some(())?;
    let terms = leaves.into_iter().map(|(leaf, own)| plus(cast(&leaf, &WIDE), own - &offset));
    Some((*op, terms.reduce(|all, term| all.binary(*op, Overflow::Never, &term))?, offset))
}

fn plus(value: Expr, offset: BigInt) -> Expr {
    let op = if offset.is_negative() { BinaryOp::Sub } else { BinaryOp::Add };
    if offset == BigInt::ZERO { value } else { value.binary(op, Overflow::Never, &Expr::int(offset.abs(), WIDE)) }
}

fn gather(op: BinaryOp, value: &Expr, offset: BigInt, intervals: &Intervals, leaves: &mut Vec<Leaf>) {
    match &value.kind {
        ExprKind::Binary(inner, _, left, right) if *inner == op => {
            gather(op, left, offset.clone(), intervals, leaves);
            gather(op, right, offset, intervals, leaves);
        }
        ExprKind::Binary(BinaryOp::Add, Overflow::Never, left, right)
            if let Some(more) = constant(intervals, right).filter(BigInt::is_positive) =>
        {
            gather(op, left, offset + more, intervals, leaves)
        }
        _ => leaves.push((value.clone(), offset)),
    }
}
