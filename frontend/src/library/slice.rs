//! The methods of slices and of `str`.

use super::Owner::{Slice, Str};
use super::{Call, Method, method};
use crate::lower::{Lowerer, Span, index, literal, record};
use std::sync::Arc;
use stipula_ir::CompareOp::{Eq, Le, Lt, Ne};
use stipula_ir::{BinaryOp, CheckKind, Expr, IntTy, MemoryOp, Mutability, Overflow, Ty};

pub(super) const TABLE: &[Method] = &[
    method(Slice, "len", "fn(&[T]) -> usize", |l, c| l.len(&c.target())),
    method(Slice, "is_empty", "fn(&[T]) -> bool", is_empty),
    method(Slice, "as_slice", "fn(&[T]) -> &[T]", |_, c| c.first().clone()),
    method(Slice, "as_mut_slice", "fn(&mut [T]) -> &mut [T]", |_, c| c.first().clone()),
    method(Slice, "get", "fn(&[T], usize) -> Option<&T>", get),
    method(Slice, "get", "fn(&[T], Range<usize>) -> Option<&[T]>", get),
    method(Slice, "get_mut", "fn(&mut [T], usize) -> Option<&mut T>", get),
    method(Slice, "get_mut", "fn(&mut [T], Range<usize>) -> Option<&mut [T]>", get),
    method(Slice, "first", "fn(&[T]) -> Option<&T>", |l, c| end(l, c, true, false)),
    method(Slice, "first_mut", "fn(&mut [T]) -> Option<&mut T>", |l, c| end(l, c, true, false)),
    method(Slice, "last", "fn(&[T]) -> Option<&T>", |l, c| end(l, c, false, false)),
    method(Slice, "last_mut", "fn(&mut [T]) -> Option<&mut T>", |l, c| end(l, c, false, false)),
    method(Slice, "split_first", "fn(&[T]) -> Option<(&T, &[T])>", |l, c| end(l, c, true, true)),
    method(Slice, "split_first_mut", "fn(&mut [T]) -> Option<(&mut T, &mut [T])>", |l, c| end(l, c, true, true)),
    method(Slice, "split_last", "fn(&[T]) -> Option<(&T, &[T])>", |l, c| end(l, c, false, true)),
    method(Slice, "split_last_mut", "fn(&mut [T]) -> Option<(&mut T, &mut [T])>", |l, c| end(l, c, false, true)),
    method(Slice, "first_chunk", "fn(&[T]) -> Option<&[T; N]>", |l, c| chunk(l, c, true)),
    method(Slice, "first_chunk_mut", "fn(&mut [T]) -> Option<&mut [T; N]>", |l, c| chunk(l, c, true)),
    method(Slice, "last_chunk", "fn(&[T]) -> Option<&[T; N]>", |l, c| chunk(l, c, false)),
    method(Slice, "last_chunk_mut", "fn(&mut [T]) -> Option<&mut [T; N]>", |l, c| chunk(l, c, false)),
    method(Slice, "split_first_chunk", "fn(&[T]) -> Option<(&[T; N], &[T])>", |l, c| chunk(l, c, true)),
    method(Slice, "split_first_chunk_mut", "fn(&mut [T]) -> Option<(&mut [T; N], &mut [T])>", |l, c| chunk(l, c, true)),
    method(Slice, "split_last_chunk", "fn(&[T]) -> Option<(&[T], &[T; N])>", |l, c| chunk(l, c, false)),
    method(Slice, "split_last_chunk_mut", "fn(&mut [T]) -> Option<(&mut [T], &mut [T; N])>", |l, c| chunk(l, c, false)),
    method(Slice, "split_at", "fn(&[T], usize) -> (&[T], &[T])", split_at),
    method(Slice, "split_at_mut", "fn(&mut [T], usize) -> (&mut [T], &mut [T])", split_at),
    method(Slice, "split_at_checked", "fn(&[T], usize) -> Option<(&[T], &[T])>", split_at_checked),
    method(Slice, "split_at_mut_checked", "fn(&mut [T], usize) -> Option<(&mut [T], &mut [T])>", split_at_checked),
    method(Slice, "starts_with", "fn(&[T], &[T]) -> bool", |l, c| affix(l, c, true).0),
    method(Slice, "ends_with", "fn(&[T], &[T]) -> bool", |l, c| affix(l, c, false).0),
    method(Slice, "strip_prefix", "fn(&[T], &[T]) -> Option<&[T]>", |l, c| strip(l, c, true)),
    method(Slice, "strip_suffix", "fn(&[T], &[T]) -> Option<&[T]>", |l, c| strip(l, c, false)),
    method(Slice, "contains", "fn(&[T], &T) -> bool", contains),
    method(Slice, "swap", "fn(&mut [T], usize, usize)", swap),
    method(Slice, "fill", "fn(&mut [T], T)", fill),
    method(Slice, "reverse", "fn(&mut [T])", |l, c| {
        let whole = l.detach_place(&c.target());
        l.memory(MemoryOp::Reverse(whole))
    }),
    method(Slice, "rotate_left", "fn(&mut [T], usize)", |l, c| rotate(l, c, true)),
    method(Slice, "rotate_right", "fn(&mut [T], usize)", |l, c| rotate(l, c, false)),
    method(Slice, "copy_from_slice", "fn(&mut [T], &[T])", copy_from_slice),
    method(Slice, "copy_within", "fn(&mut [T], Range<usize>, usize)", copy_within),
    method(Str, "len", "fn(&str) -> usize", |l, c| l.len(&c.target())),
    method(Str, "is_empty", "fn(&str) -> bool", is_empty),
    method(Str, "as_bytes", "fn(&str) -> &[u8]", |l, c| bytes(l, &c.target()).borrow(Mutability::Shared)),
    method(Str, "is_char_boundary", "fn(&str, usize) -> bool", |l, c| l.is_char_boundary(&c.target(), &c.args[1])),
    method(Str, "get", "fn(&str, Range<usize>) -> Option<&str>", get),
    method(Str, "split_at", "fn(&str, usize) -> (&str, &str)", split_at),
    method(Str, "starts_with", "fn(&str, &str) -> bool", |l, c| affix(l, c, true).0),
    method(Str, "ends_with", "fn(&str, &str) -> bool", |l, c| affix(l, c, false).0),
    method(Str, "strip_prefix", "fn(&str, &str) -> Option<&str>", |l, c| strip(l, c, true)),
    method(Str, "strip_suffix", "fn(&str, &str) -> Option<&str>", |l, c| strip(l, c, false)),
];

