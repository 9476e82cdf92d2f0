//! The subjects that the ways through a round give: phases, periods, and what some earlier round has left behind.

use super::subjects::Gatherer;
use crate::infer::cases::{Case, added_choice, cases};
use crate::infer::check::Dependence;
use crate::logic::{Node, Num, Term, Terms};
use crate::symbolic::{Variable, VariableKind};

const MAX_PERIOD: u32 = 4;

impl Gatherer<'_, '_, '_> {
    /// Each way through a round may be a phase with laws of its own.
    pub fn phases(&mut self) {
        let backs = self.frame.irregular().iter().map(|it| it.back).collect();
        for case in cases(&mut self.session.terms, backs, &added_choice) {
            let is_taken = self.session.terms.and(case.conditions);
            if matches!(self.session.terms.node(is_taken), Node::And(_)) && self.is_in_scope(is_taken) {
                self.found.conditions.push(is_taken);
            }
        }
    }

    /// The variables that are assigned together may all have their values from one round.
    pub fn witnesses(&mut self) {
        let numbers = self.frame.irregular();
        let is_carried = |terms: &Terms, value: Term| numbers.iter().any(|it| terms.mentions(value, it.head));
        let choice = |terms: &Terms, value: Term| added_choice(terms, value).filter(|_| is_carried(terms, value));
        let backs = numbers.iter().map(|it| it.back).collect();
        for Case { conditions, values } in cases(&mut self.session.terms, backs, &choice) {
            let (terms, mut assigned) = (&mut self.session.terms, Vec::new());
            for (variable, value) in numbers.iter().zip(values).filter(|_| !conditions.is_empty()) {
                if !is_carried(terms, value) && self.frame.dependence(terms, value) == Dependence::Variables {
                    assigned.push(terms.eq(variable.head, value));
                }
            }
            let is_left = terms.and(assigned);
            if let Some(witnessed) = self.in_some_round(is_left) {
                self.body(witnessed);
            }
        }
    }

    /// A variable that each round sets afresh has the value that the round before gave it.
    pub fn last_values(&mut self) {
        let terms = &mut self.session.terms;
        let earlier =
            |(it, step): &(Variable, Num)| (it.head, terms.sum(terms.linear(it.head).clone().shifted(&-step)));
        let earlier: Vec<(Term, Term)> = self.frame.counters.iter().map(earlier).collect();
        let as_on_entry: Vec<(Term, Term)> = self.frame.arrays(terms).iter().map(|it| (it.head, it.entry)).collect();
        let mut scalars = self.frame.irregular();
        scalars.extend(self.frame.variables.iter().filter(|it| it.kind == VariableKind::Flag));
        for variable in &scalars {
            if scalars.iter().all(|other| !self.session.terms.mentions(variable.back, other.head)) {
                for replacements in [&[&earlier[..], &as_on_entry].concat(), &earlier] {
                    let value = self.session.terms.substitute(variable.back, replacements);
                    let is_last = self.session.terms.eq(variable.head, value);
                    self.body(is_last);
                }
            }
        }
    }

    /// That a formula about the first counter holds of a value which that has passed.
    pub fn in_some_round(&mut self, formula: Term) -> Option<Term> {
        let ((counter, step), value) = (self.frame.counters.first()?.clone(), self.index(1));
        let terms = &mut self.session.terms;
        let then = Some(terms.substitute(formula, &[(counter.head, value)])).filter(|then| *then != formula)?;
        let passed = match step.is_positive() {
            true => [terms.int(0), counter.head].map(|end| terms.le(end, value)),
            false => [counter.head, counter.entry].map(|end| terms.lt(end, value)),
        };
        let cases = [terms.not(passed[0]), passed[1], terms.not(then)];
        let is_not_it = terms.or(cases);
        let is_missing = terms.make(Node::Forall(vec![value], is_not_it));
        Some(terms.not(is_missing))
    }

    /// Where a variable comes back to its value after a few rounds, each place in that period is a condition.
    pub fn periods(&mut self) {
        let mut period = 1;
        for variable in self.frame.irregular() {
            period = period.max(self.period(&variable).unwrap_or(1));
        }
        let terms = &mut self.session.terms;
        let length = terms.int(period);
        let place = terms.modulo(self.frame.rounds, length);
        for nth in (0..period).filter(|_| period > 1) {
            let nth = terms.num(Num::from(nth));
            self.found.conditions.push(terms.eq(place, nth));
        }
    }

    fn period(&mut self, variable: &Variable) -> Option<u32> {
        let (terms, mut later) = (&mut self.session.terms, variable.head);
        for rounds in 1..=MAX_PERIOD {
            later = self.frame.scope.after_round(terms, later);
            if later == variable.head || !terms.is_small(later, 8) {
                return (later == variable.head).then_some(rounds);
            }
        }
        None
    }
}
