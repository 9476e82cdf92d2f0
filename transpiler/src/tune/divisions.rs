//! Spares loops the instruction that divides by a variable, which is slow and has no vector form.

use super::analysis::{Access, Facts, declared_in, is_loop, written};
use crate::code::*;
use crate::interval::Intervals;
use crate::linear::Linear;
use std::collections::BTreeSet;

/// The bits of the largest operands of `stp_float_quotient`.
const FLOAT_BITS: u64 = 18;
/// An index that goes up by no more than this seldom passes its modulus.
const SMALL_STEP: u32 = 4;

pub fn cheapen(unit: &Unit, routine: &mut Routine) {
    let facts = Facts::of(unit, routine);
    let mut indices = Vec::new();
    routine.visit(&mut |stmt| {
        let mut note =
            |node: &Expr| indices.extend(matches!(node.kind, ExprKind::Index(..)).then(|| node.operands()[1].clone()));
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut note));
    });
    visit_mut(&mut routine.body, &mut |kind| match kind {
        StmtKind::Loop(repeat) if repeat.pace.is_vector() => {
            map_exprs(&mut repeat.body, &mut |expr| by_floats(&facts.proven, expr))
        }
        StmtKind::Assign(place, value)
            if let Some(next) = wrapped(place, value).filter(|_| indices.contains(place)) =>
        {
            *value = next
        }
        _ => {}
    });
    let body = std::mem::take(&mut routine.body);
    routine.body = Divider { facts: &facts }.block(&mut Builder::new(unit, routine), body);
}

/// The next index in a ring, which is divided only when it passes the end.
fn wrapped(index: &Expr, value: &Expr) -> Option<Expr> {
    let ExprKind::Binary(BinaryOp::Rem, _, next, len) = &value.kind else { return None };
    let is_step =
        Linear::between(index, next, 0).as_constant().is_some_and(|step| (1.into()..=SMALL_STEP.into()).contains(step));
    let is_mask = len.as_int().is_some_and(|len| len.magnitude().count_ones() == 1);
    (is_step && !is_mask && value.ty.int()?.pointer_sized && !value.ty.int()?.signed)
        .then(|| value.with(ExprKind::Helper(Helper::Wrapped, vec![next.clone(), len.clone()])))
}

/// A vector of floats can be divided, and exactly enough where the operands are small.
fn by_floats(known: &Intervals, expr: &Expr) -> Expr {
    let node = expr.map(&mut |operand| by_floats(known, operand));
    let ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem), _, a, b) = &node.kind else { return node };
    let ranges = known.of(expr.operands()[0]).zip(known.of(expr.operands()[1]));
    let Some((own, by)) = ranges.filter(|(own, by)| {
        b.as_int().is_none() && own.fits(IntTy::I32) && by.fits(IntTy::I32) && by.low >= BigInt::ZERO
    }) else {
        return node;
    };
    let is_small = own.magnitude().max(by.high).bits() <= FLOAT_BITS;
    let [a, b] = [a, b].map(|side| side.cast(&Ty::Int(IntTy::I32)));
    let helper = if is_small { Helper::FloatQuotient } else { Helper::DoubleQuotient };
    let quotient = a.with(ExprKind::Helper(helper, vec![a.clone(), b.clone()]));
    let rest = || a.binary(BinaryOp::Sub, Overflow::Wrap, &quotient.binary(BinaryOp::Mul, Overflow::Wrap, &b));
    if *op == BinaryOp::Div { quotient.clone() } else { rest() }.cast(&node.ty)
}

/// Divides by a number that a loop does not change by multiplying with its reciprocal, which is computed once.
struct Divider<'a> {
    facts: &'a Facts<'a>,
}

/// What a loop may change.
struct Changes {
    vars: BTreeSet<VarId>,
    declared: BTreeSet<VarId>,
    writes: Vec<Access>,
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
                    let (vars, writes) = (written(&whole), self.facts.aliases.writes(&whole));
                    let (changed, mut reciprocals) =
                        (Changes { vars, declared: declared_in(&whole), writes }, Vec::new());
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

    fn expr(&self, builder: &mut Builder, expr: &Expr, changed: &Changes, reciprocals: &mut Vec<(Expr, Expr)>) -> Expr {
        let node = expr.map(&mut |operand| self.expr(builder, operand, changed, reciprocals));
        let ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem), _, dividend, divisor) = &node.kind else {
            return node;
        };
        let is_varying = dividend.any(&mut |part| part.as_var().is_some_and(|var| changed.vars.contains(&var)));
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

    /// A variable or a length that has its value before the loop, and keeps it.
    fn is_fixed(&self, value: &Expr, changed: &Changes) -> bool {
        match &value.kind {
            ExprKind::Var(var) => {
                self.facts.is_private(*var) && !changed.vars.contains(var) && !self.facts.unset.contains(var)
            }
            ExprKind::Cast(Overflow::Wrap, inner) => inner.ty.int().is_some() && self.is_fixed(inner, changed),
            ExprKind::Len(vec) if let (Ty::Vec(_), Some(var)) = (&vec.ty, vec.as_var()) => {
                !changed.declared.contains(&var)
                    && !self.facts.unset.contains(&var)
                    && self.facts.aliases.outlasts(value, &changed.writes)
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
