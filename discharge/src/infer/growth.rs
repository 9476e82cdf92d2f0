//! Guesses from what a round does to each variable: its range, and how fast it can grow.

use super::Effort;
use super::check::{Dependence, Geometric};
use super::guesser::Guesser;
use crate::logic::{Linear, Node, Num, Range, Term};
use crate::symbolic::Variable;

/// A step whose structure bounds it by this many bits is not bounded more closely at first.
const NARROW_BITS: u32 = 8;
/// A bound on a step with more bits than this is of no use as a rate.
const MAX_RATE_BITS: u32 = 56;
/// The most rounds over which geometric growth is followed.
const MAX_GROWING_ROUNDS: u32 = 128;

impl Guesser<'_, '_> {
    pub fn guess_growth(&mut self) {
        self.at_most_zero(self.linear(self.rounds).negated());
        for variable in self.numbers.clone() {
            let step = self.step(&variable);
            if self.dependence(&step) == Dependence::Fixed && self.is_plain(&variable) {
                let expected = self.times_rounds(step);
                self.equals_zero(self.progress(&variable).minus(&expected));
            } else {
                self.guess_rates(&variable);
                self.guess_range(&variable);
            }
            if self.is_plain(&variable) {
                self.guess_shrinking(&variable);
                self.guess_cleared_bits(&variable);
            }
            if self.is_plain(&variable) && self.effort > Effort::Quick {
                self.guess_growing(&variable);
                self.guess_quadratic(&variable);
                self.guess_full_blocks(&variable);
            }
        }
    }

    pub fn step_bounds(&mut self, variable: &Variable) -> Range {
        let step = self.session.terms.sum(self.step(variable));
        match self.session.terms.range(step).clone() {
            range if self.effort == Effort::Quick && range.bits().is_some_and(|bits| bits <= NARROW_BITS) => range,
            _ => self.bounds(self.step(variable)),
        }
    }

    /// `sum <= 255 * i`, and `count <= w * y`.
    fn guess_rates(&mut self, variable: &Variable) {
        let (steps, own) = (self.step_bounds(variable), self.session.terms.range(variable.head).clone());
        let width = own.hi.zip(own.lo).map(|(hi, lo)| &hi - &lo);
        for (sign, limit) in [(Num::ONE, steps.hi), (Num::MINUS_ONE, steps.lo.map(|lo| -&lo))] {
            let progress = self.progress(variable).times(&sign);
            let is_useful = |limit: &Num| match &width {
                Some(width) => limit < width && limit.bits() <= MAX_RATE_BITS.max(width.bits() / 2),
                None => limit.bits() <= MAX_RATE_BITS,
            };
            if let Some(limit) = limit.clone().filter(is_useful) {
                self.at_most_zero(progress.minus(&self.linear(self.rounds).times(&limit)));
            }
            if self.effort > Effort::Quick {
                self.at_most_zero(progress.clone());
                self.at_most_zero(progress.minus(&self.linear(self.rounds)));
            }
            if self.effort > Effort::Quick && limit.is_none_or(|limit| limit > Num::ONE) && self.accumulates(variable) {
                for bound in self.project(&self.step(variable).times(&sign), Dependence::Fixed) {
                    if bound.form.as_constant().is_none() {
                        let total = self.times_rounds(bound.form);
                        self.at_most_zero(progress.times(&bound.scale).minus(&total));
                    }
                }
            }
        }
    }

    /// Whether a variable is added to in a function that multiplies unknowns, so that a product may bound it usefully.
    fn accumulates(&self, variable: &Variable) -> bool {
        let terms = &self.session.terms;
        let is_inner = |atom: Term| self.session.run.variable(atom).is_some();
        let next = terms.linear(variable.back);
        let keeps_value = next.coefficient(variable.head).is_some() || next.parts.iter().any(|part| is_inner(part.0));
        keeps_value && self.session.run.multiplies
    }

