//! The functions that make a `Vec` or change its length.

use super::Owner::{Slice, Vec as Vector};
use super::{Call, Method, NONE, SOME, function, method};
use crate::lower::{Lowerer, index, literal, record};
use stipula_ir::CompareOp::{Le, Lt, Ne};
use stipula_ir::{BinaryOp, CheckKind, Expr, ExprKind, MemoryOp, Overflow};

pub(super) const TABLE: &[Method] = &[
    function(Vector, "new", "fn() -> Vec<T>", |_, c| Expr::new(ExprKind::Array(Vec::new()), c.ty.clone())),
    function(Vector, "with_capacity", "fn(usize) -> Vec<T>", |l, c| {
        let items = l.new_vec(&c.ty);
        l.memory(MemoryOp::Reserve(items.clone(), c.first().clone()));
        items
    }),
    method(Slice, "to_vec", "fn(&[T]) -> Vec<T>", |l, c| {
        let items = l.new_vec(&c.ty);
        l.memory(MemoryOp::Extend(items.clone(), c.target()));
        items
    }),
    method(Vector, "reserve", "fn(&mut Vec<T>, usize)", |l, c| with_operand(l, c, MemoryOp::Reserve)),
    method(Vector, "push", "fn(&mut Vec<T>, T)", |l, c| with_operand(l, c, MemoryOp::Push)),
    method(Vector, "extend_from_slice", "fn(&mut Vec<T>, &[T])", |l, c| {
        let [items, more] = [c.target(), c.args[1].pointee()].map(|place| l.detach_place(&place));
        l.memory(MemoryOp::Extend(items, more))
    }),
    method(Vector, "pop", "fn(&mut Vec<T>) -> Option<T>", pop),
    method(Vector, "clear", "fn(&mut Vec<T>)", |l, c| {
        let items = l.detach_place(&c.target());
        l.memory(MemoryOp::Truncate(items, Expr::int(0, l.usize())))
    }),
    method(Vector, "truncate", "fn(&mut Vec<T>, usize)", |l, c| {
        let (items, len) = receiver_and_count(l, c);
        l.when(len.compare(Lt, &l.len(&items)), |l| l.memory(MemoryOp::Truncate(items, len)));
        Expr::unit()
    }),
    method(Vector, "resize", "fn(&mut Vec<T>, usize, T)", resize),
    method(Vector, "insert", "fn(&mut Vec<T>, usize, T)", insert),
    method(Vector, "remove", "fn(&mut Vec<T>, usize) -> T", |l, c| remove(l, c, true)),
    method(Vector, "swap_remove", "fn(&mut Vec<T>, usize) -> T", |l, c| remove(l, c, false)),
];

fn receiver_and_count(lowerer: &mut Lowerer, call: &Call) -> (Expr, Expr) {
    (lowerer.detach_place(&call.target()), lowerer.detach("at", &call.args[1]))
}

fn with_operand(lowerer: &mut Lowerer, call: &Call, op: fn(Expr, Expr) -> MemoryOp) -> Expr {
    let items = lowerer.detach_place(&call.target());
    let operand = lowerer.detach("value", &call.args[1]);
    lowerer.memory(op(items, operand))
}

/// A value that an operation copies many times. If it owns heap, a variable takes it over and frees it.
pub(super) fn prototype(lowerer: &mut Lowerer, value: &Expr) -> Expr {
    if lowerer.unit.owns_heap(&value.ty) {
        lowerer.store("value", value.clone())
    } else {
        lowerer.detach("value", value)
    }
}

fn last_position(lowerer: &Lowerer, items: &Expr) -> Expr {
    let len = lowerer.len(items);
    len.binary(BinaryOp::Sub, Overflow::Never, &literal(1, &len))
}

fn pop(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let items = lowerer.detach_place(&call.target());
    let (len, last) = (lowerer.len(&items), last_position(lowerer, &items));
    let popped = lowerer.store("popped", record(&call.ty, NONE, []));
    lowerer.when(len.compare(Ne, &literal(0, &len)), |lowerer| {
        lowerer.assign(&popped, record(&call.ty, SOME, [index(&items, &last)]));
        lowerer.memory(MemoryOp::Truncate(items, last))
    });
    popped
}

fn resize(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (items, wanted) = receiver_and_count(lowerer, call);
    let (value, len) = (prototype(lowerer, &call.args[2]), lowerer.len(&items));
    lowerer.when(wanted.compare(Lt, &len), |lowerer| lowerer.memory(MemoryOp::Truncate(items.clone(), wanted.clone())));
    let missing = lowerer.store("missing", wanted.binary(BinaryOp::Sub, Overflow::Never, &len));
    lowerer.memory(MemoryOp::PushRepeated(items, value, missing))
}

/// Moves the element at `at` to the end, or with `back` the last to `at`, and keeps the order of those between.
fn shift(lowerer: &mut Lowerer, items: &Expr, at: &Expr, back: bool) {
    let len = lowerer.len(items);
    let past = at.binary(BinaryOp::Add, Overflow::Never, &literal(1, at));
    lowerer.memory(MemoryOp::Reverse(lowerer.between(items, if back { at } else { &past }, &len)));
    lowerer.memory(MemoryOp::Reverse(lowerer.between(items, if back { &past } else { at }, &len)));
}

fn insert(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (items, at) = receiver_and_count(lowerer, call);
    let value = lowerer.detach("value", &call.args[2]);
    lowerer.require(CheckKind::Bounds, at.compare(Le, &lowerer.len(&items)), None);
    lowerer.memory(MemoryOp::Push(items.clone(), value));
    shift(lowerer, &items, &at, true);
    Expr::unit()
}

fn remove(lowerer: &mut Lowerer, call: &Call, keep_order: bool) -> Expr {
    let (items, at) = receiver_and_count(lowerer, call);
    let (element, last) = (lowerer.checked_index(&items, &at), last_position(lowerer, &items));
    if keep_order {
        shift(lowerer, &items, &at, false);
    } else {
        lowerer.memory(MemoryOp::Swap(element, index(&items, &last)));
    }
    let removed = lowerer.store("removed", index(&items, &last));
    lowerer.memory(MemoryOp::Truncate(items, last));
    removed
}
