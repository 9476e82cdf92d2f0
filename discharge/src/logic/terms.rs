//! The store of terms. An operand always has a smaller id than its user, so no walk over terms needs recursion.

use super::linear::Linear;
use super::number::Num;
use super::range::Range;
use super::{Node, Sort, Symbol, Term};
use crate::collections::HashMap;
use std::sync::Arc;
use stipula_ir::BigInt;

#[derive(Clone)]
pub(super) struct Declaration {
    pub name: String,
    pub params: Vec<Sort>,
    pub sort: Sort,
    pub range: Range,
    /// It means the same wherever it stands, and not something that arises at one point of a run.
    pub is_timeless: bool,
}

struct Entry {
    node: Node,
    sort: Sort,
    range: Range,
    /// Of an integer, its normal form. Any other term stands for itself.
    linear: Arc<Linear>,
    /// Of a comparison of integers, its left side less its right.
    difference: Option<Arc<Linear>>,
}

/// The terms of one function's proof.
#[derive(Default)]
pub struct Terms {
    entries: Vec<Entry>,
    declarations: Vec<Declaration>,
    by_node: HashMap<Node, Term>,
    by_sum: HashMap<Arc<Linear>, Term>,
    /// The factors of each product of atoms, in order.
    pub(super) factors: HashMap<Term, Vec<Term>>,
    /// The integers of which it has been asked whether they are powers of two.
    pub(super) maybe_powers: Vec<Term>,
    pub(crate) notations: HashMap<Symbol, super::Notation>,
    /// The unknowns that are a `usize` or an `isize`, and the width of those.
    pub(crate) sizes: HashMap<Term, u32>,
    pub(super) negations: HashMap<Term, Term>,
}

impl Terms {
    /// A new symbol. `range` bounds every integer that it yields, at any depth of an array, and must not be empty.
    /// `name` is for display, and never reaches a query.
    pub fn symbol(&mut self, name: &str, params: &[Sort], sort: Sort, range: Option<(BigInt, BigInt)>) -> Symbol {
        let range = match range {
            _ if sort == Sort::Bool => Range::new(Num::ZERO, Num::ONE),
            Some((lo, hi)) if lo <= hi => Range::new(lo.into(), hi.into()),
            _ => Range::default(),
        };
        self.declare(Declaration { name: name.to_owned(), params: params.to_vec(), sort, range, is_timeless: false })
    }

    /// Like [`Terms::symbol`], for a function with one meaning throughout, or a variable that quantifiers bind.
    pub fn function(&mut self, name: &str, params: &[Sort], sort: Sort, range: Option<(BigInt, BigInt)>) -> Symbol {
        let symbol = self.symbol(name, params, sort, range);
        self.declarations[symbol.0 as usize].is_timeless = true;
        symbol
    }

    pub fn is_timeless(&self, symbol: Symbol) -> bool {
        self.declaration(symbol).is_timeless
    }

    pub(super) fn declare(&mut self, declaration: Declaration) -> Symbol {
        self.declarations.push(declaration);
        Symbol(self.declarations.len() as u32 - 1)
    }

    pub(super) fn declaration(&self, symbol: Symbol) -> &Declaration {
        &self.declarations[symbol.0 as usize]
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.declaration(symbol).name
    }

    #[inline(always)]
    fn entry(&self, term: Term) -> &Entry {
        &self.entries.as_slice()[term.0 as usize]
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.entry(term).node
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.entry(term).sort
    }

    /// Bounds that follow from an integer term's structure and its symbols' ranges. Of an array, those of its elements.
    pub fn bounds(&self, term: Term) -> (Option<BigInt>, Option<BigInt>) {
        let range = self.range(term);
        (range.lo.as_ref().map(Num::to_big), range.hi.as_ref().map(Num::to_big))
    }

    /// An integer term as multiples of terms that are not sums, and a constant.
    pub fn summands(&self, term: Term) -> (Vec<(Term, BigInt)>, BigInt) {
        let sum = self.linear(term);
        (sum.parts.iter().map(|(atom, coefficient)| (*atom, coefficient.to_big())).collect(), sum.constant.to_big())
    }

    pub(crate) fn count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn range(&self, term: Term) -> &Range {
        &self.entry(term).range
    }

    pub(crate) fn linear(&self, term: Term) -> &Linear {
        &self.entry(term).linear
    }

    pub(crate) fn number(&self, term: Term) -> Option<&Num> {
        self.linear(term).as_constant()
    }

