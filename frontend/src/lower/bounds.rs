//! Finds the bounds of quantified variables, in the linear comparisons of the quantifier's guard.
//!
//! Outside the bounds the guard is false, so they change no truth value. They decide for which values the body must be
//! defined, and make a loop of the quantifier.

use super::builder::Prefix;
use super::cast;
use super::order::is_small;
use num_traits::{One, Signed, Zero};
use stipula_ir::*;

/// Eliminating a variable multiplies the comparisons; those past this many are dropped.
const COMPARISONS_LIMIT: usize = 64;

/// A sum of multiples of expressions, and a constant.
#[derive(Clone, Default)]
struct Linear {
    terms: Vec<(Expr, BigInt)>,
    constant: BigInt,
}

/// Something that is evaluated before a comparison is.
#[derive(Clone)]
enum Before {
    /// If it is false, the clause is undefined.
    Guard(Expr),
    /// If it is false, the comparison is skipped.
    Test(Expr),
}

/// `0 <= sum`
#[derive(Clone)]
struct Comparison {
    sum: Linear,
    /// What makes it safe to evaluate, if it is not always.
    context: Vec<Before>,
}

impl Linear {
    fn add(&mut self, expr: &Expr, times: &BigInt) {
        use BinaryOp::{Add, Mul, Sub};
        match &expr.kind {
            ExprKind::Int(value, _) => self.constant += value * times,
            ExprKind::Cast(Overflow::Never, inner) if expr.ty == Ty::Exact && inner.ty.is_integer() => {
                self.add(inner, times)
            }
            ExprKind::Binary(op @ (Add | Sub), _, left, right) if expr.ty == Ty::Exact => {
                self.add(left, times);
                self.add(right, &if *op == Add { times.clone() } else { -times });
            }
            ExprKind::Binary(Mul, _, left, right)
                if expr.ty == Ty::Exact
                    && let Some(by) = left.as_int().or(right.as_int()) =>
            {
                self.add(if left.as_int().is_some() { right } else { left }, &(times * by));
            }
            _ => match self.terms.iter_mut().find(|(known, _)| known == expr) {
                Some((_, factor)) => *factor += times,
                None => self.terms.push((expr.clone(), times.clone())),
            },
        }
        self.terms.retain(|(_, factor)| !factor.is_zero());
    }

    fn add_all(&mut self, other: &Linear, times: &BigInt) {
        other.terms.iter().for_each(|(expr, factor)| self.add(expr, &(factor * times)));
        self.constant += &other.constant * times;
    }

    /// The factor of `var`, and the rest, unless the rest names it too.
    fn split(&self, var: &Expr) -> Option<(BigInt, Linear)> {
        let factor = self.terms.iter().find(|(expr, _)| expr == var)?.1.clone();
        let mut rest = self.clone();
        rest.add(var, &-&factor);
        (!rest.names(var)).then_some((factor, rest))
    }

    fn names(&self, var: &Expr) -> bool {
        self.terms.iter().any(|(expr, _)| names(expr, var))
    }

    fn to_expr(&self) -> Expr {
        let exact = |value: &BigInt| -> Expr { Expr::int(value.clone(), Ty::Exact) };
        let mut sum: Option<Expr> = None;
        let (added, taken): (Vec<_>, Vec<_>) = self.terms.iter().partition(|(_, factor)| factor.is_positive());
        let scaled = added.into_iter().chain(taken).map(|(expr, factor)| {
            (if factor.abs().is_one() { expr.clone() } else { exact(&factor.abs()).exact(BinaryOp::Mul, expr) }, factor)
        });
        let constant = (!self.constant.is_zero()).then(|| (exact(&self.constant.abs()), &self.constant));
        for (part, sign) in scaled.chain(constant) {
            sum = Some(match (sum, sign.is_positive()) {
                (None, true) => part,
                (Some(sum), true) => sum.exact(BinaryOp::Add, &part),
                (sum, false) => sum.unwrap_or(exact(&BigInt::ZERO)).exact(BinaryOp::Sub, &part),
            });
        }
        sum.unwrap_or(exact(&BigInt::ZERO))
    }
}

fn names(expr: &Expr, var: &Expr) -> bool {
    expr.any(&mut |node| node == var)
}

