//! The definition of a recursive function that is known to end.

use crate::logic::{Node, Num, Sort, Symbol, Term, Terms};

pub struct Definition {
    pub value: Symbol,
    /// `None` if it is defined for all arguments.
    pub defined: Option<Symbol>,
    /// An unknown for each argument, or the number that the argument always is.
    pub params: Vec<Term>,
    pub body: Term,
    pub body_is_defined: Term,
    /// The arguments of each call to itself outside quantifiers, with a boolean unknown that stands for the call.
    pub calls: Vec<(Term, Vec<Term>)>,
    /// That each of those booleans is true where its call is reached. There the function's measure has fallen.
    pub reaches: Term,
}

impl Definition {
    pub fn apply(&self, terms: &mut Terms, args: &[Term]) -> Term {
        terms.make(Node::Apply(self.value, args.to_vec()))
    }

    pub fn is_defined(&self, terms: &mut Terms, args: &[Term]) -> Term {
        terms.make(self.defined.map_or(Node::Bool(true), |defined| Node::Apply(defined, args.to_vec())))
    }

    /// That a call equals the body. It ends, and so has a meaning, only for arguments of the parameters' types.
    pub fn unfolding(&self, terms: &mut Terms, args: &[Term]) -> Vec<Term> {
        let (value, is_defined) = (self.apply(terms, &self.params), self.is_defined(terms, &self.params));
        let same = terms.eq(value, self.body);
        let mut lemmas = vec![terms.implies(is_defined, same)];
        lemmas.extend(self.defined.map(|_| terms.eq(is_defined, self.body_is_defined)));
        lemmas.into_iter().map(|lemma| terms.instance(lemma, &self.params, args)).collect()
    }

    /// That with these arguments it calls itself.
    pub fn recurses(&self, terms: &mut Terms, args: &[Term]) -> Term {
        let never = terms.bool(false);
        let mut replacements: Vec<(Term, Term)> = self.calls.iter().map(|(call, _)| (*call, never)).collect();
        replacements.extend(self.params.iter().copied().zip(args.iter().copied()).filter(|(param, arg)| param != arg));
        let ends = terms.substitute(self.reaches, &replacements);
        terms.not(ends)
    }

    /// The positions of the arguments that some call changes.
    pub fn moving(&self) -> Vec<usize> {
        (0..self.params.len()).filter(|at| self.calls.iter().any(|(_, args)| args[*at] != self.params[*at])).collect()
    }

    /// Whether each call lowers an argument by a constant, or leaves it alone.
    pub fn never_raises(&self, terms: &Terms, at: usize) -> bool {
        let step = |args: &[Term]| terms.linear(args[at]).minus(terms.linear(self.params[at]));
        self.calls.iter().all(|(_, args)| step(args).as_constant().is_some_and(|step| !step.is_positive()))
    }

    /// For each argument that moves, the step of 1 or -1 by which the nearest call moves it, if all have one.
    pub fn direction(&self, terms: &Terms) -> Option<Vec<(usize, Num)>> {
        let steps = |(_, args): &(Term, Vec<Term>)| {
            let step = |at: usize| {
                let is_number = terms.sort(args[at]) == Sort::Int;
                let step = is_number.then(|| terms.linear(args[at]).minus(terms.linear(self.params[at])))?;
                Some((at, step.as_constant().filter(|step| step.is_unit())?.clone()))
            };
            self.moving().into_iter().map(step).collect::<Option<Vec<_>>>()
        };
        self.calls.iter().find_map(steps).filter(|steps| !steps.is_empty())
    }
}
