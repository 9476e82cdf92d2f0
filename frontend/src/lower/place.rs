//! Places, borrows and projections.

use super::drops::Holds;
use super::expr::Want;
use super::fold::{self, distance, offset};
use super::promotion::Start;
use super::{Lowerer, cast, index, literal};
use crate::instances::Target;
use crate::names::DefId;
use crate::tree::{BodyId, ExprId, ExprKind as Source, LocalId};
use crate::types::{self, Head};
use std::sync::Arc;
use stipula_ir::*;

/// The ends of a range.
#[derive(Clone, Default)]
pub(crate) struct Bounds {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub inclusive: bool,
}

impl Lowerer<'_, '_> {
    /// A field. Premise: `base` is of that variant.
    pub fn field(&self, base: &Expr, variant: usize, field: usize) -> Expr {
        let ty = match &base.ty {
            Ty::Tuple(fields) => fields.get(field),
            Ty::Adt(id) => self.unit().adts[id.0]
                .variants
                .get(variant)
                .and_then(|own| own.fields.get(field))
                .map(|field| &field.ty),
            _ => None,
        };
        ty.map_or_else(Expr::unit, |ty| fold::field(base, variant, field, ty))
    }

    pub fn len(&self, sequence: &Expr) -> Expr {
        fold::len(sequence, &self.usize())
    }

    /// Part of a sequence, as a place of type `ty`. Premise: it is in range.
    pub fn window_as(&self, ty: Ty, base: &Expr, start: &Expr, len: &Expr) -> Expr {
        fold::window(ty, base, start, len)
    }

    pub fn window(&self, base: &Expr, start: &Expr, len: &Expr) -> Expr {
        let ty = match base.ty.element() {
            Some(element) if base.ty != Ty::Str => Ty::Slice(Arc::new(element.clone())),
            _ => Ty::Str,
        };
        self.window_as(ty, base, start, len)
    }

