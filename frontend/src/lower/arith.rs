//! Operators and casts on scalars, each with the checks that Rust makes for it.

use super::Lowerer;
use stipula_ir::*;

/// An integer literal of the type of `like`.
pub(crate) fn literal(value: impl Into<BigInt>, like: &Expr) -> Expr {
    Expr::int(value, like.ty.clone())
}

pub(crate) fn fits(value: &Expr, int: IntTy) -> Expr {
    Expr::new(ExprKind::Fits(value.clone(), int), Ty::Bool)
}

fn is_lossless(from: &Ty, to: &Ty) -> bool {
    match (from.range(), to.range()) {
        (Some((low, high)), Some((least, most))) => least <= low && high <= most,
        (_, None) => true,
        (None, _) => *from == Ty::Bool,
    }
}

/// A conversion between scalars. `overflow` applies only where a value could be lost.
pub(crate) fn cast(overflow: Overflow, value: &Expr, to: &Ty) -> Expr {
    match &value.kind {
        _ if value.ty == *to => value.clone(),
        ExprKind::Int(number, _) if to.int().map_or(*to == Ty::Exact, |int| int.contains(number)) => {
            Expr::new(value.kind.clone(), to.clone())
        }
        _ => {
            let plain = is_lossless(&value.ty, to) || matches!(value.ty, Ty::Float(_));
            Expr::new(ExprKind::Cast(if plain { Overflow::Never } else { overflow }, value.clone()), to.clone())
        }
    }
}

