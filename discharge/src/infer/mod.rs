//! Infers loop invariants: it guesses freely, and keeps what [`check`] finds inductive.
//!
//! Guesses are made only for loops before an open goal, and the cheap families first. Each pass starts from the
//! invariants that earlier passes found, so a bound on one variable leads to a rate for the next.

mod cases;
mod check;
mod conserved;
mod elements;
mod growth;
mod guesser;
mod hope;
mod learn;
mod modes;
mod needs;
mod relations;
mod relevance;
mod stepping;
mod tables;

pub use check::strongest;
pub use hope::could_be_helped;
pub use learn::Pass;
pub use needs::Need;

use crate::collections::{HashMap, HashSet, Map, Set};
use crate::logic::Term;
use crate::projection::Inequalities;
use crate::session::Session;
use crate::symbolic::LoopRun;
use check::{Checker, Failure, Guess, Means, Scope};
use guesser::Guesser;
use relevance::{MAX_NEEDS, Relevance};
use std::ops::Range;

/// For one loop in one pass.
const MAX_GUESSES: usize = 160;
/// The work of tier 1 that checking one pass of learnt guesses may take.
const MAX_LEARNING_WORK: u64 = 900_000;
/// The passes of [`with_inference`].
const QUICK_PASSES: usize = 2;
/// In a run with more terms, it tries only the invariants of private fields.
const MAX_QUICK_SIZE: usize = 5_000;
/// How many sets of learnt guesses the solver is asked about.
const MAX_SOLVER_TRIES: usize = 4;

/// Inference for an outermost loop ends after this many steps of tier 1, and this many more for each loop in it.
const MAX_STEPS: (u64, u64) = (60_000, 20_000);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// The common families, about the variables that the goals depend on.
    Quick,
    /// More families, about every variable.
    Deep,
    /// Those too that cost much and are seldom needed.
    Rare,
    /// The deep ones, and the solver checks what tier 1 cannot.
    Solver,
}

#[derive(Default)]
pub struct Inference {
    checker: Checker,
    learner: learn::Learner,
    scopes: HashMap<usize, Scope>,
    /// What failed guesses would have needed, by the loop that might give it.
    inherited_needs: Map<usize, Set<Need>>,
    /// The steps that each outermost loop has cost.
    steps: Map<usize, u64>,
    /// Likely guesses of each loop that have failed, and whether on entry.
    failed: Map<usize, Map<Term, bool>>,
}

/// Does `settle`, which gives what is still open, and does it again whenever more is known of the loops.
pub fn with_inference(session: &mut Session, mut settle: impl FnMut(&mut Session) -> Vec<Need>) {
    let (mut inference, mut needs) = (Inference::default(), settle(session));
    if takes_no_aims(session) {
        if !needs.is_empty() && inference.try_kept(session) {
            settle(session);
        }
        return;
    }
    for _ in 0..QUICK_PASSES {
        if needs.is_empty() || session.run.loops.is_empty() || !inference.advance(session, &needs, Effort::Quick) {
            return;
        }
        needs = settle(session);
    }
}

/// Whether [`with_inference`] makes no guesses from what is open.
pub fn takes_no_aims(session: &Session) -> bool {
    session.run.size > MAX_QUICK_SIZE
}

impl Inference {
    /// One pass of guessing and checking. It says whether another pass could find more.
    pub fn advance(&mut self, session: &mut Session, goals: &[Need], effort: Effort) -> bool {
        let (before, mut relevance) = (self.progress(), Relevance::of(session, goals, effort));
        session.decider.limit_work(effort != Effort::Rare);
        let mut outermost = 0;
        // No loop bears on an earlier one unless a loop is around both, so each nest is settled by itself.
        while let Some(end) = session.run.loops.get(outermost).map(|repeat| repeat.end) {
            let is_needed = relevance.needs.range(outermost..end).next().is_some()
                || self.inherited_needs.range(outermost..end).next().is_some();
            let (spent, start) = (self.steps.get(&outermost).copied().unwrap_or(0), session.decider.steps());
            let limit = (MAX_STEPS.0 + MAX_STEPS.1 * (end - outermost) as u64) << u32::from(effort == Effort::Rare);
            // Where tier 1 is out of its depth, the solver's one pass is the last hope.
            if is_needed && (effort == Effort::Solver || spent < limit) {
                self.advance_nest(session, outermost..end, &mut relevance, effort);
                self.steps.insert(outermost, spent + session.decider.steps() - start);
            }
            outermost = end;
        }
        session.decider.limit_work(false);
        before != self.progress()
    }

    /// One pass of guessing from the goals and from samples, with tier 1 to check.
    pub fn learn(&mut self, session: &mut Session, goals: &[Need], pass: Pass) {
        let work = MAX_LEARNING_WORK / (pass.thrift() * pass.thrift()) as u64;
        session.decider.limit_work(true);
        session.within(work / 4, |session| self.learner.pass(session, goals, pass));
        session.decider.limit_work(pass == Pass::Brief);
        session.within(work, |session| self.check_learnt(session) && self.check_learnt(session));
        session.decider.limit_work(false);
    }

