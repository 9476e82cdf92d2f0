//! Guesses that the source points to: the comparisons that a loop makes, and what the open goals need.

use super::Effort;
use super::check::Dependence;
use super::guesser::Guesser;
use crate::logic::{Linear, Node, Num, Term, Terms};
use crate::projection::{Bound, Inequalities, conjuncts, helpful_forms};
use crate::symbolic::Path;

/// How many of a loop's comparisons are looked at.
const MAX_COMPARISONS: usize = 24;
/// How many quantities that the loop leaves alone may be traded for others.
const MAX_TRADES: usize = 2;

/// Something that would be useful if it held at a point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub path: Path,
    pub claim: Term,
}

impl Guesser<'_, '_> {
    /// `i <= n` from `i < n`.
    pub fn guess_from_branches(&mut self) {
        let repeat = &self.session.run.loops[self.index];
        let Some(back) = repeat.back else { return };
        let mut forms: Vec<Linear> = Vec::new();
        for outcome in self.session.run.paths.branches(repeat.head, back) {
            for form in helpful_forms(&mut self.session.terms, outcome) {
                if self.is_about_numbers(&form) && !forms.contains(&form) {
                    forms.push(form);
                }
            }
        }
        forms.truncate(MAX_COMPARISONS);
        for form in forms {
            self.guess_near(form.opposite());
            self.guess_near(form);
        }
    }

    /// Whether it has a meaning at the head, and a variable that may matter stands in it.
    fn is_about_numbers(&mut self, form: &Linear) -> bool {
        let terms = &self.session.terms;
        let is_number = |atom: Term| self.numbers.iter().any(|variable| variable.head == atom);
        let is_about = form.parts.iter().any(|(atom, _)| terms.factors_of(*atom).into_iter().any(is_number));
        let reads: Vec<Term> =
            form.parts.iter().map(|part| part.0).filter(|atom| matches!(terms.node(*atom), Node::Select(..))).collect();
        let is_fixed = |read: Term| self.scope.dependence(terms, read) == Dependence::Fixed;
        is_about && reads.into_iter().all(is_fixed) && self.dependence(form) == Dependence::Variables
    }

    /// What holds inside a round is often off by one step before the test.
    fn guess_near(&mut self, form: Linear) {
        let terms = &mut self.session.terms;
        let before = terms.sum(form.clone());
        let after = self.scope.after_round(terms, before);
        let step = terms.sub(after, before);
        let step = terms.range(step).hi.clone().filter(|step| step.is_positive() && step.bits() <= 16);
        for slack in [Num::ZERO, Num::ONE].into_iter().chain(step) {
            let guess = self.at_most_zero(form.clone().shifted(&-&slack));
            self.likely.extend(guess.map(|guess| guess.fact));
        }
    }

    pub fn guess_from_need(&mut self, need: Need, known: &Inequalities) {
        for part in conjuncts(&self.session.terms, need.claim) {
            if !matches!(self.session.terms.node(part), Node::Le(..)) {
                let guess = self.offer(part);
                self.likely.extend(guess.map(|guess| guess.fact));
            }
        }
        for form in helpful_forms(&mut self.session.terms, need.claim) {
            self.guess_for_elements(&form, known);
            let scope = &mut *self.scope;
            let keep = &mut |terms: &Terms, atom| {
                let is_read = matches!(terms.node(atom), Node::Select(..) | Node::Ite(..));
                scope.dependence(terms, atom) < if is_read { Dependence::Variables } else { Dependence::Other }
            };
            for bound in known.project(&mut self.session.terms, &form, keep) {
                self.guess_by_trading(bound, known, if self.effort == Effort::Quick { 0 } else { MAX_TRADES });
            }
        }
    }

    /// `out <= 2 * i` from `out < dst.len()`, where `2 * src.len() <= dst.len()` and `i < src.len()`.
    fn guess_by_trading(&mut self, bound: Bound, known: &Inequalities, trades: usize) {
        if self.dependence(&bound.form) != Dependence::Variables {
            return;
        }
        self.guess_near(bound.form.clone().tightened());
        if trades == 0 {
            return;
        }
        for (atom, _) in &bound.form.parts {
            if self.scope.dependence(&self.session.terms, *atom) == Dependence::Fixed {
                let traded = known.without(&mut self.session.terms, &bound, *atom);

                traded
                    .into_iter()
                    .filter(|it| it.form.parts.len() >= bound.form.parts.len())
                    .rev()
                    .take(2)
                    .for_each(|bound| self.guess_by_trading(bound, known, trades - 1));
            }
        }
    }
}
