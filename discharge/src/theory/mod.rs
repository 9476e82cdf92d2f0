//! What is known of the functions of the logic that are no operators: recursive definitions, sums of arrays and floats.
//!
//! Neither tier knows them. Before a question is put, it gets lemmas about the applications that stand in it. Each lemma
//! holds for all values of what it names. They are trusted, and `docs/tier1.md` lists them.

mod floats;
mod induction;
mod recursion;
mod sums;

pub use floats::{FloatLaw, FloatOp, float_range, from_ordinal, ordinal};
pub use recursion::Definition;

use crate::collections::{HashMap, Map};
use crate::logic::{Decider, Node, Symbol, Term, Terms, distinct};
use std::rc::Rc;

/// The most applications of one question that get lemmas, the goal's first and then the latest facts'.
const MAX_APPLICATIONS: usize = 24;

#[derive(Clone)]
pub enum Law {
    /// The value of a recursive function.
    Value(Rc<Definition>),
    /// Whether it is defined.
    Defined(Rc<Definition>),
    /// Of an array and an index: the sum of the elements from 0 up to that.
    Sum,
    /// The same for the weights that this function gives the elements, by which `permutation` is defined.
    Total(Symbol),
    Float(FloatLaw),
}

#[derive(Default)]
pub struct Theory {
    pub laws: Map<Symbol, Law>,
    sum: Option<Symbol>,
    float_symbols: HashMap<FloatLaw, Symbol>,
    /// What induction has shown of each recursive function.
    theorems: Map<Symbol, Vec<induction::Theorem>>,
    /// A theorem rests on the solver.
    pub used_solver: bool,
    applications: HashMap<Term, Vec<Term>>,
    unfoldings: HashMap<Term, Vec<Term>>,
    opened: HashMap<Term, Term>,
}

