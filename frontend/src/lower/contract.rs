//! A function as a whole: its parameters, its contract with the struct invariants that belong to it, and its body.

use super::drops::Holds;
use super::expr::Want;
use super::frame::Frame;
use super::{Lowerer, record};
use crate::instances::{Code, is_callers};
use crate::names::{Def, DefId, Visibility};
use crate::tree::{self, BodyId};
use crate::types::{self, Head};
use std::mem;
use std::rc::Rc;
use stipula_ir::*;
use stipula_syntax::{Span, ast};

/// Conditions in the clause language, each with its source.
pub(super) type Clauses = Vec<(Expr, Span)>;

impl Lowerer<'_, '_> {
    /// Declares the parameters and the result, and gives the parameters.
    pub(super) fn signature(&mut self) -> Vec<Expr> {
        let instance = &self.program.instances[self.id.0];
        let (def, params, result) =
            (instance.def().map(|id| self.world.def(id)), instance.params.clone(), instance.result.clone());
        self.frames.push(Frame::without_code(def.is_none()));
        self.out.params = params.iter().enumerate().map(|(nth, ty)| self.parameter(def.as_deref(), nth, ty)).collect();
        let returned = self.lowered(&result);
        self.out.result = self.temporary("result", returned);
        self.out.vars[self.out.result.0].temporary = false;
        (0..self.out.vars.len()).for_each(|var| self.admit_variable(VarId(var)));
        self.out.params.iter().map(|&param| self.var(param)).collect()
    }

    pub(super) fn function(&mut self) {
        let instance = &self.program.instances[self.id.0];
        let (code, args, result) = (instance.code, instance.args.clone(), instance.result.clone());
        self.out.annotations = self.program.annotations(self.id);
        let values = self.signature();
        let instance = &self.program.instances[self.id.0];
        self.out.annotations.may_owe_more = self.is_public(self.id)
            && instance.params.iter().chain([&result]).any(|ty| ty.any(&mut |part| is_callers(part)));
        if let Code::Meaning(def) = code {
            return self.out.body = self.meaning(def, args, values);
        }
        let requires = self.preconditions(self.id, &values);
        self.out.requires = self.checks(CheckKind::Requires, requires);
        if matches!(self.out.body, Body::Missing) {
            self.out.body = self.body_of(code, args, values.clone());
        }
        let mut ensures = self.postconditions(&values);
        ensures.extend((result.head == Head::Never).then(|| (Expr::bool(false), self.context.site)));
        self.out.ensures = self.checks(CheckKind::Ensures, ensures);
        if self.out.annotations.is_trusted {
            self.out.checks.iter_mut().for_each(|info| info.is_given = true);
            self.capacities.clear();
        }
        self.out.annotations.complexity = self.in_contracts(self.id, &values, Self::complexity);
    }

    fn complexity(&mut self) -> Vec<Complexity> {
        let (body, world) = (self.body(), self.world);
        let mut factor =
            |it: &Factor<tree::ExprId>| Factor { is_log: it.is_log, size: self.guarded(|this| this.value(it.size)) };
        let each = body.complexity.iter().map(|(span, products)| Complexity {
            pos: world.pos(*span),
            products: products.iter().map(|product| product.iter().map(&mut factor).collect()).collect(),
        });
        each.collect()
    }

    fn parameter(&mut self, def: Option<&Def>, nth: usize, ty: &types::Ty) -> VarId {
        let written = def.and_then(|def| def.function()?.params.get(nth));
        let is_own = def.is_some_and(|def| !def.is_library());
        let site = written.filter(|_| is_own).map_or(self.context.site, |param| param.pat.span);
        self.at(site, |this| {
            let ty = this.program.sized(ty, this.context);
            let var = this.temporary("argument", ty);
            this.inlined[var.0] = false;
            if let Some(ast::PatKind::Name { ident, by_ref: None, is_mutable, inner: None }) =
                written.map(|param| &param.pat.kind)
            {
                (this.out.vars[var.0].name, this.out.vars[var.0].temporary) = (ident.name.to_owned(), false);
                this.mutable[var.0] = *is_mutable;
            }
            var
        })
    }

    pub(super) fn checks(&mut self, kind: CheckKind, clauses: Clauses) -> Vec<Check> {
        let check = |(condition, span): (Expr, Span)| Check {
            id: self.at(span, |this| this.obligation(kind, None)),
            condition,
        };
        clauses.into_iter().map(check).collect()
    }

