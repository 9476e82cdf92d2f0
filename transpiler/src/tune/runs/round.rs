//! What stays the same from round to round of a loop, what moves in steps, and which memory each round touches.

use super::delays::Delays;
use crate::code::*;
use crate::exprs::{element, len};
use crate::linear::Linear;
use crate::tune::analysis::{Access, Facts, Store, Trace, fold_node, is_slot, is_unknown};
use num_traits::{Signed, ToPrimitive, Zero};

/// The common paths through a round. Its expressions are over the values with which the round begins.
pub struct Round<'a> {
    pub facts: &'a Facts<'a>,
    pub trace: Trace<'a>,
    /// The integers that each round moves by a constant. The length of a slice that is used up from its front is one.
    pub counters: Vec<(Expr, BigInt)>,
    /// The variables that the round begins by assigning. They do not count among its changes.
    pub delays: Delays,
}

/// `start + slope * k` in round `k`.
#[derive(Clone)]
pub struct Affine {
    pub start: Linear,
    pub slope: BigInt,
}

/// The elements of a sequence that successive rounds reach.
#[derive(Clone)]
pub struct Stream {
    pub sequence: Expr,
    pub index: Affine,
}

impl Affine {
    /// Its value in a round, wherever that is a `usize`.
    pub fn at(&self, unit: &Unit, round: &Expr) -> Expr {
        let mut form = self.start.clone();
        match round.as_int() {
            Some(round) => form = form.plus(&self.slope * round),
            None => form.add_term(round, &self.slope),
        }
        form.wrapped(unit.usize())
    }
}

impl Stream {
    pub fn at(&self, unit: &Unit, round: &Expr) -> Expr {
        element(&self.sequence, &self.index.at(unit, round))
    }
}

/// The slice in a slot, and how many elements a round takes off its front.
fn consumed(unit: &Unit, slot: &Expr, value: &Expr) -> Option<(Expr, BigInt)> {
    let ExprKind::Borrow(rest) = &value.kind else { return None };
    let ExprKind::Window { base, start, len: left } = &rest.kind else { return None };
    let (count, length) = (Linear::of(start).as_constant()?.clone(), len(unit, base));
    let is_rest = Linear::between(left, &length, 0).as_constant() == Some(&count);
    (*base == slot.pointee() && is_rest).then_some((length, count))
}

/// The element that a place is, or is a field of.
pub fn element_of(place: &Expr) -> Option<&Expr> {
    match &place.kind {
        ExprKind::Index(_, at) if at.as_int().is_none() => Some(place),
        ExprKind::Index(base, _) if !matches!(base.kind, ExprKind::Index(..) | ExprKind::Field { .. }) => Some(place),
        ExprKind::Index(base, _) | ExprKind::Field { base, .. } => element_of(base),
        _ => None,
    }
}

