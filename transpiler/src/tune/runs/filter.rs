//! A loop that keeps some of its elements stores each in a buffer, and counts only those that it keeps. That takes no
//! branch, and no choice of an address.

use super::room::Room;
use super::round::Round;
use super::search::Search;
use crate::code::*;
use crate::exprs::{element, window};
use crate::linear::Linear;
use crate::tune::analysis::{all, is_word};
use crate::tune::selects::without_branches;

/// The rounds in a block.
pub const ROUNDS: u32 = 64;

pub struct Filter {
    /// Where the kept elements go, and the variable that counts them there.
    sequence: Expr,
    count: Expr,
    /// Both are as they are in any round.
    keeps: Expr,
    value: Expr,
    search: Search,
}

impl Filter {
    pub fn of(round: &Round, room: &mut Room, number: &Expr) -> Option<Filter> {
        let ([store], [(count, next)]) = (&round.trace.stores[..], &round.carried()[..]) else { return None };
        let (ExprKind::Index(sequence, at), ExprKind::If(test, a, b)) = (&store.place.kind, &next.kind) else {
            return None;
        };
        let steps = [a, b].map(|side| Linear::of(side).distance(&Linear::of(count)));
        let counted = match steps {
            [Some(1), Some(0)] => test.clone(),
            [Some(0), Some(1)] => crate::exprs::opposite(test),
            _ => return None,
        };
        let stays = round.is_invariant(&element(sequence, &at.number(0)).borrow(Mutability::Shared));
        (at == count && counted == all(&store.guard) && stays && is_word(&store.value.ty)).then_some(())?;
        let is_slow = |node: &Expr| matches!(&node.kind, ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, _, _, by) if by.as_int().is_none());
        (![&counted, &store.value].iter().any(|part| part.any(&mut |node| is_slow(node)))).then_some(())?;
        let mut search = Search::new(number.clone());
        let (keeps, value) = (search.value(round, room, &counted)?, search.value(round, room, &store.value)?);
        let (keeps, value) = (without_branches(&keeps), without_branches(&value));
        Some(Filter { sequence: room.invariant(sequence)?, count: count.clone(), keeps, value, search })
    }

    /// Builds one block of rounds, but for the counters.
    pub fn build(&self, builder: &mut Builder) {
        let unit = builder.unit;
        let buffer = builder.routine.temporary("buffer", Ty::Array(self.value.ty.clone().into(), ROUNDS.into()));
        let (buffer, kept) = (builder.declare(buffer, None), builder.bind("kept", builder.size(0)));
        builder.for_each(builder.size(ROUNDS), |builder, round| {
            let [keeps, value] = [&self.keeps, &self.value].map(|part| self.search.in_round(unit, part, &round));
            builder.assign(&element(&buffer, &kept), value);
            builder.assign(&kept, kept.apply(BinaryOp::Add, &keeps.cast(&kept.ty)));
        });
        builder.set_pace(Pace::OneByOne);
        builder.when(kept.compare(CompareOp::Ne, &kept.number(0)), |builder| {
            let (to, from) = (window(&self.sequence, &self.count, &kept), window(&buffer, &kept.number(0), &kept));
            builder.push(StmtKind::Memory(MemoryOp::Copy(to, from)));
            builder.assign(&self.count, self.count.apply(BinaryOp::Add, &kept));
        });
    }
}
