//! Places, borrows and projections. A projection of a value that was just built is the part itself, so that the
//! `Option` of `a.get(i)` or the pair of `enumerate` never comes into being.

use super::{Lowerer, cast, literal};
use crate::typed::{self, ExprKind as Source};
use std::sync::Arc;
use stipula_ir::*;

/// The bounds of a range, lowered.
#[derive(Clone)]
pub(crate) struct Span {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub inclusive: bool,
}

pub(crate) fn record(ty: &Ty, variant: usize, fields: impl Into<Vec<Expr>>) -> Expr {
    Expr::new(ExprKind::Record(variant, fields.into()), ty.clone())
}

/// The condition, if `value` chooses between two different variants, and those variants.
fn two_variants(value: &Expr) -> Option<(&Expr, [(usize, &Expr); 2])> {
    let ExprKind::If(condition, then, otherwise) = &value.kind else { return None };
    match (&then.kind, &otherwise.kind) {
        (ExprKind::Record(first, _), ExprKind::Record(second, _)) if first != second => {
            Some((condition, [(*first, then), (*second, otherwise)]))
        }
        _ => None,
    }
}

pub(crate) fn is_variant(value: &Expr, variant: usize) -> Expr {
    match (&value.kind, two_variants(value)) {
        (ExprKind::Record(own, _), _) => Expr::bool(*own == variant),
        (_, Some((condition, [(first, _), _]))) if first == variant => condition.clone(),
        (_, Some((condition, [_, (second, _)]))) if second == variant => condition.negated(),
        _ => Expr::new(ExprKind::IsVariant(value.clone(), variant), Ty::Bool),
    }
}

/// An element. Premise: `at` is in range.
pub(crate) fn index(sequence: &Expr, at: &Expr) -> Expr {
    let constant = at.as_int().and_then(|at| usize::try_from(at).ok());
    match (&sequence.kind, constant) {
        (ExprKind::Array(elements), Some(at)) if at < elements.len() => elements[at].clone(),
        (ExprKind::Window { base, start, .. }, _) => index(base, &offset(start, at)),
        _ => {
            let element = sequence.ty.element().cloned().unwrap_or_else(Ty::unit);
            Expr::new(ExprKind::Index(sequence.clone(), at.clone()), element)
        }
    }
}

fn is_zero(value: &Expr) -> bool {
    value.as_int() == Some(&BigInt::ZERO)
}

/// `start + by`, which is known to fit.
pub(super) fn offset(start: &Expr, by: &Expr) -> Expr {
    match (start.as_int(), by.as_int()) {
        _ if is_zero(start) => by.clone(),
        _ if is_zero(by) => start.clone(),
        (Some(left), Some(right)) if start.ty.int().is_some_and(|int| int.contains(&(left + right))) => {
            literal(left + right, start)
        }
        _ => start.binary(BinaryOp::Add, Overflow::Never, by),
    }
}

/// `end - start`, which is known to fit.
fn distance(start: &Expr, end: &Expr) -> Expr {
    match (start.as_int(), end.as_int(), &end.kind) {
        _ if is_zero(start) => end.clone(),
        (Some(low), Some(high), _) if low <= high => literal(high - low, end),
        (_, _, ExprKind::Binary(BinaryOp::Add, Overflow::Never, base, len)) if base == start => len.clone(),
        _ => end.binary(BinaryOp::Sub, Overflow::Never, start),
    }
}

/// Whether a value names no variable.
pub(super) fn is_closed(value: &Expr) -> bool {
    !value.any(&mut |node| matches!(node.kind, ExprKind::Var(_)))
}

impl typed::Expr {
    /// Whether Rust takes it as a place, and does not copy it before it is borrowed.
    pub(super) fn is_place(&self) -> bool {
        use Source::*;
        matches!(self.kind, Local(_) | Const(_) | Deref(_) | Field(..) | Index(..) | Slice(..))
    }
}

