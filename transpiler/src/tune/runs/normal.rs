//! Copies a loop into the one form that runs are made for: a `while` loop.

use crate::code::*;
use crate::interval::Intervals;
use crate::tune::analysis::is_loop;
use crate::tune::flatten::{is_short, round, unroll_short_loops};
use crate::tune::rename::duplicate;
use stipula_ir::BinaryOp::{Add, Div, Mul, Sub};

/// The normal form of a loop that has none inside it but short ones, which are unrolled.
pub fn innermost(builder: &mut Builder, original: &Stmt) -> Option<Block> {
    let inner = original.blocks().into_iter().any(|block| contains(block, &|kind| is_loop(kind) && !is_short(kind)));
    let mut repeat = (!inner).then(|| copy(builder, original))??;
    repeat.body = unroll_short_loops(builder, std::mem::take(&mut repeat.body));
    (!contains(&round(&repeat, original.pos), &is_loop)).then(|| normal_form(builder, repeat, original.pos))?
}

/// That of a loop that has others inside it, on some of its paths.
pub fn outer(builder: &mut Builder, original: &Stmt) -> Option<Block> {
    let body = *original.blocks().last()?;
    (contains(body, &is_loop) && !always_loops(body)).then_some(())?;
    let repeat = copy(builder, original)?;
    normal_form(builder, repeat, original.pos)
}

fn always_loops(block: &Block) -> bool {
    block
        .iter()
        .any(|stmt| is_loop(&stmt.kind) || (!stmt.blocks().is_empty() && stmt.blocks().into_iter().all(always_loops)))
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
