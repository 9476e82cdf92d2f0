//! The checks that a function's `decreases` stands for.

use super::Lowerer;
use super::clause::quantifier;
use crate::typed;
use std::collections::BTreeSet;
use std::mem;
use stipula_ir::*;

pub(super) const NOT_NEGATIVE: &str = "the measure must not be negative";
pub(super) const FALLS: &str = "the measure must fall";

/// The groups of functions that call each other directly, or in their spec bodies.
pub(super) fn cycles(unit: &Unit) -> Vec<Vec<FnId>> {
    let callees = |function: &Function| -> BTreeSet<FnId> {
        if matches!(function.body, Body::Spec { .. }) { function.references() } else { function.callees() }
    };
    let graph = Graph::new(unit.functions.iter().map(callees).collect());
    graph.components().iter().filter(|group| graph.is_recursive(group[0])).cloned().collect()
}

impl<'a> Lowerer<'a> {
    /// This function's measure as it was on entry.
    fn own_measure(&mut self) -> Option<Expr> {
        let source = self.source;
        let args: Vec<Expr> = source.params.iter().map(|param| self.frame.on_entry[param].clone()).collect();
        self.measure(source, &args)
    }

    fn measure(&mut self, function: &'a typed::Function, args: &[Expr]) -> Option<Expr> {
        let measure = function.decreases.as_ref()?;
        // A call in a measure is none of the function's own.
        let cycle = mem::take(&mut self.typed.cycle);
        let value = self.instantiate(function, args, |this| this.guarded(|this| this.value(measure)));
        self.typed.cycle = cycle;
        Some(value)
    }

    /// Checks, at the start of a body, that its measure is not negative.
    pub(super) fn require_measure(&mut self) {
        let params: Vec<Expr> = self.out.params.iter().map(|&param| self.var(param)).collect();
        if let Some((value, source)) = self.measure(self.source, &params).zip(self.source.decreases.as_ref()) {
            let not_negative = Expr::int(0, Ty::Exact).compare(CompareOp::Le, &value);
            self.at(source.pos, |this| this.require(CheckKind::Decreases, not_negative, Some(NOT_NEGATIVE)));
        }
    }

    /// For a recursive call: that the callee's measure is below this function's.
    pub(super) fn measure_falls(&mut self, id: FnId, callee: &'a typed::Function, args: &[Expr]) -> Option<Expr> {
        if !self.typed.cycle.contains(&id) {
            return None;
        }
        let both = self.measure(callee, args).zip(self.own_measure());
        let Some((next, own)) = both else {
            let lacking = if callee.decreases.is_none() { &self.unit.functions[id.0] } else { &self.out };
            let name = self.unit.path_name(&lacking.path);
            let kind = if callee.spec { "spec function" } else { "function" };
            let help = "give it `#[decreases(e)]`, where `e` falls at each recursive call and is never negative";
            self.error("missing-measure", format!("recursive {kind} `{name}` without `decreases`"), help);
            return None;
        };
        let falls = next.compare(CompareOp::Lt, &own);
        // A spec function has no entry to check this at.
        Some(if callee.spec { Expr::int(0, Ty::Exact).compare(CompareOp::Le, &own).and(&falls) } else { falls })
    }

    /// A check for each recursive call in the body of a spec function.
    pub(super) fn spec_termination(&mut self, body: &Expr) -> Vec<Check> {
        let calls = mem::take(&mut self.recursive_calls);
        let check = |(call, pos, falls): (Expr, Pos, Expr)| Check {
            id: self.at(pos, |this| this.obligation(CheckKind::Decreases, Some(FALLS))),
            condition: wherever(body, &call, &falls),
        };
        calls.into_iter().map(check).collect()
    }
}

/// That `goal` holds wherever evaluating `expr` comes to `call`.
fn wherever(expr: &Expr, call: &Expr, goal: &Expr) -> Expr {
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
fn given(test: &Expr, goal: Expr) -> Expr {
    if goal.as_bool() == Some(true) {
        return goal;
    }
    defined(test).and(test).negated().or(&goal)
}

fn defined(value: &Expr) -> Expr {
    let partial = value.any(&mut |node| matches!(node.kind, ExprKind::Guard(..) | ExprKind::SpecCall(..)));
    if partial { Expr::new(ExprKind::Defined(value.clone()), Ty::Bool) } else { Expr::bool(true) }
}
