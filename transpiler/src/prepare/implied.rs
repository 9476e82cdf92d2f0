//! Drops from a clause the comparisons that must be true where they stand: above all, those that a quantifier's bounds
//! were taken from, and the guards of indices within those bounds.
//!
//! The one rule: a linear form is not negative if it is a sum of facts, which are not, and of a rest that the types of
//! its terms keep from being negative. A fact is a bound, or an operand that is evaluated before and must have held.

use crate::code::*;
use crate::exprs::{is_droppable, opposite_order};
use crate::linear::Linear;
use num_traits::Zero;

/// How many facts one proof may add up, and how many of the nearest it may choose from.
const MOST_STEPS: usize = 3;
const MOST_FACTS: usize = 12;

pub fn drop_implied(clause: &Expr) -> Expr {
    let has_bounds = clause.any(&mut |node| matches!(node.kind, ExprKind::Guard(..) | ExprKind::Quantifier(_)));
    if has_bounds { Facts(Vec::new()).expr(clause) } else { clause.clone() }
}

/// Whether subtracting `fact` from `goal` cancels something.
fn shares_a_term(goal: &Linear, fact: &Linear) -> bool {
    goal.terms.iter().any(|(term, a)| fact.terms.iter().any(|(known, b)| a.sign() == b.sign() && known == term))
}

/// Forms that are not negative, the nearest last.
struct Facts(Vec<Linear>);

impl Facts {
    fn prove(&self, goal: &Linear, steps: usize) -> bool {
        let mut useful = self.0.iter().rev().take(MOST_FACTS).filter(|fact| shares_a_term(goal, fact));
        goal.is_plainly_natural() || (steps > 0 && useful.any(|fact| self.prove(&goal.minus(fact), steps - 1)))
    }

    fn assume(&mut self, condition: &Expr, holds: bool) {
        match (&condition.kind, holds) {
            (ExprKind::Not(inner), _) => self.assume(inner, !holds),
            (ExprKind::And(left, right) | ExprKind::Guard(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            (ExprKind::Compare(op, left, right), _) => match if holds { *op } else { opposite_order(*op) } {
                CompareOp::Eq => self
                    .0
                    .extend([CompareOp::Le, CompareOp::Ge].iter().filter_map(|op| Linear::of_order(*op, left, right))),
                CompareOp::Ne
                    if left.ty.int().is_some_and(|ty| !ty.signed) && right.as_int().is_some_and(Zero::is_zero) =>
                {
                    self.0.extend(Linear::of_order(CompareOp::Gt, left, right));
                }
                op => self.0.extend(Linear::of_order(op, left, right)),
            },
            _ => {}
        }
    }

    fn given(&mut self, condition: &Expr, holds: bool, expr: &Expr) -> Expr {
        let outer = self.0.len();
        self.assume(condition, holds);
        let plainer = self.expr(expr);
        self.0.truncate(outer);
        plainer
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        match &expr.kind {
            ExprKind::And(left, right) => self.expr(left).and(&self.given(left, true, right)),
            ExprKind::Or(left, right) => self.expr(left).or(&self.given(left, false, right)),
            ExprKind::Not(inner) => self.expr(inner).negated(),
            ExprKind::If(condition, then, otherwise) => {
                let (then, otherwise) = (self.given(condition, true, then), self.given(condition, false, otherwise));
                Expr::new(ExprKind::If(self.expr(condition), then, otherwise), expr.ty.clone())
            }
            ExprKind::Guard(guard, value) => match (self.expr(guard), self.given(guard, true, value)) {
                (guard, value) if guard.as_bool() == Some(true) => value,
                (guard, value) => Expr::new(ExprKind::Guard(guard, value), expr.ty.clone()),
            },
            ExprKind::Compare(op, left, right) if is_droppable(expr) && self.holds(*op, left, right) => {
                Expr::bool(true)
            }
            ExprKind::Quantifier(quantifier) => self.quantifier(quantifier),
            _ => expr.map(&mut |operand| self.expr(operand)),
        }
    }

    fn holds(&self, op: CompareOp, left: &Expr, right: &Expr) -> bool {
        Linear::of_order(op, left, right).is_some_and(|goal| self.prove(&goal, MOST_STEPS))
    }

    fn quantifier(&mut self, quantifier: &Quantifier) -> Expr {
        let outer = self.0.len();
        let mut binders = Vec::new();
        for Binder { var, low, high } in &quantifier.binders {
            let [plain_low, plain_high] = [low, high].map(|bound| self.expr(bound));
            binders.push(Binder { var: *var, low: plain_low, high: plain_high });
            let mut found = None;
            quantifier.body.visit(&mut |node| found = found.or((node.kind == ExprKind::Var(*var)).then_some(node)));
            if let Some(var) = found {
                self.0.extend([Linear::between(low, var, 0), Linear::between(var, high, 1)]);
            }
        }
        let body = self.expr(&quantifier.body);
        self.0.truncate(outer);
        Expr::new(ExprKind::Quantifier(Quantifier { all: quantifier.all, binders, body }), Ty::Bool)
    }
}
