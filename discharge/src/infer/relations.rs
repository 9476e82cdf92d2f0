//! Guesses that relate a loop's variables to each other.

use super::Effort;
use super::cases::{Case, added_choice, cases};
use super::guesser::Guesser;
use crate::collections::Sorting;
use crate::logic::{Linear, Num, Range};
use crate::symbolic::{Variable, VariableKind};

/// With more variables than these, pairs are not tried at first, or at all.
const MAX_PAIRED: [usize; 2] = [4, 8];
const MAX_TOGGLES: usize = 2;
/// A greater step is not part of a trade between two variables.
const MAX_STEP_BITS: u32 = 20;

type Point = [Num; 2];

impl Guesser<'_, '_> {
    /// `out <= at`: one variable does not gain on another.
    pub fn guess_pairs(&mut self) {
        let numbers = self.numbers.clone();
        if numbers.len() > MAX_PAIRED[usize::from(self.effort > Effort::Quick)] {
            return;
        }
        for (index, x) in numbers.iter().enumerate() {
            for y in &numbers[..index] {
                if self.step(x).as_constant().is_none() || self.step(y).as_constant().is_none() {
                    self.guess_pair(x, y);
                    self.guess_pair(y, x);
                }
            }
        }
    }

    fn guess_pair(&mut self, x: &Variable, y: &Variable) {
        self.at_most_zero(self.progress(x).minus(&self.progress(y)));
        let gap = self.linear(x.head).minus(&self.linear(y.head));
        if self.effort > Effort::Quick || !self.is_plain(x) {
            self.at_most_zero(gap.clone());
            self.at_most_zero(gap.shifted(&Num::ONE));
        }
        if self.effort > Effort::Quick {
            let sum = self.progress(x).plus(&self.progress(y));
            self.at_most_zero(if x.head < y.head { sum } else { sum.negated() });
        }
    }

    /// What one variable gains only when another pays for it, as a byte is added when a count of 254 is reset. Each
    /// edge of the hull of the steps that the two can take together bounds their progress.
    pub fn guess_trades(&mut self) {
        let irregular = [self.irregular(), self.toggles()].concat();
        if !(2..=MAX_PAIRED[1]).contains(&irregular.len()) {
            return;
        }
        let boxes: Vec<Vec<Range>> = self.cases(&irregular).iter().filter_map(|case| self.steps_in(case)).collect();
        for (i, x) in irregular.iter().enumerate() {
            for (j, y) in irregular[..i].iter().enumerate() {
                let corners: Option<Vec<_>> = boxes.iter().map(|steps| corners(&steps[i], &steps[j])).collect();
                for ([a, b], limit) in slanted_edges(corners.unwrap_or_default().concat()) {
                    let progress = self.progress(x).combine(&a, &self.progress(y), &b);
                    self.at_most_zero(progress.minus(&self.linear(self.rounds).times(&limit)));
                }
            }
        }
    }

    /// The flags and the enums with two variants, as numbers.
    fn toggles(&mut self) -> Vec<Variable> {
        let mut toggles = self.session.run.loops[self.index].variables.clone();
        toggles.retain(|it| matches!(it.kind, VariableKind::Flag | VariableKind::Tag(2)) && self.is_plain(it));
        toggles.truncate(MAX_TOGGLES);
        let terms = &mut self.session.terms;
        let (zero, one) = (terms.int(0), terms.int(1));
        for flag in toggles.iter_mut().filter(|toggle| toggle.kind == VariableKind::Flag) {
            [flag.head, flag.entry, flag.back] = [flag.head, flag.entry, flag.back].map(|it| terms.ite(it, one, zero));
        }
        toggles
    }

    /// The bounds of each step, unless the case cannot happen.
    fn steps_in(&mut self, case: &Case) -> Option<Vec<Range>> {
        let (facts, never) = ([&self.facts[..], &case.conditions].concat(), self.session.terms.bool(false));
        let is_possible = !self.session.follows(&facts, never);
        is_possible.then(|| case.values.iter().map(|step| self.session.bounds(&facts, *step)).collect())
    }

    fn cases(&mut self, variables: &[Variable]) -> Vec<Case> {
        let steps: Vec<Linear> = variables.iter().map(|variable| self.step(variable)).collect();
        let terms = &mut self.session.terms;
        let steps = steps.into_iter().map(|step| terms.sum(step)).collect();
        cases(terms, steps, &added_choice)
    }
}

fn corners(x: &Range, y: &Range) -> Option<Vec<Point>> {
    let ends = |range: &Range| {
        let ends = [range.lo.clone()?, range.hi.clone()?];
        ends.iter().all(|end| end.bits() <= MAX_STEP_BITS).then_some(ends)
    };
    let (xs, ys) = (ends(x)?, ends(y)?);
    Some(xs.iter().flat_map(|x| ys.iter().map(|y| [x.clone(), y.clone()])).collect())
}

/// Each edge of the points' convex hull that is parallel to no axis, as `normal . point <= limit`.
fn slanted_edges(mut points: Vec<Point>) -> Vec<(Point, Num)> {
    points.order();
    points.dedup();
    let mut edges = Vec::new();
    for p in &points {
        for q in points.iter().filter(|q| q[0] != p[0] && q[1] != p[1]) {
            let normal = [&q[1] - &p[1], &p[0] - &q[0]];
            let height = |point: &Point| &(&normal[0] * &point[0]) + &(&normal[1] * &point[1]);
            let limit = height(p);
            if points.iter().all(|point| height(point) <= limit) {
                edges.push((normal.clone(), limit));
            }
        }
    }
    edges
}
