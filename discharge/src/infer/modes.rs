//! Guesses that hold only in some state of a loop: under a flag, in a variant, or once a round has run.

use super::guesser::Guesser;
use super::needs::Need;
use crate::collections::Sorting;
use crate::logic::{Linear, Node, Num, Sort, Term};
use crate::projection::conjuncts;
use crate::symbolic::{Variable, VariableKind};

const MAX_MODES: usize = 4;
/// How many of the branches before a goal are looked at for a test of a state.
const MAX_OUTCOMES: usize = 24;
const MAX_VARIANTS: usize = 8;
const MAX_VARIABLES: usize = 4;
/// The most digits that a count of them allows.
const MAX_DIGITS: u32 = 39;

impl Guesser<'_, '_> {
    /// Weakens guesses that have failed: they may hold in the state that a goal is in, or once something has changed.
    pub fn guess_conditionally(&mut self, failed: &[(Term, bool)], needs: &[Need]) {
        let modes = self.modes(needs);
        for (fact, on_entry) in failed {
            let has_changed = on_entry.then(|| self.has_changed(*fact));
            for condition in modes.iter().copied().chain(has_changed) {
                let formula = self.session.terms.implies(condition, *fact);
                self.offer(formula);
            }
        }
    }

    /// The bounds that variables, and their sums and differences, have when a state is entered may hold throughout it.
    pub fn guess_on_entering(&mut self, needs: &[Need], matters: &dyn Fn(Term) -> bool) {
        let mut variables = self.numbers.clone();
        variables.retain(|variable| matters(variable.head) && self.step(variable).as_constant().is_none());
        variables.truncate(MAX_VARIABLES);
        let heads: Vec<Linear> = variables.iter().map(|variable| Linear::atom(variable.head)).collect();
        let pairs = heads.iter().enumerate().flat_map(|(i, x)| heads[..i].iter().flat_map(|y| [x.plus(y), x.minus(y)]));
        let forms: Vec<Linear> = heads.iter().cloned().chain(pairs).collect();
        for mode in self.modes(needs) {
            let terms = &mut self.session.terms;
            let facts = [&self.facts[..], &[terms.not(mode), self.scope.after_round(terms, mode)]].concat();
            for form in &forms {
                let before = self.session.terms.sum(form.clone());
                let after = self.scope.after_round(&mut self.session.terms, before);
                let range = self.session.bounds(&facts, after);
                let limits =
                    [range.hi.map(|hi| form.clone().shifted(&-&hi)), range.lo.map(|lo| form.negated().shifted(&lo))];
                for limit in limits.into_iter().flatten().filter(|limit| limit.constant.bits() <= 32) {
                    let is_within = self.session.terms.at_most_zero(limit);
                    let formula = self.session.terms.implies(mode, is_within);
                    self.offer(formula);
                }
            }
        }
    }

    /// `digits <= 2 ==> value <= 99`, where a value gains a digit whenever a small count rises.
    pub fn guess_counted_digits(&mut self, value: &Variable, base: &Num) {
        for count in self.irregular().into_iter().filter(|count| count.head != value.head) {
            let most = self.bounds(self.linear(count.back)).hi.and_then(|most| most.to_u32());
            let (terms, mut limit, mut clauses) = (&mut self.session.terms, Num::ONE, Vec::new());
            for digits in most.filter(|most| *most <= MAX_DIGITS).into_iter().flat_map(|most| 0..=most) {
                let (digits, above) = (terms.int(digits), terms.num(limit.clone()));
                let (is_short, is_small) = (terms.le(count.head, digits), terms.lt(value.head, above));
                clauses.push(terms.implies(is_short, is_small));
                limit = &limit * base;
            }
            let formula = terms.and(clauses);
            self.offer(formula);
        }
    }

    fn has_changed(&mut self, fact: Term) -> Term {
        let terms = &mut self.session.terms;
        match self.numbers.iter().filter(|variable| terms.mentions(fact, variable.head)).collect::<Vec<_>>()[..] {
            [only] => terms.ne(only.head, only.entry),
            _ => terms.at_most_zero(terms.linear(self.rounds).opposite()),
        }
    }

    /// Tests of flags and states, with those under which the needs are made first.
    fn modes(&mut self, needs: &[Need]) -> Vec<Term> {
        let (terms, run) = (&mut self.session.terms, &self.session.run);
        let mut modes = Vec::new();
        for variable in &run.loops[self.index].variables {
            match variable.kind {
                VariableKind::Flag => modes.extend([variable.head, terms.not(variable.head)]),
                VariableKind::Tag(count) => modes.extend((0..count.min(MAX_VARIANTS)).map(|variant| {
                    let variant = terms.int(variant);
                    terms.eq(variable.head, variant)
                })),
                _ => {}
            }
        }
        let outcomes = needs.iter().flat_map(|need| run.paths.last_decisions(need.path, MAX_OUTCOMES));
        let outcomes: Vec<Term> = outcomes.flat_map(|outcome| conjuncts(terms, outcome)).collect();
        let is_state = |test: &Term| match *terms.node(*test) {
            Node::Eq(a, b) => {
                terms.sort(a) == Sort::Int && terms.number(b).is_some() && self.numbers.iter().any(|it| it.head == a)
            }
            _ => false,
        };
        modes.extend(outcomes.iter().copied().filter(is_state));
        // The last arm of a `match` is reached by failing the tests of the others.
        let rank = |mode: &Term| (!outcomes.contains(mode), outcomes.contains(&terms.not(*mode)), *mode);
        modes.order_by(rank);
        modes.dedup();
        modes.truncate(MAX_MODES);
        modes
    }
}
