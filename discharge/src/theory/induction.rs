//! Simple theorems about a recursive function, proven by induction on its own recursion.
//!
//! A theorem is a formula over the parameters and some further unknowns. Since the function ends, it holds for all
//! arguments if it follows from holding, with the same further unknowns, at each call that the body reaches.

use super::{Definition, Law, Theory};
use crate::logic::{Decider, Linear, Node, Num, Sort, Term, Terms};
use std::rc::Rc;

/// The most instances that one question gets of the theorems about two applications.
const MAX_PAIRS: usize = 48;

#[derive(Clone)]
pub struct Theorem {
    formula: Term,
    /// The arguments of the second application that it speaks of, if any: parameters, and the further unknowns.
    other: Option<Vec<Term>>,
}

/// Of each list, the first theorem that can be proven is kept.
type Conjectures = Vec<Vec<Theorem>>;

impl Theory {
    /// Tries the conjectures about each recursive function. A function's callees have been met later, so they come first.
    pub fn induce(&mut self, terms: &mut Terms, decider: &mut Decider) {
        let value = |law: &Law| if let Law::Value(definition) = law { Some(definition.clone()) } else { None };
        for definition in self.laws.values().rev().filter_map(value).collect::<Vec<Rc<Definition>>>() {
            for alternatives in conjectures(terms, &definition) {
                let proven = alternatives.into_iter().find(|it| self.is_inductive(terms, decider, &definition, it));
                self.theorems.entry(definition.value).or_default().extend(proven);
            }
        }
    }

    fn is_inductive(&mut self, terms: &mut Terms, decider: &mut Decider, of: &Definition, theorem: &Theorem) -> bool {
        let at_call = |(call, args): &(Term, Vec<Term>)| (*call, terms.instance(theorem.formula, &of.params, args));
        let hypotheses: Vec<(Term, Term)> = of.calls.iter().map(at_call).collect();
        let mut facts = vec![terms.substitute(of.reaches, &hypotheses)];
        let goal = self.opened(terms, theorem.formula);
        facts.extend(self.lemmas(terms, decider, &facts, goal));
        let is_plain = decider.follows(terms, &facts, goal);
        let is_proven = is_plain || decider.solves_quickly(terms, &facts, goal);
        self.used_solver |= is_proven && !is_plain;
        is_proven
    }

    /// The theorems about one application, for `all`; and those about two, for pairs of the `chief` ones.
    pub(super) fn theorem_instances(&self, terms: &mut Terms, all: &[Term], chief: &[Term]) -> Vec<Term> {
        let earlier =
            chief.iter().enumerate().flat_map(|(nth, one)| chief[..nth].iter().map(move |other| (*one, *other)));
        let pairs = earlier.flat_map(|(one, other)| [(one, other), (other, one)]);
        let mut instances: Vec<Term> =
            pairs.flat_map(|(one, other)| self.instances(terms, one, Some(other))).take(MAX_PAIRS).collect();
        instances.extend(all.iter().flat_map(|one| self.instances(terms, *one, None)));
        instances
    }

    fn instances(&self, terms: &mut Terms, first: Term, second: Option<Term>) -> Vec<Term> {
        let Some((Law::Value(of), args)) = self.law_of(terms, first) else { return Vec::new() };
        let (args, mut instances) = (args.to_vec(), Vec::new());
        for Theorem { formula, other } in self.theorems.get(&of.value).into_iter().flatten() {
            match (other, second.map(|second| terms.node(second).clone())) {
                (None, None) => instances.push(terms.instance(*formula, &of.params, &args)),
                (Some(other), Some(Node::Apply(symbol, second))) if symbol == of.value => {
                    let fits = (0..args.len()).all(|at| other[at] != of.params[at] || second[at] == args[at]);
                    // Unfolding relates near neighbours.
                    let gap = |(a, b): (&Term, &Term)| terms.linear(*a).minus(terms.linear(*b));
                    if fits
                        && args
                            .iter()
                            .zip(&second)
                            .map(gap)
                            .any(|gap| gap.as_constant().is_none_or(|gap| gap.bits() > 1))
                    {
                        instances.push(terms.instance(
                            *formula,
                            &[&of.params[..], other].concat(),
                            &[&args[..], &second].concat(),
                        ));
                    }
                }
                _ => {}
            }
        }
        instances.retain(|instance| terms.as_bool(*instance).is_none());
        instances
    }
}

