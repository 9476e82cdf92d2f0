//! Writes out the first rounds of a loop that gathers a word piece by piece, as for a varint. Most such loops end
//! within them, and there each shift is by a constant.

use super::round;
use crate::code::*;
use crate::linear::Linear;
use crate::tune::analysis::{has_node, is_loop, size};
use crate::tune::rename::duplicate;

const ROUNDS: usize = 3;
/// As [`size`] counts.
const LARGEST: usize = 120;
/// A loop that takes fewer bits a round has many.
const FEWEST_BITS: i64 = 4;

pub fn peel_gathering_loops(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, kind| {
        let StmtKind::Loop(repeat) = &kind else { return builder.push(kind) };
        let code = round(repeat, builder.pos);
        let is_small = size(&code) <= LARGEST && !contains(&code, &is_loop);
        if !(matches!(repeat.head, LoopHead::While(..)) && is_small && gathers(&code)) {
            return builder.push(kind);
        }
        let done = builder.routine.label();
        let all = builder.block(|builder| {
            (0..ROUNDS).for_each(|_| write_round(builder, &code, repeat.label, done));
            builder.push(kind.clone());
        });
        builder.push(StmtKind::Block(Some(done), all));
    });
}

/// Whether a round shifts by a count that it raises by less than a byte, whose other bits can say when to stop.
fn gathers(round: &[Stmt]) -> bool {
    round.iter().any(|stmt| {
        let StmtKind::Assign(count, next) = &stmt.kind else { return false };
        let shifts = |node: &Expr| matches!(&node.kind, ExprKind::Binary(BinaryOp::Shl, _, _, by) if by == count);
        count.ty.is_integer()
            && Linear::of(next).distance(&Linear::of(count)).is_some_and(|step| (FEWEST_BITS..8).contains(&step))
            && has_node(round, &shifts)
    })
}

/// One round of the loop `own`, after which comes the end of the block `done`.
pub fn write_round(builder: &mut Builder, round: &[Stmt], own: Label, done: Label) {
    let (mut code, next) = (duplicate(builder.routine, round), builder.routine.label());
    visit_mut(&mut code, &mut |kind| match kind {
        StmtKind::Break(to) if *to == own => *to = done,
        StmtKind::Continue(to) if *to == own => *kind = StmtKind::Break(next),
        _ => {}
    });
    builder.push(StmtKind::Block(Some(next), code));
}
