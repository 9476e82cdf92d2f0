//! Replaces `Old` with copies that are made on entry, of no more than the remaining checks read.

use super::memory::clone_of;
use crate::code::*;
use crate::exprs::*;
use crate::tidy::Usage;
use std::cell::RefCell;
use std::collections::BTreeSet;

pub fn save(unit: &Unit, routine: &mut Routine) {
    let mut has_old = false;
    map_clauses(&mut routine.body, &mut |_, clause| {
        has_old |= clause.any(&mut |node| matches!(node.kind, ExprKind::Old(_)));
        clause.clone()
    });
    if !has_old {
        return;
    }
    let usage = Usage::of(unit, routine);
    // A call that its `requires` refuse need not copy anything.
    let start = routine.body.iter().take_while(|stmt| routine.is_requires(unit, stmt)).count();
    let mut body = std::mem::take(&mut routine.body);
    let mut saver = Saver { builder: Builder::new(unit, routine), usage, saved: Vec::new(), check: CheckId(0) };
    map_clauses(&mut body, &mut |check, clause| {
        saver.check = check;
        saver.replace(clause)
    });
    body.splice(start..start, saver.builder.out);
    routine.body = body;
}

struct Saver<'a> {
    builder: Builder<'a>,
    usage: Usage,
    /// Each expression that has been saved, with its copy and whether that is on the heap.
    saved: Vec<(Expr, Expr, bool)>,
    check: CheckId,
}

impl Saver<'_> {
    fn replace(&mut self, expr: &Expr) -> Expr {
        let unit = self.builder.unit;
        let path = match &expr.kind {
            ExprKind::Len(path) | ExprKind::IsVariant(path, _) => path,
            _ => expr,
        };
        if let Some(param) = old_root(unit, path) {
            let is_slice_len = matches!((&expr.kind, &path.kind, &path.ty),
                (ExprKind::Len(_), ExprKind::Deref(base), Ty::Slice(_)) if base.kind == ExprKind::Old(param));
            if self.stays(param, is_slice_len) {
                return on_entry(expr);
            }
            return self.saved(expr, |saver| saver.copy(&on_entry(expr)));
        }
        if let ExprKind::Index(sequence, index) = &expr.kind
            && old_root(unit, sequence).is_some_and(|param| !self.stays(param, false))
            && is_bytewise(&expr.ty)
            && let Some(index) = self.entry_index(index)
        {
            return self.saved(expr, |saver| saver.copy_element(&on_entry(sequence), &index));
        }
        expr.map(&mut |operand| self.replace(operand))
    }

    /// Whether a parameter is the same throughout the function: all that it reaches, or only the reference itself.
    fn stays(&self, param: VarId, is_shallow: bool) -> bool {
        let (unit, ty) = (self.builder.unit, &self.builder.routine.vars[param.0].ty);
        !self.usage[param].changes && (is_shallow || !(unit.owns_heap(ty) || lends_access(unit, ty)))
    }

    fn saved(&mut self, expr: &Expr, save: impl FnOnce(&mut Self) -> Expr) -> Expr {
        let found = self.saved.iter().position(|(known, ..)| known == expr).unwrap_or_else(|| {
            let first = self.builder.routine.vars.len();
            let copy = save(self);
            let is_on_heap = self.builder.routine.vars[first..].iter().any(|var| self.builder.unit.owns_heap(&var.ty));
            self.saved.push((expr.clone(), copy, is_on_heap));
            self.saved.len() - 1
        });
        let (_, copy, is_on_heap) = &self.saved[found];
        self.builder.routine.heap_checks.extend(is_on_heap.then_some(self.check));
        copy.clone()
    }

    /// An index that can be computed on entry whatever the guards around it say, in exact arithmetic.
    fn entry_index(&self, index: &Expr) -> Option<Expr> {
        match &index.kind {
            ExprKind::Cast(Overflow::Never, inner) if inner.ty.is_integer() => self.entry_index(inner),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), Overflow::Never, left, right) => {
                Some(self.entry_index(left)?.exact(*op, &self.entry_index(right)?))
            }
            ExprKind::Int(..) | ExprKind::Const(_) => Some(index.clone()),
            ExprKind::Len(sequence) => self.is_known(sequence).then(|| on_entry(index)),
            _ => self.is_known(index).then(|| on_entry(index)),
        }
    }

    /// Whether a place has the value that it had on entry, and could be read then.
    fn is_known(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Old(_) => true,
            ExprKind::Var(var) => self.builder.routine.params.contains(var) && self.stays(*var, false),
            ExprKind::Deref(base) => self.is_known(base),
            ExprKind::Field { base, .. } => tag_type(self.builder.unit, &base.ty).is_none() && self.is_known(base),
            _ => false,
        }
    }

    /// An element that is out of range is never read, because the clause guards it.
    fn copy_element(&mut self, sequence: &Expr, index: &Expr) -> Expr {
        let zero = Expr::int(0, Ty::Exact);
        let count = len(self.builder.unit, sequence);
        let is_within = index.compare(CompareOp::Ge, &zero).and(&index.compare(CompareOp::Lt, &count));
        let value = element(sequence, &coerce(index, &count.ty));
        let unread = if value.ty == Ty::Bool { Expr::bool(false) } else { coerce(&zero, &value.ty) };
        let name = format!("old_{}_item", self.name(sequence));
        self.builder.bind(&name, is_within.choose(&value, &unread))
    }

    fn name(&self, place: &Expr) -> String {
        match &place.kind {
            ExprKind::Var(var) => self.builder.routine.vars[var.0].name.clone(),
            ExprKind::Field { base, variant, field } => match base.ty {
                Ty::Adt(id) => self.builder.unit.adts[id.0].variants[*variant].fields[*field].name.clone(),
                _ => format!("{}_{field}", self.name(base)),
            },
            ExprKind::Len(base) => format!("{}_len", self.name(base)),
            _ => place.operands().first().map(|base| self.name(base)).unwrap_or_default(),
        }
    }

    fn copy(&mut self, place: &Expr) -> Expr {
        if let Ty::Ref(Mutability::Mutable, _) = place.ty {
            return self.copy(&place.pointee()).borrow(Mutability::Mutable);
        }
        let name = format!("old_{}", self.name(place));
        let value = clone_of(&mut self.builder, place);
        let copy = self.builder.bind(&name, value);
        self.detach(&copy, &name);
        as_type(self.builder.unit, &copy, &place.ty)
    }

    /// Points each mutable borrow inside a copy to a copy of its own pointee.
    fn detach(&mut self, copy: &Expr, name: &str) {
        let unit = self.builder.unit;
        for pointee in borrowed_types(unit, &copy.ty) {
            let owned = match pointee {
                Ty::Slice(_) | Ty::Str => empty_vec(element_type(&pointee)).ty.clone(),
                _ => pointee.clone(),
            };
            let borrow = pointee.clone().borrowed(Mutability::Mutable);
            let store = self.builder.bind(&format!("{name}_pointees"), empty_vec(&owned));
            each_part(&mut self.builder, copy, &borrow, &|builder, part| {
                let value = clone_of(builder, &part.pointee());
                builder.push(StmtKind::Memory(MemoryOp::Push(store.clone(), value)));
            });
            let next = self.builder.bind("next", self.builder.size(0));
            each_part(&mut self.builder, copy, &borrow, &|builder, part| {
                builder.assign(part, as_type(unit, &element(&store, &next), &pointee).borrow(Mutability::Mutable));
                builder.count_up(&next);
            });
            self.detach(&store, name);
        }
    }
}

