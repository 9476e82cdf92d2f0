//! Proves a unit's functions, callees first, and settles the obligations that helpers leave to their callers.
//!
//! An *enclosed* function, all of whose calls are in view, passes what it cannot prove to its callers as *debts*. Each
//! caller proves them where it calls, passes them on if it is enclosed too, or leaves them *unpaid*. A debt that nobody
//! leaves unpaid holds in every execution.

use crate::attempt::Attempt;
use crate::session::Session;
use crate::solver::Solvers;
use crate::survey::Survey;
use crate::symbolic::{Context, Debts, Obligation, Plan};
use crate::{failure, parallel};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use stipula_ir::{
    Access, Body, Callee, Cause, CheckId, Counterexample, FnId, Function, FunctionProof, Proof, StmtKind, Tier, Unit,
    Verdict, on_large_stack,
};

/// What the proof of one function has found.
#[derive(Default)]
struct Outcome {
    proof: FunctionProof,
    debts: Debts,
    /// Its callees' debts that it has proven, and those that nobody can prove now.
    paid: BTreeMap<Obligation, Tier>,
    unpaid: BTreeMap<Obligation, Option<Counterexample>>,
}

pub struct Prover<'a> {
    unit: &'a Unit,
    solvers: &'a Solvers,
    survey: Survey,
    ending_specs: BTreeSet<FnId>,
    total_specs: BTreeSet<FnId>,
    outcomes: Vec<OnceLock<Outcome>>,
}

