//! Plays a function's run on small random inputs that meet its `requires`, and keeps the states at the heads of loops.
//!
//! Samples only tell which guesses are worth a check, so nothing here is trusted. They are the same on every machine.

mod datum;
mod eval;
mod repair;

pub use datum::Datum;
pub use eval::{Evaluator, State};

use crate::collections::Set;
use crate::logic::{Node, Num, Sort, Term, Terms};
use crate::symbolic::{Kind, LoopRun, Origin, Path, Run, Val, Variable, VariableKind};
use crate::theory::{FloatLaw, Law, ordinal};
use datum::{Base, Dice, Landmarks, Style, mix};
use repair::Repairer;
use std::ops::Range;
use std::rc::Rc;

const RUNS: u64 = 64;
/// The terms that all runs together may compute, and one of them.
const FUEL: (u64, u64) = (400_000, 60_000);
/// The rows of an input are shorter than this, unless they must not be.
const WIDTHS: u32 = 6;
const MAX_ROUNDS: usize = 300;
/// After this many rounds that add the same to each variable, the play leaps to the last such round.
const STEADY_ROUNDS: usize = 70;
/// How many states of one loop are kept: of all runs, and at least of each.
const MAX_STATES: (usize, usize) = (250, 5);

pub struct Visit {
    pub state: State,
    /// How many rounds were played before it.
    pub round: usize,
    /// The loop's test failed.
    pub is_exit: bool,
}

#[derive(Default)]
pub struct Samples {
    /// For each loop.
    pub visits: Vec<Vec<Visit>>,
}

impl Samples {
    pub fn extend(&mut self, more: Samples) {
        self.visits.resize_with(more.visits.len(), Vec::new);
        self.visits.iter_mut().zip(more.visits).for_each(|(all, more)| all.extend(more));
    }

    /// Another `batch` has other inputs. `thrift` divides the limits on work and states.
    pub fn take(terms: &Terms, run: &Run, batch: u64, thrift: usize) -> Samples {
        let mut player = Player::new(terms, run, batch);
        let mut samples = Samples { visits: run.loops.iter().map(|_| Vec::new()).collect() };
        let mut runs: Vec<Vec<Vec<Visit>>> = run.loops.iter().map(|_| Vec::new()).collect();
        let mut fuel = FUEL.0 / (thrift * thrift) as u64;
        for number in 0..if run.inputs.is_empty() { 1 } else { RUNS / thrift as u64 } {
            player.evaluator.fuel = fuel.min(FUEL.1 / thrift as u64);
            fuel -= player.evaluator.fuel;
            if player.choose_inputs(mix(batch, number)) {
                player.play(0..run.loops.len(), run.start);
            }
            fuel += player.evaluator.fuel;
            runs.iter_mut().zip(&mut player.visits).for_each(|(all, own)| all.push(std::mem::take(own)));
        }
        for (kept, runs) in samples.visits.iter_mut().zip(runs) {
            let share =
                (MAX_STATES.0 / thrift / runs.iter().filter(|it| !it.is_empty()).count().max(1)).max(MAX_STATES.1);
            kept.extend(runs.into_iter().flat_map(|visits| thinned(visits, share, &mut player.dice)));
        }
        samples
    }
}

/// Keeps the first and the last visit, and others at random.
fn thinned(mut visits: Vec<Visit>, count: usize, dice: &mut Dice) -> Vec<Visit> {
    while visits.len() > count {
        visits.remove(1 + dice.below(visits.len() - 2));
    }
    visits
}

struct Player<'p> {
    evaluator: Evaluator<'p>,
    dice: Dice,
    /// Each array among the inputs, with its length.
    extents: Vec<(Term, Term)>,
    /// Those of them that hold the lengths of rows.
    widths: Vec<Term>,
    landmarks: Rc<[Num]>,
    /// Of the present run.
    visits: Vec<Vec<Visit>>,
}

