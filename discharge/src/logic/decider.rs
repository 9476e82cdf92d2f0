//! Puts questions to the tiers, the cheapest first.

use super::smt::{self, Encoding, Slicer};
use super::tier1::Tier1;
use super::{Node, Term, Terms};
use crate::solver::{Outcome, Query, Reply, Solvers};
use stipula_ir::{BigInt, Cause, Tier};

/// The parts of the budget that a question about guesses gets, and a search for a model.
const GUESS_PERCENT: u32 = 10;
const MODEL_PERCENT: u32 = 25;
/// A question that leads nowhere takes about a millisecond for this many bytes.
const BYTES_PER_MS: usize = 200;
/// Writing it down takes one part in this many of that time.
const WRITING_SHARE: u64 = 8;
/// How many guesses are tried one by one, when the solver cannot settle them together.
const MAX_SINGLE_GUESSES: usize = 8;

/// What one solver's model gives the terms that were asked for; a boolean is 0 or 1.
pub type Model = Vec<BigInt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Proven(Tier),
    Open(Cause),
}

/// Answers the questions of one function, all on one [`Terms`]. Its answers depend on nothing that was asked of another
/// `Decider`.
///
/// Successive lists of `facts` mostly share a long prefix, whose work is reused.
pub struct Decider<'a> {
    pub solvers: &'a Solvers,
    tier1: Tier1,
    slicer: Slicer,
    /// Once [`Decider::work`] has reached this, tier 1 proves nothing.
    pub deadline: u64,
    /// The milliseconds that the solver has spent on questions that proved nothing. They are reckoned from the size of
    /// each and from its answer, so they are the same on every machine.
    pub wasted: u64,
    /// Once they have reached this, it is asked no more.
    pub patience: u64,
    /// The solver has died, or given no proper answer. It might do better another time.
    pub is_disturbed: bool,
}

