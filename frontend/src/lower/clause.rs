//! The forms that only clauses have.

use super::contract::Clauses;
use super::{Lowerer, bounds};
use crate::tree::{self, ExprId, ExprKind as Source};
use std::mem;
use stipula_ir::*;

pub(super) fn quantifier(all: bool, binders: Vec<Binder>, body: Expr) -> Expr {
    Expr::new(ExprKind::Quantifier(Quantifier { all, binders, body }), Ty::Bool)
}

/// Whether a clause needs a copy, made on entry, of a value in which mutable borrows go on to any depth.
fn keeps_a_chain(unit: &Unit, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Len(whole) | ExprKind::IsVariant(whole, _) if is_old_path(unit, whole) => false,
        _ if is_old_path(unit, expr) => borrows_without_end(unit, &expr.ty, &mut Vec::new()),
        _ => expr.operands().into_iter().any(|operand| keeps_a_chain(unit, operand)),
    }
}

/// Whether a place is a part of an old parameter that exists whatever its value, and so is copied by itself.
fn is_old_path(unit: &Unit, place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Field { base, .. } if matches!(base.ty, Ty::Adt(id) if unit.adts[id.0].tag.is_some()) => false,
        ExprKind::Field { base, .. } | ExprKind::Deref(base) => is_old_path(unit, base),
        kind => matches!(kind, ExprKind::Old(_)),
    }
}

fn borrows_without_end<'a>(unit: &'a Unit, ty: &'a Ty, around: &mut Vec<&'a Ty>) -> bool {
    if around.contains(&ty) || !unit.holds_mutable_borrow(ty) {
        return around.contains(&ty);
    }
    let parts = match (ty, ty.pointee().or(ty.element())) {
        (_, Some(part)) => vec![part],
        (Ty::Adt(id), _) => (0..unit.adts[id.0].variants.len()).flat_map(|variant| unit.fields(ty, variant)).collect(),
        _ => unit.fields(ty, 0),
    };
    around.push(ty);
    let is_endless = parts.into_iter().any(|part| borrows_without_end(unit, part, around));
    around.pop();
    is_endless
}

impl Lowerer<'_, '_> {
    /// Clauses, split at each outermost `&&`: every conjunct is an obligation of its own.
    pub(super) fn conjuncts(&mut self, clauses: &[ExprId]) -> Clauses {
        let (body, mut pending, mut found): (_, Vec<ExprId>, _) =
            (self.body(), clauses.iter().rev().copied().collect(), Vec::new());
        while let Some(clause) = pending.pop() {
            match body[clause].kind {
                Source::And(left, right) => pending.extend([right, left]),
                _ => found.push((
                    self.whole_clause(clause),
                    if self.in_library() { self.context.site } else { body[clause].span },
                )),
            }
        }
        found
    }

    pub(super) fn whole_clause(&mut self, clause: ExprId) -> Expr {
        // It means the same in a function that a clause calls as in the real one.
        let was_in_code = mem::replace(&mut self.is_in_code, false);
        let value = self.guarded(|this| this.value(clause));
        self.is_in_code = was_in_code;
        self.at(self.body()[clause].span, |this| {
            if keeps_a_chain(this.unit(), &value) {
                let message = "`old` cannot keep a value that contains its own type and a `&mut`";
                this.error("bad-old", message, "keep the parts that you need in variables, and name those");
            }
            this.without_built(value)
        })
    }

    /// A ghost is made where it stands, and only if its clause is proven to have a value.
    pub(super) fn ghost(&mut self, id: ExprId, clause: ExprId) -> Expr {
        let (ty, value) = (self.type_of(id), self.whole_clause(clause));
        let is_partial = super::fold::is_partial(&value);
        if is_partial && value.ty.pointee().is_some() {
            self.error(
                "impure-clause",
                "a ghost keeps only a whole place",
                "keep the whole, and slice it in the clause",
            );
        } else if self
            .unit()
            .reaches(&value.ty, &|part| part.is_sealed() || matches!(part, Ty::Ref(Mutability::Mutable, _)))
        {
            self.error(
                "impure-clause",
                "a ghost cannot keep what holds a `&mut` or a cell",
                "keep the parts that you need",
            );
        } else if is_partial && !self.is_pure() {
            let message = Some("a ghost must have a value");
            self.require(CheckKind::Assert, Expr::new(ExprKind::Defined(value.clone()), Ty::Bool), message);
        }
        let own = self.unit().fields(&ty, 0).first().map_or(Ty::Exact, |own| (*own).clone());
        let value = self.convert(value, &own);
        self.store("ghost", super::record(&ty, 0, [value]))
    }

    pub(super) fn clause_form(&mut self, source: &tree::Expr) -> Expr {
        match &source.kind {
            Source::Old(inner) => {
                if self.frame().on_entry.is_empty() && !self.in_library() {
                    let message = "this closure is called outside its function, where `old` has no value";
                    self.error("bad-old", message, "keep that value in a variable, and name it here");
                }
                let outer = mem::replace(&mut self.frame_mut().in_old, true);
                let value = self.value(*inner);
                self.frame_mut().in_old = outer;
                value
            }
            Source::Implies(premise, conclusion) => {
                let premise = self.value(*premise);
                premise.negated().or(&self.guarded(|this| this.value(*conclusion)))
            }
            Source::Permutation(left, right) => {
                let [left, right] = [left, right].map(|side| self.value(*side).pointee().pointee());
                if self.unit().reaches(&left.ty, &Ty::is_sealed) {
                    self.error(
                        "unsupported-type",
                        "a clause cannot compare values that it cannot look inside",
                        "compare their parts, or list `#[instances]`",
                    );
                }
                Expr::new(ExprKind::Permutation(left, right), Ty::Bool)
            }
            Source::Quantifier { all, vars, body } => {
                let vars: Vec<VarId> = vars.iter().map(|&local| self.variable(local)).collect();
                let body = self.guarded(|this| this.value(*body));
                let vars: Vec<Expr> = vars.into_iter().map(|var| self.var(var)).collect();
                quantifier(*all, bounds::binders(self.unit(), &vars, &body, *all), body)
            }
            _ => unreachable!("the others are no forms of clauses"),
        }
    }
}
