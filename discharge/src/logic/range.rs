//! Interval arithmetic: the bounds of a term, given those of its operands.

use super::linear::Linear;
use super::number::Num;
use super::{Node, Term, Terms};

/// Bounds and constants are not computed past this many bits, since repeated squaring would exhaust memory.
pub const MAX_BITS: u32 = 4096;

/// Both ends are included, and `None` is no bound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Range {
    pub lo: Option<Num>,
    pub hi: Option<Num>,
}

fn both(a: &Option<Num>, b: &Option<Num>, operator: impl Fn(&Num, &Num) -> Num) -> Option<Num> {
    if let (Some(a), Some(b)) = (a, b) { Some(operator(a, b)) } else { None }
}

fn either(a: &Option<Num>, b: &Option<Num>, operator: impl Fn(&Num, &Num) -> Num) -> Option<Num> {
    both(a, b, operator).or_else(|| a.clone()).or_else(|| b.clone())
}

fn min(a: &Num, b: &Num) -> Num {
    a.min(b).clone()
}

fn max(a: &Num, b: &Num) -> Num {
    a.max(b).clone()
}

impl Range {
    pub fn new(lo: Num, hi: Num) -> Range {
        Range { lo: Some(lo), hi: Some(hi) }
    }

    pub fn exactly(value: Num) -> Range {
        Range::new(value.clone(), value)
    }

    pub fn at_least(&self, least: &Num) -> bool {
        matches!(&self.lo, Some(lo) if lo >= least)
    }

    pub fn at_most(&self, greatest: &Num) -> bool {
        matches!(&self.hi, Some(hi) if hi <= greatest)
    }

    pub fn is_natural(&self) -> bool {
        matches!(&self.lo, Some(lo) if !lo.is_negative())
    }

    pub fn may_be_zero(&self) -> bool {
        !self.at_least(&Num::ONE) && !self.at_most(&Num::MINUS_ONE)
    }

    pub fn is_within(&self, outer: &Range) -> bool {
        outer.lo.as_ref().is_none_or(|lo| self.at_least(lo)) && outer.hi.as_ref().is_none_or(|hi| self.at_most(hi))
    }

    /// The least `n` for which the range is within `-2^n..2^n`.
    pub fn bits(&self) -> Option<u32> {
        Some(self.lo.as_ref()?.bits().max(self.hi.as_ref()?.bits()))
    }

    pub fn contains(&self, value: &Num) -> bool {
        !matches!(&self.lo, Some(lo) if value.lt(lo)) && !matches!(&self.hi, Some(hi) if hi.lt(value))
    }

    pub fn nearest(&self, value: Num) -> Num {
        match (&self.lo, &self.hi) {
            (Some(lo), _) if value < *lo => lo.clone(),
            (_, Some(hi)) if *hi < value => hi.clone(),
            _ => value,
        }
    }

    pub fn hull(&self, other: &Range) -> Range {
        Range { lo: both(&self.lo, &other.lo, min), hi: both(&self.hi, &other.hi, max) }
    }

    pub fn meet(&self, other: &Range) -> Range {
        Range { lo: either(&self.lo, &other.lo, max), hi: either(&self.hi, &other.hi, min) }
    }

    fn negated(&self) -> Range {
        Range { lo: self.hi.as_ref().map(|hi| -hi), hi: self.lo.as_ref().map(|lo| -lo) }
    }

    fn complement(&self) -> Range {
        Range { lo: self.hi.as_ref().map(Num::complement), hi: self.lo.as_ref().map(Num::complement) }
    }

    fn magnitude(&self) -> Option<Num> {
        both(&self.lo, &self.hi, |lo, hi| lo.abs().max(hi.abs()))
    }

    /// Adds a multiple of another range.
    fn accumulate(&mut self, other: &Range, factor: &Num) {
        let (lo, hi) = if factor.is_negative() { (&other.hi, &other.lo) } else { (&other.lo, &other.hi) };
        self.lo = if let (Some(sum), Some(lo)) = (&self.lo, lo) { Some(sum + &(lo * factor)) } else { None };
        self.hi = if let (Some(sum), Some(hi)) = (&self.hi, hi) { Some(sum + &(hi * factor)) } else { None };
    }

