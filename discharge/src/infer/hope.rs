//! Tells the goals that an invariant could settle from those that none can.
//!
//! Every invariant holds on entry. So if a goal may fail while each loop's variables are as they were then, no invariant
//! rules that out. Most open checks of a helper are of this kind: they rest on what its callers pass.

use super::Need;
use crate::logic::Term;
use crate::session::Session;

/// For each goal, whether an invariant could help it. The answers prove nothing.
pub fn could_be_helped(session: &mut Session, goals: &[Need]) -> Vec<bool> {
    let mut established = Vec::new();
    for (index, repeat) in session.run.loops.iter().enumerate() {
        let as_on_entry: Vec<Term> = repeat.variables.iter().map(|it| session.terms.eq(it.head, it.entry)).collect();
        established.push(session.run.paths.set_invariants(index, as_on_entry));
    }
    let has_hope = |goal: &Need| session.follows_at(goal.path, goal.claim) || !session.decider.has_seen_failure();
    let answers = goals.iter().map(has_hope).collect();
    for (index, invariants) in established.into_iter().enumerate() {
        session.run.paths.set_invariants(index, invariants);
    }
    answers
}
