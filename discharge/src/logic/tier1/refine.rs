//! Lemmas that wait until the values contradict them: ranges under the facts, and that equal arguments give equal
//! results.

use super::Tier1;
use super::formula::Formula;
use crate::collections::{HashMap, Sorting};
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::range::Range;
use crate::logic::rewrite::Head;
use crate::logic::{Node, Sort, Term, Terms};

/// How many of the newest atoms are checked against their meaning.
const MAX_CHECKED: usize = 256;

impl Tier1 {
    /// Gives a new atom the value and the range that its operands give it.
    pub(super) fn settle(&mut self, terms: &mut Terms, atom: Term) {
        let value = match *terms.node(atom) {
            Node::Apply(..) => return,
            Node::Ite(condition, a, b) => {
                let is_met = self.translator.statement(terms, condition, true).formula.holds(&self.rows);
                Some(self.rows.evaluate(terms.linear(if is_met { a } else { b })))
            }
            _ => self.meaning(terms, atom),
        };
        if terms.sort(atom) == Sort::Int && has_range_by_operands(terms, atom) {
            self.confine(atom, self.range_by_operands(terms, atom));
        }
        if let Some(value) = value {
            self.rows.suggest(atom, value);
        }
    }

    /// The value of an operator at the values of its operands.
    fn meaning(&self, terms: &Terms, atom: Term) -> Option<Num> {
        terms.node(atom).compute(|operand| Some(self.rows.evaluate(terms.linear(operand))))
    }

    fn range_by_operands(&self, terms: &Terms, atom: Term) -> Range {
        let known = |operand| {
            if self.rows.is_declared(operand) { self.rows.implied_range(operand) } else { terms.range(operand).clone() }
        };
        terms.range_of_node(terms.node(atom), &known)
    }

    /// Assumes a range that follows from the rows as they are, if it is news.
    fn confine(&mut self, atom: Term, range: Range) {
        if let Some(lo) = range.lo.filter(|lo| !self.rows.range(atom).at_least(lo)) {
            self.assume(&Formula::row(Linear::atom(atom).negated().shifted(&lo)), self.open, None);
        }
        if let Some(hi) = range.hi.filter(|hi| !self.rows.range(atom).at_most(hi)) {
            self.assume(&Formula::row(Linear::atom(atom).shifted(&-&hi)), self.open, None);
        }
    }

    /// Gives atoms the values that their operands give them, or where rows forbid that, adds lemmas that the values
    /// falsify. Tells whether it did anything.
    pub(super) fn refine(&mut self, terms: &mut Terms) -> bool {
        let before = (self.rows.count(), self.rows.clock);
        let mut inexact = Vec::new();
        for index in self.loose.len().saturating_sub(MAX_CHECKED)..self.loose.len() {
            let atom = self.loose[index];
            match self.meaning(terms, atom) {
                Some(value) if value == *self.rows.value(atom) || self.rows.try_move(atom, value.clone()) => {}
                _ => inexact.push(atom),
            }
        }
        for &atom in inexact.iter().filter(|atom| has_range_by_operands(terms, **atom)) {
            let range = self.range_by_operands(terms, atom);
            if !range.contains(self.rows.value(atom)) {
                self.confine(atom, range);
            }
        }
        let mut products: Vec<_> = inexact.iter().copied().filter(|atom| terms.factors.contains_key(atom)).collect();
        // Code that packs bits is full of shifts, which say nothing of its counters.
        if !products.is_empty() {
            self.mark_near(terms);
            let is_shift = |atom: &Term| terms.factors[atom].iter().any(|it| matches!(terms.node(*it), Node::Pow2(_)));
            products.retain(|atom| self.question.is_near(*atom) || !is_shift(atom));
        }
        let has_equated =
            self.equate_results(terms, &|terms, atom| !products.is_empty() || !terms.factors.contains_key(&atom));
        self.multiply_rows(terms, &products);
        has_equated || (self.rows.count(), self.rows.clock) != before
    }

