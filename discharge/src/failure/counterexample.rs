//! Looks for inputs on which a function fails its open checks. Only what the evaluator confirms is kept.

use super::Found;
use super::inputs::{self, Builder, Edges, Source};
use super::shrink::shrink;
use crate::collections::HashMap;
use crate::logic::{Num, Range, Sort, Term, Terms};
use crate::session::Session;
use crate::symbolic::{Goal, Obligation, Val};
use stipula_ir::eval::{self, Stop};
use stipula_ir::{BigInt, Body, Counterexample, FnId, Unit, Value};

const EDGE_ATTEMPTS: usize = 40;
/// The evaluator's steps for an input from the edges, and for one from a model.
const FUEL: (u64, u64) = (8_000, 40_000);
/// The edges are given up after this many runs that used all their fuel.
const MAX_EXHAUSTED: usize = 3;
/// The bounds on lengths and on other integers within which a model is sought, in turn.
const SIZES: [(u32, Option<u32>); 3] = [(4, Some(9)), (8, None), (4096, None)];
/// How many goals of one function are put to the solver for a model.
const MAX_MODELLED: usize = 16;

pub struct Search<'s> {
    unit: &'s Unit,
    function: FnId,
    inputs: Vec<Val>,
    found: Found,
    exhausted: usize,
}

impl<'s> Search<'s> {
    pub fn new(unit: &'s Unit, function: FnId, session: &Session) -> Search<'s> {
        Search { unit, function, inputs: session.run.inputs.clone(), found: Found::new(), exhausted: 0 }
    }

    /// Runs the function on small and extreme values, and gives all that has been found so far.
    pub fn try_edges(&mut self, goals: &[Goal]) -> Found {
        for attempt in 0..if self.inputs.is_empty() { 1 } else { EDGE_ATTEMPTS } {
            if self.exhausted < MAX_EXHAUSTED && goals.iter().any(|goal| !self.found.contains_key(&goal.obligation)) {
                self.run(&mut Edges { attempt, drawn: 0 }, FUEL.0);
            }
        }
        self.found.clone()
    }

    /// Runs it on the solver's models of the goals' opposites, and gives all that has been found so far.
    pub fn try_models(&mut self, session: &mut Session, goals: &[Goal]) -> Found {
        if !goals.is_empty() {
            let mut scalars = Vec::new();
            self.inputs.iter().for_each(|input| inputs::scalars(&mut session.terms, input, &[], &mut scalars));
            scalars.retain(|(term, _)| session.terms.number(*term).is_none());
            goals.iter().take(MAX_MODELLED).for_each(|goal| self.try_goal(session, goal, &scalars));
        }
        self.found.clone()
    }

    fn try_goal(&mut self, session: &mut Session, goal: &Goal, scalars: &[(Term, bool)]) {
        if session.decider.availability().is_err() || scalars.is_empty() {
            return;
        }
        let (known, wanted) = (session.facts(goal.path), scalars.iter().map(|it| it.0).collect::<Vec<_>>());
        let (facts, claim) = session.question(&known, goal.claim);
        let facts = [&facts[..], &[session.terms.not(claim)]].concat();
        for size in SIZES {
            if self.found.contains_key(&goal.obligation) {
                return;
            }
            let limits = scalars.iter().filter_map(|scalar| limit(&mut session.terms, *scalar, size));
            let facts: Vec<Term> = facts.iter().copied().chain(limits).collect();
            if let Some(model) = session.decider.model(&mut session.terms, &facts, &wanted) {
                let values = wanted.iter().copied().zip(model).collect();
                self.run(&mut Modelled { terms: &mut session.terms, values }, FUEL.1);
            }
        }
    }

    fn run(&mut self, source: &mut dyn Source, fuel: u64) {
        let (function, mut builder) = (&self.unit.functions[self.function.0], Builder::new(self.unit, source));
        if !matches!(function.body, Body::Code(_)) {
            return;
        }
        let typed = function.params.iter().zip(&self.inputs);
        let args = typed.map(|(param, input)| builder.value(&function.vars[param.0].ty, Some(input)));
        let Some(args) = args.collect::<Option<Vec<Value>>>() else { return };
        match eval::call(self.unit, self.function, &args, fuel) {
            Err(Stop::Trap(function, check)) => {
                let found = Counterexample { function: self.function, args, calls: Vec::new() };
                self.found.entry((function, check)).or_insert(found);
            }
            Err(Stop::OutOfFuel) => self.exhausted += 1,
            Ok(_) | Err(Stop::Unsupported) => {}
        }
    }
}

/// A counterexample that fails the same check with simpler values.
pub fn smallest(unit: &Unit, (owner, check): Obligation, found: &Counterexample) -> Counterexample {
    let function = &unit.functions[found.function.0];
    let types = function.params.iter().map(|param| function.vars[param.0].ty.clone()).collect();
    let mut fails = |args: &[Value]| eval::call(unit, found.function, args, FUEL.0) == Err(Stop::Trap(owner, check));
    Counterexample { args: shrink(unit, types, found.args.clone(), &mut fails), ..found.clone() }
}

fn limit(terms: &mut Terms, (scalar, is_length): (Term, bool), (length, other): (u32, Option<u32>)) -> Option<Term> {
    let greatest = Num::from(if is_length { length } else { other? });
    (terms.sort(scalar) == Sort::Int).then(|| terms.confined(scalar, &Range::new(-&greatest, greatest)))
}

struct Modelled<'t> {
    terms: &'t mut Terms,
    values: HashMap<Term, BigInt>,
}

impl Source for Modelled<'_> {
    fn integer(&mut self, leaf: Option<Term>, indices: &[usize], _: (BigInt, BigInt), _: bool) -> BigInt {
        leaf.and_then(|leaf| self.values.get(&inputs::at(self.terms, leaf, indices))).cloned().unwrap_or_default()
    }
}