impl Call {
    /// A borrow of part of the receiver, as mutable as the receiver.
    fn lend(&self, place: &Expr) -> Expr {
        place.borrow(if let Ty::Ref(access, _) = self.first().ty { access } else { Mutability::Shared })
    }

    fn lend_both(&self, first: &Expr, second: &Expr) -> Expr {
        let parts = [self.lend(first), self.lend(second)];
        record(&Ty::Tuple(parts.iter().map(|part| part.ty.clone()).collect()), 0, parts)
    }
}

fn minus(left: &Expr, right: &Expr) -> Expr {
    left.binary(BinaryOp::Sub, Overflow::Never, right)
}

fn is_empty(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let len = lowerer.len(&call.target());
    len.compare(Eq, &literal(0, &len))
}

fn bytes(lowerer: &Lowerer, text: &Expr) -> Expr {
    let len = lowerer.len(text);
    lowerer.window_as(Ty::Slice(Arc::new(Ty::Int(IntTy::U8))), text, &literal(0, &len), &len)
}

fn get(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let whole = call.target();
    let (valid, part) = match &call.span {
        Some(span) => lowerer.subslice(&whole, span),
        None => (call.args[1].compare(Lt, &lowerer.len(&whole)), index(&whole, &call.args[1])),
    };
    call.optional(lowerer, &valid, call.lend(&part))
}

/// The first or else the last element, if there is one, `with_rest` or alone.
fn end(lowerer: &mut Lowerer, call: &Call, first: bool, with_rest: bool) -> Expr {
    let whole = call.target();
    let len = lowerer.len(&whole);
    let others = minus(&len, &literal(1, &len));
    let element = index(&whole, &if first { literal(0, &len) } else { others.clone() });
    let rest = lowerer.window(&whole, &literal(u8::from(first), &len), &others);
    let found = if with_rest { call.lend_both(&element, &rest) } else { call.lend(&element) };
    call.optional(lowerer, &len.compare(Ne, &literal(0, &len)), found)
}

/// The array at the start or else the end, if there is room for it, with the rest if the result is a pair.
fn chunk(lowerer: &mut Lowerer, call: &Call, first: bool) -> Expr {
    let payload = lowerer.unit.fields(&call.ty, super::SOME)[0].clone();
    let reference = if let Ty::Tuple(pair) = &payload { &pair[usize::from(!first)] } else { &payload };
    let Some(array @ Ty::Array(_, count)) = reference.pointee() else { unreachable!("the signature has an array") };
    let whole = call.target();
    let len = lowerer.len(&whole);
    let (zero, count) = (literal(0, &len), literal(*count, &len));
    let others = minus(&len, &count);
    let found = lowerer.window_as(array.clone(), &whole, if first { &zero } else { &others }, &count);
    let rest = lowerer.window(&whole, if first { &count } else { &zero }, &others);
    let found = match payload {
        Ty::Tuple(_) if first => call.lend_both(&found, &rest),
        Ty::Tuple(_) => call.lend_both(&rest, &found),
        _ => call.lend(&found),
    };
    call.optional(lowerer, &count.compare(Le, &len), found)
}