impl<'a> Prover<'a> {
    /// Settles which spec functions end, since any clause may use them.
    pub fn new(unit: &'a Unit, solvers: &'a Solvers, known: &[Option<FunctionProof>]) -> Prover<'a> {
        let outcomes = unit.functions.iter().map(|_| OnceLock::new()).collect();
        let mut prover = Prover {
            unit,
            solvers,
            survey: Survey::of(unit),
            ending_specs: BTreeSet::new(),
            total_specs: BTreeSet::new(),
            outcomes,
        };
        let is_spec = |id: &FnId| matches!(unit.functions[id.0].body, Body::Spec { .. });
        for component in prover.survey.components.clone().into_iter().filter(|component| component.iter().all(is_spec))
        {
            let unknown: Vec<FnId> =
                component.iter().copied().filter(|id| !matches!(known.get(id.0), Some(Some(_)))).collect();
            prover.prove_all(&unknown);
            let ends = |id: &FnId| {
                let Body::Spec { termination, .. } = &unit.functions[id.0].body else { return false };
                let proof =
                    known.get(id.0).and_then(Option::as_ref).unwrap_or_else(|| &prover.outcomes[id.0].wait().proof);
                !termination.is_empty() && termination.iter().all(|check| proof.verdicts[check.id.0].is_proven())
            };
            if component.iter().all(ends) {
                prover.settle_totality(&component);
                prover.ending_specs.extend(component);
            }
        }
        prover
    }

    /// Since a cycle of spec functions ends, each may assume that the calls which it makes in the cycle are defined.
    fn settle_totality(&mut self, cycle: &[FnId]) {
        self.total_specs.extend(cycle);
        let plan = Plan { trusts_unchecked: false, sees_through: false, sees_all: false };
        let is_total = |id: &FnId| {
            self.with_context(|context| Session::new(context, plan, *id, self.solvers)).prove_answers().is_ok()
        };
        if !on_large_stack(|| cycle.iter().all(is_total)) {
            self.total_specs.retain(|id| !cycle.contains(id));
        }
    }

    /// Proves the functions that are not `known`, and runs those others that this needs.
    pub fn prove(self, known: Vec<Option<FunctionProof>>) -> Proof {
        let unknown = self.unit.function_ids().filter(|id| !matches!(known.get(id.0), Some(Some(_))));
        self.prove_all(&self.with_debtors(unknown.collect(), true));
        let mut proof = self.settled();
        for (own, known) in proof.functions.iter_mut().zip(known) {
            if let Some(known) = known {
                *own = known;
            }
        }
        proof
    }

    /// The attempt by which a function is proven.
    pub fn attempt_of(&self, function: FnId) -> Attempt<'a> {
        let mut callees = self.with_debtors(vec![function], false);
        callees.retain(|callee| *callee != function);
        self.prove_all(&callees);
        self.with_context(|context| Attempt::best(context, function, self.solvers))
    }

    pub fn with_context<T>(&self, f: impl FnOnce(Context) -> T) -> T {
        f(Context {
            unit: self.unit,
            survey: &self.survey,
            ending_specs: &self.ending_specs,
            total_specs: &self.total_specs,
            debts: &|id| self.debts(id),
        })
    }

    /// Whether a function has debts is known once it has been proven, which began before any caller's proof did.
    fn debts(&self, function: FnId) -> Debts {
        if self.survey.traits(function).is_enclosed {
            self.outcomes[function.0].wait().debts.clone()
        } else {
            Debts::new()
        }
    }

    /// These functions and the enclosed ones that they reach, callees first. With `settles`, also the callers on whom
    /// the verdicts of the first ones depend.
    fn with_debtors(&self, mut pending: Vec<FnId>, settles: bool) -> Vec<FnId> {
        let (mut needed, is_enclosed) = (BTreeSet::new(), |id: &FnId| self.survey.traits(*id).is_enclosed);
        while let Some(id) = pending.pop() {
            if settles && is_enclosed(&id) && !needed.contains(&id) {
                pending.extend(&self.survey.traits(id).callers);
            }
            needed.insert(id);
        }
        pending.extend(&needed);
        let mut seen = BTreeSet::new();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(&self.survey.traits(id).callees);
                needed.extend(is_enclosed(&id).then_some(id));
            }
        }
        self.survey.components.iter().flatten().copied().filter(|id| needed.contains(id)).collect()
    }

    fn prove_all(&self, functions: &[FnId]) {
        if !functions.is_empty() {
            parallel::for_each(functions.len(), &|index| {
                _ = self.outcomes[functions[index].0].get_or_init(|| self.outcome(functions[index]))
            });
        }
    }

    fn outcome(&self, id: FnId) -> Outcome {
        let function = &self.unit.functions[id.0];
        if function.annotations.compile_time {
            return Outcome { proof: unproven(function, &Cause::NotImplied), ..Outcome::default() };
        }
        if function.access == Access::Twin || !matches!(function.body, Body::Code(_) | Body::Spec { .. }) {
            return self.given_up(id, &Cause::Boundary);
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| self.attempt(id)));
        outcome.unwrap_or_else(|_| self.given_up(id, &Cause::SolverFailed("the prover met an internal error".into())))
    }

    fn given_up(&self, id: FnId, cause: &Cause) -> Outcome {
        let debts = self.survey.traits(id).callees.iter().flat_map(|callee| self.debts(*callee));
        let unpaid = debts.map(|debt| (debt, None)).collect();
        Outcome { proof: unproven(&self.unit.functions[id.0], cause), unpaid, ..Outcome::default() }
    }

    fn attempt(&self, id: FnId) -> Outcome {
        let (function, traits) = (&self.unit.functions[id.0], self.survey.traits(id));
        let mut attempt = self.with_context(|context| Attempt::best(context, id, self.solvers));
        let mut outcome =
            Outcome { proof: unproven(function, &Cause::Boundary), paid: attempt.proven(), ..Outcome::default() };
        for check in owed_checks(function) {
            let tier = outcome.paid.remove(&(id, check)).unwrap_or(Tier::Syntactic);
            outcome.proof.verdicts[check.0] = Verdict::Proven(tier);
        }
        for (obligation, open) in failure::describe(self.unit, id, &mut attempt, !traits.is_enclosed) {
            if traits.is_enclosed {
                outcome.debts.insert(obligation);
            } else {
                outcome.unpaid.insert(obligation, open.counterexample.clone());
            }
            if obligation.0 == id {
                outcome.proof.verdicts[obligation.1.0] = Verdict::Open(Box::new(open));
            }
        }
        attempt.session.run.unpaid.iter().for_each(|debt| _ = outcome.unpaid.entry(*debt).or_default());
        let proof = &mut outcome.proof;
        proof.ending_loops = attempt.ending_loops(function, &proof.verdicts);
        (proof.inferred, proof.ranges) = (attempt.inferred(), attempt.ranges(function));
        proof.contradiction = attempt.contradiction();
        outcome
    }

    fn settled(self) -> Proof {
        let outcomes: Vec<Outcome> = self.outcomes.into_iter().map(|it| it.into_inner().unwrap_or_default()).collect();
        let mut functions: Vec<FunctionProof> = outcomes.iter().map(|outcome| outcome.proof.clone()).collect();
        let mut debts: BTreeMap<Obligation, Tier> =
            outcomes.iter().flat_map(|it| &it.debts).map(|debt| (*debt, Tier::Syntactic)).collect();
        for (obligation, tier) in outcomes.iter().flat_map(|outcome| &outcome.paid) {
            debts.entry(*obligation).and_modify(|highest| *highest = *tier.max(highest));
        }
        for ((function, check), counterexample) in outcomes.into_iter().flat_map(|outcome| outcome.unpaid) {
            debts.remove(&(function, check));
            if let Verdict::Open(open) = &mut functions[function.0].verdicts[check.0] {
                open.counterexample = open.counterexample.take().or(counterexample);
            }
        }
        for ((function, check), tier) in debts {
            functions[function.0].verdicts[check.0] = Verdict::Proven(tier);
        }
        Proof { functions }
    }
}

fn unproven(function: &Function, cause: &Cause) -> FunctionProof {
    let mut verdicts = vec![Verdict::open(cause.clone()); function.checks.len()];
    function.requires.iter().for_each(|check| verdicts[check.id.0] = Verdict::open(Cause::Boundary));
    FunctionProof { verdicts, ..FunctionProof::default() }
}

/// The checks that a run of the function makes goals of, wherever it reaches them.
fn owed_checks(function: &Function) -> Vec<CheckId> {
    let mut checks: Vec<CheckId> = match &function.body {
        Body::Spec { termination, .. } => termination.iter().map(|check| check.id).collect(),
        _ => function.ensures.iter().map(|check| check.id).collect(),
    };
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Check(check) => checks.push(check.id),
        StmtKind::Call { callee: Callee::Pointer(_, check), .. } => checks.push(*check),
        StmtKind::Loop(repeat) => {
            checks.extend(repeat.invariants.iter().map(|check| check.id));
            checks.extend(repeat.measure.iter().flat_map(|measure| [measure.non_negative, measure.falls]));
        }
        _ => {}
    });
    checks
}
