//! Chooses the routines that are compiled once for each set of vector instructions. That triples their code, so it is
//! for those with a loop that a compiler can be expected to vectorise.

use crate::abi::is_absent;
use crate::routine::{Routine, contains};
use stipula_ir::*;

/// A loop of at most this many rounds is unrolled, and counts as part of the one around it.
const UNROLLED: u32 = 8;
/// How deep calls are followed.
const CALL_DEPTH: usize = 4;

pub fn choose(unit: &Unit, routines: &mut [Routine]) {
    for nth in 0..routines.len() {
        // The macro writes the parameters and the result's type apart from the name.
        let Routine { params, result, vars, .. } = &routines[nth];
        let is_plain = params.iter().any(|param| !is_absent(unit, &vars[param.0].ty)) && result.pointee().is_none();
        let inlines = unit.functions[routines[nth].source.0].annotations.inline == Some(true);
        routines[nth].tuning.vectorised = is_plain
            && !inlines
            && contains(&routines[nth].body, &|kind| match kind {
                StmtKind::Loop(inner) => {
                    !is_short(inner) && is_straight(routines, &inner.body, CALL_DEPTH) && streams(inner)
                }
                _ => false,
            });
    }
}

fn is_short(inner: &Loop) -> bool {
    let LoopHead::Range(range) = &inner.head else { return false };
    range.low.as_int().zip(range.high.as_int()).is_some_and(|(low, high)| high - low <= UNROLLED.into())
}

/// Whether a block has no way out but its end, or in a callee its returns.
fn is_straight(routines: &[Routine], block: &[Stmt], depth: usize) -> bool {
    block.iter().all(|stmt| {
        let is_plain = match &stmt.kind {
            StmtKind::Let(..)
            | StmtKind::Assign(..)
            | StmtKind::If(..)
            | StmtKind::Continue(_)
            | StmtKind::Block(..) => true,
            StmtKind::Memory(op) => matches!(op, MemoryOp::Swap(..) | MemoryOp::Copy(..)),
            StmtKind::Return(_) => depth < CALL_DEPTH,
            StmtKind::Loop(inner) => is_short(inner),
            StmtKind::Call { callee, .. } => matches!(callee, Callee::Direct(_)),
            StmtKind::Check(_) | StmtKind::Break(_) | StmtKind::Unreachable => false,
        };
        let is_inlined =
            |callee: &Block| -> bool { depth > 0 && !callee.is_empty() && is_straight(routines, callee, depth - 1) };
        is_plain
            && stmt.blocks().into_iter().all(|inner| is_straight(routines, inner, depth))
            && super::calls_of(stmt).into_iter().all(|(callee, _)| is_inlined(&routines[callee.0].body))
    })
}

/// Whether a loop goes through memory in step with a counter, and looks nothing up by what it finds there.
fn streams(inner: &Loop) -> bool {
    let mut loaded = Vec::new();
    let (mut reads, mut looks_up) = (false, false);
    for stmt in &inner.body {
        stmt.visit(&mut |stmt| {
            let is_data = |expr: &Expr| -> bool {
                expr.any(&mut |node| matches!(node.kind, ExprKind::Index(..)) || loaded.contains(&node.kind))
            };
            for expr in stmt.exprs() {
                expr.visit(&mut |node| {
                    if let ExprKind::Index(_, at) | ExprKind::Window { start: at, .. } = &node.kind
                        && super::as_select(node).is_none()
                    {
                        reads = true;
                        looks_up |= is_data(at);
                    }
                });
            }
            match &stmt.kind {
                StmtKind::Let(var, Some(value)) if is_data(value) => loaded.push(ExprKind::Var(*var)),
                _ => {}
            }
        });
    }
    let counts = match &inner.head {
        LoopHead::Range(_) => true,
        LoopHead::While(before, test) => {
            let steps = |stmt: &Stmt| -> bool {
                matches!(&stmt.kind, StmtKind::Assign(place, value) if super::occurs(place, test)
                    && matches!(value.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..)))
            };
            let is_bound = matches!(test.kind, ExprKind::Compare(..))
                && !test.any(&mut |node| matches!(node.kind, ExprKind::Index(..)));
            before.is_empty() && is_bound && inner.body.iter().any(steps)
        }
    };
    counts && reads && !looks_up
}
