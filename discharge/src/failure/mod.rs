//! Says why an obligation is open: an input that fails it, what is probably missing, and a `requires` that would do.

mod counterexample;
mod inputs;
mod suggestion;

use crate::attempt::Attempt;
use crate::logic::Node;
use crate::symbolic::{Goal, Obligation, Origin};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::{Body, Cause, FnId, Open, Pos, Unit};

/// How many of one function's open obligations get a search for a counterexample and a suggestion.
const MAX_SEARCHED: usize = 16;
const MAX_HINTS: usize = 3;

/// Describes each open obligation. With `is_last`, no caller will prove them, so inputs that fail them are sought.
pub fn describe(unit: &Unit, function: FnId, attempt: &mut Attempt, is_last: bool) -> BTreeMap<Obligation, Open> {
    let (mut described, mut goals) = (BTreeMap::new(), Vec::new());
    for open in &attempt.open {
        described.entry(open.goal.obligation).or_insert_with(|| {
            goals.extend(open.goal.unknown_target.is_none().then(|| open.goal.clone()));
            let hints = if open.cause == Cause::OutOfBudget { Vec::new() } else { hints(unit, attempt, &open.goal) };
            Open {
                cause: open.cause.clone(),
                on_entry: open.goal.on_entry,
                hints,
                suggestion: None,
                counterexample: None,
            }
        });
    }
    goals.truncate(MAX_SEARCHED);
    if goals.is_empty() || !matches!(unit.functions[function.0].body, Body::Code(_)) {
        return described;
    }
    for obligation in goals.iter().map(|goal| goal.obligation) {
        let suggestion = suggestion::suggest(attempt, obligation).map(|requires| attempt.session.terms.show(requires));
        // A clause about a caller's parameters would mean nothing beside a callee's check.
        described
            .entry(obligation)
            .and_modify(|open| open.suggestion = suggestion.filter(|_| obligation.0 == function));
    }
    if is_last {
        for (obligation, counterexample) in counterexample::search(unit, function, &mut attempt.session, &goals) {
            described
                .entry(obligation)
                .and_modify(|open| (open.counterexample, open.hints) = (Some(counterexample), Vec::new()));
        }
    }
    described
}

/// Names the loops and calls that leave values in a goal unknown.
fn hints(unit: &Unit, attempt: &Attempt, goal: &Goal) -> Vec<(Pos, String)> {
    let (terms, run) = (&attempt.session.terms, &attempt.session.run);
    let last_branch = run.paths.decisions(Default::default(), goal.path).pop();
    let subject = last_branch.filter(|_| terms.as_bool(goal.claim).is_some()).unwrap_or(goal.claim);
    let mut unknowns: BTreeMap<Origin, BTreeSet<&str>> = BTreeMap::new();
    for part in terms.subterms(&[subject]) {
        if let (Some(origin), Node::Apply(symbol, _)) = (run.origins.get(&part), terms.node(part)) {
            let names = unknowns.entry(*origin).or_default();
            names.extend(run.named.contains(&part).then(|| terms.name(*symbol)));
        }
    }
    let hint = |(origin, names): (Origin, BTreeSet<&str>)| match origin {
        Origin::Loop(pos) if names.is_empty() => (pos, "this loop may need an `#[invariant]`".to_owned()),
        Origin::Loop(pos) => {
            let names: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
            (pos, format!("this loop may need an `#[invariant]` about {}", names.join(" and ")))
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