/// Whether evaluating it needs something to hold.
pub(super) fn needs_a_premise(unit: &Unit, expr: &Expr) -> bool {
    use BinaryOp::*;
    expr.any(&mut |node| match &node.kind {
        ExprKind::Binary(Div | Rem | DivEuclid | RemEuclid, _, _, by) => by.as_int().is_none_or(|by| !by.is_positive()),
        ExprKind::Binary(Shl | Shr | Pow, _, _, by) => by.as_int().is_none_or(|by| by.is_negative() || by.bits() > 7),
        ExprKind::Binary(Add | Sub | Mul, Overflow::Never, ..) | ExprKind::Cast(Overflow::Never, _) => {
            node.ty != Ty::Exact
        }
        ExprKind::Unary(UnaryOp::Abs, _) => node.ty != Ty::Exact,
        ExprKind::Field { base, .. } => matches!(base.ty, Ty::Adt(id) if unit.adts[id.0].tag.is_some()),
        ExprKind::Index(..) | ExprKind::Window { .. } | ExprKind::Guard(..) | ExprKind::SpecCall(..) => true,
        _ => false,
    })
}

struct Reader<'a> {
    unit: &'a Unit,
    comparisons: Vec<Comparison>,
    context: Vec<Before>,
    /// The variables that the body binds to large values. No bound can name them.
    hidden: Vec<VarId>,
}

impl Reader<'_> {
    /// The body of a `let`, in terms that mean something outside it where that is cheap.
    fn inside(&mut self, var: VarId, value: &Expr, body: &Expr) -> Expr {
        self.hidden.push(var);
        if is_small(value) { body.substituted(var, value) } else { body.clone() }
    }

    fn is_hidden(&self, expr: &Expr) -> bool {
        self.hidden.iter().any(|var| expr.mentions(*var))
    }

    /// Reads what stands left of each `==>` in the body of a `forall`.
    fn premises(&mut self, body: &Expr) {
        match &body.kind {
            ExprKind::Guard(guard, rest) => {
                self.context.push(Before::Guard(guard.clone()));
                self.premises(rest);
            }
            ExprKind::Let(var, value, rest) => {
                let rest = self.inside(*var, value, rest);
                self.premises(&rest);
            }
            ExprKind::Or(left, rest) => {
                self.condition(left, false);
                if matches!(&rest.kind, ExprKind::Or(next, _) if matches!(next.kind, ExprKind::Not(_))) {
                    self.premises(rest);
                }
            }
            ExprKind::Not(inner) => self.condition(inner, true),
            _ => {}
        }
    }

    /// Reads what follows from `test` having the value `truth`.
    fn condition(&mut self, test: &Expr, truth: bool) {
        match (&test.kind, truth) {
            (ExprKind::Not(inner), _) => self.condition(inner, !truth),
            (ExprKind::Guard(guard, inner), _) => {
                self.context.push(Before::Guard(guard.clone()));
                self.condition(inner, truth);
            }
            (ExprKind::Let(var, value, inner), _) => {
                let inner = self.inside(*var, value, inner);
                self.condition(&inner, truth);
            }
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.condition(left, truth);
                self.condition(right, truth);
            }
            _ => {
                if let ExprKind::Compare(op, left, right) = &test.kind
                    && left.ty.is_integer()
                {
                    self.compare(*op, truth, left, right);
                }
                self.context.push(Before::Test(if truth { test.clone() } else { test.negated() }));
            }
        }
    }

    fn compare(&mut self, op: CompareOp, truth: bool, left: &Expr, right: &Expr) {
        use CompareOp::*;
        match (op, truth) {
            (Lt, true) | (Ge, false) => self.ordered(left, right, 1),
            (Le, true) | (Gt, false) => self.ordered(left, right, 0),
            (Gt, true) | (Le, false) => self.ordered(right, left, 1),
            (Ge, true) | (Lt, false) => self.ordered(right, left, 0),
            (Eq, true) | (Ne, false) => {
                self.ordered(left, right, 0);
                self.ordered(right, left, 0);
            }
            (Ne, true) | (Eq, false) => {}
        }
    }

    /// `low + gap <= high`
    fn ordered(&mut self, low: &Expr, high: &Expr, gap: i32) {
        let mut sum = Linear { terms: Vec::new(), constant: BigInt::from(-gap) };
        sum.add(high, &BigInt::one());
        sum.add(low, &-BigInt::one());
        let partial = sum.terms.iter().any(|(expr, _)| needs_a_premise(self.unit, expr));
        let context = if partial { self.context.clone() } else { Vec::new() };
        let before = context.iter().map(|(Before::Guard(test) | Before::Test(test))| test);
        if !before.chain([low, high]).any(|expr| self.is_hidden(expr)) {
            self.comparisons.push(Comparison { sum, context });
        }
    }
}

