//! A function's fingerprint: the SHA-256 of all that its verdicts rest on.
//!
//! That is its own IR, with the types and constants in it; likewise every function that it reaches, by a call, a
//! pointer or a clause; for an internal function the fingerprints of its callers, since the prover may use what they
//! pass; the pointer width; and the prover's version. Positions, comments and the order of items are no part of it.

use super::encode::Encoder;
use crate::digest::sha256;
use std::collections::BTreeSet;
use stipula_ir::{Access, Body, FnId, Function, Unit, components};

/// One for each function. `imports_are_verified`: the solver is on, so the other units would not have built with a clause
/// that is neither proven nor checked. Without that, no stored verdict that may rest on one is found.
pub fn fingerprints(unit: &Unit, imports_are_verified: bool) -> Vec<String> {
    let mut encoder = Encoder::new(unit);
    let (mut own, references): (Vec<_>, Vec<_>) = unit.function_ids().map(|id| encoder.function(id)).unzip();
    for (hash, function) in own.iter_mut().zip(&unit.functions) {
        if !imports_are_verified && is_taken_on_trust(unit, function) {
            *hash = sha256(format!("not verified: {hash}").as_bytes());
        }
    }
    let with_callees = close(&own, &references);
    let mut callers = vec![Vec::new(); own.len()];
    for caller in unit.function_ids().filter(|id| !unit.functions[id.0].annotations.compile_time) {
        let internal = references[caller.0].iter().filter(|id| is_internal_code(&unit.functions[id.0]));
        internal.for_each(|callee| callers[callee.0].push(caller));
    }
    callers.iter_mut().for_each(|callers| callers.sort_by_key(|id| &with_callees[id.0]));
    close(&with_callees, &callers)
}

/// Whether a function of another unit promises what only a proof there can make true. Its body is in no fingerprint here.
fn is_taken_on_trust(unit: &Unit, function: &Function) -> bool {
    matches!(function.body, Body::Imported { .. })
        && function.ensures.iter().any(|check| !unit.is_checkable(&check.condition))
}

fn is_internal_code(function: &Function) -> bool {
    function.access == Access::Internal && matches!(function.body, Body::Code(_))
}

/// Hashes into each node's hash those of all the nodes that it reaches, in time linear in the graph.
fn close(own: &[String], edges: &[Vec<FnId>]) -> Vec<String> {
    let sets: Vec<BTreeSet<FnId>> = edges.iter().map(|targets| targets.iter().copied().collect()).collect();
    let mut closed = own.to_vec();
    for component in components(&sets) {
        if matches!(component[..], [only] if edges[only.0].is_empty()) {
            continue;
        }
        // Within the component, `closed` still holds the nodes' own hashes.
        let with_edges = |id: &FnId| edges[id.0].iter().fold(own[id.0].clone(), |text, next| text + &closed[next.0]);
        let mut members: Vec<String> = component.iter().map(with_edges).collect();
        members.sort();
        let whole = members.join(" ");
        let whole = if component.len() == 1 { whole } else { sha256(whole.as_bytes()) };
        component.iter().for_each(|id| closed[id.0] = sha256(format!("{}:{whole}", own[id.0]).as_bytes()));
    }
    closed
}
