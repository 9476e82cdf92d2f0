//! Uses a `Forall` at the indices that are read: what holds for all values in a range holds for each.

use super::Tier1;
use super::formula::{Statement, Translator};
use crate::collections::{HashMap, HashSet};
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::rewrite::Head;
use crate::logic::{Node, Sort, Term, Terms};
use std::rc::Rc;

/// A read that took this many instances to appear makes no more, or `a[k] <= a[k + 1]` would go on for ever.
const MAX_GENERATION: u8 = 2;
/// The most instances that one round makes, of all quantifiers together and of one.
const MAX_PER_ROUND: usize = 160;
const MAX_PER_QUANTIFIER: usize = 64;
/// How many of the latest unknowns are tried for a variable that indexes nothing.
const MAX_UNKNOWNS: usize = 5;
/// How many terms of a quantifier are searched for reads.
const MAX_BODY: usize = 1000;

/// An element of an array, or the value of a function, that is a variable of the search.
struct Read {
    head: Head,
    arguments: Vec<Term>,
    generation: u8,
}

/// A place in a quantifier's body where an argument is `factor * variable + offset`.
#[derive(PartialEq)]
struct Trigger {
    head: Head,
    position: usize,
    factor: Num,
    offset: Linear,
    /// The indices at which its array has been written. A read there has been simplified away.
    written: Vec<Term>,
}

#[derive(Clone, Copy, Default)]
pub struct Mark {
    quantifiers: usize,
    reads: usize,
    /// How many of each have been matched with each other.
    matched: (usize, usize),
}

#[derive(Default)]
pub struct Instances {
    quantifiers: Vec<Term>,
    reads: Vec<Read>,
    matched: (usize, usize),
    generation: u8,
    /// For each variable of a quantifier.
    triggers: HashMap<Term, Rc<Vec<Vec<Trigger>>>>,
    made: HashMap<(Term, Vec<Term>), Rc<Statement>>,
}

impl Instances {
    pub fn mark(&self) -> Mark {
        Mark { quantifiers: self.quantifiers.len(), reads: self.reads.len(), matched: self.matched }
    }

    pub fn undo(&mut self, mark: Mark) {
        self.quantifiers.truncate(mark.quantifiers);
        self.reads.truncate(mark.reads);
        self.matched = mark.matched;
    }

    pub fn add_quantifiers(&mut self, quantifiers: &[Term]) {
        for quantifier in quantifiers {
            if !self.quantifiers.contains(quantifier) {
                self.quantifiers.push(*quantifier);
            }
        }
    }

    pub fn add_read(&mut self, terms: &Terms, atom: Term) {
        if is_read(terms, atom) && self.generation < MAX_GENERATION {
            let (head, arguments) = terms.arguments(atom);
            self.reads.push(Read { head, arguments, generation: self.generation });
        }
    }

    /// Whether a quantifier says something of an array or a function. Not all of that need have been used.
    pub fn is_about(&self, head: Head) -> bool {
        let triggers = self.quantifiers.iter().filter_map(|quantifier| self.triggers.get(quantifier));
        triggers.flat_map(|own| own.iter().flatten()).any(|trigger| trigger.head == head)
    }

    /// The instances that the quantifiers and reads since the last round allow, each with its generation.
    /// `unknowns` are for the variables that no read suggests a value for.
    fn round(&mut self, terms: &mut Terms, translator: &mut Translator, unknowns: &[Term]) -> Vec<(Rc<Statement>, u8)> {
        let (old_quantifiers, old_reads) =
            std::mem::replace(&mut self.matched, (self.quantifiers.len(), self.reads.len()));
        let mut found = Vec::new();
        for index in (0..self.quantifiers.len()).rev() {
            let quantifier = self.quantifiers[index];
            let triggers =
                self.triggers.get_or_insert_with(quantifier, |_| Rc::new(triggers(terms, quantifier))).clone();
            let takes_unknowns = !unknowns.is_empty() && triggers.iter().any(Vec::is_empty);
            let first_new = if index < old_quantifiers && !takes_unknowns { old_reads } else { 0 };
            let is_triggered = |read: &Read| triggers.iter().flatten().any(|trigger| trigger.head == read.head);
            let is_ready =
                takes_unknowns || first_new == 0 && triggers.iter().flatten().any(|it| !it.written.is_empty());
            if found.len() < MAX_PER_ROUND && (is_ready || self.reads[first_new..].iter().any(is_triggered)) {
                let choices =
                    self.choices(terms, &triggers, unknowns).into_iter().filter(|choice| choice.newest >= first_new);
                for choice in choices.take(MAX_PER_QUANTIFIER) {
                    let made = self.made.get_or_insert_with((quantifier, choice.values), |(_, values)| {
                        let body = instance(terms, quantifier, values);
                        translator.consequence(terms, quantifier, body)
                    });
                    found.push((made.clone(), choice.generation + 1));
                }
            }
        }
        found
    }

