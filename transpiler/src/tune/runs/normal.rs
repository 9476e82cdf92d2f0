//! Copies a loop into the one form that runs are made for: a `while` loop.

use crate::code::*;
use crate::interval::Intervals;
use crate::tune::analysis::{has_node, is_loop, size};
use crate::tune::flatten::{is_short, round, unroll_short_loops, write_round};
use crate::tune::rename::duplicate;
use stipula_ir::BinaryOp::{Add, Div, Mul, Sub};

/// As [`size`] counts.
const LARGEST_PEELED: usize = 80;

/// The normal form of a loop that has none inside it but short ones, which are unrolled.
pub fn innermost(builder: &mut Builder, original: &Stmt) -> Option<Block> {
    let inner = original.blocks().into_iter().any(|block| contains(block, &|kind| is_loop(kind) && !is_short(kind)));
    let mut repeat = (!inner).then(|| copy(builder, original))??;
    repeat.body = unroll_short_loops(builder, std::mem::take(&mut repeat.body));
    (!contains(&round(&repeat, original.pos), &is_loop)).then(|| normal_form(builder, repeat, original.pos))?
}

/// That of a loop that has others inside it, on some of its paths.
pub fn outer(builder: &mut Builder, original: &Stmt) -> Option<Block> {
    contains(original.blocks().last()?, &|kind| is_loop(kind) && !is_short(kind)).then_some(())?;
    let mut repeat = copy(builder, original)?;
    if always_loops(&repeat.body) {
        repeat.body = builder.expand_block(std::mem::take(&mut repeat.body), &mut |builder, kind| {
            let peeled = peeled(builder, &kind);
            builder.push(peeled.unwrap_or(kind));
        });
    }
    (!always_loops(&repeat.body)).then(|| normal_form(builder, repeat, original.pos))?
}

/// A loop that compares two sequences mostly ends in its first round. This is that round, and then the loop.
fn peeled(builder: &mut Builder, kind: &StmtKind) -> Option<StmtKind> {
    let (StmtKind::Loop(repeat), pos) = (kind, builder.pos) else { return None };
    let is_match = |node: &Expr| matches!(&node.kind, ExprKind::Compare(CompareOp::Eq | CompareOp::Ne, a, b) if [a, b].iter().all(|side| matches!(side.kind, ExprKind::Index(..))));
    let code = round(repeat, pos);
    let stores = |kind: &StmtKind| is_loop(kind) || kind.targets().iter().any(|target| target.as_var().is_none());
    (size(&code) <= LARGEST_PEELED && has_node(&code, &is_match) && !contains(&code, &stores)).then_some(())?;
    let mut block = normal_form(builder, repeat.clone(), pos)?;
    let StmtKind::Loop(normal) = &block.last()?.kind else { return None };
    let (code, done) = (round(normal, pos), builder.routine.label());
    let first = builder.block(|builder| write_round(builder, &code, repeat.label, done));
    block.splice(block.len() - 1..block.len() - 1, first);
    Some(StmtKind::Block(Some(done), block))
}

fn always_loops(block: &Block) -> bool {
    let is_peeled = |stmt: &Stmt| matches!(&stmt.kind, StmtKind::Block(Some(label), inner) if inner.last().is_some_and(|last| is_loop(&last.kind)) && contains(&inner[..inner.len() - 1], &|kind| matches!(kind, StmtKind::Break(to) if to == label)));
    let holds =
        |stmt: &Stmt| !stmt.blocks().is_empty() && !is_peeled(stmt) && stmt.blocks().into_iter().all(always_loops);
    block.iter().any(|stmt| is_loop(&stmt.kind) || holds(stmt))
}

fn copy(builder: &mut Builder, original: &Stmt) -> Option<Box<Loop>> {
    let StmtKind::Loop(repeat) = duplicate(builder.routine, std::slice::from_ref(original)).pop()?.kind else {
        return None;
    };
    Some(repeat)
}

/// Statements that do what a loop does. The last is the loop.
fn normal_form(builder: &mut Builder, mut repeat: Box<Loop>, pos: Pos) -> Option<Block> {
    builder.pos = pos;
    let (head, mut block) = builder.capture(|builder| match &repeat.head {
        LoopHead::Range(range) => counted(builder, range),
        LoopHead::While(..) => Some((repeat.head.clone(), Block::new())),
    });
    let (head, first) = head?;
    (repeat.head, repeat.body) = (head, [first, repeat.body].concat());
    block.push(Stmt { kind: StmtKind::Loop(repeat), pos });
    Some(block)
}

/// The head of a loop over a range, and the statements that begin each round.
fn counted(builder: &mut Builder, range: &Range) -> Option<(LoopHead, Block)> {
    let int = range.low.ty.int().filter(|int| int.bits <= 64)?;
    let is_plain = range.step.is(1) && !range.reverse && !range.inclusive && int.bits == 64;
    let (next, end, value) = if is_plain {
        let (next, end) = (builder.bind("next", range.low.clone()), builder.bind("end", range.high.clone()));
        (next.clone(), end, next)
    } else {
        numbered(builder, range, int)?
    };
    let first = builder.block(|builder| {
        builder.declare(range.var, Some(value));
        builder.count_up(&next);
    });
    Some((LoopHead::While(Block::new(), next.compare(CompareOp::Lt, &end)), first))
}

/// The number of the next round, how many there are, and the counter's value in that round.
fn numbered(builder: &mut Builder, range: &Range, int: IntTy) -> Option<(Expr, Expr, Expr)> {
    let wide = Ty::Int(if int.bits < 64 { IntTy::new(true, 64) } else { int });
    let (known, step) = (Intervals::new(builder.unit), range.step.as_int().filter(|step| step.bits() < 32)?);
    // The number of rounds must fit.
    let span = known.of(&range.high)?.high - known.of(&range.low)?.low + i32::from(range.inclusive);
    wide.int()?.contains(&span).then_some(())?;
    let [low, high] =
        [("low", &range.low), ("high", &range.high)].map(|(name, bound)| builder.bind(name, bound.cast(&wide)));
    let (one, step) = (low.number(1), low.number(step.clone()));
    let last = if range.inclusive { high.clone() } else { high.apply(Sub, &one) };
    let is_entered = low.compare(if range.inclusive { CompareOp::Le } else { CompareOp::Lt }, &high);
    let count = last.apply(Sub, &low).apply(Div, &step).apply(Add, &one);
    let (end, next) =
        (builder.bind("end", is_entered.choose(&count, &low.number(0))), builder.bind("next", low.number(0)));
    let distance = next.apply(Mul, &step);
    let value = if range.reverse { last.apply(Sub, &distance) } else { low.apply(Add, &distance) };
    Some((next, end, crate::exprs::coerce(&value, &range.low.ty)))
}
