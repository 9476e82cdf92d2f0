//! Operators and casts on scalars, each with the checks that Rust makes for it.

use super::order::Operand;
use super::{Lowerer, fold};
use crate::infer::{arithmetic_traits, comparison_trait};
use crate::solve::{Answer, Selection, Source};
use crate::tree::ExprId;
use crate::types;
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

/// An operand of exact arithmetic, which may have any integer type.
pub(crate) fn inexact(value: &Expr) -> Expr {
    match &value.kind {
        ExprKind::Cast(Overflow::Never, inner) if value.ty == Ty::Exact && matches!(inner.ty, Ty::Int(_)) => {
            inner.clone()
        }
        _ => value.clone(),
    }
}

/// The scalar that a type is, or points to.
fn is_scalar_operand(ty: &types::Ty) -> bool {
    ty.pointee().map_or(ty, |(_, pointee)| pointee).is_scalar()
}

impl Lowerer<'_, '_> {
    pub(super) fn unary(&mut self, id: ExprId, is_not: bool, operand: ExprId) -> Expr {
        let (own, values, ty) = (self.source_type(operand), self.operands(&[operand]), self.type_of(id));
        match is_scalar_operand(&own) {
            true if is_not && ty == Ty::Exact => {
                literal(-1, &cast(Overflow::Never, &values[0], &ty)).exact(BinaryOp::Sub, &values[0])
            }
            true if is_not => self.invert(&values[0].pointee()),
            true => self.negate(&values[0].pointee(), &ty),
            false if own.head == types::Head::Never => Expr::unit(),
            false => self.call_trait(if is_not { ("ops::Not", "not") } else { ("ops::Neg", "neg") }, vec![own], values),
        }
    }

    /// Whether an operator is the machine's. With a scalar of its own on the left, a unit may write an `impl`.
    fn is_builtin(&self, op: BinaryOp, left: &types::Ty, right: &types::Ty) -> bool {
        let is_integers = left.peeled().is_integer() && right.peeled().is_integer();
        is_scalar_operand(left)
            && is_scalar_operand(right)
            && (left.peeled() == right.peeled()
                || is_integers && (self.is_pure() || matches!(op, BinaryOp::Shl | BinaryOp::Shr)))
    }

    pub(super) fn binary(&mut self, id: ExprId, op: BinaryOp, left: ExprId, right: ExprId) -> Expr {
        let (types, values) = (vec![self.source_type(left), self.source_type(right)], self.operands(&[left, right]));
        if !self.is_builtin(op, &types[0], &types[1]) {
            return self.call_trait(arithmetic_traits(op)[0], types, values);
        }
        let ty = self.type_of(id);
        let value = self.arith(op, &values[0].pointee(), &values[1].pointee(), &ty);
        if self.in_library() { fold::folded(&value) } else { value }
    }

    /// Rust evaluates the right first only where it sees two scalars, before any generic parameter is known.
    pub(super) fn update(&mut self, op: BinaryOp, place: ExprId, value: ExprId) {
        let (body, types) = (self.body(), vec![self.source_type(place), self.source_type(value)]);
        let is_builtin = types[0].is_scalar() && self.is_builtin(op, &types[0], &types[1]);
        let (value, place) =
            if is_builtin && (self.in_library() || body[place].ty.is_scalar() && body[value].ty.is_scalar()) {
                self.value_then_place(value, place)
            } else {
                let place = self.place(place, Some(Mutability::Mutable));
                let (place, value) = self.place_before(place, false, |this| this.value(value));
                (value, place)
            };
        let value = self.repeatable(value);
        if is_builtin {
            let updated = self.arith(op, &place, &value.pointee(), &place.ty);
            self.assign(&place, updated);
        } else {
            let target = self.reference_to(place, &types[0].borrowed(Mutability::Mutable));
            self.call_trait(arithmetic_traits(op)[1], types, vec![target, value]);
        }
    }

    /// An operand of a comparison, which borrows all but scalars.
    fn compared(&mut self, id: ExprId) -> Operand {
        let ty = self.source_type(id);
        // A scalar in generic code is read when the call is made, but nothing may change it before.
        if !self.body().is_place(id) || ty.is_scalar() || ty.pointee().is_some() {
            return self.lent_value(id);
        }
        let place = self.place(id, Some(Mutability::Shared));
        Operand::Ready(self.reference_to(place, &ty.borrowed(Mutability::Shared)))
    }

    pub(super) fn comparison(&mut self, op: CompareOp, left: ExprId, right: ExprId) -> Expr {
        let types = [self.source_type(left), self.source_type(right)];
        let values = self.in_order_borrowing(&[left, right], Self::compared);
        let result = self.compare_as(op, types, values[0].clone(), values[1].clone());
        if self.in_library() { fold::folded(&result) } else { result }
    }

