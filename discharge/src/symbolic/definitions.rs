//! Puts the definitions of recursive functions into the logic, for the questions that inference makes up later.

use super::Executor;
use super::shape::Role;
use super::value::Val;
use crate::logic::{Node, Sort, Symbol, Term, Terms};
use crate::theory::{Definition, Law};
use std::rc::Rc;
use stipula_ir::{FnId, Ty};

/// The function whose definition is being read, and its calls to itself.
pub struct Defining {
    function: FnId,
    calls: Vec<(Term, Vec<Term>)>,
}

impl Executor<'_> {
    /// Defines the spec functions that have been applied, and those that their definitions apply.
    pub(super) fn define_specs(&mut self) {
        let mut next = 0;
        while let Some(&function) = self.applied_specs.get(next) {
            next += 1;
            let has_scalar_result =
                matches!(self.unit.functions[function.0].return_type(), Ty::Bool | Ty::Int(_) | Ty::Exact);
            if has_scalar_result && self.context.ending_specs.contains(&function) && self.sees_definition(function) {
                self.define_spec(function);
            }
        }
    }

    fn define_spec(&mut self, id: FnId) {
        let function = &self.unit.functions[id.0];
        let args: Vec<Val> = function.params.iter().map(|param| self.parameter(&function.vars[param.0].ty)).collect();
        let (unknowns, leaves) = (self.unknowns, args.iter().flat_map(Val::leaves).collect::<Vec<_>>());
        let params: Vec<Term> = leaves.into_iter().map(|leaf| flag_of(&self.terms, leaf)).collect();
        let (value, is_defined) = self.spec_application(id, &args);
        self.defining = Some(Defining { function: id, calls: Vec::new() });
        (self.unfoldings, self.lemmas) = (0, Vec::new());
        let (body, body_is_defined) = self.defined(|this| this.unfolded(id, args));
        let (calls, lemmas) = (self.defining.take().map(|it| it.calls), std::mem::take(&mut self.lemmas));
        // An unknown in the body would stand for one value at all arguments.
        if let (Some(value), true) = (symbol_of(&self.terms, value.term()), self.unknowns == unknowns) {
            let (defined, calls) = (symbol_of(&self.terms, is_defined), calls.unwrap_or_default());
            let reaches = self.terms.and(lemmas);
            self.define(Definition { value, defined, params, body: body.term(), body_is_defined, calls, reaches });
        }
    }

    /// Any argument of a type. A boolean is a test of an integer, since functions of the logic take no booleans.
    fn parameter(&mut self, ty: &Ty) -> Val {
        let shape = self.shape(ty);
        self.build(&shape, "parameter", 0, &mut |this, leaf, name, depth| match (&leaf.role, depth) {
            (Role::Bool, 0) => {
                let (flag, one) = (this.unknown_term(name, Sort::Int, Some((0.into(), 1.into()))), this.terms.int(1));
                Val::Bool(this.terms.eq(flag, one))
            }
            _ => this.unknown_leaf(leaf, name, depth),
        })
    }

    /// Notes a call of a recursive spec function, and says whether it stands in a definition that is being read.
    pub(super) fn note_application(&mut self, callee: FnId, args: &[Val]) -> bool {
        if !self.applied_specs.contains(&callee) {
            self.applied_specs.push(callee);
        }
        if self.binders.is_empty() && self.defining.as_ref().is_some_and(|it| it.function == callee) {
            let leaves: Vec<Term> = args.iter().flat_map(Val::leaves).map(|leaf| self.numeric(leaf)).collect();
            let (call, is_reached) =
                (self.terms.constant("call", Sort::Bool, None), self.terms.and(self.guards.clone()));
            self.lemmas.push(self.terms.implies(is_reached, call));
            self.defining.iter_mut().for_each(|it| it.calls.push((call, leaves.clone())));
        }
        self.defining.is_some()
    }

    /// `base` to the power of `exponent`, and 1 if that is not positive.
    pub(super) fn power_application(&mut self, base: Term, exponent: Term) -> Term {
        let symbol = self.power.unwrap_or_else(|| self.define_power_function());
        self.power = Some(symbol);
        self.terms.make(Node::Apply(symbol, vec![base, exponent]))
    }

    fn define_power_function(&mut self) -> Symbol {
        let terms = &mut self.terms;
        let value = terms.function("pow", &[Sort::Int; 2], Sort::Int, None);
        let [base, exponent] = ["base", "exponent"].map(|name| terms.constant(name, Sort::Int, None));
        let (zero, one, call) = (terms.int(0), terms.int(1), terms.constant("call", Sort::Bool, None));
        let (is_empty, args) = (terms.le(exponent, zero), vec![base, terms.sub(exponent, one)]);
        let lower = terms.make(Node::Apply(value, args.clone()));
        let product = terms.mul(base, lower);
        let (body, body_is_defined, reaches) =
            (terms.ite(is_empty, one, product), terms.bool(true), terms.or([is_empty, call]));
        let (params, calls) = (vec![base, exponent], vec![(call, args)]);
        self.define(Definition { value, defined: None, params, body, body_is_defined, calls, reaches });
        value
    }

    fn define(&mut self, definition: Definition) {
        let definition = Rc::new(definition);
        self.run.theory.laws.extend(definition.defined.map(|defined| (defined, Law::Defined(definition.clone()))));
        self.run.theory.laws.insert(definition.value, Law::Value(definition));
    }
}

fn symbol_of(terms: &Terms, application: Term) -> Option<Symbol> {
    if let Node::Apply(symbol, _) = terms.node(application) { Some(*symbol) } else { None }
}

/// The integer behind a parameter.
fn flag_of(terms: &Terms, leaf: Term) -> Term {
    if terms.sort(leaf) == Sort::Bool { terms.difference(leaf).parts[0].0 } else { leaf }
}
