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

/// As [`Stmt::exprs`].
pub(super) fn exprs_mut(stmt: &mut Stmt) -> Vec<&mut Expr> {
    use MemoryOp::*;
    match &mut stmt.kind {
        StmtKind::Let(_, value) => value.iter_mut().collect(),
        StmtKind::Assign(place, value) => vec![place, value],
        StmtKind::Check(Check { condition: value, .. }) | StmtKind::If(value, ..) | StmtKind::Return(value) => {
            vec![value]
        }
        StmtKind::Call { callee: Callee::Pointer(target, _), args, .. } => [target].into_iter().chain(args).collect(),
        StmtKind::Call { args, .. } => args.iter_mut().collect(),
        StmtKind::Memory(Reverse(a) | Clone(_, a)) => vec![a],
        StmtKind::Memory(
            Swap(a, b) | Fill(a, b) | Copy(a, b) | Reserve(a, b) | Push(a, b) | Extend(a, b) | Truncate(a, b),
        ) => vec![a, b],
        StmtKind::Memory(PushRepeated(a, b, c)) => vec![a, b, c],
        StmtKind::Cell(access) => match &mut **access {
            CellAccess { cell, op: CellOp::Load | CellOp::BorrowMut, .. } => vec![cell],
            CellAccess { cell, op: CellOp::Store(value) | CellOp::Swap(value) | CellOp::Update(_, value), .. } => {
                vec![cell, value]
            }
            CellAccess { cell, op: CellOp::CompareExchange { expected, new, .. }, .. } => vec![cell, expected, new],
        },
        StmtKind::Loop(repeat) => {
            let Loop { invariants, measure, head, .. } = &mut **repeat;
            let head = match head {
                LoopHead::While(_, condition) => vec![condition],
                LoopHead::Range(Range { low, high, step, .. }) => vec![low, high, step],
            };
            invariants
                .iter_mut()
                .map(|check| &mut check.condition)
                .chain(measure.iter_mut().map(|measure| &mut measure.value))
                .chain(head)
                .collect()
        }
        StmtKind::Block(..) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Unreachable => Vec::new(),
    }
}

fn blocks_mut(stmt: &mut Stmt) -> Vec<&mut Block> {
    match &mut stmt.kind {
        StmtKind::If(_, then, otherwise) => vec![then, otherwise],
        StmtKind::Block(_, block) => vec![block],
        StmtKind::Loop(repeat) => match &mut **repeat {
            Loop { head: LoopHead::While(before, _), body, .. } => vec![before, body],
            Loop { body, .. } => vec![body],
        },
        _ => Vec::new(),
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
