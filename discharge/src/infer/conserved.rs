//! Guesses linear combinations that a loop conserves, such as `k - i - j` in a merge.
//!
//! The loop is played with arbitrary choices at its branches, and arbitrary numbers for all that is not linear. The
//! combinations that no play changes are the guesses (Gulwani and Necula's random interpretation).

use super::guesser::Guesser;
use crate::collections::{HashMap, Set};
use crate::logic::{Linear, Node, Num, Term, Terms};
use crate::symbolic::{LoopRun, Variable, VariableKind};

const PLAYS: usize = 5;
const ROUNDS: usize = 8;
/// Loops that are nested more deeply give arbitrary numbers.
const MAX_NESTING: usize = 2;
const MAX_STRIDES: usize = 2;
const MAX_EVALUATION_DEPTH: usize = 64;
const MAX_COEFFICIENT_BITS: u32 = 12;

type Values = HashMap<Term, Num>;

struct Player<'p> {
    terms: &'p Terms,
    /// The loops inside the one that is played.
    inner: &'p [LoopRun],
    /// The state of a linear congruential generator, so that each play is the same every time.
    seed: u64,
}

impl Guesser<'_, '_> {
    pub fn guess_conserved(&mut self) {
        let irregular = self.irregular();
        if irregular.len() < 2 {
            return;
        }
        let (strides, repeat) = (self.strides(&irregular), &self.session.run.loops[self.index]);
        let inner = &self.session.run.loops[self.index + 1..repeat.end];
        let (player, counter) = (Player { terms: &self.session.terms, inner, seed: 1 }, repeat.variables[0].head);
        for combination in player.conserved(repeat, &irregular, &strides) {
            let mut form = Linear::constant(Num::ZERO);
            for (atom, factor) in &combination.parts {
                let part = match irregular.iter().find(|variable| variable.head == *atom) {
                    _ if *atom == counter => self.linear(self.rounds),
                    Some(variable) => self.progress(variable),
                    None => self.times_rounds(Linear::atom(*atom)),
                };
                form = form.plus(&part.times(factor));
            }
            self.equals_zero(form);
        }
    }

    /// The unknowns that the loop leaves alone, and adds to its variables.
    fn strides(&mut self, variables: &[Variable]) -> Vec<Term> {
        let (terms, loops) = (&self.session.terms, &self.session.run.loops);
        let inner = loops[self.index + 1..loops[self.index].end].iter().flat_map(numbers);
        let sums = variables.iter().map(|it| it.back).chain(inner.map(|it| it.entry)).map(|sum| terms.linear(sum));
        let adding = sums.filter(|sum| variables.iter().any(|variable| sum.coefficient(variable.head).is_some()));
        let atoms: Set<Term> = adding.flat_map(|sum| &sum.parts).map(|part| part.0).collect();
        let counter = loops[self.index].variables[0].head;
        atoms.into_iter().filter(|atom| *atom < counter && self.session.run.multiplies).take(MAX_STRIDES).collect()
    }
}

impl Player<'_> {
    /// Combinations of the variables' progress that stay 0. In them, the counter stands for the count of rounds, and a
    /// stride for itself times that count.
    fn conserved(mut self, repeat: &LoopRun, variables: &[Variable], strides: &[Term]) -> Vec<Linear> {
        let counter = repeat.variables[0].head;
        let heads = [counter].into_iter().chain(strides.iter().copied()).chain(variables.iter().map(|it| it.head));
        let mut basis: Vec<Linear> = heads.map(Linear::atom).collect();
        let mut played = numbers(repeat);
        played.extend(variables.iter().filter(|it| repeat.variables.iter().all(|own| own.head != it.head)));
        for _ in 0..PLAYS {
            let mut fixed: Values = strides.iter().map(|stride| (*stride, self.below(1000).into())).collect();
            let start = self.first_state(&played, &mut fixed, 0);
            let mut state = start.clone();
            for round in 1..=ROUNDS {
                if basis.is_empty() {
                    return basis;
                }
                state = self.next_state(&played, &state, &mut fixed, 0);
                let progress = |atom: Term| match Num::from(round as u32) {
                    count if atom == counter => count,
                    count if strides.contains(&atom) => &count * &fixed[&atom],
                    _ => &state[&atom] - &start[&atom],
                };
                restrict(&mut basis, &progress);
            }
        }
        basis.retain(|form| form.parts.iter().all(|(_, factor)| factor.bits() <= MAX_COEFFICIENT_BITS));
        basis
    }

    fn first_state(&mut self, played: &[Variable], outer: &mut Values, nesting: usize) -> Values {
        played.iter().map(|variable| (variable.head, self.value(variable.entry, outer, nesting, 0))).collect()
    }

    /// The first of the variables is the counter.
    fn next_state(&mut self, played: &[Variable], state: &Values, outer: &mut Values, nesting: usize) -> Values {
        let mut round = outer.clone();
        round.extend(state.clone());
        let next = played.iter().map(|it| (it.head, self.value(it.back, &mut round, nesting, 0))).collect();
        outer.extend(round.into_iter().filter(|(term, _)| *term < played[0].head));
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
        let owner = self.inner.iter().find(|inner| inner.variables.iter().any(|it| it.head == atom && is_number(it)));
        let value = match (self.terms.node(atom), owner) {
            (Node::Ite(test, a, b), _) if depth < MAX_EVALUATION_DEPTH => {
                let holds = values.get_or_insert_with(*test, |_| self.below(2).into()).is_one();
                self.value(if holds { *a } else { *b }, values, nesting, depth + 1)
            }
            (_, Some(inner)) if nesting < MAX_NESTING => {
                let inner = &numbers(inner);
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

fn is_number(variable: &Variable) -> bool {
    matches!(variable.kind, VariableKind::Number | VariableKind::Offset)
}

fn numbers(repeat: &LoopRun) -> Vec<Variable> {
    repeat.variables.iter().copied().filter(is_number).collect()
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
