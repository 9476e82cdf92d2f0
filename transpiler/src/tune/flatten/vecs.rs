//! Writes out a push as a test for room, a store and a new length, so that later passes see each.

use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{element, element_type, len, whole, window};
use crate::tune::analysis::{declared_in, fold, has_node, jumps_out};

/// A push to a full `Vec` makes room for at least so many elements, as `stipula_heap.h` does, unless they are bytes or large.
const LEAST_ROOM: u64 = 4;
const LEAST_BYTES: u64 = 16;
const LARGE_BYTES: u64 = 256;
/// The most bytes of room that it makes for the pushes that are to follow.
const MOST_BYTES: u64 = 1 << 20;

pub fn expand_pushes(unit: &Unit, routine: &mut Routine) {
    let body = std::mem::take(&mut routine.body);
    routine.body = block(&mut Builder::new(unit, routine), body, &[]);
}

/// Each `Vec` in `coming` gets about so many more pushes in this block.
fn block(builder: &mut Builder, stmts: Block, coming: &[(Expr, Expr)]) -> Block {
    builder.block(|builder| {
        for mut stmt in stmts {
            let inner_coming = pushes_to_come(builder.unit, &stmt);
            for inner in stmt.kind.blocks_mut() {
                *inner = block(builder, std::mem::take(inner), &inner_coming);
            }
            builder.pos = stmt.pos;
            expand(builder, stmt.kind, coming);
        }
    })
}

/// The `Vec`s to which each round of a counted loop pushes, and does nothing else, with the rounds that are left.
fn pushes_to_come(unit: &Unit, stmt: &Stmt) -> Vec<(Expr, Expr)> {
    let StmtKind::Loop(repeat) = &stmt.kind else { return Vec::new() };
    let (LoopHead::Range(range), body) = (&repeat.head, &repeat.body) else { return Vec::new() };
    if !range.step.is(1) || range.low.ty.int().is_none_or(|int| int.bits > 64) || jumps_out(body) {
        return Vec::new();
    }
    let [low, high, now] = [&range.low, &range.high, &range.low.with(ExprKind::Var(range.var))]
        .map(|value| value.cast(&Ty::Int(unit.usize())));
    let (from, to) = if range.reverse { (low, now) } else { (now, high) };
    let left = to.binary(BinaryOp::Sub, Overflow::Wrap, &from);
    let left = left.binary(BinaryOp::Add, Overflow::Wrap, &left.number(u8::from(range.reverse || range.inclusive)));
    let filled = |(at, stmt): (usize, &Stmt)| {
        let StmtKind::Memory(MemoryOp::Push(vec, _)) = &stmt.kind else { return None };
        let var = vec.as_var().or_else(|| vec.operands().first()?.as_var())?;
        let is_named = |part: &[Stmt]| has_node(part, &|node| node.as_var() == Some(var));
        (!declared_in(body).contains(&var) && !is_named(&body[..at]) && !is_named(&body[at + 1..]))
            .then(|| (vec.clone(), left.clone()))
    };
    body.iter().enumerate().filter_map(filled).collect()
}

fn expand(builder: &mut Builder, kind: StmtKind, coming: &[(Expr, Expr)]) {
    let unit = builder.unit;
    // An index could read the length, which changes midway.
    let is_found = |vec: &Expr| {
        let is_indexed = vec.any(&mut |node| matches!(&node.kind, ExprKind::Index(_, at) if !at.operands().is_empty()));
        !is_absent(unit, element_type(&vec.ty)) && !is_indexed
    };
    let is_plain = |vec: &Expr| is_found(vec) && !unit.owns_heap(element_type(&vec.ty));
    let one = builder.size(1);
    match &kind {
        StmtKind::Memory(MemoryOp::Push(vec, item)) if is_plain(vec) => {
            let item = if item.as_int().is_some() { item.clone() } else { builder.bind("item", item.clone()) };
            make_room(builder, vec, &one, room(builder, vec, coming));
            append(builder, vec, &one, &|end| StmtKind::Assign(element(vec, end), item.clone()));
        }
        // Any other item could be read from the memory that moves.
        StmtKind::Memory(MemoryOp::Push(vec, item))
            if is_found(vec) && item.as_var().is_some() && coming.iter().any(|(own, _)| own == vec) =>
        {
            make_room(builder, vec, &one, room(builder, vec, coming));
            builder.push(kind);
        }
        StmtKind::Memory(MemoryOp::Extend(vec, items)) if is_plain(vec) => {
            let items = if items.is_place() { items.clone() } else { held(builder, items) };
            let items = whole(unit, &items, Ty::Slice(element_type(&items.ty).clone().into()));
            let items = builder.bind("items", items.borrow(Mutability::Shared)).pointee();
            let count = fold(unit, &len(unit, &items));
            make_room(builder, vec, &count, count.clone());
            append(builder, vec, &count, &|end| {
                StmtKind::Memory(MemoryOp::Copy(window(vec, end, &count), items.clone()))
            });
        }
        StmtKind::Memory(MemoryOp::Truncate(vec, kept)) if is_plain(vec) => {
            builder.assign(&len(unit, vec), kept.clone())
        }
        _ => builder.push(kind),
    }
}

/// For how many elements a push to a full `Vec` makes room. It is never 0.
fn room(builder: &Builder, vec: &Expr, coming: &[(Expr, Expr)]) -> Expr {
    let bytes = builder.unit.min_size(element_type(&vec.ty)).max(1);
    let least = builder.size(match bytes {
        1 => LEAST_BYTES,
        ..=LARGE_BYTES => LEAST_ROOM,
        _ => 1,
    });
    let Some((_, left)) = coming.iter().find(|(own, _)| own == vec) else { return least };
    left.apply(BinaryOp::Min, &builder.size(MOST_BYTES / bytes)).apply(BinaryOp::Max, &least)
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

/// Makes room for `more` elements, unless there is room for `count`.
fn make_room(builder: &mut Builder, vec: &Expr, count: &Expr, more: Expr) {
    let end = len(builder.unit, vec);
    let capacity = end.with(ExprKind::Capacity(vec.clone()));
    let is_full = match count.is(1) {
        true => end.compare(CompareOp::Ge, &capacity),
        false => count.compare(CompareOp::Gt, &capacity.apply(BinaryOp::Sub, &end)),
    };
    builder.when(is_full, |builder| builder.push(StmtKind::Memory(MemoryOp::Reserve(vec.clone(), more))));
}

fn append(builder: &mut Builder, vec: &Expr, count: &Expr, store: &dyn Fn(&Expr) -> StmtKind) {
    let end = len(builder.unit, vec);
    builder.push(store(&end));
    builder.assign(&end, end.apply(BinaryOp::Add, count));
}
