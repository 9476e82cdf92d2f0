//! How a routine uses each of its variables.

use crate::code::*;
use crate::exprs::holds_cell;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Default)]
pub struct Use {
    /// Every mention but as the whole target of an assignment.
    pub reads: usize,
    pub assignments: usize,
    /// It, or a part of it, is assigned or mutably borrowed after its declaration. A move does not count.
    pub changes: bool,
    pub is_borrowed: bool,
    pub is_mutably_borrowed: bool,
    has_cell: bool,
}

#[derive(Clone)]
pub struct Usage(Vec<Use>);

impl Index<VarId> for Usage {
    type Output = Use;

    /// Of a variable that is newer than the count, it assumes the worst.
    fn index(&self, var: VarId) -> &Use {
        self.0.get(var.0).unwrap_or(&Use {
            reads: 2,
            assignments: 1,
            changes: true,
            is_borrowed: true,
            is_mutably_borrowed: true,
            has_cell: true,
        })
    }
}

impl IndexMut<VarId> for Usage {
    fn index_mut(&mut self, var: VarId) -> &mut Use {
        &mut self.0[var.0]
    }
}

impl Usage {
    pub fn of(unit: &Unit, routine: &Routine) -> Usage {
        Usage::within(unit, routine, &routine.body)
    }

    /// How some statements alone use them.
    pub fn within(unit: &Unit, routine: &Routine, block: &[Stmt]) -> Usage {
        let mut usage = Usage(Vec::new());
        usage.add_new(unit, routine, block);
        usage
    }

    /// Counts more statements, which may have variables that are newer than the count.
    pub fn add_new(&mut self, unit: &Unit, routine: &Routine, block: &[Stmt]) {
        // A cell changes behind a shared borrow too.
        let unused = |var: &Var| Use { has_cell: holds_cell(unit, &var.ty), ..Use::default() };
        self.0.extend(routine.vars[self.0.len()..].iter().map(unused).collect::<Vec<_>>());
        visit(block, &mut |stmt| {
            stmt.exprs().into_iter().for_each(|expr| self.add(expr));
            stmt.kind.targets().into_iter().filter_map(Expr::root).for_each(|var| self[var].changes = true);
            if let StmtKind::Assign(place, _) = &stmt.kind
                && let ExprKind::Var(var) = place.kind
            {
                self[var].reads -= 1;
                self[var].assignments += 1;
            }
        });
    }

    /// Counts one more evaluation of an expression.
    pub fn add(&mut self, expr: &Expr) {
        expr.visit(&mut |node| match &node.kind {
            ExprKind::Var(var) => self[*var].reads += 1,
            ExprKind::Borrow(place) => {
                if let Some(var) = place.root() {
                    let is_mutable = self[var].has_cell || matches!(node.ty, Ty::Ref(Mutability::Mutable, _));
                    self[var].is_borrowed = true;
                    self[var].is_mutably_borrowed |= is_mutable;
                    self[var].changes |= is_mutable;
                }
            }
            _ => {}
        });
    }
}
