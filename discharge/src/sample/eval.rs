//! The value of a term, given those of its unknowns. `None` is a value that is not known, or not worth the work.

use super::datum::{Base, Datum, Dice, Landmarks, Style, mix};
use crate::collections::HashMap;
use crate::logic::{Node, Num, Sort, Term, Terms};
use crate::symbolic::Run;
use crate::theory::{Definition, Law};
use std::rc::Rc;

/// The most values that a quantified variable takes at each end of its range.
const MAX_QUANTIFIED: u32 = 20;
/// The elements that are computed of an array which a fact defines, and the most that are summed.
const MAX_ELEMENTS: u32 = 40;
const MAX_DEPTH: u32 = 600;

/// The values of the unknowns at one moment of one run. Any other unknown has a random value.
#[derive(Clone, Default)]
pub struct State {
    pub values: HashMap<Term, Datum>,
    /// Tells the run from others.
    pub seed: u64,
    /// How many rounds of any loop have begun.
    pub time: u64,
    /// How many small numbers the run's scalars are drawn from, and its elements.
    pub spreads: (u32, u32),
    pub landmarks: Landmarks,
}

pub struct Evaluator<'e> {
    pub terms: &'e Terms,
    pub run: &'e Run,
    pub fuel: u64,
    state: State,
    /// Values, each with the `stamp` under which it was found; and by term, the place of its own. The first is no term's.
    known: Vec<(u32, Option<Datum>)>,
    places: Vec<u32>,
    stamp: u32,
    /// The variables of quantifiers and definitions, innermost last.
    pub bound: Vec<(Term, Datum)>,
    /// How often one of those has been read. A value that needed none is kept.
    bound_reads: u64,
    calls: HashMap<u64, Option<Datum>>,
    depth: u32,
}

impl<'e> Evaluator<'e> {
    pub fn new(terms: &'e Terms, run: &'e Run, fuel: u64) -> Evaluator<'e> {
        let (state, bound, calls) = Default::default();
        let (known, places) = (vec![(0, None)], vec![0; terms.count()]);
        Evaluator { terms, run, fuel, state, known, places, stamp: 1, bound, bound_reads: 0, calls, depth: 0 }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn enter(&mut self, state: &State) {
        self.state_mut().clone_from(state);
    }

    pub fn state_mut(&mut self) -> &mut State {
        self.stamp += 1;
        &mut self.state
    }

    pub fn truth(&mut self, term: Term) -> Option<bool> {
        self.number(term).map(|value| value.is_one())
    }

    pub fn number(&mut self, term: Term) -> Option<Num> {
        self.value(term)?.number()
    }

    pub fn value(&mut self, term: Term) -> Option<Datum> {
        let (stamp, known) = &self.known.as_slice()[self.places.as_slice()[term.0 as usize] as usize];
        if *stamp == self.stamp {
            return known.clone();
        }
        if self.fuel == 0 || self.depth >= MAX_DEPTH {
            self.bound_reads += 1;
            return None;
        }
        let reads = self.bound_reads;
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        let value = self.compute(term);
        self.depth -= 1;
        if reads == self.bound_reads {
            let place = &mut self.places.as_mut_slice()[term.0 as usize];
            if *place == 0 {
                *place = self.known.len() as u32;
                self.known.push((0, None));
            }
            self.known.as_mut_slice()[*place as usize] = (self.stamp, value.clone());
        }
        value
    }

