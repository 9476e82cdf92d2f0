//! The forms that only clauses have.

use super::contract::Clauses;
use super::{Lowerer, bounds};
use crate::typed::{self, ExprKind as Source, Pattern};
use std::mem;
use stipula_ir::*;

pub(super) fn quantifier(all: bool, binders: Vec<Binder>, body: Expr) -> Expr {
    Expr::new(ExprKind::Quantifier(Quantifier { all, binders, body }), Ty::Bool)
}

impl Lowerer<'_> {
    /// Clauses, split at each outermost `&&`: every conjunct is an obligation of its own.
    pub(super) fn conjuncts(&mut self, clauses: &[typed::Expr]) -> Clauses {
        let mut pending: Vec<&typed::Expr> = clauses.iter().rev().collect();
        let mut found = Vec::new();
        while let Some(clause) = pending.pop() {
            match &clause.kind {
                Source::And(left, right) => pending.extend([&**right, &**left]),
                _ => found.push((self.guarded(|this| this.value(clause)), clause.pos)),
            }
        }
        found
    }

    pub(super) fn clause_form(&mut self, source: &typed::Expr) -> Expr {
        match &source.kind {
            Source::Old(inner) => {
                let outer = mem::replace(&mut self.frame.in_old, true);
                let value = self.value(inner);
                self.frame.in_old = outer;
                value
            }
            Source::Implies(premise, conclusion) => {
                let premise = self.value(premise);
                premise.negated().or(&self.guarded(|this| this.value(conclusion)))
            }
            Source::Permutation(left, right) => {
                let [left, right] = [left, right].map(|side| self.value(side).pointee().pointee());
                Expr::new(ExprKind::Permutation(left, right), Ty::Bool)
            }
            Source::Quantifier { all, vars, body } => {
                let vars: Vec<VarId> = vars.iter().map(|&local| self.variable(local)).collect();
                let body = self.guarded(|this| this.value(body));
                let vars: Vec<Expr> = vars.into_iter().map(|var| self.var(var)).collect();
                quantifier(*all, bounds::binders(self.unit, &vars, &body, *all), body)
            }
            Source::Every { all, iter, pattern, body } => self.every(*all, iter, pattern, body),
            _ => self.value(source),
        }
    }

    fn every(&mut self, all: bool, iter: &typed::Iter, pattern: &Pattern, body: &typed::Expr) -> Expr {
        let (low, high, items) = self.domain(iter);
        let var = match (pattern, &items) {
            (Pattern::Bind { local, by_ref: None, inner: None }, None) => self.variable(*local),
            (_, None) => self.temporary("i", if low.ty == high.ty { low.ty.clone() } else { Ty::Exact }),
            (_, Some(_)) => self.temporary("i", high.ty.clone()),
        };
        let body = self.guarded(|this| {
            let item = items.as_ref().map_or(this.var(var), |items| this.item(items, &this.var(var)));
            this.bind(pattern, &item);
            this.value(body)
        });
        quantifier(all, vec![Binder { var, low: Some(low), high: Some(high) }], body)
    }

    /// Whether `test` holds at some position of a sequence: a quantifier in a clause, and a loop in a body.
    pub fn any_position(&mut self, len: Expr, test: impl FnOnce(&Expr) -> Expr) -> Expr {
        let var = self.temporary("i", self.usize());
        let (low, holds) = (Expr::int(0, self.usize()), test(&self.var(var)));
        if self.in_clause() {
            return quantifier(false, vec![Binder { var, low: Some(low), high: Some(len) }], holds);
        }
        let (found, label) = (self.store("found", Expr::bool(false)), self.label());
        let hit = vec![self.stmt(StmtKind::Assign(found.clone(), Expr::bool(true))), self.stmt(StmtKind::Break(label))];
        let body = vec![self.stmt(StmtKind::If(holds, hit, Vec::new()))];
        let (next, step) = (self.temporary("i", Ty::Exact), Expr::int(1, self.usize()));
        let head = LoopHead::Range(Range { var, next, low, high: len, inclusive: false, reverse: false, step });
        self.emit(StmtKind::Loop(Box::new(Loop {
            label,
            name: None,
            invariants: Vec::new(),
            measure: None,
            head,
            body,
        })));
        found
    }
}
