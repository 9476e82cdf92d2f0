//! Divides by a number that a loop does not change by multiplying with its reciprocal, which is computed once.

use super::analysis::{Facts, is_loop, written};
use crate::code::*;
use crate::interval::Intervals;
use crate::linear::keeps_value;
use std::collections::BTreeSet;

pub fn by_reciprocals(unit: &Unit, routine: &mut Routine) {
    let facts = Facts::of(unit, routine);
    let body = std::mem::take(&mut routine.body);
    routine.body = Divider { facts: &facts }.block(&mut Builder::new(unit, routine), body);
}

struct Divider<'a> {
    facts: &'a Facts<'a>,
}

impl Divider<'_> {
    fn block(&self, builder: &mut Builder, block: Block) -> Block {
        builder.block(|builder| {
            for stmt in block {
                let mut whole = [stmt];
                // A loop that ends when a number is used up has few rounds, unless it holds another.
                let is_long = match &whole[0].kind {
                    StmtKind::Loop(repeat) => {
                        matches!(repeat.head, LoopHead::Range(_)) || contains(&repeat.body, &is_loop)
                    }
                    _ => false,
                };
                if is_long {
                    builder.pos = whole[0].pos;
                    let (changed, mut reciprocals) = (written(&whole), Vec::new());
                    map_exprs(&mut whole, &mut |expr| self.expr(builder, expr, &changed, &mut reciprocals));
                }
                let [mut stmt] = whole;
                stmt.kind
                    .blocks_mut()
                    .into_iter()
                    .for_each(|inner| *inner = self.block(builder, std::mem::take(inner)));
                builder.out.push(stmt);
            }
        })
    }

    fn expr(
        &self,
        builder: &mut Builder,
        expr: &Expr,
        changed: &BTreeSet<VarId>,
        reciprocals: &mut Vec<(Expr, Expr)>,
    ) -> Expr {
        let node = expr.map(&mut |operand| self.expr(builder, operand, changed, reciprocals));
        let ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem), _, dividend, divisor) = &node.kind else {
            return node;
        };
        let is_varying = dividend.any(&mut |part| part.as_var().is_some_and(|var| changed.contains(&var)));
        let Some(ty) = width(&self.facts.proven, expr).filter(|_| is_varying && self.is_fixed(divisor, changed)) else {
            return node;
        };
        let divisor = divisor.cast(&ty);
        let known = reciprocals.iter().find(|(own, _)| *own == divisor).map(|(_, reciprocal)| reciprocal.clone());
        let reciprocal = known.unwrap_or_else(|| {
            let reciprocal =
                builder.bind("reciprocal", divisor.with(ExprKind::Helper(Helper::Reciprocal, vec![divisor.clone()])));
            reciprocals.push((divisor.clone(), reciprocal.clone()));
            reciprocal
        });
        let helper = if *op == BinaryOp::Div { Helper::Quotient } else { Helper::Remainder };
        Expr::new(ExprKind::Helper(helper, vec![dividend.cast(&ty), divisor, reciprocal]), ty).cast(&node.ty)
    }

    /// A variable or a slice's length that has its value before the loop, and keeps it.
    fn is_fixed(&self, value: &Expr, changed: &BTreeSet<VarId>) -> bool {
        match &value.kind {
            ExprKind::Var(var) => {
                self.facts.is_private(*var) && !changed.contains(var) && !self.facts.unset.contains(var)
            }
            ExprKind::Cast(overflow, inner) => {
                keeps_value(*overflow, &inner.ty, &value.ty)
                    && *overflow != Overflow::Never
                    && self.is_fixed(inner, changed)
            }
            ExprKind::Len(sequence) => {
                matches!(&sequence.kind, ExprKind::Deref(slice) if !matches!(sequence.ty, Ty::Vec(_)) && self.is_fixed(slice, changed))
            }
            _ => false,
        }
    }
}

/// The unsigned type that holds both operands of a division.
fn width(known: &Intervals, division: &Expr) -> Option<Ty> {
    let ranges = division.operands().into_iter().map(|operand| known.of(operand)).collect::<Option<Vec<_>>>()?;
    let mut types =
        [IntTy::U32, IntTy::new(false, 64)].into_iter().filter(|_| division.ty.int().is_some_and(|int| int.bits <= 64));
    types.find(|int| ranges.iter().all(|range| range.fits(*int))).map(Ty::Int)
}
