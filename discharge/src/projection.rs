//! Restates a linear form without some of its atoms, by way of what is known of them.
//!
//! This only finds guesses and suggestions, which are checked before use. So it may be wrong, and is not trusted.

use crate::collections::HashSet;
use crate::logic::{Linear, Node, Num, Term, Terms};

const MAX_RESULTS: usize = 6;
const MAX_DEPTH: usize = 7;
const MAX_STEPS: usize = 120;
/// Only this many of the first facts, which hold the `requires`, and of the latest are looked at.
const MAX_FACTS: (usize, usize) = (24, 120);
const MAX_OUTCOMES: usize = 24;
/// A number with more bits comes from the width of a type, and not from the program.
const MAX_MEANT_BITS: u32 = 56;
/// Enough for the most that a round adds to a sum of 64-bit numbers.
const MAX_COEFFICIENT_BITS: u32 = 64;

/// Forms that are known to be at most 0, oldest first.
pub struct Inequalities(Vec<Linear>);

/// A form that is at least `scale` times the one that was projected.
pub struct Bound {
    pub form: Linear,
    pub scale: Num,
}

impl Inequalities {
    /// Those among the facts. One that holds only in some case is taken as it is, unless that case is ruled out.
    pub fn among(terms: &mut Terms, facts: &[Term]) -> Inequalities {
        let facts = nearest(facts);
        let known: HashSet<Term> = facts.iter().flat_map(|fact| conjuncts(terms, *fact)).collect();
        let (mut forms, mut pending) = (Vec::new(), facts.to_vec());
        while let Some(fact) = pending.pop() {
            match terms.node(fact).clone() {
                Node::And(parts) => pending.extend(parts),
                Node::Or(mut parts) => {
                    parts.retain(|part| !known.contains(&terms.not(*part)));
                    pending.extend(parts.last().filter(|_| !parts.iter().any(|part| known.contains(part))));
                }
                Node::Le(..) | Node::Eq(..) => forms.extend(sides(terms, fact)),
                _ => {}
            }
        }
        forms.reverse();
        Inequalities(forms)
    }

    /// With the comparisons in these formulas too, whichever way they go.
    pub fn or_maybe(self, terms: &mut Terms, formulas: &[Term]) -> Inequalities {
        let mut forms: Vec<Linear> = Vec::new();
        for form in formulas.iter().rev().take(MAX_OUTCOMES).flat_map(|formula| helpful_forms(terms, *formula)) {
            forms.extend(
                [form.opposite(), form]
                    .into_iter()
                    .filter(|form| !self.0.contains(form) && !self.0.contains(&form.opposite())),
            );
        }
        forms.extend(self.0);
        Inequalities(forms)
    }

    /// Upper bounds of a form in which each atom passes `keep`.
    pub fn project(&self, terms: &mut Terms, form: &Linear, keep: &mut dyn FnMut(&Terms, Term) -> bool) -> Vec<Bound> {
        let mut found: Vec<Bound> = Vec::new();
        let mut pending = vec![(Bound { form: form.clone(), scale: Num::ONE }, Vec::new())];
        for _ in 0..MAX_STEPS {
            let Some((bound, removed)) = pending.pop().filter(|_| found.len() < MAX_RESULTS) else { break };
            match bound.form.parts.iter().rev().map(|part| part.0).find(|atom| !keep(terms, *atom)) {
                None if found.iter().all(|known| known.form != bound.form) => found.push(bound),
                Some(atom) if removed.len() < MAX_DEPTH => {
                    let removed = [removed, vec![atom]].concat();
                    let mut next = self.without(terms, &bound, atom);
                    next.retain(|bound| removed.iter().all(|atom| bound.form.coefficient(*atom).is_none()));
                    pending.extend(next.into_iter().map(|bound| (bound, removed.clone())));
                }
                _ => {}
            }
        }
        found
    }