    /// Whether each operator near the goal has the value that its operands give it, and each read there is free.
    pub(super) fn is_exact(&self, terms: &Terms) -> bool {
        let is_right = |atom: Term| match self.meaning(terms, atom) {
            Some(value) => value == *self.rows.value(atom),
            None => !self.instances.is_about(terms.arguments(atom).0),
        };
        self.loose.iter().rev().take(MAX_CHECKED).all(|atom| !self.question.is_near(*atom) || is_right(*atom))
    }

    /// The factors of the products whose values are wrong.
    pub(super) fn unexplained_factors(&self, terms: &Terms) -> Vec<Term> {
        let newest = self.loose.iter().rev().take(MAX_CHECKED).filter(|atom| terms.factors.contains_key(atom));
        let wrong = newest.filter(|atom| self.meaning(terms, **atom).as_ref() != Some(self.rows.value(**atom)));
        wrong.flat_map(|atom| terms.factors_of(*atom)).collect()
    }

    /// Finds two applications of one operator whose arguments have equal values, and whose results do not.
    pub(super) fn equate_results(&mut self, terms: &mut Terms, matters: &dyn Fn(&Terms, Term) -> bool) -> bool {
        let (mut seen, mut clashes) = (HashMap::default(), Vec::new());
        for &atom in &self.loose[self.loose.len().saturating_sub(MAX_CHECKED)..] {
            if !matters(terms, atom) {
                continue;
            }
            let (head, arguments) = self.application(terms, atom);
            let values: Vec<_> = arguments.into_iter().map(|argument| self.argument_value(terms, argument)).collect();
            let first = *seen.get_or_insert((head, values), atom);
            if self.rows.value(first) != self.rows.value(atom) {
                clashes.push((first, atom));
            }
        }
        for &(a, b) in &clashes {
            let pairs = self.application(terms, a).1.into_iter().zip(self.application(terms, b).1);
            let mut cases: Vec<_> = pairs.map(|(x, y)| terms.ne(x, y)).collect();
            cases.push(terms.eq(a, b));
            let lemma = terms.or(cases);
            let statement = self.translator.statement(terms, lemma, true);
            self.state(terms, &statement);
            self.question.spend(4);
        }
        !clashes.is_empty()
    }

    /// An atom as an application, with the two operands of a product in the order of their values.
    fn application(&self, terms: &Terms, atom: Term) -> (Head, Vec<Term>) {
        let (head, mut arguments) = terms.arguments(atom);
        if let Node::Mul(..) = terms.node(atom) {
            arguments.order_by(|factor| self.argument_value(terms, *factor));
        }
        (head, arguments)
    }

    /// Arguments that are not integers count as equal only if they are one term.
    fn argument_value(&self, terms: &Terms, argument: Term) -> Num {
        if terms.sort(argument) == Sort::Int { self.rows.evaluate(terms.linear(argument)) } else { argument.0.into() }
    }
}

/// Whether an atom's definition leaves it more than one value.
pub(super) fn is_loosely_defined(terms: &Terms, atom: Term) -> bool {
    match terms.node(atom) {
        Node::Apply(_, arguments) => !arguments.is_empty(),
        Node::Div(_, divisor) | Node::Mod(_, divisor) => terms.number(*divisor).is_none(),
        Node::Select(array, _) => !matches!(terms.node(*array), Node::Store(..) | Node::Ite(..)),
        Node::Add(..) | Node::Ite(..) | Node::And(_) | Node::Or(_) | Node::Eq(..) | Node::Forall(..) => false,
        _ => true,
    }
}

fn has_range_by_operands(terms: &Terms, atom: Term) -> bool {
    match *terms.node(atom) {
        Node::Select(array, _) => matches!(terms.node(array), Node::Table(_)),
        Node::Apply(..) | Node::IsPowerOfTwo(_) => false,
        _ => true,
    }
}
