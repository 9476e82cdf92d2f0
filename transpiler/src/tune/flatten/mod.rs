//! Takes away what stands between a loop and its data: calls, borrows, records and the tests of tags that are known.
//! What is left is mostly scalar variables and elements of sequences, which both later passes and C compilers follow.

mod cache;
mod choices;
mod elements;
mod exits;
mod forward;
mod full;
mod inline;
mod lists;
mod mappings;
mod peel;
mod propagate;
mod split;
mod sweep;
mod thread;
mod unroll;
mod vecs;

pub use cache::cache_in_variables;
pub use choices::{forward_variants, join_assignments};
pub use elements::split_arrays;
pub use exits::{restore_heads, round};
pub use full::add_full_pieces;
pub use inline::Inliner;
pub use lists::expand_lists;
pub use mappings::{hoist_exits, is_mapping};
pub use peel::{peel_gathering_loops, write_round};
pub use propagate::propagate;
pub use sweep::sweep;
pub use unroll::{is_short, unroll_short_loops};
pub use vecs::expand_pushes;

use super::Tuner;
use super::analysis::size;
use crate::code::*;
use crate::tidy;

/// Each round exposes work for the next, and few routines need more.
const MOST_ROUNDS: usize = 5;

/// Repeats the passes that simplify, while they shrink the routine.
pub fn normalise(tuner: &Tuner, routine: &mut Routine) {
    let unit = tuner.program.unit;
    for round in 0..MOST_ROUNDS {
        let before = size(&routine.body);
        tuner.pass("forward", routine, &mut |routine| forward::forward_places(unit, routine));
        tuner.pass("sweep", routine, &mut |routine| sweep(unit, routine));
        tuner.pass("unroll", routine, &mut |routine| unroll::unroll_tiny_loops(unit, routine));
        tuner.pass("split", routine, &mut |routine| split::split_records(unit, routine));
        tuner.pass("propagate", routine, &mut |routine| propagate(unit, routine));
        tuner.pass("straighten", routine, &mut |routine| tidy::straighten(unit, tuner.calls, routine));
        tuner.pass("exits", routine, &mut |routine| exits::flatten_exits(unit, routine));
        tuner.pass("thread", routine, &mut |routine| thread::thread_jumps(unit, routine));
        tuner.pass("propagate", routine, &mut |routine| propagate(unit, routine));
        tuner.pass("sweep", routine, &mut |routine| sweep(unit, routine));
        tuner.pass("straighten", routine, &mut |routine| tidy::straighten(unit, tuner.calls, routine));
        if round > 0 && size(&routine.body) == before {
            break;
        }
    }
}
