//! The ways to do the work of many rounds that are known to take the common path.

use super::crc::Crc;
use super::filter::Filter;
use super::recurrences::Recurrence;
use super::room::Room;
use super::round::{Round, Stream};
use super::search::computable;
use super::tables;
use crate::code::*;
use crate::exprs::window;
use crate::tune::analysis::is_word;
use crate::tune::rename::duplicate;
use num_traits::One;

pub enum Work {
    /// A round only moves counters.
    Nothing,
    /// It also copies one element.
    Copy {
        to: Stream,
        from: Stream,
        may_overlap: bool,
    },
    Crc(Crc),
    Recurrence(Recurrence),
    Filter(Filter),
    /// A counted loop over the round's own statements.
    Rounds,
    /// The same, in blocks of so many rounds. The last block repeats some, and so leaves none to be done one by one.
    Overlapping(u32),
}

impl Work {
    /// The best way, where every assumption of the round is sure to hold. `number` stands for a round's.
    pub fn choose(round: &Round, room: &mut Room, number: &Expr) -> Work {
        let special = match (&round.trace.stores[..], round.carried().is_empty()) {
            ([], true) => Some(Work::Nothing),
            ([_], true) => room.attempt(|room| copy(round, room)),
            ([], false) => room
                .attempt(|room| Crc::of(round, room).map(Work::Crc))
                .or_else(|| room.attempt(|room| Recurrence::of(round, room, number).map(Work::Recurrence))),
            ([_], false) => room.attempt(|room| Filter::of(round, room, number).map(Work::Filter)),
            _ => None,
        };
        special.unwrap_or(Work::Rounds)
    }
}

fn copy(round: &Round, room: &mut Room) -> Option<Work> {
    let store = round.trace.stores.first().filter(|store| store.guard.is_empty())?;
    let (to, from) = (round.stream(&store.place)?, round.stream(&store.value)?);
    let reads = round.facts.aliases.reads(&store.value);
    let may_overlap = reads.iter().any(|read| read.overlaps(&store.access));
    (to.index.slope.is_one() && from.index.slope.is_one() && (is_word(&store.value.ty) || !may_overlap))
        .then_some(())?;
    Some(Work::Copy { to: computable(room, to)?, from: computable(room, from)?, may_overlap })
}

pub fn build_copy(builder: &mut Builder, to: &Stream, from: &Stream, may_overlap: bool, rounds: &Expr) {
    let [to, from] =
        [to, from].map(|stream| window(&stream.sequence, &stream.index.at(builder.unit, &builder.size(0)), rounds));
    builder.push(StmtKind::Memory(if may_overlap {
        MemoryOp::CopyAscending(to, from)
    } else {
        MemoryOp::Copy(to, from)
    }));
}

/// A counted loop over the common paths.
pub struct Rounds<'a> {
    pub round: &'a Round<'a>,
    /// The round's statements, with the tests that must stay.
    pub body: Block,
    /// The loop's own label, and the one that leads to after it.
    pub labels: (Label, Label),
    pub pace: Pace,
    pub computes_tables: bool,
}

impl Rounds<'_> {
    pub fn build(&self, builder: &mut Builder, rounds: &Expr) {
        let counter = builder.routine.temporary("round", rounds.ty.clone());
        let (own, after) = self.labels;
        let mut body = self.body.clone();
        if self.computes_tables {
            map_exprs(&mut body, &mut |expr| tables::with_comparisons(&self.round.facts.proven, expr));
        }
        let mut body = duplicate(builder.routine, &body);
        builder.range(counter, builder.size(0), rounds.clone(), |builder, label| {
            visit_mut(&mut body, &mut |kind| match kind {
                StmtKind::Continue(to) if *to == own => *to = label,
                StmtKind::Break(to) if *to == own => *to = after,
                _ => {}
            });
            builder.out = body;
        });
        builder.set_pace(self.pace);
        self.round.delays.assign(builder);
    }

    /// There are at least `size` rounds.
    pub fn build_overlapping(&self, builder: &mut Builder, rounds: &Expr, size: u32) {
        use BinaryOp::*;
        let (size, one) = (builder.size(size), builder.size(1));
        builder.for_each(rounds.apply(Sub, &one).apply(Div, &size).apply(Add, &one), |builder, block| {
            let left = rounds.apply(Sub, &block.apply(Mul, &size));
            let back = builder.bind("back", left.apply(Min, &size).binary(Sub, Overflow::Wrap, &size));
            self.round.advance(builder, &back);
            self.build(builder, &size);
        });
    }
}
