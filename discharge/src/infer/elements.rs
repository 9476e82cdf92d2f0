//! Guesses that bound every element of a sequence, such as `counts[k] <= i`.

use super::Effort;
use super::check::Dependence;
use super::guesser::Guesser;
use crate::collections::HashSet;
use crate::logic::{Linear, Node, Num, Sort, Term};
use crate::projection::Inequalities;
use crate::symbolic::{Variable, VariableKind};

const MAX_WRITES: usize = 6;

/// Where an array's elements come from.
#[derive(Default)]
pub struct Sources {
    /// Each index that is written, with the value.
    pub writes: Vec<(Term, Term)>,
    /// The array, and each earlier state of it.
    pub states: HashSet<Term>,
}

impl Guesser<'_, '_> {
    /// Bounds that the values which are written keep to.
    pub fn guess_elements(&mut self, matters: &dyn Fn(Term) -> bool) {
        for array in self.arrays().into_iter().filter(|array| matters(array.head)) {
            let sources = self.sources(array.back, array.head);
            if let (VariableKind::Elements { offset, .. }, true) = (array.kind, self.effort > Effort::Quick) {
                // Links that lead backwards, as in a table of prefixes.
                self.guess_bound(
                    &array,
                    &Num::ONE,
                    &Linear::atom(self.session.run.element_indices[0]).minus(&self.linear(offset)),
                );
            }
            for sign in [Num::ONE, Num::MINUS_ONE] {
                self.guess_constant_bound(&array, &sources, &sign);
                for write in &sources.writes {
                    self.guess_from_write(&array, &sources, *write, &sign);
                }
            }
        }
    }

    fn guess_constant_bound(&mut self, array: &Variable, sources: &Sources, sign: &Num) {
        let written = sources.writes.iter().map(|(_, value)| self.bounds(self.linear(*value).times(sign)).hi);
        let Some(written) = written.collect::<Option<Vec<Num>>>().and_then(|all| all.into_iter().max()) else { return };
        for limit in
            self.initial_bound(array, sign).map(|start| start.max(written.clone())).into_iter().chain([written])
        {
            self.guess_bound(array, sign, &Linear::constant(limit));
        }
    }

    /// The greatest element on entry, times the sign, if that is less than its type allows.
    fn initial_bound(&self, array: &Variable, sign: &Num) -> Option<Num> {
        let end = |array: Term| {
            let range = self.session.terms.range(array);
            if sign.is_positive() { range.hi.clone() } else { range.lo.as_ref().map(|lo| -lo) }
        };
        end(array.entry).filter(|start| end(array.head).is_none_or(|limit| *start < limit))
    }

    fn guess_from_write(&mut self, array: &Variable, sources: &Sources, (index, value): (Term, Term), sign: &Num) {
        let (terms, value) = (&self.session.terms, &self.linear(value).times(sign));
        let is_own = |atom: Term, _: &Num| matches!(terms.node(atom), Node::Select(from, at) if *at == index && sources.states.contains(from));
        let (own, added) = value.partition(is_own);
        if own.parts.is_empty() {
            let mut bounds = self.project(value, Dependence::Fixed);
            bounds.retain(|bound| bound.scale.is_one() && bound.form.as_constant().is_none());
            bounds.iter().take(2).for_each(|bound| self.guess_bound(array, sign, &bound.form));
        } else if let Some(rate) = self.bounds(added).hi {
            for rate in [rate.clone(), &rate * &Num::from(sources.writes.len() as u32)] {
                let start = self.element_of(array.entry);
                let growth = self.linear(self.rounds).times(&rate.max(Num::ZERO));
                self.guess_bound(array, sign, &growth.plus(&self.linear(start).times(sign)));
            }
        }
    }