/// The variables with their bounds, in an order in which each bound names only those before it.
pub(super) fn binders(unit: &Unit, vars: &[Expr], body: &Expr, all: bool) -> Vec<Binder> {
    let mut reader = Reader { unit, comparisons: Vec::new(), context: Vec::new(), hidden: Vec::new() };
    for var in vars {
        // A type bounds its values only from 0, or where it has few enough to try them all.
        if let Some(int) = var.ty.int().filter(|int| !int.signed || int.bits <= 16) {
            reader.ordered(&Expr::int(int.min_value(), Ty::Exact), var, 0);
        }
    }
    if all {
        reader.premises(body)
    } else {
        reader.condition(body, true)
    }
    let forward = eliminate(vars.iter().collect(), reader.comparisons.clone());
    let is_bounded =
        |found: &[Binder]| -> bool { found.iter().all(|binder| binder.low.is_some() && binder.high.is_some()) };
    if is_bounded(&forward) {
        return forward;
    }
    Some(eliminate(vars.iter().rev().collect(), reader.comparisons))
        .filter(|found| is_bounded(found))
        .unwrap_or(forward)
}

/// Fourier and Motzkin's method, from the innermost variable out.
fn eliminate(vars: Vec<&Expr>, mut comparisons: Vec<Comparison>) -> Vec<Binder> {
    let mut binders = Vec::new();
    for (nth, var) in vars.iter().enumerate().rev() {
        let (own, rest): (Vec<_>, Vec<_>) = comparisons.into_iter().partition(|comparison| comparison.sum.names(var));
        comparisons = rest;
        let split = own
            .iter()
            .filter_map(|comparison| comparison.sum.split(var).map(|(factor, rest)| (factor, rest, comparison)));
        let (lows, highs): (Vec<_>, Vec<_>) = split.partition(|(factor, ..)| factor.is_positive());
        for (low_factor, low, _) in lows.iter().filter(|low| low.2.context.is_empty()) {
            for (high_factor, high, _) in highs.iter().filter(|high| high.2.context.is_empty()) {
                let mut sum = Linear::default();
                sum.add_all(low, &-high_factor);
                sum.add_all(high, low_factor);
                comparisons.push(Comparison { sum, context: Vec::new() });
            }
        }
        comparisons.truncate(COMPARISONS_LIMIT);
        let small = var.ty.int().filter(|int| int.bits <= 16).map(|int| Expr::int(int.max_value() + 1, Ty::Exact));
        let (low, high) = (tightest(&lows, &vars[nth..]), tightest(&highs, &vars[nth..]).or(small));
        if let ExprKind::Var(var) = var.kind {
            binders.push(Binder { var, low, high });
        }
    }
    binders.reverse();
    binders
}

/// The bound that comparisons `0 <= factor * var + rest` give, all with factors of one sign. `unbound` are the
/// variables that have no value where it is evaluated.
fn tightest(found: &[(BigInt, Linear, &Comparison)], unbound: &[&Expr]) -> Option<Expr> {
    let op = if found.first()?.0.is_positive() { BinaryOp::Max } else { BinaryOp::Min };
    let total = found.iter().filter(|(.., comparison)| comparison.context.is_empty());
    let mut bounds: Vec<Expr> = total.map(|(factor, rest, _)| bound(factor, rest)).collect();
    if bounds.is_empty() {
        let (factor, rest, comparison) = &found[0];
        return Some(protected(bound(factor, rest), &comparison.context, unbound));
    }
    // The type's own lower bound goes without saying beside another.
    if op == BinaryOp::Max
        && bounds.len() > 1
        && unbound[0].ty.range().is_some_and(|(least, _)| bounds[0].as_int() == Some(&least))
    {
        bounds.remove(0);
    }
    bounds.dedup();
    bounds.into_iter().reduce(|tightest, next| tightest.exact(op, &next))
}

/// The least value with `0 <= factor * value + rest`, or for a negative factor the least past all those.
fn bound(factor: &BigInt, rest: &Linear) -> Expr {
    let size = factor.abs();
    let mut sum = Linear::default();
    sum.add_all(rest, &-factor.signum());
    sum.constant += if factor.is_positive() { &size - 1 } else { size.clone() };
    if size.is_one() { sum.to_expr() } else { sum.to_expr().exact(BinaryOp::DivEuclid, &Expr::int(size, Ty::Exact)) }
}

/// A bound that is evaluated only as far as the guard would evaluate it. Where a test fails, the guard is false for
/// every value, so any bound will do.
fn protected(bound: Expr, context: &[Before], unbound: &[&Expr]) -> Expr {
    context.iter().rfold(cast(Overflow::Never, &bound, &Ty::Exact), |bound, before| match before {
        Before::Guard(test) | Before::Test(test) if unbound.iter().any(|var| names(test, var)) => bound,
        Before::Guard(guard) => super::builder::guard_all(vec![Prefix::Guard(guard.clone())], bound),
        Before::Test(test) => test.select(&bound, &Expr::int(0, Ty::Exact)),
    })
}
