//! Operations on sequences, on places and on cells.

use super::{Call, Table};
use crate::lower::{Lowerer, index, record};
use stipula_ir::CompareOp::{Eq, Lt};
use stipula_ir::{CellOp, Expr, ExprKind, MemoryOp, Mutability, Ty};

pub(super) const TABLE: Table = &[
    ("len", |l, c| l.len(&c.target())),
    ("get", get),
    ("get_mut", get),
    ("element", |l, c| {
        let place = l.indexed(&c.target(), &c.args[1]);
        c.lend(&place)
    }),
    ("is_char_boundary", |l, c| l.is_char_boundary(&c.target(), &c.args[1])),
    ("reinterpret", |l, c| c.lend(&c.ty.pointee().map_or_else(Expr::unit, |ty| l.whole_as(ty.clone(), &c.target())))),
    ("array_at", |l, c| {
        let array = c.ty.pointee().cloned().unwrap_or_else(Ty::unit);
        let len = l.len(&Expr::new(ExprKind::Array(Vec::new()), array.clone()));
        c.lend(&l.window_as(array, &c.target(), &c.args[1], &len))
    }),
    ("same_elements", |l, c| l.compare(Eq, c.first(), &c.args[1])),
    ("deep_copy", |l, c| l.copy(&c.target())),
    ("drop_in_place", |l, c| {
        let place = l.hold_place(&c.target());
        l.drop_value(&place);
        Expr::unit()
    }),
    ("swap", |l, c| {
        let [first, second] = c.args().map(|side| l.hold_place(&side.pointee()));
        l.memory(MemoryOp::Swap(first, second))
    }),
    ("replace", replace),
    ("swap_elements", |l, c| {
        let [first, second] = [1, 2].map(|nth| l.checked_index(&c.target(), &c.args[nth]));
        let [first, second] = [first, second].map(|element| l.detach_place(&element));
        l.memory(MemoryOp::Swap(first, second))
    }),
    ("reverse", |l, c| {
        let whole = l.detach_place(&c.target());
        l.memory(MemoryOp::Reverse(whole))
    }),
    ("fill_with_copies", |l, c| {
        let (whole, value) = (l.detach_place(&c.target()), prototype(l, &c.args[1]));
        l.memory(MemoryOp::Fill(whole, value))
    }),
    ("copy_elements", |l, c| with_places(l, c, MemoryOp::Copy)),
    ("append_copies", |l, c| with_places(l, c, MemoryOp::Extend)),
    ("empty_vec", |_, c| Expr::new(ExprKind::Array(Vec::new()), c.ty.clone())),
    ("make_room", |l, c| with_operand(l, c, MemoryOp::Reserve)),
    ("push", |l, c| with_operand(l, c, MemoryOp::Push)),
    ("shorten", |l, c| with_operand(l, c, MemoryOp::Truncate)),
    ("push_copies", |l, c| {
        let (items, count) = (l.detach_place(&c.target()), l.detach("count", &c.args[2]));
        let value = prototype(l, &c.args[1]);
        l.memory(MemoryOp::PushRepeated(items, value, count))
    }),
    ("within_capacity", |l, c| {
        let element = l.lowered(&c.types[0]);
        l.require_capacity(c.first(), &element);
        Expr::unit()
    }),
    ("array_from", array_from),
    ("rewrap", |_, c| record(&c.ty, 0, [c.first().clone()])),
    ("unwrap", |l, c| l.field(c.first(), 0, 0)),
    ("cell_load", |l, c| l.cell(&c.target(), CellOp::Load, Some(c.ty.clone()))),
    ("cell_store", |l, c| l.cell(&c.target(), CellOp::Store(c.args[1].clone()), None)),
    ("cell_swap", |l, c| l.cell(&c.target(), CellOp::Swap(c.args[1].clone()), Some(c.ty.clone()))),
    ("cell_content", |l, c| l.cell(&c.target(), CellOp::BorrowMut, Some(c.ty.clone()))),
];

impl Call {
    /// A borrow of a place, as mutable as the result.
    fn lend(&self, place: &Expr) -> Expr {
        place.borrow(if let Ty::Ref(access, _) = self.ty { access } else { Mutability::Shared })
    }
}

fn get(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (whole, at) = (call.target(), &call.args[1]);
    let (valid, part) = match lowerer.bounds(at) {
        Some(bounds) => lowerer.subslice(&whole, &bounds),
        None if at.ty.is_integer() => (at.compare(Lt, &lowerer.len(&whole)), index(&whole, at)),
        None => {
            lowerer.error(
                "unsupported-library",
                "this kind of index is not supported in a unit",
                "use a `usize` or a range",
            );
            return lowerer.nothing(&call.ty);
        }
    };
    let access = if let Ty::Ref(access, _) = call.first().ty { access } else { Mutability::Shared };
    call.optional(lowerer, &valid, part.borrow(access))
}

/// Stores the second argument where the first points, and gives what was there.
fn replace(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (place, value) = (lowerer.hold_place(&call.target()), call.args[1].clone());
    let value = if lowerer.is_owning(&value.ty) { lowerer.store("fresh", value) } else { value };
    let previous = lowerer.store("previous", place.clone());
    lowerer.assign(&place, value);
    previous
}

fn with_places(lowerer: &mut Lowerer, call: &Call, op: fn(Expr, Expr) -> MemoryOp) -> Expr {
    let from = lowerer.with_places(&call.args[1]);
    let [to, from] = [call.target(), from.pointee()].map(|place| lowerer.detach_place(&place));
    lowerer.memory(op(to, from))
}

fn with_operand(lowerer: &mut Lowerer, call: &Call, op: fn(Expr, Expr) -> MemoryOp) -> Expr {
    let items = lowerer.detach_place(&call.target());
    let operand = lowerer.detach("value", &call.args[1]);
    lowerer.memory(op(items, operand))
}

/// A value that an operation copies many times. If it owns heap, a variable takes it over and frees it.
fn prototype(lowerer: &mut Lowerer, value: &Expr) -> Expr {
    if lowerer.is_owning(&value.ty) { lowerer.store("value", value.clone()) } else { lowerer.detach("value", value) }
}

/// An array of what a function gives for each position in turn. A short one has no loop.
fn array_from(lowerer: &mut Lowerer, call: &Call) -> Expr {
    const LONGEST_UNROLLED: u64 = 4;
    let element = call.ty.element().cloned().unwrap_or_else(Ty::unit);
    let signature = crate::types::Ty::new(
        crate::types::Head::FnPtr,
        vec![crate::types::Ty::int(lowerer.world.usize()), call.types[0].clone()],
    );
    let make = |lowerer: &mut Lowerer, at: Expr| {
        lowerer.call_value(&call.types[2], call.target(), vec![at], &signature, crate::lower::Want::Value)
    };
    match (&call.ty, lowerer.any_value(&element)) {
        (Ty::Array(_, count), blank) if *count <= LONGEST_UNROLLED || blank.is_none() => {
            let mut positions = 0..*count;
            lowerer.array_of(&call.ty, *count, |lowerer| {
                make(lowerer, Expr::int(positions.next().unwrap_or_default(), lowerer.usize()))
            })
        }
        (_, blank) => {
            let array = match blank {
                Some(blank) => lowerer.store_mutable("array", Expr::new(ExprKind::Repeat(blank), call.ty.clone())),
                None => lowerer.unknown_value(&call.ty),
            };
            lowerer.count_up(lowerer.len(&array), |lowerer, at| {
                let value = make(lowerer, at.clone());
                lowerer.assign(&index(&array, at), value);
            });
            array
        }
    }
}
