//! Takes away what inlining leaves behind, so that a chain of adapters reads, and is proven, as the plain loop would be.
//!
//! It touches only the variables that inlining made, and those that hold a closure, a range or an iterator.

mod copies;
pub mod flags;
mod jumps;
mod structs;
mod uses;

use super::{Lowerer, fold};
use stipula_ir::*;

/// Each round can open the way for another, by taking away a borrow.
const MAX_ROUNDS: usize = 12;

impl Lowerer<'_, '_> {
    pub(super) fn simplify(&mut self, block: &mut Block) {
        for _ in 0..MAX_ROUNDS {
            jumps::straighten(block);
            if !(self.split_structs(block) | self.forward_copies(block)) {
                return;
            }
        }
        jumps::straighten(block);
    }
}

/// Adds the statement that `more` gives, if any, after each one at any depth.
pub fn after_each(block: &mut Block, more: &mut dyn FnMut(&Stmt) -> Option<StmtKind>) {
    for mut stmt in std::mem::take(block) {
        blocks_mut(&mut stmt).into_iter().for_each(|inner| after_each(inner, more));
        let added = more(&stmt).map(|kind| Stmt { kind, pos: stmt.pos });
        block.extend([stmt].into_iter().chain(added));
    }
}

/// Puts values in place of variables, in a statement's own expressions.
fn substitute(stmt: &mut Stmt, values: &[Option<Expr>]) {
    let value = |var: VarId| values.get(var.0).cloned().flatten();
    for expr in exprs_mut(stmt) {
        if expr.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if value(var).is_some())) {
            *expr = fold::substituted(expr, &mut |var| value(var));
        }
    }
}