    /// All of a sequence, as a place of type `ty`.
    pub fn whole_as(&self, ty: Ty, base: &Expr) -> Expr {
        self.window_as(ty, base, &Expr::int(0, self.usize()), &self.len(base))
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
    pub fn subslice(&self, base: &Expr, bounds: &Bounds) -> (Expr, Expr) {
        let len = self.len(base);
        let below = if bounds.inclusive { CompareOp::Lt } else { CompareOp::Le };
        let low = bounds.low.clone().unwrap_or_else(|| literal(0, &len));
        let start = cast(Overflow::Never, &low, &len.ty);
        let (mut valid, end) = match &bounds.high {
            None => (self.not_negative(&low), len),
            Some(high) => {
                let past = offset(&cast(Overflow::Never, high, &len.ty), &literal(u8::from(bounds.inclusive), &len));
                (self.not_negative(&low).and(&self.not_negative(high)).and(&high.compare(below, &len)), past)
            }
        };
        if bounds.low.is_some() {
            valid = valid.and(&low.compare(CompareOp::Le, &end));
        }
        if base.ty == Ty::Str {
            let cuts = [(&bounds.low, &start), (&bounds.high, &end)].into_iter().filter(|(given, _)| given.is_some());
            valid = cuts.fold(valid, |valid, (_, at)| valid.and(&self.is_char_boundary(base, at)));
        }
        (valid, self.between(base, &start, &end))
    }

    /// Whether `at` is the end of a `str`, or the start of one of its characters.
    pub fn is_char_boundary(&self, text: &Expr, at: &Expr) -> Expr {
        let byte = index(text, at);
        let starts = byte.binary(BinaryOp::BitAnd, Overflow::Never, &literal(0xC0, &byte));
        let inside = at.compare(CompareOp::Lt, &self.len(text));
        // In UTF-8 the second implies the first, which the prover would not know.
        let before = index(text, &at.binary(BinaryOp::Sub, Overflow::Never, &literal(1, at)));
        let follows_ascii = before.compare(CompareOp::Lt, &literal(0x80, &byte));
        let starts = inside.and(&starts.compare(CompareOp::Ne, &literal(0x80, &byte)).or(&follows_ascii));
        at.compare(CompareOp::Eq, &literal(0, at)).or(&at.compare(CompareOp::Eq, &self.len(text))).or(&starts)
    }

    /// The ends of a value, if it is one of the library's ranges. One that has been run to its end is empty.
    pub fn bounds(&self, range: &Expr) -> Option<Bounds> {
        let def = self.program.def_of(&range.ty).filter(|def| def.is_marked("range"))?;
        let named = |name: &str| {
            def.variants()[0]
                .fields
                .iter()
                .position(|field| field.name == name)
                .map(|at| super::arith::inexact(&self.field(range, 0, at)))
        };
        let (mut low, high) = (named("start"), named("end"));
        if let (Some(start), Some(end), Some(exhausted)) =
            (&low, &high, named("exhausted").filter(|flag| flag.as_bool() != Some(false)))
        {
            low =
                Some(fold::select(&exhausted, &end.binary(BinaryOp::Add, Overflow::Saturate, &literal(1, end)), start));
        }
        Some(Bounds { low, high, inclusive: def.name().ends_with("Inclusive") })
    }

    /// Lowers an expression for reading, or with `access` as a place that can be borrowed so.
    pub(super) fn place(&mut self, id: ExprId, access: Option<Mutability>) -> Expr {
        let body = self.body();
        self.at(body[id].span, |this| match &body[id].kind {
            _ if this.has_failed() => this.unreached(id),
            Source::Local(local) => this.local(id, *local),
            Source::Const(def, args, _) => {
                let args: Vec<types::Ty> = args.iter().map(|arg| this.instantiated(arg)).collect();
                match this.world.def(*def).constant().is_some_and(|own| own.storage.is_some()) {
                    true => this.constant(id, *def, args),
                    false => this.use_of_constant(id, access, |this| this.constant(id, *def, args)),
                }
            }
            Source::InlineConst(value) => this.use_of_constant(id, access, |this| this.inline_constant(id, *value)),
            Source::Deref(pointer) => this.dereference(id, *pointer, access),
            Source::Field(base, field) => {
                let base = this.place(*base, access);
                this.field(&base, 0, *field)
            }
            Source::Index(base, at) => this.element_at(*base, *at, access),
            _ => {
                let start = this.start();
                let value = this.value(id);
                this.place_of_value(id, value, start, access)
            }
        })
    }

    pub(super) fn borrow(&mut self, id: ExprId, place: ExprId) -> Expr {
        let ty = self.source_type(id);
        let access = ty.pointee().map_or(Mutability::Shared, |(access, _)| access);
        let place = self.place(place, Some(access));
        self.reference_to(place, &ty)
    }

    /// A borrow, of the type `ty`, of a place of the source. That of a `dyn` is a pointer already, of some kind.
    pub(super) fn reference_to(&mut self, place: Expr, ty: &types::Ty) -> Expr {
        match self.program.object_behind(ty) {
            Some(_) => self.repointed(place, ty),
            None => place.borrow(ty.pointee().map_or(Mutability::Shared, |(access, _)| access)),
        }
    }

    /// The place of a `dyn` is the pointer that leads to it.
    fn dereference(&mut self, id: ExprId, pointer: ExprId, access: Option<Mutability>) -> Expr {
        let (body, ty) = (self.body(), self.source_type(pointer));
        match ty.pointee() {
            Some((own, pointee)) => {
                let access = access.filter(|access| *access == Mutability::Mutable && own == Mutability::Mutable);
                let reference = if body.is_place(pointer) { self.place(pointer, access) } else { self.value(pointer) };
                if matches!(pointee.head, Head::Dyn(..)) { reference } else { reference.pointee() }
            }
            None if self.is_lang(&ty, "Box") || self.is_lang(&ty, "Vec") => {
                let (owner, content) = (self.place(pointer, access.or(Some(Mutability::Shared))), self.type_of(id));
                self.content(&owner, &ty, content)
            }
            None => self.overloaded([("ops::Deref", "deref"), ("ops::DerefMut", "deref_mut")], pointer, None, access),
        }
    }

    /// What a `Box` or a `Vec` owns, which has the type `content`.
    pub(super) fn content(&self, owner: &Expr, ty: &types::Ty, content: Ty) -> Expr {
        match ty.args[0].head {
            _ if matches!(owner.ty, Ty::Vec(_)) => self.whole_as(content, owner),
            Head::Dyn(..) => owner.clone(),
            Head::Slice | Head::Str => self.whole_as(content, &self.field(owner, 0, 0)),
            _ => self.unboxed(owner),
        }
    }

    /// What a `Box` of a type with a size owns.
    pub(super) fn unboxed(&self, owner: &Expr) -> Expr {
        index(&self.field(owner, 0, 0), &Expr::int(0, self.usize()))
    }

    /// `*base` or `base[at]`, by the one of two traits that the access needs.
    fn overloaded(
        &mut self,
        methods: [(&'static str, &'static str); 2],
        base: ExprId,
        at: Option<ExprId>,
        access: Option<Mutability>,
    ) -> Expr {
        let access = access.unwrap_or(Mutability::Shared);
        let values = self.in_order(1 + usize::from(at.is_some()), |this, nth| match at.filter(|_| nth == 1) {
            Some(at) => this.value(at),
            None => {
                let (place, ty) = (this.place(base, Some(access)), this.source_type(base).borrowed(access));
                this.reference_to(place, &ty)
            }
        });
        let args = [base].into_iter().chain(at).map(|id| self.source_type(id)).collect();
        self.call_trait(methods[usize::from(access == Mutability::Mutable)], args, values).pointee()
    }

    fn element_at(&mut self, base: ExprId, at: ExprId, access: Option<Mutability>) -> Expr {
        let (sequence, key) = (self.source_type(base), self.source_type(at));
        let is_sequence =
            matches!(sequence.head, Head::Array | Head::Slice | Head::Str) || self.is_lang(&sequence, "Vec");
        if !is_sequence || !key.is_integer() && !key.adt().is_some_and(|id| self.world.def(id).is_marked("range")) {
            return self.overloaded([("ops::Index", "index"), ("ops::IndexMut", "index_mut")], base, Some(at), access);
        }
        // The language's own indexing follows the references in its base only after the index is known.
        let is_late = self.is_built_in_index(base, at) && self.is_path(base);
        let base = self.place(base, access.or(Some(Mutability::Shared)));
        let (base, at) = self.place_before(base, is_late, |this| this.operands(&[at]).remove(0));
        self.indexing(|this| this.indexed(&base, &at))
    }

    fn is_built_in_index(&mut self, base: ExprId, at: ExprId) -> bool {
        matches!(self.source_type(base).head, Head::Array | Head::Slice) && self.source_type(at).is_integer()
    }

    /// Whether an expression names a part of a variable, with no call of `index` or `deref`, which would borrow it at once.
    fn is_path(&mut self, id: ExprId) -> bool {
        match self.body()[id].kind {
            Source::Field(base, _) => self.is_path(base),
            Source::Index(base, at) => self.is_built_in_index(base, at) && self.is_path(base),
            Source::Deref(base) => {
                let pointer = self.source_type(base);
                (pointer.pointee().is_some() || self.is_lang(&pointer, "Box")) && self.is_path(base)
            }
            ref kind => matches!(kind, Source::Local(_)),
        }
    }

    /// `base[at]` for an index or a range, with its check.
    pub fn indexed(&mut self, base: &Expr, at: &Expr) -> Expr {
        let Some(bounds) = self.bounds(at) else { return self.checked_index(base, at) };
        let (valid, part) = self.subslice(base, &bounds);
        if bounds.low.is_some() || bounds.high.is_some() {
            self.require(
                CheckKind::Bounds,
                valid,
                (base.ty == Ty::Str).then_some("an index is out of bounds, or not at a character boundary"),
            );
        }
        part
    }

    /// The variable that a place lies in or behind, if that place takes no work to find.
    pub(super) fn named_local(&self, id: ExprId) -> Option<LocalId> {
        let body = &self.frame().body;
        let is_built_in = |pointer: &types::Ty| pointer.pointee().is_some() || self.is_lang(pointer, "Box");
        match body[id].kind {
            Source::Local(local) => Some(local),
            Source::Field(base, _) => self.named_local(base),
            Source::Deref(base) if is_built_in(&body[base].ty) => self.named_local(base),
            _ => None,
        }
    }

    /// What a variable stands for. Even one that is not yet initialised has a place, so code that finds none has lost it.
    pub(super) fn local(&mut self, used_at: ExprId, local: LocalId) -> Expr {
        let frame = self.frame();
        if let Some(value) = frame.on_entry.get(&local).filter(|_| frame.in_old).or(frame.values.get(&local)) {
            return value.clone();
        }
        let name = frame.body[local].name;
        if self.in_clause() || frame.body[used_at].in_clause {
            let help = "name the index from `enumerate`, and read the element through it";
            self.error("name-without-value", format!("`{name}` has no value at this clause"), help);
        } else {
            let help = "pass it to the closure as an argument, or mark this function `#[plain]`";
            self.error("internal", format!("Stipula has a bug: it did not see that `{name}` is captured"), help);
        }
        let ty = self.local_type(local);
        self.nothing(&ty)
    }

    /// The library's constants, and those that depend on a generic parameter, are computed where they are used.
    fn constant(&mut self, id: ExprId, def: DefId, args: Vec<types::Ty>) -> Expr {
        let (ty, target) = (self.type_of(id), self.program.resolve(def, args, self.context));
        let named = match self.checked(target) {
            Some(Target::Item(def, args) | Target::Builtin(def, args)) if self.world.def(def).is_library() => {
                return self.library_constant(def, args, ty);
            }
            Some(Target::Item(def, args)) if args.iter().any(types::Ty::has_params) => {
                return self
                    .open_constant(|this| this.inline(BodyId::Code(def), args, Vec::new(), false, &ty, Want::Value));
            }
            Some(Target::Item(def, args)) => self.program.constant(def, args, self.context),
            Some(Target::Unknown(_, args)) if args.iter().any(|arg| self.program.may_bind_lifetimes(arg)) => {
                let message =
                    "this constant may differ with a lifetime inside a `fn` or `dyn` type, and those are not read";
                self.error("unsupported-type", message, "pass its value in, or read it in a `#[plain]` function");
                return self.nothing(&ty);
            }
            Some(Target::Unknown(def, args) | Target::Builtin(def, args) | Target::Dynamic(def, args)) => {
                let name = format!("{}::{}", self.world.show(&args[0]), self.world.def(def).name());
                Ok(self.program.unknown(
                    name,
                    &[args, vec![types::Ty::plain(Head::FnItem(def))]].concat(),
                    ty.clone(),
                    Value::Missing,
                    self.context.site,
                ))
            }
            None => return self.nothing(&ty),
        };
        match self.checked(named) {
            Some(named) => Expr::new(ExprKind::Const(named), ty),
            None => self.nothing(&ty),
        }
    }

    /// Each use of a constant is a copy of its own.
    fn use_of_constant(
        &mut self,
        id: ExprId,
        access: Option<Mutability>,
        lower: impl FnOnce(&mut Self) -> Expr,
    ) -> Expr {
        let start = self.start();
        let constant = lower(self);
        let is_copied =
            access == Some(Mutability::Mutable) || !constant.is_place() || self.has_effects_in_place(&constant);
        if !is_copied {
            return constant;
        }
        match self.place_of_value(id, constant, start, access) {
            // It would pass for a place, and a cell in it could be written.
            copy if access.is_none() && matches!(copy.kind, ExprKind::Const(_)) && !self.is_pure() => {
                self.store("value", copy)
            }
            copy => copy,
        }
    }

    fn inline_constant(&mut self, id: ExprId, value: ExprId) -> Expr {
        let (ty, args) = (self.type_of(id), self.frame().args.clone());
        if args.iter().any(|arg| arg.has_params() || arg.any(&mut |part| matches!(part.head, Head::Round(_)))) {
            return self.open_constant(|this| this.value(value));
        }
        let named = self.program.inline_constant((self.frame().id, Some(value)), &args, ty.clone(), self.context);
        match self.checked(named) {
            Some(named) if !ty.is_unit() => Expr::new(ExprKind::Const(named), ty),
            _ => self.nothing(&ty),
        }
    }

    fn library_constant(&mut self, def: DefId, args: Vec<types::Ty>, ty: Ty) -> Expr {
        match self.world.def(def).constant().and_then(|own| own.value.as_ref()) {
            Some(_) => self.inline(BodyId::Code(def), args, Vec::new(), false, &ty, Want::Value),
            None => crate::library::intrinsic(self, &self.world.def(def), args, Vec::new(), ty),
        }
    }

    /// rustc computes it for each type, and builds nothing if that fails. So Rust's own checks in it hold, though not our
    /// clauses.
    fn open_constant(&mut self, lower: impl FnOnce(&mut Self) -> Expr) -> Expr {
        use CheckKind::*;
        let (first, outer) = (self.out.checks.len(), std::mem::replace(&mut self.in_constant, true));
        let value = self.owning(Holds::Both, lower);
        self.in_constant = outer;
        for (id, info) in self.out.checks.iter_mut().enumerate().skip(first) {
            let is_of_rust = matches!(info.kind, Assert | Bounds | Overflow | Division | Shift | Panic);
            info.is_given |= is_of_rust && !info.is_only_in_c && !self.claims.contains(&CheckId(id));
        }
        value
    }

    fn has_effects_in_place(&self, constant: &Expr) -> bool {
        match constant.kind {
            ExprKind::Const(id) => self.holds_effects(&self.unit().consts[id.0].value, &constant.ty),
            _ => self.may_have_effects(&constant.ty),
        }
    }

    /// Whether it matters to a value where it is: it has a `Drop`, or a cell. As for rustc, `None` has neither.
    pub(super) fn holds_effects(&self, value: &Value, ty: &Ty) -> bool {
        self.may_have_effects(ty)
            && match (value, ty.element()) {
                _ if self.has_own_effects(ty) => true,
                (Value::Record(variant, fields), _) => {
                    fields.iter().zip(self.unit().fields(ty, *variant)).any(|(field, ty)| self.holds_effects(field, ty))
                }
                (Value::Seq(elements), Some(own)) => elements.iter().any(|element| self.holds_effects(element, own)),
                _ => true,
            }
    }

    fn has_own_effects(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Cell(_)) || self.program.has_own_drop(ty)
    }