fn conjectures(terms: &mut Terms, of: &Definition) -> Conjectures {
    let (value, is_defined) = (of.apply(terms, &of.params), of.is_defined(terms, &of.params));
    let (moving, direction) = (of.moving(), of.direction(terms).unwrap_or_default());
    let is_fixed_number = |at: &usize| {
        let is_extent = of.params[*at + 1..].iter().take(2).any(|next| terms.sort(*next) != Sort::Int);
        !moving.contains(at) && terms.sort(of.params[*at]) == Sort::Int && !is_extent
    };
    let scales: Vec<Term> = (0..of.params.len()).filter(is_fixed_number).map(|at| of.params[at]).collect();
    let one = terms.int(1);
    let are_positive: Vec<Term> = scales.iter().map(|scale| terms.le(one, *scale)).collect();
    let mut premises = vec![is_defined, terms.and([&are_positive[..], &[is_defined]].concat())];
    premises.dedup();
    let mut all = vec![totality(terms, of, &direction)];
    if terms.sort(value) == Sort::Int {
        for least in [0, 1] {
            let least = terms.int(least);
            let is_above = terms.le(least, value);
            all.push(
                premises.iter().map(|it| Theorem { formula: terms.implies(*it, is_above), other: None }).collect(),
            );
        }
    }
    if !direction.is_empty() {
        all.extend([descent(terms, of, &direction, &premises), framing(terms, of, &direction)]);
    }
    all.iter_mut().for_each(|alternatives| alternatives.retain(|it| terms.as_bool(it.formula).is_none()));
    all
}

/// It is defined if the argument that moves is at most some other, such as a length.
fn totality(terms: &mut Terms, of: &Definition, direction: &[(usize, Num)]) -> Vec<Theorem> {
    let ([(moving, _)], is_defined) = (direction, of.is_defined(terms, &of.params)) else { return Vec::new() };
    let lengths: Vec<Term> = sequences(terms, of).into_iter().map(|at| of.params[at - 1]).collect();
    let within: Vec<Term> = lengths.iter().map(|len| terms.le(of.params[*moving], *len)).collect();
    let premise = terms.and(within);
    vec![Theorem { formula: terms.implies(premise, is_defined), other: None }]
}

/// Where it is defined, it is defined further along its recursion; and there it is no greater, or no less.
fn descent(terms: &mut Terms, of: &Definition, direction: &[(usize, Num)], premises: &[Term]) -> Vec<Theorem> {
    let (mut other, mut distances) = (of.params.clone(), Vec::new());
    for (at, step) in direction {
        other[*at] = terms.fresh_like(of.params[*at]);
        distances.push(terms.sum(Linear::atom(other[*at]).minus(&Linear::atom(of.params[*at])).times(step)));
    }
    let zero = terms.int(0);
    let mut is_further: Vec<Term> = distances.iter().map(|distance| terms.eq(*distance, distances[0])).collect();
    is_further.push(terms.le(zero, distances[0]));
    let (here, there, is_defined) =
        (of.apply(terms, &of.params), of.apply(terms, &other), of.is_defined(terms, &other));
    let orders = match terms.sort(here) {
        Sort::Int => vec![terms.le(there, here), terms.le(here, there)],
        _ => vec![terms.implies(here, there), terms.implies(there, here)],
    };
    let ordered = orders.into_iter().flat_map(|order| premises.iter().map(move |premise| (*premise, order)));
    let theorem = |(premise, order): (Term, Term)| {
        let (premise, conclusion) = (terms.and([&is_further[..], &[premise]].concat()), terms.and([is_defined, order]));
        Theorem { formula: terms.implies(premise, conclusion), other: Some(other.clone()) }
    };
    ordered.chain([(premises[0], is_defined)]).map(theorem).collect()
}

/// It reads a sequence only below the argument that falls, so it is the same for another that agrees there.
fn framing(terms: &mut Terms, of: &Definition, direction: &[(usize, Num)]) -> Vec<Theorem> {
    let ([(moving, step)], [array]) = (direction, &sequences(terms, of)[..]) else { return Vec::new() };
    let (mut other, count, offset) = (of.params.clone(), of.params[*moving], of.params[array - 2]);
    for at in [array - 1, *array] {
        if at != *moving && matches!(terms.node(other[at]), Node::Apply(..)) {
            other[at] = terms.fresh_like(other[at]);
        }
    }
    let (index, end) = (terms.constant("k", Sort::Int, None), terms.add(offset, count));
    let (a, b) = (terms.select(of.params[*array], index), terms.select(other[*array], index));
    let cases = [terms.lt(index, offset), terms.le(end, index), terms.eq(a, b)];
    let agrees = terms.or(cases);
    let premises = [
        terms.le(count, of.params[array - 1]),
        terms.le(count, other[array - 1]),
        terms.make(Node::Forall(vec![index], agrees)),
        of.is_defined(terms, &of.params),
    ];
    let (here, there) = (of.apply(terms, &of.params), of.apply(terms, &other));
    let conclusions = [of.is_defined(terms, &other), terms.eq(here, there)];
    let (premise, conclusion) = (terms.and(premises), terms.and(conclusions));
    Vec::from_iter(
        step.is_negative().then(|| Theorem { formula: terms.implies(premise, conclusion), other: Some(other) }),
    )
}

/// The position of the elements of each sequence. Its offset and length stand before them.
fn sequences(terms: &Terms, of: &Definition) -> Vec<usize> {
    let is_first_array =
        |at: &usize| terms.sort(of.params[*at]) != Sort::Int && terms.sort(of.params[at - 1]) == Sort::Int;
    (2..of.params.len()).filter(is_first_array).collect()
}
