//! Writes out the memory operations that a C programmer would write as statements or loops.
//!
//! What stays: `Copy`, `Reserve`, `Push` and `Truncate`; `Swap` of what owns heap, which assignments would free;
//! `Extend` of elements that own no heap; and `PushRepeated` of such elements, unless they are arrays.

use super::recursive::routine_for;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::*;

pub fn expand(unit: &Unit, routine: &mut Routine) {
    super::rotations::join(unit, routine);
    Builder::new(unit, routine).expand(&mut |builder, kind| match kind {
        StmtKind::Memory(op) => operation(builder, op),
        _ => builder.push(kind),
    });
}

fn operation(builder: &mut Builder, op: MemoryOp) {
    let unit = builder.unit;
    let is_plain = |ty: &Ty| is_absent(unit, ty) || !(matches!(ty, Ty::Array(..)) || unit.owns_heap(ty));
    match op {
        MemoryOp::Swap(a, b) => {
            let (a, b) = (pinned(builder, &a), pinned(builder, &b));
            swap(builder, &a, &b);
        }
        MemoryOp::Fill(sequence, value) => fill(builder, &sequence, value),
        MemoryOp::Reverse(sequence) => reverse(builder, &sequence),
        MemoryOp::Clone(var, place) => {
            let value = clone_of(builder, &place);
            builder.declare(var, Some(value));
        }
        MemoryOp::PushRepeated(vec, value, count) if !is_plain(&value.ty) => {
            let value = builder.bind_view("item", value);
            push_clones(builder, &vec, count, |_| value);
        }
        MemoryOp::Extend(vec, items) if unit.owns_heap(element_type(&items.ty)) => {
            let items = pinned(builder, &items);
            push_clones(builder, &vec, len(unit, &items), |index| element(&items, index));
        }
        _ => builder.push(StmtKind::Memory(op)),
    }
}

/// The same place, with its indices computed now, so that it stays the same while memory changes.
pub fn pinned(builder: &mut Builder, place: &Expr) -> Expr {
    let kind = match &place.kind {
        ExprKind::Field { .. } => return place.map(&mut |base| pinned(builder, base)),
        ExprKind::Index(base, index) => ExprKind::Index(pinned(builder, base), builder.bind("index", index.clone())),
        ExprKind::Window { base, start, len } => ExprKind::Window {
            base: pinned(builder, base),
            start: builder.bind("start", start.clone()),
            len: builder.bind("count", len.clone()),
        },
        ExprKind::Deref(reference) if !matches!(reference.kind, ExprKind::Var(_)) => {
            ExprKind::Deref(builder.bind("place", reference.clone()))
        }
        _ => return place.clone(),
    };
    Expr::new(kind, place.ty.clone())
}

fn swap(builder: &mut Builder, a: &Expr, b: &Expr) {
    if builder.unit.owns_heap(&a.ty) && !is_absent(builder.unit, &a.ty) {
        return builder.push(StmtKind::Memory(MemoryOp::Swap(a.clone(), b.clone())));
    }
    let saved = builder.bind("swapped", a.clone());
    builder.assign(a, b.clone());
    builder.assign(b, saved);
}

fn fill(builder: &mut Builder, sequence: &Expr, value: Expr) {
    if is_absent(builder.unit, &value.ty) {
        return;
    }
    let sequence = pinned(builder, sequence);
    let value = builder.bind_view("item", value);
    builder.for_each(len(builder.unit, &sequence), |builder, index| {
        let item = clone_of(builder, &value);
        builder.assign(&element(&sequence, &index), item);
    });
}

fn reverse(builder: &mut Builder, sequence: &Expr) {
    if is_absent(builder.unit, element_type(&sequence.ty)) {
        return;
    }
    let sequence = pinned(builder, sequence);
    let count = len(builder.unit, &sequence);
    let minus = |left: &Expr, right: &Expr| left.binary(BinaryOp::Sub, Overflow::Never, right);
    builder.for_each(count.binary(BinaryOp::Div, Overflow::Never, &builder.size(2)), |builder, index| {
        let mirror = minus(&minus(&count, &builder.size(1)), &index);
        swap(builder, &element(&sequence, &index), &element(&sequence, &mirror));
    });
}

fn push_clones(builder: &mut Builder, vec: &Expr, count: Expr, item: impl FnOnce(&Expr) -> Expr) {
    let (vec, count) = (pinned(builder, vec), builder.bind("count", count));
    builder.push(StmtKind::Memory(MemoryOp::Reserve(vec.clone(), count.clone())));
    builder.for_each(count, |builder, index| {
        let value = clone_of(builder, &item(&index));
        builder.push(StmtKind::Memory(MemoryOp::Push(vec, value)));
    });
}

/// A deep copy of a place, as a value that may be moved. That of a slice is a `Vec`.
pub fn clone_of(builder: &mut Builder, place: &Expr) -> Expr {
    let unit = builder.unit;
    if let Ty::Vec(_) | Ty::Slice(_) | Ty::Str = place.ty {
        let copy = builder.bind("copy", empty_vec(element_type(&place.ty)));
        operation(builder, MemoryOp::Extend(copy.clone(), place.clone()));
        return copy;
    }
    if !unit.owns_heap(&place.ty) {
        return place.clone();
    }
    let Some(id) = routine_for(unit, &place.ty, Job::Clone) else { return clone_of_parts(builder, place) };
    let copy = builder.routine.temporary("copy", place.ty.clone());
    builder.push(StmtKind::Call {
        result: Some(copy),
        callee: Callee::Direct(id),
        args: vec![place.borrow(Mutability::Shared)],
    });
    builder.routine.var(copy)
}

/// Likewise for an array or a record, by a copy of each part.
pub fn clone_of_parts(builder: &mut Builder, place: &Expr) -> Expr {
    let unit = builder.unit;
    let record = |builder: &mut Builder, variant| {
        let fields = fields(unit, place, variant).iter().map(|field| clone_of(builder, field)).collect();
        Expr::new(ExprKind::Record(variant, fields), place.ty.clone())
    };
    if place.ty.element().is_none() && tag_type(unit, &place.ty).is_none() {
        return record(builder, 0);
    }
    let var = builder.routine.temporary("copy", place.ty.clone());
    let copy = builder.declare(var, None);
    if place.ty.element().is_some() {
        builder.for_each(len(unit, place), |builder, index| {
            let item = clone_of(builder, &element(place, &index));
            builder.assign(&element(&copy, &index), item);
        });
        return copy;
    }
    for variant in 0..variant_count(unit, &place.ty) {
        builder.when(is_variant(unit, place, variant), |builder| {
            let value = record(builder, variant);
            builder.assign(&copy, value);
        });
    }
    copy
}
