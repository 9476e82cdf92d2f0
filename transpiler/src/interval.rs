//! The values that an integer expression can have, by its form alone. They decide which C type computes it.

use crate::code::*;
use crate::exprs::{element_type, mirrored, opposite_order, tag_type};
use num_traits::{Signed, ToPrimitive, Zero};
use std::collections::BTreeMap;

/// Past this many bits, a number counts as unbounded.
const MOST_BITS: u64 = 1024;

/// From `low` to `high`, both included.
#[derive(Clone, Debug, PartialEq)]
pub struct Interval {
    pub low: BigInt,
    pub high: BigInt,
}

impl Interval {
    pub fn point(value: impl Into<BigInt>) -> Interval {
        let low = value.into();
        Interval { high: low.clone(), low }
    }

    pub fn of_type(ty: &Ty) -> Option<Interval> {
        ty.range().map(|(low, high)| Interval { low, high })
    }

    fn spanning(values: [BigInt; 4]) -> Interval {
        let [first, rest @ ..] = values.map(Interval::point);
        rest.iter().fold(first, |all, next| all.hull(next))
    }

    pub fn hull(&self, other: &Interval) -> Interval {
        Interval { low: (&self.low).min(&other.low).clone(), high: (&self.high).max(&other.high).clone() }
    }

    /// Where the two do not meet, the code is dead, and either will do.
    pub fn meet(self, other: &Interval) -> Interval {
        let both = Interval { low: (&self.low).max(&other.low).clone(), high: (&self.high).min(&other.high).clone() };
        if both.low <= both.high { both } else { self }
    }

    pub fn fits(&self, ty: IntTy) -> bool {
        ty.contains(&self.low) && ty.contains(&self.high)
    }

    pub fn bits(&self) -> u64 {
        self.low.bits().max(self.high.bits())
    }

    pub fn magnitude(&self) -> BigInt {
        self.low.abs().max(self.high.abs())
    }

    fn is_natural(&self) -> bool {
        !self.low.is_negative()
    }

    /// From 0 to `most`, and as far below 0 if `signed`.
    fn up_to(most: BigInt, signed: bool) -> Interval {
        Interval { low: if signed { -&most } else { BigInt::ZERO }, high: most }
    }

    /// The greatest value as a shift amount or an exponent, unless that would make a number unbounded.
    pub fn amount(&self) -> Option<u32> {
        (&self.high).max(&BigInt::ZERO).to_u32().filter(|amount| u64::from(*amount) <= MOST_BITS)
    }
}

/// What is known beyond the types.
#[derive(Clone)]
pub struct Intervals<'a> {
    pub unit: &'a Unit,
    /// What holds of a variable wherever it is read.
    pub vars: BTreeMap<VarId, Interval>,
    /// The results of routines.
    pub results: BTreeMap<FnId, Interval>,
    /// What holds of some places at present. The user truncates it when that ends.
    pub assumed: Vec<(Expr, Interval)>,
}