/// The parameter, if `path` is a part of an old one that exists whatever its value. What a shared reference points to
/// does not change, so a path ends there.
fn old_root(unit: &Unit, path: &Expr) -> Option<VarId> {
    match &path.kind {
        ExprKind::Old(param) => Some(*param),
        ExprKind::Deref(base) if lends_access(unit, &base.ty) => old_root(unit, base),
        ExprKind::Field { base, .. } if tag_type(unit, &base.ty).is_none() => old_root(unit, base),
        _ => None,
    }
}

fn on_entry(expr: &Expr) -> Expr {
    match expr.kind {
        ExprKind::Old(param) => Expr::new(ExprKind::Var(param), expr.ty.clone()),
        _ => expr.map(&mut on_entry),
    }
}

/// The copy of a slice is a `Vec`.
fn as_type(unit: &Unit, copy: &Expr, ty: &Ty) -> Expr {
    if copy.ty == *ty { copy.clone() } else { whole(unit, copy, ty.clone()) }
}

/// What the mutable borrows that are stored in a value point to.
fn borrowed_types(unit: &Unit, ty: &Ty) -> BTreeSet<Ty> {
    let found = RefCell::new(BTreeSet::new());
    unit.holds(ty, &|part| {
        if let Ty::Ref(Mutability::Mutable, pointee) = part {
            found.borrow_mut().insert((**pointee).clone());
        }
        false
    });
    found.into_inner()
}

/// Builds code that runs `f` on each part of `place` that has the type `wanted`.
fn each_part(builder: &mut Builder, place: &Expr, wanted: &Ty, f: &dyn Fn(&mut Builder, &Expr)) {
    let unit = builder.unit;
    if place.ty == *wanted {
        return f(builder, place);
    }
    if !unit.holds(&place.ty, &|part| part == wanted) {
        return;
    }
    if place.ty.element().is_some() {
        return builder.for_each(len(unit, place), |builder, i| each_part(builder, &element(place, &i), wanted, f));
    }
    for variant in 0..variant_count(unit, &place.ty) {
        builder.when(is_variant(unit, place, variant), |builder| {
            fields(unit, place, variant).iter().for_each(|field| each_part(builder, field, wanted, f));
        });
    }
}
