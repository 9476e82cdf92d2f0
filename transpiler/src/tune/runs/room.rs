//! Works out, as code that runs before a round, for how many rounds some conditions are sure to hold.
//!
//! A condition becomes linear forms that must not be negative. Each is bounded from below in `u64` arithmetic that
//! saturates, so an answer can be too small and never too large.

use super::round::{Affine, Round};
use crate::code::*;
use crate::exprs::{opposite, opposite_order};
use crate::interval::Interval;
use crate::linear::{Linear, keeps_value};
use crate::tune::analysis::{fold_node, wrapping};
use num_traits::{Signed, Zero};
use stipula_ir::BinaryOp::{Add, Div, Max, Min, Mul, Sub};

const U64: IntTy = IntTy::new(false, 64);
/// A form with a constant this large says that something does not overflow.
const LARGE: u32 = 1 << 14;
/// A total must have room for this many of its largest steps, or else its steps are measured as the code runs.
const FEWEST_STEPS: u32 = 256;
/// The most rounds for which a total of totals is bounded at once. Its worst case grows with their square.
const MOST_NESTED: u32 = 512;
/// So many large values are looked into. Each may name the one before it several times.
const MOST_LARGE: usize = 5;

/// `form + slope * k` and the terms that vary in other ways add up to no less than 0, in each round `k`.
#[derive(Clone)]
struct Bound {
    form: Linear,
    slope: BigInt,
    /// Each is taken away at its largest magnitude, times a positive factor.
    varying: Vec<(Expr, BigInt)>,
}

#[derive(Clone)]
pub struct Room<'a> {
    round: &'a Round<'a>,
    /// What must hold before anything else is computed. Each is defined given those before it.
    pub tests: Vec<Expr>,
    bounds: Vec<Bound>,
    has_nested_totals: bool,
}

fn number(value: &BigInt) -> Expr {
    Expr::int(value.min(&U64.max_value()).clone(), Ty::Int(U64))
}

