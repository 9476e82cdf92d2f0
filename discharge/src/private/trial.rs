//! Runs gates with some candidates assumed, and finds which of those they may break. This is trusted.

use super::{Chosen, Study};
use crate::collections::{Map, Set};
use crate::infer::{Need, takes_no_aims, with_inference};
use crate::session::Session;
use crate::solver::{SolverOptions, Solvers};
use crate::symbolic::{Context, Debts, Duty, Goal, Plan, Sight};
use crate::unit::surviving;
use stipula_ir::{Body, CheckKind, FnId, Unit};

/// A gate that runs more statements, with its helpers', is taken to break every invariant that it could.
const MAX_SIZE: usize = 12_000;
/// How many statements one gate may run in all its trials, and the least and the most trials that it has.
const MAX_RUN: (usize, usize, usize) = (20_000, 3, 40);
/// The work of tier 1 in one trial.
const MAX_WORK: u64 = 400_000;
/// How many claims of one duty the invariants of loops are aimed at.
const MAX_AIMS: usize = 12;

pub struct Trials<'a> {
    pub study: &'a Study,
    unit: &'a Unit,
    solvers: Solvers,
    /// Those that reach no recursive one.
    plain_specs: Set<FnId>,
}

impl<'a> Trials<'a> {
    /// `unit` is the study's, with the clauses of all candidates.
    pub fn new(study: &'a Study, unit: &'a Unit) -> Trials<'a> {
        let graph = &study.survey.references;
        let recursive = graph.gather(|id| if graph.is_recursive(id) { vec![()] } else { Vec::new() });
        let is_plain = |id: &FnId| matches!(unit.functions[id.0].body, Body::Spec { .. }) && recursive[id.0].is_empty();
        let solvers = Solvers::new(SolverOptions { enabled: false, program: None, budget_ms: 0, cache: None });
        Trials { study, unit, solvers, plain_specs: unit.function_ids().filter(is_plain).collect() }
    }

    /// `None` if the gate is too large, or the prover has failed on it.
    pub fn run<T>(&self, gate: FnId, chosen: &Chosen, job: impl FnOnce(&mut Session) -> T) -> Option<T> {
        let context = Context {
            unit: self.unit,
            survey: &self.study.survey,
            ending_specs: &Set::new(),
            total_specs: &Set::new(),
            meaningful_specs: &self.plain_specs,
            debts: &|_| Debts::new(),
            counts_work: false,
            candidates: Some(chosen),
        };
        let plan = Plan { trusts_unchecked: false, sight: Sight::All };
        let work = || Session::new(context, plan, gate, &self.solvers).within(MAX_WORK, job);
        (self.study.size(gate) <= MAX_SIZE).then(|| surviving(work).ok())?
    }

    /// Drops candidates until no gate breaks one. The gates that are given no struct drop most, so they come first.
    pub fn keep_inductive(&self, chosen: &mut Chosen) {
        let study = self.study;
        let rank = |gate: FnId| (!self.unit.functions[gate.0].kept.given.is_empty(), study.size(gate), gate);
        let mut pending: Set<_> = study.gates.iter().copied().map(rank).collect();
        let mut trials = Map::<FnId, usize>::new();
        while let Some((_, size, gate)) = pending.pop_first() {
            let count = trials.get_or_default(gate);
            *count += 1;
            let is_spent = *count > (MAX_RUN.0 / size.max(1)).clamp(MAX_RUN.1, MAX_RUN.2);
            let broken = if is_spent { self.at_stake(gate, chosen) } else { self.broken(gate, chosen) };
            chosen.retain(|candidate| !broken.contains(candidate));
            for index in broken.iter().map(|candidate| candidate.0).collect::<Set<_>>() {
                pending.extend(study.writers_that_touch(index).map(rank));
            }
        }
    }

    fn at_stake(&self, gate: FnId, chosen: &Chosen) -> Chosen {
        chosen.iter().copied().filter(|candidate| self.study.writes(gate, candidate.0)).collect()
    }

    pub fn broken(&self, gate: FnId, chosen: &Chosen) -> Chosen {
        let at_stake = self.at_stake(gate, chosen);
        let unmet = |session: &mut Session| {
            if self.study.may_run_unchecked(gate) && self.relies_on_checks(gate, session) {
                return at_stake.clone();
            }
            let mut duties = std::mem::take(&mut session.run.duties);
            duties.iter_mut().for_each(|duty| duty.claims.retain(|(candidate, _)| at_stake.contains(candidate)));
            with_inference(session, |session| meet(session, &mut duties));
            duties.iter().flat_map(|duty| &duty.claims).map(|(candidate, _)| *candidate).collect()
        };
        if at_stake.is_empty() { at_stake } else { self.run(gate, chosen, unmet).unwrap_or(at_stake) }
    }

    /// Whether a check may fail that Rust would not make by itself.
    fn relies_on_checks(&self, gate: FnId, session: &mut Session) -> bool {
        let is_ours = |Goal { obligation: (owner, check), .. }: &Goal| {
            let kind = self.unit.functions[owner.0].checks[check.0].kind;
            !matches!(kind, CheckKind::Bounds | CheckKind::Division | CheckKind::Panic)
        };
        !self.unit.functions[gate.0].requires.is_empty() || self.open_goals(gate, session).iter().any(is_ours)
    }

    /// The goals of the gate and its helpers that tier 1 leaves open.
    pub fn open_goals(&self, gate: FnId, session: &mut Session) -> Vec<Goal> {
        let mut goals = std::mem::take(&mut session.run.goals);
        goals.retain(|Goal { obligation: (owner, check), .. }| {
            let function = &self.unit.functions[owner.0];
            (*owner == gate || !function.kept.is_gate) && !function.checks[check.0].is_remote
        });
        with_inference(session, |session| {
            goals.retain(|goal| !session.follows_at(goal.path, goal.claim));
            goals.iter().map(|goal| Need { path: goal.path, claim: goal.claim }).collect()
        });
        goals
    }

    /// Candidates that no value meets would prove everything, and are no help.
    pub fn count_open(&self, gate: FnId, chosen: &Chosen) -> usize {
        let count = |session: &mut Session| {
            let never = session.terms.bool(false);
            (!session.follows_at(session.run.start, never)).then(|| self.open_goals(gate, session).len())
        };
        self.run(gate, chosen, count).flatten().unwrap_or(usize::MAX)
    }
}

