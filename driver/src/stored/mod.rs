//! Verdicts that outlive a run: the proof lock, which is committed, and the cache of whole functions, which is not.
//!
//! Both are keyed by fingerprints, so an entry is used only while all that it rests on is as it was.

mod aliases;
mod cache;
mod encode;
mod fingerprint;
mod invariants;
mod keys;
mod lock;

pub use invariants::add_invariants;
pub use lock::Lock;

use crate::analysis::is_subject;
use crate::environment::LOCK_FILE;
use cache::FunctionCache;
use fingerprint::fingerprints;
use std::collections::BTreeSet;
use std::path::Path;
use stipula_discharge::Outcomes;
use stipula_discharge::solver::Solvers;
use stipula_ir::{Cause, Diagnostic, FnId, FunctionProof, Proof, Unit, Verdict};

pub(crate) struct Proven {
    pub proof: Proof,
    /// The functions with verdicts from the lock.
    pub locked: BTreeSet<FnId>,
    pub warning: Option<Diagnostic>,
}

/// Proves what neither the lock at `lock`, if there is one, nor the cache already knows.
pub(crate) fn prove(unit: &Unit, solvers: &Solvers, lock: Option<&Path>) -> Proven {
    let lock = lock.filter(|path| path.exists());
    if lock.is_none() && solvers.options.cache.is_none() {
        let proof = stipula_discharge::prove(unit, solvers, Vec::new());
        return Proven { proof, locked: BTreeSet::new(), warning: None };
    }
    let (encoded, is_verified) = (encode::encode(unit), solvers.options.enabled);
    let open = |path: &Path| {
        let lock = Lock::read(path)?;
        Ok((lock.proofs(unit, &encoded, &fingerprints(unit, &encoded, is_verified))?, lock))
    };
    let ((locked, lock), warning) = match lock.map(open).transpose() {
        Ok(opened) => (opened.unwrap_or_default(), None),
        Err(problem) => (Default::default(), Some(ignored(unit, problem))),
    };
    // A solver may have more to say of what a lock leaves open: a counterexample, or a proof with a larger budget.
    let settles =
        |id: FnId| locked.get(&id).filter(|it| lock::is_whole(unit, id, it) || solvers.availability().is_err());
    let known = unit.function_ids().map(|id| settles(id).cloned()).collect();
    let mut proof = match solvers.options.cache {
        Some(_) => {
            stipula_discharge::prove_with_memory(unit, solvers, known, &FunctionCache::new(unit, solvers, &encoded))
        }
        None => stipula_discharge::prove(unit, solvers, known),
    };
    locked.iter().for_each(|(id, locked)| overlay(&mut proof.functions[id.0], locked));
    let warning = warning.or_else(|| lapsed(unit, &lock, &proof));
    Proven { proof, locked: locked.into_keys().collect(), warning }
}

/// Runs `work` with a prover that uses the cache.
pub fn with_outcomes<T>(unit: &Unit, solvers: &Solvers, work: impl FnOnce(&Outcomes) -> T) -> T {
    let encoded = encode::encode(unit);
    let cache = solvers.options.cache.as_ref().map(|_| FunctionCache::new(unit, solvers, &encoded));
    work(&Outcomes::new(unit, solvers, cache.as_ref().map(|cache| cache as _)))
}

/// Says why a lock is of no use, to a build that has no solver for a function that it names.
fn lapsed(unit: &Unit, lock: &Lock, proof: &Proof) -> Option<Diagnostic> {
    let wants_solver = |verdict: &Verdict| matches!(verdict, Verdict::Open(open) if matches!(open.cause, Cause::SolverOff | Cause::SolverMissing));
    let lapse = lock.lapse()?;
    let is_needed = |id: FnId| lock.names(unit, id) && proof.functions[id.0].verdicts.iter().any(wants_solver);
    unit.function_ids().any(is_needed).then(|| {
        Diagnostic::warning("stale-lock", unit.pos, format!("`{LOCK_FILE}` is stale: {lapse}"))
            .note("its entries have lapsed, so the unit is proven as if there were no lock")
            .help("renew it, for every pointer width in it, with one `cargo stipula lock`")
    })
}

fn ignored(unit: &Unit, problem: String) -> Diagnostic {
    Diagnostic::warning("bad-lock", unit.pos, format!("`{LOCK_FILE}` is ignored: {problem}"))
        .note("the unit is proven as if there were no lock")
        .help("write it again with `cargo stipula lock`")
}

/// Adds all that a lock proves. Both are true of the same code, so they can be mixed.
fn overlay(proof: &mut FunctionProof, locked: &FunctionProof) {
    for (verdict, locked) in proof.verdicts.iter_mut().zip(&locked.verdicts) {
        if let Verdict::Proven(_) = locked {
            *verdict = locked.clone();
        }
    }
    proof.ending_loops.extend(&locked.ending_loops);
    proof.ending_loops.sort();
    proof.ending_loops.dedup();
    proof.ranges.extend(locked.ranges.clone());
}

/// The lock that holds a unit's proofs. A function with `requires` that nothing meets is left out, to keep its warning.
pub(crate) fn record(unit: &Unit, proof: &Proof) -> Lock {
    let encoded = encode::encode(unit);
    let keys = fingerprints(unit, &encoded, true);
    let kept = |id: &FnId| is_subject(&unit.functions[id.0]) && proof.functions[id.0].contradiction.is_empty();
    let entry = |id: FnId| (id, keys[id.0].as_str(), lock::in_key_order(&proof.functions[id.0], &encoded[id.0]));
    Lock::of(unit, unit.function_ids().filter(kept).map(entry))
}
