//! To reverse a window and then all of it but its first element moves each element up by one, and the last to the front.
//! In the other order they move down. The library inserts and removes in that way, and here it becomes one `memmove`.

use super::memory::pinned;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{element, element_type, len, window};
use crate::linear::Linear;
use std::collections::BTreeMap;

pub fn join(unit: &Unit, routine: &mut Routine) {
    if contains(&routine.body, &|kind| matches!(kind, StmtKind::Memory(MemoryOp::Reverse(_)))) {
        let body = std::mem::take(&mut routine.body);
        routine.body = block(&mut Builder::new(unit, routine), body);
    }
}

fn block(builder: &mut Builder, stmts: Block) -> Block {
    // Of the last statements, which only declare numbers and reverse: the numbers, and where the last reversal stands.
    let (mut numbers, mut earlier) = (BTreeMap::new(), None);
    builder.block(|builder| {
        for mut stmt in stmts {
            stmt.kind.blocks_mut().into_iter().for_each(|inner| *inner = block(builder, std::mem::take(inner)));
            builder.pos = stmt.pos;
            let spelled = |expr: &Expr| expr.replaced(&mut |node| numbers.get(&node.as_var()?).cloned());
            match &stmt.kind {
                StmtKind::Let(var, Some(value)) if value.ty.is_integer() && reads_no_item(value) => {
                    numbers.insert(*var, spelled(value));
                }
                StmtKind::Memory(MemoryOp::Reverse(second)) if reads_no_item(second) => {
                    if let Some((at, first)) = earlier.take()
                        && let Some(is_up) = moves_up(&spelled(&first), &spelled(second))
                    {
                        builder.out.remove(at);
                        rotate(builder, if is_up { &first } else { second }, is_up);
                        continue;
                    }
                    earlier = Some((builder.out.len(), second.clone()));
                }
                _ => (numbers, earlier) = (BTreeMap::new(), None),
            }
            builder.out.push(stmt);
        }
    })
}

/// Whether it has one value before and after a reversal.
fn reads_no_item(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(expr.kind, Int(..) | Var(_) | Binary(..) | Cast(..) | Len(_) | Field { .. } | Deref(_) | Window { .. })
        && expr.operands().into_iter().all(reads_no_item)
}

/// `None` unless the two windows differ by their first element alone.
fn moves_up(first: &Expr, second: &Expr) -> Option<bool> {
    let gap = |nth: usize| Linear::of(second.operands()[nth]).distance(&Linear::of(first.operands()[nth]));
    let are_windows = [first, second].iter().all(|place| matches!(place.kind, ExprKind::Window { .. }));
    (are_windows && first.whole() == second.whole()).then_some(())?;
    match (gap(1)?, gap(2)?) {
        (1, -1) => Some(true),
        (-1, 1) => Some(false),
        _ => None,
    }
}

/// The window is not empty.
fn rotate(builder: &mut Builder, all: &Expr, is_up: bool) {
    let (unit, item) = (builder.unit, element_type(&all.ty));
    if is_absent(unit, item) {
        return;
    }
    let (all, zero, one) = (pinned(builder, all), builder.size(0), builder.size(1));
    let last = len(unit, &all).apply(BinaryOp::Sub, &one);
    let [leaves, enters, from, to] = if is_up { [&last, &zero, &zero, &one] } else { [&zero, &last, &one, &zero] };
    let bind = if unit.owns_heap(item) { Builder::bind_view } else { Builder::bind };
    let moved = bind(builder, "moved", element(&all, leaves));
    builder.push(StmtKind::Memory(MemoryOp::Copy(window(&all, to, &last), window(&all, from, &last))));
    // What lies there now has a twin, and an assignment would free it.
    match unit.owns_heap(item) {
        true => builder.push(StmtKind::Memory(MemoryOp::Swap(element(&all, enters), moved))),
        false => builder.assign(&element(&all, enters), moved),
    }
}
