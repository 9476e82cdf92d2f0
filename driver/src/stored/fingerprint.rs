//! A function's fingerprint: the SHA-256 of all that its verdicts rest on.
//!
//! That is what its own IR means, with the types and constants in it; likewise every function that it reaches, by a
//! call, a pointer or a clause; for an enclosed function the fingerprints of its callers, with which of their calls
//! lead to it; the pointer width; and the prover's version.

use super::encode::Encoded;
use crate::digest::sha256;
use std::collections::BTreeMap;
use stipula_ir::{Body, FnId, Function, Graph, Unit};

/// One for each function.
pub fn fingerprints(unit: &Unit, encoded: &[Encoded], imports_are_verified: bool) -> Vec<String> {
    let mut closed = with_callees(&own_digests(unit, encoded, |it| it.meaning.clone(), imports_are_verified), encoded);
    let references = unit.reference_graph();
    let callers = unit.enclosing_callers(&references, false);
    for id in references.components().iter().flatten().rev().filter(|id| !callers[id.0].is_empty()) {
        let calls = |caller: &FnId| {
            let sites = encoded[caller.0].references.iter().enumerate().filter(|(_, callee)| *callee == id);
            sites.fold(closed[caller.0].clone(), |text, (at, _)| format!("{text}@{at}"))
        };
        let mut calls: Vec<String> = callers[id.0].iter().map(calls).collect();
        calls.sort();
        closed[id.0] = sha256(format!("{} called by {}", closed[id.0], calls.join(" ")).as_bytes());
    }
    closed
}

/// What `digest` takes of each function.
///
/// `imports_are_verified`: the solver is on, so the other units would not have built with a clause that is neither
/// proven nor checked. Without that, no stored verdict that may rest on one is found.
pub fn own_digests(
    unit: &Unit,
    encoded: &[Encoded],
    digest: fn(&Encoded) -> String,
    imports_are_verified: bool,
) -> Vec<String> {
    let mark = |function: &Function| if !imports_are_verified && is_taken_on_trust(unit, function) { "?" } else { "" };
    encoded.iter().zip(&unit.functions).map(|(it, function)| digest(it) + mark(function)).collect()
}

/// Whether a function of another unit promises what only a proof there can make true. Its body is in no fingerprint here.
fn is_taken_on_trust(unit: &Unit, function: &Function) -> bool {
    matches!(function.body, Body::Imported { .. })
        && function.ensures.iter().any(|check| !unit.is_checkable(&check.condition))
}

/// Hashes into each function's hash those of all that it reaches, in time linear in the graph.
///
/// A cycle is numbered from any one member, so a member is told by its number even where two have the same code.
pub fn with_callees(own: &[String], encoded: &[Encoded]) -> Vec<String> {
    let graph = Graph::new(encoded.iter().map(|it| it.references.iter().copied().collect()).collect());
    let mut closed = vec![String::new(); own.len()];
    for component in graph.components() {
        let first = *component.iter().min_by_key(|id| &own[id.0]).expect("a component has a member");
        let (mut members, mut numbers, mut text) = (vec![first], BTreeMap::from([(first, 0)]), String::new());
        for at in 0..component.len() {
            let member = members[at];
            text = text + ";" + &own[member.0];
            for callee in &encoded[member.0].references {
                if graph.leads_back(member, *callee) {
                    let number = *numbers.entry(*callee).or_insert(members.len());
                    members.extend((number == members.len()).then_some(*callee));
                    text += &format!(" #{number}");
                } else {
                    text = text + " " + &closed[callee.0];
                }
            }
        }
        let whole = sha256(text.as_bytes());
        for (id, number) in numbers {
            closed[id.0] = if number == 0 { whole.clone() } else { sha256(format!("{whole}#{number}").as_bytes()) };
        }
    }
    closed
}