impl Lowerer<'_> {
    pub fn not_negative(&self, value: &Expr) -> Expr {
        let unsigned = value.ty.int().is_some_and(|int| !int.signed);
        if unsigned || value.as_int().is_some_and(|number| *number >= BigInt::ZERO) {
            return Expr::bool(true);
        }
        literal(0, value).compare(CompareOp::Le, value)
    }

    /// An integer of a clause, where the type `to` is wanted. The clause is undefined if it does not fit.
    pub fn convert(&mut self, value: Expr, to: &Ty) -> Expr {
        if value.ty == *to || !value.ty.is_integer() || !to.is_integer() {
            return value;
        }
        let converted = cast(Overflow::Never, &value, to);
        if let Some(int) = to.int().filter(|_| converted.as_int().is_none() && !is_lossless(&value.ty, to)) {
            self.require(CheckKind::Overflow, fits(&value, int), None);
        }
        converted
    }

    /// `left op right` as a value of `ty`, trapping where Rust does.
    pub fn arith(&mut self, op: BinaryOp, left: &Expr, right: &Expr, ty: &Ty) -> Expr {
        use BinaryOp::*;
        let exact = self.in_clause() && ty.is_integer() && (*ty == Ty::Exact || !matches!(op, Min | Max));
        let node = |overflow: Overflow| -> Expr {
            Expr::new(
                ExprKind::Binary(op, overflow, left.clone(), right.clone()),
                if exact { Ty::Exact } else { ty.clone() },
            )
        };
        if matches!(op, Div | Rem | DivEuclid | RemEuclid) && ty.is_integer() {
            self.require_divisor(right);
        }
        match ty.int().filter(|_| !exact) {
            Some(int) => {
                if let Some((kind, condition)) = self.premise(op, left, right, int) {
                    self.require(kind, condition, None);
                }
                node(if op == Shl { Overflow::Wrap } else { Overflow::Never })
            }
            None => {
                if exact && matches!(op, Shl | Shr | Pow) {
                    let in_limit = right.compare(CompareOp::Le, &Expr::int(MAX_EXACT_SHIFT, Ty::Exact));
                    self.require(CheckKind::Shift, self.not_negative(right).and(&in_limit), None);
                }
                node(Overflow::Never)
            }
        }
    }

    pub fn require_divisor(&mut self, divisor: &Expr) {
        self.require(CheckKind::Division, divisor.compare(CompareOp::Ne, &literal(0, divisor)), None);
    }

    /// What `left op right` needs in the type `int`, besides a divisor that is not 0.
    pub fn premise(&self, op: BinaryOp, left: &Expr, right: &Expr, int: IntTy) -> Option<(CheckKind, Expr)> {
        use BinaryOp::*;
        let minus_one = BigInt::from(-1);
        match op {
            Add | Sub | Mul => Some((CheckKind::Overflow, fits(&left.exact(op, right), int))),
            Pow => Some((CheckKind::Overflow, power_fits(left, right, int))),
            Div | Rem | DivEuclid | RemEuclid if int.signed && right.as_int().is_none_or(|by| *by == minus_one) => {
                let not_least = left.compare(CompareOp::Ne, &literal(int.min_value(), left));
                Some((CheckKind::Overflow, not_least.or(&right.compare(CompareOp::Ne, &literal(minus_one, right)))))
            }
            Shl | Shr => {
                let width = cast(Overflow::Never, &Expr::int(int.bits, Ty::Exact), &Ty::Int(IntTy::U32));
                let own = right.ty.int().is_some_and(|amount| amount.contains(&int.bits.into()));
                let width = if own { literal(int.bits, right) } else { width };
                Some((CheckKind::Shift, self.not_negative(right).and(&right.compare(CompareOp::Lt, &width))))
            }
            _ => None,
        }
    }

    pub fn negate(&mut self, value: &Expr, ty: &Ty) -> Expr {
        match (ty, value.as_int()) {
            (Ty::Float(_), _) => Expr::new(ExprKind::Unary(UnaryOp::Neg, value.clone()), ty.clone()),
            (Ty::Exact, Some(number)) => Expr::int(-number, Ty::Exact),
            _ => self.arith(BinaryOp::Sub, &literal(0, value), value, ty),
        }
    }

    /// `!value`
    pub fn invert(&self, value: &Expr) -> Expr {
        match value.ty {
            Ty::Bool => value.negated(),
            Ty::Exact => literal(-1, value).exact(BinaryOp::Sub, value),
            _ => Expr::new(ExprKind::Unary(UnaryOp::BitNot, value.clone()), value.ty.clone()),
        }
    }

    /// Compares what two values point to, at any depth. A field-less enum is ordered by its discriminant.
    pub fn compare(&self, op: CompareOp, left: &Expr, right: &Expr) -> Expr {
        let plain = |value: &Expr| -> Expr {
            let mut value = value.clone();
            while value.ty.pointee().is_some() {
                value = value.pointee();
            }
            match &value.ty {
                Ty::Adt(id) if !matches!(op, CompareOp::Eq | CompareOp::Ne) => {
                    self.unit.adts[id.0].tag.map_or(value.clone(), |tag| cast(Overflow::Never, &value, &Ty::Int(tag)))
                }
                _ => value,
            }
        };
        let (left, right) = (plain(left), plain(right));
        match (&right.kind, &right.ty, op) {
            (ExprKind::Record(variant, fields), Ty::Adt(id), CompareOp::Eq | CompareOp::Ne)
                if fields.is_empty() && self.unit.adts[id.0].tag.is_some() && left.ty == right.ty =>
            {
                let same = super::is_variant(&left, *variant);
                if op == CompareOp::Eq { same } else { same.negated() }
            }
            _ => left.compare(op, &right),
        }
    }
}

/// Whether `base.pow(exponent)` fits, said so that no huge number is computed.
fn power_fits(base: &Expr, exponent: &Expr, int: IntTy) -> Expr {
    let exact = fits(&base.exact(BinaryOp::Pow, exponent), int);
    match (base.as_int(), exponent.as_int()) {
        (_, Some(count)) if *count <= BigInt::from(int.bits) => exact,
        (Some(base), _) if *base > BigInt::from(1) => {
            let most = (1..int.bits).take_while(|&count| int.contains(&base.pow(count))).count();
            exponent.compare(CompareOp::Le, &literal(most, exponent))
        }
        _ if int.bits < 128 => {
            let wide = cast(Overflow::Never, base, &Ty::Int(IntTy::new(true, 128)));
            fits(&wide.binary(BinaryOp::Pow, Overflow::Saturate, exponent), int)
        }
        _ => {
            let least = literal(-i32::from(int.signed), base);
            let tiny = least.compare(CompareOp::Le, base).and(&base.compare(CompareOp::Le, &literal(1, base)));
            tiny.or(&exponent.compare(CompareOp::Lt, &literal(int.bits, exponent)).and(&exact))
        }
    }
}
