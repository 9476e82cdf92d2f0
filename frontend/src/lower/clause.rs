//! The forms that only clauses have.

use super::contract::Clauses;
use super::{Lowerer, bounds};
use crate::tree::{self, ExprId, ExprKind as Source};
use std::mem;
use stipula_ir::*;

pub(super) fn quantifier(all: bool, binders: Vec<Binder>, body: Expr) -> Expr {
    Expr::new(ExprKind::Quantifier(Quantifier { all, binders, body }), Ty::Bool)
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
        let value = self.guarded(|this| this.value(clause));
        self.at(self.body()[clause].span, |this| this.without_built(value))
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
