//! Simple theorems about a recursive function, proven by induction on its own recursion.
//!
//! A theorem is a formula over the parameters and some further unknowns. Since the function ends, it holds for all
//! arguments if it follows from holding, with the same further unknowns, at each call that the body reaches.

use super::{Definition, Law, Theory};
use crate::logic::{Decider, Linear, Node, Num, Sort, Term, Terms, distinct};
use std::rc::Rc;

/// The most instances that one question gets of the theorems about two applications.
const MAX_PAIRS: usize = 48;
/// How many writes and choices in an array an application is followed through.
const MAX_CHANGES: u32 = 5;

#[derive(Clone)]
pub struct Theorem {
    formula: Term,
    about: About,
}

#[derive(Clone)]
enum About {
    One,
    /// The arguments of a second application: parameters, and the further unknowns.
    Two(Vec<Term>),
    /// The position of an array, and the unknown index and value of a write to it.
    Write(usize, [Term; 2]),
}

/// Of each list, the first theorem that can be proven is kept.
type Conjectures = Vec<Vec<Theorem>>;

impl Theory {
    /// Tries the conjectures about each recursive function. A function's callees have been met later, so they come first.
    pub fn induce(&mut self, terms: &mut Terms, decider: &mut Decider) {
        let value = |law: &Law| if let Law::Value(definition) = law { Some(definition.clone()) } else { None };
        let has_writes = (0..terms.count()).any(|at| matches!(terms.node(Term(at as u32)), Node::Store(..)));
        for definition in self.laws.values().rev().filter_map(value).collect::<Vec<Rc<Definition>>>() {
            for alternatives in conjectures(terms, &definition, has_writes) {
                let proven = alternatives.into_iter().find(|it| self.is_inductive(terms, decider, &definition, it));
                self.theorems.get_or_default(definition.value).extend(proven);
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
        let mut instances = Vec::new();
        for (nth, one) in chief.iter().enumerate() {
            for other in &chief[..nth] {
                self.add_pair(terms, *one, *other, &mut instances);
                self.add_pair(terms, *other, *one, &mut instances);
            }
        }
        for inner in all.iter().filter(|it| !chief.contains(it)) {
            for other in chief {
                if is_changed(terms, *inner, *other) {
                    self.add_pair(terms, *other, *inner, &mut instances);
                }
            }
        }
        instances.truncate(MAX_PAIRS);
        // Each application, with how many more changes of its arrays it is followed through.
        let mut pending: Vec<(Term, u32)> =
            all.iter().rev().map(|it| (*it, if chief.contains(it) { MAX_CHANGES } else { 0 })).collect();
        while let Some((one, depth)) = pending.pop() {
            let Some((Law::Value(of), args)) = self.law_of(terms, one) else { continue };
            let args = args.to_vec();
            for theorem in self.theorems.get(&of.value).into_iter().flatten() {
                let earlier = add_single(terms, of, theorem, &args, depth > 0, &mut instances);
                pending.extend(earlier.into_iter().map(|args| (of.apply(terms, &args), depth - 1)));
            }
        }
        instances
    }

    fn add_pair(&self, terms: &mut Terms, first: Term, second: Term, instances: &mut Vec<Term>) {
        let (Some((Law::Value(of), args)), Node::Apply(symbol, others)) =
            (self.law_of(terms, first), terms.node(second))
        else {
            return;
        };
        let (args, others, is_changed) = (args.to_vec(), others.clone(), is_changed(terms, second, first));
        for theorem in self.theorems.get(symbol).filter(|_| *symbol == of.value).into_iter().flatten() {
            let About::Two(other) = &theorem.about else { continue };
            let is_shared = |at: usize| other[at] == of.params[at];
            let is_array = |at: usize| terms.sort(args[at]) != Sort::Int;
            // Across a write, the numbers that two applications share need not be written alike.
            let fits =
                (0..args.len()).all(|at| !is_shared(at) || others[at] == args[at] || is_changed && !is_array(at));
            let own: Vec<Term> = (0..args.len()).map(|at| if is_shared(at) { others[at] } else { args[at] }).collect();
            // Unfolding relates near neighbours.
            let is_far = |(a, b): (&Term, &Term)| {
                terms.linear(*a).minus(terms.linear(*b)).as_constant().is_none_or(|gap| gap.bits() > 1)
            };
            if fits && own.iter().zip(&others).any(is_far) {
                let (unknowns, values) = ([&of.params[..], other].concat(), [&own[..], &others].concat());
                let instance = terms.instance(theorem.formula, &unknowns, &values);
                instances
                    .extend((terms.as_bool(instance).is_none() && !instances.contains(&instance)).then_some(instance));
            }
        }
    }
}

/// Whether an array among one application's arguments is made by writes from that of another.
fn is_changed(terms: &Terms, new: Term, old: Term) -> bool {
    let mut pairs = terms.node(new).operands().into_iter().zip(terms.node(old).operands());
    pairs.any(|(new, old)| new != old && terms.sort(new) != Sort::Int && terms.origins(new).contains(&old))
}

/// If the theorem relates the application to some on the arrays that its own was made from, it gives their arguments.
fn add_single(
    terms: &mut Terms,
    of: &Definition,
    theorem: &Theorem,
    args: &[Term],
    follows_changes: bool,
    instances: &mut Vec<Term>,
) -> Vec<Vec<Term>> {
    if let About::One = theorem.about {
        instances.push(terms.instance(theorem.formula, &of.params, args));
    }
    let (&About::Write(at, write), true) = (&theorem.about, follows_changes) else { return Vec::new() };
    let with = |array: Term| [&args[..at], &[array], &args[at + 1..]].concat();
    match *terms.node(args[at]) {
        Node::Store(before, index, value) => {
            let (unknowns, values) = ([&of.params[..], &write].concat(), [with(before), vec![index, value]].concat());
            instances.push(terms.instance(theorem.formula, &unknowns, &values));
            vec![with(before)]
        }
        Node::Ite(test, a, b) => {
            for read in [Definition::apply, Definition::is_defined] {
                let [whole, first, second] = [args, &with(a), &with(b)].map(|args| read(of, terms, args));
                let chosen = terms.ite(test, first, second);
                instances.push(terms.eq(whole, chosen));
            }
            vec![with(a), with(b)]
        }
        _ => Vec::new(),
    }
}

fn conjectures(terms: &mut Terms, of: &Definition, has_writes: bool) -> Conjectures {
    let (value, is_defined) = (of.apply(terms, &of.params), of.is_defined(terms, &of.params));
    let (moving, direction) = (of.moving(), of.direction(terms).unwrap_or_default());
    let is_fixed_number = |at: &usize| {
        let is_extent = of.params[*at + 1..].iter().take(2).any(|next| terms.sort(*next) != Sort::Int);
        !moving.contains(at) && terms.sort(of.params[*at]) == Sort::Int && !is_extent
    };
    let fixed: Vec<usize> = (0..of.params.len()).filter(is_fixed_number).collect();
    let one = terms.int(1);
    let are_positive: Vec<Term> = fixed.iter().map(|scale| terms.le(one, of.params[*scale])).collect();
    let mut premises = vec![is_defined, terms.and([&are_positive[..], &[is_defined]].concat())];
    premises.dedup();
    let mut all = vec![totality(terms, of, &[&moving[..], &fixed].concat())];
    if terms.sort(value) == Sort::Int {
        for least in [0, 1] {
            let least = terms.int(least);
            let is_above = terms.le(least, value);
            all.push(
                premises
                    .iter()
                    .map(|it| Theorem { formula: terms.implies(*it, is_above), about: About::One })
                    .collect(),
            );
        }
    }
    if !direction.is_empty() {
        all.push(descent(terms, of, &direction, &premises));
    }
    let arrays = sequences(terms, of);
    for &array in arrays.iter().filter(|_| has_writes || arrays.len() == 1) {
        let counts = moving.iter().filter(|at| of.never_raises(terms, **at)).copied().collect::<Vec<_>>();
        all.push(counts.iter().rev().map(|count| framing(terms, of, array, *count)).collect());
        if let (&[count], true) = (&counts[..], has_writes && moving == counts && of.calls.len() == 1) {
            all.push(Vec::from_iter(writing(terms, of, array, count)));
        }
    }
    all.iter_mut().for_each(|alternatives| alternatives.retain(|it| terms.as_bool(it.formula).is_none()));
    all
}

/// It is defined if one of these arguments is at most the length of each sequence, or each such argument of its own;
/// or if one sequence is the shortest too.
fn totality(terms: &mut Terms, of: &Definition, numbers: &[usize]) -> Vec<Theorem> {
    let (arrays, is_defined) = (sequences(terms, of), of.is_defined(terms, &of.params));
    let mut numbers = numbers.to_vec();
    numbers.retain(|at| terms.sort(of.params[*at]) == Sort::Int);
    let mut ways: Vec<Vec<usize>> = numbers.iter().take(3).map(|at| vec![*at; arrays.len()]).collect();
    ways.extend((arrays.len() > 1 && numbers.len() >= arrays.len()).then_some(numbers));
    ways.dedup();
    let mut fit = |counts: &[usize]| {
        let pairs = counts.iter().zip(&arrays);
        let within: Vec<Term> = pairs.map(|(count, array)| terms.le(of.params[*count], of.params[array - 1])).collect();
        terms.and(within)
    };
    let mut premises: Vec<Term> = ways.iter().map(|counts| fit(counts)).collect();
    let are_shortest: Vec<Term> =
        arrays.iter().filter(|_| arrays.len() > 1).map(|array| fit(&vec![array - 1; arrays.len()])).collect();
    let first = premises.first().copied();
    for is_shortest in are_shortest {
        premises.extend([is_shortest, terms.and(first.into_iter().chain([is_shortest]))]);
    }
    let theorem = |premise: Term| Theorem { formula: terms.implies(premise, is_defined), about: About::One };
    distinct(premises).into_iter().map(theorem).collect()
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
    let mut ordered: Vec<(Term, Term)> =
        orders.iter().flat_map(|order| premises.iter().map(move |premise| (*premise, *order))).collect();
    // Where it starts from several values, those may be in any order.
    if of.calls.len() > 1 {
        let recurses = of.recurses(terms, &other);
        ordered.push((terms.and([premises[0], recurses]), orders[0]));
    }
    let theorem = |(premise, order): (Term, Term)| {
        let (premise, conclusion) = (terms.and([&is_further[..], &[premise]].concat()), terms.and([is_defined, order]));
        Theorem { formula: terms.implies(premise, conclusion), about: About::Two(other.clone()) }
    };
    ordered.into_iter().chain([(premises[0], is_defined)]).map(theorem).collect()
}

/// It reads a sequence only below the argument that falls, so it is the same for another that agrees there.
fn framing(terms: &mut Terms, of: &Definition, array: usize, falling: usize) -> Theorem {
    let (mut other, count, offset) = (of.params.clone(), of.params[falling], of.params[array - 2]);
    for at in [array - 1, array] {
        if !of.moving().contains(&at) && matches!(terms.node(other[at]), Node::Apply(..)) {
            other[at] = terms.fresh_like(other[at]);
        }
    }
    let (index, end) = (terms.constant("k", Sort::Int, None), terms.add(offset, count));
    let (a, b) = (terms.select(of.params[array], index), terms.select(other[array], index));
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
    Theorem { formula: terms.implies(premise, conclusion), about: About::Two(other) }
}

/// It adds up something of each element below the count, so a write changes it by what that one round adds.
fn writing(terms: &mut Terms, of: &Definition, array: usize, count: usize) -> Option<Theorem> {
    let (params, call) = (&of.params, of.apply(terms, &of.calls[0].1));
    if terms.sort(call) != Sort::Int || terms.sort(params[array]) != Sort::Array(1) {
        return None;
    }
    let (low, high) = terms.bounds(params[array]);
    let write @ [index, value] = [None, low.zip(high)].map(|range| terms.constant("written", Sort::Int, range));
    let mut changed = params.clone();
    changed[array] = terms.make(Node::Store(params[array], index, value));
    let (zero, place) = (terms.int(0), terms.linear(index).minus(terms.linear(params[array - 2])));
    let (round, added) = (terms.sum(place.shifted(&Num::ONE)), terms.substitute(of.body, &[(call, zero)]));
    let [new, old] =
        [&changed, params].map(|args| terms.substitute(added, &[(params[count], round), (params[array], args[array])]));
    let is_inside = [terms.lt(zero, round), terms.le(round, params[count])];
    let (is_inside, gain) = (terms.and(is_inside), terms.sub(new, old));
    let (before, after, gain) = (of.apply(terms, params), of.apply(terms, &changed), terms.ite(is_inside, gain, zero));
    let expected = terms.add(before, gain);
    let conclusions = [of.is_defined(terms, &changed), terms.eq(after, expected)];
    let (premise, conclusion) = (of.is_defined(terms, params), terms.and(conclusions));
    Some(Theorem { formula: terms.implies(premise, conclusion), about: About::Write(array, write) })
}

/// The position of the elements of each sequence. Its offset and length stand before them.
fn sequences(terms: &Terms, of: &Definition) -> Vec<usize> {
    let is_first_array =
        |at: &usize| terms.sort(of.params[*at]) != Sort::Int && terms.sort(of.params[at - 1]) == Sort::Int;
    (2..of.params.len()).filter(is_first_array).collect()
}