    fn compute(&mut self, term: Term) -> Option<Datum> {
        let terms = self.terms;
        let truth = match terms.node(term) {
            Node::Bool(value) => *value,
            Node::Int(_) => return terms.number(term).cloned().map(Datum::Number),
            Node::Apply(_, args) if args.is_empty() => return self.unknown(term),
            Node::Apply(_, args) => return self.application(term, args),
            Node::Le(a, b) => self.number(*a)? <= self.number(*b)?,
            Node::Eq(a, b) => self.number(*a)? == self.number(*b)?,
            Node::Not(inner) => !self.truth(*inner)?,
            Node::And(parts) => self.junction(parts, true)?,
            Node::Or(parts) => self.junction(parts, false)?,
            Node::Forall(bound, body) => self.counterexample(bound, *body)?.is_none(),
            Node::Ite(condition, a, b) => {
                return self.truth(*condition).and_then(|holds| self.value(if holds { *a } else { *b }));
            }
            Node::Select(array, index) => return self.value(*array)?.element(&self.number(*index)?),
            Node::Store(array, index, value) => {
                return self.value(*array)?.stored(self.number(*index)?, self.value(*value)?);
            }
            Node::Everywhere(value) => {
                return self.value(*value).map(|it| Datum::array(Base::Everywhere(it.clone()), it.hash()));
            }
            Node::Table(values) => return Some(Datum::array(Base::Table(values.clone()), term.0.into())),
            Node::Add(a, b) => return Some(Datum::Number(&self.number(*a)? + &self.number(*b)?)),
            Node::Sub(a, b) => return Some(Datum::Number(&self.number(*a)? - &self.number(*b)?)),
            node => {
                let operands = node.operands();
                let values = operands.iter().map(|operand| self.number(*operand)).collect::<Option<Vec<Num>>>()?;
                return node
                    .compute(|operand| Some(values[usize::from(operand != operands[0])].clone()))
                    .map(Datum::Number);
            }
        };
        Some(Datum::Number(truth.into()))
    }

    /// `And` if `neutral` is true. One part may decide it, though others are not known.
    fn junction(&mut self, parts: &[Term], neutral: bool) -> Option<bool> {
        let mut outcome = Some(neutral);
        for part in parts {
            match self.truth(*part) {
                Some(truth) if truth != neutral => return Some(truth),
                known => outcome = outcome.and(known),
            }
        }
        outcome
    }

    fn unknown(&mut self, term: Term) -> Option<Datum> {
        if let Some((_, value)) = self.bound.iter().rev().find(|(variable, _)| variable.0 == term.0) {
            self.bound_reads += 1;
            return Some(value.clone());
        }
        if let Some(value) = self.state.values.get(&term) {
            return Some(value.clone());
        }
        if let Some(&(at, element)) = self.run.defined_arrays.get(&term) {
            return self.defined_array(term, at, element);
        }
        let is_input = !self.run.origins.contains_key(&term);
        Some(self.random(term, if is_input { 0 } else { self.state.time }))
    }

    /// A value for an unknown, one of many.
    pub fn random(&self, term: Term, which: u64) -> Datum {
        let seed = mix(mix(self.state.seed, term.0.into()), which);
        let (range, landmarks) = (self.terms.range(term).clone(), self.state.landmarks.clone());
        match self.terms.sort(term) {
            Sort::Array(depth) => {
                let least_step =
                    [Some(0), Some(1), None, None, None, None, None][Dice(seed).below(7)].filter(|_| which > 0);
                let spread = if range.at_most(&Num::ONE) { 2 } else { self.state.spreads.1 };
                Datum::array(Base::Random(Rc::new(Style { seed, range, spread, landmarks, least_step }), depth), seed)
            }
            _ => {
                let count = range.hi.as_ref().and_then(|hi| hi.plus(1).to_u32()).unwrap_or(u32::MAX);
                Datum::Number(
                    Style { seed, range, spread: self.state.spreads.0.min(count).max(1), landmarks, least_step: None }
                        .draw(seed),
                )
            }
        }
    }

    fn defined_array(&mut self, term: Term, at: Term, element: Term) -> Option<Datum> {
        let (mut array, reads) = (Datum::array(Base::Unknown, term.0.into()), self.bound_reads);
        for index in (0..MAX_ELEMENTS).map(Num::from) {
            if let Some(value) = self.with(&[(at, Datum::Number(index.clone()))], |this| this.value(element)) {
                array = array.stored(index, value)?;
            }
        }
        self.bound_reads = reads;
        Some(array)
    }

