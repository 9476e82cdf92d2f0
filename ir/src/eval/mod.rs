//! The one evaluator: it computes constants, runs examples and confirms counterexamples.
//!
//! Every check is on, and no premise is taken on trust. A run is bounded in steps, memory and depth, and the bounds
//! are counts, so that its result is the same on every machine.

mod cell;
mod datum;
mod expr;
pub mod float;
mod integer;
mod memory;
mod operator;
mod sandbox;
mod stmt;

pub use sandbox::{Held, Sandbox, Test};

use crate::{CheckId, Expr, FnId, Unit, Value, VarId, on_large_stack};
use datum::Datum;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The steps that a constant or an example may take. A step is about one operation.
pub const COMPILE_TIME_FUEL: u64 = 100_000_000;

/// The steps that [`constant`] may take.
const FOLDING_FUEL: u64 = 100_000;

/// The elements of arrays and `Vec`s that one run may make.
pub const MAX_ELEMENTS: usize = 1 << 23;

/// How deeply calls, statements and expressions may nest, all together.
pub const MAX_DEPTH: u32 = 20_000;

/// The depth that any thread has room for. A run that needs more starts again on a stack of its own.
const SHALLOW_DEPTH: u32 = 100;

/// Why a run gave no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// This check of this function failed.
    Trap(FnId, CheckId),
    /// It needs more steps, memory or depth than it may have.
    OutOfFuel,
    /// It needs a body that is not in the unit, a constant with no value, a volatile cell, or an unbounded quantifier in
    /// its own `requires`; or it met an operation whose premise does not hold.
    Unsupported,
}

/// Calls a function through its entry, with every check on, for at most `fuel` steps. As in the C, a clause that cannot
/// be checked is passed over.
pub fn call(unit: &Unit, function: FnId, args: &[Value], fuel: u64) -> Result<Value, Stop> {
    run(unit, fuel, |machine| {
        machine.reads_settings = true;
        let args = args.iter().map(|arg| machine.argument(arg)).collect();
        machine.call(function, args, stmt::Way::Outermost)
    })
}

/// The value of an expression that names no variable and no unknown constant, if it is defined and its premises hold.
pub fn constant(unit: &Unit, expr: &Expr) -> Option<Value> {
    run(unit, FOLDING_FUEL, |machine| machine.eval(expr)).ok()
}

/// Like [`constant`], for at most `fuel` steps, and with the settings of this build, such as `cfg!(debug_assertions)`.
pub fn constant_as_built(unit: &Unit, expr: &Expr, fuel: u64) -> Result<Value, Stop> {
    run(unit, fuel, |machine| {
        machine.reads_settings = true;
        machine.eval(expr)
    })
}

/// Like [`constant`], for an expression of `function`, whose quantifiers may then bind its variables.
pub fn constant_in(unit: &Unit, function: FnId, expr: &Expr) -> Option<Value> {
    let unknown = unit.functions[function.0].params.len();
    run(unit, FOLDING_FUEL, |machine| {
        machine.in_frame(function, vec![Datum::Unset; unknown], &|machine, _| machine.eval(expr))
    })
    .ok()
}

fn run<'u>(unit: &'u Unit, fuel: u64, work: impl Fn(&mut Machine<'u>) -> Run<Datum<'u>> + Sync) -> Result<Value, Stop> {
    let attempt = |depth: u32| {
        let mut machine = Machine::new(unit, fuel, depth);
        work(&mut machine).and_then(|datum| machine.export(&datum))
    };
    let outcome = match attempt(SHALLOW_DEPTH) {
        Err(Halt::TooDeep) => on_large_stack(|| attempt(MAX_DEPTH)),
        outcome => outcome,
    };
    Ok(outcome?)
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Stop {
        match halt {
            Halt::Trap(function, check) => Stop::Trap(function, check),
            Halt::Spent | Halt::TooDeep => Stop::OutOfFuel,
            Halt::Undefined | Halt::Unbounded | Halt::Stuck => Stop::Unsupported,
        }
    }
}

#[derive(Clone, Copy)]
enum Halt {
    Trap(FnId, CheckId),
    /// A guard failed, which fails the clause around it.
    Undefined,
    /// A quantifier has no bounds.
    Unbounded,
    Spent,
    TooDeep,
    /// There is no rule to go on by: a body that is not here, a broken premise, a value of the wrong type.
    Stuck,
}

type Run<T> = Result<T, Halt>;

struct Machine<'u> {
    unit: &'u Unit,
    budget: Budget,
    depth_left: u32,
    /// An unknown constant that has a value in this build may be read. Folding must not depend on one.
    reads_settings: bool,
    /// What the outermost call's arguments point to, then the variables of each call that is under way.
    slots: Vec<Datum<'u>>,
    frame: Frame<'u>,
    /// For each function that has been called, the parameters that it names under `old`.
    old_params: BTreeMap<FnId, Rc<[VarId]>>,
    /// The functions that a halt has left, innermost first.
    unwound: Vec<FnId>,
    /// Only a [`Sandbox`] has these two.
    tests: Option<Vec<Test>>,
    answers: Option<&'u BTreeMap<FnId, Value>>,
}

#[derive(Default)]
struct Frame<'u> {
    /// `None` outside any call.
    function: Option<FnId>,
    /// The slot of its first variable.
    base: usize,
    old: Vec<(VarId, Datum<'u>)>,
}

struct Budget {
    steps: u64,
    elements: usize,
}

impl Budget {
    fn spend(&mut self, steps: u64) -> Run<()> {
        self.steps = self.steps.checked_sub(steps).ok_or(Halt::Spent)?;
        Ok(())
    }

    /// Comes before the memory is taken. Copying an element is much less work than a step.
    fn allocate(&mut self, elements: usize) -> Run<()> {
        self.elements = self.elements.checked_sub(elements).ok_or(Halt::Spent)?;
        self.spend(elements as u64 / 4)
    }
}

impl<'u> Machine<'u> {
    fn new(unit: &'u Unit, fuel: u64, depth: u32) -> Machine<'u> {
        Machine {
            unit,
            budget: Budget { steps: fuel, elements: MAX_ELEMENTS },
            depth_left: depth,
            reads_settings: false,
            slots: Vec::new(),
            frame: Frame::default(),
            old_params: BTreeMap::new(),
            unwound: Vec::new(),
            tests: None,
            answers: None,
        }
    }

    /// Does `work` one level deeper. A value of a recursive type may be nested as deeply as a call.
    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(Halt::TooDeep)?;
        let outcome = work(self);
        self.depth_left += 1;
        outcome
    }

    /// Takes one step, one level deeper. The caller gives the level back.
    #[inline(always)]
    fn descend(&mut self) -> Run<()> {
        if self.depth_left == 0 {
            return Err(Halt::TooDeep);
        }
        if self.budget.steps == 0 {
            return Err(Halt::Spent);
        }
        self.depth_left -= 1;
        self.budget.steps -= 1;
        Ok(())
    }
}
