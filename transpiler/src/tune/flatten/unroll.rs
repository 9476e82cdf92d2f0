//! Lays the rounds of short loops end to end.

use crate::code::*;
use crate::tune::analysis::{fold, is_loop, size};
use crate::tune::rename::duplicate;
use num_traits::ToPrimitive;

/// The most rounds, and the most code that they may become, as [`size`] counts.
const SHORT: (usize, usize) = (16, 1200);
const TINY: (usize, usize) = (4, 800);

/// Without the loops that have too few rounds for a vector, indices are constant, and small arrays can be registers.
pub fn unroll_tiny_loops(unit: &Unit, routine: &mut Routine) {
    let body = std::mem::take(&mut routine.body);
    routine.body = unroll(&mut Builder::new(unit, routine), body, TINY);
}

/// `block`, without the loops whose few rounds are known.
pub fn unroll_short_loops(builder: &mut Builder, block: Block) -> Block {
    unroll(builder, block, SHORT)
}

fn unroll(builder: &mut Builder, block: Block, (most_rounds, largest): (usize, usize)) -> Block {
    builder.expand_block(block, &mut |builder, kind| match &kind {
        StmtKind::Loop(repeat)
            if let LoopHead::Range(range) = &repeat.head
                && let Some(values) = values(range)
                && values.len() <= most_rounds
                && values.len() * size(&repeat.body) <= largest
                && !contains(&repeat.body, &is_loop) =>
        {
            let rounds =
                builder.block(|builder| values.into_iter().for_each(|value| round(builder, repeat, range, value)));
            builder.push(StmtKind::Block(Some(repeat.label), rounds));
        }
        _ => builder.push(kind),
    })
}

pub fn is_short(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::Loop(repeat) if matches!(&repeat.head, LoopHead::Range(range) if values(range).is_some()))
}

fn values(range: &Range) -> Option<Vec<BigInt>> {
    let (low, step) = (range.low.as_int()?, range.step.as_int()?.to_usize()?);
    let span = (range.high.as_int()? - low + i32::from(range.inclusive)).to_usize()?;
    let value = |offset: usize| low + if range.reverse { span - 1 - offset } else { offset };
    (span.div_ceil(step) <= SHORT.0).then(|| (0..span).step_by(step).map(value).collect())
}

fn round(builder: &mut Builder, repeat: &Loop, range: &Range, value: BigInt) {
    let (next, value) = (builder.routine.label(), range.low.number(value));
    let mut body = duplicate(builder.routine, &repeat.body);
    map_exprs(&mut body, &mut |expr| fold(builder.unit, &expr.substituted(range.var, &value)));
    visit_mut(&mut body, &mut |kind| {
        if matches!(kind, StmtKind::Continue(label) if *label == repeat.label) {
            *kind = StmtKind::Break(next);
        }
    });
    builder.push(StmtKind::Block(Some(next), body));
}