    /// Each parameter as `old` sees it.
    pub(super) fn params_on_entry(&self) -> Vec<Expr> {
        let is_spec = self.program.instances[self.id.0].is_spec(self.world);
        let on_entry = |&var: &VarId| {
            let ty = &self.out.vars[var.0].ty;
            let changes = self.mutable[var.0] || self.is_owning(ty) || self.unit().holds_mutable_borrow(ty);
            if changes && !is_spec { Expr::new(ExprKind::Old(var), ty.clone()) } else { self.var(var) }
        };
        self.out.params.iter().map(on_entry).collect()
    }

    fn body_of(&mut self, code: Code, args: Rc<[types::Ty]>, mut values: Vec<Expr>) -> Body {
        let (id, is_spec) = match code {
            Code::Item(def) => (Some(BodyId::Code(def)), self.world.def(def).item.is("spec")),
            Code::Value(id, _) => (Some(id), false),
            _ => (None, false),
        };
        let frame = id.and_then(|id| self.new_frame(id, args.clone()));
        if self.has_failed() {
            return Body::Missing;
        }
        self.require_measure(is_spec);
        match frame {
            Some(frame) if is_spec => return self.within(frame, |this| this.spec(values)),
            Some(frame) if let Code::Value(_, Some(part)) = code => {
                self.within(frame, |this| {
                    this.owning_value(Holds::Locals, |this| this.statement(|this| this.return_value(Some(part))))
                });
            }
            Some(frame) => self.within(frame, |this| this.owning_value(Holds::Locals, |this| this.code(values))),
            None => self.statement(|this| {
                let value = match code {
                    Code::Supplied(method) if matches!(args[0].head, Head::Dyn(..)) => {
                        this.dispatched(method, &args, values)
                    }
                    Code::Supplied(method) => this.derived(method, args.to_vec(), values, true),
                    Code::Convert => this.converted(values.remove(0), &args[0], &args[1]),
                    Code::Call(has_value) => this.forwarded(&args[0], &args[1], has_value, values),
                    _ => {
                        this.drop_whole(&values[0].pointee(), &args[0]);
                        Expr::unit()
                    }
                };
                this.leave_function(value);
            }),
        }
        let mut block = [mem::take(&mut self.owners.declarations), mem::take(&mut self.block)].concat();
        self.settle_flags(&mut block);
        // An open instance has no C, and promotes nothing that depends on its parameters.
        if !self.in_constant && !self.has_failed() && !self.program.instances[self.id.0].is_open() {
            self.refuse_escapes(&block);
        }
        if self.inlinings > 0 && !self.has_failed() && self.errors.is_empty() {
            self.simplify(&mut block);
        }
        Body::Code(block)
    }

    fn forwarded(&mut self, callee: &types::Ty, signature: &types::Ty, has_value: bool, mut values: Vec<Expr>) -> Expr {
        if matches!(callee.head, Head::Dyn(..)) {
            return self.dispatched_call(callee, signature, values);
        }
        let own = if has_value { values.remove(0).pointee() } else { record(&self.lowered(callee), 0, []) };
        self.call_value(
            callee,
            own,
            values,
            &types::Ty::new(Head::FnPtr, signature.args[usize::from(has_value)..].to_vec()),
            Want::Value,
        )
    }

    /// Gives the parameters of the current body their values, or with `on_entry` those that `old` sees.
    pub(super) fn name_params(&mut self, values: &[Expr], on_entry: bool) {
        for (param, value) in self.body().params.iter().zip(values) {
            let mut named = param.pat.map_or_else(Vec::new, |pat| {
                let alternatives = self.alternatives(pat);
                self.selected_bindings(pat, &alternatives, value)
            });
            named.push((param.local, value.clone()));
            let frame = self.frame_mut();
            (if on_entry { &mut frame.on_entry } else { &mut frame.values }).extend(named);
        }
    }

