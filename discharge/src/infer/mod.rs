//! Infers loop invariants: it guesses freely, and keeps what [`check`] finds inductive.
//!
//! Guesses are made only for loops before an open goal, and the cheap families first. Each pass starts from the
//! invariants that earlier passes found, so a bound on one variable leads to a rate for the next.

mod check;
mod conserved;
mod elements;
mod growth;
mod guesser;
mod relations;
mod wishes;

pub use wishes::Wish;

use crate::logic::{Node, Term};
use crate::projection::{Inequalities, helpful_forms};
use crate::session::Session;
use crate::symbolic::Path;
use check::{Checker, Failure, Guess, Scope};
use guesser::Guesser;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// For one loop in one pass.
const MAX_GUESSES: usize = 160;
const MAX_WISHES: usize = 12;
/// Inference in one function ends after this many questions, and this many more for each loop.
const MAX_QUESTIONS: (usize, usize) = (4000, 200);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// The common families, about the variables that the goals depend on.
    Quick,
    /// Every family, about every variable.
    Deep,
    /// The same, and the solver checks what tier 1 cannot.
    Solver,
}

#[derive(Default)]
pub struct Inference {
    checker: Checker,
    scopes: FxHashMap<usize, Scope>,
    /// What failed guesses would have needed, by the loop that might give it.
    needs: BTreeMap<usize, BTreeSet<Wish>>,
    /// Pointed guesses of each loop that have failed, and whether on entry.
    failed: BTreeMap<usize, BTreeMap<Term, bool>>,
}

impl Inference {
    /// One pass of guessing and checking. It says whether another pass could find more.
    pub fn advance(&mut self, session: &mut Session, goals: &[Wish], effort: Effort) -> bool {
        if self.checker.questions > MAX_QUESTIONS.0 + MAX_QUESTIONS.1 * session.run.loops.len() {
            return false;
        }
        let before = self.progress();
        let (wishes, cone) = (wishes_by_loop(session, goals), cone(session, goals));
        let (mut guesses, mut pointed) = (BTreeMap::new(), FxHashSet::default());
        for (index, wishes) in wishes {
            let (own, own_pointed) = self.guess(session, index, wishes, effort, &cone);
            guesses.insert(index, own);
            pointed.extend(own_pointed);
        }
        for failure in self.checker.establish(session, guesses, effort == Effort::Solver) {
            if pointed.contains(&failure.guess.fact) {
                self.learn_from(session, &failure);
            }
        }
        before != self.progress()
    }

    pub fn used_solver(&self) -> bool {
        self.checker.used_solver
    }

    /// The invariants of a loop that have been found.
    pub fn invariants(&self, index: usize) -> &[Term] {
        self.checker.established.get(&index).map_or(&[], Vec::as_slice)
    }

    fn progress(&self) -> (Vec<Term>, usize) {
        (self.checker.established.values().flatten().copied().collect(), self.needs.values().map(BTreeSet::len).sum())
    }

    fn guess(
        &mut self,
        session: &mut Session,
        index: usize,
        mut wishes: Vec<Wish>,
        effort: Effort,
        cone: &FxHashSet<Term>,
    ) -> (Vec<Guess>, FxHashSet<Term>) {
        let established = self.invariants(index).to_vec();
        let scope = self.scopes.entry(index).or_insert_with(|| Scope::of(&session.terms, &session.run.loops[index]));
        let matters = |head: Term| effort > Effort::Quick || cone.contains(&head);
        let mut guesser = Guesser::new(session, (index, scope), effort, established, &matters);
        guesser.guess_growth();
        guesser.guess_conserved();
        guesser.guess_from_branches();
        guesser.guess_pairs();
        guesser.guess_elements(&|head| cone.contains(&head));
        wishes.extend(self.needs.get(&index).into_iter().flatten().take(MAX_WISHES));
        for wish in &wishes {
            let facts = guesser.session.facts(wish.path);
            let known = Inequalities::among(&mut guesser.session.terms, &facts);
            guesser.guess_from_wish(*wish, &known);
        }
        if effort > Effort::Quick {
            guesser.guess_trades();
            let failed = self.failed.get(&index).into_iter().flatten().map(|(fact, on_entry)| (*fact, *on_entry));
            guesser.guess_conditionally(&failed.collect::<Vec<_>>(), &wishes);
        }
        let Guesser { mut guesses, pointed, .. } = guesser;
        guesses.truncate(MAX_GUESSES);
        let mut is_redundant = self.checker.is_redundant(session, index, &guesses).into_iter();
        guesses.retain(|_| is_redundant.next() == Some(false));
        (guesses, pointed)
    }