    /// Does `work` with values for some variables.
    pub fn with<T>(&mut self, values: &[(Term, Datum)], work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, reads) = (self.bound.len(), self.bound_reads);
        self.bound.extend_from_slice(values);
        let result = work(self);
        self.bound.truncate(outer);
        if outer == 0 {
            self.bound_reads = reads;
        }
        result
    }

    fn application(&mut self, term: Term, args: &[Term]) -> Option<Datum> {
        let (law, _) = self.run.theory.law_of(self.terms, term)?;
        let values = args.iter().map(|arg| self.value(*arg)).collect::<Option<Vec<Datum>>>()?;
        match law {
            Law::Value(of) if self.call(of, of.body_is_defined, &values)?.number()?.is_one() => {
                self.call(of, of.body, &values)
            }
            Law::Value(_) | Law::Total(_) => None,
            Law::Defined(of) => self.call(of, of.body_is_defined, &values),
            Law::Sum => {
                let end = values[1].clone().number()?.max(Num::ZERO).to_u32().filter(|end| *end <= 8 * MAX_ELEMENTS)?;
                self.fuel = self.fuel.saturating_sub(end.into());
                (0..end)
                    .try_fold(Num::ZERO, |sum, at| Some(&sum + &values[0].element(&at.into())?.number()?))
                    .map(Datum::Number)
            }
            Law::Float(law) => {
                law.compute(&values.into_iter().map(Datum::number).collect::<Option<Vec<Num>>>()?).map(Datum::Number)
            }
        }
    }

    fn call(&mut self, of: &Definition, body: Term, args: &[Datum]) -> Option<Datum> {
        let key = args.iter().fold(body.0.into(), |hash, arg| mix(hash, arg.hash()));
        if let Some(known) = self.calls.get(&key) {
            return known.clone();
        }
        let values: Vec<(Term, Datum)> = of.params.iter().copied().zip(args.iter().cloned()).collect();
        let fits = |(param, arg): &(Term, Datum)| !matches!(arg, Datum::Number(arg) if !self.terms.range(*param).contains(arg));
        let value = values.iter().all(fits).then(|| self.with(&values, |this| this.value(body))).flatten();
        if value.is_some() || self.fuel > 0 && self.depth < MAX_DEPTH / 2 {
            self.calls.insert(key, value.clone());
        }
        value
    }

    /// Values of the variables for which a body is false, if there are any. Of a long range only the ends are tried, and
    /// a value for which the body is not known counts for nothing.
    pub fn counterexample(&mut self, bound: &[Term], body: Term) -> Option<Option<Vec<(Term, Datum)>>> {
        let Some((&variable, later)) = bound.split_first() else {
            return Some((self.truth(body) == Some(false)).then(Vec::new));
        };
        for value in self.domain(variable, later, body) {
            let binding = (variable, Datum::Number(value));
            if let Some(mut found) =
                self.with(std::slice::from_ref(&binding), |this| this.counterexample(later, body))?
            {
                found.push(binding);
                return Some(Some(found));
            }
        }
        (self.fuel > 0).then_some(None)
    }

    /// The values of a variable that no linear case of the body rules out.
    pub fn domain(&mut self, variable: Term, later: &[Term], body: Term) -> Vec<Num> {
        let (terms, own) = (self.terms, self.terms.range(variable));
        let (mut low, mut high): (Option<Num>, Option<Num>) = (None, None);
        for (case, holds) in terms.disjuncts(body) {
            let Node::Le(..) = terms.node(case) else { continue };
            // The body is yet to be decided where this form is at most 0.
            let form = if holds { terms.difference(case).opposite() } else { terms.difference(case).clone() };
            let Some(factor) = form.coefficient(variable) else { continue };
            let others = form.parts.iter().filter(|part| part.0 != variable);
            let is_outer = |atom: Term| atom < variable || !terms.mentions(atom, variable);
            let rest = others.map(|(atom, times)| {
                let is_free =
                    !later.contains(atom) && is_outer(*atom) && later.iter().all(|it| !terms.mentions(*atom, *it));
                Some(&is_free.then(|| self.number(*atom))?? * times)
            });
            let Some(rest) = rest.collect::<Option<Vec<Num>>>() else { continue };
            let rest = rest.iter().fold(form.constant.clone(), |sum, part| &sum + part);
            match factor.is_positive() {
                true => high = high.into_iter().chain([(-&rest).quotient(factor)]).min(),
                false => low = low.into_iter().chain([rest.quotient_up(&factor.abs())]).max(),
            }
        }
        let low = own.nearest(low.unwrap_or_else(|| Num::ZERO.plus(-2)));
        let high = high.unwrap_or_else(|| low.plus(MAX_QUANTIFIED.into()));
        let high = own.hi.iter().fold(high, |high, own| high.min(own.clone()));
        let first = (0..MAX_QUANTIFIED).map(|at| low.plus(at.into())).take_while(|value| *value <= high);
        let last = (0..MAX_QUANTIFIED)
            .map(|at| high.plus(-i128::from(at)))
            .take_while(|value| *value >= low.plus(MAX_QUANTIFIED.into()));
        first.chain(last).collect()
    }
}
