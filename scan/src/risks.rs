//! What may go wrong in a call of each function, with all that it calls.
//!
//! The prover leaves a function's open checks to its callers as *debts*. A debt that a caller neither pays nor owes in turn
//! is *lost*: nobody further up can answer for it.

use crate::unseen::Unseen;
use crate::{counts, destructors};
use std::collections::{BTreeMap, BTreeSet};
use stipula_discharge::Outcomes;
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::tree::BodyId;
use stipula_frontend::types::Head;
use stipula_ir::{Access, Callee, Cause, CheckId, CheckKind, FnId, Graph, Pos, StmtKind, Unit, Verdict};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    Check(FnId, CheckId),
    /// A call, at this place, of a function that we cannot vouch for.
    Call(Pos, FnId),
    /// It may drop a value whose parts are out of view.
    Drop(FnId),
    /// The prover has not been asked.
    Unproven(FnId),
}

/// All that a call of a function may run.
pub fn call_graph(program: &Program, unseen: &BTreeMap<FnId, Unseen>) -> Graph {
    let (unit, pointed_to) = (&program.unit, program.unit.pointer_targets());
    let mut closures: BTreeMap<_, Vec<FnId>> = BTreeMap::new();
    for (id, instance) in unit.function_ids().zip(&program.instances) {
        if let (Code::Call(_), Access::Entry) = (instance.code, unit.functions[id.0].access)
            && let Head::Closure(BodyId::Code(def), _) = instance.args[0].head
        {
            closures.entry(def).or_default().push(id);
        }
    }
    let callees = |id: FnId| {
        let mut found = unit.functions[id.0].callees();
        found.extend(unseen.get(&id).iter().flat_map(|unseen| &unseen.runs));
        // A closure that gets out has no verdict of its own, so the function that wrote it answers for it.
        found.extend(program.instances[id.0].def().and_then(|def| closures.get(&def)).into_iter().flatten());
        unit.functions[id.0].visit(&mut |stmt| {
            if let StmtKind::Call { callee: Callee::Pointer(pointer, _), .. } = &stmt.kind {
                found.extend(pointed_to.iter().filter(|target| unit.functions[target.0].pointer_type() == pointer.ty));
            }
        });
        found
    };
    Graph::new(unit.function_ids().map(callees).collect())
}

/// The risks of each function that some roots reach.
pub type View = Vec<Option<Vec<Risk>>>;

pub struct Risks<'a> {
    pub unit: &'a Unit,
    pub graph: &'a Graph,
    pub outcomes: &'a Outcomes<'a>,
    unseen: &'a BTreeMap<FnId, Unseen>,
    /// Whatever a pointer that we know nothing of leads to is the caller's.
    trusts_pointers: bool,
    lost: Vec<BTreeSet<Risk>>,
    assumptions: Vec<BTreeSet<String>>,
}

