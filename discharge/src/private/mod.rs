//! Infers invariants of private fields, and writes them into the unit.
//!
//! Open checks suggest candidates. All are assumed at each gate, and one that a gate may break is dropped, until none is.
//! Only tier 1 is asked, so the result is the same with any solver and with none, as a lock needs it to be.

mod candidates;
mod slots;
mod study;
mod trial;

pub use study::Study;

use crate::collections::{Map, Set};
use stipula_ir::{CheckKind, ClauseWriter, FnId, Function, Invariant, Kept, Unit, VarId, on_large_stack};
use trial::Trials;

/// For each of `Privacy::structs`.
pub type Invariants = Vec<Vec<Invariant>>;

/// Candidates, each by the index of its struct and its own.
type Chosen = Set<(usize, usize)>;

/// The statements that the gates may run in all, for finding which invariants are not needed.
const MAX_PRUNING: usize = 12_000;

/// `find` gives what [`Study::infer`] would.
pub fn add_invariants(unit: &mut Unit, find: impl FnOnce(&Study) -> Invariants + Send) {
    on_large_stack(|| {
        let Some(study) = Study::of(unit) else { return };
        let found = find(&study);
        if found.iter().any(|own| !own.is_empty()) {
            for (function, studied) in unit.functions.iter_mut().zip(&study.unit.functions) {
                function.kept.is_gate = studied.kept.is_gate;
            }
            write_clauses(unit, found, false);
        }
    });
}

fn write_clauses(unit: &mut Unit, invariants: Invariants, is_study: bool) {
    unit.privacy.structs.iter_mut().zip(invariants).for_each(|(own, invariants)| own.invariants = invariants);
    for id in unit.function_ids() {
        let (function, mut vars) = (&unit.functions[id.0], unit.functions[id.0].vars.clone());
        let kept = clauses(function, &mut ClauseWriter::new(unit, &mut vars), is_study);
        (unit.functions[id.0].kept, unit.functions[id.0].vars) = (kept, vars);
    }
}

fn clauses(function: &Function, writer: &mut ClauseWriter, is_study: bool) -> Kept {
    let mut kept = Kept { is_gate: function.kept.is_gate, ..Kept::default() };
    if kept.is_gate {
        for param in function.params.iter().map(|param| function.var(*param)) {
            kept.given.extend(writer.within(&param, true));
            kept.lent.extend(writer.within(&param, false));
        }
        kept.result = writer.within(&function.var(function.result), true);
    }
    if is_study && function.checks.iter().any(|check| matches!(check.kind, CheckKind::Assert | CheckKind::Panic)) {
        for var in (0..function.vars.len()).map(VarId).filter(|var| !function.vars[var.0].temporary) {
            kept.shown.extend(writer.within(&function.var(var), true).into_iter().map(|clause| (var, clause)));
        }
    }
    kept
}

impl Study {
    pub fn infer(&self) -> Invariants {
        let probe = candidates::probe(&Trials::new(self, &self.unit));
        let mut chosen: Chosen = Set::new();
        for (index, own) in probe.candidates.iter().enumerate() {
            chosen.extend((0..own.len()).map(|nth| (index, nth)));
        }
        if !chosen.is_empty() {
            let mut unit = self.unit.clone();
            write_clauses(&mut unit, probe.candidates.clone(), true);
            let trials = Trials::new(self, &unit);
            trials.keep_inductive(&mut chosen);
            let all = chosen.clone();
            let is_implied = |(index, nth): &(usize, usize)| {
                let (own, mut others) = (&probe.candidates[*index], all.range((*index, 0)..(index + 1, 0)));
                others.any(|other| other.1 != *nth && candidates::implies(&own[other.1], &own[*nth]))
            };
            chosen.retain(|candidate| !is_implied(candidate));
            chosen = self.needed(&trials, chosen, &probe);
        }
        let mut found = vec![Vec::new(); probe.candidates.len()];
        chosen.into_iter().for_each(|(index, nth)| found[index].push(probe.candidates[index][nth].clone()));
        found
    }

    /// Leaves out what proves no check, since each invariant costs a C caller a test. The last candidates go first.
    fn needed(&self, trials: &Trials, mut chosen: Chosen, probe: &candidates::Probe) -> Chosen {
        let readers = |index: usize| probe.open.keys().copied().filter(move |gate| self.touches(*gate, index));
        let structs: Set<usize> = chosen.iter().map(|candidate| candidate.0).collect();
        let gates: Set<FnId> = structs.iter().flat_map(|index| readers(*index)).collect();
        let open: Map<FnId, usize> = gates.iter().map(|gate| (*gate, trials.count_open(*gate, &chosen))).collect();
        let is_helped = |gate: &FnId| open[gate] < probe.open[gate];
        let mut left = MAX_PRUNING;
        for index in structs {
            let own = chosen.range((index, 0)..(index + 1, 0)).rev().copied().collect::<Vec<_>>();
            let (helped, writers): (Vec<FnId>, Vec<FnId>) =
                (readers(index).filter(is_helped).collect(), self.writers_that_touch(index).collect());
            let mut omit = |omitted: &[(usize, usize)]| {
                let fewer: Chosen = chosen.iter().copied().filter(|it| !omitted.contains(it)).collect();
                let mut affords = |gate: &FnId| left.checked_sub(self.size(*gate)).map(|rest| left = rest).is_some();
                let is_enough =
                    helped.iter().all(|gate| affords(gate) && trials.count_open(*gate, &fewer) <= open[gate])
                        && writers.iter().all(|gate| {
                            fewer.iter().all(|it| !self.writes(*gate, it.0))
                                || affords(gate) && trials.broken(*gate, &fewer).is_empty()
                        });
                if is_enough {
                    chosen = fewer;
                }
                is_enough
            };
            omit_by_halves(&own, &mut omit);
        }
        chosen
    }
}

fn omit_by_halves<T>(candidates: &[T], omit: &mut impl FnMut(&[T]) -> bool) {
    if !omit(candidates) && candidates.len() > 1 {
        let (first, second) = candidates.split_at(candidates.len() / 2);
        omit_by_halves(first, omit);
        omit_by_halves(second, omit);
    }
}
