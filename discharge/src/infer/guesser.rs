//! Collects the guesses for one loop. The families of guesses are in the modules beside this one.

use super::Effort;
use super::check::{Dependence, Guess, Scope, tightens};
use crate::collections::HashSet;
use crate::logic::{Linear, Node, Num, Range, Term, Terms};
use crate::projection::{Bound, Inequalities, is_modest};
use crate::session::Session;
use crate::symbolic::{Path, Variable, VariableKind};

/// The most integer variables of one loop about which guesses are made.
const MAX_VARIABLES: usize = 24;

pub struct Guesser<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub index: usize,
    pub scope: &'s mut Scope,
    pub effort: Effort,
    /// The integer variables that may matter, without a counter that the program does not have.
    pub numbers: Vec<Variable>,
    /// Starts at 0, and rises by 1 in each round.
    pub rounds: Term,

    /// The end of a round, and what is known there.
    back: Path,
    pub facts: Vec<Term>,
    pub inequalities: Inequalities,
    pub guesses: Vec<Guess>,
    /// Those of the guesses that the source or a goal points to.
    pub likely: HashSet<Term>,
    established: Vec<Term>,
}

impl<'s, 'a> Guesser<'s, 'a> {
    pub fn new(
        session: &'s mut Session<'a>,
        (index, scope): (usize, &'s mut Scope),
        effort: Effort,
        established: Vec<Term>,
        matters: &dyn Fn(Term) -> bool,
    ) -> Guesser<'s, 'a> {
        let repeat = &session.run.loops[index];
        let (variables, counts, rounds) = (repeat.variables.clone(), repeat.counts, repeat.rounds);
        let is_number = |it: &&Variable| matches!(it.kind, VariableKind::Number | VariableKind::Offset);
        let mut numbers: Vec<Variable> =
            variables[1..].iter().filter(is_number).filter(|it| matters(it.head)).copied().collect();
        numbers
            .extend(elements_in_use(&mut session.terms, scope, &variables).into_iter().filter(|it| matters(it.head)));
        numbers.truncate(MAX_VARIABLES);
        let repeat = &session.run.loops[index];
        let (head, back) = (repeat.head, repeat.back.unwrap_or(repeat.head));
        let (facts, outcomes) = (session.facts(back), session.run.paths.branches(head, back));
        let inequalities = Inequalities::among(&mut session.terms, &facts).or_maybe(&mut session.terms, &outcomes);

        let (guesses, likely) = Default::default();
        let mut guesser = Guesser {
            session,
            index,
            scope,
            effort,
            numbers,
            rounds,

            back,
            facts,
            inequalities,
            guesses,
            likely,
            established,
        };
        if counts {
            guesser.numbers.insert(0, variables[0]);
        } else if let Some(own) = variables[1..].iter().filter(is_number).find_map(|it| guesser.as_count(it)) {
            guesser.rounds = own;
        }
        guesser
    }

    /// The count of rounds in terms of a variable that moves by 1.
    fn as_count(&mut self, variable: &Variable) -> Option<Term> {
        let step = self.step(variable).as_constant().filter(|step| step.is_unit() && self.is_plain(variable))?.clone();
        let count = self.progress(variable).times(&step);
        Some(self.session.terms.sum(count))
    }

    /// That the invariants of private fields hold before each round.
    pub fn guess_kept(&mut self) {
        for formula in self.session.run.loops[self.index].kept.clone() {
            self.guesses.extend(self.scope.guess(&mut self.session.terms, formula));
        }
    }

    /// Whether it has a meaning in every round.
    pub fn is_plain(&self, variable: &Variable) -> bool {
        self.session.terms.as_bool(variable.guard) == Some(true)
    }

    /// The variables that always have a meaning, and do not move at a constant pace.
    pub fn irregular(&self) -> Vec<Variable> {
        self.numbers.iter().filter(|it| self.is_plain(it) && self.step(it).as_constant().is_none()).copied().collect()
    }

    pub fn linear(&self, term: Term) -> Linear {
        self.session.terms.linear(term).clone()
    }

    /// What one round adds to a variable.
    pub fn step(&self, variable: &Variable) -> Linear {
        self.linear(variable.back).minus(&self.linear(variable.head))
    }

    /// What all the rounds so far have added.
    pub fn progress(&self, variable: &Variable) -> Linear {
        self.linear(variable.head).minus(&self.linear(variable.entry))
    }

    pub fn times_rounds(&mut self, form: Linear) -> Linear {
        let factor = self.session.terms.sum(form);
        let product = self.session.terms.mul(factor, self.rounds);
        self.linear(product)
    }

    pub fn dependence(&mut self, form: &Linear) -> Dependence {
        let atoms = form.parts.iter().map(|(atom, _)| self.scope.dependence(&self.session.terms, *atom));
        atoms.max().unwrap_or(Dependence::Fixed)
    }

    /// Bounds of a form at the end of a round.
    pub fn bounds(&mut self, form: Linear) -> Range {
        let term = self.session.terms.sum(form);
        self.session.bounds_at(self.back, term)
    }

    pub fn bounds_on_entry(&mut self, variable: &Variable) -> Range {
        self.session.bounds_at(self.session.run.loops[self.index].entry, variable.entry)
    }

    /// Upper bounds of a form at the end of a round, which depend on no more than `most`.
    pub fn project(&mut self, form: &Linear, most: Dependence) -> Vec<Bound> {
        let keep = &mut |terms: &_, atom| self.scope.dependence(terms, atom) <= most;
        self.inequalities.project(&mut self.session.terms, form, keep)
    }

    pub fn at_most_zero(&mut self, form: Linear) -> Option<Guess> {
        let form = Some(form.tightened()).filter(|form| is_modest(&self.session.terms, form))?;
        let formula = self.session.terms.at_most_zero(form);
        self.offer(formula)
    }

    pub fn equals_zero(&mut self, form: Linear) {
        let (sum, zero) = (self.session.terms.sum(form), self.session.terms.num(Num::ZERO));
        let formula = self.session.terms.eq(sum, zero);
        self.offer(formula);
    }

    pub fn offer(&mut self, formula: Term) -> Option<Guess> {
        let guess = self.scope.guess(&mut self.session.terms, formula)?;
        self.add(guess);
        Some(guess)
    }

    pub fn add(&mut self, guess: Guess) {
        let is_known = self.established.iter().any(|known| tightens(&self.session.terms, *known, guess.fact));
        if !is_known && self.guesses.iter().all(|known| known.fact != guess.fact) {
            self.guesses.push(guess);
        }
    }
}

/// The elements that a round reads of the arrays that the loop changes, at a fixed index or one that follows the
/// loop's count. Each is as good as a variable.
fn elements_in_use(terms: &mut Terms, scope: &mut Scope, variables: &[Variable]) -> Vec<Variable> {
    const MAX_ELEMENTS: usize = 8;
    let (count, is_array) = (variables[0], |it: &&Variable| matches!(it.kind, VariableKind::Elements { .. }));
    let (arrays, backs): (Vec<Term>, Vec<Term>) =
        variables.iter().filter(is_array).map(|it| (it.head, it.back)).unzip();
    let is_steady = |terms: &Terms, it: &Variable| {
        it.kind == VariableKind::Number && terms.linear(it.back).minus(terms.linear(it.head)).parts.is_empty()
    };
    let steady: Vec<Term> = variables.iter().filter(|it| is_steady(terms, it)).map(|it| it.head).collect();
    let mut found = Vec::new();
    for part in terms.subterms_where(&backs, |part| part > count.head) {
        let Node::Select(array, at) = *terms.node(part) else { continue };
        let is_placed = terms.linear(at).parts.iter().all(|(atom, _)| *atom < count.head || steady.contains(atom));
        if arrays.contains(&array) && is_placed && found.len() < MAX_ELEMENTS {
            let (entry, next) = (scope.on_entry(terms, part), scope.after_round(terms, part));
            let back = terms.read_through(next);
            found.push(Variable { head: part, entry, back, guard: count.guard, kind: VariableKind::Number });
        }
    }
    // One that the next round finds unwritten, and that is no other of these, says nothing of the rounds.
    let heads: Vec<Term> = found.iter().map(|it| it.head).collect();
    found.retain(|it| {
        heads.contains(&it.back) || !matches!(*terms.node(it.back), Node::Select(from, _) if arrays.contains(&from))
    });
    found
}
