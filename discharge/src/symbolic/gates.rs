//! The invariants of private fields: where they are assumed, and, while they are being established, where they are owed.
//! This is trusted.
//!
//! They are owed wherever a value can come into other hands: at a call of a gate, at the return, and at each point where
//! a panic would leave the caller with what it has lent.

use super::{Duty, Executor};
use crate::logic::Term;
use crate::survey::Feature;
use stipula_ir::{CheckId, CheckKind, KeptClause, MemoryOp, Stmt, StmtKind};

type Claims = Vec<((usize, usize), Term)>;

impl<'a> Executor<'a> {
    pub(super) fn is_establishing(&self) -> bool {
        self.context.candidates.is_some()
    }

    /// Reads clauses of the present frame's function.
    fn claims(&mut self, clauses: impl IntoIterator<Item = &'a KeptClause>) -> Claims {
        let candidates = self.context.candidates;
        let alive = clauses.into_iter().filter(|clause| candidates.is_none_or(|all| all.contains(&clause.invariant)));
        alive.map(|clause| (clause.invariant, self.term(&clause.condition))).collect()
    }

    /// The invariants of what the function that is being proven has borrowed.
    pub(super) fn lent_claims(&mut self) -> Claims {
        let inner = self.frames.split_off(1);
        let claims = self.claims(&self.function().kept.lent);
        self.frames.extend(inner);
        claims
    }

    fn assume_kept(&mut self, clauses: &'a [KeptClause]) -> Claims {
        let claims = if self.state.is_dead { Vec::new() } else { self.claims(clauses) };
        claims.iter().for_each(|(_, claim)| self.assume(*claim));
        claims
    }

    pub(super) fn enter_gate(&mut self) {
        let given = self.assume_kept(&self.function().kept.given);
        self.given.extend(given.into_iter().map(|(_, claim)| claim));
    }

    /// In the frame of a callee that has returned, or that has been made to forget what it changes.
    pub(super) fn assume_kept_by_callee(&mut self, has_returned: bool) {
        let kept = &self.function().kept;
        self.assume_kept(&kept.lent);
        if has_returned {
            self.assume_kept(&kept.result);
        }
    }

    fn owe_unless(&mut self, excuse: Term, mut claims: Claims) {
        claims.retain(|(_, claim)| !self.given.contains(claim) && self.terms.as_bool(*claim) != Some(true));
        if !claims.is_empty() && !self.state.is_dead {
            self.run.duties.push(Duty { path: self.state.path, excuse, claims });
        }
    }

    fn owe_kept(&mut self, clauses: &'a [KeptClause]) {
        let (claims, never) = (self.claims(clauses), self.terms.bool(false));
        self.owe_unless(never, claims);
    }

    /// In the frame of a callee, before it runs.
    pub(super) fn pass_to_gate(&mut self) {
        if self.is_establishing() && !self.state.is_dead {
            self.owe_kept(&self.function().kept.given);
        }
    }

    /// In the frame of a callee. Another unit's instance of it checks the written invariants of its generic arguments.
    pub(super) fn may_fail_in_an_instance(&mut self) {
        if self.function().annotations.may_owe_more {
            self.may_panic();
        }
    }

    pub(super) fn may_panic(&mut self) {
        let never = self.terms.bool(false);
        self.may_panic_unless(never);
    }

    pub(super) fn may_panic_unless(&mut self, excuse: Term) {
        if !self.is_establishing() || self.state.is_dead || self.terms.as_bool(excuse) == Some(true) {
            return;
        }
        let state = self.state.clone();
        self.forget_stored_loans();
        let claims = self.lent_claims();
        self.owe_unless(excuse, claims);
        self.state = state;
    }

