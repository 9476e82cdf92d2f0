//! The parts of a statement, to be changed in place.

use crate::*;

/// As [`Stmt::exprs`].
pub fn exprs_mut(stmt: &mut Stmt) -> Vec<&mut Expr> {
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

/// As [`Stmt::blocks`].
pub fn blocks_mut(stmt: &mut Stmt) -> Vec<&mut Block> {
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
