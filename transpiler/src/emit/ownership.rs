//! The heap: moves, frees, and the operations on `Vec`.
//!
//! A move copies a value and then *forgets* its source, which leaves each `Vec` there empty. Freeing an empty `Vec`
//! does nothing, and leaves it empty. So every variable is freed on every exit, with no flag for whether it was moved,
//! and whatever a trap interrupts is still valid.
//!
//! A big number never moves. Each variable owns those in it, even a view, and so it is given copies.

use super::types::size_type;
use super::{Emitter, Runtime, Writer};
use crate::abi::is_absent;
use crate::c::{self, Declaration, ForHead, Item, LocalId};
use crate::code::*;
use crate::exprs::*;
use crate::layout::Tag;

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    Drop,
    Forget,
    /// Frees the big numbers in a value of a clause, which owns nothing else.
    DropNumbers,
}

impl Duty {
    fn concerns(self, unit: &Unit, ty: &Ty) -> bool {
        if self == Duty::DropNumbers { holds_number(unit, ty) } else { owns(unit, ty) }
    }
}

fn owns(unit: &Unit, ty: &Ty) -> bool {
    unit.owns_heap(ty) && !is_absent(unit, ty)
}

/// `for (size_t i = first; i < end; i++) body`
fn each_index(i: LocalId, first: c::Expr, end: c::Expr, body: c::Expr) -> c::Stmt {
    let counter = Declaration { local: i, ty: size_type(), value: Some(first), cleanup: None };
    let (condition, step) = (Some(c::Expr::Local(i).binary("<", end)), Some(c::Expr::Local(i).postfix("++")));
    c::Stmt::For(Box::new(ForHead { counter, condition, step }), vec![c::Stmt::Expr(body)])
}