impl<'a> Intervals<'a> {
    pub fn new(unit: &'a Unit) -> Intervals<'a> {
        Intervals { unit, vars: BTreeMap::new(), results: BTreeMap::new(), assumed: Vec::new() }
    }

    /// `None` is unbounded, which only an `int` can be.
    pub fn of(&self, expr: &Expr) -> Option<Interval> {
        let by_form = self.by_form(expr);
        let wraps = matches!(expr.kind, ExprKind::Binary(_, Overflow::Wrap, ..) | ExprKind::Cast(Overflow::Wrap, _));
        let saturates =
            matches!(expr.kind, ExprKind::Binary(_, Overflow::Saturate, ..) | ExprKind::Cast(Overflow::Saturate, _));
        let found = match (by_form, expr.ty.int()) {
            (Some(found), Some(ty)) if found.fits(ty) => found,
            (Some(Interval { low, high }), Some(ty)) if saturates => {
                let [low, high] = [low, high].map(|end| end.clamp(ty.min_value(), ty.max_value()));
                Interval { low, high }
            }
            (Some(found), Some(_)) if !wraps => Interval::of_type(&expr.ty)?.meet(&found),
            (Some(found), None) if found.bits() <= MOST_BITS && expr.ty == Ty::Exact => found,
            _ => Interval::of_type(&expr.ty)?,
        };
        let assumed = self.assumed.iter().filter(|(place, _)| place == expr);
        Some(assumed.fold(found, |found, (_, assumed)| found.meet(assumed)))
    }

    fn by_form(&self, expr: &Expr) -> Option<Interval> {
        match &expr.kind {
            ExprKind::Int(value, _) => Some(Interval::point(value.clone())),
            ExprKind::Const(id) => match &self.unit.consts[id.0].value {
                Value::Int(value) => Some(Interval::point(value.clone())),
                _ => None,
            },
            ExprKind::Var(var) => self.vars.get(var).cloned(),
            ExprKind::SpecCall(callee, _) => self.results.get(callee).cloned(),
            ExprKind::Len(sequence) => Some(match &sequence.ty {
                Ty::Array(_, len) => Interval::point(*len),
                ty => Interval::up_to(self.unit.max_len(element_type(ty)), false),
            }),
            ExprKind::Cast(_, value) if value.ty == Ty::Bool => Some(Interval::up_to(1.into(), false)),
            ExprKind::Cast(_, value) if value.ty.is_integer() => self.of(value),
            ExprKind::Cast(_, value) => Interval::of_type(&Ty::Int(tag_type(self.unit, &value.ty)?)),
            ExprKind::Guard(_, value) | ExprKind::Let(_, _, value) => self.of(value),
            ExprKind::If(_, then, otherwise) => Some(self.of(then)?.hull(&self.of(otherwise)?)),
            ExprKind::Unary(UnaryOp::Abs, value) => Some(Interval::up_to(self.of(value)?.magnitude(), false)),
            ExprKind::Unary(UnaryOp::CountOnes | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros, value) => {
                Some(Interval::up_to(value.ty.int()?.bits.into(), false))
            }
            ExprKind::Binary(op, _, left, right) => binary(*op, self.of(left), self.of(right)),
            _ => None,
        }
    }

    /// Notes that a variable counts between two bounds.
    pub fn count(&mut self, var: VarId, low: &Expr, high: &Expr, inclusive: bool) {
        if let (Some(Interval { low, .. }), Some(Interval { high, .. })) = (self.of(low), self.of(high)) {
            let high = (high - i32::from(!inclusive)).max(low.clone());
            self.vars.insert(var, Interval { low, high });
        }
    }

    /// The outcome of a comparison, if it is the same for all values.
    pub fn decide(&self, op: CompareOp, left: &Expr, right: &Expr) -> Option<bool> {
        let (a, b) = (self.of(left)?, self.of(right)?);
        let always = |op| match op {
            CompareOp::Lt => a.high < b.low,
            CompareOp::Le => a.high <= b.low,
            CompareOp::Gt => a.low > b.high,
            CompareOp::Ge => a.low >= b.high,
            CompareOp::Eq => a.low == a.high && a == b,
            CompareOp::Ne => a.high < b.low || a.low > b.high,
        };
        always(op).then_some(true).or(always(opposite_order(op)).then_some(false))
    }

    /// Notes the bounds that follow, on places, where `condition` has the value `holds`.
    pub fn assume(&mut self, condition: &Expr, holds: bool) {
        match (&condition.kind, holds) {
            (ExprKind::Not(inner), _) => self.assume(inner, !holds),
            (ExprKind::Guard(_, inner), _) => self.assume(inner, holds),
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            (ExprKind::Compare(op, left, right), _) if left.ty.is_integer() => {
                let op = if holds { *op } else { opposite_order(*op) };
                self.assume_order(left, op, right);
                self.assume_order(right, mirrored(op), left);
            }
            _ => {}
        }
    }

    fn assume_order(&mut self, place: &Expr, op: CompareOp, other: &Expr) {
        if let ExprKind::Cast(Overflow::Never, inner) = &place.kind {
            return self.assume_order(inner, op, other);
        }
        if !place.is_place() && !matches!(place.kind, ExprKind::Len(_)) {
            return;
        }
        let (Some(mut found), Some(other)) = (Interval::of_type(&place.ty), self.of(other)) else { return };
        match op {
            CompareOp::Lt => found.high = other.high - 1,
            CompareOp::Le => found.high = other.high,
            CompareOp::Gt => found.low = other.low + 1,
            CompareOp::Ge => found.low = other.low,
            CompareOp::Eq => found = other,
            CompareOp::Ne => return,
        }
        self.assumed.push((place.clone(), found));
    }
}

/// The mathematical result, where the operation's premise holds.
fn binary(op: BinaryOp, left: Option<Interval>, right: Option<Interval>) -> Option<Interval> {
    use BinaryOp::*;
    let natural = |side: &Option<Interval>| side.clone().filter(Interval::is_natural);
    match op {
        Rem => return Some(Interval::up_to((right?.magnitude() - 1i32).max(BigInt::ZERO), natural(&left).is_none())),
        RemEuclid => return Some(Interval::up_to((right?.magnitude() - 1i32).max(BigInt::ZERO), false)),
        BitAnd => {
            if let Some(most) = [natural(&left), natural(&right)].into_iter().flatten().map(|side| side.high).min() {
                return Some(Interval::up_to(most, false));
            }
        }
        _ => {}
    }
    let (a, b) = (left?, right?);
    let signed = !a.is_natural() || !b.is_natural();
    let products =
        |b: &Interval| Interval::spanning([&a.low * &b.low, &a.low * &b.high, &a.high * &b.low, &a.high * &b.high]);
    Some(match op {
        Add => Interval { low: a.low + b.low, high: a.high + b.high },
        Sub => Interval { low: a.low - b.high, high: a.high - b.low },
        Mul => products(&b),
        Div if b.low.is_positive() => {
            Interval::spanning([&a.low / &b.low, &a.low / &b.high, &a.high / &b.low, &a.high / &b.high])
        }
        Div | DivEuclid => Interval::up_to(a.magnitude(), signed),
        BitAnd | BitOr | BitXor => {
            let limit = BigInt::from(1) << a.bits().max(b.bits());
            Interval { low: if signed { -&limit } else { BigInt::ZERO }, high: limit - 1 }
        }
        Shl => products(&Interval { low: 1.into(), high: BigInt::from(1) << b.amount()? }),
        Shr => {
            let least = b.low.to_u32().unwrap_or(0);
            Interval { low: a.low >> least, high: a.high >> least }.hull(&Interval::point(0))
        }
        Pow if a.magnitude().is_zero() => Interval::up_to(1.into(), false),
        Pow => {
            let exponent = b.amount().filter(|exponent| u64::from(*exponent) * a.bits() <= 2 * MOST_BITS)?;
            Interval::up_to(a.magnitude().pow(exponent), !a.is_natural())
        }
        Min => Interval { low: a.low.min(b.low), high: a.high.min(b.high) },
        Max => Interval { low: a.low.max(b.low), high: a.high.max(b.high) },
        Rem | RemEuclid | RotateLeft | RotateRight => return None,
    })
}
