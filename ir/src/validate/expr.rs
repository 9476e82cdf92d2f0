//! The typing rules of expressions.

use super::{Context, State, Validator, holds_integer};
use crate::*;

impl Validator<'_> {
    /// An expression where a value of type `ty` is due.
    pub(super) fn typed(&mut self, expr: &Expr, ty: &Ty) {
        self.expr(expr);
        if !suits(&expr.ty, ty) {
            self.blame(expr, &format!("stands where a `{}` is due", self.unit.type_name(ty)));
        }
    }

    pub(super) fn blame(&mut self, expr: &Expr, fault: &str) {
        let ty = self.unit.type_name(&expr.ty);
        self.fault(&format!("`{}`, a `{ty}`, {fault}", self.unit.show_expr(self.function, expr)));
    }

    pub(super) fn expr(&mut self, expr: &Expr) {
        // A clause that is copied, to a call site say, binds the same variables again.
        match &expr.kind {
            ExprKind::Quantifier(quantifier) => self.scoped(State::Undeclared, |this| this.quantifier(quantifier)),
            ExprKind::Let(var, value, body) => self.scoped(State::Undeclared, |this| {
                this.expr(value);
                this.declare(*var);
                this.expr(body);
            }),
            ExprKind::Record(_, parts) if self.unit.is_ghost(&expr.ty) => {
                let outer = std::mem::replace(&mut self.context, Context::Clause);
                parts.iter().for_each(|part| self.expr(part));
                self.context = outer;
            }
            _ => expr.operands().into_iter().for_each(|operand| self.expr(operand)),
        }
        if !self.is_well_typed(expr) {
            let types: Vec<_> = expr.operands().iter().map(|operand| self.unit.type_name(&operand.ty)).collect();
            self.blame(expr, &format!("is ill typed over ({})", types.join(", ")));
        } else if let Some(fault) = self.misplaced(expr) {
            self.blame(expr, fault);
        }
    }

    fn quantifier(&mut self, quantifier: &Quantifier) {
        for binder in &quantifier.binders {
            binder.low.iter().chain(&binder.high).for_each(|bound| self.typed(bound, &Ty::Exact));
            self.require(self.function.vars[binder.var.0].ty.is_integer(), "a quantified variable is no integer");
            self.declare(binder.var);
        }
        self.typed(&quantifier.body, &Ty::Bool);
    }

    fn misplaced(&self, expr: &Expr) -> Option<&'static str> {
        use ExprKind::*;
        match &expr.kind {
            Var(var) if self.state[var.0] != State::InScope => Some("is not in scope"),
            Const(id) if self.function.is_emitted() && self.unit.consts[id.0].value == Value::Missing => {
                Some("has no value, in a function that is emitted")
            }
            Field { base, .. } | IsVariant(base, _) if base.ty.is_sealed() => Some("looks into a cell"),
            Compare(_, a, _) | Permutation(a, _) if self.unit.reaches(&a.ty, &Ty::is_sealed) => {
                Some("compares what can change behind `&`")
            }
            Old(var) if !self.function.params.contains(var) => Some("names no parameter"),
            _ if self.context != Context::Code => None,
            Guard(..) | Defined(_) | Let(..) | Old(_) | SpecCall(..) | Quantifier(_) | Permutation(..) => {
                Some("is outside a clause")
            }
            Borrow(place) if !place.is_place() => Some("borrows what is no place"),
            _ => None,
        }
    }

    fn is_well_typed(&self, expr: &Expr) -> bool {
        use ExprKind::*;
        let (unit, ty) = (self.unit, &expr.ty);
        let is_size =
            |size: &Expr| size.ty == Ty::Int(unit.usize()) || self.context != Context::Code && size.ty.is_integer();
        let is_bool = *ty == Ty::Bool;
        match &expr.kind {
            Bool(_) | Defined(_) | Quantifier(_) => is_bool,
            Int(value, _) => holds_integer(ty, value),
            Float(_) => matches!(ty, Ty::Float(_)),
            Bytes(bytes) => ty.pointee().is_some_and(|text| {
                *text == Ty::Str || *text == Ty::Array(Ty::Int(IntTy::U8).into(), bytes.len() as u64)
            }),
            Var(var) | Old(var) => self.function.vars[var.0].ty == *ty,
            Const(id) => unit.consts[id.0].ty == *ty,
            FnPtr(id) => *ty == unit.functions[id.0].pointer_type(),
            Deref(reference) => reference.ty.pointee() == Some(ty),
            Borrow(place) => ty.pointee() == Some(&place.ty),
            Field { base, variant, field } => {
                unit.variant_fields(&base.ty, *variant).is_some_and(|fields| fields.get(*field) == Some(&ty))
            }
            Index(base, index) => base.ty.element() == Some(ty) && is_size(index),
            Window { base, start, len } => {
                let is_sequence = matches!(ty, Ty::Array(..) | Ty::GenericArray(..) | Ty::Slice(_) | Ty::Str);
                is_sequence && base.ty.element() == ty.element() && is_size(start) && is_size(len)
            }
            Len(base) => base.ty.element().is_some() && *ty == Ty::Int(unit.usize()),
            IsVariant(value, variant) => is_bool && unit.variant_fields(&value.ty, *variant).is_some(),
            Record(variant, fields) => unit.variant_fields(ty, *variant).is_some_and(|types| all_suit(fields, types)),
            Array(elements) => match ty {
                Ty::Array(element, len) => all_suit(elements, std::iter::repeat_n(&**element, *len as usize)),
                _ => matches!(ty, Ty::Vec(_)) && elements.is_empty(),
            },
            Repeat(value) => {
                matches!(ty, Ty::Array(element, _) | Ty::GenericArray(element, _) if **element == value.ty)
            }
            Unary(op, operand) => unary_is_typed(*op, &operand.ty, ty),
            Binary(op, overflow, a, b) => binary_is_typed(*op, *overflow, &a.ty, &b.ty, ty),
            Compare(CompareOp::Eq | CompareOp::Ne, a, b) => is_bool && can_equal(&a.ty, &b.ty),
            Compare(_, a, b) => is_bool && is_scalar(&a.ty) && can_equal(&a.ty, &b.ty),
            Fits(value, _) => is_bool && value.ty.is_integer(),
            Cast(_, value) => (is_scalar(&value.ty) || matches!(value.ty, Ty::Adt(_))) && is_scalar(ty) && !is_bool,
            Not(_) | And(..) | Or(..) => is_bool && expr.operands().iter().all(|operand| operand.ty == Ty::Bool),
            If(test, a, b) => test.ty == Ty::Bool && suits(&a.ty, ty) && suits(&b.ty, ty),
            Guard(test, value) => test.ty == Ty::Bool && value.ty == *ty,
            Let(var, value, body) => self.function.vars[var.0].ty == value.ty && body.ty == *ty,
            SpecCall(id, args) => {
                let callee = &unit.functions[id.0];
                let params = callee.params.iter().map(|param| &callee.vars[param.0].ty);
                matches!(callee.body, Body::Spec { .. }) && all_suit(args, params) && callee.return_type() == ty
            }
            Permutation(a, b) => is_bool && a.ty.element().is_some() && can_equal(&a.ty, &b.ty),
        }
    }
}

