//! Says why an obligation is open: an input that fails it, what is probably missing, and a `requires` that would do.

mod counterexample;
mod inputs;
mod script;
mod sequences;
mod shrink;
mod suggestion;

pub use counterexample::Search;
pub use sequences::{Found, confirm, is_possible};

use crate::attempt::{Attempt, OpenGoal};
use crate::collections::{Map, Set};
use crate::logic::Node;
use crate::symbolic::{Context, Goal, Obligation, Origin};
use stipula_ir::{Body, Cause, CheckKind, FnId, Open, Pos, Unit};

/// For how many of one function's open obligations a `requires` is sought.
const MAX_SUGGESTED: usize = 16;
const MAX_HINTS: usize = 3;

/// Describes each open obligation. An input on which a helper fails does not count: its callers may never pass it.
pub fn describe(context: Context, function: FnId, attempt: &mut Attempt) -> Map<Obligation, Open> {
    let (unit, with_inputs, mut described) = (context.unit, !context.is_helper(function), Map::new());
    for OpenGoal { goal, cause, .. } in &attempt.open {
        described.get_or_insert_with(goal.obligation, |_| {
            let counterexample = attempt.refuted.get(&goal.obligation).filter(|_| with_inputs);
            let counterexample = counterexample.map(|found| counterexample::smallest(unit, goal.obligation, found));
            let wants_hints = counterexample.is_none() && *cause != Cause::OutOfBudget;
            let hints = if wants_hints { hints(unit, attempt, goal) } else { Vec::new() };
            Open { cause: cause.clone(), on_entry: goal.on_entry, hints, suggestion: None, counterexample }
        });
    }
    // A helper's check is open because a caller may not meet what it needs.
    if attempt.session.decider.solvers.verdicts_only || !with_inputs {
        return described;
    }
    // A clause about a caller's parameters would mean nothing beside a callee's check.
    let has_code = matches!(unit.functions[function.0].body, Body::Code(_));
    let mut advisor = suggestion::Advisor::new(context, function);
    for (obligation, open) in described.iter_mut().filter(|it| has_code && it.0.0 == function).take(MAX_SUGGESTED) {
        // A clause that was not fully tried may be true, and then a `requires` would only say it again.
        let kind = unit.functions[function.0].checks[obligation.1.0].kind;
        if matches!(open.cause, Cause::NotImplied | Cause::Quantifiers)
            || !matches!(kind, CheckKind::Ensures | CheckKind::Assert | CheckKind::Invariant)
        {
            open.suggestion = advisor.suggest(attempt, *obligation, open);
        }
    }
    described
}

/// Names the loops and calls that leave values in a goal unknown.
fn hints(unit: &Unit, attempt: &Attempt, goal: &Goal) -> Vec<(Pos, String)> {
    let (terms, run) = (&attempt.session.terms, &attempt.session.run);
    let last_branch = run.paths.last_decisions(goal.path, 1).pop();
    let subject = last_branch.filter(|_| terms.as_bool(goal.claim).is_some()).unwrap_or(goal.claim);
    let mut unknowns: Map<Origin, Set<&str>> = Map::new();
    for part in terms.subterms(&[subject]) {
        if let (Some(origin), Node::Apply(symbol, _)) = (run.origins.get(&part), terms.node(part)) {
            let names = unknowns.get_or_default(*origin);
            names.extend(run.named.contains(&part).then(|| terms.name(*symbol)));
        }
    }
    let hint = |(origin, names): (Origin, Set<&str>)| match origin {
        Origin::Loop(pos) if names.is_empty() => (pos, "this loop may need an `#[invariant]`".to_owned()),
        Origin::Loop(pos) => {
            let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
            (pos, format!("this loop may need an `#[invariant]` about {}", names.join(" and ")))
        }
        Origin::Cell(pos) => (pos, "this may give any value; keep it in a variable, and test that".to_owned()),
        Origin::Call(pos, Some(callee)) if unit.functions[callee.0].annotations.is_runtime => {
            (pos, "this may give any value, but for the invariants of a shared one".to_owned())
        }
        Origin::Call(pos, Some(callee)) => {
            let name = unit.functions[callee.0].path.last().map_or("", |segment| &segment.name);
            (pos, format!("`{name}` may need an `#[ensures]` that says more of what it returns or changes"))
        }
        Origin::Call(pos, None) => {
            (pos, "nothing is known of what this call through a pointer returns or changes".to_owned())
        }
    };
    unknowns.into_iter().rev().take(MAX_HINTS).map(hint).collect()
}