    fn code(&mut self, values: Vec<Expr>) {
        let body = self.body();
        for (param, var) in body.params.iter().zip(&self.out.params) {
            self.mutable[var.0] |=
                param.pat.is_some_and(|pat| super::pattern::borrow(&body, pat) == Some(Mutability::Mutable));
        }
        self.name_params(&self.params_on_entry(), true);
        for ((param, value), var) in body.params.iter().zip(values).zip(self.out.params.clone()) {
            self.frame_mut().values.insert(param.local, value.clone());
            let is_changed = self.mutable[var.0];
            let needs_drop = self.program.needs_drop(&value.ty);
            // `ensures` reads through such a parameter, so the body changes a copy.
            if (is_changed || needs_drop) && self.unit().holds_mutable_borrow(&value.ty) {
                self.mutable[var.0] = false;
                self.bind_local(param.local, value);
            } else if needs_drop {
                self.own_param(var);
            }
            let whole = self.frame().values[&param.local].clone();
            whole.root().into_iter().for_each(|var| self.mutable[var.0] |= is_changed);
            param.pat.into_iter().for_each(|pat| self.bind(pat, &whole));
        }
        self.statement(|this| this.return_value(body.value));
    }

    fn spec(&mut self, values: Vec<Expr>) -> Body {
        self.name_params(&values, false);
        let value = self.guarded(|this| {
            let value = this.body().value.map_or_else(Expr::unit, |value| this.value(value));
            this.convert(value, &this.out.return_type().clone())
        });
        self.spec_body(value, false)
    }

    fn spec_body(&mut self, value: Expr, is_checked_by_rustc: bool) -> Body {
        let value = self.without_built(value);
        let value = self.outliving(&value, &|_| is_checked_by_rustc);
        Body::Spec { termination: self.spec_termination(&value), value }
    }

    /// A function's value as one expression, which is undefined where a `requires` or a check of it would fail.
    fn meaning(&mut self, def: DefId, args: Rc<[types::Ty]>, values: Vec<Expr>) -> Body {
        self.require_measure(true);
        let value = self.guarded(|this| {
            let (requires, ty) = (
                this.in_contracts(this.id, &values, |this| this.conjuncts(&this.body().requires)),
                this.out.return_type().clone(),
            );
            requires.into_iter().for_each(|(condition, _)| this.require(CheckKind::Requires, condition, None));
            this.inline(BodyId::Code(def), args.to_vec(), values, false, &ty, Want::Value)
        });
        self.spec_body(value, true)
    }

    /// Runs `lower` in each contract of a function, whose parameters stand for `args`.
    pub(super) fn in_contracts<T>(
        &mut self,
        id: FnId,
        args: &[Expr],
        mut lower: impl FnMut(&mut Self) -> Vec<T>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        for (def, generics) in self.program.contracts(id) {
            let Some(frame) = self.new_frame(BodyId::Contract(def), generics) else { continue };
            found.extend(self.within(frame, |this| {
                this.name_params(args, false);
                lower(this)
            }));
        }
        found
    }

    /// Whether the invariants of structs are part of a function's contract.
    fn is_public(&self, id: FnId) -> bool {
        let Some(def) = self.program.instances[id.0].def().map(|def| self.world.def(def)) else { return false };
        let is_of_a_trait = def.parent.is_some_and(|parent| self.world.header(parent).is_some());
        let is_written =
            !matches!(def.item.visibility, ast::Visibility::Private) || matches!(def.visibility, Visibility::Public);
        (is_written || is_of_a_trait) && !def.item.is("spec") && !def.is_library()
    }

    /// What a function asks of these arguments.
    pub(super) fn preconditions(&mut self, id: FnId, args: &[Expr]) -> Clauses {
        let mut clauses = Vec::new();
        if self.is_public(id) {
            args.iter().for_each(|arg| clauses.extend(self.invariants(arg, true)));
        }
        // The library meets its own.
        let asked =
            |this: &mut Self| if this.trusts_library() { Vec::new() } else { this.conjuncts(&this.body().requires) };
        clauses.extend(self.in_contracts(id, args, asked));
        clauses
    }

    pub(super) fn postconditions(&mut self, params: &[Expr]) -> Clauses {
        let (result, on_entry, mut clauses) = (self.var(self.out.result), self.params_on_entry(), Vec::new());
        let at_return = |(param, on_entry): (&Expr, &Expr)| {
            if self.unit().holds_mutable_borrow(&param.ty) { param } else { on_entry }.clone()
        };
        let at_return: Vec<Expr> = params.iter().zip(&on_entry).map(at_return).collect();
        if self.is_public(self.id) {
            params.iter().for_each(|param| clauses.extend(self.invariants(param, false)));
            clauses.extend(self.invariants(&result, true));
        }
        clauses.extend(self.in_contracts(self.id, &at_return, |this| {
            let body: Rc<tree::Body> = this.body();
            this.name_params(&on_entry, true);
            this.frame_mut().values.extend(body.result.map(|local| (local, result.clone())));
            this.conjuncts(&body.ensures)
        }));
        self.refuse_moved_params(params, &clauses);
        clauses
    }

