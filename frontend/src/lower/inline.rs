//! Lowers a callee's body in place of the call.

use super::Lowerer;
use super::drops::Holds;
use super::expr::Want;
use super::frame::Frame;
use crate::tree::{BodyId, ExprId, ExprKind as Source, Param};
use crate::types::{self, Head};
use std::mem;
use stipula_ir::*;

/// The most calls that may be inlined into one function, and the most that may lie around each other.
const MAX_INLINED: usize = 50_000;
const MAX_NESTED: usize = 400;

impl Lowerer<'_, '_> {
    pub(super) fn inline(
        &mut self,
        id: BodyId,
        args: Vec<types::Ty>,
        values: Vec<Expr>,
        is_unchecked: bool,
        ty: &Ty,
        want: Want,
    ) -> Expr {
        let runs_a_round = args.iter().any(|arg| arg.any(&mut |part| matches!(part.head, Head::Round(_))));
        let only_reads = !runs_a_round && !values.iter().any(|value| self.may_disturb(&value.ty));
        let Some(frame) = self.new_frame(id, args.into()) else { return self.nothing(ty) };
        let (body, outer) = (frame.body.clone(), self.frozen);
        self.frozen = if only_reads { self.out.vars.len() } else { outer };
        let value = body.value.map_or_else(Expr::unit, |value| {
            self.run(
                Frame { is_unchecked, has_own_old: !frame.is_library, ..frame },
                &body.params,
                values,
                value,
                ty,
                want,
            )
        });
        self.frozen = outer;
        value
    }

    /// Lowers the body of a function or a closure, with these values for its parameters.
    pub(super) fn run(
        &mut self,
        frame: Frame,
        params: &[Param],
        values: Vec<Expr>,
        value: ExprId,
        ty: &Ty,
        want: Want,
    ) -> Expr {
        self.inlinings += 1;
        if self.inlinings > MAX_INLINED || self.frames.len() > MAX_NESTED {
            let message = format!(
                "this function has more calls of closures and of the library than the limit of {MAX_INLINED}, or nests more than {MAX_NESTED}"
            );
            self.checked::<()>(Err(self.world.fail(
                "limit",
                self.context.site,
                message,
                "move a part of it into a function of its own",
            )));
            return self.nothing(ty);
        }
        let is_clause = frame.body[value].in_clause;
        let was_in_code = self.is_in_code;
        self.is_in_code = if frame.is_library { was_in_code } else { !is_clause };
        let lower = |this: &mut Self| this.within(frame, |this| this.enter_body(params, values, value, ty, want));
        let value = match (is_clause, self.in_clause()) {
            (true, false) => self.guarded(lower),
            (false, true) => self.as_expression(ty, lower),
            _ => lower(self),
        };
        self.is_in_code = was_in_code;
        value
    }

    fn enter_body(&mut self, params: &[Param], values: Vec<Expr>, value: ExprId, ty: &Ty, want: Want) -> Expr {
        // Where the call's value is returned, its own `return`s can do that.
        let want = if want == Want::Return && !self.is_pure() { want } else { Want::Value };
        self.leavable(ty, |this, label| {
            this.frame_mut().returns = (want != Want::Return).then_some(label);
            this.owning(Holds::Both, |this| {
                values.iter().for_each(|value| this.refuse_drop_in_clause(&value.ty));
                this.keep_for_old(&values);
                params.iter().zip(values).for_each(|(param, value)| this.bind_param(*param, value));
                let value = this.flow(value, want);
                this.convert(value, ty)
            })
        })
    }

    /// Notes the arguments of an inlined function as they are now. A closure's `old` is that of the function around it.
    fn keep_for_old(&mut self, values: &[Expr]) {
        let body = self.body();
        let has_old = || body.exprs.iter().any(|expr| matches!(expr.kind, Source::Old(_)));
        if self.frame().has_own_old && has_old() {
            let kept: Vec<Expr> = values.iter().map(|value| self.snapshot(value)).collect();
            self.name_params(&kept, true);
        }
    }

    /// A value that later writes leave alone, even those through its mutable borrows. In a clause, a shared borrow is one.
    fn snapshot(&mut self, value: &Expr) -> Expr {
        if !self.unit().holds_mutable_borrow(&value.ty) {
            self.store("old", value.borrow(Mutability::Shared)).pointee()
        } else if value.ty.pointee().is_some() {
            self.snapshot(&value.pointee()).borrow(Mutability::Mutable)
        } else if let Some(count) = self.struct_fields(&value.ty) {
            let fields: Vec<Expr> = (0..count).map(|nth| self.field(value, 0, nth)).collect();
            super::record(&value.ty, 0, fields.iter().map(|field| self.snapshot(field)).collect::<Vec<_>>())
        } else {
            let message = "a clause cannot call a function that has `old`, and a `&mut` in an enum or a sequence";
            self.error("impure-clause", message, "keep the values that it needs in variables, in place of `old`");
            value.clone()
        }
    }

    /// Lowers statements where a clause wants a value.
    pub(super) fn as_expression(&mut self, ty: &Ty, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let outer = (
            self.guards.take(),
            mem::take(&mut self.block),
            mem::replace(&mut self.live, true),
            mem::replace(&mut self.is_for_clause, true),
        );
        let checks = self.out.checks.len();
        self.statement(|this| {
            let value = lower(this);
            this.emit(StmtKind::Return(value));
        });
        let block = mem::take(&mut self.block);
        (self.guards, self.block, self.live, self.is_for_clause) = outer;
        self.out.checks.truncate(checks);
        self.sites.truncate(checks);
        let Some(mut value) = self.expression_of(&block, ty).filter(|_| !self.has_failed()) else {
            self.refuse_effect();
            return self.nothing(ty);
        };
        loop {
            let (prefix, rest) = match &value.kind {
                ExprKind::Guard(guard, rest) => (super::builder::Prefix::Guard(guard.clone()), rest.clone()),
                ExprKind::Let(var, bound, rest) => (super::builder::Prefix::Let(*var, bound.clone()), rest.clone()),
                _ => return value,
            };
            self.guards.iter_mut().for_each(|prefixes| prefixes.push(prefix.clone()));
            value = rest;
        }
    }

    pub(super) fn return_value(&mut self, value: Option<ExprId>) {
        match (self.frame().returns, value) {
            (Some(label), value) => self.break_with(label, value),
            (None, Some(value)) if !self.out.return_type().is_unit() => _ = self.flow(value, Want::Return),
            (None, value) => {
                value.into_iter().for_each(|value| _ = self.flow(value, Want::Discard));
                self.leave_function(Expr::unit());
            }
        }
    }

    /// Returns from the innermost function or closure of the source.
    pub(super) fn leave_frame(&mut self, value: Expr) {
        match self.frame().returns {
            Some(label) => self.leave(label, value),
            None => self.leave_function(value),
        }
    }

    pub(super) fn leave_function(&mut self, value: Expr) {
        let value = if self.owners.is_empty() || value.ty.is_unit() || !self.live {
            value
        } else {
            self.store("returned", value)
        };
        self.drop_down_to(0);
        self.emit(StmtKind::Return(value));
    }
}
