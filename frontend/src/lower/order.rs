//! Keeps Rust's order of evaluation. A pure value is read where it is used, which may be after the statements of later
//! operands; if those could change it, it is stored first.

use super::Lowerer;
use super::expr::access;
use crate::tree::ExprId;
use stipula_ir::*;

/// A value of more nodes is stored, so that the checks which repeat it stay small.
const REPEAT_LIMIT: usize = 48;

pub(super) enum Operand {
    Ready(Expr),
    /// A value, to be borrowed once all operands are known. It may be a place that stands for a copy of itself, as
    /// `x.clone()` is, and a borrow of that would show what later operands write.
    Lent(Expr),
}

pub(super) fn is_small(expr: &Expr) -> bool {
    !expr.exceeds(REPEAT_LIMIT)
}

/// Whether a clause may repeat a value in place of a name for it: it has a few nodes, each of them one step.
pub(super) fn is_trivial(value: &Expr) -> bool {
    use ExprKind::*;
    !value.exceeds(12) && !value.any(&mut |node| matches!(node.kind, Let(..) | SpecCall(..) | Quantifier(_)))
}

fn borrows_a_value(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Borrow(place) => !place.is_place(),
        ExprKind::Record(_, parts) | ExprKind::Array(parts) => parts.iter().any(borrows_a_value),
        ExprKind::Repeat(part) => borrows_a_value(part),
        _ => false,
    }
}

/// Whether computing a value reads more than plain variables.
pub(super) fn loads(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Deref(_) | ExprKind::Index(..) | ExprKind::Field { .. } => true,
        ExprKind::Len(sequence) if matches!(sequence.ty, Ty::Vec(_)) => true,
        ExprKind::Compare(_, whole, _) if !whole.ty.is_scalar() => true,
        ExprKind::Len(place) | ExprKind::Borrow(place) => address_inputs(place).into_iter().any(loads),
        _ => value.operands().into_iter().any(loads),
    }
}

/// The values that decide where a place is.
pub(super) fn address_inputs(place: &Expr) -> Vec<&Expr> {
    match &place.kind {
        ExprKind::Var(_) | ExprKind::Const(_) => Vec::new(),
        ExprKind::Deref(reference) => vec![reference],
        ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => {
            let mut inputs = address_inputs(base);
            inputs.extend(&place.operands()[1..]);
            inputs
        }
        _ => vec![place],
    }
}

/// The same place, with each value that decides where it is passed through `f`.
fn map_address(place: &Expr, f: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
    match &place.kind {
        ExprKind::Var(_) | ExprKind::Const(_) => place.clone(),
        ExprKind::Deref(_) => place.map(f),
        ExprKind::Field { .. } | ExprKind::Index(..) | ExprKind::Window { .. } => {
            let mut is_base = true;
            place.map(&mut |part| if std::mem::take(&mut is_base) { map_address(part, f) } else { f(part) })
        }
        _ => f(place),
    }
}

impl Lowerer<'_, '_> {
    /// Whether a value of this type is moved, so that it must be read once and at the right time.
    pub fn is_owning(&self, ty: &Ty) -> bool {
        !ty.is_integer() && *ty != Ty::Bool && (self.unit().owns_heap(ty) || self.may_have_effects(ty))
    }

    /// Whether code that is given a value of this type can write through it. What it writes to a cell shows through an
    /// earlier `get_mut`, and a `dyn` may yet come to hold a cell.
    pub(super) fn lends_access(&self, ty: &Ty) -> bool {
        let is_object = |part: &Ty| {
            matches!(part, Ty::Adt(_))
                && self.program.source_of(part).is_some_and(|own| self.program.object_behind(own).is_some())
        };
        self.unit().holds_mutable_borrow(ty) || self.unit().reaches(ty, &|part| part.is_sealed() || is_object(part))
    }

    /// Whether a call with an argument of this type can change what its caller has read.
    pub(super) fn may_disturb(&self, ty: &Ty) -> bool {
        self.is_owning(ty) || self.lends_access(ty)
    }

