//! Bitwise operators that are arithmetic in disguise: masks, and the joining of fields that do not overlap.

use crate::logic::number::Num;
use crate::logic::{Node, Term, Terms};

impl Terms {
    pub(super) fn masked(&mut self, a: Term, b: Term) -> Term {
        if a == b {
            return a;
        }
        for (value, other) in [(a, b), (b, a)] {
            if self.lies_below(other, value) {
                return self.num(Num::ZERO);
            }
            if let Some(mask) = self.number(other).cloned()
                && let Some(field) = self.field(value, &mask)
            {
                return field;
            }
        }
        self.atom(Node::BitAnd(a.min(b), a.max(b)))
    }

    /// `value & mask` in arithmetic, if the ones of the mask are adjacent, or its zeros are.
    pub(in crate::logic) fn field(&mut self, value: Term, mask: &Num) -> Option<Term> {
        if mask.is_negative() {
            let cleared = self.field(value, &mask.complement())?;
            return Some(self.sub(value, cleared));
        }
        let Some(start) = mask.trailing_zeros() else { return Some(self.num(Num::ZERO)) };
        let scale = Num::pow2(start);
        let size = mask.quotient(&scale).plus(1);
        size.log2()?;
        let (scale, size) = (self.num(scale), self.num(size));
        let shifted = self.div(value, scale);
        let bits = self.modulo(shifted, size);
        Some(self.mul(bits, scale))
    }

    /// `|` or `^`, which both add operands that share no bit.
    pub(super) fn joined(&mut self, operator: fn(Term, Term) -> Node, a: Term, b: Term) -> Term {
        if self.lies_below(a, b) || self.lies_below(b, a) {
            return self.add(a, b);
        }
        self.atom(operator(a.min(b), a.max(b)))
    }

    /// Whether every bit that `low` can have is below every bit that `high` can have.
    fn lies_below(&self, low: Term, high: Term) -> bool {
        let (range, sum) = (self.range(low), self.linear(high));
        match sum.content().gcd(&sum.constant).trailing_zeros() {
            None => true,
            Some(zeros) => range.is_natural() && range.bits().is_some_and(|bits| bits <= zeros),
        }
    }
}
