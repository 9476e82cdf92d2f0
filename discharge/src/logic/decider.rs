//! Puts questions to the tiers, the cheapest first.

use super::{Term, Terms};
use crate::solver::Solvers;
use stipula_ir::{BigInt, Cause, Tier};

/// What one solver's model gives the terms that were asked for; a boolean is 0 or 1.
pub type Model = Vec<BigInt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Proven(Tier),
    Open(Cause),
}

/// Answers the questions of one function. Its answers depend on nothing that was asked of another `Decider`.
///
/// Successive lists of `facts` mostly share a long prefix, whose work is reused.
pub struct Decider<'a> {
    pub solvers: &'a Solvers,
}

impl<'a> Decider<'a> {
    pub fn new(solvers: &'a Solvers) -> Decider<'a> {
        Decider { solvers }
    }

    /// Tier 1: whether the goal follows from the facts, with no solver and in bounded work.
    pub fn follows(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> bool {
        false
    }

    /// Tier 1: bounds of an integer term under the facts.
    pub fn bounds(&mut self, _terms: &mut Terms, _facts: &[Term], _term: Term) -> (Option<BigInt>, Option<BigInt>) {
        (None, None)
    }

    /// Tier 1, then the solver with the whole budget.
    pub fn prove(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> Answer {
        Answer::Open(Cause::SolverOff)
    }

    /// The solver alone, with a small budget: which of many guesses follow. One model rules out all that it falsifies.
    pub fn sift(&mut self, _terms: &mut Terms, _facts: &[Term], goals: &[Term]) -> Vec<bool> {
        vec![false; goals.len()]
    }

    /// The values of `wanted` in a state where the facts may hold. It is a guess: quantified facts may be false in it.
    pub fn model(&mut self, _terms: &mut Terms, _facts: &[Term], _wanted: &[Term]) -> Option<Model> {
        None
    }

    /// The question as a whole SMT-LIB script.
    pub fn script(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> String {
        String::new()
    }
}
