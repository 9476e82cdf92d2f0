//! Gives each check of a unit its verdict.

mod arms;
mod attempt;
mod budget;
mod collections;
pub mod cost;
mod explanation;
mod factoring;
mod failure;
mod findings;
mod infer;
pub mod logic;
mod measures;
pub mod memory;
pub mod parallel;
pub mod private;
mod projection;
mod sample;
mod session;
pub mod solver;
mod survey;
mod symbolic;
mod theory;
mod unit;
mod unwrapping;

pub use explanation::Explanation;
pub use unit::{Outcomes, panic_message};

use session::Session;
use stipula_ir::{Cause, FnId, FunctionProof, Proof, Unit, on_large_stack};
use symbolic::{Context, Debts, Plan, Sight};
use unit::Prover;

/// A fix of soundness raises this, which voids every proof lock.
pub const PROVER_VERSION: u32 = 2;

/// Changes with any change to the prover, which voids every cached proof.
pub const SOURCE_HASH: &str = env!("STIPULA_SOURCE_HASH");

/// Proves what it can of a unit. The result does not depend on how many threads did the work.
///
/// `known` has the proofs that need not be made again, by function; it may be empty.
pub fn prove(unit: &Unit, solvers: &solver::Solvers, known: Vec<Option<FunctionProof>>) -> Proof {
    Prover::new(unit, solvers, &known, None).prove(known)
}

/// The same, with the outcomes that a memory recalls. It is given the others to keep.
pub fn prove_with_memory(
    unit: &Unit,
    solvers: &solver::Solvers,
    known: Vec<Option<FunctionProof>>,
    memory: &dyn memory::Memory,
) -> Proof {
    Prover::new(unit, solvers, &known, Some(memory)).prove(known)
}

/// Each goal of a function's own checks. A check has one for each way in which it is reached.
pub fn explain(unit: &Unit, solvers: &solver::Solvers, function: FnId) -> Vec<Explanation> {
    on_large_stack(|| {
        let mut session = Prover::new(unit, solvers, &[], None).attempt_of(function).session;
        let mut goals = std::mem::take(&mut session.run.goals);
        goals.retain(|goal| goal.obligation.0 == function);
        goals.iter().map(|goal| Explanation::of(&mut session, goal)).collect()
    })
}

/// Whether a function's contract alone would allow an example of it to be false. Only the solver can tell.
pub fn example_is_loose(unit: &Unit, solvers: &solver::Solvers, example: FnId) -> bool {
    on_large_stack(|| {
        let plan = Plan { trusts_unchecked: true, sight: Sight::Contracts };
        let run =
            |context: Context| Session::new(Context { debts: &|_| Debts::new(), ..context }, plan, example, solvers);
        let answer = unit::surviving(|| Prover::new(unit, solvers, &[], None).with_context(run).prove_answers());
        matches!(answer, Ok(Err(Cause::NotImplied | Cause::Quantifiers)))
    })
}