    /// The left side less the right of an `Le`, or of an `Eq` on integers.
    pub(crate) fn difference(&self, comparison: Term) -> &Linear {
        self.entry(comparison).difference.as_ref().expect("a comparison of integers")
    }

    /// Interns a node as it is, as an atom.
    pub(super) fn intern(&mut self, node: Node) -> Term {
        if let Some(term) = self.by_node.get(&node) {
            return *term;
        }
        let range = self.range_of_node(&node, &|atom| self.range(atom).clone());
        let term = self.push(node.clone(), range, Arc::new(Linear::atom(Term(self.count() as u32))));
        if let Node::IsPowerOfTwo(operand) = node {
            self.maybe_powers.push(operand);
        }
        self.by_node.insert(node, term);
        term
    }

    /// Interns `Le` or `Eq` on the two sides of a difference, each with positive coefficients.
    pub(super) fn intern_comparison(&mut self, compare: fn(Term, Term) -> Node, difference: Linear) -> Term {
        let (mut left, mut right) = difference.partition(|_, coefficient| coefficient.is_positive());
        if left.parts.is_empty() || (right.constant.is_positive() && !right.parts.is_empty()) {
            std::mem::swap(&mut left.constant, &mut right.constant);
        }
        let node = compare(self.intern_sum(left), self.intern_sum(right.negated()));
        let term = self.intern(node);
        self.entries[term.0 as usize].difference.get_or_insert_with(|| Arc::new(difference));
        term
    }

    /// Interns a sum as a chain of additions that ends with its constant.
    pub(super) fn intern_sum(&mut self, sum: Linear) -> Term {
        if let ([(atom, coefficient)], true) = (sum.parts.as_slice(), sum.constant.is_zero())
            && coefficient.is_one()
        {
            return *atom;
        }
        let sum = Arc::new(sum);
        if let Some(term) = self.by_sum.get(&sum) {
            return *term;
        }
        let (node, range) = (self.last_step(&sum), self.range_of_sum(&sum));
        let term = self.push(node, range, sum.clone());
        self.by_sum.insert(sum, term);
        term
    }

    fn last_step(&mut self, sum: &Linear) -> Node {
        let mut rest = sum.clone();
        let (last, is_negative) = match sum.parts.as_slice() {
            [] => return Node::Int(sum.constant.to_big()),
            [(atom, coefficient)] if sum.constant.is_zero() => {
                return Node::Mul(self.intern_sum(Linear::constant(coefficient.clone())), *atom);
            }
            // Subtractions go last, so that the chain starts with something positive if it can.
            parts => match parts.iter().rposition(|part| part.1.is_negative()) {
                negative if sum.constant.is_zero() || (sum.constant.is_positive() && negative.is_some()) => {
                    let (atom, coefficient) = rest.parts.remove(negative.unwrap_or(parts.len() - 1));
                    (Linear { parts: vec![(atom, coefficient.abs())], constant: Num::ZERO }, negative.is_some())
                }
                _ => {
                    rest.constant = Num::ZERO;
                    (Linear::constant(sum.constant.abs()), sum.constant.is_negative())
                }
            },
        };
        let (rest, last) = (self.intern_sum(rest), self.intern_sum(last));
        if is_negative { Node::Sub(rest, last) } else { Node::Add(rest, last) }
    }

    fn push(&mut self, node: Node, range: Range, linear: Arc<Linear>) -> Term {
        let sort = self.sort_of_node(&node);
        self.entries.push(Entry { node, sort, range, linear, difference: None });
        Term(self.entries.len() as u32 - 1)
    }

    fn sort_of_node(&self, node: &Node) -> Sort {
        match node {
            Node::Bool(_) | Node::IsPowerOfTwo(_) | Node::Le(..) | Node::Eq(..) => Sort::Bool,
            Node::Not(_) | Node::And(_) | Node::Or(_) | Node::Forall(..) => Sort::Bool,
            Node::Apply(symbol, _) => self.declaration(*symbol).sort,
            Node::Ite(_, like, _) | Node::Store(like, ..) => self.sort(*like),
            Node::Select(array, _) => match self.sort(*array) {
                Sort::Array(depth @ 2..) => Sort::Array(depth - 1),
                _ => Sort::Int,
            },
            Node::Everywhere(value) => match self.sort(*value) {
                Sort::Array(depth) => Sort::Array(depth + 1),
                _ => Sort::Array(1),
            },
            Node::Table(_) => Sort::Array(1),
            _ => Sort::Int,
        }
    }
}