impl<'a> Room<'a> {
    pub fn new(round: &'a Round<'a>) -> Room<'a> {
        Room { round, tests: Vec::new(), bounds: Vec::new(), has_nested_totals: false }
    }

    /// Does all of `f` or nothing.
    pub fn attempt<T>(&mut self, f: impl FnOnce(&mut Room<'a>) -> Option<T>) -> Option<T> {
        let mut trial = self.clone();
        let outcome = f(&mut trial)?;
        *self = trial;
        Some(outcome)
    }

    /// Makes sure of a condition. Only for a check may the worst be assumed of the data.
    pub fn establish(&mut self, condition: &Expr, is_check: bool) -> Option<()> {
        use CompareOp::*;
        match &condition.kind {
            ExprKind::Bool(holds) => holds.then_some(()),
            _ if self.round.is_invariant(condition) => self.test_first(condition),
            ExprKind::And(a, b) => self.establish(a, is_check).and_then(|()| self.establish(b, is_check)),
            ExprKind::Or(a, b) => {
                [b, a].into_iter().find_map(|side| self.attempt(|room| room.establish(side, is_check)))
            }
            ExprKind::Not(inner) => match &inner.kind {
                ExprKind::And(a, b) => self.establish(&opposite(a).or(&opposite(b)), is_check),
                ExprKind::Or(a, b) => self.establish(&opposite(a).and(&opposite(b)), is_check),
                ExprKind::Compare(op, a, b) if a.ty.is_integer() => {
                    self.establish(&a.compare(opposite_order(*op), b), is_check)
                }
                _ => None,
            },
            ExprKind::Compare(Eq, a, b) => self.establish(&a.compare(Le, b).and(&a.compare(Ge, b)), false),
            ExprKind::Compare(Ne, a, b) if a.ty.is_integer() => {
                // A counter is on its way to the other side, unless that is where counters begin.
                let rises = self.round.affine(&Linear::between(b, a, 0))?.slope.is_positive();
                self.establish(&a.compare(if rises && !b.is(0) { Lt } else { Gt }, b), false)
            }
            ExprKind::Compare(op, a, b) => self.require(&Linear::of_order(*op, a, b)?, is_check),
            ExprKind::Fits(value, int) => {
                let ExprKind::Binary(op @ (Add | Sub | Mul), _, a, b) = &value.kind else { return None };
                let (value, limit) = (a.exact(*op, b), |limit: BigInt| Expr::int(limit, Ty::Exact));
                // A magnitude says nothing of a product that does not fit 64 bits.
                self.require(&Linear::between(&value, &limit(int.max_value().min(U64.max_value() - 1)), 0), true)?;
                self.require(&Linear::between(&limit(int.min_value()), &value, 0), true)
            }
            _ => None,
        }
    }

    /// Makes sure that a condition holds when the first round begins.
    pub fn test_first(&mut self, condition: &Expr) -> Option<()> {
        let test = self.invariant(condition)?;
        self.tests.extend((!self.tests.contains(&test)).then_some(test));
        Some(())
    }

    /// An invariant expression, as one that can be computed once the tests have passed.
    pub fn invariant(&mut self, expr: &Expr) -> Option<Expr> {
        wrapping(self.round.facts, expr, &|_| false, &mut self.tests)
    }

    /// The same form, over terms that can be computed then.
    pub fn computable(&mut self, form: &Linear) -> Option<Linear> {
        let mut made = Linear::default().plus(form.constant.clone());
        for (term, factor) in &form.terms {
            term.ty.int().filter(|int| int.bits <= 64)?;
            made.add_term(&self.invariant(term)?, factor);
        }
        Some(made)
    }

    /// Makes sure that an affine value is not negative.
    pub fn require_affine(&mut self, value: &Affine) -> Option<()> {
        self.add(Bound { form: value.start.clone(), slope: value.slope.clone(), varying: Vec::new() })
    }

    fn require(&mut self, form: &Linear, is_check: bool) -> Option<()> {
        if self.extremes(form).is_some_and(|range| !range.low.is_negative()) {
            return Some(());
        }
        let mut bound =
            Bound { form: Linear::default().plus(form.constant.clone()), slope: BigInt::ZERO, varying: Vec::new() };
        let is_limit = is_check && form.constant >= LARGE.into();
        for (term, factor) in &form.terms {
            let range = self.round.trace.intervals.of(term)?;
            if let Some(steps) = self.steps(term) {
                bound.form.add_term(term, factor);
                bound.slope += (factor * steps.low).min(factor * steps.high);
            } else if factor.is_positive() && !range.low.is_negative() {
                is_limit.then_some(())?;
            } else if self.round.depends_on_data(term) && !is_limit {
                // A small index into a table whose length is not known.
                (is_check && !range.low.is_negative() && range.high < 256.into()).then_some(())?;
                bound.form.constant += factor * range.high;
            } else {
                bound.varying.push((term.clone(), factor.abs()));
            }
        }
        // A counter is seldom past the end of a sequence.
        let is_end = |(term, factor): &(Expr, BigInt)| {
            factor.is_negative() && matches!(&term.kind, ExprKind::Len(_)) && self.round.is_invariant(term)
        };
        (is_check || !bound.slope.is_positive() || !bound.form.terms.iter().any(is_end)).then_some(())?;
        // What is left of a limit after the worst that data alone can do must leave some room.
        let mut spare = self.extremes(&bound.form)?.high;
        for (term, factor) in &bound.varying {
            let worst = self.magnitude(term, &number(&FEWEST_STEPS.into()))?;
            spare -= factor * self.round.trace.intervals.of(&worst)?.low;
        }
        let least = i32::from(is_limit && !bound.varying.is_empty() && !bound.form.terms.is_empty());
        (spare >= least.into()).then_some(())?;
        self.add(bound)
    }

    fn add(&mut self, mut bound: Bound) -> Option<()> {
        bound.form = self.computable(&bound.form)?;
        let is_alike = |other: &&mut Bound| {
            other.slope == bound.slope
                && other.varying == bound.varying
                && other.form.minus(&bound.form).terms.is_empty()
        };
        match self.bounds.iter_mut().find(is_alike) {
            Some(other) => other.form.constant = bound.form.constant.min(other.form.constant.clone()),
            None => self.bounds.push(bound),
        }
        Some(())
    }

    fn extremes(&self, form: &Linear) -> Option<Interval> {
        form.terms.iter().try_fold(Interval::point(form.constant.clone()), |sum, (term, factor)| {
            let range = self.round.trace.intervals.of(term)?;
            let (a, b) = (factor * range.low, factor * range.high);
            Some(Interval { low: sum.low + (&a).min(&b), high: sum.high + a.max(b) })
        })
    }

    /// How far a round can move a value, if that is little.
    fn steps(&self, term: &Expr) -> Option<Interval> {
        if let Some(step) = self.round.step(term) {
            return Some(Interval::point(step.clone()));
        }
        if self.round.is_invariant(term) {
            return term.ty.int().map(|_| Interval::point(0));
        }
        let ranges: Option<Vec<Interval>> =
            self.round.addends(term)?.iter().map(|addend| self.extremes(addend)).collect();
        let steps = ranges?.into_iter().reduce(|all, next| all.hull(&next))?;
        (steps.magnitude() * FEWEST_STEPS <= term.ty.int()?.max_value()).then_some(steps)
    }

    fn apply(&self, op: BinaryOp, a: &Expr, b: &Expr) -> Expr {
        let overflow = if matches!(op, Add | Sub | Mul) { Overflow::Saturate } else { Overflow::Never };
        fold_node(self.round.facts.unit, a.binary(op, overflow, b))
    }

    /// The part of an integer above 0, and the part below.
    fn parts(&self, value: &Expr) -> (Expr, Expr) {
        let (zero, wide) = (number(&BigInt::ZERO), Ty::Int(U64));
        if self.round.facts.by_form().of(value).is_some_and(|range| !range.low.is_negative()) {
            return (value.cast(&wide), zero);
        }
        let [above, below] = [Max, Min].map(|op| value.apply(op, &value.number(0)).cast(&wide));
        (above, zero.binary(Sub, Overflow::Wrap, &below))
    }

    fn first_magnitude(&mut self, value: &Expr) -> Option<Expr> {
        value.ty.int().filter(|int| int.bits <= 64)?;
        let value = self.invariant(value)?;
        let (above, below) = self.parts(&value);
        Some(self.apply(Add, &above, &below))
    }

    /// No less than the magnitude of a value in any of so many rounds, or else the greatest `u64`.
    fn magnitude(&mut self, value: &Expr, rounds: &Expr) -> Option<Expr> {
        let is_natural =
            |part: &Expr| self.round.trace.intervals.of(part).is_some_and(|range| !range.low.is_negative());
        value.ty.int().is_none_or(|int| int.bits <= 64).then_some(())?;
        let by_form = number(&self.round.trace.intervals.of(value)?.magnitude());
        let definitions = &self.round.trace.definitions;
        let (op, a, b) = match &value.kind {
            _ if value.ty != Ty::Exact && self.round.is_invariant(value) => return self.first_magnitude(value),
            _ if self.round.step(value).is_some() || self.round.last_value(value).is_some() => {
                return self.attempt(|room| room.grown(value, rounds)).or(Some(by_form));
            }
            ExprKind::Var(var)
                if let Some(large) = definitions.get(var).filter(|_| definitions.len() <= MOST_LARGE) =>
            {
                return self.attempt(|room| room.magnitude(large, rounds)).or(Some(by_form));
            }
            ExprKind::Cast(overflow, inner) if keeps_value(*overflow, &inner.ty, &value.ty) => {
                return self.magnitude(inner, rounds);
            }
            ExprKind::Binary(Sub, Overflow::Never, a, b) if is_natural(value) && is_natural(b) => {
                return self.magnitude(a, rounds);
            }
            ExprKind::Binary(Add | Sub, Overflow::Never, a, b) => (Add, a, b),
            ExprKind::Binary(Mul, Overflow::Never, a, b) => (Mul, a, b),
            ExprKind::Binary(Min | BinaryOp::BitAnd, _, a, b) if is_natural(a) && is_natural(b) => (Min, a, b),
            ExprKind::Binary(BinaryOp::Rem, _, _, b) if is_natural(value) => {
                let divisor = self.magnitude(b, rounds)?;
                return Some(self.apply(Sub, &divisor, &divisor.number(1)));
            }
            ExprKind::Binary(op @ (Div | BinaryOp::Shr), _, a, b)
                if is_natural(a) && b.as_int().is_some_and(Signed::is_positive) =>
            {
                let dividend = self.magnitude(a, rounds)?;
                return Some(self.apply(*op, &dividend, &b.cast(&dividend.ty)));
            }
            ExprKind::If(_, a, b) => (Max, a, b),
            _ => return Some(by_form),
        };
        let (a, b) = (self.magnitude(a, rounds)?, self.magnitude(b, rounds)?);
        Some(self.apply(op, &a, &b))
    }

    /// Likewise, for a counter or a total.
    fn grown(&mut self, total: &Expr, rounds: &Expr) -> Option<Expr> {
        let mut step = number(&BigInt::ZERO);
        if let Some(known) = self.round.step(total) {
            let shrinks = known.is_negative() && !total.ty.int()?.signed;
            step = if shrinks { step } else { number(&known.abs()) };
        } else {
            for addend in self.round.addends(total)? {
                let mut sum = number(&addend.constant.abs());
                for (term, factor) in &addend.terms {
                    if self.is_fed(term) {
                        let addends = self.round.addends(term)?;
                        (!addends.iter().flat_map(|it| &it.terms).any(|(own, _)| self.is_fed(own))).then_some(())?;
                        self.has_nested_totals = true;
                    }
                    let term = self.magnitude(term, rounds)?;
                    sum = self.apply(Add, &sum, &self.apply(Mul, &term, &number(&factor.abs())));
                }
                step = if step.is(0) { sum } else { self.apply(Max, &step, &sum) };
            }
        }
        let first = self.first_magnitude(total)?;
        Some(self.apply(Add, &first, &self.apply(Mul, &step, &self.apply(Sub, rounds, &rounds.number(1)))))
    }

    /// Whether a value depends on what earlier rounds have computed.
    fn is_fed(&self, value: &Expr) -> bool {
        self.round.carried().iter().any(|(slot, _)| value.has_part(slot))
    }

    /// No more than a form's value, or 0.
    fn least(&self, form: &Linear) -> Expr {
        let (mut added, mut taken) = (Vec::new(), Vec::new());
        for (term, factor) in &form.terms {
            let (above, below) = self.parts(term);
            let (plus, minus) = if factor.is_positive() { (above, below) } else { (below, above) };
            added.push(self.apply(Mul, &plus, &number(&factor.abs())));
            taken.push(self.apply(Mul, &minus, &number(&factor.abs())));
        }
        (if form.constant.is_negative() { &mut taken } else { &mut added }).push(number(&form.constant.abs()));
        let sum = added.iter().fold(number(&BigInt::ZERO), |sum, next| self.apply(Add, &sum, next));
        taken.iter().fold(sum, |rest, next| self.apply(Sub, &rest, next))
    }

    /// The number of rounds, a `usize`, which may be computed once the tests have passed. `None` if nothing limits it.
    pub fn rounds(&self) -> Option<Expr> {
        let limits =
            self.bounds.iter().filter(|bound| bound.varying.is_empty() && bound.slope.is_negative()).map(|bound| {
                let step = bound.slope.abs();
                self.apply(Div, &self.least(&bound.form.clone().plus(step.clone())), &number(&step))
            });
        let least = limits.reduce(|all, next| self.apply(Min, &all, &next))?;
        let least = if self.has_nested_totals { self.apply(Min, &least, &least.number(MOST_NESTED)) } else { least };
        Some(least.cast(&Ty::Int(self.round.facts.unit.usize())))
    }

    /// What else must hold for so many rounds, which are not 0.
    pub fn guards(&mut self, rounds: &Expr) -> Option<Vec<Expr>> {
        let (rounds, mut guards) = (rounds.cast(&Ty::Int(U64)), Vec::new());
        for Bound { form, slope, varying } in self.bounds.clone() {
            if varying.is_empty() && slope.is_negative() {
                continue;
            }
            let later = self.apply(Sub, &rounds, &rounds.number(1));
            let mut needed = self.apply(Mul, &later, &number(&(-slope).max(BigInt::zero())));
            for (term, factor) in &varying {
                let term = self.magnitude(term, &rounds)?;
                needed = self.apply(Add, &needed, &self.apply(Mul, &term, &number(factor)));
            }
            guards.push(fold_node(self.round.facts.unit, self.least(&form.plus(1)).compare(CompareOp::Gt, &needed)));
        }
        Some(guards)
    }
}
