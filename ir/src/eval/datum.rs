//! Values while a program runs. Copies share their parts until one is written, so reading an array costs nothing.

use super::integer::Int;
use super::{Budget, Halt, Run};
use crate::{FnId, Value};
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone)]
pub(super) enum Datum<'u> {
    Unset,
    Bool(bool),
    Int(Int),
    Float(f64),
    Record(usize, Rc<Vec<Datum<'u>>>),
    Seq(Seq<'u>),
    Ref(Rc<Pointer<'u>>),
    Fn(FnId),
}

/// A borrow: a variable and a path into it.
#[derive(Clone)]
pub(super) struct Pointer<'u> {
    pub root: Root<'u>,
    /// Numbers of fields and of elements.
    pub path: Vec<usize>,
    /// The part of the sequence at the end of the path that it covers, if not all.
    pub window: Option<Range<usize>>,
}

#[derive(Clone)]
pub(super) enum Root<'u> {
    Slot(usize),
    /// A value that nothing can change.
    Frozen(Datum<'u>),
}

#[derive(Clone)]
pub(super) struct Seq<'u> {
    store: Store<'u>,
    window: Option<Range<usize>>,
}

/// Tables and literals are read where they lie, so that looking up one entry does not convert them all.
#[derive(Clone)]
enum Store<'u> {
    Owned(Rc<Vec<Datum<'u>>>),
    Table(&'u [Value]),
    Bytes(&'u [u8]),
}

impl<'u> Datum<'u> {
    pub(super) fn constant(value: &'u Value) -> Datum<'u> {
        match value {
            Value::Bool(value) => Datum::Bool(*value),
            Value::Int(value) => Datum::Int(Int::of(value)),
            Value::Float(value) => Datum::Float(*value),
            Value::Record(variant, fields) => Datum::record(*variant, fields.iter().map(Datum::constant).collect()),
            Value::Seq(elements) => Datum::Seq(Seq { store: Store::Table(elements), window: None }),
            Value::Ref(pointee) => Datum::constant(pointee).frozen(),
            Value::Fn(function) => Datum::Fn(*function),
            Value::Missing => Datum::Unset,
        }
    }

    pub(super) fn record(variant: usize, fields: Vec<Datum<'u>>) -> Datum<'u> {
        Datum::Record(variant, Rc::new(fields))
    }

    pub(super) fn list(elements: Vec<Datum<'u>>) -> Datum<'u> {
        Datum::Seq(Seq { store: Store::Owned(Rc::new(elements)), window: None })
    }

    pub(super) fn bytes(bytes: &'u [u8]) -> Datum<'u> {
        Datum::Seq(Seq { store: Store::Bytes(bytes), window: None })
    }

    /// A reference to this value as it is now.
    pub(super) fn frozen(self) -> Datum<'u> {
        Datum::Ref(Rc::new(Pointer::to(Root::Frozen(self))))
    }

    pub(super) fn into_seq(self) -> Run<Seq<'u>> {
        if let Datum::Seq(seq) = self { Ok(seq) } else { Err(Halt::Stuck) }
    }

    /// A field or an element.
    pub(super) fn part(&self, at: usize) -> Run<Datum<'u>> {
        match self {
            Datum::Record(_, fields) if at < fields.len() => Ok(fields[at].clone()),
            Datum::Seq(seq) if at < seq.len() => Ok(seq.element(at)),
            _ => Err(Halt::Stuck),
        }
    }

    /// The fields or elements, no longer shared with any copy.
    pub(super) fn parts_mut(&mut self, budget: &mut Budget) -> Run<&mut Vec<Datum<'u>>> {
        match self {
            Datum::Record(_, fields) => Ok(Rc::make_mut(fields)),
            Datum::Seq(seq) => seq.own(budget),
            _ => Err(Halt::Stuck),
        }
    }
}

impl<'u> Pointer<'u> {
    pub(super) fn to(root: Root<'u>) -> Pointer<'u> {
        Pointer { root, path: Vec::new(), window: None }
    }
}

/// `len` elements from `start` of the elements `outer`.
pub(super) fn narrow(outer: Range<usize>, start: usize, len: usize) -> Run<Range<usize>> {
    match start.checked_add(len) {
        Some(end) if end <= outer.len() => Ok(outer.start + start..outer.start + end),
        _ => Err(Halt::Stuck),
    }
}

impl<'u> Seq<'u> {
    pub(super) fn len(&self) -> usize {
        match (&self.window, &self.store) {
            (Some(window), _) => window.end - window.start,
            (None, Store::Owned(elements)) => elements.len(),
            (None, Store::Table(elements)) => elements.len(),
            (None, Store::Bytes(bytes)) => bytes.len(),
        }
    }

    pub(super) fn elements(&self) -> impl Iterator<Item = Datum<'u>> {
        (0..self.len()).map(|at| self.element(at))
    }

    fn element(&self, at: usize) -> Datum<'u> {
        let at = if let Some(window) = &self.window { window.start + at } else { at };
        match &self.store {
            Store::Owned(elements) => elements[at].clone(),
            Store::Table(elements) => Datum::constant(&elements[at]),
            Store::Bytes(bytes) => Datum::Int(Int::Small(bytes[at].into())),
        }
    }

    pub(super) fn window(mut self, start: usize, len: usize) -> Run<Seq<'u>> {
        let outer = self.window.clone().unwrap_or(0..self.len());
        self.window = Some(narrow(outer, start, len)?);
        Ok(self)
    }

    pub(super) fn own(&mut self, budget: &mut Budget) -> Run<&mut Vec<Datum<'u>>> {
        if !matches!((&self.store, &self.window), (Store::Owned(elements), None) if Rc::strong_count(elements) == 1) {
            budget.allocate(self.len())?;
            *self = Seq { store: Store::Owned(Rc::new(self.elements().collect())), window: None };
        }
        if let Store::Owned(elements) = &mut self.store { Ok(Rc::make_mut(elements)) } else { Err(Halt::Stuck) }
    }
}

/// A list of a million boxes must not take a million frames to free.
impl Drop for Store<'_> {
    fn drop(&mut self) {
        let Store::Owned(elements) = self else { return };
        let Some(mut pending) = Rc::get_mut(elements).map(std::mem::take) else { return };
        while let Some(mut datum) = pending.pop() {
            if let Datum::Record(_, parts) | Datum::Seq(Seq { store: Store::Owned(parts), .. }) = &mut datum {
                Rc::get_mut(parts).into_iter().for_each(|parts| pending.append(parts));
            }
        }
    }
}
