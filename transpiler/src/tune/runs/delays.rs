//! A variable that only remembers the data of the round before, such as the last sample, ties each round to that one.
//! If each round works it out anew from that data, the rounds are independent.

use super::round::Round;
use crate::code::*;
use crate::exprs::opposite;
use crate::tune::analysis::{Assumption, Trace, all, fold, is_word, wrapping};
use num_traits::Signed;

/// No value for one grows beyond this many nodes.
const LARGEST: usize = 60;

#[derive(Clone, Default)]
pub struct Delays {
    /// Each variable, with its value when a round begins, provided that all had theirs when the round before did.
    pub values: Vec<(Expr, Expr)>,
    /// What else must hold when the first round begins.
    pub tests: Vec<Expr>,
}

impl Delays {
    pub fn of(round: &Round) -> Delays {
        let mut delays = Delays::default();
        while let Some(next) = round.carried().into_iter().find_map(|(slot, value)| delays.with(round, slot, value)) {
            delays = next;
        }
        delays
    }

    fn with(&self, round: &Round, slot: &Expr, value: &Expr) -> Option<Delays> {
        let unit = round.facts.unit;
        let var = slot.as_var().filter(|var| is_word(&slot.ty) && !round.facts.unset.contains(var))?;
        self.values.iter().all(|(other, _)| other != slot).then_some(())?;
        let mut value = self.substituted(value);
        if slot.ty == Ty::Bool {
            let [set, clear] = [true, false].map(|state| fold(unit, &value.substituted(var, &Expr::bool(state))));
            value = (set == clear).then_some(set)?;
        }
        (!value.exceeds(LARGEST) && is_streamed(round, &value) && round.depends_on_data(&value)).then_some(())?;

        let mut tests = self.tests.clone();
        let earlier = value.replaced(&mut |node| {
            let step = node.number(round.step(node)?.clone());
            tests.push(node.compare(CompareOp::Ge, &step));
            Some(node.apply(BinaryOp::Sub, &step))
        });
        // The first round has none before it that has computed this.
        let mut premises = Vec::new();
        let earlier = wrapping(round.facts, &earlier, &|node| matches!(node.kind, ExprKind::Index(..)), &mut premises)?;
        premises.is_empty().then_some(())?;
        Some(Delays { values: [self.values.clone(), vec![(slot.clone(), earlier)]].concat(), tests })
    }

    /// Whether a run that begins by assigning these has taken the paths that they were found on.
    pub fn fit(&self, found_in: &Trace, trace: &Trace) -> bool {
        let whole = |it: &Assumption| opposite(&all(&it.guard)).or(&it.condition);
        let settled = |it: &Assumption| fold(trace.facts.unit, &self.substituted(&whole(it)));
        found_in.assumptions.iter().map(settled).eq(trace.assumptions.iter().map(settled))
    }

    fn substituted(&self, expr: &Expr) -> Expr {
        expr.replaced(&mut |node| self.values.iter().find(|(slot, _)| slot == node).map(|(_, value)| value.clone()))
    }

    pub fn assign(&self, builder: &mut Builder) {
        self.values.iter().for_each(|(slot, value)| builder.assign(slot, value.clone()));
    }
}

/// Whether a value is made of elements that no round stores to, at places that rising counters give.
fn is_streamed(round: &Round, value: &Expr) -> bool {
    let is_rising = |counter: &Expr| {
        counter.as_var().is_some()
            && counter.ty == Ty::Int(round.facts.unit.usize())
            && round.step(counter).is_some_and(Signed::is_positive)
    };
    match &value.kind {
        _ if round.is_invariant(value) || is_rising(value) => true,
        ExprKind::Index(sequence, at) => {
            round.is_invariant(sequence) && !round.depends_on_data(at) && is_streamed(round, at)
        }
        ExprKind::Var(_) | ExprKind::Len(_) | ExprKind::Deref(_) | ExprKind::Window { .. } => false,
        _ => value.operands().into_iter().all(|operand| is_streamed(round, operand)),
    }
}
