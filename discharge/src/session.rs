//! One run of a function, with the means to ask questions about it.

use crate::logic::{Decider, Num, Range, Term, Terms};
use crate::solver::Solvers;
use crate::symbolic::{self, Context, Path, Plan, Run};
use stipula_ir::{Cause, FnId};

pub struct Session<'a> {
    pub terms: Terms,
    pub run: Run,
    pub decider: Decider<'a>,
}

impl<'a> Session<'a> {
    pub fn new(context: Context, plan: Plan, function: FnId, solvers: &'a Solvers) -> Session<'a> {
        let (terms, run) = symbolic::run(context, plan, function);
        Session { terms, run, decider: Decider::new(solvers) }
    }

    pub fn facts(&mut self, path: Path) -> Vec<Term> {
        self.run.paths.facts(&mut self.terms, path)
    }

    /// Tier 1.
    pub fn follows(&mut self, facts: &[Term], goal: Term) -> bool {
        self.terms.as_bool(goal) == Some(true) || self.decider.follows(&mut self.terms, facts, goal)
    }

    pub fn follows_at(&mut self, path: Path, goal: Term) -> bool {
        self.terms.as_bool(goal) == Some(true) || {
            let facts = self.facts(path);
            self.follows(&facts, goal)
        }
    }

    /// Proves each of `Run::answers` with either tier.
    pub fn prove_answers(mut self) -> Result<(), Cause> {
        std::mem::take(&mut self.run.answers).into_iter().try_for_each(|(path, holds)| {
            let facts = self.facts(path);
            if self.follows(&facts, holds) { Ok(()) } else { self.decider.solve(&mut self.terms, &facts, holds) }
        })
    }

    /// The bounds that tier 1 finds for an integer.
    pub fn bounds(&mut self, facts: &[Term], term: Term) -> Range {
        if let Some(value) = self.terms.number(term) {
            return Range::exactly(value.clone());
        }
        let (lo, hi) = self.decider.bounds(&mut self.terms, facts, term);
        Range { lo: lo.map(Num::from), hi: hi.map(Num::from) }
    }

    pub fn bounds_at(&mut self, path: Path, term: Term) -> Range {
        let facts = if self.terms.number(term).is_some() { Vec::new() } else { self.facts(path) };
        self.bounds(&facts, term)
    }
}
