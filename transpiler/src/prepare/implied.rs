//! Drops from a clause the comparisons that must be true where they stand: above all, those that a quantifier's bounds
//! were taken from, and the guards of indices within those bounds.
//!
//! The one rule: a linear form is not negative if it is a sum of facts, which are not, and of a rest that the types of
//! its terms keep from being negative. A fact is a bound, or an operand that is evaluated before and must have held.

use crate::exprs::{is_droppable, opposite_order};
use num_traits::{Signed, Zero};
use stipula_ir::*;

/// How many facts one proof may add up, and how many of the nearest it may choose from.
const MOST_STEPS: usize = 3;
const MOST_FACTS: usize = 12;

pub fn drop_implied(clause: &Expr) -> Expr {
    let has_bounds = clause.any(&mut |node| matches!(node.kind, ExprKind::Guard(..) | ExprKind::Quantifier(_)));
    if has_bounds { Facts(Vec::new()).expr(clause) } else { clause.clone() }
}

/// `constant + factor * term + ..`, with no factor 0.
#[derive(Clone, Default)]
struct Linear {
    terms: Vec<(Expr, BigInt)>,
    constant: BigInt,
}

impl Linear {
    /// `high - low - gap`
    fn between(low: &Expr, high: &Expr, gap: i32) -> Linear {
        let mut form = Linear { terms: Vec::new(), constant: (-gap).into() };
        form.add(high, &1.into());
        form.add(low, &(-1).into());
        form
    }

    /// The form that is not negative exactly when an order holds between integers.
    fn of_order(op: CompareOp, left: &Expr, right: &Expr) -> Option<Linear> {
        match op {
            _ if !left.ty.is_integer() => None,
            CompareOp::Lt | CompareOp::Le => Some(Linear::between(left, right, (op == CompareOp::Lt).into())),
            CompareOp::Gt | CompareOp::Ge => Some(Linear::between(right, left, (op == CompareOp::Gt).into())),
            CompareOp::Eq | CompareOp::Ne => None,
        }
    }

    fn add(&mut self, expr: &Expr, factor: &BigInt) {
        match &expr.kind {
            ExprKind::Int(value, _) => self.constant += value * factor,
            ExprKind::Cast(Overflow::Never, inner) if inner.ty.is_integer() => self.add(inner, factor),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), Overflow::Never, left, right) => {
                self.add(left, factor);
                self.add(right, &if *op == BinaryOp::Add { factor.clone() } else { -factor });
            }
            _ => self.add_term(expr, factor),
        }
    }

    fn add_term(&mut self, term: &Expr, factor: &BigInt) {
        match self.terms.iter_mut().find(|(known, _)| known == term) {
            Some((_, total)) => *total += factor,
            None => self.terms.push((term.clone(), factor.clone())),
        }
        self.terms.retain(|(_, total)| !total.is_zero());
    }

    fn minus(&self, other: &Linear) -> Linear {
        let mut rest = Linear { terms: self.terms.clone(), constant: &self.constant - &other.constant };
        other.terms.iter().for_each(|(term, factor)| rest.add_term(term, &-factor));
        rest
    }

    fn is_plainly_natural(&self) -> bool {
        let is_natural =
            |(term, factor): &(Expr, BigInt)| factor.is_positive() && term.ty.int().is_some_and(|ty| !ty.signed);
        !self.constant.is_negative() && self.terms.iter().all(is_natural)
    }

    /// Whether subtracting `other` cancels something.
    fn shares_a_term(&self, other: &Linear) -> bool {
        self.terms.iter().any(|(term, a)| other.terms.iter().any(|(known, b)| a.sign() == b.sign() && known == term))
    }
}

/// Forms that are not negative, the nearest last.
struct Facts(Vec<Linear>);

impl Facts {
    fn prove(&self, goal: &Linear, steps: usize) -> bool {
        let mut useful = self.0.iter().rev().take(MOST_FACTS).filter(|fact| goal.shares_a_term(fact));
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
            let [plain_low, plain_high] = [low, high].map(|bound| bound.as_ref().map(|bound| self.expr(bound)));
            binders.push(Binder { var: *var, low: plain_low, high: plain_high });
            let mut found = None;
            quantifier.body.visit(&mut |node| found = found.or((node.kind == ExprKind::Var(*var)).then_some(node)));
            if let Some(var) = found {
                self.0.extend(low.iter().map(|low| Linear::between(low, var, 0)));
                self.0.extend(high.iter().map(|high| Linear::between(var, high, 1)));
            }
        }
        let body = self.expr(&quantifier.body);
        self.0.truncate(outer);
        Expr::new(ExprKind::Quantifier(Quantifier { all: quantifier.all, binders, body }), Ty::Bool)
    }
}