impl Emitter<'_> {
    /// The function that frees a value, given its address.
    pub(super) fn dropper(&mut self, ty: &Ty) -> String {
        self.helper(ty, if holds_number(self.unit, ty) { Duty::DropNumbers } else { Duty::Drop })
    }

    fn apply(&mut self, job: Duty, ty: &Ty, place: c::Expr) -> c::Expr {
        c::Expr::call(self.helper(ty, job), [if let Ty::Array(..) = ty { place } else { place.prefix("&") }])
    }

    fn helper(&mut self, ty: &Ty, job: Duty) -> String {
        match (ty, job) {
            (Ty::Exact, _) => return "stp_int_drop".into(),
            (Ty::Vec(_), Duty::Forget) => return self.vec_method(ty, "forget"),
            (Ty::Vec(item), Duty::Drop) if !owns(self.unit, item) => return self.vec_method(ty, "free"),
            _ => {}
        }
        let name = self.names.helper(self.unit, ty, if job == Duty::Forget { "forget" } else { "drop" });
        if self.is_new(&name) {
            let locals = ["value", "i"].map(|name| c::Local { name: name.into(), from_source: true, optional: false });
            // A cleanup gets the address of an array, and other callers that of its first element.
            let pointer = if let Ty::Array(..) = ty { c::Type::void() } else { self.ty(ty) }.pointer();
            let mut function = c::Function {
                specifiers: "STP_INLINE ".into(),
                result: c::Type::void(),
                name: name.clone(),
                params: vec![(LocalId(0), pointer)],
                locals: locals.into(),
                body: None,
                symbol: None,
            };
            if self.is_in_cycle(ty) {
                self.preamble.helpers.extend([Item::Function(function.prototype()), Item::Blank]);
            }
            function.body = Some(self.helper_body(ty, job, c::Expr::Local(LocalId(0)), LocalId(1)));
            self.preamble.helpers.extend([Item::Function(function), Item::Blank]);
        }
        name
    }

    fn helper_body(&mut self, ty: &Ty, job: Duty, pointer: c::Expr, i: LocalId) -> c::Block {
        let value = pointer.clone().prefix("*");
        match ty {
            Ty::Vec(item) => {
                let (items, len) = (self.elements(ty, value.clone()), value.member("len"));
                let items = match self.is_in_cycle(ty) {
                    true => {
                        let call = c::Expr::call(self.items_dropper(ty), [items, len.clone()]);
                        c::Stmt::If(len.binary("!=", c::Expr::number(0)), vec![c::Stmt::Expr(call)], Vec::new())
                    }
                    false => self.each_job(job, item, i, items, len),
                };
                vec![items, c::Stmt::Expr(c::Expr::call(self.vec_method(ty, "free"), [pointer]))]
            }
            Ty::Array(item, len) => {
                let items = pointer.cast(self.pointer(ty, Mutability::Mutable));
                vec![self.each_job(job, item, i, items, c::Expr::number(len))]
            }
            _ => (0..variant_count(self.unit, ty))
                .flat_map(|variant| self.variant_job(ty, variant, job, &value))
                .collect(),
        }
    }

    /// The function in which the drop of a `Vec` recurses. The rest of it can then be inlined, and is nothing after a move.
    fn items_dropper(&mut self, ty: &Ty) -> String {
        let (name, [items, len, i]) = (self.names.helper(self.unit, ty, "drop_items"), [0, 1, 2].map(LocalId));
        let locals =
            ["items", "len", "i"].map(|name| c::Local { name: name.into(), from_source: true, optional: false });
        let slice = Ty::Slice(element_type(ty).clone().into());
        let params = vec![(items, self.pointer(&slice, Mutability::Mutable)), (len, size_type())];
        let body = vec![self.each_job(Duty::Drop, element_type(ty), i, c::Expr::Local(items), c::Expr::Local(len))];
        let function = c::Function {
            specifiers: "static STP_NEVER_INLINE STP_UNUSED ".into(),
            result: c::Type::void(),
            name: name.clone(),
            params,
            locals: locals.into(),
            body: Some(body),
            symbol: None,
        };
        self.preamble.helpers.extend([Item::Function(function), Item::Blank]);
        name
    }

    fn each_job(&mut self, job: Duty, item: &Ty, i: LocalId, items: c::Expr, len: c::Expr) -> c::Stmt {
        each_index(i, c::Expr::number(0), len, self.apply(job, item, items.index(c::Expr::Local(i))))
    }

    fn variant_job(&mut self, ty: &Ty, variant: usize, job: Duty, value: &c::Expr) -> c::Block {
        let unit = self.unit;
        let owning = unit.fields(ty, variant).into_iter().enumerate().filter(|(_, field)| job.concerns(unit, field));
        let call = |(index, field)| {
            let member = self.field_path(ty, variant, index).into_iter().fold(value.clone(), c::Expr::member);
            c::Stmt::Expr(self.apply(job, field, member))
        };
        let calls: c::Block = owning.map(call).collect();
        if calls.is_empty() || tag_type(unit, ty).is_none() {
            return calls;
        }
        vec![c::Stmt::If(self.is_variant(ty, value.clone(), variant), calls, Vec::new())]
    }

    /// One of the functions that the runtime's macros define for a `Vec` type.
    fn vec_method(&mut self, ty: &Ty, method: &str) -> String {
        let (name, item) = (self.define(ty), element_type(ty));
        if self.is_new(&format!("{name}_reserve")) {
            self.runtime.insert(Runtime::Heap);
            let (vec, c_item) = (c::Expr::atom(&name), c::Expr::Type(self.ty(item)));
            let methods = match item {
                _ if is_absent(self.unit, item) => {
                    c::Expr::call("STP_VEC_STORAGE", [vec, c::Expr::number(0), c::Expr::number(1)])
                }
                Ty::Array(..) => {
                    let innermost = std::iter::successors(Some(item), |ty| match ty {
                        Ty::Array(element, _) => Some(element),
                        _ => None,
                    });
                    let align =
                        c::Expr::call("STP_ALIGNOF", [c::Expr::Type(self.ty(innermost.last().unwrap_or(item)))]);
                    c::Expr::call("STP_VEC_STORAGE", [vec, c::Expr::call("sizeof", [c_item]), align])
                }
                _ => c::Expr::call("STP_VEC", [vec, c_item]),
            };
            self.preamble.helpers.extend([Item::Macro(methods), Item::Blank]);
        }
        format!("{name}_{method}")
    }
}

impl Writer<'_, '_> {
    /// Whether a place holds heap that it must free.
    pub(super) fn is_owner(&self, place: &Expr) -> bool {
        let is_copy = |var: VarId| var.0 >= self.routine.vars.len();
        if !place.is_place() || place.root().is_some_and(is_copy) {
            return false;
        }
        if holds_number(self.unit, &place.ty) {
            return self.file.frees_numbers;
        }
        let is_view =
            self.routine.role == Role::Spec || place.root().is_some_and(|var| self.routine.vars[var.0].is_view);
        owns(self.unit, &place.ty) && !is_view && !is_in_constant(place)
    }