    /// Compares what two references point to, which have these types.
    pub(super) fn compare_as(&mut self, op: CompareOp, types: [types::Ty; 2], left: Expr, right: Expr) -> Expr {
        let [own, other] = types.each_ref().map(types::Ty::peeled);
        let is_equality = matches!(op, CompareOp::Eq | CompareOp::Ne);
        let is_direct = match self.is_pure() && !self.in_library() && !self.is_in_code {
            _ if self.is_pure() && types.iter().all(|ty| ty.is_integer()) => true,
            true => own.is_scalar() || is_equality && self.compares_by_parts(own),
            false if self.may_have_own_comparison(&types[0], &types[1]) => false,
            false => {
                own.is_scalar() && own == other
                    || is_equality
                        && self.is_same_shape(own, other)
                        && self.program.is_structural("PartialEq", own, self.context)
            }
        };
        if !is_direct {
            return self.call_trait(comparison_trait(op), types.to_vec(), vec![left, right]);
        } else if self.unit().reaches(&left.ty, &Ty::is_sealed) {
            self.error(
                "unsupported-type",
                "a clause cannot compare values that it cannot look inside",
                "compare their parts, or list `#[instances]`",
            );
        }
        let result = self.compare(op, &left, &right);
        // Values that are compared as a whole are read from their places.
        if self.is_pure() { result } else { result.map(&mut |side| self.with_places(side)) }
    }

    /// Rust's library only takes references off both sides at once. Between `T` and `&T` a unit may write an `impl`.
    fn may_have_own_comparison(&self, left: &types::Ty, right: &types::Ty) -> bool {
        match (left.pointee(), right.pointee()) {
            (Some((_, left)), Some((_, right))) => self.may_have_own_comparison(left, right),
            (None, None) => false,
            _ => self.world.is_users_type(left.peeled()) || self.is_lang(left.peeled(), "Box"),
        }
    }

    fn is_same_shape(&self, left: &types::Ty, right: &types::Ty) -> bool {
        let is_sequence =
            |ty: &types::Ty| matches!(ty.head, types::Head::Array | types::Head::Slice) || self.is_lang(ty, "Vec");
        left == right || is_sequence(left) && is_sequence(right) && left.args[0] == right.args[0]
    }

    /// A clause compares part by part, unless the unit has written what `==` is for the type or for a part.
    fn compares_by_parts(&mut self, ty: &types::Ty) -> bool {
        let is_written = |this: &mut Self, part: &types::Ty| {
            let of = types::TraitRef { def: this.world.lang("cmp::PartialEq"), args: vec![part.clone(); 2] };
            let found = this.program.solver(this.context).select(&of);
            matches!(found, Selection::Found(Source::Impl(id, _)) if !this.world.def(id).is_library())
        };
        let (lowered, of) =
            (self.lowered(ty), types::TraitRef { def: self.world.lang("cmp::PartialEq"), args: vec![ty.clone(); 2] });
        let is_deeper = self.program.solver(self.context).evaluate(&types::Predicate::Implements(of))
            >= Answer::Assumed
            && !self.program.is_structural("PartialEq", ty, self.context)
            && !self.unit().reaches(&lowered, &Ty::is_sealed);
        !is_deeper
            && !ty.any(&mut |part| {
                part.adt().is_some_and(|id| !self.world.def(id).is_library()) && is_written(self, part)
            })
    }

    pub fn not_negative(&self, value: &Expr) -> Expr {
        let unsigned = value.ty.int().is_some_and(|int| !int.signed);
        if unsigned || value.as_int().is_some_and(|number| *number >= BigInt::ZERO) {
            return Expr::bool(true);
        }
        literal(0, value).compare(CompareOp::Le, value)
    }

    /// An integer of a clause, where the type `to` is wanted. The clause is undefined if it does not fit.
    pub fn convert(&mut self, value: Expr, to: &Ty) -> Expr {
        if value.ty == *to {
            return value;
        } else if let (Some(pointee), Some(_)) =
            (to.pointee().filter(|pointee| pointee.is_integer()), value.ty.pointee())
        {
            return self.convert(value.pointee(), pointee).borrow(Mutability::Shared);
        } else if !value.ty.is_integer() || !to.is_integer() {
            return value;
        }
        let mut value = inexact(&value);
        // Its guard would repeat the call, and a recursion would then take exponential time.
        let recurses =
            value.any(&mut |node| matches!(node.kind, ExprKind::SpecCall(id, _) if self.cycle.contains(&id)));
        if recurses && self.in_clause() && !is_lossless(&value.ty, to) {
            value = self.bound("value", value);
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
        let exact = *ty == Ty::Exact;
        let (left, right) = &if exact { (inexact(left), inexact(right)) } else { (left.clone(), right.clone()) };
        let ty = if matches!(op, Min | Max) && left.ty == right.ty { &left.ty } else { ty };
        let node =
            |overflow: Overflow| Expr::new(ExprKind::Binary(op, overflow, left.clone(), right.clone()), ty.clone());
        if matches!(op, Div | Rem | DivEuclid | RemEuclid) && ty.is_integer() {
            self.require_divisor(right);
        }
        match ty.int() {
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
                Ty::Adt(_)
                    if self.program.def_of(&value.ty).is_some_and(|def| self.world.is_lang(def.id, "String")) =>
                {
                    self.field(&value, 0, 0)
                }
                Ty::Adt(id) if !matches!(op, CompareOp::Eq | CompareOp::Ne) => {
                    self.unit().adts[id.0].tag.map_or(value.clone(), |tag| cast(Overflow::Never, &value, &Ty::Int(tag)))
                }
                _ => value,
            }
        };
        let (left, right) = (inexact(&plain(left)), inexact(&plain(right)));
        match (&right.kind, &right.ty, op) {
            (ExprKind::Record(variant, fields), Ty::Adt(id), CompareOp::Eq | CompareOp::Ne)
                if fields.is_empty() && self.unit().adts[id.0].tag.is_some() && left.ty == right.ty =>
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
