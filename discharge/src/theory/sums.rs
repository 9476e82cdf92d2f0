//! The sum of an array's first elements. No clause names it; inferred invariants do, as for a sliding window.

use super::{Law, Theory};
use crate::logic::{Linear, Node, Num, Range, Sort, Symbol, Term, Terms};

/// How many ends of sums, and how many reads, of one array are related to each other.
const MAX_RELATED: usize = 6;

impl Theory {
    /// The sum of the elements from 0 up to `end`, and 0 if that is not positive.
    pub fn sum(&mut self, terms: &mut Terms, array: Term, end: Term) -> Term {
        let symbol =
            *self.sum.get_or_insert_with(|| terms.function("sum", &[Sort::Array(1), Sort::Int], Sort::Int, None));
        self.laws.insert(symbol, Law::Sum);
        terms.make(Node::Apply(symbol, vec![array, end]))
    }

    pub(super) fn is_sum_of_change(&self, terms: &Terms, application: Term) -> bool {
        let is_change = |array: Term| matches!(terms.node(array), Node::Store(..) | Node::Ite(..));
        matches!(self.law_of(terms, application), Some((Law::Sum | Law::Total(_), args)) if is_change(args[0]))
    }

    /// The sum in terms of that of the array before a change, or else of a shorter one.
    pub(super) fn sum_step(&mut self, terms: &mut Terms, array: Term, end: Term) -> Term {
        let sum = self.sum(terms, array, end);
        before_change(terms, sum, None).unwrap_or_else(|| {
            let (zero, one) = (terms.int(0), terms.int(1));
            let (last, is_empty) = (terms.sub(end, one), terms.le(end, zero));
            let (shorter, element) = (self.sum(terms, array, last), terms.select(array, last));
            let whole = terms.add(shorter, element);
            let value = terms.ite(is_empty, zero, whole);
            terms.eq(sum, value)
        })
    }

    /// The difference of two sums of one array lies within what that many elements allow, with one that is read and
    /// without it.
    pub(super) fn sum_bounds(&mut self, terms: &mut Terms, applications: &[Term], formulas: &[Term]) -> Vec<Term> {
        let of_plain_array = |it: &Term| match self.law_of(terms, *it) {
            Some((Law::Sum, args)) if !self.is_sum_of_change(terms, *it) => Some((args[0], args[1])),
            _ => None,
        };
        let sums: Vec<(Term, Term)> = applications.iter().filter_map(of_plain_array).take(MAX_RELATED).collect();
        if sums.is_empty() {
            return Vec::new();
        }
        let parts = terms.subterms_where(formulas, |part| !matches!(terms.node(part), Node::Forall(..)));
        let (zero, mut lemmas) = (terms.int(0), Vec::new());
        for &(array, end) in &sums {
            let index = |read: &Term| match *terms.node(*read) {
                Node::Select(from, at) if from == array => Some(at),
                _ => None,
            };
            let reads: Vec<Term> = parts.iter().rev().filter_map(index).take(MAX_RELATED).collect();
            for start in sums.iter().filter(|it| it.0 == array && it.1 != end).map(|it| it.1).chain([zero]) {
                lemmas.push(self.span_bounds(terms, array, (start, end), None));
                lemmas.extend(reads.iter().map(|at| self.span_bounds(terms, array, (start, end), Some(*at))));
            }
        }
        lemmas
    }

    fn span_bounds(
        &mut self,
        terms: &mut Terms,
        array: Term,
        (start, end): (Term, Term),
        without: Option<Term>,
    ) -> Term {
        let (zero, whole) = (terms.int(0), self.sum(terms, array, end));
        let before = if start == zero { zero } else { self.sum(terms, array, start) };
        let mut total = terms.linear(whole).minus(terms.linear(before));
        let mut count = terms.linear(end).minus(terms.linear(start));
        let mut premises = vec![terms.le(zero, start), terms.le(start, end)];
        if let Some(at) = without {
            let element = terms.select(array, at);
            (total, count) = (total.minus(terms.linear(element)), count.shifted(&Num::MINUS_ONE));
            premises.extend([terms.le(start, at), terms.lt(at, end)]);
        }
        let Range { lo, hi } = terms.range(array).clone();
        let excesses: [Option<Linear>; 2] =
            [lo.map(|lo| count.times(&lo).minus(&total)), hi.map(|hi| total.minus(&count.times(&hi)))];
        let bounds: Vec<Term> = excesses.into_iter().flatten().map(|excess| terms.at_most_zero(excess)).collect();
        let (premise, conclusion) = (terms.and(premises), terms.and(bounds));
        terms.implies(premise, conclusion)
    }
}

/// A sum of the elements of a changed array, or of their weights, in terms of the sum before the change.
pub(super) fn before_change(terms: &mut Terms, sum: Term, weight: Option<Symbol>) -> Option<Term> {
    let Node::Apply(symbol, args) = terms.node(sum).clone() else { return None };
    let (end, zero) = (args[1], terms.int(0));
    let of = |terms: &mut Terms, array: Term| terms.make(Node::Apply(symbol, vec![array, end]));
    let value = match *terms.node(args[0]) {
        Node::Ite(condition, a, b) => {
            let (a, b) = (of(terms, a), of(terms, b));
            terms.ite(condition, a, b)
        }
        Node::Store(before, at, value) => {
            let (old, bounds) = (terms.select(before, at), [terms.le(zero, at), terms.lt(at, end)]);
            let [new, old] =
                [value, old].map(|it| weight.map_or(it, |weight| terms.make(Node::Apply(weight, vec![it]))));
            let (change, is_inside) = (terms.sub(new, old), terms.and(bounds));
            let (before, change) = (of(terms, before), terms.ite(is_inside, change, zero));
            terms.add(before, change)
        }
        _ => return None,
    };
    Some(terms.eq(sum, value))
}
