//! Makes a routine read as a person would write it, now that the checks that shaped its lowering are gone.
//!
//! Afterwards a call may stand inside an expression, as a `SpecCall`. Unless [`Calls::is_total`] it has effects, and is
//! then only where C evaluates it once, and in an order that does not matter. So passes that rely on pure expressions
//! run before this one.

mod calls;
mod chains;
mod flow;
mod inline;
mod naming;
mod simplify;
mod usage;

pub use calls::{Calls, is_exposed_array};
pub use simplify::{is_selectable, select, simplify};
pub use usage::Usage;

use crate::routine::{Program, Routine, map_exprs};
use stipula_ir::Unit;

/// Each round exposes work for the next. What is left after these is rare, and only untidy.
const ROUNDS: usize = 3;

/// Gives what it knows of the calls that now stand in expressions.
pub fn tidy(program: &mut Program) -> Calls {
    let calls = Calls::of(program);
    for routine in program.routines.iter_mut().filter(|routine| !routine.body.is_empty()) {
        tidy_routine(program.unit, &calls, routine);
    }
    calls
}

fn tidy_routine(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    naming::mark_unwritten(unit, routine);
    for round in 0..ROUNDS {
        if round > 0 {
            calls.nest(unit, routine);
        }
        inline::inline(unit, calls, routine);
        map_exprs(&mut routine.body, &mut |expr| simplify(unit, expr));
        flow::straighten(unit, calls, routine);
    }
    naming::name_results(routine);
}

/// The last step: chains of choices become chains of `if`s, which are easier to read, and harder to rewrite.
pub fn spread(program: &mut Program) {
    for routine in &mut program.routines {
        chains::spread_choices(program.unit, routine);
        chains::flatten_chains(routine);
        chains::split_deep_expressions(program.unit, routine);
    }
}
