//! Gathers what an invariant of one loop may be about, from the goals first and then from the loop itself.

use super::Pass;
use super::restate::{Frame, has_quantifier, is_call, is_unknown};
use crate::collections::HashSet;
use crate::infer::check::Dependence;
use crate::logic::{Node, Num, Sort, Term, Terms, distinct};
use crate::projection::helpful_forms;
use crate::session::Session;
use crate::symbolic::VariableKind;

/// The most formulas with no index, with one and with two.
const MAX_BODIES: [usize; 3] = [64, 40, 8];
const MAX_SOURCES: usize = 60;
const MAX_TERMS: usize = 400;

/// A formula that may hold where its guard does, under some further condition.
#[derive(Clone, Copy, PartialEq)]
pub struct Body {
    pub guard: Term,
    pub formula: Term,
}

impl Body {
    /// That it holds for all values of these variables that meet the conditions.
    pub fn under(self, terms: &mut Terms, conditions: &[Term], variables: &[Term]) -> Term {
        let exceptions: Vec<Term> = conditions.iter().chain([&self.guard]).map(|it| terms.not(*it)).collect();
        let formula = terms.or(exceptions.into_iter().chain([self.formula]));
        terms.make(Node::Forall(variables.to_vec(), formula))
    }
}

#[derive(Default)]
pub struct Subjects {
    /// By how many of the two indices they name.
    pub bodies: [Vec<Body>; 3],
    /// Formulas with no index, under which others may hold.
    pub conditions: Vec<Term>,
    /// Integers that an index may lie below or above.
    pub bounds: Vec<Term>,
    /// Integers that equations may relate.
    pub quantities: Vec<Term>,
}

pub struct Gatherer<'g, 'a, 'f> {
    pub session: &'g mut Session<'a>,
    pub frame: &'g mut Frame<'f>,
    pub found: &'g mut Subjects,
}

/// `decisions` are the outcomes of the last branches before the goals.
pub fn gather(session: &mut Session, frame: &mut Frame, goals: &[Term], decisions: &[Term]) -> Subjects {
    let mut found = Subjects::default();
    let restated = |formulas: &[Term]| {
        let mut formulas = distinct(formulas.to_vec());
        formulas.retain(|formula| session.terms.is_small(*formula, MAX_TERMS));
        formulas.truncate(MAX_SOURCES / frame.pass.thrift());
        let mut forms = distinct(formulas.into_iter().flat_map(|it| frame.restated(session, it)).collect());
        forms.retain(|form| session.terms.is_small(*form, MAX_TERMS));
        forms
    };
    let [goals, decisions] = [goals, decisions].map(restated);
    frame.find_limits(session, &[&goals[..], &decisions].concat());
    let mut gatherer = Gatherer { session, frame, found: &mut found };
    gatherer.state();
    gatherer.joint_bounds();
    goals.into_iter().for_each(|goal| gatherer.goal(goal));
    decisions.into_iter().for_each(|outcome| gatherer.decision(outcome));
    gatherer.writes();
    gatherer.periods();
    gatherer.branches();
    gatherer.phases();
    gatherer.witnesses();
    gatherer.last_values();
    gatherer.given();
    gatherer.neighbours();
    found.bodies.iter_mut().zip(MAX_BODIES).for_each(|(bodies, most)| bodies.truncate(most));
    found
}

