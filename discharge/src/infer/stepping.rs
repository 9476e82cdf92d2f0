//! Guesses for loops with few rounds, by following the ranges of their variables from round to round.

use super::guesser::Guesser;
use crate::logic::{Node, Num, Range, Term};
use crate::symbolic::Variable;

const MAX_ROUNDS: u32 = 96;
const MAX_FOLLOWED: usize = 4;

impl Guesser<'_, '_> {
    /// `rounds <= 12` and `rounds <= 3 ==> f <= 6` for a factorial.
    pub fn guess_by_stepping(&mut self, matters: &dyn Fn(Term) -> bool) {
        let mut followed = self.irregular();
        let (terms, run) = (&self.session.terms, &self.session.run);
        let outcomes = run.loops[self.index].back.map(|back| run.paths.decisions(run.loops[self.index].head, back));
        let deciding = terms.subterms(&outcomes.unwrap_or_default());
        followed.retain(|variable| matters(variable.head) || deciding.contains(&variable.head));
        if !(1..=MAX_FOLLOWED).contains(&followed.len()) || !self.may_end_soon(&followed) {
            return;
        }
        let mut boxes = vec![followed.iter().map(|variable| self.bounds_on_entry(variable)).collect::<Vec<_>>()];
        for round in 0..=MAX_ROUNDS {
            let Some(next) = self.after(round, &followed, &boxes[round as usize]) else {
                self.at_most_zero(self.linear(self.rounds).shifted(&-&Num::from(round)));
                for (index, variable) in followed.iter().enumerate() {
                    let ranges = boxes.iter().map(|ranges| &ranges[index]);
                    self.guess_by_round(variable, &Num::ONE, ranges.clone().map(|it| it.hi.clone()).collect());
                    self.guess_by_round(variable, &Num::MINUS_ONE, ranges.map(|it| Some(-it.lo.as_ref()?)).collect());
                }
                return;
            };
            if boxes.last() == Some(&next)
                && self.bounds(self.linear(self.rounds)).hi.is_none_or(|last| last > MAX_ROUNDS.into())
            {
                return;
            }
            boxes.push(next);
        }
    }

    /// Whether the rounds are known to be few, or a variable is scaled or moved by the entries of a table.
    fn may_end_soon(&mut self, followed: &[Variable]) -> bool {
        let terms = &self.session.terms;
        let moves_fast = |part: Term| match terms.node(part) {
            Node::Div(..) | Node::Mul(..) => true,
            Node::Select(array, _) => matches!(terms.node(*array), Node::Table(_)),
            _ => false,
        };
        followed.iter().flat_map(|variable| self.parts_of_next(variable)).any(moves_fast)
            || self.bounds(self.linear(self.rounds)).hi.is_some_and(|last| last < MAX_ROUNDS.into())
    }

    /// The ranges after a round that starts within these, if it can end.
    fn after(&mut self, round: u32, followed: &[Variable], ranges: &[Range]) -> Option<Vec<Range>> {
        let (terms, mut facts) = (&mut self.session.terms, self.facts.clone());
        facts.push(terms.confined(self.rounds, &Range::exactly(round.into())));
        facts.extend(followed.iter().zip(ranges).map(|(variable, range)| terms.confined(variable.head, range)));
        let never = terms.bool(false);
        let can_end = !self.session.follows(&facts, never);
        let counted = self.counter_in(round);
        let next = |variable: &Variable| {
            let next = self.session.terms.substitute(variable.back, counted.as_slice());
            self.session.bounds(&facts, next)
        };
        can_end.then(|| followed.iter().map(next).collect())
    }

    /// The variable that counts the rounds, and its value in one of them, if it starts at a constant.
    fn counter_in(&mut self, round: u32) -> Option<(Term, Term)> {
        let count = self.linear(self.rounds);
        let [(counter, step)] = &count.parts[..] else { return None };
        Some((*counter, self.session.terms.num(&(&Num::from(round) - &count.constant) * step)))
    }

    /// `sign * variable` is at most each round's limit. Falling limits hold from their round on, and others up to it.
    fn guess_by_round(&mut self, variable: &Variable, sign: &Num, limits: Option<Vec<Num>>) {
        let Some(limits) = limits else { return };
        let (is_falling, value) = (limits.is_sorted_by(|a, b| a >= b), self.linear(variable.head).times(sign));
        let (terms, mut clauses) = (&mut self.session.terms, Vec::new());
        for (round, own) in limits.iter().enumerate() {
            let limit = if is_falling { own } else { limits[..=round].iter().max().expect("its own is there") };
            let (round, is_within) = (terms.int(round), terms.at_most_zero(value.clone().shifted(&-limit)));
            let applies = if is_falling { terms.le(round, self.rounds) } else { terms.le(self.rounds, round) };
            clauses.push(terms.implies(applies, is_within));
        }
        let formula = terms.and(clauses);
        let Some(guess) = self.scope.guess(terms, formula) else { return };
        // With the counter a constant, shifts by it and entries of tables at it are plain numbers.
        let cases: Option<Vec<_>> = (0..limits.len() as u32).map(|round| self.counter_in(round)).collect();
        let guess = cases.map_or(guess, |cases| guess.by_cases(&mut self.session.terms, &cases));
        self.add(guess);
    }
}