    /// Has the solver check those of the learnt guesses left that would help. It says whether that found an invariant.
    pub fn learn_with_solver(&mut self, session: &mut Session, goals: &[Need]) -> bool {
        let (before, mut pool) = (self.progress(), self.learner.pool.clone());
        for _ in 0..MAX_SOLVER_TRIES {
            let needed = session.within(MAX_LEARNING_WORK / 4, |session| self.checker.needed(session, &pool, goals));
            if needed.is_empty() {
                break;
            }
            self.checker.establish(session, needed.clone(), Means::OneByOne);
            if before != self.progress() {
                return true;
            }
            for (index, own) in pool.iter_mut() {
                own.retain(|guess| {
                    needed.get(index).is_none_or(|needed| needed.iter().all(|it| it.fact != guess.fact))
                });
            }
        }
        false
    }

    /// It says whether that has led to more guesses.
    fn check_learnt(&mut self, session: &mut Session) -> bool {
        let failures = self.checker.establish(session, self.learner.pool.clone(), Means::Tier1);
        self.learner.keep_failed(session, &failures)
    }

    fn advance_nest(&mut self, session: &mut Session, nest: Range<usize>, relevance: &mut Relevance, effort: Effort) {
        let (mut guesses, mut likely) = (Map::new(), HashSet::default());
        for index in nest {
            let needs = relevance.needs.remove(&index).unwrap_or_default();
            let (own, own_likely) = self.guess(session, index, needs, effort, &relevance.cone);
            guesses.insert(index, own);
            likely.absorb(own_likely);
        }
        for failure in self.checker.establish(
            session,
            guesses,
            if effort == Effort::Solver { Means::Together } else { Means::Tier1 },
        ) {
            if likely.contains(&failure.guess.fact) {
                self.learn_from(session, &failure);
            }
        }
    }

    /// It says whether that found an invariant.
    fn try_kept(&mut self, session: &mut Session) -> bool {
        let of_loop = |(index, repeat): (usize, &LoopRun)| {
            let mut scope = Scope::of(&session.terms, repeat);
            (index, repeat.kept.iter().filter_map(|formula| scope.guess(&mut session.terms, *formula)).collect())
        };
        let guesses = session.run.loops.iter().enumerate().map(of_loop).collect();
        self.checker.establish(session, guesses, Means::Tier1);
        self.checker.established.values().any(|own| !own.is_empty())
    }

    pub fn used_solver(&self) -> bool {
        self.checker.used_solver
    }

    /// The invariants of a loop that have been found.
    pub fn invariants(&self, index: usize) -> &[Term] {
        self.checker.established.get(&index).map_or(&[], Vec::as_slice)
    }

    fn progress(&self) -> (Vec<Term>, usize) {
        (
            self.checker.established.values().flatten().copied().collect(),
            self.inherited_needs.values().map(|needs| needs.len()).sum(),
        )
    }

    fn guess(
        &mut self,
        session: &mut Session,
        index: usize,
        mut needs: Vec<Need>,
        effort: Effort,
        cone: &HashSet<Term>,
    ) -> (Vec<Guess>, HashSet<Term>) {
        let established = self.invariants(index).to_vec();
        let scope = self.scopes.get_or_insert_with(index, |_| Scope::of(&session.terms, &session.run.loops[index]));
        let matters = |head: Term| effort > Effort::Quick || cone.contains(&head);
        let mut guesser = Guesser::new(session, (index, scope), effort, established, &matters);
        if effort == Effort::Rare {
            guesser.guess_by_stepping(&|head| cone.contains(&head));
            guesser.guess_halving();
            guesser.guess_tables(&|head| cone.contains(&head));
            guesser.guess_on_entering(&needs, &|head| cone.contains(&head));
        }
        guesser.guess_kept();
        guesser.guess_growth();
        guesser.guess_conserved();
        guesser.guess_from_branches();
        guesser.guess_pairs();
        guesser.guess_elements(&|head| cone.contains(&head));
        needs.extend(self.inherited_needs.get(&index).into_iter().flatten().take(MAX_NEEDS));
        for need in &needs {
            let facts = guesser.session.facts(need.path);
            let known = Inequalities::among(&mut guesser.session.terms, &facts);
            guesser.guess_from_need(*need, &known);
        }
        if effort > Effort::Quick {
            guesser.guess_trades();
            let failed = self.failed.get(&index).into_iter().flatten().map(|(fact, on_entry)| (*fact, *on_entry));
            guesser.guess_conditionally(&failed.collect::<Vec<_>>(), &needs);
        }
        let Guesser { mut guesses, likely, .. } = guesser;
        guesses.truncate(MAX_GUESSES);
        let mut is_redundant = self.checker.is_redundant(session, index, &guesses).into_iter();
        guesses.retain(|_| is_redundant.next() == Some(false));
        (guesses, likely)
    }

    /// A guess may have failed for want of an invariant of an earlier loop, or of one inside its own.
    fn learn_from(&mut self, session: &mut Session, failure: &Failure) {
        self.failed.get_or_default(failure.index).insert(failure.guess.fact, failure.on_entry);
        let repeat = &session.run.loops[failure.index];
        let (need, others) = match repeat.back {
            Some(path) if !failure.on_entry => {
                (Need { path, claim: failure.guess.after_round }, failure.index + 1..repeat.end)
            }
            _ => (Need { path: repeat.entry, claim: failure.guess.on_entry }, 0..failure.index),
        };
        let parts = session.terms.subterms(&[need.claim]);
        let owners = parts.into_iter().filter_map(|part| session.run.variable(part));
        for (index, _) in owners.filter(|(index, _)| others.contains(index)) {
            self.inherited_needs.get_or_default(index).insert(need);
        }
    }
}