impl<'a> Decider<'a> {
    pub fn new(solvers: &'a Solvers) -> Decider<'a> {
        let (tier1, slicer, wasted, is_disturbed) = Default::default();
        Decider { solvers, tier1, slicer, deadline: u64::MAX, wasted, patience: u64::MAX, is_disturbed }
    }

    /// Tier 1: whether the goal follows from the facts, with no solver and in bounded work.
    pub fn follows(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> bool {
        let follows = !self.is_spent() && self.tier1.follows(terms, facts, goal);
        if follows && self.solvers.is_cross_checking() {
            self.cross_check(terms, facts, goal);
        }
        follows
    }

    /// Whether tier 1's last question ended with values that break the goal, and not for want of work or of a rule.
    pub fn has_seen_failure(&self) -> bool {
        self.tier1.has_seen_failure && !self.is_spent()
    }

    /// How much work tier 1 has done. It is the same on every machine.
    pub fn steps(&self) -> u64 {
        self.tier1.steps()
    }

    pub fn work(&self) -> u64 {
        self.tier1.work()
    }

    pub fn is_spent(&self) -> bool {
        self.work() >= self.deadline
    }

    /// Makes tier 1 give up sooner, for questions that are many and mostly false.
    pub fn limit_work(&mut self, has_short_limit: bool) {
        self.tier1.has_short_limit = has_short_limit;
    }

    /// Tier 1: bounds of an integer term under the facts.
    pub fn bounds(&mut self, terms: &mut Terms, facts: &[Term], term: Term) -> (Option<BigInt>, Option<BigInt>) {
        let range = if self.is_spent() { terms.range(term).clone() } else { self.tier1.bounds(terms, facts, term) };
        if self.solvers.is_cross_checking() {
            let claim = terms.confined(term, &range);
            self.cross_check(terms, facts, claim);
        }
        (range.lo.map(|lo| lo.to_big()), range.hi.map(|hi| hi.to_big()))
    }

    fn cross_check(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) {
        if terms.as_bool(goal) != Some(true) {
            let (wasted, patience) = (self.wasted, std::mem::replace(&mut self.patience, u64::MAX));
            let doubt = self.solve(terms, facts, goal).or_else(|_| self.solve_with(terms, facts, goal, 100)).err();
            let script = |cause| (cause, format!("; {}\n{}", terms.show(goal), self.script(terms, facts, goal)));
            let doubt = doubt.map(script);
            self.solvers.record_cross_check(doubt);
            (self.wasted, self.patience) = (wasted, patience);
        }
    }

    /// Tier 1, then the solver with the whole budget.
    pub fn prove(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> Answer {
        if self.follows(terms, facts, goal) {
            return Answer::Proven(Tier::Syntactic);
        }
        self.solve(terms, facts, goal).map_or_else(Answer::Open, |()| Answer::Proven(Tier::Smt))
    }

    /// The solver alone, with the whole budget.
    pub fn solve(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> Result<(), Cause> {
        self.solve_within(terms, facts, goal, 100)
    }

    /// The same with a `share` of the budget, in percent.
    pub fn solve_within(&mut self, terms: &mut Terms, facts: &[Term], goal: Term, share: u32) -> Result<(), Cause> {
        self.availability()?;
        let (facts, wasted) = (self.slicer.relevant(terms, facts, &[goal]), self.wasted);
        self.solve_with(terms, &facts, goal, share).inspect(|()| self.wasted = wasted)
    }

    /// Why the solver cannot be asked.
    pub fn availability(&self) -> Result<(), Cause> {
        self.solvers.availability()?;
        if self.wasted < self.patience { Ok(()) } else { Err(Cause::OutOfBudget) }
    }

    /// The solver alone, on integers and with a small budget.
    pub fn solves_quickly(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> bool {
        self.availability().is_ok() && {
            let mut assertions = self.slicer.relevant(terms, facts, &[goal]);
            assertions.push(opposite(terms, goal));
            let reply = self.ask(&smt::in_integers(terms, &assertions, &[]), false, GUESS_PERCENT);
            reply.is_ok_and(|reply| reply.outcome == Outcome::Unsatisfiable)
        }
    }

    /// Tries integers, then bit-vectors if bits matter, then a search for instances if there are quantifiers.
    fn solve_with(&mut self, terms: &mut Terms, facts: &[Term], goal: Term, share: u32) -> Result<(), Cause> {
        let opposite = opposite(terms, goal);
        let integers = smt::in_integers(terms, &[facts, &[opposite]].concat(), &[]);
        let percent = share / (1 + u32::from(integers.has_opaque_bits) + u32::from(integers.has_quantifiers));
        let mut outcome = self.ask(&integers, false, percent)?.outcome;
        let is_open_to_instances = outcome == Outcome::Incomplete && integers.has_quantifiers;
        if outcome != Outcome::Unsatisfiable
            && integers.has_opaque_bits
            && let Some(bitvectors) = self.in_bitvectors(terms, facts, &[opposite], &[])
        {
            // An attempt that ended by itself has left most of its part, and Z3 counts bit-vector work faster.
            let left = if outcome == Outcome::OutOfBudget { percent } else { 2 * percent };
            outcome = self.ask(&bitvectors, false, left * 3 / 2)?.outcome;
        }
        if outcome != Outcome::Unsatisfiable && is_open_to_instances {
            // A false goal often exhausts this search, so that is no sign that a larger budget would help.
            let found = self.ask(&integers, true, percent)?.outcome;
            outcome = if found == Outcome::OutOfBudget { outcome } else { found };
        }
        match outcome {
            Outcome::Unsatisfiable => Ok(()),
            Outcome::OutOfBudget => Err(Cause::OutOfBudget),
            Outcome::Incomplete if integers.has_quantifiers => Err(Cause::Quantifiers),
            Outcome::Satisfiable | Outcome::Incomplete => Err(Cause::NotImplied),
        }
    }

    fn in_bitvectors(
        &mut self,
        terms: &mut Terms,
        facts: &[Term],
        needed: &[Term],
        wanted: &[Term],
    ) -> Option<Encoding> {
        let facts: Vec<_> = facts.iter().flat_map(|fact| conjuncts(terms, *fact)).collect();
        smt::in_bitvectors(terms, &facts, needed, wanted, &mut |terms, term| self.tier1.bounds(terms, &facts, term))
    }

    fn ask(&mut self, encoding: &Encoding, searches_instances: bool, percent: u32) -> Result<Reply, Cause> {
        let (budget, size) =
            (u64::from(self.solvers.options.budget_ms), 1 + (encoding.text.len() / BYTES_PER_MS) as u64);
        if self.wasted + size / 2 > self.patience {
            self.wasted += size / WRITING_SHARE;
            return Err(Cause::OutOfBudget);
        }
        let reply =
            self.solvers.ask(&Query { problem: &encoding.text, wanted: &encoding.wanted, searches_instances, percent });
        self.wasted += match reply.as_ref().map(|reply| reply.outcome) {
            Ok(Outcome::Unsatisfiable) => 0,
            Ok(Outcome::Satisfiable | Outcome::Incomplete) => size,
            Ok(Outcome::OutOfBudget) => size + budget * u64::from(percent) / 100,
            Err(_) => 2 * budget,
        };
        self.is_disturbed |= matches!(reply, Err(Cause::SolverFailed(_)));
        reply
    }

    /// The solver alone, with a small budget: which of many guesses follow. One model rules out all that it falsifies.
    pub fn sift(&mut self, terms: &mut Terms, facts: &[Term], goals: &[Term]) -> Vec<bool> {
        let mut follows = vec![false; goals.len()];
        if self.solvers.availability().is_err() {
            return follows;
        }
        let mut left: Vec<_> = goals.iter().map(|goal| opposite(terms, *goal)).enumerate().collect();
        while !left.is_empty() {
            let opposites: Vec<_> = left.iter().map(|pair| pair.1).collect();
            match self.find_any(terms, facts, &opposites) {
                Some(Reply { outcome: Outcome::Unsatisfiable, .. }) => break,
                Some(Reply { values: Some(values), .. }) if values.contains(&BigInt::from(1)) => {
                    left =
                        left.into_iter().zip(values).filter(|pair| pair.1 == BigInt::ZERO).map(|pair| pair.0).collect();
                }
                Some(_) if left.len() > 1 => {
                    left.truncate(MAX_SINGLE_GUESSES);
                    let is_refuted = |reply: Reply| reply.outcome == Outcome::Unsatisfiable;
                    left.retain(|pair| self.find_any(terms, facts, &[pair.1]).is_some_and(is_refuted));
                    break;
                }
                _ => left.clear(),
            }
        }
        left.into_iter().for_each(|(index, _)| follows[index] = true);
        follows
    }

    /// Looks for a state where one of these formulas holds, and asks which.
    fn find_any(&mut self, terms: &mut Terms, facts: &[Term], formulas: &[Term]) -> Option<Reply> {
        self.availability().ok()?;
        let mut assertions = self.slicer.relevant(terms, facts, formulas);
        assertions.push(terms.or(formulas.iter().copied()));
        self.ask(&smt::in_integers(terms, &assertions, formulas), false, GUESS_PERCENT).ok()
    }

    /// The values of `wanted` in a state where the facts may hold. It is a guess: quantified facts may be false in it.
    pub fn model(&mut self, terms: &mut Terms, facts: &[Term], wanted: &[Term]) -> Option<Model> {
        self.availability().ok()?;
        let integers = smt::in_integers(terms, facts, wanted);
        let exact = integers.has_opaque_bits.then(|| self.in_bitvectors(terms, facts, &[], wanted)).flatten();
        match exact.map(|bitvectors| self.ask(&bitvectors, false, MODEL_PERCENT)) {
            Some(Ok(reply)) if reply.outcome != Outcome::OutOfBudget => reply.values,
            _ => self.ask(&integers, false, MODEL_PERCENT).ok()?.values,
        }
    }

    /// The question as a whole SMT-LIB script.
    pub fn script(&mut self, terms: &mut Terms, facts: &[Term], goal: Term) -> String {
        let mut assertions = self.slicer.relevant(terms, facts, &[goal]);
        assertions.push(opposite(terms, goal));
        let problem = smt::in_integers(terms, &assertions, &[]).text;
        Query { problem: &problem, wanted: &[], searches_instances: false, percent: 100 }
            .script(self.solvers.options.budget_ms)
    }
}

/// A formula that can be met exactly when the goal can be false. A quantifier's variables become constants, which get
/// lemmas as no bound variable does.
fn opposite(terms: &mut Terms, mut goal: Term) -> Term {
    while let Node::Forall(..) = terms.node(goal) {
        goal = terms.open(goal).1;
    }
    terms.not(goal)
}

fn conjuncts(terms: &Terms, fact: Term) -> Vec<Term> {
    if let Node::And(parts) = terms.node(fact) { parts.clone() } else { vec![fact] }
}
