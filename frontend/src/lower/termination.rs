//! The checks that a function's `decreases` stands for.

use super::Lowerer;
use super::clause::quantifier;
use std::collections::BTreeSet;
use std::mem;
use stipula_ir::*;
use stipula_syntax::Span;

pub const NOT_NEGATIVE: &str = "the measure must not be negative";
pub const FALLS: &str = "the measure must fall";

/// The groups of functions that call each other directly, or in their spec bodies.
pub(super) fn cycles(unit: &Unit) -> Vec<Vec<FnId>> {
    let callees = |function: &Function| -> BTreeSet<FnId> {
        if matches!(function.body, Body::Spec { .. }) { function.references() } else { function.callees() }
    };
    let graph = Graph::new(unit.functions.iter().map(callees).collect());
    graph.components().iter().filter(|group| graph.is_recursive(group[0])).cloned().collect()
}

impl Lowerer<'_, '_> {
    /// A function's measure for these arguments, with its source.
    fn measure(&mut self, id: FnId, args: &[Expr]) -> Option<(Expr, Span)> {
        // A call in a measure is none of the function's own.
        let cycle = mem::take(&mut self.cycle);
        let mut measures = self.in_contracts(id, args, |this| {
            let body = this.body();
            body.decreases.map(|measure| (this.whole_clause(measure), body[measure].span)).into_iter().collect()
        });
        self.cycle = cycle;
        measures.pop()
    }

    /// Checks, at the start of a body, that its measure is not negative.
    pub(super) fn require_measure(&mut self, is_spec: bool) {
        let params: Vec<Expr> = self.out.params.iter().map(|&param| self.var(param)).collect();
        if let Some((value, span)) = self.measure(self.id, &params) {
            self.out.has_measure = true;
            if !is_spec {
                let not_negative = Expr::int(0, Ty::Exact).compare(CompareOp::Le, &value);
                self.at(span, |this| this.require(CheckKind::Decreases, not_negative, Some(NOT_NEGATIVE)));
            }
        }
    }

    /// For a recursive call: that the callee's measure is below this function's.
    pub(super) fn measure_falls(&mut self, id: FnId, is_spec: bool, args: &[Expr]) -> Option<Expr> {
        if !self.cycle.contains(&id) {
            return None;
        }
        let on_entry = self.params_on_entry();
        let (next, own) = (self.measure(id, args), self.measure(self.id, &on_entry));
        let lacking = if next.is_none() { id } else { self.id };
        let Some(((next, _), (own, _))) = next.zip(own) else {
            let name = self.unit().path_name(&self.unit().functions[lacking.0].path);
            let kind = if is_spec { "spec function" } else { "function" };
            let help = "give it `#[decreases(e)]`, where `e` falls at each recursive call and is never negative";
            self.error("missing-measure", format!("recursive {kind} `{name}` without `decreases`"), help);
            return None;
        };
        let falls = next.compare(CompareOp::Lt, &own);
        // A spec function has no entry to check this at.
        Some(if is_spec { Expr::int(0, Ty::Exact).compare(CompareOp::Le, &own).and(&falls) } else { falls })
    }

    /// A check for each recursive call in the body of a spec function.
    pub(super) fn spec_termination(&mut self, body: &Expr) -> Vec<Check> {
        let calls = mem::take(&mut self.recursive_calls);
        let mut found = Vec::new();
        body.visit(&mut |node| {
            found.extend(
                matches!(node.kind, ExprKind::SpecCall(id, _) if self.cycle.contains(&id)).then(|| node.clone()),
            )
        });
        let mut checks: Vec<Check> = Vec::new();
        for (nth, call) in found.iter().enumerate().filter(|(nth, call)| !found[..*nth].contains(call)) {
            let ExprKind::SpecCall(id, args) = &call.kind else { continue };
            let span = calls
                .iter()
                .find(|(own, _)| own == call)
                .or(calls.get(nth))
                .map_or(self.context.site, |(_, span)| *span);
            self.at(span, |this| {
                let falls = this.measure_falls(*id, true, args).map(|falls| wherever(body, call, &falls));
                checks.extend(
                    falls.map(|condition| Check { id: this.obligation(CheckKind::Decreases, Some(FALLS)), condition }),
                );
            });
        }
        checks
    }
}

/// That `goal` holds wherever evaluating `expr` comes to `call`.
pub(super) fn wherever(expr: &Expr, call: &Expr, goal: &Expr) -> Expr {
    let inside = |part: &Expr| -> Expr { wherever(part, call, goal) };
    match &expr.kind {
        _ if expr == call => goal.clone(),
        ExprKind::And(first, rest) | ExprKind::Guard(first, rest) => inside(first).and(&given(first, inside(rest))),
        ExprKind::Or(first, rest) => inside(first).and(&given(&first.negated(), inside(rest))),
        ExprKind::If(test, then, otherwise) => {
            inside(test).and(&given(test, inside(then))).and(&given(&test.negated(), inside(otherwise)))
        }
        ExprKind::Let(var, value, rest) => match inside(rest) {
            later if later.as_bool().is_some() => inside(value).and(&later),
            later => inside(value).and(&defined(value).negated().or(&later.binding(*var, value))),
        },
        ExprKind::Quantifier(Quantifier { binders, body, .. }) => {
            binders.iter().rfold(inside(body), |inner, binder| {
                let inner =
                    if inner.as_bool().is_some() { inner } else { quantifier(true, vec![binder.clone()], inner) };
                binder
                    .low
                    .iter()
                    .chain(&binder.high)
                    .fold(Expr::bool(true), |all, bound| all.and(&inside(bound)))
                    .and(&inner)
            })
        }
        _ => expr.operands().into_iter().fold(Expr::bool(true), |all, operand| all.and(&inside(operand))),
    }
}

/// That `goal` holds if `test` is defined and true.
pub(super) fn given(test: &Expr, goal: Expr) -> Expr {
    if goal.as_bool() == Some(true) {
        return goal;
    }
    defined(test).and(test).negated().or(&goal)
}

fn defined(value: &Expr) -> Expr {
    if super::fold::is_partial(value) {
        Expr::new(ExprKind::Defined(value.clone()), Ty::Bool)
    } else {
        Expr::bool(true)
    }
}
