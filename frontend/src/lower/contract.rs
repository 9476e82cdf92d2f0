//! A function as a whole: its parameters, its contract with the struct invariants that belong to it, and its body.

use super::Lowerer;
use super::builder::Frame;
use crate::typed::{self, LocalId};
use std::mem;
use stipula_ir::*;

/// Conditions in the clause language, each with the source of its clause.
pub(super) type Clauses = Vec<(Expr, Pos)>;

impl<'a> Lowerer<'a> {
    pub(super) fn function(&mut self, source: &'a typed::Function) {
        self.out.params = source.params.iter().map(|&param| self.variable(param)).collect();
        self.out.result = self.variable(source.result);
        self.out.has_measure = source.decreases.is_some();
        let params: Vec<Expr> = self.out.params.iter().map(|&param| self.var(param)).collect();
        for (&local, &var) in source.params.iter().zip(&self.out.params) {
            let ty = &self.out.vars[var.0].ty;
            let changes = self.mutable[var.0] || self.unit.owns_heap(ty) || self.unit.holds_mutable_borrow(ty);
            let on_entry =
                if changes && !source.spec { Expr::new(ExprKind::Old(var), ty.clone()) } else { self.var(var) };
            self.frame.on_entry.insert(local, on_entry);
        }
        let requires = self.preconditions(source, &params);
        self.out.requires = self.checks(CheckKind::Requires, requires);
        match &source.body {
            Some(body) if source.spec => self.out.body = self.spec(body),
            Some(body) => self.out.body = Body::Code(self.code(body)),
            None => {}
        }
        let ensures = self.postconditions(&params);
        self.out.ensures = self.checks(CheckKind::Ensures, ensures);
    }

    pub(super) fn checks(&mut self, kind: CheckKind, clauses: Clauses) -> Vec<Check> {
        let check =
            |(condition, pos): (Expr, Pos)| Check { id: self.at(pos, |this| this.obligation(kind, None)), condition };
        clauses.into_iter().map(check).collect()
    }

    fn code(&mut self, body: &typed::Expr) -> Block {
        for (&local, param) in self.source.params.iter().zip(self.out.params.clone()) {
            let value = self.var(param);
            if self.mutable[param.0] && self.unit.holds_mutable_borrow(&value.ty) {
                self.mutable[param.0] = false;
                self.bind_local(local, value);
            }
        }
        self.require_measure();
        self.statement(|this| this.return_value(body));
        mem::take(&mut self.block)
    }

    fn spec(&mut self, body: &typed::Expr) -> Body {
        let value = self.guarded(|this| {
            let value = this.value(body);
            this.convert(value, &this.out.return_type().clone())
        });
        Body::Spec { termination: self.spec_termination(&value), value }
    }

    /// Runs `lower` with `callee`'s parameters standing for `args`.
    pub(super) fn instantiate<T>(
        &mut self,
        callee: &'a typed::Function,
        args: &[Expr],
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.within(Frame::new(&callee.locals, callee.params.iter().copied().zip(args.iter().cloned())), lower)
    }

    /// What a function asks of these arguments.
    pub(super) fn preconditions(&mut self, callee: &'a typed::Function, args: &[Expr]) -> Clauses {
        let mut clauses = Vec::new();
        if callee.public && !callee.spec {
            args.iter().for_each(|arg| clauses.extend(self.invariants(arg, true)));
        }
        clauses.extend(self.instantiate(callee, args, |this| this.conjuncts(&callee.requires)));
        clauses
    }

    fn postconditions(&mut self, params: &[Expr]) -> Clauses {
        let source = self.source;
        let result = self.var(self.out.result);
        let mut frame = Frame::new(&source.locals, [(source.result, result.clone())]);
        frame.on_entry = self.frame.on_entry.clone();
        for (local, param) in source.params.iter().zip(params) {
            let at_return = if self.unit.holds_mutable_borrow(&param.ty) { param } else { &frame.on_entry[local] };
            frame.values.insert(*local, at_return.clone());
        }
        let mut clauses = Vec::new();
        if source.public && !source.spec {
            params.iter().for_each(|param| clauses.extend(self.invariants(param, false)));
            clauses.extend(self.invariants(&result, true));
        }
        clauses.extend(self.within(frame, |this| this.conjuncts(&source.ensures)));
        self.refuse_moved_params(params, &clauses);
        clauses
    }

    /// A parameter that owns heap may be gone at the return, and with it the way to what it borrows.
    fn refuse_moved_params(&mut self, params: &[Expr], ensures: &Clauses) {
        for (param, var) in params.iter().zip(self.out.params.clone()) {
            if self.unit.owns_heap(&param.ty)
                && let Some((_, pos)) = ensures.iter().find(|(condition, _)| condition.mentions(var))
            {
                let message = format!(
                    "`{}` owns a `Vec` and holds a `&mut`, so it may be gone at the return",
                    self.out.vars[var.0].name
                );
                self.at(*pos, |this| {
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
            Ty::Array(..) | Ty::Slice(_) | Ty::Vec(_) => {
                let var = self.temporary("i", self.usize());
                let binder = Binder { var, low: Some(Expr::int(0, self.usize())), high: Some(self.len(value)) };
                let each = self.invariants(&super::index(value, &self.var(var)), all).into_iter();
                each.map(|(body, pos)| (super::clause::quantifier(true, vec![binder.clone()], body), pos)).collect()
            }
            _ => self.record_invariants(value, all),
        }
    }

    fn record_invariants(&mut self, value: &Expr, all: bool) -> Clauses {
        let id = if let Ty::Adt(id) = value.ty { Some(id) } else { None };
        let variants = id.map_or(1, |id| self.unit.adts[id.0].variants.len());
        let mut clauses = Vec::new();
        for variant in 0..variants {
            let other = if variants == 1 { Expr::bool(false) } else { super::is_variant(value, variant).negated() };
            for field in 0..self.unit.fields(&value.ty, variant).len() {
                let inner = self.invariants(&self.field(value, variant, field), all);
                clauses.extend(inner.into_iter().map(|(condition, pos)| (other.or(&condition), pos)));
            }
        }
        if let Some(own) = id.and_then(|id| self.typed.invariants.get(&id)).filter(|_| all) {
            let frame = Frame::new(&own.locals, [(LocalId(0), value.clone())]);
            clauses.extend(self.within(frame, |this| this.conjuncts(&own.clauses)));
        }
        clauses
    }

    fn has_invariant(&self, ty: &Ty) -> bool {
        !self.typed.invariants.is_empty()
            && self.unit.reaches(ty, &|part| matches!(part, Ty::Adt(id) if self.typed.invariants.contains_key(id)))
    }
}
