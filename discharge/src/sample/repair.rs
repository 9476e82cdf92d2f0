//! Makes a formula true by changing unknowns: it finds a false comparison in it, and solves that for one of them.

use super::datum::{Datum, Dice};
use super::eval::Evaluator;
use crate::logic::{Linear, Node, Num, Sort, Term};

const MAX_REPAIRS: usize = 40;

pub struct Repairer<'r, 'e> {
    pub evaluator: &'r mut Evaluator<'e>,
    pub dice: &'r mut Dice,
    /// The unknowns that may be changed.
    pub is_free: &'r dyn Fn(Term) -> bool,
    /// Brings the state into order after a change.
    pub settle: &'r dyn Fn(&mut Evaluator),
}

impl Repairer<'_, '_> {
    /// Whether in the end none of the facts is known to be false.
    pub fn meet(&mut self, facts: &[Term]) -> bool {
        for _ in 0..MAX_REPAIRS {
            (self.settle)(self.evaluator);
            match facts.iter().find(|fact| self.evaluator.truth(**fact) == Some(false)) {
                Some(fact) => _ = self.make(*fact, true),
                None => return self.evaluator.fuel > 0,
            }
        }
        false
    }

    /// One step towards a formula's having a truth value.
    fn make(&mut self, formula: Term, holds: bool) -> Option<()> {
        let terms = self.evaluator.terms;
        match terms.node(formula) {
            Node::Not(inner) => self.make(*inner, !holds),
            Node::And(parts) | Node::Or(parts) => {
                let mut wrong: Vec<Term> =
                    parts.iter().copied().filter(|part| self.evaluator.truth(*part) != Some(holds)).collect();
                // A quantifier's bounds are not what makes it false.
                if !self.evaluator.bound.is_empty() && wrong.iter().any(|part| self.reads_array(*part)) {
                    wrong.retain(|part| self.reads_array(*part));
                }
                let part = *self.dice.pick(&wrong)?;
                self.make(part, holds)
            }
            Node::Forall(bound, body) => self.make_quantifier(bound, *body, holds),
            Node::Le(..) => {
                let form = if holds { terms.difference(formula).clone() } else { terms.difference(formula).opposite() };
                let slack = [0, 0, 1, 2, 5][self.dice.below(5)];
                self.solve(&form.shifted(&slack.into()))
            }
            Node::Eq(a, _) if holds && terms.sort(*a) == Sort::Int => self.solve(terms.difference(formula)),
            Node::Apply(_, args) if args.is_empty() => self.assign(formula, Datum::Number(holds.into())),
            _ => self.shake(formula),
        }
    }

    fn reads_array(&self, formula: Term) -> bool {
        let terms = self.evaluator.terms;
        terms.subterms(&[formula]).into_iter().any(|part| matches!(terms.sort(part), Sort::Array(_)))
    }

    fn make_quantifier(&mut self, bound: &[Term], body: Term, holds: bool) -> Option<()> {
        let outer = self.evaluator.bound.len();
        if holds && self.dice.below(6) == 0 {
            return self.shake(body);
        } else if holds {
            let found = self.evaluator.counterexample(bound, body)??;
            self.evaluator.bound.extend(found);
        }
        for (at, variable) in bound.iter().enumerate().filter(|_| !holds) {
            let domain = self.evaluator.domain(*variable, &bound[at + 1..], body);
            let value = self.dice.pick(&domain).cloned().unwrap_or(Num::ZERO);
            self.evaluator.bound.push((*variable, Datum::Number(value)));
        }
        let made = self.make(body, holds);
        self.evaluator.bound.truncate(outer);
        made
    }

    /// Makes a form 0, or just below it.
    fn solve(&mut self, form: &Linear) -> Option<()> {
        let free: Vec<&(Term, Num)> = form.parts.iter().filter(|part| self.can_assign(part.0)).collect();
        let Some(&(atom, factor)) = self.dice.pick(&free).copied().as_ref() else {
            let atom = self.dice.pick(&form.parts)?.0;
            return self.shake(atom);
        };
        let mut rest = form.constant.clone();
        for (other, times) in form.parts.iter().filter(|part| part.0 != *atom) {
            rest.add_product(&self.evaluator.number(*other)?, times);
        }
        let value = if factor.is_positive() { (-&rest).quotient(factor) } else { rest.quotient_up(&factor.abs()) };
        self.assign(*atom, Datum::Number(self.evaluator.terms.range(*atom).nearest(value)))
    }

    /// Gives a new random value to something that a term depends on.
    fn shake(&mut self, term: Term) -> Option<()> {
        let terms = self.evaluator.terms;
        let is_element = |part: Term| matches!(terms.node(part), Node::Select(..)) && !self.evaluator.bound.is_empty();
        let mut parts = terms.subterms_where(&[term], |part| !is_element(part));
        parts.retain(|part| {
            self.can_assign(*part) && (is_element(*part) || matches!(terms.node(*part), Node::Apply(..)))
        });
        let part = *self.dice.pick(&parts)?;
        let value = self.evaluator.random(part, 1 + self.dice.below(1 << 20) as u64);
        self.assign(part, value)
    }

    fn can_assign(&self, term: Term) -> bool {
        match self.evaluator.terms.node(term) {
            Node::Select(array, _) => self.can_assign(*array),
            Node::Apply(symbol, args) => {
                args.is_empty() && !self.evaluator.terms.is_timeless(*symbol) && (self.is_free)(term)
            }
            _ => false,
        }
    }

    fn assign(&mut self, place: Term, value: Datum) -> Option<()> {
        if let Node::Select(array, index) = *self.evaluator.terms.node(place) {
            let whole = self.evaluator.value(array)?.stored(self.evaluator.number(index)?, value)?;
            return self.assign(array, whole);
        }
        self.can_assign(place).then(|| _ = self.evaluator.state_mut().values.insert(place, value))
    }
}