impl<'a> Risks<'a> {
    pub fn new(
        program: &'a Program,
        graph: &'a Graph,
        unseen: &'a BTreeMap<FnId, Unseen>,
        outcomes: &'a Outcomes<'a>,
    ) -> Risks<'a> {
        let (unit, trusts_pointers) = (&program.unit, program.gaps.is_empty());
        let mut risks =
            Risks { unit, graph, outcomes, unseen, trusts_pointers, lost: Vec::new(), assumptions: Vec::new() };
        risks.lost = graph.gather(|id| {
            let drops = destructors::hidden_in(program, &unit.functions[id.0]).map(|_| Risk::Drop(id));
            risks.lost_in(id).into_iter().chain(drops).collect()
        });
        risks.assumptions = graph.gather(|id| risks.assumed_in(id));
        risks
    }

    fn lost_in(&self, id: FnId) -> Vec<Risk> {
        let function = &self.unit.functions[id.0];
        if let Some(unseen) = self.unseen.get(&id) {
            // Its direct callers name the place of the call.
            let is_named =
                self.graph.callers(id).iter().all(|caller| self.unit.functions[caller.0].callees().contains(&id));
            let own = unseen.doubt.iter().filter(|_| !is_named).map(|_| Risk::Call(function.pos, id));
            // It pays no debt of what it runs.
            let debts = unseen.runs.iter().flat_map(|callee| self.debts(*callee));
            return own.chain(debts.map(|(owner, check)| Risk::Check(owner, check))).collect();
        }
        let Some(outcome) = self.outcomes.of(id) else { return vec![Risk::Unproven(id)] };
        let open = (0..function.checks.len()).filter(|check| !outcome.proof.verdicts[*check].is_proven());
        let passed = self.graph.callees(id).iter().flat_map(|callee| self.debts(*callee));
        let unpaid =
            open.map(|check| (id, CheckId(check))).chain(passed.filter(|debt| !outcome.paid.contains_key(debt)));
        let mut lost: Vec<Risk> = unpaid
            .filter(|debt| !outcome.debts.contains(debt) && self.counts(*debt))
            .map(|(id, check)| Risk::Check(id, check))
            .collect();
        function.visit(&mut |stmt| {
            let is_doubted = |callee: &FnId| self.unseen.get(callee).is_some_and(|own| own.doubt.is_some());
            lost.extend(stmt.callee().filter(is_doubted).map(|callee| Risk::Call(stmt.pos, callee)));
        });
        lost
    }

    fn debts(&self, id: FnId) -> impl Iterator<Item = (FnId, CheckId)> {
        self.outcomes.of(id).into_iter().flat_map(|outcome| &outcome.debts).copied().filter(|debt| self.counts(*debt))
    }

    /// Whether an open check is a risk. The others are assumptions.
    fn counts(&self, (id, check): (FnId, CheckId)) -> bool {
        let info = &self.unit.functions[id.0].checks[check.0];
        info.kind != CheckKind::Requires && !info.is_given && !info.is_remote && self.pointer(id, check).is_none()
    }

    /// The pointer that a check is about, if the caller supplies it.
    fn pointer(&self, id: FnId, check: CheckId) -> Option<&str> {
        let Verdict::Open(open) = &self.outcomes.of(id)?.proof.verdicts[check.0] else { return None };
        let has_contracts =
            || self.graph.callees(id).iter().any(|callee| !self.unit.functions[callee.0].requires.is_empty());
        if let Cause::UnknownTarget(name) = &open.cause
            && self.trusts_pointers
            && !has_contracts()
        {
            Some(name)
        } else {
            None
        }
    }

    fn assumed_in(&self, id: FnId) -> Vec<String> {
        let mut found = self.unseen.get(&id).map(|own| own.assumptions.clone()).unwrap_or_default();
        let verdicts = self.outcomes.of(id).into_iter().flat_map(|outcome| &outcome.proof.verdicts);
        for (check, (info, verdict)) in self.unit.functions[id.0].checks.iter().zip(verdicts).enumerate() {
            found.extend(self.pointer(id, CheckId(check)).map(|name| format!("the caller's `{name}` does not panic")));
            found.extend((info.is_remote && !verdict.is_proven()).then(|| counts::ASSUMPTION.to_owned()));
        }
        found
    }

    /// For any arguments that meet its `requires`. Its own checks come first.
    pub fn of(&self, id: FnId) -> Vec<Risk> {
        let mut all: BTreeSet<Risk> = self.lost[id.0].clone();
        all.extend(self.debts(id).map(|(owner, check)| Risk::Check(owner, check)));
        all.extend(
            self.unseen
                .get(&id)
                .and_then(|own| own.doubt.as_ref())
                .map(|_| Risk::Call(self.unit.functions[id.0].pos, id)),
        );
        let mut all: Vec<Risk> = all.into_iter().collect();
        all.sort_by_key(|risk| !matches!(risk, Risk::Check(owner, _) if *owner == id));
        all
    }

    pub fn assumptions(&self, id: FnId) -> impl Iterator<Item = String> {
        let function = &self.unit.functions[id.0];
        let own =
            function.requires.iter().map(|check| format!("it is called with `{}`", function.checks[check.id.0].text));
        own.chain(self.assumptions[id.0].iter().cloned())
    }

    /// For each function that `roots` reach, its risks where the roots get any arguments, and the others only what their
    /// callers give them.
    pub fn below(&self, roots: &BTreeSet<FnId>) -> View {
        let reached = self.graph.reached_from(roots.iter().copied());
        let mut found: View = vec![None; reached.len()];
        let mut covered: Vec<BTreeSet<(FnId, CheckId)>> = vec![BTreeSet::new(); reached.len()];
        for id in self.graph.components().iter().flatten().rev().filter(|id| reached[id.0].is_some()) {
            let callers: Vec<FnId> =
                self.graph.callers(*id).iter().copied().filter(|own| reached[own.0].is_some()).collect();
            if !roots.contains(id) && !callers.iter().any(|caller| self.leans_on_a_guess(*caller)) {
                let is_met = |debt: &(FnId, CheckId), caller: &FnId| {
                    covered[caller.0].contains(debt)
                        || self.outcomes.of(*caller).is_some_and(|own| own.paid.contains_key(debt))
                };
                covered[id.0] =
                    self.debts(*id).filter(|debt| callers.iter().all(|caller| is_met(debt, caller))).collect();
            }
            let is_left = |risk: &Risk| {
                self.lost[id.0].contains(risk)
                    || !matches!(risk, Risk::Check(owner, check) if covered[id.0].contains(&(*owner, *check)))
            };
            found[id.0] = Some(self.of(*id).into_iter().filter(is_left).collect());
        }
        found
    }

    /// The prover goes on as if each clause held, but in a scanned crate nothing stops at one that does not.
    fn leans_on_a_guess(&self, id: FnId) -> bool {
        let is_clause = |risk: &Risk| matches!(risk, Risk::Check(owner, check) if !is_panic(self.unit, *owner, *check));
        self.of(id).iter().any(is_clause)
    }
}

/// Whether Rust itself panics where a check fails.
pub fn is_panic(unit: &Unit, function: FnId, check: CheckId) -> bool {
    use CheckKind::*;
    let info = &unit.functions[function.0].checks[check.0];
    matches!(info.kind, Assert | Bounds | Overflow | Division | Shift | Panic) && !info.is_given
}
