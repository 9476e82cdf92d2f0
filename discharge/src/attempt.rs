//! Proves the goals of one function, with the cheapest means first.

use crate::budget::{Budget, MAX_SMALL};
use crate::collections::{Map, Set, hash_of};
use crate::factoring;
use crate::failure::{Found, Search};
use crate::infer::{Effort, Inference, Need, Pass, could_be_helped};
use crate::logic::Term;
use crate::session::Session;
use crate::solver::Solvers;
use crate::symbolic::{Context, Goal, Obligation, Plan, Sight};
use stipula_ir::{Cause, CheckId, CheckKind, Expr, ExprKind, FnId, Function, Tier};

/// How often inference starts again from what it has found, at one effort.
const MAX_PASSES: usize = 4;
/// A run with more terms than this is too dear to infer for twice.
const LARGE: usize = 10_000;
/// The share of the budget, in percent, with which several goals are first put to the solver.
const FIRST_SHARE: u32 = 20;

/// One run of a function, with how far its goals have got.
pub struct Attempt<'a> {
    pub session: Session<'a>,
    pub inference: Inference,
    /// The goals that are not proven.
    pub open: Vec<OpenGoal>,
    /// Obligations that the function has been seen to fail.
    pub refuted: Found,
    pub budget: Budget,
    pub sight: Sight,
    /// What it suggests depends on the function's callers.
    pub has_asked_callers: bool,
    /// What it leaves open, its callers will try.
    is_helper: bool,
    /// The highest tier that a goal of each obligation has needed.
    tiers: Map<Obligation, Tier>,
}

pub struct OpenGoal {
    pub goal: Goal,
    pub cause: Cause,
    /// No invariant could settle it.
    is_beyond_inference: bool,
    /// A hash of the facts with which it was last put to tier 1, to the solver briefly, and to the solver.
    tried: [Option<u64>; 3],
}

impl OpenGoal {
    fn need(&self) -> Need {
        Need { path: self.goal.path, claim: self.goal.claim }
    }
}

impl<'a> Attempt<'a> {
    /// Callees are first known mostly by their contracts. Only while that leaves a goal open are more seen through.
    pub fn best(context: Context, function: FnId, solvers: &'a Solvers) -> Attempt<'a> {
        let begin = |sight: Sight, proven: Map<Obligation, Tier>| {
            let plan = Plan { trusts_unchecked: solvers.options.enabled, sight };
            let mut attempt =
                Attempt::new(context, function, Session::new(context, plan, function, solvers), sight, proven);
            attempt.begin();
            attempt
        };
        let mut attempt = begin(Sight::Near, Map::new());
        while let Some(sight) = attempt.session.run.wider_sight {
            if attempt.session.run.is_specified && sight == Sight::All {
                attempt.use_theory();
                attempt.ask_solver();
                // A callee's loops would add many guesses to what its contract says already.
                if attempt.session.run.size <= LARGE && attempt.has_open_claim(context) {
                    attempt.learn(Pass::Narrow);
                    attempt.learn_with_solver();
                }
            }
            if attempt.open.is_empty() {
                break;
            }
            let was_disturbed = attempt.session.decider.is_disturbed;
            attempt = begin(sight, attempt.proven());
            attempt.session.decider.is_disturbed |= was_disturbed;
        }
        attempt.finish(context, function, Search::new(context.unit, function, &attempt.session));
        attempt
    }

    fn new(
        context: Context,
        function: FnId,
        session: Session<'a>,
        sight: Sight,
        proven: Map<Obligation, Tier>,
    ) -> Attempt<'a> {
        let goals = session.run.goals.iter().filter(|goal| !proven.contains_key(&goal.obligation));
        let open = |goal: &Goal| OpenGoal {
            goal: goal.clone(),
            cause: Cause::NotImplied,
            is_beyond_inference: false,
            tried: [None; 3],
        };
        let open = goals.map(open).collect();
        let budget = Budget::new(&session, session.run.goals.iter().any(|goal| is_claim(context, goal.obligation)));
        Attempt {
            open,
            session,
            inference: Inference::default(),
            refuted: Found::new(),
            budget,
            sight,
            has_asked_callers: false,
            is_helper: context.is_helper(function),
            tiers: proven,
        }
    }

    /// The obligations that are proven: each has a goal or a record that it is not reached, and no goal that is open.
    pub fn proven(&self) -> Map<Obligation, Tier> {
        let run = &self.session.run;
        let mut proven: Map<Obligation, Tier> = run.unreached.iter().map(|it| (*it, Tier::Syntactic)).collect();
        proven.extend(self.tiers.clone());
        self.open.iter().map(|open| &open.goal.obligation).chain(&run.unpaid).for_each(|it| _ = proven.remove(it));
        proven
    }

    /// The `requires` that hold for every input.
    pub fn idle_requires(&mut self) -> Vec<CheckId> {
        let (clauses, path) = (self.session.run.requires.clone(), self.session.run.before_requires);
        clauses.into_iter().filter(|(_, claim)| self.session.follows_at(path, *claim)).map(|(id, _)| id).collect()
    }