    fn times(&self, other: &Range) -> Range {
        if let (Some(a), Some(b), Some(c), Some(d)) = (&self.lo, &self.hi, &other.lo, &other.hi) {
            let corners = [a * c, a * d, b * c, b * d];
            if corners.iter().all(|corner| corner.bits() <= MAX_BITS) {
                return Range { lo: corners.iter().min().cloned(), hi: corners.iter().max().cloned() };
            }
        }
        Range { lo: (self.is_natural() && other.is_natural()).then_some(Num::ZERO), hi: None }
    }

    fn quotient(&self, divisor: &Range) -> Range {
        let Some(least) = divisor.lo.as_ref().filter(|lo| lo.is_positive()) else {
            let signs = if divisor.is_natural() { self.clone() } else { self.hull(&self.negated()) };
            return signs.hull(&Range::exactly(Num::ZERO));
        };
        // The quotient is monotonic in each operand, and tends to 0 or -1 as the divisor grows.
        let by_greatest = |end: &Num| match &divisor.hi {
            Some(greatest) => end.quotient(greatest),
            None => -&Num::from(end.is_negative()),
        };
        Range {
            lo: self.lo.as_ref().map(|lo| lo.quotient(least).min(by_greatest(lo))),
            hi: self.hi.as_ref().map(|hi| hi.quotient(least).max(by_greatest(hi))),
        }
    }

    fn remainder(&self, divisor: &Range) -> Range {
        let mut range = Range { lo: Some(Num::ZERO), hi: divisor.magnitude().map(|most| most.plus(-1).max(Num::ZERO)) };
        if self.is_natural() {
            range.hi = either(&range.hi, &self.hi, min);
        }
        if divisor.may_be_zero() { range.hull(self) } else { range }
    }

    /// What any bitwise operator yields: no more bits than its wider operand has.
    fn bitwise(&self, other: &Range) -> Range {
        let limit = self.hull(other).bits().map(Num::pow2);
        let natural = self.is_natural() && other.is_natural();
        let lo = if natural { Some(Num::ZERO) } else { limit.as_ref().map(|limit| -limit) };
        Range { lo, hi: limit.map(|limit| limit.plus(-1)) }
    }

    fn and(&self, other: &Range) -> Range {
        let mut range = self.bitwise(other);
        for mask in [self, other].into_iter().filter(|mask| mask.is_natural()) {
            range = range.meet(&Range { lo: Some(Num::ZERO), hi: mask.hi.clone() });
        }
        if self.at_most(&Num::MINUS_ONE) && other.at_most(&Num::MINUS_ONE) {
            range.hi = both(&self.hi, &other.hi, min);
        }
        range
    }

    fn or(&self, other: &Range) -> Range {
        self.complement().and(&other.complement()).complement()
    }

    fn pow2(&self) -> Range {
        let power = |exponent: &Num| exponent.max(&Num::ZERO).to_u32().filter(|&n| n <= MAX_BITS).map(Num::pow2);
        Range { lo: self.lo.as_ref().and_then(power).or(Some(Num::ONE)), hi: self.hi.as_ref().and_then(power) }
    }

    /// The least and greatest number of significant bits among the lowest `bits`.
    fn widths(&self, bits: u32) -> (u32, u32) {
        match (&self.lo, &self.hi) {
            (Some(lo), Some(hi)) if !lo.is_negative() && lo <= hi && hi.bits() <= bits => (lo.bits(), hi.bits()),
            _ => (0, bits),
        }
    }
}

/// Where the ranges of operands come from: their structure alone, or facts too.
pub type Known<'a> = &'a dyn Fn(Term) -> Range;

impl Terms {
    /// The range that a sum has by its structure.
    pub(super) fn range_of_sum(&self, sum: &Linear) -> Range {
        let mut range = Range::exactly(sum.constant.clone());
        for (atom, coefficient) in &sum.parts {
            range.accumulate(self.range(*atom), coefficient);
        }
        range
    }

