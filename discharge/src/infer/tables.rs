//! Guesses for a table whose entries are computed from each other in nested loops, as in dynamic programming.
//!
//! No entry can be larger than the largest at the start, plus the most that one write adds for each write so far.

use super::guesser::Guesser;
use crate::collections::HashSet;
use crate::logic::{Linear, Node, Num, Sort, Term};
use crate::symbolic::{Variable, VariableKind};

impl Guesser<'_, '_> {
    pub fn guess_tables(&mut self, matters: &dyn Fn(Term) -> bool) {
        for array in self.arrays().into_iter().filter(|array| matters(array.head)) {
            let Some((elapsed, outermost, root)) = self.elapsed(self.index, array) else { continue };
            let is_signed = !self.session.terms.range(array.head).is_natural();
            for sign in [Num::ONE].into_iter().chain(is_signed.then_some(Num::MINUS_ONE)) {
                let Some(start) = self.largest_at_start(outermost, &root, &sign) else { continue };
                let Some(rate) = self.most_added(outermost, &root, &sign, &start) else { continue };
                let limit = elapsed.times(&rate).shifted(&start);
                self.guess_bound(&array, &sign, &limit);
                for copy in self.copies_of_entries(&root) {
                    self.at_most_zero(self.linear(copy).times(&sign).minus(&limit));
                }
            }
        }
    }

    /// A bound on the rounds of all the loops that have changed an array, with the outermost one and its variable.
    fn elapsed(&mut self, index: usize, array: Variable) -> Option<(Linear, usize, Variable)> {
        let own = self.linear(self.rounds_of(index)).times(&self.weight(index)?);
        let (loops, states) = (&self.session.run.loops, self.sources(array.entry, Term(0)).states);
        let parent = (0..index).rev().find(|outer| loops[*outer].end > index);
        let held = parent.and_then(|outer| loops[outer].variables.iter().find(|it| states.contains(&it.head)).copied());
        let (Some(parent), Some(held)) = (parent, held) else { return Some((own, index, array)) };
        let (before, outermost, root) = self.elapsed(parent, held)?;
        Some((before.plus(&own).shifted(&self.weight_between(parent + 1, index)?.plus(1)), outermost, root))
    }

    fn rounds_of(&self, index: usize) -> Term {
        if index == self.index { self.rounds } else { self.session.run.loops[index].rounds }
    }

    /// What one round counts for: its own start and end, and all the rounds inside it.
    fn weight(&mut self, index: usize) -> Option<Num> {
        Some(self.weight_between(index + 1, self.session.run.loops[index].end)?.plus(2))
    }

    fn weight_between(&mut self, mut index: usize, end: usize) -> Option<Num> {
        let mut total = Num::ZERO;
        while index < end {
            let repeat = &self.session.run.loops[index];
            let (head, next) = (repeat.head, repeat.end);
            let rounds = self.session.bounds_at(head, self.rounds_of(index)).hi?;
            (total, index) = (&total + &(&rounds * &self.weight(index)?), next);
        }
        Some(total)
    }

    fn largest_at_start(&mut self, index: usize, array: &Variable, sign: &Num) -> Option<Num> {
        let (mut facts, element) =
            (self.session.facts(self.session.run.loops[index].entry), self.element_of(array.entry));
        if let VariableKind::Elements { offset, len } = array.kind {
            let (terms, at) = (&mut self.session.terms, self.session.run.element_indices[0]);
            let end = terms.add(offset, len);
            facts.extend([terms.le(offset, at), terms.lt(at, end)]);
        }
        let signed = self.session.terms.sum(self.linear(element).times(sign));
        Some(self.session.bounds(&facts, signed).hi?.max(Num::ZERO))
    }

    /// The most that the writes of one round add. One that sums entries is taken to add an entry as it was at first.
    fn most_added(&mut self, index: usize, array: &Variable, sign: &Num, start: &Num) -> Option<Num> {
        let (sources, mut total) = (self.sources(array.back, array.head), Num::ZERO);
        for (_, value) in sources.writes {
            let parts = self.session.terms.subterms(&[value]);
            let is_carried = |part: &Term| {
                self.is_entry(*part, &sources.states)
                    || self.session.run.variable(*part).is_some_and(|(_, it)| it.kind == VariableKind::Number)
            };
            let carried: Vec<Term> = parts.into_iter().filter(is_carried).collect();
            let summed = self.linear(value).parts.iter().filter(|part| self.is_entry(part.0, &sources.states)).count();
            let terms = &mut self.session.terms;
            let zero = terms.int(0);
            let rest = terms.substitute(value, &carried.into_iter().map(|part| (part, zero)).collect::<Vec<_>>());
            let rest = terms.sum(terms.linear(rest).times(sign));
            let added = self.session.bounds_at(self.session.run.loops[index].back?, rest).hi?.max(Num::ONE);
            total = &(&total + &added) + &(start * &Num::from(summed.saturating_sub(1) as u32));
        }
        Some(total)
    }

    fn is_entry(&self, term: Term, states: &HashSet<Term>) -> bool {
        let terms = &self.session.terms;
        matches!(terms.node(term), Node::Select(array, _) if terms.sort(term) == Sort::Int && self.is_part_of(*array, states))
    }

    fn is_part_of(&self, array: Term, states: &HashSet<Term>) -> bool {
        match *self.session.terms.node(array) {
            _ if states.contains(&array) => true,
            Node::Select(outer, _) | Node::Store(outer, ..) => self.is_part_of(outer, states),
            _ => false,
        }
    }

    /// The variables that carry an entry from one round to the next.
    fn copies_of_entries(&self, array: &Variable) -> Vec<Term> {
        let states = self.sources(array.back, array.head).states;
        let holds_entry =
            |variable: &&Variable| self.parts_of_next(variable).into_iter().any(|it| self.is_entry(it, &states));
        self.numbers.iter().filter(holds_entry).map(|variable| variable.head).collect()
    }
}
