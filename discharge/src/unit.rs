//! Proves a unit's functions, callees first, and settles the obligations that helpers leave to their callers.
//!
//! An *enclosed* function, all of whose calls are in view, passes what it cannot prove to its callers as *debts*. Each
//! caller proves them where it calls, passes them on if it is enclosed too, or leaves them *unpaid*. A debt holds in
//! every execution once each chain of callers has proven it.

use crate::attempt::Attempt;
use crate::collections::{Map, Set, Sorting};
use crate::memory::{Memory, Outcome, View};
use crate::session::Session;
use crate::solver::Solvers;
use crate::survey::Survey;
use crate::symbolic::{Context, Debts, Obligation, Plan, Sight};
use crate::{failure, parallel};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use stipula_ir::{Access, Body, Cause, FnId, Function, FunctionProof, Proof, Tier, Unit, Verdict, on_large_stack};

pub struct Prover<'a> {
    unit: &'a Unit,
    solvers: &'a Solvers,
    /// It is set aside once the solver has failed on a spec function, since any outcome may rest on that.
    memory: Option<&'a dyn Memory>,
    is_disturbed: AtomicBool,
    survey: Survey,
    ending_specs: Set<FnId>,
    total_specs: Set<FnId>,
    meaningful_specs: Set<FnId>,
    outcomes: Vec<OnceLock<Outcome>>,
}