impl<'p> Player<'p> {
    fn new(terms: &'p Terms, run: &'p Run, batch: u64) -> Player<'p> {
        let (mut extents, mut widths) = (Vec::new(), Vec::new());
        run.inputs.iter().for_each(|input| find_extents(input, &mut extents, &mut widths));
        widths.retain(|it| terms.sort(*it) == Sort::Array(1) && matches!(terms.node(*it), Node::Apply(..)));
        let (evaluator, visits) = (Evaluator::new(terms, run, 0), run.loops.iter().map(|_| Vec::new()).collect());
        Player { evaluator, dice: Dice(batch), extents, widths, landmarks: landmarks(terms, run), visits }
    }

    fn choose_inputs(&mut self, seed: u64) -> bool {
        let (run, dice, extents) = (self.evaluator.run, &mut self.dice, &self.extents);
        let spreads = (
            [5, 7, 9, 14, 14, 40][dice.below(if extents.is_empty() { 6 } else { 4 })],
            [2, 3, 5, 9, 30, 200][dice.below(6)],
        );
        let (landmarks, frequency) = match dice.below(3) {
            0 => (Rc::default(), 0),
            1 => (self.landmarks.clone(), 1),
            _ => ((0..2).filter_map(|_| dice.pick(&self.landmarks).cloned()).collect(), 3),
        };
        *self.evaluator.state_mut() =
            State { seed, spreads, landmarks: Landmarks { values: landmarks, frequency }, ..State::default() };
        // Quantifiers make long sequences dear.
        let lengths = [0u32, 1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 9, 12, 24, 48];
        let length = |dice: &mut Dice| lengths[dice.below(lengths.len() - 2 * usize::from(run.is_specified))];
        let common = (dice.below(2) == 0).then(|| length(dice));
        for (_, len) in extents.iter().filter(|(_, len)| matches!(self.evaluator.terms.node(*len), Node::Apply(..))) {
            let value = common.unwrap_or_else(|| length(dice));
            self.evaluator.state_mut().values.insert(*len, Datum::Number(value.into()));
        }
        for widths in &self.widths {
            let (seed, range) = (mix(seed, widths.0.into()), self.evaluator.terms.range(*widths).clone());
            let style = Style { seed, range, spread: WIDTHS, landmarks: Landmarks::default(), least_step: None };
            self.evaluator.state_mut().values.insert(*widths, Datum::array(Base::Random(Rc::new(style), 1), seed));
        }
        let settle = &|evaluator: &mut Evaluator| {
            for (array, len) in extents {
                if let (Some(whole), Some(len)) = (evaluator.value(*array), evaluator.number(*len)) {
                    evaluator.state_mut().values.insert(*array, whole.ending_at(len));
                }
            }
        };
        let requires: Vec<Term> = run.requires.iter().map(|clause| clause.1).collect();
        Repairer { evaluator: &mut self.evaluator, dice, is_free: &|_| true, settle }.meet(&requires)
    }

    /// Plays the outermost of these loops that are reached from a point. `None` if the run cannot go on.
    fn play(&mut self, loops: Range<usize>, from: Path) -> Option<()> {
        let mut index = loops.start;
        while let Some(repeat) = self.evaluator.run.loops.get(index).filter(|_| index < loops.end) {
            if self.reaches(from, repeat.entry)? {
                self.play_loop(index, repeat)?;
            }
            index = repeat.end;
        }
        Some(())
    }

    /// Whether the branches lead from one point to another. What calls return is chosen to meet their `ensures`.
    fn reaches(&mut self, from: Path, to: Path) -> Option<bool> {
        let (terms, run) = (self.evaluator.terms, self.evaluator.run);
        let call = |term: Term| run.origins.get(&term).filter(|origin| matches!(origin, Origin::Call(..)));
        for (fact, is_decision) in run.paths.conditions(from, to) {
            if is_decision && !self.evaluator.truth(fact)? {
                return Some(false);
            }
            if !is_decision
                && run.promises.contains(&fact)
                && self.evaluator.truth(fact) == Some(false)
                && let Some(latest) = terms.subterms(&[fact]).into_iter().filter(|it| call(*it).is_some()).max()
            {
                let is_free = &|term: Term| call(term) == call(latest);
                let mut repairer =
                    Repairer { evaluator: &mut self.evaluator, dice: &mut self.dice, is_free, settle: &|_| {} };
                repairer.meet(&[fact]).then_some(())?;
            }
        }
        Some(true)
    }

    fn play_loop(&mut self, index: usize, repeat: &LoopRun) -> Option<()> {
        let mut values = self.values(repeat, repeat.variables.iter().map(|it| it.entry))?;
        let (mut steps, mut steady) = (None, 0);
        for round in 0..MAX_ROUNDS {
            self.begin_round(repeat, &values);
            let test =
                repeat.back.and_then(|back| self.evaluator.run.paths.decisions(repeat.head, back).first().copied());
            let is_exit = test.is_some_and(|test| self.evaluator.truth(test) == Some(false));
            self.visits[index].push(Visit { state: self.evaluator.state().clone(), round, is_exit });
            let Some(next) = self.round(index, repeat)? else { return Some(()) };
            let taken = differences(&values, &next);
            steady = if taken.is_some() && taken == steps { steady + 1 } else { 0 };
            (steps, values) = (taken, next);
            if let Some(steps) = steps.as_ref().filter(|_| steady == STEADY_ROUNDS && repeat.end == index + 1) {
                values = self.leap(index, repeat, values, steps);
            }
        }
        None
    }

    /// The variables' next values, unless the round leaves the loop.
    fn round(&mut self, index: usize, repeat: &LoopRun) -> Option<Option<Vec<Datum>>> {
        self.play(index + 1..repeat.end, repeat.head)?;
        match repeat.back {
            Some(back) if self.reaches(repeat.head, back)? => {
                self.values(repeat, repeat.variables.iter().map(|it| it.back)).map(Some)
            }
            _ => Some(None),
        }
    }

    /// Goes on by steps of falling powers of two, as far as a round still adds the same.
    fn leap(&mut self, index: usize, repeat: &LoopRun, mut values: Vec<Datum>, steps: &[Num]) -> Vec<Datum> {
        for rounds in (0..40).rev().map(Num::pow2) {
            let moved = |(value, step): (&Datum, &Num)| match value {
                Datum::Number(number) => Datum::Number(number + &(step * &rounds)),
                array => array.clone(),
            };
            let later: Vec<Datum> = values.iter().zip(steps).map(moved).collect();
            self.begin_round(repeat, &later);
            if self
                .round(index, repeat)
                .flatten()
                .is_some_and(|next| differences(&later, &next).as_deref() == Some(steps))
            {
                values = later;
            }
        }
        values
    }

    /// A value out of its variable's range means that a check has failed.
    fn values(&mut self, repeat: &LoopRun, terms: impl Iterator<Item = Term>) -> Option<Vec<Datum>> {
        let evaluator = &mut self.evaluator;
        let value = |(term, variable): (Term, &Variable)| match evaluator.value(term) {
            Some(Datum::Number(number)) if !evaluator.terms.range(variable.head).contains(&number) => None,
            None if evaluator.fuel > 0 && evaluator.terms.as_bool(variable.guard) != Some(true) => {
                Some(Datum::Number(Num::ZERO))
            }
            value => value,
        };
        terms.zip(&repeat.variables).map(value).collect()
    }

    fn begin_round(&mut self, repeat: &LoopRun, values: &[Datum]) {
        let state = self.evaluator.state_mut();
        state.time += 1;
        state.values.retain(|term, _| *term < repeat.variables[0].head);
        state.values.extend(repeat.variables.iter().map(|it| it.head).zip(values.iter().cloned()));
        for (variable, value) in repeat.variables.iter().zip(values) {
            if let VariableKind::Elements { offset, len } | VariableKind::OtherElements { offset, len } = variable.kind
                && let (Some(offset), Some(len)) = (self.evaluator.number(offset), self.evaluator.number(len))
            {
                self.evaluator.state_mut().values.insert(variable.head, value.clone().ending_at(&offset + &len));
            }
        }
    }
}

