//! Integers of 128 bits and big numbers, for which every operation is a call into the runtime.

use super::integer::{binary_name, for_sign, is_narrow, literal, unary_name};
use super::{Runtime, Writer};
use crate::c;
use crate::code::*;
use crate::exprs::{coerce, machine_type, tag_type};

const U64: IntTy = IntTy::new(false, 64);
const I64: IntTy = IntTy::new(true, 64);

/// The upper and the lower half of a 128-bit value.
fn halves(value: &BigInt, radix: Radix) -> [c::Expr; 2] {
    [value >> 64u32, value.clone()].map(|half| literal(&U64.wrap(&half), radix, U64).c)
}

/// Its initializer, which is a constant expression.
pub fn members(value: &BigInt, radix: Radix) -> c::Expr {
    c::Expr::Braces(["high", "low"].map(|half| Some(half.into())).into_iter().zip(halves(value, radix)).collect())
}

impl Writer<'_, '_> {
    /// Calls the runtime's function for an operation on the type of `receiver`.
    pub(super) fn method<const N: usize>(&mut self, receiver: &Expr, name: &str, args: [c::Expr; N]) -> c::Expr {
        self.require_runtime(&receiver.ty);
        let args: Vec<c::Expr> = [self.expr(receiver)].into_iter().chain(args).collect();
        let owner = machine_type(&receiver.ty).map_or_else(|| receiver.ty.clone(), Ty::Int);
        c::Expr::call(format!("stp_{}_{name}", self.unit.type_name(&owner)), args)
    }

    pub(super) fn require_runtime(&mut self, ty: &Ty) {
        self.file.runtime.extend(match ty {
            Ty::Float(_) => Some(Runtime::Float),
            Ty::Exact => Some(Runtime::Int),
            Ty::Int(int) if int.bits > 64 => Some(Runtime::I128),
            _ => None,
        });
    }

    /// The lowest 64 bits, as a `uint64_t`.
    pub(super) fn low_bits(&mut self, value: &Expr) -> c::Expr {
        if value.ty == Ty::Exact { self.method(value, "to_128", []) } else { self.expr(value) }.member("low")
    }

    fn exponent(&mut self, amount: &Expr) -> c::Expr {
        self.expr(&coerce(amount, &Ty::Int(IntTy::U32)))
    }

    fn right_operand(&mut self, op: BinaryOp, right: &Expr) -> c::Expr {
        if matches!(op, BinaryOp::Shl | BinaryOp::Shr | BinaryOp::Pow) {
            self.exponent(right)
        } else {
            self.expr(right)
        }
    }

    pub(super) fn int128(&mut self, expr: &Expr, ty: IntTy) -> c::Expr {
        use BinaryOp::*;
        self.require_runtime(&expr.ty);
        match &expr.kind {
            ExprKind::Int(value, radix) => c::Expr::call("stp_128", halves(value, *radix)),
            ExprKind::Unary(UnaryOp::BitNot, operand) => c::Expr::call("stp_128_not", [self.expr(operand)]),
            ExprKind::Unary(UnaryOp::Abs, operand) if operand.ty.int().is_some_and(|own| !own.signed) => {
                self.expr(operand)
            }
            ExprKind::Unary(op, operand) => self.method(operand, unary_name(*op), []),
            ExprKind::Binary(op, overflow, left, right) => {
                let (name, right) = (binary_name(for_sign(*op, ty)), self.right_operand(*op, right));
                match (op, overflow) {
                    (_, Overflow::Saturate) => self.method(left, &format!("saturating_{name}"), [right]),
                    (Pow, _) => self.method(left, "wrapping_pow", [right]),
                    (Add | Sub | Mul | BitAnd | BitOr | BitXor | Shl, _) => {
                        c::Expr::call(format!("stp_128_{name}"), [self.expr(left), right])
                    }
                    _ => self.method(left, name, [right]),
                }
            }
            ExprKind::Cast(_, operand) => match &operand.ty {
                Ty::Exact => self.method(operand, "to_128", []),
                Ty::Int(int) if int.bits > 64 => self.expr(operand),
                own if tag_type(self.unit, own).is_some_and(|tag| tag.bits > 64) => self.tag_of(operand),
                Ty::Float(_) => {
                    self.require_runtime(&operand.ty);
                    c::Expr::call(format!("stp_{ty}_from_float"), [self.expr(operand)])
                }
                _ => self.widened("stp_128", operand),
            },
            _ => self.operand(expr),
        }
    }

    /// Converts a value of at most 64 bits.
    fn widened(&mut self, family: &str, value: &Expr) -> c::Expr {
        let is_signed = machine_type(&value.ty).or(tag_type(self.unit, &value.ty)).is_some_and(|ty| ty.signed);
        let ty = if is_signed { I64 } else { U64 };
        c::Expr::call(format!("{family}_from_{ty}"), [self.expr(&coerce(value, &Ty::Int(ty)))])
    }

    /// A number that the receiver of the expression uses up.
    pub(super) fn big(&mut self, expr: &Expr) -> c::Expr {
        self.require_runtime(&expr.ty);
        match &expr.kind {
            ExprKind::Int(value, _) if I64.contains(value) => self.widened("stp_int", &coerce(expr, &Ty::Int(I64))),
            ExprKind::Int(value, _) => {
                let high =
                    Expr::int(value >> 64u32, Ty::Exact).exact(BinaryOp::Shl, &Expr::int(64, Ty::Int(IntTy::U32)));
                let low = self.widened("stp_int", &Expr::int(U64.wrap(value), Ty::Int(U64)));
                self.method(&high, "add", [low])
            }
            ExprKind::Unary(op, operand) => self.method(operand, unary_name(*op), []),
            ExprKind::Binary(op, _, left, right) => {
                let right = self.right_operand(*op, right);
                self.method(left, binary_name(*op), [right])
            }
            ExprKind::Cast(_, operand) if is_narrow(&operand.ty) => self.widened("stp_int", operand),
            ExprKind::Cast(_, operand) => {
                c::Expr::call(format!("stp_int_from_{}", self.unit.type_name(&operand.ty)), [self.expr(operand)])
            }
            // The writer's own copies are there to be used up.
            ExprKind::Var(var) if var.0 >= self.routine.vars.len() => self.operand(expr),
            _ if expr.is_place() && self.file.frees_numbers => c::Expr::call("stp_int_copy", [self.operand(expr)]),
            _ => self.operand(expr),
        }
    }
}
