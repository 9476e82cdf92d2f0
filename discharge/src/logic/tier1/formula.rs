//! Turns terms into what the search works on: rows under `and` and `or`, with no negation.
//!
//! A boolean that is not taken apart becomes a variable that is 0 or 1.

use super::instances::fixed_reads;
use super::rows::Rows;
use crate::collections::{HashMap, Sorting};
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::{Node, Sort, Term, Terms};
use std::rc::Rc;

/// A connective that is nested deeper becomes a variable with a definition, so shared parts are not copied.
const MAX_DEPTH: u32 = 5;

pub enum Formula {
    /// The sum is at most 0.
    Row(Rc<Linear>),
    All(Vec<Formula>),
    Any(Rc<Cases>),
}

pub struct Cases {
    pub options: Vec<Formula>,
    pub atoms: Vec<Term>,
}

impl Formula {
    pub fn row(sum: Linear) -> Formula {
        match sum.as_constant() {
            Some(constant) if constant.is_positive() => Formula::any(Vec::new()),
            Some(_) => Formula::All(Vec::new()),
            None => Formula::Row(Rc::new(sum.tightened())),
        }
    }

    fn zero(sum: Linear) -> Formula {
        Formula::All(vec![Formula::row(sum.negated()), Formula::row(sum)])
    }

    fn flag(term: Term, holds: bool) -> Formula {
        Formula::row(if holds { Linear::atom(term).opposite() } else { Linear::atom(term) })
    }

    pub fn any(parts: Vec<Formula>) -> Formula {
        let mut options = Vec::new();
        for part in parts {
            match part {
                Formula::Any(inner) => options.extend(Rc::into_inner(inner).expect("not yet shared").options),
                other => options.push(other),
            }
        }
        let atoms = atoms_of(&options);
        Formula::Any(Rc::new(Cases { options, atoms }))
    }

    /// Whether ranges alone make it false.
    pub fn is_ruled_out(&self, rows: &Rows) -> bool {
        match self {
            Formula::Row(sum) => rows.rules_out(sum),
            Formula::All(parts) => parts.iter().any(|part| part.is_ruled_out(rows)),
            Formula::Any(cases) => cases.options.iter().all(|option| option.is_ruled_out(rows)),
        }
    }

    pub fn holds(&self, rows: &Rows) -> bool {
        match self {
            Formula::Row(sum) => !rows.evaluate(sum).is_positive(),
            Formula::All(parts) => !some_is(false, parts, rows),
            Formula::Any(cases) => cases.hold(rows),
        }
    }
}

impl Cases {
    pub fn hold(&self, rows: &Rows) -> bool {
        some_is(true, &self.options, rows)
    }
}

fn some_is(truth: bool, mut formulas: &[Formula], rows: &Rows) -> bool {
    while let [first, rest @ ..] = formulas {
        if first.holds(rows) == truth {
            return true;
        }
        formulas = rest;
    }
    false
}

fn atoms_of(formulas: &[Formula]) -> Vec<Term> {
    let mut atoms = Vec::new();
    for formula in formulas {
        match formula {
            Formula::Row(sum) => atoms.extend(sum.parts.iter().map(|part| part.0)),
            Formula::All(parts) => atoms.extend(atoms_of(parts)),
            Formula::Any(cases) => atoms.extend(&cases.atoms),
        }
    }
    distinct(atoms)
}

fn distinct(mut atoms: Vec<Term>) -> Vec<Term> {
    atoms.order();
    atoms.dedup();
    atoms
}

pub struct Statement {
    pub formula: Formula,
    /// Its variables, with those of its quantifiers, and in a definition those of the operands.
    pub atoms: Vec<Term>,
    /// The `Forall`s that it may make true.
    pub quantifiers: Vec<Term>,
}

/// Remembers its translations, which depend on no fact.
#[derive(Default)]
pub struct Translator {
    statements: HashMap<(Term, bool), Rc<Statement>>,
    definitions: HashMap<Term, Rc<Statement>>,
    /// The body of each `Forall` at values where it is false, if there are any, and each equality of arrays by element.
    expansions: HashMap<Term, Term>,
    quantifiers: Vec<Term>,
}

impl Translator {
    /// That a boolean term is true, or is false.
    pub fn statement(&mut self, terms: &mut Terms, term: Term, holds: bool) -> Rc<Statement> {
        if let Some(known) = self.statements.get(&(term, holds)) {
            return known.clone();
        }
        let formula = self.formula(terms, term, holds, 0);
        let statement = self.finish(terms, formula, Vec::new());
        self.statements.insert((term, holds), statement.clone());
        statement
    }

    /// That a term is true if a quantifier is. Nothing is said of why the quantifier might be false.
    pub fn consequence(&mut self, terms: &mut Terms, quantifier: Term, term: Term) -> Rc<Statement> {
        let options = vec![Formula::flag(quantifier, false), self.formula(terms, term, true, 0)];
        self.finish(terms, Formula::any(options), Vec::new())
    }

    /// What ties an atom to its operands.
    pub fn definition(&mut self, terms: &mut Terms, atom: Term) -> Rc<Statement> {
        if let Some(known) = self.definitions.get(&atom) {
            return known.clone();
        }
        let formula = self.define(terms, atom);
        let operands = terms.arguments(atom).1.into_iter().filter(|operand| terms.sort(*operand) == Sort::Int);
        let below = operands.flat_map(|operand| terms.linear(operand).parts.iter().map(|part| part.0)).collect();
        let statement = self.finish(terms, formula, below);
        self.definitions.insert(atom, statement.clone());
        statement
    }

