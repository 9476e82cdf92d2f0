//! What is true of each operator, in simpler terms. Tier 1 and the solver's integer encoding both rest on these.
//!
//! Every lemma holds for all values of its operands, so it may be assumed anywhere.

use super::linear::Linear;
use super::number::Num;
use super::{Node, Sort, Term, Terms};

/// A mask with more runs of ones is not taken apart.
const MAX_RUNS: usize = 4;
/// The most powers of two that one mask is compared with.
const MAX_POWERS: usize = 2;

impl Terms {
    /// Formulas that hold of an atom, beyond its range.
    pub(super) fn lemmas(&mut self, atom: Term) -> Vec<Term> {
        let mut lemmas = Lemmas { terms: self, it: atom, found: Vec::new() };
        match *lemmas.terms.node(atom) {
            Node::Div(a, b) => lemmas.quotient(a, b),
            Node::Mod(a, b) => lemmas.remainder(a, b),
            Node::BitAnd(a, b) => lemmas.and(a, b),
            Node::BitOr(a, b) => lemmas.or_xor(a, b, false),
            Node::BitXor(a, b) => lemmas.or_xor(a, b, true),
            Node::Pow2(exponent) => lemmas.add(&[], &[Below(exponent, atom)]),
            Node::CountOnes(a, bits) => lemmas.count(a, bits, 0),
            Node::LeadingZeros(a, bits) | Node::TrailingZeros(a, bits) => lemmas.count(a, bits, bits),
            Node::IsPowerOfTwo(a) => lemmas.power_of_two(a),
            _ => {}
        }
        lemmas.found
    }

    /// Formulas that give a power or a count of zeros its exact value. They are many, so only the solver gets them.
    pub(super) fn tabulation(&mut self, atom: Term) -> Vec<Term> {
        let mut lemmas = Lemmas { terms: self, it: atom, found: Vec::new() };
        match *lemmas.terms.node(atom) {
            Node::Pow2(exponent) => lemmas.powers(exponent),
            Node::LeadingZeros(a, bits) => lemmas.thresholds(a, bits),
            Node::IsPowerOfTwo(a) => lemmas.candidates(a),
            _ => {}
        }
        lemmas.found
    }

    /// How two products compare if they share all factors but one: `y < h` gives `y * w + w <= h * w`.
    pub(super) fn product_lemmas(&mut self, first: Term, second: Term) -> Vec<Term> {
        let (mut only_first, mut only_second, mut shared) = (Vec::new(), self.factors_of(second), Vec::new());
        for factor in self.factors_of(first) {
            match only_second.iter().position(|other| *other == factor) {
                Some(place) => shared.push(only_second.remove(place)),
                None => only_first.push(factor),
            }
        }
        let (&[x], &[y], Some(shared)) = (only_first.as_slice(), only_second.as_slice(), self.monomial(shared)) else {
            return Vec::new();
        };
        let mut lemmas = Lemmas { terms: self, it: first, found: Vec::new() };
        for (x, y, low, high) in [(x, y, first, second), (y, x, second, first)] {
            let next = lemmas.terms.add(low, shared);
            lemmas.add(&[Natural(shared), AtMost(x, y)], &[AtMost(low, high)]);
            lemmas.add(&[Natural(shared), Below(x, y)], &[AtMost(next, high)]);
        }
        lemmas.found
    }

    /// Sums that are at most 0 because a choice is the least or the greatest of its branches.
    pub(super) fn extremum(&self, choice: Term) -> Vec<Linear> {
        let Node::Ite(condition, a, b) = *self.node(choice) else { return Vec::new() };
        let Node::Le(..) = self.node(condition) else { return Vec::new() };
        let (test, mut found) = (self.difference(condition), Vec::new());
        for (taken, other, test) in [(a, b, test.clone()), (b, a, test.opposite())] {
            let excess = self.linear(taken).minus(self.linear(other));
            for sign in [Num::ONE, Num::MINUS_ONE] {
                // Where `taken` is chosen, `test <= 0` then bounds its excess. Elsewhere the excess is 0.
                if excess.times(&sign).minus(&test).as_constant().is_some_and(|slack| !slack.is_positive()) {
                    found.push(Linear::atom(choice).minus(self.linear(other)).times(&sign));
                }
            }
        }
        found
    }

