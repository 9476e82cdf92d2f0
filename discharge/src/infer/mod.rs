//! Infers loop invariants: it guesses freely, and keeps what [`check`] finds inductive.
//!
//! Guesses are made only for loops before an open goal, and the cheap families first. Each pass starts from the
//! invariants that earlier passes found, so a bound on one variable leads to a rate for the next.

mod check;
mod conserved;
mod elements;
mod growth;
mod guesser;
mod modes;
mod needs;
mod relations;
mod relevance;
mod stepping;
mod tables;

pub use check::strongest;
pub use needs::Need;

use crate::logic::Term;
use crate::projection::Inequalities;
use crate::session::Session;
use check::{Checker, Failure, Guess, Scope};
use guesser::Guesser;
use relevance::{MAX_NEEDS, Relevance};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// For one loop in one pass.
const MAX_GUESSES: usize = 160;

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
    scopes: FxHashMap<usize, Scope>,
    /// What failed guesses would have needed, by the loop that might give it.
    inherited_needs: BTreeMap<usize, BTreeSet<Need>>,
    /// The steps that each outermost loop has cost.
    steps: BTreeMap<usize, u64>,
    /// Likely guesses of each loop that have failed, and whether on entry.
    failed: BTreeMap<usize, BTreeMap<Term, bool>>,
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

    fn advance_nest(&mut self, session: &mut Session, nest: Range<usize>, relevance: &mut Relevance, effort: Effort) {
        let (mut guesses, mut likely) = (BTreeMap::new(), FxHashSet::default());
        for index in nest {
            let needs = relevance.needs.remove(&index).unwrap_or_default();
            let (own, own_likely) = self.guess(session, index, needs, effort, &relevance.cone);
            guesses.insert(index, own);
            likely.extend(own_likely);
        }
        for failure in self.checker.establish(session, guesses, effort == Effort::Solver) {
            if likely.contains(&failure.guess.fact) {
                self.learn_from(session, &failure);
            }
        }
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
            self.inherited_needs.values().map(BTreeSet::len).sum(),
        )
    }

    fn guess(
        &mut self,
        session: &mut Session,
        index: usize,
        mut needs: Vec<Need>,
        effort: Effort,
        cone: &FxHashSet<Term>,
    ) -> (Vec<Guess>, FxHashSet<Term>) {
        let established = self.invariants(index).to_vec();
        let scope = self.scopes.entry(index).or_insert_with(|| Scope::of(&session.terms, &session.run.loops[index]));
        let matters = |head: Term| effort > Effort::Quick || cone.contains(&head);
        let mut guesser = Guesser::new(session, (index, scope), effort, established, &matters);
        if effort == Effort::Rare {
            guesser.guess_by_stepping(&|head| cone.contains(&head));
            guesser.guess_halving();
            guesser.guess_tables(&|head| cone.contains(&head));
            guesser.guess_on_entering(&needs, &|head| cone.contains(&head));
        }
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
        self.failed.entry(failure.index).or_default().insert(failure.guess.fact, failure.on_entry);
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
            self.inherited_needs.entry(index).or_default().insert(need);
        }
    }
}
