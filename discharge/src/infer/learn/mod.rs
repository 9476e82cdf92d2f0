//! Infers from the goal: it restates what is to be proven for the part that a loop has done.
//!
//! The goals, and what the loops test and write, give *subjects*: formulas about a loop's variables and up to two
//! indices. Samples then show under which simple conditions each subject holds, such as `k < i` or `!found`, and which
//! polynomials in the goal's terms are 0. Those are the guesses. Nothing here is trusted.

mod conditions;
mod equations;
mod from_code;
mod from_goals;
mod from_rounds;
mod restate;
mod subjects;

use super::Need;
use super::check::{Failure, Guesses, Scope};
use crate::collections::{HashSet, Map, Set};
use crate::logic::{Num, Term};
use crate::sample::Samples;
use crate::session::Session;
use restate::Frame;

/// The most loops that one pass learns about, the latest first.
const MAX_LOOPS: usize = 12;
/// The most guesses for one of them.
const MAX_GUESSES: usize = 48;
const MAX_CONDITIONS: usize = 32;
/// How many of a loop's guesses are goals for the loops inside it. Those before it get twice as many.
const MAX_PASSED: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// With little work, for code that makes no claims: most of what is open there is false.
    Brief,
    /// The only conditions are bounds of indices. That mostly suffices, and few guesses are quick to check.
    Narrow,
    /// Conditions are short.
    Plain,
    Wide,
}

impl Pass {
    /// By how much it divides the limits on samples and guesses.
    pub fn thrift(self) -> usize {
        if self == Pass::Brief { 3 } else { 1 }
    }
}

#[derive(Default)]
pub struct Learner {
    pub samples: Samples,
    passes: u64,
    /// Guesses that the samples allow, and that have not been shown to be inductive. The likeliest come first.
    pub pool: Guesses,
    /// For each loop, that no round has run.
    is_first: Map<usize, Term>,
}

impl Learner {
    /// Takes more samples, and adds guesses to the pool.
    pub fn pass(&mut self, session: &mut Session, goals: &[Need], pass: Pass) {
        self.samples.extend(Samples::take(&session.terms, &session.run, self.passes, pass.thrift()));
        let mut loops = loops_before(session, goals);
        loops.truncate(MAX_LOOPS / pass.thrift());
        self.passes += 1;
        let mut formulas: Vec<Term> = goals.iter().map(|goal| goal.claim).collect();
        let decisions: Vec<Term> =
            goals.iter().flat_map(|goal| session.run.paths.last_decisions(goal.path, 2)).collect();
        let mut frames: Vec<Frame> =
            loops.iter().map(|index| Frame::new(session, *index, pass, &self.samples.visits[*index])).collect();
        // What a loop needs of an index, an earlier or inner one may have to give for all.
        let general: Vec<Term> = frames
            .iter_mut()
            .flat_map(|frame| frame.generalised_all(session, &[&formulas[..], &decisions].concat()))
            .collect();
        formulas.extend(general);
        let (failed, mut passed_back) = (self.pool.values().flatten().map(|guess| guess.fact).collect(), Vec::new());
        for mut frame in frames {
            let around =
                self.pool.range(0..frame.index).filter(|(outer, _)| session.run.loops[**outer].end > frame.index);
            let needs: Vec<Term> =
                around.flat_map(|(_, own)| own.iter().take(MAX_PASSED)).map(|guess| guess.after_round).collect();
            let found =
                candidates(session, &mut frame, &[&formulas[..], &passed_back, &needs].concat(), &decisions, &failed);
            self.is_first.insert(frame.index, frame.is_first(&mut session.terms));
            let own = self.pool.get_or_default(frame.index);
            own.retain(|guess| frame.allows(session, guess.fact));
            own.truncate(MAX_GUESSES / 2);
            own.extend(frame.new_guesses(session, &found, own, (MAX_GUESSES - own.len()) / pass.thrift()));
            passed_back.extend(own.iter().take(2 * MAX_PASSED).map(|guess| guess.on_entry));
        }
    }

    /// Puts back the guesses that have failed, in their order. What fails on entry may hold once a round has run.
    pub fn keep_failed(&mut self, session: &mut Session, failures: &[Failure]) -> bool {
        self.pool
            .values_mut()
            .for_each(|own| own.retain(|guess| failures.iter().any(|it| it.guess.fact == guess.fact)));
        let mut has_grown = false;
        for Failure { index, guess, .. } in failures.iter().filter(|failure| failure.on_entry) {
            if restate::has_quantifier(&session.terms, guess.fact) {
                continue;
            }
            let formula = session.terms.or([self.is_first[index], guess.fact]);
            let weaker = Scope::of(&session.terms, &session.run.loops[*index]).guess(&mut session.terms, formula);
            let own = self.pool.get_or_default(*index);
            if let Some(weaker) = weaker.filter(|weaker| own.iter().all(|it| it.fact != weaker.fact)) {
                own.push(weaker);
                has_grown = true;
            }
        }
        has_grown
    }
}

/// The formulas that the samples allow, the likeliest first.
fn candidates(
    session: &mut Session,
    frame: &mut Frame,
    goals: &[Term],
    decisions: &[Term],
    failed: &HashSet<Term>,
) -> Vec<Term> {
    let mut subjects = subjects::gather(session, frame, goals, decisions);
    let mut conditions = frame.columns(session, if frame.pass == Pass::Narrow { &[] } else { &subjects.conditions });
    conditions.retain(|(_, values)| [Num::ZERO, Num::ONE].into_iter().all(|truth| values.contains(&Some(truth))));
    conditions.truncate(MAX_CONDITIONS);
    let mut found = equations::learn(session, frame, &mut subjects, &conditions);
    found.extend(conditions::learn(session, frame, &subjects, &conditions, failed));
    found.extend(frame.unchanged_at_first(&mut session.terms));
    found
}

/// The loops whose invariants the goals would know, and those inside them, the latest first.
fn loops_before(session: &Session, goals: &[Need]) -> Vec<usize> {
    let run = &session.run;
    let before: Set<usize> = goals.iter().flat_map(|goal| run.paths.loops(goal.path)).collect();
    let with_inner: Set<usize> = before.into_iter().flat_map(|index| index..run.loops[index].end).collect();
    with_inner.into_iter().rev().filter(|index| run.loops[*index].back.is_some()).collect()
}
