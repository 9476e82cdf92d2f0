//! The one evaluator: it computes constants, runs examples and confirms counterexamples.

use crate::{CheckId, Expr, FnId, Unit, Value};

/// Why a run gave no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// This check of this function failed.
    Trap(FnId, CheckId),
    OutOfFuel,
    /// It needs foreign code, another unit's body, or an unbounded quantifier.
    Unsupported,
}

/// Calls a function through its entry, with every check on, for at most `fuel` steps.
pub fn call(_unit: &Unit, _function: FnId, _args: &[Value], _fuel: u64) -> Result<Value, Stop> {
    Err(Stop::Unsupported)
}

/// The value of an expression that names no variable, if it is defined and its premises hold.
pub fn constant(_unit: &Unit, _expr: &Expr) -> Option<Value> {
    None
}