/// What has been added to each value, if no array has changed.
fn differences(before: &[Datum], after: &[Datum]) -> Option<Vec<Num>> {
    let difference = |pair: (&Datum, &Datum)| match pair {
        (Datum::Number(before), Datum::Number(after)) => Some(after - before),
        (before, after) => (before.hash() == after.hash()).then_some(Num::ZERO),
    };
    before.iter().zip(after).map(difference).collect()
}

fn find_extents(value: &Val, found: &mut Vec<(Term, Term)>, widths: &mut Vec<Term>) {
    match value {
        Val::Parts(Kind::Sequence, _) => {
            found.extend(value.elements().leaves().into_iter().map(|leaf| (leaf, value.length())));
            let mut rows = Vec::new();
            find_extents(value.elements(), &mut rows, &mut Vec::new());
            widths.extend(rows.into_iter().map(|(_, len)| len));
        }
        _ => value.parts().iter().for_each(|part| find_extents(part, found, widths)),
    }
}

/// The numbers that the loops compare things with, and some floats if there are any.
fn landmarks(terms: &Terms, run: &Run) -> Rc<[Num]> {
    let outcomes: Vec<Term> =
        run.loops.iter().filter_map(|it| Some(run.paths.branches(it.head, it.back?))).flatten().collect();
    let mut found = Set::new();
    for part in
        terms.subterms(&[outcomes, run.loops.iter().flat_map(|it| &it.variables).map(|it| it.back).collect()].concat())
    {
        match terms.node(part) {
            Node::Le(a, b) | Node::Eq(a, b) => found.extend(
                [a, b].into_iter().filter_map(|side| terms.number(*side)).filter(|it| it.bits() <= 16).cloned(),
            ),
            _ if let Some((&Law::Float(FloatLaw { ty, .. }), _)) = run.theory.law_of(terms, part) => {
                found.extend([-2.0, 0.5, 1.0, 3.0, 100.0].map(|value| Num::ZERO.plus(ordinal(value, ty).into())));
            }
            _ => {}
        }
    }
    found.into_iter().collect()
}