    /// Values for all variables of a quantifier, those from the newest reads first.
    fn choices(&self, terms: &mut Terms, triggers: &[Vec<Trigger>], unknowns: &[Term]) -> Vec<Choice> {
        let mut choices = vec![Choice { values: Vec::new(), newest: 0, generation: 0 }];
        for triggers in triggers {
            let plain = |unknown: &Term| Choice { values: vec![*unknown], newest: 0, generation: 0 };
            let candidates = if triggers.is_empty() {
                unknowns.iter().map(plain).collect()
            } else {
                self.candidates(terms, triggers)
            };
            let pairs =
                choices.iter().flat_map(|choice| candidates.iter().map(move |candidate| choice.with(candidate)));
            choices = pairs.take(4 * MAX_PER_QUANTIFIER).collect();
        }
        choices
    }

    fn candidates(&self, terms: &mut Terms, triggers: &[Trigger]) -> Vec<Choice> {
        let mut candidates: Vec<Choice> = Vec::new();
        let mut offer = |trigger: &Trigger, argument: Term, newest: usize, generation: u8| {
            let multiple = terms.linear(argument).minus(&trigger.offset);
            let multiple = terms.sum(if trigger.factor.is_negative() { multiple.negated() } else { multiple });
            let size = terms.num(trigger.factor.abs());
            let value = terms.div(multiple, size);
            if candidates.iter().all(|known| known.values[0] != value) {
                candidates.push(Choice { values: vec![value], newest, generation });
            }
        };
        for trigger in triggers {
            trigger.written.iter().for_each(|index| offer(trigger, *index, 0, 0));
        }
        for (index, read) in self.reads.iter().enumerate().skip(self.reads.len().saturating_sub(MAX_PER_ROUND)) {
            for trigger in triggers.iter().filter(|trigger| trigger.head == read.head) {
                if let Some(&argument) = read.arguments.get(trigger.position) {
                    offer(trigger, argument, index, read.generation);
                }
            }
        }
        candidates.reverse();
        candidates
    }
}

/// Values for some variables, with the newest of the reads that they come from, and the highest generation.
struct Choice {
    values: Vec<Term>,
    newest: usize,
    generation: u8,
}

impl Choice {
    fn with(&self, more: &Choice) -> Choice {
        Choice {
            values: [self.values.as_slice(), &more.values].concat(),
            newest: self.newest.max(more.newest),
            generation: self.generation.max(more.generation),
        }
    }
}

impl Tier1 {
    pub(super) fn instantiate(&mut self, terms: &mut Terms) {
        self.instantiate_with(terms, Vec::new());
    }

    /// Once the goal is stated, the latest unknowns are those that it is most likely to be about.
    pub(super) fn instantiate_for_goal(&mut self, terms: &mut Terms) {
        let is_unknown = |atom: &Term| {
            terms.sort(*atom) == Sort::Int && matches!(terms.node(*atom), Node::Apply(_, args) if args.is_empty())
        };
        let count = if self.instances.quantifiers.is_empty() { 0 } else { MAX_UNKNOWNS };
        self.instantiate_with(terms, self.entered.iter().rev().copied().filter(is_unknown).take(count).collect());
    }

