//! The methods of standard traits, and free functions.

use super::Owner::{Free, Range, Trait};
use super::ascii::is_scalar_value;
use super::integer::plain;
use super::{Call, ERR, Method, OK, function, method};
use crate::lower::{Lowerer, cast, fits, literal, record};
use std::sync::Arc;
use stipula_ir::CompareOp::{Eq, Lt};
use stipula_ir::{BinaryOp, Expr, ExprKind, MemoryOp, Mutability, Overflow, Ty};

pub(super) const TABLE: &[Method] = &[
    method(Trait, "clone", "fn(&T) -> T", |l, c| l.copy(&c.target())),
    method(Trait, "cmp", "fn(&T, &T) -> Ordering", cmp),
    function(Trait, "default", "fn() -> T", |l, c| default(l, &c.ty)),
    function(Trait, "try_from", "fn(U) -> Result<T, E>", try_from),
    function(Free, "cmp::min", "fn(T, T) -> T", |l, c| extreme(l, c, BinaryOp::Min)),
    function(Free, "cmp::max", "fn(T, T) -> T", |l, c| extreme(l, c, BinaryOp::Max)),
    function(Free, "hint::spin_loop", "fn()", |_, _| Expr::unit()),
    function(Free, "mem::swap", "fn(&mut T, &mut T)", |l, c| {
        let [first, second] = c.args().map(|side| l.hold_place(&side.pointee()));
        l.memory(MemoryOp::Swap(first, second))
    }),
    function(Free, "mem::replace", "fn(&mut T, T) -> T", |l, c| replace(l, c, c.args[1].clone())),
    function(Free, "mem::take", "fn(&mut T) -> T", |l, c| {
        let fresh = default(l, &c.ty);
        replace(l, c, fresh)
    }),
    method(Range, "contains", "fn(Range<T>, &T) -> bool", |l, c| {
        c.span.as_ref().map_or(Expr::bool(true), |span| l.contains(span, &c.target()))
    }),
];

fn cmp(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let [left, right] = call.args();
    let [less, equal, greater] = [0, 1, 2].map(|variant| record(&call.ty, variant, []));
    lowerer.compare(Lt, left, right).select(&less, &lowerer.compare(Eq, left, right).select(&equal, &greater))
}

fn extreme(lowerer: &mut Lowerer, call: &Call, op: BinaryOp) -> Expr {
    let [left, right] = call.args();
    if matches!(call.ty, Ty::Int(_) | Ty::Exact) {
        let ty = if left.ty == right.ty { left.ty.clone() } else { Ty::Exact };
        return plain(lowerer, &Call { args: call.args.clone(), span: None, ty }, op);
    }
    let falls = lowerer.compare(Lt, right, left);
    if op == BinaryOp::Min { falls.select(right, left) } else { falls.select(left, right) }
}

/// Stores `value` where the first argument points, and gives what was there.
pub(super) fn replace(lowerer: &mut Lowerer, call: &Call, value: Expr) -> Expr {
    let place = lowerer.hold_place(&call.target());
    let value = if lowerer.unit.owns_heap(&value.ty) { lowerer.store("fresh", value) } else { value };
    let previous = lowerer.store("previous", place.clone());
    lowerer.assign(&place, value);
    previous
}

/// The value of a built-in or derived `Default`.
pub(super) fn default(lowerer: &mut Lowerer, ty: &Ty) -> Expr {
    let node = |kind: ExprKind| -> Expr { Expr::new(kind, ty.clone()) };
    match ty {
        Ty::Bool => Expr::bool(false),
        Ty::Float(_) => node(ExprKind::Float(0)),
        Ty::Vec(_) | Ty::Array(_, 0) => node(ExprKind::Array(Vec::new())),
        Ty::Array(element, count) if lowerer.unit.owns_heap(element) => {
            lowerer.array_of(ty, *count, |lowerer| default(lowerer, element))
        }
        Ty::Array(element, _) => node(ExprKind::Repeat(default(lowerer, element))),
        Ty::Ref(_, pointee) if **pointee == Ty::Str => node(ExprKind::Bytes(Arc::new([]))),
        Ty::Ref(access, slice) => empty_slice(lowerer, slice).borrow(*access),
        Ty::Tuple(_) | Ty::Adt(_) => {
            let chosen = if let Ty::Adt(id) = ty { lowerer.typed.defaults.get(id).copied() } else { None };
            let variant = chosen.unwrap_or(0);
            let fields: Vec<Ty> = lowerer.unit.fields(ty, variant).into_iter().cloned().collect();
            record(ty, variant, fields.iter().map(|field| default(lowerer, field)).collect::<Vec<_>>())
        }
        _ => Expr::int(0, ty.clone()),
    }
}

fn empty_slice(lowerer: &mut Lowerer, slice: &Ty) -> Expr {
    let array = Ty::Array(Arc::new(slice.element().cloned().unwrap_or_else(Ty::unit)), 0);
    let place = lowerer.materialise(Expr::new(ExprKind::Array(Vec::new()), array), Some(Mutability::Mutable));
    let zero = Expr::int(0, lowerer.usize());
    lowerer.window(&place, &zero, &zero)
}

fn try_from(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let from = call.first();
    let [to, error] = [OK, ERR].map(|variant| lowerer.unit.fields(&call.ty, variant)[0].clone());
    let (valid, converted) = match (&to, to.pointee().unwrap_or(&to)) {
        (Ty::Int(int), _) => (fits(from, *int), cast(Overflow::Never, from, &to)),
        (_, array @ Ty::Array(_, count)) => {
            let len = lowerer.len(&from.pointee());
            let (zero, count) = (literal(0, &len), literal(*count, &len));
            let place = lowerer.window_as(array.clone(), &from.pointee(), &zero, &count);
            (len.compare(Eq, &count), if let Ty::Ref(access, _) = to { place.borrow(access) } else { place })
        }
        _ => (
            is_scalar_value(&cast(Overflow::Never, from, &Ty::Int(stipula_ir::IntTy::U32))),
            cast(Overflow::Never, from, &to),
        ),
    };
    let mut failure = default(lowerer, &error);
    // Where `TryFromIntError` has causes, the second is a number below the range, which is a negative one.
    if matches!(&error, Ty::Adt(id) if lowerer.unit.adts[id.0].tag.is_some()) {
        failure = lowerer.select(&from.compare(Lt, &literal(0, from)), record(&error, 1, []), failure);
    }
    lowerer.select(&valid, record(&call.ty, OK, [converted]), record(&call.ty, ERR, [failure]))
}
