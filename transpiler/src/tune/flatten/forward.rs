//! Puts a place where a reference to it is used, and a part of a record where a copy of it is.

use crate::code::*;
use crate::exprs::is_plain_enum;
use crate::tidy::Usage;
use crate::tune::analysis::fold_node;
use std::collections::BTreeMap;

pub fn forward_places(unit: &Unit, routine: &mut Routine) {
    let mut forwarder =
        Forwarder { unit, usage: Usage::of(unit, routine), values: BTreeMap::new(), first_new: routine.vars.len() };
    let body = std::mem::take(&mut routine.body);
    routine.body = forwarder.block(&mut Builder::new(unit, routine), body);
}

struct Forwarder<'a> {
    unit: &'a Unit,
    usage: Usage,
    /// What stands for each variable, wherever that is in use.
    values: BTreeMap<VarId, Expr>,
    /// The variables from here on are this pass's, and never change.
    first_new: usize,
}

impl Forwarder<'_> {
    fn block(&mut self, builder: &mut Builder, block: Block) -> Block {
        builder.block(|builder| block.into_iter().for_each(|stmt| self.stmt(builder, stmt)))
    }

    fn stmt(&mut self, builder: &mut Builder, mut stmt: Stmt) {
        for inner in stmt.kind.blocks_mut() {
            *inner = self.block(builder, std::mem::take(inner));
        }
        stmt.kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
        builder.pos = stmt.pos;
        if let StmtKind::Let(var, Some(value)) = &mut stmt.kind
            && self.is_steady(*var)
            && !self.usage[*var].is_borrowed
            && let Some(same) = self.lasting(builder, value)
        {
            self.values.insert(*var, same.clone());
            *value = same;
        }
        builder.out.push(stmt);
    }

    fn expr(&self, expr: &Expr) -> Expr {
        match expr.as_var().and_then(|var| self.values.get(&var)) {
            Some(value) => value.clone(),
            None => fold_node(self.unit, expr.map(&mut |operand| self.expr(operand))),
        }
    }

    fn is_steady(&self, var: VarId) -> bool {
        var.0 >= self.first_new || !self.usage[var].changes
    }

    /// An expression that has this value for as long as a variable that holds it is used.
    fn lasting(&self, builder: &mut Builder, value: &Expr) -> Option<Expr> {
        match &value.kind {
            _ if self.unit.owns_heap(&value.ty) => None,
            ExprKind::Borrow(place) if place.is_place() && self.is_quick(place) => {
                Some(value.with(ExprKind::Borrow(self.pinned(builder, place))))
            }
            ExprKind::Int(..) | ExprKind::Bool(_) | ExprKind::Bytes(_) | ExprKind::FnPtr(_) | ExprKind::Const(_) => {
                Some(value.clone())
            }
            _ if self.is_fixed(value) => Some(value.clone()),
            // Of a record that the caller lent for reading, each field is read where it is needed.
            _ => (matches!(value.ty, Ty::Adt(_) | Ty::Tuple(_))
                && self.is_lent(builder.routine, value)
                && !is_plain_enum(self.unit, &value.ty))
            .then(|| self.pinned(builder, value)),
        }
    }

    fn is_lent(&self, routine: &Routine, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Deref(pointer) => {
                matches!(pointer.ty, Ty::Ref(Mutability::Shared, _))
                    && pointer.as_var().is_some_and(|var| routine.params.contains(&var) && self.is_steady(var))
            }
            _ => place.whole().is_some_and(|whole| self.is_lent(routine, whole)),
        }
    }

    /// A variable that never changes, or a field of one.
    fn is_fixed(&self, value: &Expr) -> bool {
        match &value.kind {
            ExprKind::Var(var) => self.is_steady(*var) && !self.unit.owns_heap(&value.ty),
            ExprKind::Field { base, .. } => self.is_fixed(base),
            _ => false,
        }
    }

    /// Whether finding a place anew costs no more than to keep its address. Where a `Vec` has its elements must be read.
    fn is_quick(&self, place: &Expr) -> bool {
        let is_scalar = place.ty.element().is_none() && !self.unit.owns_heap(&place.ty);
        let mut parts = std::iter::successors(Some(place), |part| part.whole());
        let is_indexed = |part: &Expr| matches!(part.kind, ExprKind::Index(..));
        match place.ty {
            _ if is_scalar => true,
            Ty::Slice(_) | Ty::Str | Ty::Array(..) => !parts.any(|part| matches!(part.ty, Ty::Vec(_))),
            _ => !parts.any(is_indexed),
        }
    }

    /// The same place, found through values that never change. A `Vec` cannot move while it is borrowed.
    fn pinned(&self, builder: &mut Builder, place: &Expr) -> Expr {
        let whole = place.whole();
        place.map(&mut |operand| match &operand.kind {
            _ if whole.is_some_and(|whole| whole == operand) => self.pinned(builder, operand),
            ExprKind::Int(..) | ExprKind::Bytes(_) | ExprKind::Const(_) => operand.clone(),
            _ if self.is_fixed(operand) => operand.clone(),
            _ => builder.bind(if operand.ty.is_integer() { "at" } else { "place" }, operand.clone()),
        })
    }
}