    /// The same element, read one step further into a write or a choice of arrays; `None` if there is none to enter.
    pub(super) fn unfold(&mut self, read: Term) -> Option<Term> {
        let Node::Select(array, index) = *self.node(read) else { return None };
        let (condition, a, b) = match *self.node(array) {
            Node::Store(before, written, value) => (self.eq(written, index), value, self.select(before, index)),
            Node::Ite(condition, a, b) => (condition, self.select(a, index), self.select(b, index)),
            _ => return self.unfold(array).map(|row| self.select(row, index)),
        };
        Some(self.ite(condition, a, b))
    }

    /// The equality of two arrays, as that of their elements.
    pub(super) fn elementwise(&mut self, a: Term, b: Term) -> Term {
        let index = self.constant("k", Sort::Int, None);
        let (a, b) = (self.select(a, index), self.select(b, index));
        let equal = self.eq(a, b);
        self.make(Node::Forall(vec![index], equal))
    }

    /// That an integer is within a range.
    pub(crate) fn confined(&mut self, term: Term, range: &super::range::Range) -> Term {
        let sum = self.linear(term).clone();
        let above = range.lo.as_ref().map(|lo| self.at_most_zero(sum.negated().shifted(lo)));
        let below = range.hi.as_ref().map(|hi| self.at_most_zero(sum.shifted(&-hi)));
        self.and(above.into_iter().chain(below))
    }
}

#[derive(Clone, Copy)]
enum Claim {
    Holds(Term),
    Natural(Term),
    Positive(Term),
    Negative(Term),
    Zero(Term),
    AtMost(Term, Term),
    Below(Term, Term),
    Equal(Term, Term),
}

use Claim::*;

struct Lemmas<'a> {
    terms: &'a mut Terms,
    it: Term,
    found: Vec<Term>,
}