    /// The places that give up their heap when a value is stored, passed or returned.
    pub(super) fn moved_places(&self, value: &Expr) -> Vec<Expr> {
        match &value.kind {
            _ if !self.unit.owns_heap(&value.ty) || holds_number(self.unit, &value.ty) => Vec::new(),
            ExprKind::Record(_, parts) | ExprKind::Array(parts) => {
                parts.iter().flat_map(|part| self.moved_places(part)).collect()
            }
            _ => Vec::from_iter(self.is_owner(value).then(|| value.clone())),
        }
    }

    /// A value to store or return. It names each big number that it takes from a place, as to read one copies it.
    pub(super) fn with_own_numbers(&self, value: &Expr) -> Expr {
        let unit = self.unit;
        let own = |parts: Vec<Expr>| parts.iter().map(|part| self.with_own_numbers(part)).collect();
        let record = |variant| value.with(ExprKind::Record(variant, own(fields(unit, value, variant))));
        match (&value.kind, &value.ty) {
            (_, ty) if !self.file.frees_numbers || !wraps_number(unit, ty) => value.clone(),
            (ExprKind::Record(..) | ExprKind::Array(_), _) => value.map(&mut |part| self.with_own_numbers(part)),
            _ if !value.is_place() => value.clone(),
            (_, Ty::Array(_, count)) => {
                let items = (0..*count).map(|at| element(value, &Expr::int(at, Ty::Int(unit.usize()))));
                value.with(ExprKind::Array(own(items.collect())))
            }
            (_, ty) => (1..variant_count(unit, ty))
                .fold(record(0), |others, variant| is_variant(unit, value, variant).choose(&record(variant), &others)),
        }
    }

    pub(super) fn forget(&mut self, places: &[Expr]) {
        for place in places {
            let c_place = self.place(place);
            let call = self.file.apply(Duty::Forget, &place.ty, c_place);
            self.run(call);
        }
    }

    /// Completes the move of a value that has been copied to `heir`.
    pub(super) fn forget_moved(&mut self, heir: &Expr, value: &Expr) {
        if self.is_owner(heir) {
            self.forget(&self.moved_places(value));
        }
    }

    /// Moves a value into a copy that nothing frees, from which the caller hands it on.
    pub(super) fn moved(&mut self, value: &Expr, name: &str) -> Expr {
        let copy = self.spill(name, value);
        self.forget(&self.moved_places(value));
        copy
    }

    /// Likewise for arguments. Any of them that could read what another moves is computed first.
    pub(super) fn moved_arguments(&mut self, args: &[Expr]) -> Vec<Expr> {
        let places: Vec<Expr> = args.iter().flat_map(|arg| self.moved_places(arg)).collect();
        let mut staged = args.to_vec();
        for arg in staged.iter_mut().filter(|_| !places.is_empty()) {
            if self.may_read_heap(arg) {
                *arg = self.spill("argument", arg);
            }
        }
        self.forget(&places);
        staged
    }

    /// The same place, by its address now, if freeing or forgetting could change one of its indices.
    pub(super) fn pinned(&mut self, place: &Expr) -> Expr {
        let is_fickle = place.any(&mut |node| match &node.kind {
            ExprKind::Index(_, index) | ExprKind::Window { start: index, .. } => self.may_read_heap(index),
            ExprKind::If(..) => true,
            _ => false,
        });
        if is_fickle { self.spill("place", &place.borrow(Mutability::Mutable)).pointee() } else { place.clone() }
    }

    fn may_read_heap(&self, expr: &Expr) -> bool {
        expr.any(&mut |node| self.unit.owns_heap(&node.ty) || matches!(node.kind, ExprKind::Call(..)))
    }

    pub(super) fn free(&mut self, place: &Expr) {
        let (dropper, address) = (self.file.dropper(&place.ty), self.address(place, Mutability::Mutable));
        self.run(c::Expr::call(dropper, [address]));
    }

    /// Frees the variables of the scopes from `depth` inwards, but for those that were just moved.
    pub(super) fn free_scopes(&mut self, depth: usize, moved: &[Expr]) {
        let owned: Vec<Expr> =
            self.owned[depth..].iter().flatten().filter(|var| !moved.contains(var)).cloned().collect();
        owned.iter().rev().for_each(|var| self.free(var));
    }

    fn vec_call<const N: usize>(&mut self, vec: &Expr, method: &str, args: [c::Expr; N]) {
        let args: Vec<c::Expr> = [self.address(vec, Mutability::Mutable)].into_iter().chain(args).collect();
        let method = self.file.vec_method(&vec.ty, method);
        self.run(c::Expr::call(method, args));
    }