    fn begin(&mut self) {
        self.ask_tier1();
        if self.session.run.multiplies {
            self.factor();
        }
        // What is inferred would be lost to the next attempt.
        if self.session.run.size > LARGE && self.session.run.wider_sight.is_some() {
            return;
        }
        // Where the author has written the proof, what tier 1 leaves is more likely hard than in want of an invariant.
        let run = &self.session.run;
        let is_written_out = run.is_specified && run.loops.iter().all(|it| it.is_annotated || !it.is_own);
        if is_written_out {
            self.ask_solver();
        }
        // Of any other function, the invariants also lead to the `requires` that are suggested.
        if self.is_helper && self.session.run.theory.laws.is_empty() {
            self.narrow_inference();
            if self.open.iter().any(|open| open.is_beyond_inference) {
                self.budget.leave_to_callers();
            }
        }
        self.infer(Effort::Quick);
        if is_written_out {
            self.ask_solver();
        }
    }

    fn use_theory(&mut self) {
        if !self.hopeful().is_empty() {
            self.session.use_theory();
            self.ask_tier1();
        }
    }

    fn unwrap(&mut self) {
        if !self.needs().is_empty() && !self.session.run.loops.is_empty() {
            self.budget.inference(&mut self.session, |session| {
                session.unwrap_loops();
                self.open.iter_mut().for_each(|it| it.goal.claim = session.unwrapped(it.goal.path, it.goal.claim));
            });
        }
    }

    /// Infers from the goals.
    fn learn(&mut self, pass: Pass) {
        let needs = self.needs();
        if !needs.is_empty() && !self.session.run.loops.is_empty() {
            self.budget.inference(&mut self.session, |session| self.inference.learn(session, &needs, pass));
            self.ask_tier1();
            self.infer(Effort::Deep);
        }
    }

    fn learn_with_solver(&mut self) {
        for _ in 0..MAX_PASSES {
            let needs = self.needs();
            let learn = |session: &mut Session| {
                session.decider.availability().is_ok() && self.inference.learn_with_solver(session, &needs)
            };
            if !self.budget.inference(&mut self.session, learn) {
                return;
            }
            self.ask_tier1();
        }
    }

    fn factor(&mut self) {
        for OpenGoal { goal, .. } in &mut self.open {
            let facts = self.session.facts(goal.path);
            for lemma in factoring::lemmas(&mut self.session.terms, &facts, goal.claim) {
                goal.path = self.session.run.paths.assume(goal.path, lemma);
            }
        }
        self.ask_tier1();
    }

    /// A failing input is cheaper to find than a proof is to give up on, so the search for one comes in between.
    fn finish(&mut self, context: Context, function: FnId, mut search: Search) {
        self.refuted = search.try_edges(&self.hopeful());
        if !self.has_open_claim(context) && !has_specification(&context.unit.functions[function.0]) {
            self.budget.become_plain(&self.session);
        }
        self.use_theory();
        self.narrow_inference();
        self.infer(Effort::Deep);
        // Its callers will run a helper that leaves them a debt, and infer again with all that they know.
        if self.is_helper && !self.budget.is_generous && self.needs().len() < self.open.len() {
            self.budget.end_inference();
        }
        if self.budget.is_generous {
            self.unwrap();
            for pass in [Pass::Narrow, Pass::Plain, Pass::Wide] {
                self.learn(pass);
                self.learn_with_solver();
            }
        } else {
            self.learn(Pass::Brief);
        }
        if !self.has_open_claim(context) {
            self.budget.lose_patience(&self.session);
        }
        self.ask_solver();
        // In a long function, a model of the state inside a loop says little of the inputs that lead there. A helper's
        // inputs are never shown.
        let is_deep = self.session.run.size > MAX_SMALL && !self.session.run.loops.is_empty();
        let is_idle = !self.budget.is_generous && (is_deep || self.is_helper);
        let goals = if is_idle { Vec::new() } else { self.hopeful() };
        self.budget.begin_stage(&mut self.session);
        self.refuted = search.try_models(&mut self.session, &goals);
        if self.advance(Effort::Rare) && self.advance(Effort::Rare) {
            self.infer(Effort::Quick);
        }
        self.ask_solver();
        if self.advance(Effort::Solver) {
            self.infer(Effort::Deep);
            self.ask_solver();
        }
    }

    fn has_open_claim(&self, context: Context) -> bool {
        self.hopeful().iter().any(|goal| is_claim(context, goal.obligation))
    }

    /// The open goals that may yet be proven.
    fn hopeful(&self) -> Vec<Goal> {
        self.open.iter().map(|open| &open.goal).filter(|goal| self.is_hopeful(goal)).cloned().collect()
    }

    fn is_hopeful(&self, goal: &Goal) -> bool {
        goal.unknown_target.is_none() && !self.refuted.contains_key(&goal.obligation)
    }

