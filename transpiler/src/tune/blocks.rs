//! Puts a loop that takes many rounds at once before a counted loop, which is left with the rounds that remain.

use super::{calls, replace, sums, tables};
use crate::interval::Intervals;
use crate::routine::{Builder, Routine, map_exprs, repeat};
use crate::tidy::Usage;
use stipula_ir::*;

/// A loop over `usize` values one by one, whose body has no effect but on a few scalars.
pub struct Plain<'a> {
    pub counter: Expr,
    /// With the borrow of the element, if it starts with one, in place of its variable.
    pub body: Block,
    /// The places that it assigns and does not declare, each a variable or a field. None is part of another.
    pub state: Vec<Expr>,
    pub routines: &'a [Routine],
    /// The first round that is still to run, and the first that never does.
    done: Expr,
    end: Expr,
}

/// Builds the loops of a shortcut.
pub type Shortcut<'a> = Box<dyn FnOnce(&mut Builder, &Plain) + 'a>;

impl Plain<'_> {
    /// `expr` as it is in the round that comes `later` than the first one still to run.
    pub fn in_round(&self, expr: &Expr, later: &Expr) -> Expr {
        let is_first = later.as_int() == Some(&BigInt::ZERO);
        let counter =
            if is_first { self.done.clone() } else { self.done.binary(BinaryOp::Add, Overflow::Never, later) };
        replace(expr, &[(self.counter.clone(), counter)])
    }

    /// Builds a loop that runs while `rounds` rounds remain. Its body must do the work of that many.
    pub fn by_blocks(&self, builder: &mut Builder, rounds: u32, body: impl FnOnce(&mut Builder)) {
        let (done, rounds) = (&self.done, builder.size(rounds));
        let remaining = self.end.binary(BinaryOp::Sub, Overflow::Never, done);
        let body = builder.block(|builder| {
            body(builder);
            builder.assign(done, done.binary(BinaryOp::Add, Overflow::Never, &rounds));
        });
        let label = builder.routine.label();
        builder.push(repeat(label, LoopHead::While(Vec::new(), remaining.compare(CompareOp::Ge, &rounds)), body));
    }
}

pub fn take_shortcuts(builder: &mut Builder, routines: &[Routine], intervals: &Intervals) {
    let usage = Usage::of(builder.routine);
    builder.expand(&mut |builder, mut kind| {
        if let StmtKind::Loop(inner) = &mut kind
            && let LoopHead::Range(range) = &mut inner.head
            && let Some(mut plain) = read(builder, range, &inner.body, routines, intervals, &usage)
            && let Some((comment, shortcut)) =
                tables::plan(builder.unit, &plain).or_else(|| sums::plan(&plain, intervals))
        {
            plain.done = builder.bind("done", range.low.clone());
            let (label, block) = (builder.routine.label(), builder.block(|builder| shortcut(builder, &plain)));
            builder.routine.tuning.shortcuts.insert(label, comment);
            let entered = range.low.compare(CompareOp::Le, &range.high);
            let from_zero = range.low.as_int() == Some(&BigInt::ZERO);
            let block = if from_zero {
                block
            } else {
                builder.block(|builder| builder.push(StmtKind::If(entered, block, Vec::new())))
            };
            builder.push(StmtKind::Block(Some(label), block));
            range.low = plain.done;
        }
        builder.push(kind);
    });
}

fn read<'a>(
    builder: &Builder,
    range: &Range,
    body: &Block,
    routines: &'a [Routine],
    intervals: &Intervals,
    usage: &Usage,
) -> Option<Plain<'a>> {
    /// A loop that is known to be this short gains nothing.
    const SHORT: u32 = 16;
    let by_one = range.step.as_int() == Some(&1.into()) && !range.reverse && !range.inclusive;
    if !by_one
        || calls(&range.low)
        || calls(&range.high)
        || range.low.ty != range.step.ty
        || intervals.of(&range.high)?.high <= SHORT.into()
    {
        return None;
    }
    let mut body = body.clone();
    if let Some(Stmt { kind: StmtKind::Let(var, Some(borrow)), .. }) = body.first().cloned()
        && is_shared_borrow(&borrow)
        && !borrow.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if usage[var].changes))
        && !usage[var].changes
        && !calls(&borrow)
    {
        body.remove(0);
        map_exprs(&mut body, &mut |expr| replace(expr, &[(builder.routine.var(var), borrow.clone())]));
    }
    let (mut declared, mut state) = (Vec::new(), Vec::new());
    for stmt in &body {
        stmt.visit(&mut |stmt| match &stmt.kind {
            StmtKind::Let(var, _) | StmtKind::Call { result: Some(var), .. } => {
                declared.push(builder.routine.var(*var))
            }
            StmtKind::Assign(place, _) if !declared.contains(place) && !state.contains(place) => {
                state.push(place.clone())
            }
            _ => {}
        });
    }
    let is_fixed = |place: &Expr| -> bool {
        place.ty.int().is_some_and(|int| !int.signed && int.bits <= 64)
            && !place.any(&mut |node| matches!(node.kind, ExprKind::Index(..)) || declared.contains(node))
    };
    let (counter, end) = (builder.routine.var(range.var), range.high.clone());
    state.iter().all(is_fixed).then(|| Plain { done: counter.clone(), counter, body, state, routines, end })
}

fn is_shared_borrow(value: &Expr) -> bool {
    matches!((&value.kind, &value.ty), (ExprKind::Borrow(_), Ty::Ref(Mutability::Shared, _)))
}