impl Lemmas<'_> {
    fn formula(&mut self, claims: &[Claim]) -> Term {
        let zero = self.terms.num(Num::ZERO);
        let parts = claims.iter().map(|claim| match *claim {
            Holds(formula) => formula,
            Natural(a) => self.terms.le(zero, a),
            Positive(a) => self.terms.lt(zero, a),
            Negative(a) => self.terms.lt(a, zero),
            Zero(a) => self.terms.eq(a, zero),
            AtMost(a, b) => self.terms.le(a, b),
            Below(a, b) => self.terms.lt(a, b),
            Equal(a, b) => self.terms.eq(a, b),
        });
        let parts: Vec<_> = parts.collect();
        self.terms.and(parts)
    }

    fn add(&mut self, premises: &[Claim], conclusions: &[Claim]) {
        let premise = self.formula(premises);
        if self.terms.as_bool(premise) != Some(false) {
            let conclusion = self.formula(conclusions);
            let lemma = self.terms.implies(premise, conclusion);
            self.found.extend(self.terms.as_bool(lemma).is_none().then_some(lemma));
        }
    }

    fn add_both_ways(&mut self, a: Claim, b: Claim) {
        self.add(&[a], &[b]);
        self.add(&[b], &[a]);
    }

    fn quotient(&mut self, a: Term, b: Term) {
        let product = self.terms.mul(self.it, b);
        let rest = self.terms.sub(a, product);
        if self.terms.number(b).is_some() {
            return self.add(&[Positive(b)], &[Natural(rest), Below(rest, b)]);
        }
        let remainder = self.terms.modulo(a, b);
        self.add(&[], &[Equal(rest, remainder)]);
        self.add(&[Natural(a), Natural(b)], &[Natural(self.it), AtMost(self.it, a)]);
        self.add(&[Positive(b), AtMost(b, a)], &[Positive(self.it)]);
        self.add(&[Negative(a), Positive(b)], &[Negative(self.it), AtMost(a, self.it)]);
    }

    fn remainder(&mut self, a: Term, b: Term) {
        if self.terms.number(b).is_some() {
            let quotient = self.terms.div(a, b);
            let product = self.terms.mul(quotient, b);
            let rest = self.terms.sub(a, product);
            return self.add(&[], &[Equal(self.it, rest)]);
        }
        let (once_less, excess) = (self.terms.sub(a, b), self.terms.add(self.it, b));
        self.add(&[Positive(b)], &[Natural(self.it), Below(self.it, b)]);
        self.add(&[Negative(b)], &[Natural(self.it), Negative(excess)]);
        self.add(&[Natural(a)], &[Natural(self.it), AtMost(self.it, a)]);
        self.add(&[Natural(a), Below(a, b)], &[Equal(self.it, a)]);
        self.add(&[Natural(once_less), Below(once_less, b)], &[Equal(self.it, once_less)]);
    }

    fn and(&mut self, a: Term, b: Term) {
        if let Some(exact) = self.runs(a, b) {
            return self.add(&[], &[Equal(self.it, exact)]);
        }
        self.add(&[Natural(a)], &[Natural(self.it), AtMost(self.it, a)]);
        self.add(&[Natural(b)], &[Natural(self.it), AtMost(self.it, b)]);
        let sum = self.terms.add(a, b);
        self.add(&[Negative(a), Negative(b)], &[AtMost(self.it, a), AtMost(self.it, b), Below(sum, self.it)]);
        self.mask(a, b);
        self.mask(b, a);
    }

    /// A mask of the bits below a power of two gives a remainder, and one of the other bits takes the remainder off.
    fn mask(&mut self, value: Term, mask: Term) {
        let terms = &mut *self.terms;
        let is_near = |part: Term| !matches!(terms.node(part), Node::Select(..) | Node::Pow2(_));
        let parts = terms.subterms_where(&[mask], is_near);
        let is_power = |part: &Term| matches!(terms.node(*part), Node::Pow2(_));
        let is_related = |it: &Term| terms.linear(*it).parts.iter().all(|(atom, _)| parts.contains(atom));
        let powers =
            parts.iter().copied().filter(is_power).chain(terms.maybe_powers.iter().copied().filter(is_related));
        let (powers, top): (Vec<Term>, Num) = (powers.take(MAX_POWERS).collect(), terms.linear(mask).constant.clone());
        for power in powers {
            let terms = &mut *self.terms;
            let is_shift = matches!(terms.node(power), Node::Pow2(_));
            let is_power = Holds(if is_shift { terms.bool(true) } else { terms.make(Node::IsPowerOfTwo(power)) });
            let (one, low, whole) = (terms.int(1), terms.modulo(value, power), terms.add(mask, power));
            let (next, high, excess) = (terms.add(mask, one), terms.sub(value, low), terms.modulo(self.it, power));
            let (limit, conclusions) = (terms.num(top.clone()), [Equal(self.it, high), Zero(excess)]);
            if terms.linear(mask).parts.iter().all(|part| part.1.is_positive()) {
                self.add(&[is_power, Equal(next, power)], &[Equal(self.it, low)]);
            } else if top.is_zero() {
                self.add(&[is_power, Zero(whole)], &conclusions);
            } else if top.log2().is_some() {
                self.add(
                    &[is_power, Equal(whole, limit), Natural(mask), Natural(value), Below(value, limit)],
                    &conclusions,
                );
            }
        }
    }

    fn or_xor(&mut self, a: Term, b: Term, is_exclusive: bool) {
        let sum = self.terms.add(a, b);
        if let Some(common) = self.runs(a, b) {
            let either = self.terms.sub(sum, common);
            let exact = if is_exclusive { self.terms.sub(either, common) } else { either };
            return self.add(&[], &[Equal(self.it, exact)]);
        }
        let (least_a, least_b) = if is_exclusive { (self.terms.sub(a, b), self.terms.sub(b, a)) } else { (a, b) };
        self.add(
            &[Natural(a), Natural(b)],
            &[AtMost(least_a, self.it), AtMost(least_b, self.it), AtMost(self.it, sum)],
        );
    }

    /// `a & b` as a sum of fields, if one of them is a constant with few runs of ones.
    fn runs(&mut self, a: Term, b: Term) -> Option<Term> {
        let (value, mask) = if self.terms.number(a).is_some() { (b, a) } else { (a, b) };
        let mut mask = self.terms.number(mask)?.clone();
        let mut runs = Vec::new();
        while let Some(start) = mask.trailing_zeros() {
            let rest = &mask & &(&mask + &Num::pow2(start));
            runs.push(&mask - &rest);
            mask = rest;
            if runs.len() > MAX_RUNS {
                return None;
            }
        }
        let mut sum = Linear::constant(Num::ZERO);
        for run in runs {
            let field = self.terms.field(value, &run)?;
            sum = sum.plus(self.terms.linear(field));
        }
        Some(self.terms.sum(sum))
    }

    /// A power of two is 1 or even, and stays one when it is multiplied or divided by a smaller one.
    fn power_of_two(&mut self, a: Term) {
        let (one, lowest) = (self.terms.int(1), self.low_bits(a, 1));
        self.add(&[Holds(self.it)], &[Positive(a)]);
        self.add(&[Holds(self.it), Below(one, a)], &[Zero(lowest)]);
        let is_scale = |factor: &Num| factor.log2().is_some_and(|log| log > 0);
        let whole = match (self.terms.node(a), self.terms.linear(a)) {
            (Node::Div(whole, by), _) if self.terms.number(*by).is_some_and(is_scale) => *whole,
            (_, Linear { parts, constant })
                if let [(part, by)] = &parts[..]
                    && is_scale(by)
                    && constant.is_zero() =>
            {
                *part
            }
            _ => return,
        };
        let is_power = self.terms.make(Node::IsPowerOfTwo(whole));
        self.add(&[Holds(is_power), Positive(a)], &[Holds(self.it)]);
    }

    fn low_bits(&mut self, a: Term, bits: u32) -> Term {
        let size = self.terms.num(Num::pow2(bits));
        self.terms.modulo(a, size)
    }

    /// A count of bits has the value `of_zero` for 0 and for nothing else.
    fn count(&mut self, a: Term, bits: u32, of_zero: u32) {
        let (low, of_zero) = (self.low_bits(a, bits), self.terms.num(of_zero.into()));
        self.add_both_ways(Zero(low), Equal(self.it, of_zero));
    }

    fn powers(&mut self, exponent: Term) {
        for n in 0..=128 {
            let (at, power) = (self.terms.num(n.into()), self.terms.num(Num::pow2(n)));
            self.add(&[AtMost(exponent, at)], &[AtMost(self.it, power)]);
            self.add(&[AtMost(at, exponent)], &[AtMost(power, self.it)]);
        }
    }

    fn thresholds(&mut self, a: Term, bits: u32) {
        let low = self.low_bits(a, bits);
        for n in 0..bits {
            let (power, zeros) = (self.terms.num(Num::pow2(n)), self.terms.num((bits - n).into()));
            self.add_both_ways(AtMost(power, low), Below(self.it, zeros));
        }
    }

    fn candidates(&mut self, a: Term) {
        let Some(bits) = self.terms.range(a).bits().filter(|&bits| bits <= 256) else { return };
        let powers: Vec<_> = (0..bits).map(|n| self.terms.num(Num::pow2(n))).collect();
        let cases: Vec<_> = powers.into_iter().map(|power| self.terms.eq(a, power)).collect();
        let any = self.terms.or(cases);
        self.add_both_ways(Holds(self.it), Holds(any));
    }
}