    fn infer(&mut self, effort: Effort) {
        for _ in 0..MAX_PASSES {
            if !self.advance(effort) {
                return;
            }
        }
    }

    fn needs(&self) -> Vec<Need> {
        let open = self.open.iter().filter(|open| !open.is_beyond_inference && self.is_hopeful(&open.goal));
        open.map(OpenGoal::need).collect()
    }

    /// Inference is spent in vain on most open checks of plain code.
    fn narrow_inference(&mut self) {
        if !self.budget.is_generous && !self.session.run.loops.is_empty() {
            let needs: Vec<Need> = self.open.iter().map(OpenGoal::need).collect();
            let answers = self.budget.inference(&mut self.session, |session| could_be_helped(session, &needs));
            self.open.iter_mut().zip(answers).for_each(|(open, has_hope)| open.is_beyond_inference = !has_hope);
        }
    }

    fn advance(&mut self, effort: Effort) -> bool {
        let needs = self.needs();
        let advance = |session: &mut Session| {
            let has_means = effort != Effort::Solver || session.decider.availability().is_ok();
            has_means
                && !needs.is_empty()
                && !session.run.loops.is_empty()
                && self.inference.advance(session, &needs, effort)
        };
        let has_advanced = self.budget.inference(&mut self.session, advance);
        if has_advanced {
            self.ask_tier1();
        }
        has_advanced
    }

    fn ask_tier1(&mut self) {
        let tier = if self.inference.used_solver() || self.session.run.theory.used_solver {
            Tier::Smt
        } else {
            Tier::Syntactic
        };
        self.settle(0, tier, &mut |session, open, facts| {
            let Goal { path, claim, .. } = open.goal;
            session.follows_at(path, claim)
                || session.by_induction(claim).is_some_and(|step| session.follows(facts, step))
        });
    }

    /// What is true is mostly proven at once, so one hard goal must not use up the time for the others.
    fn ask_solver(&mut self) {
        if self.open.len() > 2 {
            self.ask_solver_with(FIRST_SHARE);
        }
        self.ask_solver_with(100);
    }

    fn ask_solver_with(&mut self, share: u32) {
        let (mut failed, refuted) = (Set::new(), self.refuted.keys().copied().collect::<Set<_>>());
        let (means, is_helper) = (if share == 100 { 2 } else { 1 }, self.is_helper);
        self.budget.begin_stage(&mut self.session);
        self.settle(means, Tier::Smt, &mut |session, open, facts| {
            let Goal { obligation, claim, .. } = open.goal;
            // One open goal leaves its obligation open, so the others are not worth the solver's time.
            if failed.contains(&obligation) {
                open.tried[means] = None;
                return false;
            }
            let was_settled = open.tried[1] == open.tried[2] && open.cause == Cause::NotImplied;
            let answer = match &open.goal.unknown_target {
                Some(name) => Err(Cause::UnknownTarget(name.clone())),
                None if refuted.contains(&obligation) || was_settled || is_helper && open.is_beyond_inference => {
                    Err(Cause::NotImplied)
                }
                None => session.solve(facts, claim, share).or_else(|cause| {
                    let step = session.by_induction(claim).filter(|_| share == 100);
                    step.filter(|step| session.solves_quickly(facts, *step)).map(drop).ok_or(cause)
                }),
            };
            answer.map_err(|cause| (open.cause, _) = (cause, failed.insert(obligation))).is_ok()
        });
    }

    /// Closes the open goals that `prove` proves. It is not asked again what it has failed at.
    fn settle(
        &mut self,
        means: usize,
        tier: Tier,
        prove: &mut dyn FnMut(&mut Session, &mut OpenGoal, &[Term]) -> bool,
    ) {
        self.open.retain_mut(|open| {
            let is_proven = self.session.terms.as_bool(open.goal.claim) == Some(true) || {
                let facts = self.session.facts(open.goal.path);
                let hash = hash_of(&(&facts, self.session.may_use_theory(open.goal.claim)));
                open.tried[means].replace(hash) != Some(hash) && prove(&mut self.session, open, &facts)
            };
            if is_proven {
                let highest = self.tiers.get_or_insert(open.goal.obligation, tier);
                *highest = tier.max(*highest);
            }
            !is_proven
        });
    }
}

fn has_specification(function: &Function) -> bool {
    let is_general = |expr: &Expr| matches!(expr.kind, ExprKind::Quantifier(_) | ExprKind::SpecCall(..));
    function.checks.iter().any(|check| matches!(check.kind, CheckKind::Ensures | CheckKind::Invariant))
        || function.requires.iter().any(|clause| clause.condition.any(&mut { is_general }))
}

/// Whether the author has stated it of the function by itself. A helper's assertion mostly rests on its callers.
fn is_claim(context: Context, (function, check): Obligation) -> bool {
    match context.unit.functions[function.0].checks[check.0].kind {
        CheckKind::Assert => !context.survey.summary(function).is_enclosed(),
        kind => matches!(kind, CheckKind::Ensures | CheckKind::Invariant | CheckKind::Decreases),
    }
}
