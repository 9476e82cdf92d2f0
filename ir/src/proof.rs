//! What the prover found out about a unit.

use crate::{BigInt, CheckId, FnId, Label, Pos, Value, VarId};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Proof {
    /// One for each of `Unit::functions`.
    pub functions: Vec<FunctionProof>,
}

#[derive(Clone, Debug, Default)]
pub struct FunctionProof {
    /// One for each of `Function::checks`.
    pub verdicts: Vec<Verdict>,
    /// Loop invariants that were inferred, in the user's names, with their loop.
    pub inferred: Vec<(Pos, String)>,
    /// The loops that are proven to end.
    pub ending_loops: Vec<Label>,
    /// The least and greatest value that an integer variable is proven ever to hold, where its type allows more.
    pub ranges: BTreeMap<VarId, (BigInt, BigInt)>,
    /// `requires` that no input meets together.
    pub contradiction: Vec<CheckId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The only verdict that removes a check.
    Proven(Tier),
    Open(Box<Open>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Syntactic,
    Smt,
}

/// An obligation that is not proven.
#[derive(Clone, Debug, PartialEq)]
pub struct Open {
    pub cause: Cause,
    /// For an invariant: whether it is on entry, and not after a round, that it is unproven.
    pub on_entry: bool,
    /// What is probably missing, such as a loop's invariant or a callee's `ensures`, with its place.
    pub hints: Vec<(Pos, String)>,
    /// A `requires` with which the obligation has been proven.
    pub suggestion: Option<String>,
    /// Arguments with which the function has been run, and failed this check.
    pub counterexample: Option<Counterexample>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    /// The function that was run: the check's own, or a caller of it.
    pub function: FnId,
    pub args: Vec<Value>,
    /// If an argument has private fields: statements that make it by public calls, and then the call that fails.
    pub calls: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// A function's own `requires`, or the `ensures` of foreign code.
    Boundary,
    /// Tier 1 did not prove it, and the user turned the solver off.
    SolverOff,
    /// Tier 1 did not prove it, and there is no solver.
    SolverMissing,
    /// The solver died or gave no valid answer.
    SolverFailed(String),
    /// The prover has a bug, and stopped with this message.
    Internal(String),
    OutOfBudget,
    /// The solver found neither a proof nor a reason against one, since it ran out of instances of quantifiers.
    Quantifiers,
    /// It does not follow from what is known there.
    NotImplied,
    /// A call through the pointer that this text names, whose target is not known.
    UnknownTarget(String),
}

impl Verdict {
    pub fn open(cause: Cause) -> Verdict {
        let open = Open { cause, on_entry: false, hints: Vec::new(), suggestion: None, counterexample: None };
        Verdict::Open(Box::new(open))
    }

    pub fn is_proven(&self) -> bool {
        matches!(self, Verdict::Proven(_))
    }
}

impl Proof {
    pub fn verdict(&self, function: FnId, check: CheckId) -> &Verdict {
        &self.functions[function.0].verdicts[check.0]
    }
}
