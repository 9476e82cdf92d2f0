//! Sums, products, quotients and remainders.

use crate::collections::Sorting;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::range::MAX_BITS;
use crate::logic::{Node, Term, Terms};

/// A longer sum becomes an atom, so that a long run of additions takes linear time.
const MAX_SUMMANDS: usize = 24;
/// A product of more atoms is not put in order.
const MAX_DEGREE: usize = 6;

impl Terms {
    pub(crate) fn sum(&mut self, mut sum: Linear) -> Term {
        if sum.parts.len() <= MAX_SUMMANDS {
            return self.intern_sum(sum);
        }
        // One unknown stays in view: it is often the variable that all the rest was added to.
        let unknown = sum.parts.iter().position(|part| matches!(self.node(part.0), Node::Apply(..)));
        let kept = Linear { parts: unknown.map(|at| sum.parts.remove(at)).into_iter().collect(), constant: Num::ZERO };
        let later = Linear { parts: sum.parts.split_off(sum.parts.len() / 2), constant: Num::ZERO };
        let node = Node::Add(self.sum(sum), self.sum(later));
        let rest = Linear::atom(self.intern(node));
        self.intern_sum(kept.plus(&rest))
    }

    pub(super) fn product(&mut self, a: Term, b: Term) -> Term {
        let (left, right) = (self.linear(a).clone(), self.linear(b).clone());
        match self.expand(&left, &right) {
            Some(sum) => self.sum(sum),
            None => self.intern(Node::Mul(a.min(b), a.max(b))),
        }
    }

    /// Multiplies two sums out, unless the result would be large.
    pub(in crate::logic) fn expand(&mut self, a: &Linear, b: &Linear) -> Option<Linear> {
        let width = |sum: &Linear| sum.parts.iter().map(|part| part.1.bits()).fold(sum.constant.bits(), u32::max);
        if a.parts.len() * b.parts.len() > MAX_SUMMANDS || width(a) + width(b) > MAX_BITS {
            return None;
        }
        let mut sum = a.combine(&b.constant, b, &a.constant);
        sum.constant = &a.constant * &b.constant;
        for (x, m) in &a.parts {
            for (y, n) in &b.parts {
                let factors = [self.factors_of(*x), self.factors_of(*y)].concat();
                sum = sum.combine(&Num::ONE, &Linear::atom(self.monomial(factors)?), &(m * n));
            }
        }
        Some(sum)
    }

    pub(crate) fn factors_of(&self, atom: Term) -> Vec<Term> {
        self.factors.get(&atom).cloned().unwrap_or_else(|| vec![atom])
    }

    /// The atom for a product of atoms that are not products.
    pub(in crate::logic) fn monomial(&mut self, mut factors: Vec<Term>) -> Option<Term> {
        if factors.len() > MAX_DEGREE {
            return None;
        }
        factors.order();
        let mut product = *factors.first()?;
        for last in 1..factors.len() {
            product = self.intern(Node::Mul(product, factors[last]));
            self.factors.get_or_insert_with(product, |_| factors[..=last].to_vec());
        }
        Some(product)
    }

    pub(super) fn quotient(&mut self, a: Term, b: Term) -> Term {
        let Some(divisor) = self.number(b).cloned() else { return self.atom(Node::Div(a, b)) };
        if divisor.is_zero() {
            return b;
        }
        let (whole, rest, _, reduced) = self.reduce(a, &divisor.abs());
        let part = match (self.nested(rest, Node::Div), self.fixed_quotient(rest, &reduced)) {
            (_, Some(fixed)) => self.num(fixed),
            (Some((inner, first)), _) => self.by_constant(Node::Div, inner, &first * &reduced),
            (None, _) => self.by_constant(Node::Div, rest, reduced),
        };
        let sum = whole.plus(self.linear(part));
        self.sum(if divisor.is_negative() { sum.negated() } else { sum })
    }

    pub(super) fn remainder(&mut self, a: Term, b: Term) -> Term {
        let Some(divisor) = self.number(b).map(Num::abs) else { return self.atom(Node::Mod(a, b)) };
        if divisor.is_zero() {
            return a;
        }
        if let Some(fixed) = self.fixed_quotient(a, &divisor) {
            return self.sum(self.linear(a).clone().shifted(&-&(&fixed * &divisor)));
        }
        let (_, rest, common, reduced) = self.reduce(a, &divisor);
        let part = match (self.nested(rest, Node::Mod), self.fixed_quotient(rest, &reduced)) {
            (_, Some(fixed)) => self.sum(self.linear(rest).clone().shifted(&-&(&fixed * &reduced))),
            (Some((inner, first)), _) if first.remainder(&reduced).is_zero() => {
                self.by_constant(Node::Mod, inner, reduced)
            }
            _ => self.by_constant(Node::Mod, rest, reduced),
        };
        self.sum(self.linear(part).times(&common))
    }

    /// Finds `(whole, rest, common, reduced)` with `a = divisor * whole + common * rest` and
    /// `divisor = common * reduced`.
    fn reduce(&mut self, a: Term, divisor: &Num) -> (Linear, Term, Num, Num) {
        let (mut whole, mut rest) = self.linear(a).partition(|_, factor| factor.remainder(divisor).is_zero());
        if rest.constant.abs() >= *divisor {
            whole.constant = &rest.constant.quotient(divisor) * divisor;
            rest.constant = &rest.constant - &whole.constant;
        }
        let common = rest.content().gcd(&rest.constant).gcd(divisor);
        let rest = self.intern_sum(rest.divided(&common));
        let reduced = divisor.quotient(&common);
        (whole.divided(divisor), rest, common, reduced)
    }

    /// The quotient by a positive divisor, if it is the same throughout the term's range.
    fn fixed_quotient(&self, term: Term, divisor: &Num) -> Option<Num> {
        let range = self.range(term);
        let least = range.lo.as_ref()?.quotient(divisor);
        (least == range.hi.as_ref()?.quotient(divisor)).then_some(least)
    }

    /// The operands of a term that applies this operator with a positive constant.
    fn nested(&self, term: Term, operator: fn(Term, Term) -> Node) -> Option<(Term, Num)> {
        let node @ (&Node::Div(a, b) | &Node::Mod(a, b)) = self.node(term) else { return None };
        let constant = self.number(b).filter(|constant| constant.is_positive() && constant.bits() < MAX_BITS)?;
        (*node == operator(a, b)).then(|| (a, constant.clone()))
    }

    fn by_constant(&mut self, operator: fn(Term, Term) -> Node, a: Term, constant: Num) -> Term {
        let node = operator(a, self.num(constant));
        self.atom(node)
    }
}