    fn instantiate_with(&mut self, terms: &mut Terms, mut unknowns: Vec<Term>) {
        for _ in 0..=MAX_GENERATION {
            let Instances { quantifiers, reads, matched, .. } = &self.instances;
            if quantifiers.is_empty() || unknowns.is_empty() && *matched == (quantifiers.len(), reads.len()) {
                break;
            }
            for (statement, generation) in
                self.instances.round(terms, &mut self.translator, &std::mem::take(&mut unknowns))
            {
                self.instances.generation = generation;
                self.state(terms, &statement);
            }
            self.instances.generation = 0;
        }
    }
}

fn is_read(terms: &Terms, term: Term) -> bool {
    match terms.node(term) {
        Node::Apply(_, arguments) => !arguments.is_empty(),
        Node::Select(..) => true,
        Node::Div(_, divisor) | Node::Mod(_, divisor) => terms.number(*divisor).is_none(),
        _ => false,
    }
}

/// That the body of a quantifier holds at these values, if they are within the ranges of its variables.
fn instance(terms: &mut Terms, quantifier: Term, values: &[Term]) -> Term {
    let Node::Forall(bound, body) = terms.node(quantifier).clone() else { unreachable!("a quantifier") };
    terms.instance(body, &bound, values)
}

/// The reads in a quantifier, and all in it that mentions a bound variable, that of an inner quantifier too.
fn reads_in(terms: &Terms, quantifier: Term) -> (Vec<Term>, HashSet<Term>) {
    let mut left = MAX_BODY;
    let inside = terms.subterms_where(&[quantifier], |_| left.checked_sub(1).map(|less| left = less).is_some());
    let binders = inside.iter().filter_map(|term| match terms.node(*term) {
        Node::Forall(bound, _) => Some(bound),
        _ => None,
    });
    let mut varying: HashSet<Term> = binders.flatten().copied().collect();
    for &term in &inside {
        if terms.node(term).operands().iter().any(|operand| varying.contains(operand)) {
            varying.insert(term);
        }
    }
    (inside.into_iter().filter(|term| is_read(terms, *term)).collect(), varying)
}

/// The integers that a quantifier reads whatever its variables are. They suggest instances as any read does.
pub fn fixed_reads(terms: &Terms, quantifier: Term) -> Vec<Term> {
    let (mut reads, varying) = reads_in(terms, quantifier);
    reads.retain(|read| terms.sort(*read) == Sort::Int && !varying.contains(read));
    reads
}

fn triggers(terms: &Terms, quantifier: Term) -> Vec<Vec<Trigger>> {
    let Node::Forall(bound, _) = terms.node(quantifier) else { unreachable!("a quantifier") };
    let (reads, varying) = reads_in(terms, quantifier);
    let mut found: Vec<Vec<Trigger>> = bound.iter().map(|_| Vec::new()).collect();
    for read in reads.iter().filter(|read| varying.contains(read)) {
        let (head, arguments) = terms.arguments(*read);
        for (position, argument) in arguments.into_iter().enumerate() {
            let (moving, offset) = terms.linear(argument).partition(|atom, _| varying.contains(&atom));
            if let [(variable, factor)] = moving.parts.as_slice()
                && let Some(index) = bound.iter().position(|known| known == variable)
            {
                for head in with_origins(terms, head) {
                    let mut written = if position == 0 { written_indices(terms, head) } else { Vec::new() };
                    written.retain(|index| !varying.contains(index));
                    let trigger = Trigger { head, position, factor: factor.clone(), offset: offset.clone(), written };
                    if !found[index].contains(&trigger) {
                        found[index].push(trigger);
                    }
                }
            }
        }
    }
    found
}

fn written_indices(terms: &Terms, head: Head) -> Vec<Term> {
    let Head::Array(array) = head else { return Vec::new() };
    let is_built =
        |term| terms.sort(term) == terms.sort(array) && matches!(terms.node(term), Node::Store(..) | Node::Ite(..));
    let mut indices = Vec::new();
    for state in terms.subterms_where(&[array], is_built) {
        if let (Node::Store(_, index, _), true) = (terms.node(state), is_built(state) && indices.len() < MAX_UNKNOWNS) {
            indices.push(*index);
        }
    }
    indices
}

fn with_origins(terms: &Terms, head: Head) -> Vec<Head> {
    let Head::Array(array) = head else { return vec![head] };
    terms.origins(array).into_iter().map(Head::Array).chain([head]).collect()
}