impl<'a> Prover<'a> {
    /// Settles which spec functions end, since any clause may use them.
    pub fn new(
        unit: &'a Unit,
        solvers: &'a Solvers,
        known: &[Option<FunctionProof>],
        memory: Option<&'a dyn Memory>,
    ) -> Prover<'a> {
        Prover::surveyed(unit, Survey::of(unit, false), solvers, known, memory)
    }

    fn surveyed(
        unit: &'a Unit,
        survey: Survey,
        solvers: &'a Solvers,
        known: &[Option<FunctionProof>],
        memory: Option<&'a dyn Memory>,
    ) -> Prover<'a> {
        let outcomes = unit.functions.iter().map(|_| OnceLock::new()).collect();
        let mut prover = Prover {
            unit,
            solvers,
            memory,
            is_disturbed: AtomicBool::new(false),
            survey,
            ending_specs: Set::new(),
            total_specs: Set::new(),
            meaningful_specs: Set::new(),
            outcomes,
        };
        let is_spec = |id: &FnId| matches!(unit.functions[id.0].body, Body::Spec { .. });
        for component in
            prover.survey.references.components().to_vec().into_iter().filter(|component| component.iter().all(is_spec))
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
                prover.ending_specs.extend(component.clone());
            }
            prover.settle_meaning(&component);
            prover.memory = prover.memory.filter(|_| !prover.is_disturbed.load(Ordering::Relaxed));
        }
        prover
    }

    fn settle_meaning(&mut self, cycle: &[FnId]) {
        let graph = &self.survey.references;
        let is_settled = |id: &FnId| {
            let is_spec = matches!(self.unit.functions[id.0].body, Body::Spec { .. });
            !is_spec || self.meaningful_specs.contains(id) || cycle.contains(id) && self.ending_specs.contains(id)
        };
        if cycle.iter().all(|id| graph.callees(*id).iter().all(is_settled)) {
            self.meaningful_specs.extend(cycle.to_vec());
        }
    }

    /// Since a cycle of spec functions ends, each may assume that the calls which it makes in the cycle are defined.
    fn settle_totality(&mut self, cycle: &[FnId]) {
        self.total_specs.extend(cycle.to_vec());
        let plan = Plan { trusts_unchecked: false, sight: Sight::Contracts };
        let is_total = |id: &FnId| {
            let answer = self.with_context(|context| Session::new(context, plan, *id, self.solvers)).prove_answers();
            self.is_disturbed.fetch_or(matches!(answer, Err(Cause::SolverFailed(_))), Ordering::Relaxed);
            answer.is_ok()
        };
        if on_large_stack(|| surviving(|| cycle.iter().all(is_total))) != Ok(true) {
            self.total_specs.retain(|id| !cycle.contains(id));
        }
    }

    /// Proves the functions that are not `known`, and runs those others that this needs.
    pub fn prove(mut self, known: Vec<Option<FunctionProof>>) -> Proof {
        let unknown = self.unit.function_ids().filter(|id| !matches!(known.get(id.0), Some(Some(_))));
        self.prove_all(&self.with_debtors(unknown.collect(), true));
        let mut proof = self.settled();
        for (own, known) in proof.functions.iter_mut().zip(known) {
            if let Some(known) = known {
                *own = known;
            }
        }
        failure::confirm(self.unit, &self.survey.references, &mut proof, !self.solvers.verdicts_only, self.memory);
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
            meaningful_specs: &self.meaningful_specs,
            debts: &|id| self.debts(id),
            counts_work: false,
            candidates: None,
        })
    }

    /// Whether a function has debts is known once it has been proven, which began before any caller's proof did.
    fn debts(&self, function: FnId) -> Debts {
        if self.survey.summary(function).is_enclosed() {
            self.outcomes[function.0].wait().debts.clone()
        } else {
            Debts::new()
        }
    }

    /// These functions and the enclosed ones that they reach, callees first. With `settles`, also the callers on whom
    /// the verdicts of the first ones depend.
    fn with_debtors(&self, mut pending: Vec<FnId>, settles: bool) -> Vec<FnId> {
        let (mut needed, is_enclosed) = (Set::new(), |id: &FnId| self.survey.summary(*id).is_enclosed());
        while let Some(id) = pending.pop() {
            if settles && is_enclosed(&id) && !needed.contains(&id) {
                pending.extend(&self.survey.summary(id).enclosing_callers);
            }
            needed.insert(id);
        }
        pending.extend(&needed);
        let mut seen = Set::new();
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(&self.survey.summary(id).callees);
                needed.extend(is_enclosed(&id).then_some(id));
            }
        }
        self.survey.references.components().iter().flatten().copied().filter(|id| needed.contains(id)).collect()
    }

    fn prove_all(&self, functions: &[FnId]) {
        if !functions.is_empty() {
            parallel::for_each(functions.len(), &|index| self.prove_one(functions[index]));
        }
    }

    fn prove_one(&self, id: FnId) {
        self.outcomes[id.0].get_or_init(|| self.outcome(id));
    }

    fn outcome(&self, id: FnId) -> Outcome {
        let function = &self.unit.functions[id.0];
        let given_up = |cause: Cause| Outcome { proof: unproven(function, &cause), ..Outcome::default() };
        let has_body = matches!(function.body, Body::Code(_) | Body::Spec { .. });
        if function.annotations.compile_time {
            given_up(Cause::NotImplied)
        } else if function.annotations.is_trusted
            || function.access == Access::Twin
            || !has_body && function.requires.is_empty()
        {
            given_up(Cause::Boundary)
        } else {
            surviving(|| self.recall_or_attempt(id)).unwrap_or_else(given_up)
        }
    }

    fn recall_or_attempt(&self, id: FnId) -> Outcome {
        let memory = self.memory.map(|memory| (memory, self.with_context(|context| View::of(context, id))));
        if let Some(outcome) = memory.as_ref().and_then(|(memory, view)| memory.recall(view)) {
            return outcome;
        }
        let mut attempt = self.with_context(|context| Attempt::best(context, id, self.solvers));
        let (outcome, is_disturbed) = (self.conclude(id, &mut attempt), attempt.session.decider.is_disturbed);
        self.is_disturbed.fetch_or(is_disturbed, Ordering::Relaxed);
        if let Some((memory, view)) = memory.filter(|_| !is_disturbed) {
            let reach = self.with_context(|context| view.reach(context, &attempt));
            memory.keep(&view, reach, &outcome);
        }
        outcome
    }

    fn conclude(&self, id: FnId, attempt: &mut Attempt) -> Outcome {
        let (function, is_enclosed) = (&self.unit.functions[id.0], self.survey.summary(id).is_enclosed());
        let unaccounted = match function.body {
            Body::Code(_) | Body::Spec { .. } => Cause::Internal("this check was neither reached nor ruled out".into()),
            _ => Cause::Boundary,
        };
        let mut outcome = Outcome { proof: unproven(function, &unaccounted), ..Outcome::default() };
        let idle = attempt.idle_requires().into_iter().map(|check| ((id, check), Tier::Syntactic));
        for (obligation, tier) in idle.chain(attempt.proven()) {
            if obligation.0 == id {
                outcome.proof.verdicts[obligation.1.0] = Verdict::Proven(tier);
            } else {
                outcome.paid.insert(obligation, tier);
            }
        }
        for (obligation, open) in self.with_context(|context| failure::describe(context, id, attempt)) {
            if is_enclosed && !attempt.session.run.unpaid.contains(&obligation) {
                outcome.debts.insert(obligation);
            }
            if obligation.0 == id {
                outcome.proof.verdicts[obligation.1.0] = Verdict::Open(Box::new(open));
            } else {
                outcome.refuted.extend(open.counterexample.map(|found| (obligation, found)));
            }
        }
        let proof = &mut outcome.proof;
        proof.ending_loops = attempt.ending_loops(function, &proof.verdicts);
        (proof.inferred, proof.ranges) = (attempt.inferred(), attempt.ranges(function));
        proof.contradiction = attempt.contradiction();
        outcome
    }

    fn settled(&mut self) -> Proof {
        let outcomes: Vec<Outcome> = self.outcomes.iter_mut().map(|it| it.take().unwrap_or_default()).collect();
        let mut functions: Vec<FunctionProof> = outcomes.iter().map(|outcome| outcome.proof.clone()).collect();
        // For each function, those of its debts that hold at all its calls. Callers come first.
        let mut covered: Vec<Map<Obligation, Tier>> = vec![Map::new(); outcomes.len()];
        for id in self.survey.references.components().iter().flatten().rev() {
            let callers = &self.survey.summary(*id).enclosing_callers;
            let at_every_call = |debt: &Obligation| {
                let at = |caller: &FnId| outcomes[caller.0].paid.get(debt).or(covered[caller.0].get(debt)).copied();
                Some((*debt, callers.iter().map(at).collect::<Option<Vec<Tier>>>()?.into_iter().max()?))
            };
            covered[id.0] = outcomes[id.0].debts.iter().filter_map(at_every_call).collect();
            for ((_, check), tier) in covered[id.0].iter().filter(|((owner, _), _)| owner == id) {
                functions[id.0].verdicts[check.0] = Verdict::Proven(*tier);
            }
        }
        // A helper's check is best shown by a caller that can be given those values, and does not say that it panics.
        let mut refuted: Vec<_> = outcomes.into_iter().flat_map(|outcome| outcome.refuted).collect();
        refuted.order_by(|(_, found)| {
            let is_possible = failure::is_possible(self.unit, &self.survey.references, found.function);
            (!is_possible, self.unit.functions[found.function.0].documents_panics())
        });
        for ((function, check), counterexample) in refuted {
            if let Verdict::Open(open) = &mut functions[function.0].verdicts[check.0] {
                open.counterexample.get_or_insert(counterexample);
            }
        }
        Proof { functions }
    }
}