    /// The message of a panic may hand any variable to a `Display` that we have not read.
    pub(super) fn may_show_variables(&mut self, check: CheckId, excuse: Term) {
        let function = self.function();
        if self.is_establishing() && matches!(function.checks[check.0].kind, CheckKind::Assert | CheckKind::Panic) {
            let in_scope =
                function.kept.shown.iter().filter(|(var, _)| self.state.cells.get(self.cell(*var)).is_some());
            let in_scope: Vec<&KeptClause> = in_scope.map(|(_, clause)| clause).collect();
            let claims = self.claims(in_scope);
            self.owe_unless(excuse, claims);
        }
    }

    /// At a return of the function that is being proven. Its caller may write through each borrow that it is given.
    pub(super) fn leave_gate(&mut self) {
        if !self.is_establishing() || self.frames.len() > 1 {
            return;
        }
        let (function, state) = (self.function(), self.state.clone());
        let values = function.params.iter().chain([&function.result]).map(|var| {
            let (ty, value) = (&function.vars[var.0].ty, self.state.cells[self.cell(*var)].clone());
            let shape = self.shape(ty);
            (ty.clone(), self.frozen(&value, &shape))
        });
        let values = values.collect();
        self.run.exits.push((self.state.path, values));
        self.owe_kept(&function.kept.result);
        self.may_panic();
        let shape = self.shape(function.return_type());
        if shape.holds_borrow() {
            let result = self.state.cells[self.cell(function.result)].clone();
            self.forget_through(&result, &shape, "lent", true);
            self.assume_kept(&function.kept.result);
            self.may_panic();
        }
        self.state = state;
    }

    /// The caller may also write through a borrow that has been stored behind one of its arguments.
    fn forget_stored_loans(&mut self) {
        let root = self.frames[0].function;
        if !self.context.survey.summary(root).has(Feature::Repointing) {
            return;
        }
        let inner = self.frames.split_off(1);
        for param in &self.function().params {
            let ty = &self.function().vars[param.0].ty;
            let (value, shape) = (self.state.cells[self.cell(*param)].clone(), self.shape(ty));
            self.forget_behind_borrows(&value, &shape);
        }
        self.frames.extend(inner);
    }

    /// A capacity that overflows panics, whereas Rust aborts when memory runs out.
    pub(super) fn may_overflow_capacity(&mut self, op: &MemoryOp) {
        use MemoryOp::*;
        let may_overflow = match op {
            Reserve(..) | PushRepeated(..) => true,
            // With 64 bits, no memory is large enough to hold half of the greatest capacity.
            Push(vec, _) | Extend(vec, _) => {
                self.unit.pointer_bits < 64 || vec.ty.element().is_none_or(|element| self.unit.min_size(element) == 0)
            }
            Swap(..) | Fill(..) | Copy(..) | Reverse(_) | Clone(..) | Truncate(..) => false,
        };
        if may_overflow {
            self.may_panic();
        }
    }

    /// After a statement that changes the state. A value whose drop is out of view may panic between any two of them.
    pub(super) fn may_panic_unseen(&mut self, after: Option<&Stmt>) {
        if self.is_establishing()
            && (self.context.survey.summary(self.frame().function).drops_unseen
                || after.is_some_and(|stmt| self.may_be_earlier_in_std(stmt)))
        {
            self.may_panic();
        }
    }

    /// The real `retain` and its like have changed a `Vec` already when a closure panics in them, whatever the order in our
    /// library. All the statements of an inlined library function stand at its call.
    fn may_be_earlier_in_std(&self, stmt: &Stmt) -> bool {
        let (function, mut found) = (self.function(), false);
        if stmt.targets().iter().any(|place| self.unit.owns_heap(&place.ty)) {
            function.visit(&mut |other| {
                if other.pos == stmt.pos && matches!(other.kind, StmtKind::Loop(_)) {
                    other.visit(&mut |inner| {
                        found |= matches!(inner.kind, StmtKind::Call { .. })
                            || inner.checks().iter().any(|check| !function.checks[check.0].is_given);
                    });
                }
            });
        }
        found
    }
}