impl<'a> Round<'a> {
    pub fn new(facts: &'a Facts<'a>, mut trace: Trace<'a>, delays: Delays) -> Round<'a> {
        trace.changes.retain(|(slot, _)| delays.values.iter().all(|(delayed, _)| delayed != slot));
        let counter = |(slot, value): &(Expr, Expr)| match slot.ty {
            Ty::Int(IntTy { bits: ..=64, .. }) => {
                Some((slot.clone(), Linear::between(slot, value, 0).as_constant()?.clone()))
            }
            _ => consumed(facts.unit, slot, value).map(|(length, count)| (length, -count)),
        };
        Round { facts, counters: trace.changes.iter().filter_map(counter).collect(), trace, delays }
    }

    pub fn step(&self, atom: &Expr) -> Option<&BigInt> {
        self.counters.iter().find(|(counter, _)| counter == atom).map(|(_, step)| step)
    }

    /// The step of the counter that a slot is, or has as its length.
    pub fn step_of_slot(&self, slot: &Expr) -> Option<&BigInt> {
        match slot.ty.pointee() {
            Some(Ty::Slice(_) | Ty::Str) => self.step(&len(self.facts.unit, &slot.pointee())),
            _ => self.step(slot),
        }
    }

    pub fn last_value(&self, slot: &Expr) -> Option<&Expr> {
        self.trace.changes.iter().find(|(changed, _)| changed == slot).map(|(_, value)| value)
    }

    /// The slots that change, and are no counters.
    pub fn carried(&self) -> Vec<&(Expr, Expr)> {
        self.trace.changes.iter().filter(|(slot, _)| self.step_of_slot(slot).is_none()).collect()
    }

    /// What the paths of a round add to a total.
    pub fn addends(&self, total: &Expr) -> Option<Vec<Linear>> {
        let (mut pending, mut addends) = (vec![Linear::between(total, self.last_value(total)?, 0)], Vec::new());
        while let Some(form) = pending.pop() {
            let Some((term, factor)) = form.terms.iter().find(|(term, _)| term.has_part(total)) else {
                addends.push(form);
                continue;
            };
            let choice =
                form.terms.iter().find(|(term, _)| matches!(term.kind, ExprKind::If(..)) && term.has_part(total));
            let (term, factor) = choice.map_or((term, factor), |(term, factor)| (term, factor));
            let ExprKind::If(_, a, b) = &term.kind else { return None };
            let mut rest = form.clone();
            rest.add_term(term, &-factor);
            pending.extend([a, b].map(|side| rest.clone().combined(&Linear::of(side), factor)));
            (pending.len() + addends.len() <= 16).then_some(())?;
        }
        Some(addends)
    }

    fn is_stored_to(&self, reads: &[Access]) -> bool {
        self.trace.stores.iter().any(|store| reads.iter().any(|read| read.overlaps(&store.access)))
    }

    fn names_a_change(&self, expr: &Expr) -> bool {
        expr.any(&mut |node| {
            node.as_var().is_some_and(is_unknown) || (is_slot(self.facts, node) && self.last_value(node).is_some())
        })
    }

    pub fn is_invariant(&self, expr: &Expr) -> bool {
        !self.names_a_change(expr) && !self.is_stored_to(&self.facts.aliases.reads(expr))
    }

    /// Whether one of the tests that a condition joins is the same in each round.
    pub fn has_invariant_part(&self, condition: &Expr) -> bool {
        match condition.kind {
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) => {
                condition.operands().into_iter().any(|part| self.has_invariant_part(part))
            }
            _ => self.is_invariant(condition),
        }
    }

    pub fn affine(&self, form: &Linear) -> Option<Affine> {
        let mut slope = BigInt::ZERO;
        for (term, factor) in &form.terms {
            match self.step(term) {
                Some(step) => slope += factor * step,
                None => self.is_invariant(term).then_some(())?,
            }
        }
        Some(Affine { start: form.clone(), slope })
    }

    /// An element whose index is affine, of a sequence that stays where it is or is used up from its front.
    pub fn stream(&self, place: &Expr) -> Option<Stream> {
        let ExprKind::Index(sequence, at) = &place.kind else { return None };
        let mut index = self.affine(&Linear::of(at))?;
        match self.step(&len(self.facts.unit, sequence)) {
            Some(step) if !matches!(sequence.ty, Ty::Vec(_)) => index.slope -= step,
            _ => self.is_invariant(&element(sequence, &at.number(0)).borrow(Mutability::Shared)).then_some(())?,
        }
        Some(Stream { sequence: sequence.clone(), index })
    }

    /// Whether no round stores to what another round reaches at this place.
    pub fn is_own(&self, place: &Expr, reads: &[Access]) -> bool {
        let stream = element_of(place).and_then(|element| self.stream(element));
        let mut overlapping =
            self.trace.stores.iter().filter(|store| reads.iter().any(|read| read.overlaps(&store.access)));
        overlapping.all(|store| {
            let Some((own, other)) =
                stream.as_ref().zip(element_of(&store.place).and_then(|element| self.stream(element)))
            else {
                return false;
            };
            let is_missed = |gap: &BigInt| gap.is_zero() || !(gap % own.index.slope.abs()).is_zero();
            own.sequence == other.sequence
                && own.index.slope == other.index.slope
                && !own.index.slope.is_zero()
                && own.index.start.minus(&other.index.start).as_constant().is_some_and(is_missed)
        })
    }