    pub(super) fn may_have_effects(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(_) | Ty::Tuple(_) | Ty::Array(..) | Ty::Vec(_) | Ty::Cell(_))
            && (self.program.needs_drop(ty) || self.unit().holds(ty, &|part| matches!(part, Ty::Cell(_))))
    }

    /// The place of a value that has been lowered since `start`.
    fn place_of_value(&mut self, id: ExprId, value: Expr, start: Start, access: Option<Mutability>) -> Expr {
        match (access, &value.kind) {
            (Some(Mutability::Shared), _) if let Some(constant) = self.promoted(id, &value, start) => constant,
            // An older temporary may have another name, which must not see the writes.
            (Some(Mutability::Mutable), ExprKind::Var(var)) if *var >= start.var && self.can_be_a_place(*var) => {
                self.mutable[var.0] = true;
                value
            }
            _ => self.temporary_place(id, value, access),
        }
    }

    /// Whether a variable is a plain temporary that lasts to the end of the statement.
    fn can_be_a_place(&self, var: VarId) -> bool {
        let Var { temporary, ty, .. } = &self.out.vars[var.0];
        *temporary
            && self.depth == 0
            && !self.in_clause()
            && !self.mutable[var.0]
            && !self.inlined[var.0]
            && !self.program.needs_drop(ty)
    }

    pub(super) fn temporary_place(&mut self, id: ExprId, value: Expr, access: Option<Mutability>) -> Expr {
        if self.program.needs_drop(&value.ty) && !self.is_pure() {
            self.owned_temporary(id, value)
        } else {
            self.materialise(value, access)
        }
    }

    /// Gives a value a place that lasts as long as Rust's temporary would.
    pub fn materialise(&mut self, value: Expr, access: Option<Mutability>) -> Expr {
        let needs_none = |access: &Mutability| self.in_clause() || self.is_for_clause && *access == Mutability::Shared;
        let Some(access) = access.filter(|access| !needs_none(access)) else { return value };
        if access == Mutability::Shared
            && let Some(constant) = self.promote(&value)
        {
            return constant;
        }
        if self.program.needs_drop(&value.ty) && !self.is_pure() {
            return self.owned(value);
        }
        let var = match value.kind {
            ExprKind::Var(var) if access == Mutability::Shared && self.can_be_a_place(var) => var,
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

    /// A deep copy.
    pub fn copy(&mut self, place: &Expr) -> Expr {
        if self.is_pure() || !self.unit().owns_heap(&place.ty) {
            return if self.program.needs_drop(&place.ty) && !self.is_pure() {
                self.duplicate(place)
            } else {
                place.clone()
            };
        }
        let source = if place.is_place() { place.clone() } else { self.store("original", place.clone()) };
        let copy = self.temporary("copy", place.ty.clone());
        self.memory(MemoryOp::Clone(copy, source));
        self.var(copy)
    }
}