    pub(super) fn known_sum(sum: &Linear, atoms: Known) -> Range {
        let mut range = Range::exactly(sum.constant.clone());
        for (atom, coefficient) in &sum.parts {
            range.accumulate(&atoms(*atom), coefficient);
        }
        range
    }

    /// The range of an atom, or of all that an array holds, given the ranges of the atoms and arrays in its operands.
    pub(super) fn range_of_node(&self, node: &Node, atoms: Known) -> Range {
        let of = |term: &Term| Self::known_sum(self.linear(*term), atoms);
        match node {
            Node::Int(value) => Range::exactly(value.into()),
            Node::Apply(symbol, _) => self.declaration(*symbol).range.clone(),
            Node::Add(a, b) => Self::known_sum(&self.linear(*a).plus(self.linear(*b)), atoms),
            Node::Sub(a, b) => Self::known_sum(&self.linear(*a).minus(self.linear(*b)), atoms),
            Node::Mul(a, b) if a == b => of(a).times(&of(b)).meet(&Range { lo: Some(Num::ZERO), hi: None }),
            Node::Mul(a, b) => of(a).times(&of(b)),
            Node::Div(a, b) => of(a).quotient(&of(b)),
            Node::Mod(a, b) => of(a).remainder(&of(b)),
            Node::BitAnd(a, b) => of(a).and(&of(b)),
            Node::BitOr(a, b) => of(a).or(&of(b)),
            Node::BitXor(a, b) => of(a).bitwise(&of(b)),
            Node::Pow2(a) => of(a).pow2(),
            Node::CountOnes(a, bits) => {
                let (least, most) = of(a).widths(*bits);
                Range::new((least > 0).into(), most.into())
            }
            Node::LeadingZeros(a, bits) => {
                let (least, most) = of(a).widths(*bits);
                Range::new((bits - most).into(), (bits - least).into())
            }
            Node::TrailingZeros(a, bits) => {
                let (least, most) = of(a).widths(*bits);
                Range::new(Num::ZERO, if least > 0 { most - 1 } else { *bits }.into())
            }
            Node::Ite(condition, a, b) => self.range_of_choice(*condition, *a, *b, atoms),
            Node::Select(array, index) => match self.node(*array) {
                Node::Table(values) => range_of_entries(values, &of(index)).unwrap_or_else(|| of(array)),
                _ => of(array),
            },
            Node::Store(array, _, value) => of(array).hull(&of(value)),
            Node::Everywhere(value) => of(value),
            Node::Table(values) => {
                Range { lo: values.iter().min().map(Num::from), hi: values.iter().max().map(Num::from) }
            }
            _ => Range::new(Num::ZERO, Num::ONE),
        }
    }

    /// Each branch is bounded under its side of a comparison, which is what bounds a minimum or a magnitude.
    fn range_of_choice(&self, condition: Term, a: Term, b: Term, atoms: Known) -> Range {
        let branch = |term: Term, test: Option<&Linear>| {
            let value = self.linear(term);
            let range = Self::known_sum(value, atoms);
            let Some(test) = test.filter(|_| !value.parts.is_empty()) else { return range };
            let (lo, hi) =
                (Self::known_sum(&value.plus(test), atoms).lo, Self::known_sum(&value.minus(test), atoms).hi);
            let narrowed = range.meet(&Range { lo, hi });
            // A branch that is never taken may be given any range, but not an empty one.
            if matches!((&narrowed.lo, &narrowed.hi), (Some(lo), Some(hi)) if hi < lo) { range } else { narrowed }
        };
        let test = matches!(self.node(condition), Node::Le(..)).then(|| self.difference(condition));
        branch(a, test).hull(&branch(b, test.map(Linear::opposite).as_ref()))
    }
}

/// The range of the entries that an index can reach, if they are few enough to look at.
fn range_of_entries(values: &[stipula_ir::BigInt], index: &Range) -> Option<Range> {
    let (first, last) = (index.lo.as_ref()?.to_u32()? as usize, index.hi.as_ref()?.to_u32()? as usize);
    let reached = values.get(first..=last).filter(|reached| reached.len() <= 256 && reached.len() < values.len())?;
    Some(Range::new(reached.iter().min()?.into(), reached.iter().max()?.into()))
}
