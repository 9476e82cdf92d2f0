//! Comparisons, connectives and choices.

use crate::collections::Sorting;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::{Node, Sort, Term, Terms};

/// A longer conjunction is not merged into the one around it, so that growing one by steps takes linear time.
const MAX_MERGED: usize = 16;

impl Terms {
    pub(crate) fn at_most_zero(&mut self, difference: Linear) -> Term {
        let difference = difference.tightened();
        let range = self.range_of_sum(&difference);
        if range.at_most(&Num::ZERO) || range.at_least(&Num::ONE) {
            return self.bool(range.at_most(&Num::ZERO));
        }
        self.test_of_flag(&difference, |value| !value.is_positive())
            .unwrap_or_else(|| self.intern_comparison(Node::Le, difference))
    }

    pub(super) fn equality(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b), "{} == {}", self.show(a), self.show(b));
        match (self.sort(a), self.as_bool(a), self.as_bool(b)) {
            _ if a == b => self.bool(true),
            (Sort::Int, ..) => self.is_zero(self.linear(a).minus(self.linear(b))),
            (_, Some(value), _) => self.literal(b, value),
            (_, _, Some(value)) => self.literal(a, value),
            _ => self.intern(Node::Eq(a.min(b), a.max(b))),
        }
    }

    fn is_zero(&mut self, difference: Linear) -> Term {
        let (content, range) = (difference.content(), self.range_of_sum(&difference));
        if !range.may_be_zero() || !difference.constant.remainder(&content).is_zero() {
            return self.bool(false);
        }
        let Some((_, first)) = difference.parts.first() else { return self.bool(true) };
        let difference = if first.is_negative() { difference.negated() } else { difference }.divided(&content);
        self.test_of_flag(&difference, Num::is_zero).unwrap_or_else(|| self.intern_comparison(Node::Eq, difference))
    }

    /// A test of a choice between two constants, such as a boolean kept as 0 or 1, is a test of its condition.
    fn test_of_flag(&mut self, difference: &Linear, test: fn(&Num) -> bool) -> Option<Term> {
        let [(atom, factor)] = difference.parts.as_slice() else { return None };
        let Node::Ite(condition, a, b) = *self.node(*atom) else { return None };
        let outcome = |branch| Some(test(&(&(self.number(branch)? * factor) + &difference.constant)));
        let (if_true, if_false) = (outcome(a)?, outcome(b)?);
        Some(if if_true == if_false { self.bool(if_true) } else { self.literal(condition, if_true) })
    }

    fn literal(&mut self, term: Term, holds: bool) -> Term {
        if holds { term } else { self.not(term) }
    }

    pub fn not(&mut self, term: Term) -> Term {
        if let Some(negation) = self.negations.get(&term) {
            return *negation;
        }
        let negation = match *self.node(term) {
            Node::Bool(value) => self.bool(!value),
            Node::Le(..) => self.intern_comparison(Node::Le, self.difference(term).opposite()),
            _ => self.intern(Node::Not(term)),
        };
        self.negations.insert(term, negation);
        self.negations.insert(negation, term);
        negation
    }

    /// `And` if `neutral` is true, and `Or` otherwise.
    pub(super) fn junction(&mut self, neutral: bool, operands: Vec<Term>) -> Term {
        let mut parts = Vec::with_capacity(operands.len());
        for operand in operands {
            match (self.node(operand), neutral) {
                (Node::Bool(value), _) if *value == neutral => {}
                (Node::Bool(_), _) => return operand,
                (Node::And(inner), true) | (Node::Or(inner), false) if inner.len() <= MAX_MERGED => parts.extend(inner),
                _ => parts.push(operand),
            }
        }
        parts.order();
        parts.dedup();
        match parts.as_slice() {
            [] => self.bool(neutral),
            [only] => *only,
            _ if parts
                .iter()
                .filter_map(|part| self.negations.get(part))
                .any(|not| parts.binary_search(not).is_ok()) =>
            {
                self.bool(!neutral)
            }
            _ => self.intern(if neutral { Node::And(parts) } else { Node::Or(parts) }),
        }
    }

    pub(super) fn choice(&mut self, condition: Term, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b), "{} or {}", self.show(a), self.show(b));
        match (self.node(condition), self.sort(a)) {
            _ if a == b => a,
            (Node::Bool(value), _) => [b, a][usize::from(*value)],
            (Node::Not(inner), _) => self.choice(*inner, b, a),
            (_, Sort::Bool) => self.boolean_choice(condition, a, b),
            (_, Sort::Int) => self.integer_choice(condition, a, b),
            (_, Sort::Array(_)) => self.intern(Node::Ite(condition, a, b)),
        }
    }

    fn boolean_choice(&mut self, condition: Term, a: Term, b: Term) -> Term {
        let unmet = self.not(condition);
        match (self.as_bool(a), self.as_bool(b)) {
            (Some(false), _) => self.and([unmet, b]),
            (_, Some(false)) => self.and([condition, a]),
            _ => {
                let cases = [self.or([unmet, a]), self.or([condition, b])];
                self.and(cases)
            }
        }
    }

    /// What both branches add moves out of the choice, where linear reasoning sees it without a case split.
    fn integer_choice(&mut self, condition: Term, a: Term, b: Term) -> Term {
        let whole = self.atom(Node::Ite(condition, a, b));
        let (common, only_a) =
            self.linear(a).partition(|atom, factor| self.linear(b).coefficient(atom) == Some(factor));
        if common.parts.is_empty() {
            return whole;
        }
        let only_b = self.linear(b).minus(&common);
        let node = Node::Ite(condition, self.intern_sum(only_a), self.intern_sum(only_b));
        let rest = self.atom(node);
        let sum = common.plus(self.linear(rest));
        // The condition may bound the common part too, as in a saturating increment; that must not be lost.
        if self.range_of_sum(&sum).is_within(self.range(whole)) { self.sum(sum) } else { whole }
    }
}