    /// For each store that may reach what a stream reads, by how many elements the stream is ahead of it. Where none of
    /// these is negative, each round reads what was there before the first.
    pub fn leads(&self, own: &Stream, reads: &[Access]) -> Option<Vec<Linear>> {
        let overlapping =
            self.trace.stores.iter().filter(|store| reads.iter().any(|read| read.overlaps(&store.access)));
        let lead = |store: &Store| {
            let other = self.stream(element_of(&store.place)?)?;
            let is_alike = own.sequence == other.sequence && own.index.slope == other.index.slope;
            let lead =
                Linear::default().combined(&own.index.start.minus(&other.index.start), &own.index.slope.signum());
            (is_alike && !own.index.slope.is_zero() && !lead.as_constant().is_some_and(Signed::is_negative))
                .then_some(lead)
        };
        overlapping.map(lead).collect()
    }

    /// Whether to do a round again changes nothing, once the counters are set back.
    pub fn is_repeatable(&self) -> bool {
        self.trace.changes.iter().all(|(slot, _)| self.step(slot).is_some())
            && self.is_independent()
            && !self.trace.loads.iter().any(|(_, reads)| self.is_stored_to(reads))
    }

    /// The size of the smallest element that successive rounds reach.
    pub fn narrowest(&self) -> Option<u64> {
        let places =
            self.trace.loads.iter().map(|(place, _)| place).chain(self.trace.stores.iter().map(|it| &it.place));
        places.filter(|place| !self.is_invariant(place)).map(|place| self.facts.unit.min_size(&place.ty)).min()
    }

    /// Whether rounds may run in any order, as far as memory goes.
    pub fn is_independent(&self) -> bool {
        let stores = self.trace.stores.iter().map(|store| (&store.place, std::slice::from_ref(&store.access)));
        let loads = self.trace.loads.iter().map(|(place, reads)| (place, &reads[..]));
        stores.chain(loads).all(|(place, reads)| self.is_own(place, reads))
    }

    /// The elements that are read at an index which depends on data.
    pub fn lookups(&self) -> impl Iterator<Item = &Expr> {
        let mut elements: Vec<&Expr> = self.trace.loads.iter().filter_map(|(place, _)| element_of(place)).collect();
        // To read a local table that never changes is no load.
        let stored = self.trace.stores.iter().map(|store| &store.value);
        for value in stored.chain(self.trace.changes.iter().map(|(_, value)| value)) {
            value.visit(&mut |node| elements.extend(matches!(node.kind, ExprKind::Index(..)).then_some(node)));
        }
        elements.into_iter().filter(|element| self.depends_on_data(element.operands()[1]))
    }