impl Lowerer<'_> {
    /// A field. Premise: `base` is of that variant.
    pub fn field(&self, base: &Expr, variant: usize, field: usize) -> Expr {
        let chosen = two_variants(base).and_then(|(_, both)| both.into_iter().find(|(own, _)| *own == variant));
        match &chosen.map_or(base, |(_, value)| value).kind {
            ExprKind::Record(own, fields) if *own == variant => fields[field].clone(),
            _ => {
                let ty = self.unit.fields(&base.ty, variant)[field].clone();
                Expr::new(ExprKind::Field { base: base.clone(), variant, field }, ty)
            }
        }
    }

    pub fn len(&self, sequence: &Expr) -> Expr {
        match (&sequence.kind, &sequence.ty) {
            (_, Ty::Array(_, len)) => Expr::int(*len, self.usize()),
            (ExprKind::Window { len, .. }, _) => len.clone(),
            _ => Expr::new(ExprKind::Len(sequence.clone()), self.usize()),
        }
    }

    /// Part of a sequence, as a place of type `ty`. Premise: it is in range.
    pub fn window_as(&self, ty: Ty, base: &Expr, start: &Expr, len: &Expr) -> Expr {
        match &base.kind {
            _ if base.ty == ty && is_zero(start) && *len == self.len(base) => base.clone(),
            ExprKind::Window { base, start: outer, .. } => self.window_as(ty, base, &offset(outer, start), len),
            _ => Expr::new(ExprKind::Window { base: base.clone(), start: start.clone(), len: len.clone() }, ty),
        }
    }

    pub fn window(&self, base: &Expr, start: &Expr, len: &Expr) -> Expr {
        let ty = match base.ty.element() {
            Some(element) if base.ty != Ty::Str => Ty::Slice(Arc::new(element.clone())),
            _ => Ty::Str,
        };
        self.window_as(ty, base, start, len)
    }

    /// The elements from `start` up to `end`.
    pub fn between(&self, base: &Expr, start: &Expr, end: &Expr) -> Expr {
        self.window(base, start, &distance(start, end))
    }

    /// `base[at]`, with its check.
    pub fn checked_index(&mut self, base: &Expr, at: &Expr) -> Expr {
        let not_negative = self.not_negative(at);
        self.require(CheckKind::Bounds, not_negative.and(&at.compare(CompareOp::Lt, &self.len(base))), None);
        index(base, &cast(Overflow::Never, at, &self.usize()))
    }

    /// Whether a range lies within `base`, and the place that it then names.
    pub fn subslice(&self, base: &Expr, span: &Span) -> (Expr, Expr) {
        let len = self.len(base);
        let below = if span.inclusive { CompareOp::Lt } else { CompareOp::Le };
        let low = span.low.clone().unwrap_or_else(|| literal(0, &len));
        let start = cast(Overflow::Never, &low, &len.ty);
        let (mut valid, end) = match &span.high {
            None => (self.not_negative(&low), len),
            Some(high) => {
                let past = offset(&cast(Overflow::Never, high, &len.ty), &literal(u8::from(span.inclusive), &len));
                (self.not_negative(&low).and(&self.not_negative(high)).and(&high.compare(below, &len)), past)
            }
        };
        if span.low.is_some() {
            valid = valid.and(&low.compare(CompareOp::Le, &end));
        }
        if base.ty == Ty::Str {
            let cuts = [(&span.low, &start), (&span.high, &end)].into_iter().filter(|(given, _)| given.is_some());
            valid = cuts.fold(valid, |valid, (_, at)| valid.and(&self.is_char_boundary(base, at)));
        }
        (valid, self.between(base, &start, &end))
    }

    /// Checks that a range is `valid` for `base`.
    pub fn require_cut(&mut self, base: &Expr, valid: Expr) {
        let message = (base.ty == Ty::Str).then_some("an index is out of bounds, or not at a character boundary");
        self.require(CheckKind::Bounds, valid, message);
    }

    /// Whether `at` is the end of a `str`, or the start of one of its characters.
    pub fn is_char_boundary(&self, text: &Expr, at: &Expr) -> Expr {
        let byte = index(text, at);
        let starts = byte.binary(BinaryOp::BitAnd, Overflow::Never, &literal(0xC0, &byte));
        let inside = at.compare(CompareOp::Lt, &self.len(text));
        let starts = inside.and(&starts.compare(CompareOp::Ne, &literal(0x80, &byte)));
        at.compare(CompareOp::Eq, &literal(0, at)).or(&at.compare(CompareOp::Eq, &self.len(text))).or(&starts)
    }

    pub(super) fn span(&mut self, range: &typed::Range) -> Span {
        let bounds: Vec<&typed::Expr> = range.low.iter().chain(&range.high).collect();
        let mut values = self.operands(&bounds).into_iter();
        let low = range.low.as_ref().and_then(|_| values.next());
        Span { low, high: values.next(), inclusive: range.inclusive }
    }

    /// Lowers an expression for reading, or with `access` as a place that can be borrowed so.
    pub(super) fn place(&mut self, source: &typed::Expr, access: Option<Mutability>) -> Expr {
        self.at(source.pos, |this| match &source.kind {
            Source::Local(local) => this.local(*local, &source.ty),
            Source::Const(id) => {
                let constant = Expr::new(ExprKind::Const(*id), source.ty.clone());
                // Each use of a constant is a copy of its own.
                if access == Some(Mutability::Mutable) { this.materialise(constant, access) } else { constant }
            }
            Source::Deref(reference) => this.value(reference).pointee(),
            Source::Field(base, field) => {
                let base = this.place(base, access);
                this.field(&base, 0, *field)
            }
            Source::Index(base, at) => {
                let base = this.place(base, access.or(Some(Mutability::Shared)));
                let (base, at) = this.place_before(base, |this| this.operands(&[at]).remove(0));
                this.indexing(|this| this.checked_index(&base, &at))
            }
            Source::Slice(base, range) => {
                let base = this.place(base, access.or(Some(Mutability::Shared)));
                let (base, span) = this.place_before(base, |this| this.span(range));
                let (valid, part) = this.subslice(&base, &span);
                if span.low.is_some() || span.high.is_some() {
                    this.indexing(|this| this.require_cut(&base, valid));
                }
                part
            }
            _ => {
                let value = this.value(source);
                this.materialise(value, access)
            }
        })
    }

    fn local(&mut self, local: typed::LocalId, ty: &Ty) -> Expr {
        let on_entry = self.frame.on_entry.get(&local).filter(|_| self.frame.in_old);
        if let Some(value) = on_entry.or(self.frame.values.get(&local)) {
            return value.clone();
        }
        let message = format!("`{}` has no value at this clause", self.frame.locals[local.0].name);
        self.error("name-without-value", message, "name the index from `enumerate`, and read the element through it");
        self.nothing(ty)
    }

    /// Gives a value a place that lasts as long as Rust's temporary would.
    pub fn materialise(&mut self, value: Expr, access: Option<Mutability>) -> Expr {
        let Some(access) = access.filter(|_| !self.in_clause()) else { return value };
        if access == Mutability::Shared
            && let Some(constant) = self.promote(&value)
        {
            return constant;
        }
        let var = match value.kind {
            ExprKind::Var(var) if self.depth == 0 && self.out.vars[var.0].temporary && !self.mutable[var.0] => var,
            _ if self.depth == 0 => {
                let var = self.temporary("value", value.ty.clone());
                self.emit(StmtKind::Let(var, Some(value)));
                var
            }
            _ => {
                let var = self.temporary("value", value.ty.clone());
                self.hoisted.push(var);
                self.assign(&self.var(var), value);
                var
            }
        };
        self.mutable[var.0] = true;
        self.var(var)
    }

    /// A nameless constant for a value that needs no variable: a borrow of it may outlive the function.
    pub(super) fn promote(&mut self, value: &Expr) -> Option<Expr> {
        if !is_closed(value) {
            return None;
        }
        let computed = eval::constant_within(self.unit, value, eval::COMPILE_TIME_FUEL);
        if computed == Err(eval::Stop::OutOfFuel) {
            let help = "put it in a variable first, and borrow that";
            self.error("limit", "this value is past the limit on the size of a constant", help);
        }
        let computed = computed.ok()?;
        let (ty, pos) = (value.ty.clone(), self.pos);
        // The same place in the source is lowered again for a recursive function, and may be for another instance.
        let same =
            |old: &Const| -> bool { old.pos == pos && old.path.is_empty() && old.ty == ty && old.value == computed };
        let id = self.unit.consts.iter().rposition(same).unwrap_or_else(|| {
            let (path, docs) = (Vec::new(), Vec::new());
            self.unit.consts.push(Const {
                path,
                ty: ty.clone(),
                value: computed.clone(),
                is_unknown: false,
                public: false,
                docs,
                pos,
            });
            self.unit.consts.len() - 1
        });
        Some(Expr::new(ExprKind::Const(ConstId(id)), ty))
    }

    /// A deep copy.
    pub fn copy(&mut self, place: &Expr) -> Expr {
        if self.in_clause() || !self.unit.owns_heap(&place.ty) {
            return place.clone();
        }
        let source = if place.is_place() { place.clone() } else { self.store("original", place.clone()) };
        let copy = self.temporary("copy", place.ty.clone());
        self.memory(MemoryOp::Clone(copy, source));
        self.var(copy)
    }
}