    /// A parameter that owns heap may be gone at the return, and with it the way to what it borrows.
    fn refuse_moved_params(&mut self, params: &[Expr], ensures: &Clauses) {
        for (param, var) in params.iter().zip(self.out.params.clone()) {
            if self.unit().owns_heap(&param.ty)
                && let Some((_, span)) = ensures.iter().find(|(condition, _)| condition.mentions(var))
            {
                let message = format!(
                    "`{}` owns a `Vec` and holds a `&mut`, so it may be gone at the return",
                    self.out.vars[var.0].name
                );
                self.at(*span, |this| {
                    this.error("moved-parameter", message, "take it by `&mut`, or pass the two apart")
                });
            }
        }
    }

    /// The invariants of the structs in `value`. Unless `all`, only of those behind a mutable borrow.
    fn invariants(&mut self, value: &Expr, all: bool) -> Clauses {
        if !self.has_invariant(&value.ty) {
            return Vec::new();
        }
        match &value.ty {
            Ty::Ref(Mutability::Shared, _) if !all => Vec::new(),
            Ty::Ref(..) => self.invariants(&value.pointee(), true),
            Ty::Cell(_) => Vec::new(),
            Ty::Array(..) | Ty::GenericArray(..) | Ty::Slice(_) | Ty::Vec(_) => {
                let var = self.temporary("i", self.usize());
                let binder = Binder { var, low: Some(Expr::int(0, self.usize())), high: Some(self.len(value)) };
                let each = self.invariants(&super::index(value, &self.var(var)), all).into_iter();
                each.map(|(body, pos)| (super::clause::quantifier(true, vec![binder.clone()], body), pos)).collect()
            }
            _ => self.record_invariants(value, all),
        }
    }

    /// Checks the invariants of a value here, where Rust's own code does not.
    pub(crate) fn require_invariants(&mut self, value: &Expr, describe: impl Fn(&mut CheckInfo)) {
        for (condition, clause) in if self.live { self.invariants(value, true) } else { Vec::new() } {
            let id = self.obligation(CheckKind::Assert, None);
            let info = &mut self.out.checks[id.0];
            (info.text, info.is_only_in_c) = (self.world.tokens.text(clause), true);
            describe(info);
            self.emit(StmtKind::Check(Check { id, condition }));
        }
    }

    /// A check that rests on what happened outside the call.
    pub(crate) fn require_of_others(&mut self, condition: Expr, message: &str) {
        let first = self.out.checks.len();
        self.require(CheckKind::Panic, condition, Some(message));
        self.out.checks[first..].iter_mut().for_each(|info| info.is_boundary = true);
    }

    /// The invariant of a type that contains itself is about its outermost value alone.
    fn record_invariants(&mut self, value: &Expr, all: bool) -> Clauses {
        let source = self.program.source_of(&value.ty).cloned();
        let variants = match value.ty {
            _ if source.as_ref().is_some_and(|own| self.program.object_behind(own).is_some()) => 0,
            Ty::Adt(id) => self.unit().adts[id.0].variants.len(),
            _ => 1,
        };
        let mut clauses = Vec::new();
        for variant in 0..variants {
            let other = if variants == 1 { Expr::bool(false) } else { super::is_variant(value, variant).negated() };
            for field in 0..self.unit().fields(&value.ty, variant).len() {
                let field = self.field(value, variant, field);
                let inner = if self.unit().leads_back(&value.ty, &field.ty) {
                    Vec::new()
                } else {
                    self.invariants(&field, all)
                };
                clauses.extend(inner.into_iter().map(|(condition, span)| (other.or(&condition), span)));
            }
        }
        let own = source.and_then(|own| {
            Some((own.adt().filter(|id| all && self.world.def(*id).item.is("invariant"))?, own.args.clone()))
        });
        if let Some(frame) = own.and_then(|(id, args)| self.new_frame(BodyId::Contract(id), args.into())) {
            clauses.extend(self.within(frame, |this| {
                this.name_params(std::slice::from_ref(value), false);
                this.conjuncts(&this.body().requires)
            }));
        }
        clauses
    }

    pub(crate) fn has_invariant(&self, ty: &Ty) -> bool {
        self.unit().reaches(ty, &|part| {
            matches!(part, Ty::Adt(_)) && self.program.def_of(part).is_some_and(|def| def.item.is("invariant"))
        })
    }
}