impl Gatherer<'_, '_, '_> {
    pub fn index(&self, nth: usize) -> Term {
        self.session.run.element_indices[nth]
    }

    pub fn is_in_scope(&mut self, term: Term) -> bool {
        self.frame.is_in_scope(&self.session.terms, term)
    }

    /// Whether a term has no variable that a quantifier outside it binds.
    pub fn is_closed(&self, term: Term) -> bool {
        self.session.terms.free_variables(term).is_empty()
    }

    pub fn body(&mut self, formula: Term) {
        self.guarded_body(&[], formula);
    }

    /// The formula need not hold where one of the `exceptions` does.
    pub fn guarded_body(&mut self, exceptions: &[Term], formula: Term) {
        let terms = &mut self.session.terms;
        let is_excepted = terms.or(exceptions.iter().copied());
        let (guard, whole) = (terms.not(is_excepted), terms.or([is_excepted, formula]));
        let variables = terms.free_variables(whole);
        let Some(bodies) = self.found.bodies.get_mut(variables.len()) else { return };
        let renamed: Vec<(Term, Term)> =
            variables.iter().copied().zip(self.session.run.element_indices.clone()).collect();
        let body = Body { guard: terms.substitute(guard, &renamed), formula: terms.substitute(formula, &renamed) };
        let is_new = !bodies.contains(&body) && terms.as_bool(whole).is_none();
        let fits =
            terms.is_small(whole, MAX_TERMS) && !is_about_limits(terms, formula) && !reads_before_start(terms, formula);
        bodies.extend((is_new && fits && self.frame.is_in_scope(terms, whole)).then_some(body));
    }

    pub fn either_way(&mut self, formula: Term) {
        let opposite = self.session.terms.not(formula);
        [formula, opposite].into_iter().for_each(|it| self.body(it));
    }

    pub fn condition(&mut self, formula: Term) {
        if self.is_in_scope(formula) && self.is_closed(formula) && !has_quantifier(&self.session.terms, formula) {
            self.found.conditions.extend([formula, self.session.terms.not(formula)]);
        }
    }

    /// The term and the next number.
    pub fn bound(&mut self, term: Term) {
        if self.is_in_scope(term) && self.is_closed(term) {
            let terms = &mut self.session.terms;
            self.found.bounds.extend([term, terms.sum(terms.linear(term).clone().shifted(&Num::ONE))]);
        }
    }

    pub fn quantity(&mut self, term: Term) {
        if self.is_in_scope(term) && self.is_closed(term) && self.session.terms.sort(term) == Sort::Int {
            self.found.quantities.extend(self.session.terms.linear(term).parts.iter().map(|part| part.0));
        }
    }

    /// The variables themselves.
    fn state(&mut self) {
        let (is_first, rounds) = (self.frame.is_first(&mut self.session.terms), self.frame.rounds);
        self.condition(is_first);
        for (counter, _) in self.frame.counters.clone() {
            [counter.head, counter.entry].into_iter().for_each(|it| self.bound(it));
        }
        for variable in self.frame.variables.clone() {
            match variable.kind {
                VariableKind::Flag => self.condition(variable.head),
                VariableKind::Tag(count) => (0..count.min(4)).for_each(|variant| {
                    let variant = self.session.terms.int(variant);
                    let is_variant = self.session.terms.eq(variable.head, variant);
                    self.condition(is_variant);
                }),
                VariableKind::Number | VariableKind::Offset => {
                    [variable.entry, variable.head].into_iter().for_each(|it| self.quantity(it));
                    if self.session.terms.range(variable.head).at_least(&Num::MINUS_ONE) {
                        self.bound(variable.head);
                    }
                }
                VariableKind::Elements { offset, len } | VariableKind::OtherElements { offset, len } => {
                    let end = self.session.terms.add(offset, len);
                    [end, offset].into_iter().for_each(|it| self.bound(it));
                }
                _ => {}
            }
        }
        self.quantity(rounds);
        self.found.bounds.push(rounds);
    }

    /// A sum of variables that is known to keep within a limit may be where a stretch ends, as `start + size` is.
    fn joint_bounds(&mut self) {
        let repeat = &self.session.run.loops[self.frame.index];
        let irregular = self.frame.irregular();
        for fact in self.session.run.paths.facts_after(&mut self.session.terms, repeat.entry, repeat.head) {
            for form in helpful_forms(&mut self.session.terms, fact) {
                let (moving, _) = form.partition(|atom, _| irregular.iter().any(|it| it.head == atom));
                if moving.parts.len() == 2 && moving.parts.iter().all(|part| part.1.is_one()) {
                    let sum = self.session.terms.sum(moving);
                    self.bound(sum);
                }
            }
        }
    }

    /// Plain comparisons of the variables, with each other and with what the loop tests. They may hold once a round has
    /// run or while a flag is set.
    fn neighbours(&mut self) {
        let terms = &self.session.terms;
        let mut numbers = distinct(self.found.quantities.iter().copied().filter(|it| !is_call(terms, *it)).collect());
        numbers.retain(|it| self.frame.dependence(&self.session.terms, *it) == Dependence::Variables);
        numbers.truncate(5);
        let mut tested = self.session.terms.subterms(&self.frame.outcomes);
        tested.retain(|it| {
            let terms = &self.session.terms;
            let is_number = is_unknown(terms, *it) && terms.sort(*it) == Sort::Int;
            is_number && self.frame.dependence(terms, *it) == Dependence::Fixed
        });
        tested.truncate(2 * usize::from(self.frame.pass == Pass::Wide));
        let zero = self.session.terms.int(0);
        for (at, x) in numbers.iter().enumerate() {
            let terms = &mut self.session.terms;
            let mut bodies = vec![terms.le(zero, *x)];
            for y in
                numbers[..at].iter().filter(|y| is_unknown(terms, **y) || is_unknown(terms, *x)).collect::<Vec<_>>()
            {
                bodies.extend([terms.lt(*x, *y), terms.lt(*y, *x), terms.le(*x, *y), terms.le(*y, *x)]);
            }
            for limit in &tested {
                bodies.extend([terms.le(*x, *limit), terms.le(*limit, *x)]);
            }
            bodies.into_iter().for_each(|body| self.body(body));
        }
    }
}

/// The atoms of a formula, each with the truth that would help to make the formula true. Some come with both.
pub fn literals(terms: &Terms, formula: Term) -> Vec<(Term, bool)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), HashSet::default(), vec![(formula, true)]);
    while let Some((part, holds)) = pending.pop() {
        match terms.node(part) {
            _ if !seen.insert((part, holds)) => {}
            Node::Not(inner) => pending.push((*inner, !holds)),
            Node::And(parts) | Node::Or(parts) => pending.extend(parts.iter().rev().map(|part| (*part, holds))),
            Node::Eq(a, b) if terms.sort(*a) == Sort::Bool => {
                pending.extend([(*a, true), (*a, false), (*b, true), (*b, false)])
            }
            _ => found.push((part, holds)),
        }
    }
    found
}

fn reads_before_start(terms: &Terms, formula: Term) -> bool {
    terms.reads(formula).iter().any(|(.., index)| terms.number(*index).is_some_and(Num::is_negative))
}

/// Whether it only compares with the limits of wide types, which samples never come near.
fn is_about_limits(terms: &Terms, formula: Term) -> bool {
    let is_wide = |atom: Term| matches!(terms.node(atom), Node::Le(..)) && terms.difference(atom).constant.bits() >= 31;
    literals(terms, formula).into_iter().all(|(atom, _)| match *terms.node(atom) {
        Node::Forall(_, body) => is_about_limits(terms, body),
        _ => is_wide(atom),
    })
}
