//! What follows from a unit and its verdicts. The policy and the report both read it, so they cannot disagree.

mod calls;
mod constants;
mod obligation;
mod promises;
mod shared;

pub use calls::{CallGraph, Target, takes_pointers_in};
pub use constants::Constants;
pub use obligation::Obligation;
pub use promises::Promise;

use crate::transpiler;
use std::cell::OnceCell;
use stipula_discharge::{cost, solver::Solvers};
use stipula_ir::*;

pub struct Analysis<'a> {
    pub unit: &'a Unit,
    pub proof: &'a Proof,
    /// One for each function.
    pub constants: Vec<Constants>,
    pub calls: CallGraph,
    /// The instances for all types that fall short of a promise, and are given up.
    pub unfit: Vec<FnId>,
    /// Of the functions whose steps have been counted.
    pub costs: cost::Costs,
    takes: OnceCell<Vec<std::collections::BTreeSet<shared::Which>>>,
    /// Finding these is a third of the work of emitting the C.
    heap_checks: OnceCell<Vec<Vec<CheckId>>>,
}

impl<'a> Analysis<'a> {
    pub fn new(unit: &'a Unit, proof: &'a Proof) -> Analysis<'a> {
        let constants: Vec<_> = unit.function_ids().map(|id| Constants::of(unit, proof, id)).collect();
        let calls = CallGraph::of(unit, proof, &constants);
        Analysis {
            unit,
            proof,
            constants,
            calls,
            unfit: Vec::new(),
            costs: cost::Costs::new(),
            takes: OnceCell::new(),
            heap_checks: OnceCell::new(),
        }
    }

    /// Bounds the steps of `all` functions, or of those with a `#[complexity]`.
    pub fn count_steps(&mut self, solvers: &Solvers, all: bool) {
        let mut wanted = self.subjects();
        wanted.retain(|id| all || !self.function(*id).annotations.complexity.is_empty());
        self.costs = cost::costs(self.unit, self.proof, solvers, &wanted);
    }

    /// Saves looking for checks that need the heap, where the C shows that there are none.
    pub fn learn_from(&self, c: &transpiler::Output) {
        if !c.allocates {
            self.heap_checks.get_or_init(|| vec![Vec::new(); self.unit.functions.len()]);
        }
    }

    fn heap_checks(&self, id: FnId) -> &[CheckId] {
        &self.heap_checks.get_or_init(|| transpiler::heap_checks(self.unit, self.proof))[id.0]
    }

    /// The functions that are judged and reported, in the order of the source.
    pub fn subjects(&self) -> Vec<FnId> {
        let mut subjects: Vec<_> =
            self.unit.function_ids().filter(|id| is_subject(self.function(*id)) && !self.unfit.contains(id)).collect();
        subjects.sort_by_key(|id| self.function(*id).pos);
        subjects
    }

    pub fn function(&self, id: FnId) -> &'a Function {
        &self.unit.functions[id.0]
    }

    /// Whether code outside the unit can call it, by name or through a pointer.
    pub fn has_entry(&self, id: FnId) -> bool {
        let function = self.function(id);
        let is_entry = function.access == Access::Entry && matches!(function.body, Body::Code(_));
        is_entry || self.calls.pointer_targets.contains(&id)
    }

    /// In the order of their ids. What no program can make fail is none.
    pub fn obligations(&self, id: FnId) -> Vec<Obligation<'a>> {
        let (unit, function, has_entry) = (self.unit, self.function(id), self.has_entry(id));
        let conditions = conditions(function);
        let described = function.checks.iter().zip(&self.proof.functions[id.0].verdicts).enumerate();
        let obligation = |(at, (info, verdict)): (usize, (&'a CheckInfo, &'a Verdict))| {
            let checkable = verdict.is_proven() || conditions[at].is_none_or(|clause| unit.is_checkable(clause));
            Obligation { unit, function: id, check: CheckId(at), info, verdict, checkable, has_entry }
        };
        described
            .map(obligation)
            .filter(|own| !own.info.is_given && (!own.info.is_remote || own.verdict.is_proven()))
            .collect()
    }
}

/// Twins, examples, the code of constants, the library's and other units' functions are not this unit's to answer for.
pub fn is_subject(function: &Function) -> bool {
    let is_withdrawn =
        function.annotations.is_optional && matches!(function.body, Body::Opaque(_)) && function.checks.is_empty();
    function.access != Access::Twin
        && !function.annotations.compile_time
        && !function.annotations.is_trusted
        && !is_withdrawn
        && !function.annotations.is_runtime
        && (!function.annotations.is_derived || function.checks.iter().any(|check| !check.is_given))
        && !matches!(function.body, Body::Imported { .. } | Body::Missing)
}

/// For each check that has code, what that code evaluates.
fn conditions(function: &Function) -> Vec<Option<&Expr>> {
    let mut checks: Vec<&Check> = function.requires.iter().chain(&function.ensures).collect();
    let mut conditions = vec![None; function.checks.len()];
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Check(check) => checks.push(check),
        StmtKind::Loop(repeat) => {
            checks.extend(&repeat.invariants);
            if let Some(Measure { value, non_negative, falls }) = &repeat.measure {
                (conditions[non_negative.0], conditions[falls.0]) = (Some(value), Some(value));
            }
        }
        _ => {}
    });
    checks.into_iter().for_each(|check| conditions[check.id.0] = Some(&check.condition));
    conditions
}
