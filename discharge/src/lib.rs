//! Gives each check of a unit its verdict.

pub mod logic;
pub mod solver;

use stipula_ir::{Cause, FnId, FunctionProof, Proof, Unit, Verdict};

/// A fix of soundness raises this, which voids every proof lock.
pub const PROVER_VERSION: u32 = 1;

/// Changes with any change to the prover, which voids every cached proof.
pub const SOURCE_HASH: &str = env!("STIPULA_SOURCE_HASH");

/// Proves what it can of a unit. The result does not depend on how many threads did the work.
pub fn prove(unit: &Unit, _solvers: &solver::Solvers, _known: Vec<Option<FunctionProof>>) -> Proof {
    let open =
        |checks: usize| FunctionProof { verdicts: vec![Verdict::open(Cause::SolverOff); checks], ..Default::default() };
    Proof { functions: unit.functions.iter().map(|function| open(function.checks.len())).collect() }
}

/// One obligation, with what the prover knew there.
pub struct Explanation {
    pub check: stipula_ir::CheckId,
    /// In the user's names, like `known`.
    pub goal: String,
    pub known: Vec<String>,
    /// The query in SMT-LIB.
    pub smt: String,
}

pub fn explain(_unit: &Unit, _solvers: &solver::Solvers, _function: FnId) -> Vec<Explanation> {
    Vec::new()
}

/// Whether a function's contract alone would allow an example of it to be false.
pub fn example_is_loose(_unit: &Unit, _solvers: &solver::Solvers, _example: FnId) -> bool {
    false
}