/// Removes the claims that hold, and gives something to aim at for each duty that is left.
fn meet(session: &mut Session, duties: &mut Vec<Duty>) -> Vec<Need> {
    // Where no invariant is aimed at them, a candidate's first failure is all that matters. Its later claims stay.
    let (mut failed, is_aimless) = (Chosen::new(), takes_no_aims(session));
    duties.retain_mut(|Duty { path, excuse, claims }| {
        let asked: Vec<_> = claims.extract_if(.., |(candidate, _)| !failed.contains(candidate)).collect();
        if asked.is_empty() {
            return !claims.is_empty();
        }
        if session.terms.as_bool(*excuse).is_none() && session.follows_at(*path, *excuse) {
            return false;
        }
        let goals: Vec<_> = asked.iter().map(|(_, claim)| session.terms.or([*excuse, *claim])).collect();
        for (claim, _) in asked.into_iter().zip(session.which_follow(*path, &goals)).filter(|(_, holds)| !holds) {
            failed.extend(is_aimless.then_some(claim.0));
            claims.push(claim);
        }
        !claims.is_empty()
    });
    let mut needs = Vec::new();
    for Duty { path, excuse, claims } in duties.iter() {
        let aims = claims.iter().map(|(_, claim)| *claim).take(MAX_AIMS);
        let aims = session.terms.as_bool(*excuse).is_none().then_some(*excuse).into_iter().chain(aims);
        needs.extend(aims.map(|claim| Need { path: *path, claim }));
    }
    needs
}
