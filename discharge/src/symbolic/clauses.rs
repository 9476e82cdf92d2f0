//! Checks and what only clauses have: definedness, quantifiers and spec functions.

use super::shape::Shape;
use super::unknown::Meaning;
use super::value::Val;
use super::{Executor, Goal};
use crate::logic::{Node, Sort, Term};
use crate::projection::conjuncts;
use crate::survey::Feature;
use stipula_ir::{Body, Check, CheckId, Expr, ExprKind, FnId, Quantifier, Ty};

/// How many spec calls are unfolded in one clause.
const MAX_UNFOLDINGS: usize = 400;
/// How deeply a recursive spec function is unfolded, unless constant arguments decide where it ends.
const MAX_RECURSION: usize = 2;

/// A clause, or a measure, that has been read in some state.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub value: Term,
    pub is_defined: Term,
    /// It holds wherever execution has passed it. A clause that has no code holds only if it is proven; where the
    /// solver is on, it is that or an error. One that names a spec function which may not end means nothing.
    pub is_reliable: bool,
}

impl Executor<'_> {
    /// Owes a check, and goes on where it has passed.
    pub(super) fn check(&mut self, check: &Check, on_entry: bool) {
        if self.state.is_dead {
            return self.note_unreached(check.id);
        }
        self.note_assertion(check);
        let clause = self.clause(&check.condition);
        self.require(check.id, clause, on_entry);
    }

    pub(super) fn require(&mut self, check: CheckId, clause: Clause, on_entry: bool) {
        let info = &self.function().checks[check.0];
        let claim = if info.is_given { self.terms.bool(true) } else { self.holds(clause) };
        self.owe(check, claim, on_entry);
        if self.is_establishing() {
            // A capacity that is too large is given, and panics all the same.
            let excuse = if clause.is_reliable { self.holds(clause) } else { self.terms.bool(false) };
            self.may_panic_unless(excuse);
            self.may_show_variables(check, excuse);
        }
        if self.plan.trusts_unchecked || !self.unit.is_of_a_lemma(self.frame().function, info) {
            self.rely_on(clause);
        }
    }

    /// Goes on where a clause holds that someone else owes.
    pub(super) fn assume_clause(&mut self, clause: &Expr) {
        let clause = self.clause(clause);
        self.rely_on(clause);
    }

    pub(super) fn rely_on(&mut self, clause: Clause) {
        if clause.is_reliable {
            let claim = self.holds(clause);
            self.assume(claim);
        }
    }

    pub(super) fn owe(&mut self, check: CheckId, claim: Term, on_entry: bool) {
        let obligation = (self.frame().function, check);
        if self.owes(obligation) {
            self.run.goals.push(Goal { obligation, path: self.state.path, claim, on_entry, unknown_target: None });
        }
    }

    /// The term that says that a clause is defined and true.
    pub(super) fn holds(&mut self, clause: Clause) -> Term {
        let stated = conjuncts(&self.terms, clause.value);
        self.run
            .definedness
            .extend(conjuncts(&self.terms, clause.is_defined).into_iter().filter(|it| !stated.contains(it)));
        self.terms.and([clause.is_defined, clause.value])
    }

    pub(super) fn clause(&mut self, clause: &Expr) -> Clause {
        self.unfoldings = 0;
        let (value, is_defined) = self.without_work(|this| this.defined(|this| this.term(clause)));
        for lemma in std::mem::take(&mut self.lemmas) {
            if let Node::Forall(..) = self.terms.node(lemma) {
                self.run.quantified_unfoldings.insert(lemma);
            }
            self.assume(lemma);
        }
        let is_meaningless = |node: &Expr| matches!(node.kind, ExprKind::SpecCall(callee, _) if !self.context.meaningful_specs.contains(&callee));
        let has_code = || !self.function().annotations.is_lemma && self.unit.is_checkable(clause);
        let is_reliable = (self.plan.trusts_unchecked || has_code()) && !clause.any(&mut { is_meaningless });
        Clause { value, is_defined, is_reliable }
    }

    /// What `f` gives, and the condition under which it meets no failing guard.
    pub(super) fn defined<T>(&mut self, f: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let outer = std::mem::take(&mut self.guards);
        let result = f(self);
        let guards = std::mem::replace(&mut self.guards, outer);
        (result, self.terms.and(guards))
    }

    /// The value of an expression that is evaluated only under a condition.
    pub(super) fn eval_where(&mut self, condition: Term, expr: &Expr) -> Val {
        let (first_guard, first_lemma) = (self.guards.len(), self.lemmas.len());
        let is_open =
            self.recursion > 0 && self.terms.as_bool(condition).is_none() && self.terms.reads(condition).is_empty();
        self.open_tests += usize::from(is_open);
        let value = self.eval(expr);
        self.open_tests -= usize::from(is_open);
        for inner in self.guards[first_guard..].iter_mut().chain(&mut self.lemmas[first_lemma..]) {
            *inner = self.terms.implies(condition, *inner);
        }
        value
    }

    /// The variable for a quantifier at this depth. Sharing it makes two readings of one clause the same term.
    pub(super) fn bound_variable(&mut self, name: &str, ty: &Ty) -> Term {
        let terms = &mut self.terms;
        *self.bound_variables.get_or_insert_with((self.binders.len(), ty.clone()), |_| terms.variable(name, ty.range()))
    }

    pub(super) fn quantifier(&mut self, quantifier: &Quantifier) -> Term {
        self.run.is_specified = true;
        let (outer, first_guard, first_lemma) = (self.binders.len(), self.guards.len(), self.lemmas.len());
        let mut domain = self.terms.bool(true);
        for binder in &quantifier.binders {
            let [low, high] =
                [&binder.low, &binder.high].map(|bound| bound.as_ref().map(|bound| self.eval_where(domain, bound)));
            let var = &self.function().vars[binder.var.0];
            let bound = self.bound_variable(&var.name, &var.ty);
            let above = low.map(|low| self.terms.le(low.term(), bound));
            let below = high.map(|high| self.terms.lt(bound, high.term()));
            domain = self.terms.and([domain].into_iter().chain(above).chain(below));
            self.binders.push(bound);
            self.state.cells.insert(self.cell(binder.var), Val::Int(bound));
        }
        let body = self.eval_where(domain, &quantifier.body).term();
        quantifier.binders.iter().for_each(|binder| _ = self.state.cells.remove(self.cell(binder.var)));
        let bound = self.binders.split_off(outer);
        for inner in self.guards[first_guard..].iter_mut().chain(&mut self.lemmas[first_lemma..]) {
            let used = bound.iter().copied().filter(|variable| self.terms.mentions(*inner, *variable)).collect();
            *inner = self.terms.make(Node::Forall(used, *inner));
        }
        let body = if quantifier.all { body } else { self.terms.not(body) };
        let body = self.terms.implies(domain, body);
        let all = self.terms.make(Node::Forall(bound, body));
        if quantifier.all { all } else { self.terms.not(all) }
    }

    pub(super) fn spec_call(&mut self, callee: FnId, args: &[Expr]) -> Val {
        let args = self.eval_all(args);
        let is_recursive = self.context.survey.summary(callee).is_recursive;
        self.unfoldings += 1;
        let ends = !is_recursive || self.context.ending_specs.contains(&callee);
        let may_unfold = ends && self.sees_definition(callee) && self.unfoldings <= MAX_UNFOLDINGS;
        if may_unfold && !is_recursive {
            return self.unfolded(callee, args);
        }
        self.run.is_specified = true;
        let (value, is_defined) = self.spec_application(callee, &args);
        if !self.note_application(callee, &args) && may_unfold && self.goes_deeper(&args) {
            self.recursion += 1;
            self.state_definition(callee, args, &value, is_defined);
            self.recursion -= 1;
        }
        self.guards.push(is_defined);
        value
    }

    /// The definition of an opaque function is for lemmas, and for the function itself.
    pub(super) fn sees_definition(&self, spec: FnId) -> bool {
        let (own, root) = (&self.unit.functions[spec.0], &self.unit.functions[self.frames[0].function.0]);
        !own.annotations.is_opaque || root.annotations.is_lemma || root.pos == own.pos
    }

    fn goes_deeper(&self, args: &[Val]) -> bool {
        let is_constant = |arg: &Val| !matches!(arg, Val::Int(term) if self.terms.number(*term).is_none());
        let depth = if self.binders.is_empty() { MAX_RECURSION } else { 1 };
        let is_counted = args.iter().all(is_constant) && args.iter().any(|arg| matches!(arg, Val::Int(_)));
        self.recursion < depth || is_counted && self.open_tests == 0
    }

    pub(super) fn unfolded(&mut self, callee: FnId, args: Vec<Val>) -> Val {
        let Body::Spec { value, .. } = &self.unit.functions[callee.0].body else { panic!("a spec function is called") };
        self.in_frame(callee, None, args, |this| this.eval(value))
    }

    /// The call as an uninterpreted value, and whether it is defined.
    pub(super) fn spec_application(&mut self, callee: FnId, args: &[Val]) -> (Val, Term) {
        let function = &self.unit.functions[callee.0];
        let mut leaves = Vec::new();
        for (arg, param) in args.iter().zip(&function.params) {
            let shape = self.shape(&function.vars[param.0].ty);
            leaves.extend(self.frozen(arg, &shape).leaves());
            // What a borrow in a sequence points to is not among the leaves.
            if shape.holds_borrow() {
                leaves.push(self.unknown_term("heap", Sort::Int, None));
            }
        }
        if self.context.survey.summary(callee).has(Feature::FloatBits) {
            leaves.push(self.unknown_term("payload", Sort::Int, None));
        }
        let name = function.path.last().map_or("spec", |segment| &segment.name);
        let (shape, mut count) = (self.shape(function.return_type()), 0);
        let value = self.build(&shape, name, 0, &mut |this, leaf, name, depth| {
            count += 1;
            let meaning = (Meaning::Spec(callee, count), name);
            this.leaf(leaf, depth, |this, sort, range| this.uninterpreted(meaning, leaves.clone(), sort, range))
        });
        if self.context.total_specs.contains(&callee) {
            return (value, self.terms.bool(true));
        }
        let meaning = (Meaning::SpecDefined(callee), &*format!("{name}_is_defined"));
        (value, self.uninterpreted(meaning, leaves, Sort::Bool, None))
    }

    /// Adds the lemma that a call equals its body. Only arguments of the parameters' types are known to end, so it
    /// holds where the call is reached and all before it is defined.
    fn state_definition(&mut self, callee: FnId, args: Vec<Val>, value: &Val, is_defined: Term) {
        let (is_reached, first) = (self.terms.and(self.guards.clone()), self.lemmas.len());
        let (body, body_is_defined) = self.defined(|this| this.unfolded(callee, args));
        let shape = self.shape(self.unit.functions[callee.0].return_type());
        let same = self.is_identical(value, &body, &shape);
        self.lemmas.push(self.terms.implies(is_defined, same));
        if !self.context.total_specs.contains(&callee) {
            self.lemmas.push(self.terms.eq(is_defined, body_is_defined));
        }
        for lemma in &mut self.lemmas[first..] {
            *lemma = self.terms.implies(is_reached, *lemma);
        }
    }

    /// Whether the leaves of two values are equal, outside their sequences and in the variants that the first has.
    fn is_identical(&mut self, a: &Val, b: &Val, shape: &Shape) -> Term {
        if !matches!(a, Val::Parts(..)) {
            return self.terms.eq(a.term(), b.term());
        }
        let mut parts = Vec::new();
        for (index, inner) in shape.parts.iter().enumerate().filter(|(index, _)| shape.added_depth(*index) == 0) {
            let is_same = self.is_identical(&a.parts()[index], &b.parts()[index], inner);
            let is_live = if a.is_enum() && index > 0 { self.is_variant(a, index - 1) } else { self.terms.bool(true) };
            parts.push(self.terms.implies(is_live, is_same));
        }
        self.terms.and(parts)
    }
}
