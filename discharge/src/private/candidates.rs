//! Guesses invariants from what the open checks need, and from the values that the fields are given.

use super::Invariants;
use super::slots::{Slot, Slots};
use super::trial::Trials;
use crate::collections::{Map, Set, Sorting};
use crate::logic::{Linear, Node, Num, Term, Terms};
use crate::projection::{Inequalities, conjuncts, helpful_forms, is_modest};
use crate::session::Session;
use crate::symbolic::Goal;
use stipula_ir::*;

/// How many open goals of one gate are looked at, and how many of the branches before each.
const MAX_GOALS: usize = 24;
const MAX_DECISIONS: usize = 4;
/// How many terms are followed from a goal or a value.
const MAX_CONE: usize = 600;
/// For one struct: the numbers that are compared, the bounds of one of them on each side, and all candidates.
const MAX_NUMBERS: usize = 10;
const MAX_BOUNDS: usize = 8;
const MAX_CANDIDATES: usize = 200;
/// Each candidate is owed all along each writer. This limits their number times the statements of the largest.
const MAX_CLAIMS: usize = 150_000;

pub struct Probe {
    /// The most wanted come first.
    pub candidates: Invariants,
    /// The gates that are given a struct and have open goals, with how many.
    pub open: Map<FnId, usize>,
}

/// What has been seen of one struct.
#[derive(Clone, Default)]
struct Notes {
    is_made: bool,
    numbers: Map<Quantity, Option<Ty>>,
    /// Those that an open goal depends on.
    relevant: Set<Quantity>,
    /// What would settle a goal, and the same for the state in which it is reached.
    wanted: Vec<Invariant>,
    conditional: Vec<Invariant>,
    /// For each number, the constants that it is set to, bounded by or compared with.
    limits: Map<Quantity, Set<BigInt>>,
    multiplies: bool,
}

pub fn probe(trials: &Trials) -> Probe {
    let (study, unit, none) = (trials.study, &trials.study.unit, Set::new());
    let (mut notes, mut open) = (vec![Notes::default(); unit.privacy.structs.len()], Map::new());
    for gate in study.gates.iter().copied() {
        let function = &unit.functions[gate.0];
        trials.run(gate, &none, |session| {
            let mut slots = Slots::default();
            for (param, input) in function.params.iter().zip(&session.run.inputs) {
                slots.add(unit, &function.vars[param.0].ty, input);
            }
            let is_judged = !slots.0.is_empty() && function.access != Access::Twin;
            let goals = if is_judged { trials.open_goals(gate, session) } else { Vec::new() };
            open.extend((!goals.is_empty()).then_some((gate, goals.len())));
            for (index, notes) in notes.iter_mut().enumerate().filter(|(index, _)| study.touches(gate, *index)) {
                goals.iter().take(MAX_GOALS).for_each(|goal| notes.add_goal(session, (&slots, index), goal));
                if study.writes(gate, index) {
                    notes.add_exits(unit, session, (&slots, index));
                }
            }
        });
    }
    let each = |(index, (notes, own)): (usize, (Notes, &PrivateStruct))| {
        let writers = study.gates.iter().filter(|gate| study.writes(**gate, index));
        let largest = writers.map(|gate| study.size(*gate)).fold(1, usize::max);
        let (mut all, mut seen) = (notes.candidates(&unit.adts[own.instances[0].0]), Set::new());
        let fits = |it: &Invariant| own.instances.iter().all(|id| unit.show_invariant(*id, it).is_some());
        all.retain(|it| seen.insert(it.clone()) && fits(it));
        all.truncate(MAX_CANDIDATES.min(MAX_CLAIMS / largest));
        all
    };
    Probe { candidates: notes.into_iter().zip(&unit.privacy.structs).enumerate().map(each).collect(), open }
}

/// The slots among a gate's inputs, and the index of one struct.
type Inputs<'a> = (&'a Slots, usize);

