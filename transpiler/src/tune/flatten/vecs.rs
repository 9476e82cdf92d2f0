//! Writes out a push as a test for room, a store and a new length, so that later passes see each.

use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{element, element_type, len, whole, window};
use crate::tune::analysis::fold;

pub fn expand_pushes(unit: &Unit, routine: &mut Routine) {
    // An index could read the length, which changes midway.
    let is_plain = |vec: &Expr| {
        let item = element_type(&vec.ty);
        let is_indexed = vec.any(&mut |node| matches!(&node.kind, ExprKind::Index(_, at) if !at.operands().is_empty()));
        !unit.owns_heap(item) && !is_absent(unit, item) && !is_indexed
    };
    Builder::new(unit, routine).expand(&mut |builder, kind| match &kind {
        StmtKind::Memory(MemoryOp::Push(vec, item)) if is_plain(vec) => {
            let item = if item.as_int().is_some() { item.clone() } else { builder.bind("item", item.clone()) };
            append(builder, vec, &builder.size(1), &|end| StmtKind::Assign(element(vec, end), item.clone()));
        }
        StmtKind::Memory(MemoryOp::Extend(vec, items)) if is_plain(vec) => {
            let items = if items.is_place() { items.clone() } else { held(builder, items) };
            let items = whole(unit, &items, Ty::Slice(element_type(&items.ty).clone().into()));
            let items = builder.bind("items", items.borrow(Mutability::Shared)).pointee();
            let count = fold(unit, &len(unit, &items));
            append(builder, vec, &count, &|end| {
                StmtKind::Memory(MemoryOp::Copy(window(vec, end, &count), items.clone()))
            });
        }
        StmtKind::Memory(MemoryOp::Truncate(vec, kept)) if is_plain(vec) => {
            builder.assign(&len(unit, vec), kept.clone())
        }
        _ => builder.push(kind),
    });
}

/// A place that holds an array, or a part of one, that was written on the spot.
fn held(builder: &mut Builder, items: &Expr) -> Expr {
    match items.whole() {
        Some(whole) if matches!(items.kind, ExprKind::Window { .. }) => {
            items.map(&mut |operand| if operand == whole { held(builder, whole) } else { operand.clone() })
        }
        _ => builder.bind("listed", items.clone()),
    }
}

fn append(builder: &mut Builder, vec: &Expr, count: &Expr, store: &dyn Fn(&Expr) -> StmtKind) {
    let end = len(builder.unit, vec);
    let capacity = end.with(ExprKind::Capacity(vec.clone()));
    let is_full = match count.is(1) {
        true => end.compare(CompareOp::Ge, &capacity),
        false => count.compare(CompareOp::Gt, &capacity.apply(BinaryOp::Sub, &end)),
    };
    builder.when(is_full, |builder| builder.push(StmtKind::Memory(MemoryOp::Reserve(vec.clone(), count.clone()))));
    builder.push(store(&end));
    builder.assign(&end, end.apply(BinaryOp::Add, count));
}
