//! Guesses linear combinations that a loop conserves, such as `k - i - j` in a merge.
//!
//! The loop is played with arbitrary choices at its branches, and arbitrary numbers for all that is not linear. The
//! combinations that no play changes are the guesses (Gulwani and Necula's random interpretation).

use super::guesser::Guesser;
use crate::logic::{Linear, Node, Num, Term, Terms};
use crate::symbolic::{LoopRun, Variable, VariableKind};
use rustc_hash::FxHashMap;

const PLAYS: usize = 5;
const ROUNDS: usize = 8;
/// Loops that are nested more deeply give arbitrary numbers.
const MAX_NESTING: usize = 2;
const MAX_EVALUATION_DEPTH: usize = 64;
const MAX_COEFFICIENT_BITS: u32 = 12;

type Values = FxHashMap<Term, Num>;

struct Player<'p> {
    terms: &'p Terms,
    /// The loops inside the one that is played.
    inner: &'p [LoopRun],
    /// The state of a linear congruential generator, so that each play is the same every time.
    seed: u64,
}

impl Guesser<'_, '_> {
    pub fn guess_conserved(&mut self) {
        let is_irregular = |it: &&Variable| self.is_plain(it) && self.step(it).as_constant().is_none();
        let irregular: Vec<Variable> = self.numbers.iter().filter(is_irregular).copied().collect();
        if irregular.len() < 2 {
            return;
        }
        let (terms, loops) = (&self.session.terms, &self.session.run.loops);
        let repeat = &loops[self.index];
        let player = Player { terms, inner: &loops[self.index + 1..repeat.end], seed: 1 };
        let counter = repeat.variables[0].head;
        for combination in player.conserved(repeat, &irregular) {
            let mut form = Linear::constant(Num::ZERO);
            for (head, factor) in &combination.parts {
                let variable = irregular.iter().find(|variable| variable.head == *head).filter(|_| *head != counter);
                form = form.plus(&variable.map_or(self.linear(self.rounds), |it| self.progress(it)).times(factor));
            }
            self.equals_zero(form);
        }
    }
}

impl Player<'_> {
    /// Combinations of the variables' progress that stay 0. In them, the counter stands for the count of rounds.
    fn conserved(mut self, repeat: &LoopRun, variables: &[Variable]) -> Vec<Linear> {
        let counter = repeat.variables[0].head;
        let heads = [counter].into_iter().chain(variables.iter().map(|variable| variable.head));
        let mut basis: Vec<Linear> = heads.map(Linear::atom).collect();
        for _ in 0..PLAYS {
            let mut fixed = Values::default();
            let start = self.first_state(repeat, &mut fixed, 0);
            let mut state = start.clone();
            for round in 1..=ROUNDS {
                if basis.is_empty() {
                    return basis;
                }
                state = self.next_state(repeat, &state, &mut fixed, 0);
                let progress =
                    |head: Term| if head == counter { Num::from(round as u32) } else { &state[&head] - &start[&head] };
                restrict(&mut basis, &progress);
            }
        }
        basis.retain(|form| form.parts.iter().all(|(_, factor)| factor.bits() <= MAX_COEFFICIENT_BITS));
        basis
    }

    fn first_state(&mut self, repeat: &LoopRun, outer: &mut Values, nesting: usize) -> Values {
        numbers(repeat).map(|variable| (variable.head, self.value(variable.entry, outer, nesting, 0))).collect()
    }

    fn next_state(&mut self, repeat: &LoopRun, state: &Values, outer: &mut Values, nesting: usize) -> Values {
        let mut round = outer.clone();
        round.extend(state.clone());
        let next = numbers(repeat)
            .map(|variable| (variable.head, self.value(variable.back, &mut round, nesting, 0)))
            .collect();
        outer.extend(round.into_iter().filter(|(term, _)| *term < repeat.variables[0].head));
        next
    }

    fn value(&mut self, term: Term, values: &mut Values, nesting: usize, depth: usize) -> Num {
        let form = self.terms.linear(term);
        let add = |sum: Num, (atom, factor): &(Term, Num)| &sum + &(&self.atom(*atom, values, nesting, depth) * factor);
        form.parts.iter().fold(form.constant.clone(), add)
    }

    fn atom(&mut self, atom: Term, values: &mut Values, nesting: usize, depth: usize) -> Num {
        if let Some(known) = values.get(&atom) {
            return known.clone();
        }
        let owner = self.inner.iter().find(|inner| numbers(inner).any(|variable| variable.head == atom));
        let value = match (self.terms.node(atom), owner) {
            (Node::Ite(test, a, b), _) if depth < MAX_EVALUATION_DEPTH => {
                let holds = values.entry(*test).or_insert_with(|| self.below(2).into()).is_one();
                self.value(if holds { *a } else { *b }, values, nesting, depth + 1)
            }
            (_, Some(inner)) if nesting < MAX_NESTING => {
                let mut state = self.first_state(inner, values, nesting);
                for _ in 0..self.below(3) {
                    state = self.next_state(inner, &state, values, nesting + 1);
                }
                values.extend(state);
                return values[&atom].clone();
            }
            _ => self.below(1000).into(),
        };
        values.insert(atom, value.clone());
        value
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.seed = self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.seed >> 33) as u32 % limit
    }
}

fn numbers(repeat: &LoopRun) -> impl Iterator<Item = &Variable> {
    repeat.variables.iter().filter(|variable| matches!(variable.kind, VariableKind::Number | VariableKind::Offset))
}

/// Narrows a basis to the combinations that are 0 at one more point.
fn restrict(basis: &mut Vec<Linear>, point: &dyn Fn(Term) -> Num) {
    let at_point =
        |form: &Linear| form.parts.iter().fold(Num::ZERO, |sum, (atom, factor)| &sum + &(&point(*atom) * factor));
    let Some(first) = basis.iter().position(|form| !at_point(form).is_zero()) else { return };
    let pivot = basis.remove(first);
    let scale = at_point(&pivot);
    for form in basis {
        *form = form.combine(&scale, &pivot, &-&at_point(form)).tightened();
    }
}