/// Whether the receiver can be cut at the second argument, and its two parts.
fn halves(lowerer: &Lowerer, call: &Call) -> (Expr, Expr) {
    let (whole, at) = (call.target(), &call.args[1]);
    let (valid, front) = lowerer.subslice(&whole, &Span { low: None, high: Some(at.clone()), inclusive: false });
    (valid, call.lend_both(&front, &lowerer.between(&whole, at, &lowerer.len(&whole))))
}

fn split_at(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (valid, both) = halves(lowerer, call);
    lowerer.require_cut(&call.target(), valid);
    both
}

fn split_at_checked(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (valid, both) = halves(lowerer, call);
    call.optional(lowerer, &valid, both)
}

/// Whether the receiver starts, or else ends, with the second argument, and the rest of it.
fn affix(lowerer: &Lowerer, call: &Call, at_start: bool) -> (Expr, Expr) {
    let (whole, part) = (call.target(), call.args[1].pointee());
    let (len, part_len) = (lowerer.len(&whole), lowerer.len(&part));
    let (zero, rest_len) = (literal(0, &len), minus(&len, &part_len));
    let (start, rest_start) = if at_start { (&zero, &part_len) } else { (&rest_len, &zero) };
    let same = lowerer.window(&whole, start, &part_len).compare(Eq, &part);
    (part_len.compare(Le, &len).and(&same), lowerer.window(&whole, rest_start, &rest_len))
}

fn strip(lowerer: &mut Lowerer, call: &Call, at_start: bool) -> Expr {
    let (found, rest) = affix(lowerer, call, at_start);
    call.optional(lowerer, &found, call.lend(&rest))
}

fn contains(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (whole, wanted) = (call.target(), call.args[1].pointee());
    lowerer.any_position(lowerer.len(&whole), |at| index(&whole, at).compare(Eq, &wanted))
}

fn swap(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let whole = call.target();
    let [first, second] = [1, 2].map(|nth| lowerer.checked_index(&whole, &call.args[nth]));
    let [first, second] = [first, second].map(|element| lowerer.detach_place(&element));
    lowerer.memory(MemoryOp::Swap(first, second))
}

fn fill(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let whole = lowerer.detach_place(&call.target());
    let value = super::vec::prototype(lowerer, &call.args[1]);
    lowerer.memory(MemoryOp::Fill(whole, value))
}

fn rotate(lowerer: &mut Lowerer, call: &Call, left: bool) -> Expr {
    let (whole, by) = (lowerer.detach_place(&call.target()), lowerer.detach("by", &call.args[1]));
    let len = lowerer.len(&whole);
    lowerer.require(CheckKind::Bounds, by.compare(Le, &len), None);
    let cut = if left { by } else { minus(&len, &by) };
    lowerer.memory(MemoryOp::Reverse(lowerer.between(&whole, &literal(0, &len), &cut)));
    lowerer.memory(MemoryOp::Reverse(lowerer.between(&whole, &cut, &len)));
    lowerer.memory(MemoryOp::Reverse(whole))
}

fn copy_from_slice(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (to, from) = (call.target(), call.args[1].pointee());
    let same_length = lowerer.len(&to).compare(Eq, &lowerer.len(&from));
    lowerer.require(CheckKind::Bounds, same_length, Some("the slices differ in length"));
    let [to, from] = [to, from].map(|place| lowerer.detach_place(&place));
    lowerer.memory(MemoryOp::Copy(to, from))
}

fn copy_within(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (whole, start) = (call.target(), &call.args[1]);
    let everything = Span { low: None, high: None, inclusive: false };
    let (valid, from) = lowerer.subslice(&whole, call.span.as_ref().unwrap_or(&everything));
    let count = lowerer.len(&from);
    lowerer.require(CheckKind::Bounds, valid, None);
    lowerer.require(CheckKind::Bounds, start.compare(Le, &minus(&lowerer.len(&whole), &count)), None);
    let [to, from] = [lowerer.window(&whole, start, &count), from].map(|place| lowerer.detach_place(&place));
    lowerer.memory(MemoryOp::Copy(to, from))
}