    /// Whether it depends on more than counters and what is invariant.
    pub fn depends_on_data(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if self.step(expr).is_some() || self.is_invariant(expr) => false,
            _ if expr.is_place() || is_slot(self.facts, expr) => true,
            _ => expr.operands().into_iter().any(|operand| self.depends_on_data(operand)),
        }
    }

    /// Whether a compiler can be expected to vectorise the loop, if it has no lookups and no exits.
    pub fn is_parallel(&self) -> bool {
        let is_local = |place: &Expr| place.root().is_some_and(|var| self.declares(var));
        let is_streamed = |place: &Expr| {
            let stream = element_of(place).and_then(|element| self.stream(element));
            is_local(place) || stream.is_some_and(|stream| !stream.index.slope.is_zero())
        };
        let moves =
            self.trace.loads.iter().any(|(place, _)| !self.is_invariant(place)) || !self.trace.stores.is_empty();
        moves
            && self.trace.stores.iter().all(|store| is_streamed(&store.place))
            && self.feedback().is_none()
            && self
                .carried()
                .into_iter()
                .all(|(slot, value)| self.is_total(slot, value) && !self.is_read_by_others(slot))
    }

    fn declares(&self, var: VarId) -> bool {
        contains(&self.trace.body, &|kind| kind.declared() == Some(var))
    }

    /// The fewest rounds after which a load surely sees what was stored, if that is less than a vector's worth.
    pub fn feedback(&self) -> Option<u32> {
        let stream = |place: &Expr| self.stream(element_of(place)?).filter(|stream| !stream.index.slope.is_zero());
        let stored: Vec<Stream> = self.trace.stores.iter().filter_map(|store| stream(&store.place)).collect();
        let delay = |load: &Stream, store: &Stream| {
            let gap = store.index.start.minus(&load.index.start);
            let gap = gap
                .as_constant()
                .filter(|gap| store.sequence == load.sequence && (*gap % &load.index.slope).is_zero())?;
            (gap / &load.index.slope).to_u32().filter(|rounds| (1..=16).contains(rounds))
        };
        let loaded = self.trace.loads.iter().filter_map(|(place, _)| stream(place));
        loaded.filter_map(|load| stored.iter().filter_map(|store| delay(&load, store)).min()).min()
    }

    fn is_read_by_others(&self, slot: &Expr) -> bool {
        let others = self.trace.changes.iter().filter(|(other, _)| other != slot).map(|(_, value)| value);
        let stored = self.trace.stores.iter().flat_map(|store| store.guard.iter().chain([&store.place, &store.value]));
        others.chain(stored).chain(self.trace.definitions.values()).any(|value| value.has_part(slot))
    }

    /// Whether `value` is `slot` combined with other things, in an order that does not matter.
    fn is_total(&self, slot: &Expr, value: &Expr) -> bool {
        use BinaryOp::*;
        match &value.kind {
            _ if value == slot => true,
            _ if matches!(slot.ty, Ty::Float(_)) => false,
            ExprKind::If(test, a, b) if test.has_part(slot) => {
                // A running minimum or maximum.
                matches!(&test.kind, ExprKind::Compare(_, x, y) if [x, y] == [a, b] || [x, y] == [b, a])
            }
            ExprKind::If(_, a, b) => {
                [a, b].into_iter().all(|side| self.is_total(slot, side) || side.as_bool().is_some())
            }
            ExprKind::Binary(
                Add | Sub | Min | Max | BitAnd | BitOr | BitXor,
                Overflow::Never | Overflow::Wrap,
                a,
                b,
            )
            | ExprKind::And(a, b)
            | ExprKind::Or(a, b) => {
                [(a, b), (b, a)].into_iter().any(|(own, other)| self.is_total(slot, own) && !other.has_part(slot))
            }
            _ => false,
        }
    }

    /// Moves the counters on by a number of rounds, a `usize`. Integers move back if that has wrapped.
    pub fn advance(&self, builder: &mut Builder, rounds: &Expr) {
        for (slot, _) in &self.trace.changes {
            let Some(step) = self.step_of_slot(slot) else { continue };
            let distance =
                fold_node(builder.unit, rounds.binary(BinaryOp::Mul, Overflow::Wrap, &rounds.number(step.abs())));
            let value = if slot.ty.int().is_some() {
                let op = if step.is_negative() { BinaryOp::Sub } else { BinaryOp::Add };
                slot.binary(op, Overflow::Wrap, &distance.cast(&slot.ty))
            } else {
                let (base, left) = (slot.pointee(), len(builder.unit, &slot.pointee()).apply(BinaryOp::Sub, &distance));
                slot.with(ExprKind::Borrow(base.with(ExprKind::Window {
                    base: base.clone(),
                    start: distance,
                    len: left,
                })))
            };
            builder.assign(slot, value);
        }
        self.delays.assign(builder);
    }
}