    /// `a <= 65535`, and `slot <= mask`.
    fn guess_range(&mut self, variable: &Variable) {
        let (head, back) = (self.linear(variable.head), self.linear(variable.back));
        let after = self.bounds(back.clone());
        let is_narrower = !self.session.terms.range(variable.head).is_within(&after);
        if is_narrower {
            let reach = if self.is_plain(variable) { after.hull(&self.bounds_on_entry(variable)) } else { after };
            reach.hi.and_then(|hi| self.at_most_zero(head.clone().shifted(&-&hi)));
            reach.lo.and_then(|lo| self.at_most_zero(head.negated().shifted(&lo)));
        }
        let signs = if self.effort == Effort::Quick { &[Num::ONE][..] } else { &[Num::ONE, Num::MINUS_ONE] };
        for sign in signs {
            for bound in self.project(&back.times(sign), Dependence::Fixed) {
                if bound.form.as_constant().is_none() || bound.form.constant.bits() <= MAX_RATE_BITS / 2 {
                    let guess = self.at_most_zero(head.times(&(sign * &bound.scale)).minus(&bound.form));
                    self.likely.extend(guess.map(|guess| guess.fact));
                }
            }
        }
    }

    /// The parts of a variable's next value that were built in the round.
    pub fn parts_of_next(&self, variable: &Variable) -> Vec<Term> {
        let terms = &self.session.terms;
        terms.subterms_where(&[variable.back], |part| {
            part > variable.head && !matches!(terms.node(part), Node::Select(..))
        })
    }

    /// A number that is divided in each round runs out of digits.
    fn guess_shrinking(&mut self, variable: &Variable) {
        let terms = &self.session.terms;
        let divisor = |part: Term| match *terms.node(part) {
            Node::Div(a, b) if terms.linear(a).coefficient(variable.head).is_some() => terms.number(b).cloned(),
            _ => None,
        };
        let by_unknown = |part: &Term| matches!(*terms.node(*part), Node::Div(a, _) if a == variable.head);
        let parts = self.parts_of_next(variable);
        let ratio = parts
            .iter()
            .copied()
            .filter_map(divisor)
            .min()
            .or_else(|| parts.iter().any(by_unknown).then(|| 2u32.into()));
        if let Some(ratio) = ratio.filter(|ratio| *ratio > Num::ONE) {
            self.guess_dividing(variable, &ratio);
            if ratio.log2().is_some() && self.effort > Effort::Quick {
                let is_power = self.session.terms.make(Node::IsPowerOfTwo(variable.head));
                self.offer(is_power);
            }
        }
    }

    fn guess_dividing(&mut self, variable: &Variable, ratio: &Num) {
        let Some(start) = self.bounds_on_entry(variable).hi else { return };
        let geometric = Geometric { variable: *variable, rounds: self.rounds };
        for (value, at_end) in [(variable.head, false), (variable.back, true)] {
            if let Some(least) = self.bounds(self.linear(value)).lo.filter(Num::is_positive) {
                let guess = geometric.shrinking(&mut self.session.terms, &start, ratio, &least, at_end);
                self.add(guess);
            }
        }
    }

    /// `x &= x - 1` runs out of bits.
    fn guess_cleared_bits(&mut self, variable: &Variable) {
        if matches!(self.session.terms.node(variable.back), Node::BitAnd(..)) {
            let geometric = Geometric { variable: *variable, rounds: self.rounds };
            if let Some(start) = self.bounds_on_entry(variable).hi.filter(Num::is_positive) {
                let guess = geometric.clearing(&mut self.session.terms, start.bits());
                self.add(guess);
            }
        }
    }

    /// The gap between the ends of a binary search is halved.
    pub fn guess_halving(&mut self) {
        let [a, b] = self.irregular().into_iter().filter(|it| self.is_halved(it)).collect::<Vec<_>>()[..] else {
            return;
        };
        for (low, high) in [(a, b), (b, a)] {
            for extra in [Num::ZERO, Num::ONE] {
                let terms = &mut self.session.terms;
                let mut gap = |low, high| terms.sum(terms.linear(high).minus(terms.linear(low)).shifted(&extra));
                let (head, entry, back) =
                    (gap(low.head, high.head), gap(low.entry, high.entry), gap(low.back, high.back));
                self.guess_dividing(&Variable { head, entry, back, ..a }, &2u32.into());
            }
        }
    }

    fn is_halved(&self, variable: &Variable) -> bool {
        let terms = &self.session.terms;
        let is_half =
            |part: Term| matches!(terms.node(part), Node::Div(_, by) if terms.number(*by) == Some(&2u32.into()));
        self.parts_of_next(variable).into_iter().any(is_half)
    }

