//! Puts a variable's value in its place, gives a copy and its original one variable, and drops what nothing reads.

use super::super::Lowerer;
use super::super::order::{address_inputs, is_small, loads};
use super::substitute;
use super::uses::Uses;
use stipula_ir::*;

struct Pass {
    uses: Uses,
    values: Vec<Option<Expr>>,
    has_changed: bool,
}

/// Whether reading a value again costs no more than reading a variable, as a rule.
fn is_free(value: &Expr) -> bool {
    use BinaryOp::{Add, Sub};
    match &value.kind {
        ExprKind::Bool(_)
        | ExprKind::Int(..)
        | ExprKind::Float(_)
        | ExprKind::Bytes(_)
        | ExprKind::Var(_)
        | ExprKind::Const(_)
        | ExprKind::FnPtr(_) => true,
        ExprKind::Borrow(place) => {
            !value.exceeds(24)
                && address_inputs(place).into_iter().all(|input| !loads(input) || input.ty.pointee().is_some())
        }
        ExprKind::Len(_) => !loads(value) && !value.exceeds(8),
        ExprKind::Binary(Add | Sub, Overflow::Never, left, right) => {
            is_free(left) && right.as_int().is_some() && !value.exceeds(6)
        }
        ExprKind::Record(_, parts) => parts.is_empty(),
        _ => false,
    }
}

impl Lowerer<'_, '_> {
    /// Tells whether it changed anything.
    pub(super) fn forward_copies(&mut self, block: &mut Block) -> bool {
        let mut pass =
            Pass { uses: Uses::find(self, block), values: vec![None; self.out.vars.len()], has_changed: false };
        self.forward_in(block, &mut pass);
        pass.has_changed
    }

    fn forward_in(&mut self, block: &mut Block, pass: &mut Pass) {
        block.retain_mut(|stmt| {
            blocks_mut(stmt).into_iter().for_each(|inner| self.forward_in(inner, pass));
            substitute(stmt, &pass.values);
            let is_gone = match &stmt.kind {
                StmtKind::Let(var, _) if self.is_unused(*var, pass) => true,
                StmtKind::Assign(place, _) => place.root().is_some_and(|var| self.is_unused(var, pass)),
                StmtKind::Let(var, Some(value)) => self.forward(*var, value, pass) || self.merge(*var, value, pass),
                _ => false,
            };
            pass.has_changed |= is_gone;
            !is_gone
        });
    }

    fn is_unused(&self, var: VarId, pass: &Pass) -> bool {
        let (own, ty) = (&pass.uses.of[var.0], &self.out.vars[var.0].ty);
        own.reads == 0 && own.declared.is_some() && self.inlined[var.0] && !self.is_owning(ty)
    }

    fn forward(&mut self, var: VarId, value: &Expr, pass: &mut Pass) -> bool {
        let own = pass.uses.of[var.0].clone();
        let is_cheap = match self.is_owning(&value.ty) {
            true => value.root().is_some() && address_inputs(value).is_empty() && !self.may_have_effects(&value.ty),
            false => !own.is_borrowed && (is_free(value) || own.reads == 1 && !own.is_in_a_loop && is_small(value)),
        };
        // What is borrowed may be read after its last mention.
        let last = if own.is_borrowed { usize::MAX } else { own.last };
        let is_forwarded = self.inlined[var.0]
            && !own.is_changed
            && is_cheap
            && own.declared.is_some_and(|at| pass.uses.is_steady(self, value, at, last));
        if is_forwarded {
            self.stand_in(var, value, pass);
        }
        is_forwarded
    }

    /// From here on, each mention of `var` is one of the variables in `value`.
    fn stand_in(&mut self, var: VarId, value: &Expr, pass: &mut Pass) {
        let own = pass.uses.of[var.0].clone();
        value.visit(&mut |node| {
            let ExprKind::Var(other) = node.kind else { return };
            let other = &mut pass.uses.of[other.0];
            (other.reads, other.last, other.is_in_a_loop) =
                (other.reads + own.reads, other.last.max(own.last), other.is_in_a_loop || own.is_in_a_loop);
        });
        if let Some(whole) = value.root().map(|root| &mut pass.uses.of[root.0]) {
            (whole.is_borrowed, whole.is_changed) =
                (whole.is_borrowed || own.is_borrowed, whole.is_changed || own.is_changed);
            whole.writes.extend(own.writes);
            whole.writes.sort_unstable();
        }
        pass.values[var.0] = Some(value.clone());
    }

    /// A copy can be its original if neither changes while it is used, or if that is never used again. The author's name
    /// stays.
    fn merge(&mut self, var: VarId, value: &Expr, pass: &mut Pass) -> bool {
        let ExprKind::Var(original) = value.kind else { return false };
        let (own, other) = (&pass.uses.of[var.0], &pass.uses.of[original.0]);
        let is_steady = |at: usize| !own.is_borrowed && pass.uses.is_steady(self, value, at, own.last);
        let is_constant =
            !own.is_changed && (!other.is_changed || own.declared.is_some_and(is_steady)) && !self.is_owning(&value.ty);
        let is_handed_over = other.declared.is_some()
            && Some(other.last) == own.declared
            && !other.is_borrowed
            && other.writes.last().is_none_or(|at| *at <= other.last);
        if !self.inlined[original.0] || !is_constant && !is_handed_over || self.may_have_effects(&value.ty) {
            return false;
        }
        if !self.inlined[var.0] {
            (self.out.vars[original.0], self.inlined[original.0]) = (self.out.vars[var.0].clone(), false);
        }
        self.stand_in(var, value, pass);
        true
    }
}
