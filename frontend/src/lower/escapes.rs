//! A net under promotion and capture. rustc has accepted the source, so if a borrow of one of a function's own variables
//! leaves it, we have borrowed something else than Rust does. Such a function is refused.
//!
//! Only flows that are certain are followed: into variables and records, and not through calls or out of fields.

use super::Lowerer;
use super::order::address_inputs;
use rustc_hash::FxHashSet;
use stipula_ir::*;

struct Flows<'a> {
    unit: &'a Unit,
    function: &'a Function,
    /// The variables that are, or hold, a borrow of a variable.
    holders: FxHashSet<VarId>,
}

impl Lowerer<'_, '_> {
    pub(super) fn refuse_escapes(&mut self, body: &Block) {
        let mut stmts = Vec::new();
        body.iter().for_each(|stmt| stmt.visit(&mut |stmt| stmts.push(stmt)));
        let mut flows = Flows { unit: self.unit(), function: &self.out, holders: FxHashSet::default() };
        while stmts.iter().filter(|stmt| flows.follow(stmt)).count() > 0 {}
        if let Some(stmt) = stmts.into_iter().find(|stmt| flows.escapes(stmt)) {
            let message = "in C, a borrow in this value would outlive what it points to";
            let help = "name a borrowed constant as a `const`, or make a closure `move`";
            self.errors.push(Diagnostic::error("unsupported-expression", stmt.pos, message).help(help));
        }
    }
}

impl Flows<'_> {
    /// Tells whether the statement makes one more variable a holder.
    fn follow(&mut self, stmt: &Stmt) -> bool {
        let (var, value) = match &stmt.kind {
            StmtKind::Let(var, Some(value)) => (Some(*var), value),
            StmtKind::Assign(place, value) | StmtKind::Memory(MemoryOp::Push(place, value)) => (place.root(), value),
            _ => return false,
        };
        var.is_some_and(|var| self.is_held_by(value) && self.holders.insert(var))
    }

    fn escapes(&self, stmt: &Stmt) -> bool {
        let is_param = |input: &Expr| input.root().is_some_and(|var| self.function.params.contains(&var));
        let is_the_callers = |place: &Expr| {
            place.root().is_none() && address_inputs(place).first().is_some_and(|reference| is_param(reference))
        };
        match &stmt.kind {
            StmtKind::Return(value) => self.is_held_by(value),
            StmtKind::Assign(place, value) | StmtKind::Memory(MemoryOp::Push(place, value)) => {
                is_the_callers(place) && self.is_held_by(value)
            }
            _ => false,
        }
    }

    fn is_held_by(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Var(var) => self.holders.contains(var),
            ExprKind::Borrow(place) => self.is_on_the_stack(place),
            ExprKind::Record(_, parts) | ExprKind::Array(parts) => parts.iter().any(|part| self.is_held_by(part)),
            ExprKind::Repeat(part) => self.is_held_by(part),
            ExprKind::If(_, then, otherwise) => self.is_held_by(then) || self.is_held_by(otherwise),
            _ => false,
        }
    }

    fn is_on_the_stack(&self, place: &Expr) -> bool {
        match &place.kind {
            // Nothing is read through a borrow of what has no size, such as `&mut []`.
            ExprKind::Var(_) => self.unit.min_size(&place.ty) > 0,
            ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => {
                !matches!(base.ty, Ty::Vec(_)) && self.is_on_the_stack(base)
            }
            _ => false,
        }
    }
}