impl Notes {
    fn add_goal(&mut self, session: &mut Session, inputs @ (slots, index): Inputs, goal: &Goal) {
        let decisions = session.run.paths.last_decisions(goal.path, MAX_DECISIONS);
        let wanted = match decisions.first() {
            Some(outcome) if session.terms.as_bool(goal.claim) == Some(false) => session.terms.not(*outcome),
            _ => goal.claim,
        };
        for part in cone(session, [&[wanted], &decisions[..]].concat()) {
            self.multiplies |= session.terms.factors_of(part).len() > 1;
            if let Some(Slot::Number(quantity, ty)) = slots.find(&session.terms, part, index) {
                self.numbers.insert(quantity.clone(), ty.clone());
                self.relevant.insert(quantity.clone());
            }
        }
        let (facts, terms) = (session.facts(goal.path), &mut session.terms);
        let (known, mut needed) = (Inequalities::among(terms, &facts), Vec::new());
        for form in helpful_forms(terms, wanted) {
            let mut is_named = |terms: &Terms, atom: Term| sum(terms, inputs, &Linear::atom(atom), false).is_some();
            let bounds = known.project(terms, &form, &mut is_named).into_iter().map(|bound| bound.form);
            for form in bounds.filter(|form| form.as_constant().is_none() && is_modest(terms, form)) {
                let forms = [form.clone().tightened(), form.tightened().shifted(&-&Num::ONE)];
                needed.extend(forms.iter().filter_map(|form| sum(terms, inputs, form, false)));
            }
        }
        let unwanted = terms.not(wanted);
        needed.extend(opposite(terms, inputs, unwanted).filter(|it| matches!(it, Condition::Variant(..))));
        let states = decisions.iter().flat_map(|decision| conjuncts(terms, *decision));
        for other in states.filter_map(|state| opposite(terms, inputs, state)) {
            let distinct = needed.iter().filter(|own| **own != other);
            self.conditional.extend(distinct.map(|own| Invariant(vec![other.clone(), own.clone()])));
        }
        self.wanted.extend(needed.into_iter().map(|own| Invariant(vec![own])));
    }

    fn add_exits(&mut self, unit: &Unit, session: &Session, (inputs, index): Inputs) {
        self.is_made |= inputs.0.iter().all(|(_, owner, _)| *owner != index);
        for (path, values) in &session.run.exits {
            let (mut slots, mut decisions) = (Slots::default(), session.run.paths.branches(session.run.start, *path));
            values.iter().for_each(|(ty, value)| slots.add(unit, ty, value));
            // A field of a variant is chosen by the tests that choose the variant.
            decisions
                .extend(slots.0.iter().filter(|(.., slot)| matches!(slot, Slot::Variant(_))).map(|(tag, ..)| *tag));
            for (value, _, slot) in slots.0.into_iter().filter(|(_, owner, _)| *owner == index) {
                if let Slot::Number(quantity, ty) = slot {
                    self.limits.get_or_default(quantity.clone()).extend(limits(session, value, &decisions));
                    self.numbers.insert(quantity, ty);
                }
            }
        }
    }

    fn candidates(&self, adt: &Adt) -> Vec<Invariant> {
        if !self.is_made || self.relevant.is_empty() && self.wanted.is_empty() {
            return Vec::new();
        }
        let arguments = adt.path.last().map_or(0, |last| last.args.len());
        let arguments: Vec<Quantity> = (0..arguments).map(Quantity::Argument).collect();
        let mut numbers: Vec<&Quantity> =
            self.numbers.keys().filter(|it| self.relevant.contains(it) || !is_of_each(it)).collect();
        numbers.order_by(|it| !self.relevant.contains(it));
        numbers.truncate(MAX_NUMBERS);
        let (first, others) = numbers.split_at(numbers.partition_point(|it| self.relevant.contains(it)));
        let mut all: Vec<Invariant> = first.iter().flat_map(|it| self.bounds(it)).collect();
        all.splice(..0, self.wanted.iter().cloned());
        for (nth, x) in first.iter().enumerate() {
            all.extend(numbers[nth + 1..].iter().copied().chain(&arguments).flat_map(|y| self.relations(x, y)));
        }
        if self.multiplies {
            let sizes: Vec<&Quantity> = numbers.iter().copied().filter(|it| !self.is_length(it)).take(4).collect();
            for (len, nth) in
                first.iter().filter(|it| self.is_length(it)).flat_map(|it| (0..sizes.len()).map(move |nth| (it, nth)))
            {
                let area = |other: &&Quantity| linear(&[(1, &[*len]), (-1, &[sizes[nth], *other])], 0.into(), true);
                all.extend(sizes[nth..].iter().map(|other| Invariant(vec![area(other)])));
            }
        }
        all.extend(others.iter().flat_map(|it| self.bounds(it)));
        all.extend(self.conditional.iter().cloned());
        all
    }

