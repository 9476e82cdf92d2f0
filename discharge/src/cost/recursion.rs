//! Bounds a function that calls itself: once on each path, or twice on parts of a size.

use super::formula::Size;
use super::{Counter, Formula};
use crate::logic::{Linear, Term};
use crate::symbolic::{Path, Val};
use stipula_ir::{Factor, Pos};

/// So many of the arguments' integers are tried as measures, with their differences.
const MOST_INPUTS: usize = 6;

pub struct Site<'a> {
    pub pos: Pos,
    pub path: Path,
    pub args: &'a [Val],
}

impl Counter<'_> {
    /// `own` bounds one call without those that it makes of itself.
    pub(super) fn with_recursion(&mut self, own: &Formula, sites: &[Site]) -> Option<Formula> {
        // So it also bounds each of those.
        for (size, site) in own.sizes().flat_map(|size| sites.iter().map(move |site| (size, site))) {
            let (next, now) = (self.value(size, site.args)?, self.own_value(size)?);
            self.holds(site.path, next, now).then_some(())?;
        }
        let never = self.session.terms.bool(false);
        let mut pairs = (0..sites.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let is_single = pairs.all(|(a, b)| self.follows_at_both(&sites[a], &sites[b], never));
        let inputs: Vec<Linear> = self.inputs.keys().take(MOST_INPUTS).map(|input| Linear::atom(*input)).collect();
        let differences = inputs.iter().flat_map(|a| inputs.iter().filter(move |b| a != *b).map(|b| a.minus(b)));
        let measures: Vec<Size> = inputs.iter().cloned().chain(differences).map(|form| self.size(form)).collect();
        measures.into_iter().filter_map(|size| self.by_measure(own, sites, size, is_single)).min_by_key(Formula::growth)
    }

    fn follows_at_both(&mut self, a: &Site, b: &Site, claim: Term) -> bool {
        let facts = [self.session.facts(a.path), self.session.facts(b.path)].concat();
        self.session.follows(&facts, claim)
    }

    fn by_measure(&mut self, own: &Formula, sites: &[Site], size: Size, is_single: bool) -> Option<Formula> {
        let now = self.own_value(&size)?;
        let next: Vec<Term> = sites.iter().map(|site| self.value(&size, site.args)).collect::<Option<_>>()?;
        // Whether at each call the measure is above `least`, and what is above that falls, or halves.
        let mut shrinks = |least: u32, halves: bool| {
            sites.iter().zip(&next).all(|(site, next)| {
                let terms = &mut self.session.terms;
                let least = terms.int(least);
                let (before, after) = (terms.sub(now, least), terms.sub(*next, least));
                let twice = terms.add(after, after);
                let parts =
                    [terms.lt(least, now), if halves { terms.le(twice, before) } else { terms.lt(after, before) }];
                let claim = terms.and(parts);
                self.session.follows_at(site.path, claim)
            })
        };
        shrinks(0, false).then_some(())?;
        let (halves, measure) = (shrinks(0, true) || shrinks(1, true), Formula::size(size));
        let with_call = own.clone().plus(Formula::constant(1));
        if is_single {
            return Some(if halves { measure.log() } else { measure }.times(&with_call).plus(own.clone()));
        }
        let ([first, second], [a, b]) = (sites, &next[..]) else { return None };
        let both = self.session.terms.add(*a, *b);
        let are_parts = self.session.terms.le(both, now);
        self.follows_at_both(first, second, are_parts).then_some(())?;
        // By induction, there are fewer calls than this. At each depth, their measures add up to no more than the first.
        let calls = measure.times(&Formula::constant(4));
        let mut total = own.clone();
        for (factors, coefficient) in &with_call.0 {
            let mut is_part = |factor: &Factor<Size>| {
                let (start, value) = (self.session.run.start, self.own_value(&factor.size));
                halves && !factor.is_log && value.is_some_and(|value| self.holds(start, value, now))
            };
            let mut others = factors.clone();
            let part = factors.iter().position(&mut is_part).map(|at| others.remove(at));
            let times = if part.is_some() { measure.times(&measure.log()) } else { calls.clone() };
            total = total.plus(times.times(&Formula::product(others, coefficient.clone())));
        }
        Some(total)
    }
}