/// The outcomes of a unit's functions, as far as they have been asked for. Here entries leave debts too, which nothing
/// settles: they tell whether one caller can make a check fail, and never that it may be removed.
pub struct Outcomes<'a>(Prover<'a>);

impl<'a> Outcomes<'a> {
    pub fn new(unit: &'a Unit, solvers: &'a Solvers, memory: Option<&'a dyn Memory>) -> Outcomes<'a> {
        Outcomes(Prover::surveyed(unit, Survey::of(unit, true), solvers, &[], memory))
    }

    /// `progress` hears how many functions are done, of how many.
    pub fn prove(&self, functions: Vec<FnId>, progress: &(dyn Fn(usize, usize) + Sync)) {
        let (functions, done) = (self.0.with_debtors(functions, false), AtomicUsize::new(0));
        parallel::for_each(functions.len(), &|index| {
            self.0.prove_one(functions[index]);
            progress(done.fetch_add(1, Ordering::Relaxed) + 1, functions.len());
        });
    }

    pub fn of(&self, function: FnId) -> Option<&Outcome> {
        self.0.outcomes[function.0].get()
    }
}

/// Does `work`. A panic in it is a bug of ours, which must cost proofs and not the build.
pub fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, Cause> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Cause::Internal(panic_message(&*panic)))
}

pub fn panic_message(panic: &dyn std::any::Any) -> String {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    message.unwrap_or("a panic").to_owned()
}

fn unproven(function: &Function, cause: &Cause) -> FunctionProof {
    let mut verdicts = vec![Verdict::open(cause.clone()); function.checks.len()];
    function.requires.iter().for_each(|check| verdicts[check.id.0] = Verdict::open(Cause::Boundary));
    let given = verdicts.iter_mut().zip(&function.checks).filter(|(_, info)| info.is_given);
    given.for_each(|(verdict, _)| *verdict = Verdict::Proven(Tier::Syntactic));
    FunctionProof { verdicts, ..FunctionProof::default() }
}
