//! Verdicts that outlive a run: the proof lock, which is committed, and the cache of whole functions, which is not.
//!
//! Both are keyed by fingerprints, so an entry is used only while all that it rests on is as it was.

mod cache;
mod encode;
mod fingerprint;
mod lock;

pub use lock::Lock;

use crate::analysis::is_subject;
use cache::FunctionCache;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, FnId, FunctionProof, Proof, Unit, Verdict};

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
    let fingerprints = fingerprint::fingerprints(unit, solvers.options.enabled);
    let (locked, warning) = match lock.map(|path| Lock::read(path)?.proofs(unit, &fingerprints)).transpose() {
        Ok(locked) => (locked.unwrap_or_default(), None),
        Err(problem) => (BTreeMap::new(), Some(ignored(unit, &problem))),
    };
    let cache = FunctionCache::new(unit, solvers, &fingerprints);
    // A solver may have more to say of what a lock leaves open: a counterexample, or a proof with a larger budget.
    let settles =
        |id: FnId| locked.get(&id).filter(|it| lock::is_whole(unit, id, it) || solvers.availability().is_err());
    let known: Vec<_> = unit.function_ids().map(|id| settles(id).cloned().or_else(|| cache.read(id))).collect();
    let fresh: Vec<_> = unit.function_ids().filter(|id| known[id.0].is_none()).collect();
    let disturbances = solvers.disturbances();
    let mut proof = stipula_discharge::prove(unit, solvers, known);
    // A solver that was killed, or died, might answer another time.
    if solvers.disturbances() == disturbances {
        fresh.iter().for_each(|id| cache.write(*id, &proof.functions[id.0]));
    }
    locked.iter().for_each(|(id, locked)| overlay(&mut proof.functions[id.0], locked));
    Proven { proof, locked: locked.into_keys().collect(), warning }
}

fn ignored(unit: &Unit, problem: &str) -> Diagnostic {
    Diagnostic::warning("bad-lock", unit.pos, format!("`{}` is ignored: {problem}", crate::environment::LOCK_FILE))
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
    let fingerprints = fingerprint::fingerprints(unit, true);
    let kept = |id: &FnId| is_subject(&unit.functions[id.0]) && proof.functions[id.0].contradiction.is_empty();
    Lock::of(unit, unit.function_ids().filter(kept).map(|id| (id, fingerprints[id.0].as_str(), &proof.functions[id.0])))
}
