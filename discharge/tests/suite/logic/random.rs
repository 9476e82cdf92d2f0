//! Random problems against brute force. `STIPULA_TEST_ROUNDS` multiplies their number.

use super::formulas::{State, World};
use stipula_discharge::logic::{Decider, Term, Terms};
use stipula_discharge::solver::Solvers;
use stipula_ir::{BigInt, Cause};

/// Claims with a known counterexample, and claims that held in every state tried.
#[derive(Debug, Default)]
struct Tally {
    refused: usize,
    plausible: usize,
    proven: usize,
}

type Prover = fn(&mut Decider, &mut Terms, &[Term], Term) -> bool;

struct Trial<'a> {
    seed: u64,
    world: World,
    decider: Decider<'a>,
    prover: Prover,
    facts: Vec<Term>,
    tally: &'a mut Tally,
}

impl Trial<'_> {
    fn claim(&mut self, goal: Term, always_held: bool) {
        let is_proven = (self.prover)(&mut self.decider, &mut self.world.terms, &self.facts, goal);
        assert!(always_held || !is_proven, "a false proof of {}", self.describe(goal));
        *if always_held { &mut self.tally.plausible } else { &mut self.tally.refused } += 1;
        self.tally.proven += usize::from(is_proven);
    }

    fn describe(&self, term: Term) -> String {
        let facts: Vec<_> = self.facts.iter().map(|fact| self.world.terms.show(*fact)).collect();
        format!("{} with seed {}, from\n{}", self.world.terms.show(term), self.seed, facts.join("\n"))
    }

    /// Claims the extremes of an integer, and one step past each.
    fn ask_about_integer(&mut self, states: &mut [State]) {
        let expr = self.world.integer(3);
        let term = self.world.term(&expr);
        let values: Vec<_> = states.iter_mut().filter_map(|state| state.evaluate(&expr)).map(BigInt::from).collect();
        let (Some(least), Some(most)) = (values.iter().min(), values.iter().max()) else { return };
        for (lo, hi) in [self.world.terms.bounds(term), self.decider.bounds(&mut self.world.terms, &self.facts, term)] {
            let is_right = lo.is_none_or(|lo| lo <= *least) && hi.is_none_or(|hi| *most <= hi);
            assert!(is_right, "false bounds of {}", self.describe(term));
        }
        let terms = &mut self.world.terms;
        let (least, most) = (terms.int(least.clone()), terms.int(most.clone()));
        let claims = [terms.le(least, term), terms.lt(least, term), terms.le(term, most), terms.lt(term, most)];
        claims.into_iter().zip([true, false, true, false]).for_each(|(goal, held)| self.claim(goal, held));
    }

    fn ask_about_boolean(&mut self, states: &mut [State]) {
        let expr = self.world.boolean(3);
        let goal = self.world.term(&expr);
        let opposite = self.world.terms.not(goal);
        for (goal, falsehood) in [(goal, 0), (opposite, 1)] {
            self.claim(goal, states.iter_mut().all(|state| state.evaluate(&expr) != Some(falsehood)));
        }
    }

    /// Adds a fact and takes it back as a branch does, so that reused work is tested too.
    fn explore(&mut self, states: &mut [State], depth: u32) {
        self.ask_about_integer(states);
        self.ask_about_boolean(states);
        if depth > 0 {
            let expr = self.world.boolean(2);
            let condition = self.world.term(&expr);
            for (fact, truth) in [(condition, 1), (self.world.terms.not(condition), 0)] {
                let mut left = states.to_vec();
                left.retain_mut(|state| state.evaluate(&expr) == Some(truth));
                if !left.is_empty() {
                    self.facts.push(fact);
                    self.explore(&mut left, depth - 1);
                    self.facts.pop();
                }
            }
        }
    }
}

fn rounds() -> u64 {
    std::env::var("STIPULA_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().expect("a number"))
}

fn run(solvers: &Solvers, problems: u64, depth: u32, prover: Prover) -> Tally {
    let mut tally = Tally::default();
    for seed in 0..problems * rounds() {
        let mut world = World::new(seed);
        let (mut states, mut facts) = (world.states(), world.range_facts());
        facts.retain(|_| world.random.below(16) > 0);
        Trial { seed, world, decider: Decider::new(solvers), prover, facts, tally: &mut tally }
            .explore(&mut states, depth);
    }
    println!("{tally:?}");
    tally
}

#[test]
fn tier_1_proves_nothing_false_and_most_that_is_true() {
    let tally = run(&super::no_solver(), 100, 3, |decider, terms, facts, goal| decider.follows(terms, facts, goal));
    assert!(tally.refused > 2000 && tally.proven * 4 > tally.plausible * 3, "{tally:?}");
}

#[test]
fn the_solver_proves_nothing_false_and_most_that_is_true() {
    let tally = run(&super::z3(), 16, 1, |decider, terms, facts, goal| match decider.solve(terms, facts, goal) {
        Err(Cause::SolverFailed(reason)) => panic!("{reason} on\n{}", decider.script(terms, facts, goal)),
        outcome => outcome.is_ok(),
    });
    assert!(tally.refused > 100 && tally.proven * 4 > tally.plausible * 3, "{tally:?}");
}

/// Adds clauses until one more would leave no state, so that a single wrong step finds a contradiction.
#[test]
fn tier_1_finds_no_contradiction_in_clauses_that_are_barely_met() {
    let (solvers, mut tally) = (super::no_solver(), Tally::default());
    for seed in 0..400 * rounds() {
        let mut world = World::new(seed);
        let (mut states, facts, quantities) = (world.states(), world.range_facts(), world.quantities());
        let (decider, falsehood) = (Decider::new(&solvers), world.terms.bool(false));
        let prover: Prover = |decider, terms, facts, goal| decider.follows(terms, facts, goal);
        let mut trial = Trial { seed, world, decider, prover, facts, tally: &mut tally };
        for _ in 0..40 {
            let clause = trial.world.clause(&quantities);
            let mut left = states.clone();
            left.retain_mut(|state| state.evaluate(&clause) == Some(1));
            trial.facts.push(trial.world.term(&clause));
            trial.claim(falsehood, left.is_empty());
            if left.is_empty() { trial.facts.truncate(trial.facts.len() - 1) } else { states = left }
        }
    }
    println!("{tally:?}");
    assert!(tally.refused > 3000 && tally.proven * 4 > tally.plausible * 3, "{tally:?}");
}