    /// A guess may have failed for want of an invariant of an earlier loop, or of one inside its own.
    fn learn_from(&mut self, session: &mut Session, failure: &Failure) {
        self.failed.entry(failure.index).or_default().insert(failure.guess.fact, failure.on_entry);
        let repeat = &session.run.loops[failure.index];
        let (wish, others) = match repeat.back {
            Some(path) if !failure.on_entry => {
                (Wish { path, claim: failure.guess.after_round }, failure.index + 1..repeat.end)
            }
            _ => (Wish { path: repeat.entry, claim: failure.guess.on_entry }, 0..failure.index),
        };
        let parts: FxHashSet<Term> = session.terms.subterms(&[wish.claim]).into_iter().collect();
        for index in others {
            if session.run.loops[index].variables.iter().any(|variable| parts.contains(&variable.head)) {
                self.needs.entry(index).or_default().insert(wish);
            }
        }
    }
}

/// The loops that may bear on the goals, each with the goals that come after its head.
fn wishes_by_loop(session: &mut Session, goals: &[Wish]) -> BTreeMap<usize, Vec<Wish>> {
    let mut wishes: BTreeMap<usize, Vec<Wish>> = BTreeMap::new();
    for goal in goals {
        let claim = as_wish(session, goal);
        for index in session.run.paths.loops(goal.path) {
            let own = wishes.entry(index).or_default();
            if own.len() < MAX_WISHES && own.iter().all(|wish| wish.claim != claim) {
                own.push(Wish { claim, ..*goal });
            }
        }
    }
    for index in wishes.keys().copied().collect::<Vec<_>>() {
        (index..session.run.loops[index].end).for_each(|inner| _ = wishes.entry(inner).or_default());
    }
    wishes
}

/// A goal of `false` holds if the last branches before it are not both taken.
fn as_wish(session: &mut Session, goal: &Wish) -> Term {
    if session.terms.as_bool(goal.claim) != Some(false) {
        return goal.claim;
    }
    let outcomes = session.run.paths.decisions(Path::default(), goal.path);
    let avoided: Vec<Term> = outcomes.iter().rev().take(2).map(|outcome| session.terms.not(*outcome)).collect();
    session.terms.or(avoided)
}

/// The terms that the goals depend on, directly or through loops, with the variables that decide branches.
fn cone(session: &mut Session, goals: &[Wish]) -> FxHashSet<Term> {
    let mut pending: Vec<Term> = goals.iter().map(|goal| as_wish(session, goal)).collect();
    let (terms, run) = (&mut session.terms, &session.run);
    let ends = run.loops.iter().filter_map(|repeat| Some((repeat.head, repeat.back?)));
    let ways = ends.chain(goals.iter().take(MAX_WISHES).map(|goal| (Path::default(), goal.path)));
    let outcomes: BTreeSet<Term> = ways.flat_map(|(from, to)| run.paths.branches(from, to)).collect();
    for outcome in outcomes {
        let atoms = helpful_forms(terms, outcome).into_iter().flat_map(|form| form.parts).map(|part| part.0);
        pending
            .extend(atoms.collect::<Vec<_>>().into_iter().filter(|atom| matches!(terms.node(*atom), Node::Apply(..))));
    }
    let variables: FxHashMap<Term, _> =
        run.loops.iter().flat_map(|repeat| &repeat.variables).map(|it| (it.head, it)).collect();
    let mut cone = FxHashSet::default();
    while let Some(term) = pending.pop() {
        if cone.insert(term) {
            pending.extend(terms.node(term).operands());
            pending.extend(variables.get(&term).into_iter().flat_map(|variable| [variable.entry, variable.back]));
        }
    }
    cone
}