    pub(super) fn memory(&mut self, op: &MemoryOp) {
        match op {
            MemoryOp::Copy(target, _) if is_absent(self.unit, element_type(&target.ty)) => {}
            MemoryOp::Copy(target, source) => {
                let args = [self.data(target), self.data(source), self.byte_count(target)];
                self.run(c::Expr::call(self.copier(target), args));
            }
            MemoryOp::CopyAscending(target, source) => {
                let args = [self.data(target), self.data(source), self.byte_count(target)];
                self.run(c::Expr::call("stp_copy_ascending", args));
            }
            MemoryOp::StoreWord(bytes, word) => self.store_word(bytes, word),
            MemoryOp::Reserve(vec, count) => {
                let count = self.expr(count);
                self.vec_call(vec, "reserve", [count]);
            }
            MemoryOp::Push(vec, item) => self.push(vec, item),
            MemoryOp::PushRepeated(vec, item, count) if is_absent(self.unit, &item.ty) => {
                let count = self.expr(count);
                self.vec_call(vec, "extend", [c::Expr::atom("NULL"), count]);
            }
            MemoryOp::PushRepeated(vec, item, count) if self.is_all_zeros(item) => {
                let count = self.expr(count);
                self.vec_call(vec, "push_zeros", [count]);
            }
            MemoryOp::PushRepeated(vec, item, count) => {
                let args = [self.expr(item), self.expr(count)];
                self.vec_call(vec, "push_repeated", args);
            }
            MemoryOp::Extend(vec, items) => {
                let args = [self.data(items), self.expr(&crate::tidy::simplify(self.unit, &len(self.unit, items)))];
                self.vec_call(vec, "extend", args);
            }
            MemoryOp::Truncate(vec, len) => self.truncate(vec, len),
            MemoryOp::Swap(a, b) => {
                let (a, b) = (self.pinned(a), self.pinned(b));
                let saved = self.spill("swapped", &a);
                self.store(&a, &b);
                self.store(&b, &saved);
            }
            MemoryOp::Fill(..) | MemoryOp::Reverse(_) | MemoryOp::Clone(..) => {
                unreachable!("these are statements and loops by now")
            }
        }
    }

    /// Whether bytes that are all 0 hold this value.
    fn is_all_zeros(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Record(variant, fields) => {
                let is_tag_zero = |id: &AdtId| {
                    self.unit.adts[id.0].variants[*variant].discriminant == BigInt::ZERO
                        && !matches!(self.file.layouts.arrangement(&value.ty).tag, Tag::Niche(_))
                };
                let is_other =
                    matches!(&value.ty, Ty::Adt(id) if self.unit.adts[id.0].tag.is_some() && !is_tag_zero(id));
                !is_other && fields.iter().all(|field| self.is_all_zeros(field))
            }
            kind => value.is(0) || matches!(kind, ExprKind::Bool(false) | ExprKind::Float(0)),
        }
    }

    /// The item's source is forgotten afterwards, so that it is still freed if there is no room.
    fn push(&mut self, vec: &Expr, item: &Expr) {
        let moved = self.moved_places(item);
        if is_absent(self.unit, &item.ty) {
            self.vec_call(vec, "extend", [c::Expr::atom("NULL"), c::Expr::number(1)]);
        } else if let Ty::Array(..) = item.ty {
            // The array may be an element of the `Vec`, which moves as it grows.
            let item = if item.is_place() { self.spill("item", item) } else { item.clone() };
            let items = self.data(&item);
            self.vec_call(vec, "extend", [items, c::Expr::number(1)]);
        } else {
            let item = self.expr(item);
            self.vec_call(vec, "push", [item]);
        }
        self.forget(&moved);
    }

    fn truncate(&mut self, vec: &Expr, len: &Expr) {
        let item = element_type(&vec.ty);
        let has_drops = owns(self.unit, item);
        let vec = &if has_drops { self.pinned(vec) } else { vec.clone() };
        let len = if has_drops { self.spill("kept", len) } else { len.clone() };
        if has_drops {
            let i = self.local("i", false);
            let dropped = self.data(vec).index(c::Expr::Local(i));
            let drops = each_index(i, self.expr(&len), self.len(vec), self.file.apply(Duty::Drop, item, dropped));
            self.out.push(drops);
        }
        let assignment = super::stmt::compound(self.len(vec), self.expr(&len));
        self.run(assignment);
    }
}

fn is_in_constant(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => is_in_constant(base),
        kind => matches!(kind, ExprKind::Const(_)),
    }
}