impl Theory {
    /// The law of an application, with its arguments.
    pub fn law_of<'t>(&self, terms: &'t Terms, term: Term) -> Option<(&Law, &'t [Term])> {
        let Node::Apply(symbol, args) = terms.node(term) else { return None };
        Some((self.laws.get(symbol)?, args))
    }

    /// A goal that holds exactly if this one does, in which the applications under its quantifiers are in view.
    pub fn opened(&mut self, terms: &mut Terms, goal: Term) -> Term {
        *self.opened.get_or_insert_with(goal, |_| terms.without_universals(goal))
    }

    /// Lemmas that may help to settle a question about `subject`, a goal or a number.
    pub fn lemmas(&mut self, terms: &mut Terms, decider: &mut Decider, facts: &[Term], subject: Term) -> Vec<Term> {
        let own = self.applications_in(terms, subject);
        let mut all = own.clone();
        for fact in facts.iter().rev() {
            all.extend(
                [self.applications_in(terms, *fact), self.applications_at_reads(terms, *fact, subject)].concat(),
            );
        }
        let is_float = |it: &Term| matches!(self.law_of(terms, *it), Some((Law::Float(_), _)));
        let (floats, mut all): (Vec<Term>, Vec<Term>) = distinct(all).into_iter().partition(is_float);
        all.truncate(MAX_APPLICATIONS);
        // The others are what unfolding these has brought in.
        let mut chief = Vec::new();
        for application in &all {
            match self.caller(terms, *application) {
                Some(caller) if all.contains(&caller) && !own.contains(application) => {}
                caller => chief.extend([*application].into_iter().chain(caller)),
            }
        }
        let mut all = distinct([&all[..], &chief].concat());
        let mut lemmas = self.unfolded(terms, &mut all, &own);
        lemmas.extend(self.theorem_instances(terms, &all, &distinct(chief)));
        lemmas.extend(self.sum_bounds(terms, &all, &[facts, &lemmas, &[subject]].concat()));
        if !floats.is_empty() {
            lemmas.extend(self.float_lemmas(terms, decider, facts, subject, &floats));
        }
        lemmas.retain(|lemma| terms.as_bool(*lemma).is_none());
        lemmas
    }

    /// Unfolds each application once, and those that the goal's bring in once more. The new ones are added to `all`.
    fn unfolded(&mut self, terms: &mut Terms, all: &mut Vec<Term>, of_goal: &[Term]) -> Vec<Term> {
        let mut pending: Vec<(Term, u32)> = all.iter().map(|it| (*it, u32::from(of_goal.contains(it)))).collect();
        let (mut lemmas, mut next) = (Vec::new(), 0);
        while let Some(&(application, depth)) = pending.get(next) {
            next += 1;
            let own = self.unfolding(terms, application);
            for inner in own.iter().flat_map(|lemma| self.applications_in(terms, *lemma)).collect::<Vec<_>>() {
                if !all.contains(&inner) && all.len() < 2 * MAX_APPLICATIONS {
                    all.push(inner);
                    let is_rewrite = self.is_sum_of_change(terms, application);
                    pending.extend(depth.checked_sub(u32::from(!is_rewrite)).map(|depth| (inner, depth)));
                }
            }
            lemmas.extend(own);
        }
        lemmas
    }

    fn unfolding(&mut self, terms: &mut Terms, application: Term) -> Vec<Term> {
        if let Some(known) = self.unfoldings.get(&application) {
            return known.clone();
        }
        let lemmas = match self.law_of(terms, application).map(|(law, args)| (law.clone(), args.to_vec())) {
            Some((Law::Value(definition), args)) => definition.unfolding(terms, &args),
            Some((Law::Sum, args)) => vec![self.sum_step(terms, args[0], args[1])],
            Some((Law::Total(weight), _)) => Vec::from_iter(sums::before_change(terms, application, Some(weight))),
            _ => Vec::new(),
        };
        self.unfoldings.get_or_insert(application, lemmas).clone()
    }

    /// The application one step further up a recursion. A check often computes its value, with no word of it.
    fn caller(&self, terms: &mut Terms, application: Term) -> Option<Term> {
        let (Law::Value(of), args) = self.law_of(terms, application)? else { return None };
        let mut args = args.to_vec();
        for (at, step) in of.direction(terms)? {
            args[at] = terms.sum(terms.linear(args[at]).clone().shifted(&-&step));
        }
        Some(of.apply(terms, &args))
    }

    /// Those in a fact about all elements, for the elements that `subject` reads.
    fn applications_at_reads(&mut self, terms: &mut Terms, fact: Term, subject: Term) -> Vec<Term> {
        let Node::Forall(bound, body) = terms.node(fact).clone() else { return Vec::new() };
        let (&[variable], false) = (&bound[..], self.applications_in(terms, body).is_empty()) else {
            return Vec::new();
        };
        let (reads, mut found) = (terms.reads(subject), Vec::new());
        for (_, array, index) in terms.reads(body) {
            let offset = terms.sub(index, variable);
            for (_, other, at) in &reads {
                if !terms.mentions(offset, variable) && terms.origins(*other).contains(&array) {
                    let value = terms.sub(*at, offset);
                    let instance = terms.substitute(body, &[(variable, value)]);
                    found.extend(self.applications_in(terms, instance));
                }
            }
        }
        found
    }

    /// Those outside quantifiers, operands before their users. A call's value stands for its being defined too.
    fn applications_in(&mut self, terms: &mut Terms, term: Term) -> Vec<Term> {
        if let Some(known) = self.applications.get(&term) {
            return known.clone();
        }
        let parts = terms.subterms_where(&[term], |part| !matches!(terms.node(part), Node::Forall(..)));
        let application = |part: Term| match self.law_of(terms, part)? {
            (Law::Defined(of), args) => Some(terms.make(Node::Apply(of.value, args.to_vec()))),
            _ => Some(part),
        };
        let found = distinct(parts.into_iter().filter_map(application).collect());
        self.applications.get_or_insert(term, found).clone()
    }
}
