//! Rewrites each new node into a normal form with the same value. These rules are trusted.
//!
//! What can no longer occur: an operator on constants alone, a comparison that ranges decide, `Not` of an `Le`, and an
//! `Ite` on booleans. A rule looks only a bounded way into its operands.

mod arithmetic;
mod arrays;
mod bits;
mod boolean;

use super::number::Num;
use super::range::MAX_BITS;
use super::{Node, Sort, Term, Terms};

impl Terms {
    /// Interns a node, after simplifying it: constants fold, and sums take a normal form.
    pub fn make(&mut self, node: Node) -> Term {
        if let Some(value) = node.compute(|operand| self.number(operand).cloned()) {
            return if matches!(node, Node::IsPowerOfTwo(_)) { self.bool(value.is_one()) } else { self.num(value) };
        }
        match node {
            Node::Add(a, b) => self.sum(self.linear(a).plus(self.linear(b))),
            Node::Sub(a, b) => self.sum(self.linear(a).minus(self.linear(b))),
            Node::Mul(a, b) => self.product(a, b),
            Node::Div(a, b) => self.quotient(a, b),
            Node::Mod(a, b) => self.remainder(a, b),
            Node::BitAnd(a, b) => self.masked(a, b),
            Node::BitOr(a, b) if a == b => a,
            Node::BitXor(a, b) if a == b => self.num(Num::ZERO),
            Node::BitOr(a, b) => self.joined(Node::BitOr, a, b),
            Node::BitXor(a, b) => self.joined(Node::BitXor, a, b),
            Node::IsPowerOfTwo(a) if matches!(self.node(a), Node::Pow2(_)) => self.bool(true),
            Node::Le(a, b) => self.at_most_zero(self.linear(a).minus(self.linear(b))),
            Node::Eq(a, b) => self.equality(a, b),
            Node::Not(a) => self.not(a),
            Node::And(parts) => self.junction(true, parts),
            Node::Or(parts) => self.junction(false, parts),
            Node::Ite(condition, a, b) => self.choice(condition, a, b),
            Node::Select(array, index) => self.element(array, index),
            Node::Store(array, index, value) => self.updated(array, index, value),
            Node::Table(values) if values.is_empty() => {
                let zero = self.num(Num::ZERO);
                self.intern(Node::Everywhere(zero))
            }
            Node::Forall(bound, body) if bound.is_empty() || self.as_bool(body).is_some() => body,
            Node::Apply(..) => self.intern(node),
            other => self.atom(other),
        }
    }

    /// Interns a node, unless its range leaves it one value.
    fn atom(&mut self, node: Node) -> Term {
        let term = self.intern(node);
        match self.range(term) {
            range if self.sort(term) == Sort::Int && range.lo.is_some() && range.lo == range.hi => {
                self.num(range.lo.clone().expect("just tested"))
            }
            _ => term,
        }
    }
}

impl Node {
    /// The value of an operator on integers, given its operands'; a boolean is 0 or 1. `None` for any other node, and
    /// for a value that is too wide.
    pub(crate) fn compute(&self, value: impl Fn(Term) -> Option<Num>) -> Option<Num> {
        let low = |a: Term, bits: u32| Some(value(a)?.remainder(&Num::pow2(bits)));
        Some(match *self {
            Node::Int(ref value) => value.into(),
            Node::Add(a, b) => &value(a)? + &value(b)?,
            Node::Sub(a, b) => &value(a)? - &value(b)?,
            Node::Mul(a, b) => Some(&value(a)? * &value(b)?).filter(|product| product.bits() <= MAX_BITS)?,
            Node::Div(a, b) => value(a)?.quotient(&value(b)?),
            Node::Mod(a, b) => value(a)?.remainder(&value(b)?),
            Node::BitAnd(a, b) => &value(a)? & &value(b)?,
            Node::BitOr(a, b) => &value(a)? | &value(b)?,
            Node::BitXor(a, b) => &value(a)? ^ &value(b)?,
            Node::Pow2(a) => Num::pow2(value(a)?.max(Num::ZERO).to_u32().filter(|&n| n <= MAX_BITS)?),
            Node::CountOnes(a, bits) => low(a, bits)?.count_ones().into(),
            Node::LeadingZeros(a, bits) => (bits - low(a, bits)?.bits()).into(),
            Node::TrailingZeros(a, bits) => low(a, bits)?.trailing_zeros().unwrap_or(bits).into(),
            Node::IsPowerOfTwo(a) => value(a)?.log2().is_some().into(),
            _ => return None,
        })
    }
}