    fn finish(&mut self, terms: &Terms, formula: Formula, mut atoms: Vec<Term>) -> Rc<Statement> {
        atoms.extend(self.quantifiers.iter().flat_map(|quantifier| fixed_reads(terms, *quantifier)));
        atoms.extend(atoms_of(std::slice::from_ref(&formula)));
        Rc::new(Statement { formula, atoms: distinct(atoms), quantifiers: std::mem::take(&mut self.quantifiers) })
    }

    fn define(&mut self, terms: &mut Terms, atom: Term) -> Formula {
        let equals = |terms: &Terms, value: Term| Formula::zero(Linear::atom(atom).minus(terms.linear(value)));
        match *terms.node(atom) {
            Node::Add(a, b) => Formula::zero(Linear::atom(atom).minus(&terms.linear(a).plus(terms.linear(b)))),
            Node::Ite(condition, a, b) => {
                let cases = self.by_cases(terms, condition, [equals(terms, a), equals(terms, b)], 0);
                Formula::All([cases].into_iter().chain(terms.extremum(atom).into_iter().map(Formula::row)).collect())
            }
            Node::And(_) | Node::Or(_) | Node::Eq(..) => {
                self.by_cases(terms, atom, [Formula::flag(atom, true), Formula::flag(atom, false)], 0)
            }
            Node::Mod(a, modulus) if scrambles(terms, a, modulus) => Formula::All(Vec::new()),
            Node::Select(..) => terms.unfold(atom).map_or(Formula::All(Vec::new()), |value| equals(terms, value)),
            _ => {
                Formula::All(terms.lemmas(atom).into_iter().map(|lemma| self.formula(terms, lemma, true, 0)).collect())
            }
        }
    }

    /// The first outcome if the condition holds, and the second otherwise.
    fn by_cases(&mut self, terms: &mut Terms, condition: Term, [then, otherwise]: [Formula; 2], depth: u32) -> Formula {
        let (met, unmet) = (self.formula(terms, condition, true, depth), self.formula(terms, condition, false, depth));
        Formula::any(vec![Formula::All(vec![met, then]), Formula::All(vec![unmet, otherwise])])
    }

    fn formula(&mut self, terms: &mut Terms, term: Term, holds: bool, depth: u32) -> Formula {
        match *terms.node(term) {
            Node::Bool(value) => Formula::row(Linear::constant((value != holds).into())),
            Node::Not(inner) => self.formula(terms, inner, !holds, depth),
            Node::Le(..) if holds => Formula::row(terms.difference(term).clone()),
            Node::Le(..) => Formula::row(terms.difference(term).opposite()),
            Node::Eq(a, _) if terms.sort(a) == Sort::Int => integers_equal(terms, term, holds),
            Node::Forall(..) if holds => {
                self.quantifiers.push(term);
                Formula::flag(term, true)
            }
            Node::Forall(..) if depth < 2 * MAX_DEPTH => {
                let instance = self.expansion(terms, term);
                Formula::All(vec![Formula::flag(term, false), self.formula(terms, instance, false, depth + 1)])
            }
            _ if depth >= MAX_DEPTH => Formula::flag(term, holds),
            Node::Eq(a, b) if terms.sort(a) == Sort::Bool => {
                let outcomes = [holds, !holds].map(|outcome| self.formula(terms, b, outcome, depth + 2));
                self.by_cases(terms, a, outcomes, depth + 2)
            }
            Node::Eq(..) => {
                let elementwise = self.expansion(terms, term);
                self.formula(terms, elementwise, holds, depth + 1)
            }
            Node::And(ref parts) | Node::Or(ref parts) => {
                let is_all = matches!(terms.node(term), Node::And(_)) == holds;
                let parts = parts.clone().into_iter().map(|part| self.formula(terms, part, holds, depth + 1)).collect();
                if is_all { Formula::All(parts) } else { Formula::any(parts) }
            }
            _ => Formula::flag(term, holds),
        }
    }

    fn expansion(&mut self, terms: &mut Terms, term: Term) -> Term {
        *self.expansions.get_or_insert_with(term, |_| match *terms.node(term) {
            Node::Eq(a, b) => terms.elementwise(a, b),
            _ => terms.open(term).1,
        })
    }
}

fn integers_equal(terms: &Terms, equality: Term, holds: bool) -> Formula {
    let difference = terms.difference(equality);
    if holds {
        return Formula::zero(difference.clone());
    }
    let (less, greater) = (difference.clone().shifted(&Num::ONE), difference.opposite());
    let range = terms.range_of_sum(difference);
    if range.is_natural() {
        Formula::row(greater)
    } else if range.at_most(&Num::ZERO) {
        Formula::row(less)
    } else {
        Formula::any(vec![Formula::row(less), Formula::row(greater)])
    }
}

/// Whether a remainder is that of a hash or a random number: a wide product that wraps many times over. Values that
/// meet its definition are hard to find, and nothing but its range ever matters.
fn scrambles(terms: &Terms, dividend: Term, modulus: Term) -> bool {
    const WIDE: u32 = 16;
    let is_dense = |(_, factor): &(Term, Num)| factor.bits() - factor.trailing_zeros().unwrap_or(0) > WIDE;
    let Some(width) = terms.number(modulus).and_then(Num::log2).filter(|width| *width > WIDE) else { return false };
    terms.linear(dividend).parts.iter().any(is_dense)
        && terms.range(dividend).bits().is_none_or(|bits| bits > width + WIDE)
}