    /// The ways to remove one atom, the most promising last.
    pub fn without(&self, terms: &mut Terms, bound: &Bound, atom: Term) -> Vec<Bound> {
        let factor = bound.form.coefficient(atom).expect("an atom of the form");
        let by_structure = definitions(terms, atom);
        let by_range = limits(terms, atom);
        let remove = |row: &Linear| {
            let own = row.coefficient(atom).filter(|own| own.is_positive() == factor.is_positive())?.abs();
            Some(Bound { form: bound.form.combine(&own, row, &-&factor.abs()), scale: &bound.scale * &own })
        };
        let rows = by_range.iter().chain(&self.0).filter(|row| row.constant.bits() <= MAX_MEANT_BITS);
        rows.chain(&by_structure).filter_map(remove).collect()
    }
}

/// The first and the latest facts.
pub fn nearest(facts: &[Term]) -> Vec<Term> {
    let (first, later) = facts.split_at(facts.len().min(MAX_FACTS.0));
    [first, &later[later.len().saturating_sub(MAX_FACTS.1)..]].concat()
}

/// Whether a person might write a form: it has few terms, of at most two factors, and no giant coefficient.
pub fn is_modest(terms: &Terms, form: &Linear) -> bool {
    let is_plain =
        |(atom, factor): &(Term, Num)| factor.bits() <= MAX_COEFFICIENT_BITS && terms.factors_of(*atom).len() <= 2;
    form.parts.len() <= 8 && form.parts.iter().all(is_plain)
}

fn limits(terms: &Terms, atom: Term) -> Vec<Linear> {
    let (range, atom) = (terms.range(atom), Linear::atom(atom));
    let above = range.lo.iter().map(|lo| atom.negated().shifted(lo));
    above.chain(range.hi.iter().map(|hi| atom.clone().shifted(&-hi))).collect()
}

/// What an atom's operator says of it, or is likely to.
fn definitions(terms: &Terms, term: Term) -> Vec<Linear> {
    let atom = Linear::atom(term);
    let above = |other: Term| atom.minus(terms.linear(other));
    let equal = |other: Term| [above(other), above(other).negated()];
    match *terms.node(term) {
        Node::Ite(_, a, b) => [equal(a), equal(b)].concat(),
        Node::BitAnd(a, b) => vec![above(a), above(b)],
        Node::Mod(a, m) if terms.number(m).is_some_and(|m| m.log2().is_some_and(|log| log >= 16)) => equal(a).to_vec(),
        Node::Mod(_, m) => vec![above(m).shifted(&Num::ONE)],
        Node::Div(a, divisor) => match terms.number(divisor) {
            Some(divisor) => {
                let shortfall = atom.times(divisor).minus(terms.linear(a));
                vec![shortfall.negated().shifted(&(&Num::ONE - divisor)), shortfall]
            }
            None => vec![above(a)],
        },
        _ => Vec::new(),
    }
}

/// The forms that a comparison of integers says are at most 0.
pub fn sides(terms: &Terms, comparison: Term) -> Vec<Linear> {
    match terms.node(comparison) {
        Node::Le(..) => vec![terms.difference(comparison).clone()],
        Node::Eq(a, _) if terms.sort(*a) == crate::logic::Sort::Int => {
            vec![terms.difference(comparison).clone(), terms.difference(comparison).negated()]
        }
        _ => Vec::new(),
    }
}

/// Forms that would help to make a formula true if they were at most 0.
pub fn helpful_forms(terms: &mut Terms, formula: Term) -> Vec<Linear> {
    let (mut forms, mut pending) = (Vec::new(), vec![formula]);
    for _ in 0..MAX_STEPS {
        let Some(formula) = pending.pop() else { break };
        match terms.node(formula).clone() {
            Node::And(parts) | Node::Or(parts) => pending.extend(parts),
            Node::Not(inner) => match terms.node(inner).clone() {
                Node::And(parts) | Node::Or(parts) => pending.extend(parts.into_iter().map(|part| terms.not(part))),
                _ => forms.extend(sides(terms, inner).iter().map(Linear::opposite)),
            },
            _ => forms.extend(sides(terms, formula)),
        }
    }
    forms
}

pub fn conjuncts(terms: &Terms, formula: Term) -> Vec<Term> {
    if let Node::And(parts) = terms.node(formula) { parts.clone() } else { vec![formula] }
}
