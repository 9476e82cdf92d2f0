//! Makes a routine read as a person would write it, now that the checks that shaped its lowering are gone.

mod calls;
mod chains;
mod flow;
mod inline;
mod naming;
mod simplify;
mod usage;

pub use calls::{Calls, is_exposed_array, nest_returned};
pub use flow::straighten;
pub use simplify::{is_selectable, select, simplify, simplify_node};
pub use usage::Usage;

use crate::code::*;

/// Each round exposes work for the next. What is left after these is rare, and only untidy.
const ROUNDS: usize = 2;

/// The first round, which leaves every expression pure.
pub fn settle(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    naming::mark_unwritten(unit, routine);
    round(unit, calls, routine);
}

/// The later rounds, which put calls into expressions.
pub fn nest(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    for _ in 0..ROUNDS {
        calls.nest(unit, routine);
        round(unit, calls, routine);
    }
    naming::name_results(routine);
}

fn round(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    inline::inline(unit, calls, routine);
    map_exprs(&mut routine.body, &mut |expr| simplify(unit, expr));
    straighten(unit, calls, routine);
}

/// The last step: chains of choices become chains of `if`s, which are easier to read, and harder to rewrite.
pub fn spread(unit: &Unit, routine: &mut Routine) {
    // A compiler vectorises one store of a choice, and not a choice of stores.
    if !matches!(routine.role, Role::Tuned(_)) {
        chains::spread_choices(unit, routine);
    }
    chains::flatten_chains(routine);
    chains::split_deep_expressions(unit, routine);
}
