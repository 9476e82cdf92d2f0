//! Expressions: the dispatch by type, and booleans, floats and aggregates.

use super::integer::{binary_name, is_narrow, operator, unary_name};
use super::{Runtime, Wanted, Writer, wide};
use crate::abi::{is_absent, is_slice_reference};
use crate::c;
use crate::code::*;
use crate::exprs::*;

impl Writer<'_, '_> {
    /// The value of an expression whose type exists in C.
    pub(super) fn expr(&mut self, expr: &Expr) -> c::Expr {
        match &expr.ty {
            narrow if is_narrow(narrow) => self.typed_int(expr),
            Ty::Int(int) => self.int128(expr, *int),
            Ty::Exact => self.big(expr),
            Ty::Bool => self.boolean(expr),
            Ty::Float(float) => self.float(expr, *float),
            _ => match self.initializer(expr) {
                list @ c::Expr::Braces(_) => {
                    let ty = self.file.ty(&expr.ty);
                    list.cast(if matches!(expr.ty, Ty::Array(..)) { self.file.read_only(&expr.ty) } else { ty })
                }
                value => value,
            },
        }
    }

    /// The same, for where a list in braces may stand. For a literal it is a constant expression.
    pub(super) fn initializer(&mut self, expr: &Expr) -> c::Expr {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Int(value, radix), Ty::Int(IntTy { bits: 128, .. })) => wide::members(value, *radix),
            (_, Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Exact | Ty::Float(_)) => self.expr(expr),
            (ExprKind::Blank, ty) => self.file.zero(ty),
            (ExprKind::Record(variant, fields), ty) => self.record(ty, *variant, fields),
            (ExprKind::Array(_), Ty::Vec(_)) => {
                c::Expr::list([c::Expr::atom("STP_NOWHERE"), c::Expr::number(0), c::Expr::number(0)])
            }
            (ExprKind::Array(items), _) if !items.is_empty() => {
                c::Expr::list(items.iter().map(|item| self.initializer(item)))
            }
            (ExprKind::Array(_) | ExprKind::Repeat(_), ty) => self.file.zero(ty),
            (ExprKind::FnPtr(target), _) => {
                self.file.wanted.push(Wanted::Indirect(*target));
                c::Expr::list([c::Expr::atom(&self.file.names.indirect[target]), c::Expr::atom("NULL")])
            }
            (_, ty) if is_slice_reference(ty) && self.is_pair(expr) => {
                c::Expr::list([self.slice_pointer(expr), self.slice_len(expr)])
            }
            (ExprKind::Borrow(place), Ty::Ref(mutability, _)) => self.address(place, *mutability),
            (ExprKind::Bytes(bytes), _) => self.file.bytes(bytes),
            _ => self.operand(expr),
        }
    }

    /// What is written alike for all types: places, choices and calls.
    pub(super) fn operand(&mut self, expr: &Expr) -> c::Expr {
        match &expr.kind {
            ExprKind::If(condition, then, otherwise) => {
                self.expr(condition).select(self.expr(then), self.expr(otherwise))
            }
            ExprKind::Call(callee, args) => self.direct_call(*callee, args, None),
            ExprKind::Select(test, then, otherwise) => self.select(test, then, otherwise),
            ExprKind::Helper(helper, args) => self.helper(*helper, args),
            ExprKind::Capacity(vec) => self.expr(vec).member("capacity"),
            ExprKind::Blank => match self.file.zero(&expr.ty) {
                list @ c::Expr::Braces(_) => list.cast(self.file.ty(&expr.ty)),
                zero => zero,
            },
            _ => self.place(expr),
        }
    }

    fn boolean(&mut self, expr: &Expr) -> c::Expr {
        match &expr.kind {
            ExprKind::Bool(value) => c::Expr::atom(value.to_string()),
            ExprKind::Not(operand) => match self.expr(operand) {
                c::Expr::Binary("==", left, right) => c::Expr::Binary("!=", left, right),
                c::Expr::Binary("!=", left, right) => c::Expr::Binary("==", left, right),
                operand => operand.prefix("!"),
            },
            ExprKind::And(left, right) => self.expr(left).binary("&&", self.expr(right)),
            ExprKind::Or(left, right) => self.expr(left).binary("||", self.expr(right)),
            ExprKind::Binary(op, _, left, right) => self.logic(*op, left, right),
            ExprKind::Compare(op, left, right) => self.compare(*op, left, right),
            ExprKind::IsVariant(value, _) if tag_type(self.unit, &value.ty).is_none() => c::Expr::atom("true"),
            ExprKind::IsVariant(value, variant) => {
                let own = self.expr(value);
                self.file.is_variant(&value.ty, own, *variant)
            }
            ExprKind::Unary(op, operand) => self.method(operand, unary_name(*op), []),
            ExprKind::Fits(value, _) => {
                let ExprKind::Binary(op, _, left, right) = &value.kind else {
                    unreachable!("other tests are comparisons by now")
                };
                let right = self.expr(right);
                self.method(left, &format!("{}_fits", binary_name(*op)), [right])
            }
            ExprKind::Permutation(left, right) => {
                self.file.runtime.insert(Runtime::Heap);
                let size = self.size_of(element_type(&left.ty));
                c::Expr::call(
                    "stp_is_permutation",
                    [self.data(left), self.data(right), self.expr(&len(self.unit, left)), size],
                )
            }
            _ => self.operand(expr),
        }
    }

    /// Both sides are evaluated. clang warns of `&` and `|` between booleans if a side has a call, unless it is cast.
    fn logic(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> c::Expr {
        let (left, right) = (self.expr(left), self.expr(right));
        let operator = match op {
            BinaryOp::BitAnd | BinaryOp::Min => "&",
            BinaryOp::BitOr | BinaryOp::Max => "|",
            _ => return left.binary("!=", right),
        };
        let has_call = right.any(&|node| matches!(node, c::Expr::Call(..)));
        left.binary(operator, if has_call { right.cast(c::Type::named("int")) } else { right })
    }

    fn compare(&mut self, op: CompareOp, left: &Expr, right: &Expr) -> c::Expr {
        let operator = op.symbol();
        let both = if op == CompareOp::Eq { "&&" } else { "||" };
        match &left.ty {
            narrow if is_narrow(narrow) => self.int_compare(operator, left, right),
            Ty::Int(_) | Ty::Exact => {
                let right = self.expr(right);
                self.method(left, "compare", [right]).binary(operator, c::Expr::number(0))
            }
            Ty::FnPtr(..) => {
                let [call, context] = ["call", "context"]
                    .map(|part| self.expr(left).member(part).binary(operator, self.expr(right).member(part)));
                call.binary(both, context)
            }
            sequence if sequence.element().is_some() => {
                let lengths =
                    crate::tidy::simplify(self.unit, &len(self.unit, left).compare(op, &len(self.unit, right)));
                let args = [self.data(left), self.data(right), self.byte_count(left)];
                let contents = c::Expr::call(if self.is_tuned() { "stp_differ" } else { "stp_compare" }, args)
                    .binary(operator, c::Expr::number(0));
                if lengths.as_bool() == Some(op == CompareOp::Eq) {
                    contents
                } else {
                    self.expr(&lengths).binary(both, contents)
                }
            }
            absent if is_absent(self.unit, absent) => c::Expr::atom((op == CompareOp::Eq).to_string()),
            _ => self.expr(left).binary(operator, self.expr(right)),
        }
    }

    fn float(&mut self, expr: &Expr, ty: FloatTy) -> c::Expr {
        let c_type = self.file.ty(&expr.ty);
        let name = self.unit.type_name(&expr.ty);
        match &expr.kind {
            ExprKind::Float(bits) => float_literal(f64::from_bits(*bits), ty, c_type),
            ExprKind::Unary(UnaryOp::Neg, operand) => self.expr(operand).prefix("-"),
            ExprKind::Unary(UnaryOp::FromBits, bits) => {
                c::Expr::call(format!("stp_{name}_from_bits"), [self.expr(bits)])
            }
            ExprKind::Unary(op, operand) => self.method(operand, unary_name(*op), []),
            ExprKind::Binary(op, _, left, right) => {
                match (operator(*op).filter(|_| *op != BinaryOp::Rem), self.expr(right)) {
                    (Some(operator), right) => self.expr(left).binary(operator, right),
                    (None, right) => self.method(left, binary_name(*op), [right]),
                }
            }
            ExprKind::Cast(_, operand) if is_narrow(&operand.ty) => self.amount(operand).cast(c_type),
            ExprKind::Cast(_, operand) if operand.ty.is_integer() => self.method(operand, &format!("to_{name}"), []),
            ExprKind::Cast(_, operand) => self.expr(operand).cast(c_type),
            _ => self.operand(expr),
        }
    }
}

/// The shortest digits that read back as the same value.
fn float_literal(value: f64, ty: FloatTy, c_type: c::Type) -> c::Expr {
    let special = |name: &str| if ty == FloatTy::F32 { c::Expr::atom(name) } else { c::Expr::atom(name).cast(c_type) };
    let magnitude = match ty {
        _ if value.is_nan() => special("STP_NAN"),
        _ if value.is_infinite() => special("STP_INFINITY"),
        FloatTy::F32 => c::Expr::atom(format!("{:?}f", value.abs() as f32)),
        FloatTy::F64 => c::Expr::atom(format!("{:?}", value.abs())),
    };
    if value.is_sign_negative() { magnitude.prefix("-") } else { magnitude }
}