    /// A goal about one element may hold of all.
    pub fn guess_for_elements(&mut self, wanted: &Linear, known: &Inequalities) {
        for array in self.arrays() {
            let reads = |(atom, factor): &(Term, Num)| match *self.session.terms.node(*atom) {
                Node::Select(from, _) if factor.is_unit() && self.may_come_from(from, array.head) => {
                    Some((*atom, factor.clone()))
                }
                _ => None,
            };
            let Some((read, sign)) = wanted.parts.iter().find_map(reads) else { continue };
            let (rest, scope) = (wanted.partition(|atom, _| atom == read).1, &mut *self.scope);
            let keep = &mut |terms: &_, atom| scope.dependence(terms, atom) < Dependence::Other;
            for bound in
                known.project(&mut self.session.terms, &rest, keep).into_iter().filter(|it| it.scale.is_one()).take(2)
            {
                self.guess_bound(&array, &sign, &bound.form.negated());
            }
        }
    }

    fn may_come_from(&self, array: Term, origin: Term) -> bool {
        array == origin || self.sources(array, Term(0)).states.contains(&origin)
    }

    /// The element at the quantifiers' variables.
    pub fn element_of(&mut self, array: Term) -> Term {
        let terms = &mut self.session.terms;
        let select = |part: Term, at: &Term| if terms.sort(part) == Sort::Int { part } else { terms.select(part, *at) };
        self.session.run.element_indices.iter().fold(array, select)
    }

    /// `sign * element <= limit`.
    pub fn guess_bound(&mut self, array: &Variable, sign: &Num, limit: &Linear) {
        let element = self.element_of(array.head);
        let form = self.linear(element).times(sign).minus(limit);
        let is_bounded = self.session.terms.at_most_zero(form);
        self.guess_of_each(array, is_bounded);
    }

    /// A formula about [`Self::element_of`] holds of all elements, or of those that have been written in order.
    fn guess_of_each(&mut self, array: &Variable, holds: Term) {
        let VariableKind::Elements { offset, len } = array.kind else {
            let formula = self.session.terms.make(Node::Forall(self.session.run.element_indices.clone(), holds));
            self.offer(formula);
            return;
        };
        let mut spans = vec![(offset, self.session.terms.add(offset, len))];
        for index in self.ordered_writes(array) {
            spans.push((self.scope.on_entry(&mut self.session.terms, index), index));
        }
        for (from, to) in spans {
            let (terms, at) = (&mut self.session.terms, self.session.run.element_indices[0]);
            let cases = [terms.lt(at, from), terms.le(to, at), holds];
            let body = terms.or(cases);
            let formula = terms.make(Node::Forall(vec![at], body));
            self.offer(formula);
        }
    }

    /// The indices of writes that follow the loop's variables.
    fn ordered_writes(&mut self, array: &Variable) -> Vec<Term> {
        let mut indices: Vec<Term> = self.sources(array.back, array.head).writes.iter().map(|write| write.0).collect();
        indices
            .retain(|index| self.dependence(&self.linear(*index)) == Dependence::Variables && self.is_affine(*index));
        if array.kind == VariableKind::Grid { Vec::new() } else { indices }
    }

    fn is_affine(&self, term: Term) -> bool {
        let terms = &self.session.terms;
        terms.linear(term).parts.iter().all(|(atom, _)| matches!(terms.node(*atom), Node::Apply(..)))
    }

    pub fn arrays(&self) -> Vec<Variable> {
        let variables = self.session.run.loops[self.index].variables.iter();
        variables
            .filter(|variable| matches!(variable.kind, VariableKind::Elements { .. } | VariableKind::Grid))
            .copied()
            .collect()
    }

    /// Follows an array back through writes, branches and loops, as far as `oldest`.
    pub fn sources(&self, array: Term, oldest: Term) -> Sources {
        let (mut sources, mut pending) = (Sources::default(), vec![array]);
        while let Some(state) = pending.pop() {
            match *self.session.terms.node(state) {
                _ if !sources.states.insert(state) || state == oldest => {}
                Node::Store(before, _, row) if self.session.terms.sort(row) != Sort::Int => {
                    pending.extend([before, row])
                }
                Node::Select(grid, _) => pending.push(grid),
                Node::Store(before, index, value) => {
                    sources.writes.push((index, value));
                    pending.push(before);
                }
                Node::Ite(_, a, b) => pending.extend([a, b]),
                _ => {
                    pending
                        .extend(self.session.run.variable(state).into_iter().flat_map(|(_, it)| [it.entry, it.back]));
                }
            }
        }
        sources.writes.truncate(MAX_WRITES);
        sources
    }
}