    /// A number that gains a digit in each of a few rounds stays small.
    fn guess_growing(&mut self, variable: &Variable) {
        let terms = &self.session.terms;
        let factor = |part: Term| terms.linear(part).coefficient(variable.head).cloned();
        let ratio = self.parts_of_next(variable).into_iter().filter_map(factor).max();
        let Some(ratio) = ratio.filter(|ratio| *ratio > Num::ONE) else { return };
        self.guess_counted_digits(variable, &ratio);
        if let Some(log) = ratio.log2() {
            self.guess_power_of_two(variable, log);
        }
        let last = self.bounds(self.linear(self.rounds)).hi.and_then(|last| last.to_u32());
        let Some(last) = last.filter(|last| *last < MAX_GROWING_ROUNDS) else { return };
        let added = self.bounds(self.linear(variable.back).minus(&self.linear(variable.head).times(&ratio))).hi;
        if let (Some(start), Some(added)) = (self.bounds_on_entry(variable).hi, added) {
            let (start, added) = (start.max(Num::ZERO), added.max(Num::ZERO));
            let geometric = Geometric { variable: *variable, rounds: self.rounds };
            let guess = geometric.growing(&mut self.session.terms, &start, (&ratio, &added), last + 1);
            self.add(guess);
        }
    }

    fn guess_power_of_two(&mut self, variable: &Variable, log: u32) {
        let terms = &mut self.session.terms;
        if terms.number(variable.entry).is_some_and(|start| start.log2().is_some()) {
            let exponent = terms.sum(terms.linear(self.rounds).times(&log.into()));
            let (power, is_power) = (terms.make(Node::Pow2(exponent)), terms.make(Node::IsPowerOfTwo(variable.head)));
            let expected = terms.mul(variable.entry, power);
            self.offer(is_power);
            self.equals_zero(self.linear(variable.head).minus(&self.linear(expected)));
        }
    }

    /// Where each round takes a block or what is left, only the last one takes less.
    fn guess_full_blocks(&mut self, variable: &Variable) {
        let (terms, run) = (&self.session.terms, &self.session.run);
        let step = self.step(variable);
        let ([(taken, _)], Some(back)) = (&step.parts[..], run.loops[self.index].back) else { return };
        let (&Node::Ite(_, a, b), Some(&goes_on)) =
            (terms.node(*taken), run.paths.decisions(run.loops[self.index].head, back).first())
        else {
            return;
        };
        let Some(block) = [a, b].into_iter().find(|size| self.scope.dependence(terms, *size) == Dependence::Fixed)
        else {
            return;
        };
        let shortfall = self.times_rounds(self.linear(block)).minus(&self.progress(variable));
        self.at_most_zero(shortfall.minus(&self.linear(block)).shifted(&Num::ONE));
        let is_full = self.session.terms.at_most_zero(shortfall);
        let formula = self.session.terms.implies(goes_on, is_full);
        self.offer(formula);
    }

    /// A sum of a variable that itself grows steadily.
    fn guess_quadratic(&mut self, variable: &Variable) {
        let bounds = self.project(&self.step(variable), Dependence::Variables);
        for bound in bounds
            .into_iter()
            .filter(|bound| bound.scale.is_one() && bound.form.coefficient(variable.head).is_none())
            .take(2)
        {
            self.guess_sum_of(variable, bound.form);
        }
    }

    fn guess_sum_of(&mut self, variable: &Variable, step: Linear) {
        let is_summed = |other: &&Variable| step.coefficient(other.head).is_some_and(Num::is_positive);
        let Some(other) = self.numbers.iter().find(is_summed).copied() else { return };
        let factor = step.coefficient(other.head).expect("just found").clone();
        let rest = self.bounds(step.minus(&self.linear(other.head).times(&factor))).hi;
        let (Some(rest), Some(rate), Some(start)) =
            (rest, self.step_bounds(&other).hi, self.bounds_on_entry(&other).hi)
        else {
            return;
        };
        // Twice the mean of the steps so far.
        let rising = self.linear(self.rounds).shifted(&Num::MINUS_ONE).times(&(&rate * &factor));
        let two = Num::from(2u32);
        let mean = rising.plus(&Linear::constant(&(&start * &factor) + &rest).times(&two));
        let total = self.times_rounds(mean);
        self.at_most_zero(self.progress(variable).times(&two).minus(&total));
    }
}
