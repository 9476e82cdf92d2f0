//! One run of a function, with the means to ask questions about it.

use crate::collections::HashMap;
use crate::logic::{Decider, Num, Range, Term, Terms};
use crate::projection::conjuncts;
use crate::solver::Solvers;
use crate::symbolic::{self, Context, Path, Plan, Run};
use std::borrow::Cow;
use stipula_ir::{Cause, FnId};

pub struct Session<'a> {
    pub terms: Terms,
    pub run: Run,
    pub decider: Decider<'a>,
    /// Questions get the lemmas of `Run::theory`.
    uses_theory: bool,
    steps: HashMap<Term, Term>,
}

impl<'a> Session<'a> {
    pub fn new(context: Context, plan: Plan, function: FnId, solvers: &'a Solvers) -> Session<'a> {
        let (terms, run) = symbolic::run(context, plan, function);
        Session { terms, run, decider: Decider::new(solvers), uses_theory: false, steps: HashMap::default() }
    }

    /// From now on, questions get lemmas about recursive functions, sums and floats. Most goals are proven faster without.
    pub fn use_theory(&mut self) {
        if !std::mem::replace(&mut self.uses_theory, true) {
            self.run.theory.induce(&mut self.terms, &mut self.decider);
        }
    }

    /// Whether a question may be put otherwise than before [`Session::use_theory`].
    pub fn may_use_theory(&mut self, goal: Term) -> bool {
        self.has_lemmas() || self.by_induction(goal).is_some()
    }

    /// The goal with a hypothesis of induction, if it has a quantifier that can take one.
    pub fn by_induction(&mut self, goal: Term) -> Option<Term> {
        let step = self.uses_theory.then(|| *self.steps.get_or_insert_with(goal, |_| self.terms.by_induction(goal)));
        step.filter(|step| *step != goal)
    }

    fn has_lemmas(&self) -> bool {
        self.uses_theory && !self.run.theory.laws.is_empty()
    }

    /// The same question with its lemmas. `subject` is a goal, or a number.
    pub fn question<'f>(&mut self, facts: &'f [Term], subject: Term) -> (Cow<'f, [Term]>, Term) {
        if !self.has_lemmas() {
            return (facts.into(), subject);
        }
        let subject = self.run.theory.opened(&mut self.terms, subject);
        // The lemmas unfold what the question is about, and these would go on unfolding.
        let mut facts: Vec<Term> =
            facts.iter().copied().filter(|it| !self.run.quantified_unfoldings.contains(it)).collect();
        facts.extend(self.run.theory.lemmas(&mut self.terms, &mut self.decider, &facts, subject));
        (facts.into(), subject)
    }

    /// The parts of a goal that are asked one by one, so that each gets its own lemmas.
    fn parts(&self, goal: Term) -> Vec<Term> {
        if self.has_lemmas() { conjuncts(&self.terms, goal) } else { vec![goal] }
    }

    /// The solver, with a share of the budget in percent.
    pub fn solve(&mut self, facts: &[Term], goal: Term, share: u32) -> Result<(), Cause> {
        let (mut parts, mut is_changed) = (self.parts(goal), false);
        parts.retain(|part| *part == goal || !self.follows(facts, *part));
        let answer = parts.into_iter().try_for_each(|part| {
            let (asked, subject) = self.question(facts, part);
            is_changed = !asked.starts_with(facts);
            self.decider.solve_within(&mut self.terms, &asked, subject, share)
        });
        if answer.is_err() && is_changed {
            self.decider.solve_within(&mut self.terms, facts, goal, share)
        } else {
            answer
        }
    }

    /// The solver, with a small budget.
    pub fn solves_quickly(&mut self, facts: &[Term], goal: Term) -> bool {
        self.parts(goal).into_iter().all(|part| {
            let (facts, part) = self.question(facts, part);
            self.decider.solves_quickly(&mut self.terms, &facts, part)
        })
    }

    /// Does `job`, in which tier 1 gives up on all questions once it has done this much work.
    pub fn within<T>(&mut self, work: u64, job: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.decider.deadline;
        self.decider.deadline = outer.min(self.decider.work() + work);
        let result = job(self);
        self.decider.deadline = outer;
        result
    }

    pub fn facts(&mut self, path: Path) -> Vec<Term> {
        self.run.paths.facts(&mut self.terms, path)
    }

    /// Tier 1.
    pub fn follows(&mut self, facts: &[Term], goal: Term) -> bool {
        self.terms.as_bool(goal) == Some(true)
            || facts.contains(&goal)
            || !self.decider.is_spent()
                && self.parts(goal).into_iter().all(|part| {
                    let (facts, part) = self.question(facts, part);
                    self.decider.follows(&mut self.terms, &facts, part)
                })
    }

    /// Proves each of `Run::answers` with either tier.
    pub fn prove_answers(mut self) -> Result<(), Cause> {
        std::mem::take(&mut self.run.answers).into_iter().try_for_each(|(path, holds)| {
            let facts = self.facts(path);
            if self.follows(&facts, holds) { Ok(()) } else { self.solve(&facts, holds, 100) }
        })
    }

    /// The bounds that tier 1 finds for an integer.
    pub fn bounds(&mut self, facts: &[Term], term: Term) -> Range {
        if let Some(value) = self.terms.number(term) {
            return Range::exactly(value.clone());
        }
        let (facts, _) = self.question(facts, term);
        let (lo, hi) = self.decider.bounds(&mut self.terms, &facts, term);
        Range { lo: lo.map(Num::from), hi: hi.map(Num::from) }
    }
}