    fn is_length(&self, number: &Quantity) -> bool {
        self.numbers.get(number).is_none_or(Option::is_none)
    }

    fn bounds(&self, x: &Quantity) -> Vec<Invariant> {
        let range = self.numbers[x].as_ref().and_then(Ty::range);
        let (least, greatest) = range.unwrap_or_else(|| (BigInt::ZERO, u32::MAX.into()));
        let limits = self.limits.get(x).into_iter().flatten().filter(|it| least <= **it && **it <= greatest);
        let upper = limits.clone().filter(|it| **it < greatest).rev().take(MAX_BOUNDS);
        let lower = limits.filter(|it| **it > least).take(MAX_BOUNDS);
        let upper = upper.map(|limit| linear(&[(1, &[x])], -limit, false));
        upper
            .chain(lower.map(|limit| linear(&[(-1, &[x])], limit.clone(), false)))
            .map(|it| Invariant(vec![it]))
            .collect()
    }

    fn relations(&self, x: &Quantity, y: &Quantity) -> Vec<Invariant> {
        if !self.is_length(x) && !self.is_length(y) && self.numbers[x] != self.numbers[y] {
            return Vec::new();
        }
        let mut all = vec![vec![linear(&[(1, &[x]), (-1, &[y])], 0.into(), true)]];
        for (small, large) in [(x, y), (y, x)] {
            let [at_most, below] = [0, 1].map(|gap| linear(&[(1, &[small]), (-1, &[large])], gap.into(), false));
            all.extend([vec![at_most], vec![below.clone()]]);
            // An index into what may be empty.
            all.extend(self.is_length(large).then(|| vec![linear(&[(1, &[large])], 0.into(), false), below]));
        }
        all.into_iter().map(Invariant).collect()
    }
}

fn is_of_each(number: &Quantity) -> bool {
    matches!(number, Quantity::Integer(part) | Quantity::Len(part) if part.contains(&Descent::Each))
}

fn linear(products: &[(i8, &[&Quantity])], constant: BigInt, is_zero: bool) -> Condition {
    let own =
        |(factor, quantities): &(i8, &[&Quantity])| ((*factor).into(), quantities.iter().copied().cloned().collect());
    let mut products: Vec<_> = products.iter().map(own).collect();
    products.order();
    Condition::Sum { products, constant, is_zero }
}

/// That a form is at most 0, or is 0, if it names only the struct's numbers.
fn sum(terms: &Terms, (slots, index): Inputs, form: &Linear, is_zero: bool) -> Option<Condition> {
    let quantity = |factor: Term| match slots.find(terms, factor, index)? {
        Slot::Number(quantity, _) => Some(quantity.clone()),
        Slot::Variant(_) => None,
    };
    let product = |(atom, factor): &(Term, Num)| {
        Some((factor.to_big(), terms.factors_of(*atom).into_iter().map(quantity).collect::<Option<_>>()?))
    };
    let mut products: Vec<_> = form.parts.iter().map(product).collect::<Option<_>>()?;
    products.order();
    Some(Condition::Sum { products, constant: form.constant.to_big(), is_zero })
}