    fn is_frozen(&self, value: &Expr) -> bool {
        self.frozen > 0 && !value.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if var.0 >= self.frozen))
    }

    /// Whether a value stays the same for as long as its variables are in scope.
    pub(super) fn is_stable(&self, value: &Expr) -> bool {
        match &value.kind {
            _ if self.is_frozen(value) && !self.may_have_effects(&value.ty) => true,
            _ if self.unit().follows_references(value) => false,
            ExprKind::Var(var) => !self.mutable[var.0] && !self.is_owning(&value.ty),
            // What a shared parameter points to is frozen for the whole call; a local borrow may end sooner.
            ExprKind::Deref(reference) => {
                matches!(reference.ty, Ty::Ref(Mutability::Shared, _))
                    && matches!(reference.kind, ExprKind::Var(var) if self.out.params.contains(&var))
                    && self.is_stable(reference)
            }
            ExprKind::Len(sequence) if matches!(sequence.ty, Ty::Vec(_)) => self.is_stable(sequence),
            ExprKind::Len(place) | ExprKind::Borrow(place) => {
                address_inputs(place).into_iter().all(|input| self.is_stable(input))
            }
            _ => value.operands().into_iter().all(|operand| self.is_stable(operand)),
        }
    }

    /// Whether statements could change a value that was computed before them.
    fn writes(&self, stmts: &[Stmt]) -> bool {
        let moves = |value: &Expr| -> bool { self.is_owning(&value.ty) };
        let mut found = false;
        for stmt in stmts {
            stmt.visit(&mut |stmt| {
                found |= match &stmt.kind {
                    StmtKind::Assign(place, value) => {
                        moves(value) || !matches!(place.kind, ExprKind::Var(var) if !self.mutable[var.0])
                    }
                    StmtKind::Let(_, value) => value.as_ref().is_some_and(moves),
                    StmtKind::Call { args, .. } => args.iter().any(|arg| self.may_disturb(&arg.ty)),
                    StmtKind::Memory(_) | StmtKind::Cell(_) => true,
                    _ => false,
                }
            });
        }
        found
    }

    /// The value as it was when the block had `at` statements.
    fn store_at(&mut self, at: usize, value: &Expr) -> Expr {
        // What has a `Drop` is in a temporary of its own already.
        if self.is_stable(value) || !self.live || self.program.needs_drop(&value.ty) {
            return value.clone();
        }
        match &value.kind {
            ExprKind::Borrow(place) if !place.is_place() => {
                return map_address(place, &mut |input| self.store_at(at, input)).borrow(access(&value.ty));
            }
            ExprKind::Record(..) if borrows_a_value(value) || self.program.is_scaffolding(&value.ty) => {
                return value.map(&mut |part| self.store_at(at, part));
            }
            _ => {}
        }
        let var = self.temporary("before", value.ty.clone());
        self.block.insert(at, self.stmt(StmtKind::Let(var, Some(value.clone()))));
        self.var(var)
    }

    /// Lowers `count` operands, left to right, to values that can all be read after the last.
    pub(super) fn in_order(&mut self, count: usize, mut lower: impl FnMut(&mut Self, usize) -> Expr) -> Vec<Expr> {
        let mut values = Vec::with_capacity(count);
        let mut ends = Vec::with_capacity(count);
        for nth in 0..count {
            let value = self.after_operands(&values, |this| lower(this, nth));
            values.push(self.repeatable(value));
            ends.push(self.block.len());
        }
        let mut endangered = false;
        for nth in (1..count).rev() {
            endangered = endangered || self.writes(&self.block[ends[nth - 1]..ends[nth]]);
            if endangered {
                values[nth - 1] = self.store_at(ends[nth - 1], &values[nth - 1]);
            }
        }
        values
    }

    /// Like [`Self::in_order`], for operands that may be borrowed.
    pub(super) fn in_order_borrowing(&mut self, ids: &[ExprId], lower: fn(&mut Self, ExprId) -> Operand) -> Vec<Expr> {
        let mut is_lent = Vec::new();
        let values = self.in_order(ids.len(), |this, nth| {
            let operand = lower(this, ids[nth]);
            is_lent.push(matches!(operand, Operand::Lent(_)));
            let (Operand::Ready(value) | Operand::Lent(value)) = operand;
            value
        });
        let finish = |(value, is_lent): (Expr, bool)| if is_lent { value.borrow(Mutability::Shared) } else { value };
        values.into_iter().zip(is_lent).map(finish).collect()
    }

    /// A shared borrow of a value, for code that only reads it and keeps no reference.
    pub(super) fn lent_value(&mut self, id: ExprId) -> Operand {
        let value = self.value(id);
        if !self.is_owning(&value.ty) {
            return Operand::Lent(value);
        }
        Operand::Ready(self.temporary_place(id, value, Some(Mutability::Shared)).borrow(Mutability::Shared))
    }

    /// Lowers `later`, and gives it with `value` as it was before.
    pub(super) fn value_before<T>(&mut self, value: Expr, later: impl FnOnce(&mut Self) -> T) -> (Expr, T) {
        let at = self.block.len();
        let result = later(self);
        (if self.writes(&self.block[at..]) { self.store_at(at, &value) } else { value }, result)
    }

    /// Lowers `later`, and gives it with the place that `place` named before. If `is_late`, only its indices are as they were.
    pub(super) fn place_before<T>(
        &mut self,
        place: Expr,
        is_late: bool,
        later: impl FnOnce(&mut Self) -> T,
    ) -> (Expr, T) {
        let at = self.block.len();
        let result = later(self);
        let endangered = self.writes(&self.block[at..]);
        (if endangered { self.address_at(at, &place, is_late) } else { place }, result)
    }

    fn address_at(&mut self, at: usize, place: &Expr, is_late: bool) -> Expr {
        map_address(place, &mut |input| match &input.kind {
            _ if is_late && input.is_place() && input.ty.pointee().is_some() => self.address_at(at, input, true),
            // That of a boxed slice goes with its pointer.
            ExprKind::Len(boxed) if is_late && matches!(boxed.ty, Ty::Vec(_)) => {
                let boxed = self.address_at(at, boxed, true);
                self.len(&boxed)
            }
            _ => self.store_at(at, input),
        })
    }

    /// The value, small enough to be repeated.
    pub fn repeatable(&mut self, value: Expr) -> Expr {
        if matches!(value.kind, ExprKind::Record(..)) && self.program.is_scaffolding(&value.ty) {
            return value.map(&mut |part| self.repeatable(part.clone()));
        }
        if self.in_clause() {
            let is_sized = !matches!(value.ty, Ty::Slice(_) | Ty::Str);
            return if is_sized && !is_small(&value) { self.bound("value", value) } else { value };
        }
        let keep = is_small(&value) || borrows_a_value(&value) || self.is_owning(&value.ty);
        // A table is better made once than at each call.
        if keep { value } else { self.promote(&value).unwrap_or_else(|| self.store("value", value)) }
    }

    /// The value, safe from every later statement and cheap to read again.
    pub fn hold(&mut self, name: &str, value: Expr) -> Expr {
        let keep = self.in_clause() || (self.is_stable(&value) && !loads(&value) && !value.exceeds(8));
        match &value.kind {
            _ if keep => value,
            ExprKind::Record(..) if !self.may_have_effects(&value.ty) => {
                value.map(&mut |part| self.hold(name, part.clone()))
            }
            ExprKind::Borrow(place) if self.in_library() || !place.is_place() => {
                self.hold_place(place).borrow(access(&value.ty))
            }
            _ => self.store(name, value),
        }
    }

    /// What a name of the library stands for. It needs a variable only if the value could change, or is much work.
    pub(super) fn named_value(&mut self, name: &str, value: Expr) -> Expr {
        let is_own_variable =
            |place: &Expr| place.root().is_some_and(|var| !self.mutable[var.0]) && address_inputs(place).is_empty();
        match &value.kind {
            _ if self.is_owning(&value.ty) && is_own_variable(&value) => value,
            // Each use of the name must find the same cell.
            _ if !value.is_place()
                && !self.is_pure()
                && self.unit().holds(&value.ty, &|part| matches!(part, Ty::Cell(_))) =>
            {
                self.store(name, value)
            }
            _ if self.is_frozen(&value) && is_small(&value) && !self.is_owning(&value.ty) => value,
            // A borrow would move its parts into a place, and leave none for the next use of the name.
            ExprKind::Record(..) if self.unit().owns_heap(&value.ty) && !self.program.is_scaffolding(&value.ty) => {
                self.store(name, value)
            }
            ExprKind::Record(..) => value.map(&mut |part| self.named_value(name, part.clone())),
            _ => self.hold(name, value),
        }
    }

    /// Outside a clause only places are borrowed. An inlined call is given a borrowed value, as it mostly only reads it.
    pub fn with_places(&mut self, value: &Expr) -> Expr {
        match &value.kind {
            _ if self.is_pure() || !borrows_a_value(value) => value.clone(),
            ExprKind::Borrow(place) => {
                let mut base = place;
                while let ExprKind::Field { base: outer, .. }
                | ExprKind::Index(outer, _)
                | ExprKind::Window { base: outer, .. } = &base.kind
                {
                    base = outer;
                }
                let inner = self.with_places(base);
                let stored = self.materialise(inner, Some(access(&value.ty)));
                map_address(place, &mut |input| {
                    if input.address() == base.address() { stored.clone() } else { input.clone() }
                })
                .borrow(access(&value.ty))
            }
            _ => value.map(&mut |part| self.with_places(part)),
        }
    }

    pub(super) fn place_borrowed_values(&mut self, stmt: &mut Stmt) {
        // A condition may be evaluated again, or not at all.
        if !matches!(stmt.kind, StmtKind::Check(_) | StmtKind::If(..) | StmtKind::Loop(_)) {
            exprs_mut(stmt).into_iter().for_each(|expr| *expr = self.with_places(expr));
        }
    }

    /// The place, which no later statement can make name another.
    pub fn hold_place(&mut self, place: &Expr) -> Expr {
        map_address(place, &mut |input| self.hold("at", input.clone()))
    }

    /// The value, safe from a write to the elements or length of any sequence.
    pub fn detach(&mut self, name: &str, value: &Expr) -> Expr {
        if loads(value) { self.store(name, value.clone()) } else { value.clone() }
    }

    /// The place, safe from a write to the elements or length of any sequence.
    pub fn detach_place(&mut self, place: &Expr) -> Expr {
        map_address(place, &mut |input| self.detach("at", input))
    }
}