/// Any integer is an `int`.
fn suits(actual: &Ty, due: &Ty) -> bool {
    actual == due || *due == Ty::Exact && actual.is_integer()
}

pub(super) fn all_suit<'a>(values: &[Expr], types: impl IntoIterator<Item = &'a Ty>) -> bool {
    let mut types = types.into_iter();
    values.iter().all(|value| types.next().is_some_and(|ty| suits(&value.ty, ty))) && types.next().is_none()
}

fn is_scalar(ty: &Ty) -> bool {
    ty.is_integer() || matches!(ty, Ty::Bool | Ty::Float(_))
}

fn can_equal(a: &Ty, b: &Ty) -> bool {
    match (a, b, a.element().zip(b.element())) {
        (.., Some((a, b))) => can_equal(a, b),
        (Ty::Ref(_, a), Ty::Ref(_, b), _) => can_equal(a, b),
        (Ty::Tuple(a), Ty::Tuple(b), _) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| can_equal(a, b)),
        _ => a == b || a.is_integer() && b.is_integer(),
    }
}

fn unary_is_typed(op: UnaryOp, operand: &Ty, ty: &Ty) -> bool {
    use UnaryOp::*;
    let float_bits = |ty: &Ty| Ty::Int(IntTy::new(false, if *ty == Ty::Float(FloatTy::F32) { 32 } else { 64 }));
    match (op, operand) {
        (Neg | Abs | Sqrt | Floor | Ceil | Trunc | Round, Ty::Float(_)) => operand == ty,
        (Abs, _) => operand.is_integer() && ty.is_integer(),
        (BitNot | SwapBytes | ReverseBits, Ty::Int(_)) => operand == ty,
        (CountOnes | LeadingZeros | TrailingZeros, Ty::Int(_)) => *ty == Ty::Int(IntTy::U32),
        (IsPowerOfTwo, Ty::Int(int)) => !int.signed && *ty == Ty::Bool,
        (ToBits, Ty::Float(_)) => *ty == float_bits(operand),
        (FromBits, _) => matches!(ty, Ty::Float(_)) && *operand == float_bits(ty),
        _ => false,
    }
}

fn binary_is_typed(op: BinaryOp, overflow: Overflow, a: &Ty, b: &Ty, ty: &Ty) -> bool {
    use BinaryOp::*;
    match (op, ty) {
        (RotateLeft | RotateRight | Pow, Ty::Int(_)) => a == ty && *b == Ty::Int(IntTy::U32),
        (RotateLeft | RotateRight, _) => false,
        (_, Ty::Exact) => overflow == Overflow::Never && a.is_integer() && b.is_integer(),
        (Shl, Ty::Int(_)) => overflow == Overflow::Wrap && a == ty && b.is_integer(),
        (Shr, Ty::Int(_)) => a == ty && b.is_integer(),
        (_, Ty::Int(_)) | (BitAnd | BitOr | BitXor, Ty::Bool) | (Min | Max, Ty::Char) => a == ty && b == ty,
        (Add | Sub | Mul | Div | Rem | Min | Max, Ty::Float(_)) => overflow == Overflow::Never && a == ty && b == ty,
        _ => false,
    }
}