/// The opposite of a formula, if that is a condition on the struct.
fn opposite(terms: &Terms, inputs @ (slots, index): Inputs, formula: Term) -> Option<Condition> {
    let (test, is_negated) = if let Node::Not(inner) = terms.node(formula) { (*inner, true) } else { (formula, false) };
    let part =
        |term: Term| if let Slot::Variant(part) = slots.find(terms, term, index)? { Some(part.clone()) } else { None };
    match terms.node(test) {
        Node::Eq(a, b) if let Some((part, tag)) = part(*a).zip(terms.as_int(*b)).or(part(*b).zip(terms.as_int(*a))) => {
            Some(Condition::Variant(part, tag.try_into().ok()?, is_negated))
        }
        Node::Eq(a, _) if is_negated && terms.sort(*a) == crate::logic::Sort::Int => {
            sum(terms, inputs, terms.difference(test), true)
        }
        Node::Le(..) if !is_negated => sum(terms, inputs, &terms.difference(test).opposite(), false),
        _ => part(test).map(|part| Condition::Variant(part, 1, is_negated)),
    }
}

/// The terms that some others depend on, through loops too.
fn cone(session: &Session, mut pending: Vec<Term>) -> Set<Term> {
    let mut found = Set::new();
    while let Some(term) = pending.pop().filter(|_| found.len() < MAX_CONE) {
        if found.insert(term) {
            pending.extend(session.terms.node(term).operands());
            pending.extend(session.run.variable(term).into_iter().flat_map(|(_, own)| [own.back, own.entry]));
        }
    }
    found
}

/// The ends of the ranges of the choices that make up a value, and the constants that its parts are compared with.
fn limits(session: &Session, value: Term, decisions: &[Term]) -> Set<BigInt> {
    let (terms, parts) = (&session.terms, cone(session, vec![value]));
    let (mut found, mut pending, mut seen) = (Set::new(), vec![value], Set::new());
    while let Some(choice) = pending.pop().filter(|_| seen.len() < MAX_CONE) {
        match terms.node(choice) {
            _ if !seen.insert(choice) => {}
            Node::Ite(_, a, b) | Node::Store(a, _, b) => pending.extend([a, b]),
            Node::Everywhere(each) => pending.push(*each),
            _ if let Some((_, own)) = session.run.variable(choice) => pending.extend([own.entry, own.back]),
            _ => {
                found.extend([&terms.range(choice).lo, &terms.range(choice).hi].into_iter().flatten().map(Num::to_big))
            }
        }
    }
    for test in parts.iter().copied().chain(terms.subterms(decisions)) {
        let is_comparison = match terms.node(test) {
            Node::Eq(a, _) => terms.sort(*a) == crate::logic::Sort::Int,
            node => matches!(node, Node::Le(..)),
        };
        if is_comparison
            && let Linear { parts: sides, constant } = terms.difference(test)
            && let [(atom, factor)] = &sides[..]
            && factor.is_unit()
            && parts.contains(atom)
        {
            let limit = -constant.to_big() * factor.to_big();
            found.extend([&limit - 1, &limit + 1, limit]);
        }
    }
    found
}

/// Whether one invariant plainly follows from another.
pub fn implies(strong: &Invariant, weak: &Invariant) -> bool {
    let gives = |strong: &Condition, weak: &Condition| match (strong, weak) {
        (
            Condition::Sum { products, constant, is_zero },
            Condition::Sum { products: others, constant: other, is_zero: false },
        ) => {
            let is_mirrored = || {
                let has_opposite = |(factor, own): &(BigInt, Vec<Quantity>)| others.contains(&(-factor, own.clone()));
                products.len() == others.len() && products.iter().all(has_opposite)
            };
            products == others && constant >= other || *is_zero && is_mirrored() && -constant >= *other
        }
        _ => strong == weak,
    };
    let covers = |a: &Invariant, b: &Invariant| a.0.iter().all(|own| b.0.iter().any(|other| gives(own, other)));
    // One that names more parts holds only where those exist, and of two that are the same, one must stay.
    let parts = |own: &Invariant| own.parts().into_iter().cloned().collect::<Set<Part>>();
    covers(strong, weak)
        && parts(strong).iter().all(|part| parts(weak).contains(part))
        && (!covers(weak, strong) || strong < weak)
}
