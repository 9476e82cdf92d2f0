//! How a routine uses each of its variables.

use crate::exprs::root;
use crate::routine::Routine;
use std::ops::{Index, IndexMut};
use stipula_ir::*;

#[derive(Clone, Copy, Default)]
pub struct Use {
    /// Every mention but as the whole target of an assignment.
    pub reads: usize,
    pub assignments: usize,
    /// It, or a part of it, is assigned or mutably borrowed after its declaration. A move does not count.
    pub changes: bool,
    pub is_borrowed: bool,
    pub is_mutably_borrowed: bool,
}

pub struct Usage(Vec<Use>);

impl Index<VarId> for Usage {
    type Output = Use;

    fn index(&self, var: VarId) -> &Use {
        &self.0[var.0]
    }
}

impl IndexMut<VarId> for Usage {
    fn index_mut(&mut self, var: VarId) -> &mut Use {
        &mut self.0[var.0]
    }
}

impl Usage {
    pub fn of(routine: &Routine) -> Usage {
        let mut usage = Usage(vec![Use::default(); routine.vars.len()]);
        routine.visit(&mut |stmt| {
            stmt.exprs().into_iter().for_each(|expr| usage.add(expr));
            targets(&stmt.kind).into_iter().filter_map(root).for_each(|var| usage[var].changes = true);
            if let StmtKind::Assign(place, _) = &stmt.kind
                && let ExprKind::Var(var) = place.kind
            {
                usage[var].reads -= 1;
                usage[var].assignments += 1;
            }
        });
        usage
    }

    /// Counts one more evaluation of an expression.
    pub fn add(&mut self, expr: &Expr) {
        expr.visit(&mut |node| match &node.kind {
            ExprKind::Var(var) => self[*var].reads += 1,
            ExprKind::Borrow(place) => {
                if let Some(var) = root(place) {
                    let is_mutable = matches!(node.ty, Ty::Ref(Mutability::Mutable, _));
                    self[var].is_borrowed = true;
                    self[var].is_mutably_borrowed |= is_mutable;
                    self[var].changes |= is_mutable;
                }
            }
            _ => {}
        });
    }
}

/// The places that a statement itself stores to.
pub fn targets(kind: &StmtKind) -> Vec<&Expr> {
    match kind {
        StmtKind::Assign(place, _) => vec![place],
        StmtKind::Memory(op) => op.targets(),
        _ => Vec::new(),
    }
}
