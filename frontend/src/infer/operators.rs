//! Operators: built in on scalars, and otherwise what a trait makes them.

use super::{Expect, Inference};
use crate::log::Checked;
use crate::tree::{ExprId, ExprKind};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{BinaryOp, CompareOp};
use stipula_syntax::Span;
use stipula_syntax::ast::{self, ExprKind as Syntax, Operator};
use stipula_syntax::literal::Literal;

/// The trait and the method of an arithmetic operator, and those of its `op=`.
pub fn arithmetic_traits(op: BinaryOp) -> [(&'static str, &'static str); 2] {
    match op {
        BinaryOp::Add => [("ops::Add", "add"), ("ops::AddAssign", "add_assign")],
        BinaryOp::Sub => [("ops::Sub", "sub"), ("ops::SubAssign", "sub_assign")],
        BinaryOp::Mul => [("ops::Mul", "mul"), ("ops::MulAssign", "mul_assign")],
        BinaryOp::Div => [("ops::Div", "div"), ("ops::DivAssign", "div_assign")],
        BinaryOp::Rem => [("ops::Rem", "rem"), ("ops::RemAssign", "rem_assign")],
        BinaryOp::BitAnd => [("ops::BitAnd", "bitand"), ("ops::BitAndAssign", "bitand_assign")],
        BinaryOp::BitOr => [("ops::BitOr", "bitor"), ("ops::BitOrAssign", "bitor_assign")],
        BinaryOp::BitXor => [("ops::BitXor", "bitxor"), ("ops::BitXorAssign", "bitxor_assign")],
        BinaryOp::Shl => [("ops::Shl", "shl"), ("ops::ShlAssign", "shl_assign")],
        BinaryOp::Shr => [("ops::Shr", "shr"), ("ops::ShrAssign", "shr_assign")],
        _ => unreachable!("Rust has no other operator"),
    }
}

pub fn comparison_trait(op: CompareOp) -> (&'static str, &'static str) {
    match op {
        CompareOp::Eq => ("cmp::PartialEq", "eq"),
        CompareOp::Ne => ("cmp::PartialEq", "ne"),
        CompareOp::Lt => ("cmp::PartialOrd", "lt"),
        CompareOp::Le => ("cmp::PartialOrd", "le"),
        CompareOp::Gt => ("cmp::PartialOrd", "gt"),
        CompareOp::Ge => ("cmp::PartialOrd", "ge"),
    }
}

impl Inference<'_> {
    pub(super) fn binary(&mut self, op: Operator, left: &ast::Expr, right: &ast::Expr, span: Span) -> Checked<ExprId> {
        Ok(match op {
            Operator::And => self.short_circuit(ExprKind::And, left, right, span),
            Operator::Or => self.short_circuit(ExprKind::Or, left, right, span),
            Operator::Implies => {
                self.need_clause("==>", span).map(|()| self.short_circuit(ExprKind::Implies, left, right, span))?
            }
            Operator::Assign => self.assignment(left, right, span)?,
            Operator::Compare(op) => self.comparison(op, left, right, false, span),
            Operator::Arithmetic(op) => self.arithmetic(op, left, right, false, span)?,
            Operator::Update(op) => self.arithmetic(op, left, right, true, span)?,
        })
    }

    pub(super) fn short_circuit(
        &mut self,
        kind: fn(ExprId, ExprId) -> ExprKind,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> ExprId {
        let left = self.expr_as(left, &Ty::bool());
        let (diverges, right) = (self.diverges, self.expr_as(right, &Ty::bool()));
        self.diverges = diverges;
        self.add(kind(left, right), Ty::bool(), span)
    }

    /// The scalar that an operand is, or points to.
    fn scalar(&mut self, ty: &Ty) -> Option<Ty> {
        let ty = self.known(ty);
        let value = ty.pointee().map_or_else(|| ty.clone(), |(_, pointee)| self.solver.table.shallow(pointee));
        self.solver.table.is_scalar(&value).then_some(value)
    }

    /// The right operand, with the trait that the operator needs unless the left one is a scalar.
    fn right_operand(
        &mut self,
        path: &'static str,
        left: ExprId,
        right: &ast::Expr,
        coerces: bool,
    ) -> (ExprId, Option<TraitRef>) {
        let own = self.known(&self.body[left].ty.clone());
        if self.clause.is_some() {
            return (self.exact_operand(left, right), None);
        } else if self.solver.table.is_scalar(&own) || !coerces {
            return (self.infer(right), None);
        }
        let of = TraitRef { def: self.world.lang(path), args: vec![own, self.fresh()] };
        self.solver.require(Predicate::Implements(of.clone()));
        let wanted = self.known(&of.args[1]);
        (self.expr_as(right, &wanted), Some(of))
    }

    fn operator_trait(&mut self, path: &'static str, known: Option<TraitRef>, operands: [ExprId; 2]) -> TraitRef {
        known.unwrap_or_else(|| {
            let of = TraitRef { def: self.world.lang(path), args: operands.map(|id| self.ty(id)).to_vec() };
            self.solver.require(Predicate::Implements(of.clone()));
            of
        })
    }

    /// What never finishes can be an operand of any type.
    pub(super) fn finishing(&mut self, id: ExprId) -> ExprId {
        let any = (self.ty(id).head == Head::Never).then(|| self.fresh());
        any.map_or(id, |any| self.coerce(id, &any))
    }

    fn arithmetic(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr,
        right: &ast::Expr,
        updates: bool,
        span: Span,
    ) -> Checked<ExprId> {
        let path = arithmetic_traits(op)[usize::from(updates)].0;
        let left = if updates { self.assignee(left)? } else { self.infer(left) };
        let (right, of) = self.right_operand(path, left, right, true);
        let (left, right) = (self.finishing(left), self.finishing(right));
        if let Some(exact) = self.exact_arithmetic(op, left, right, span) {
            return Ok(exact);
        }
        let ty = match (self.scalar(&self.ty(left)), self.scalar(&self.ty(right))) {
            (Some(own), Some(other)) if self.is_builtin(op, &own, &other) => {
                if !matches!(op, BinaryOp::Shl | BinaryOp::Shr) {
                    self.demand(&other, &own, span);
                }
                own
            }
            _ => {
                let of = self.operator_trait(path, of, [left, right]);
                if updates { Ty::unit() } else { self.associated(of, "Output") }
            }
        };
        Ok(if updates {
            self.add(ExprKind::Update(op, left, right), Ty::unit(), span)
        } else {
            self.add(ExprKind::Binary(op, left, right), ty, span)
        })
    }

    fn is_builtin(&self, op: BinaryOp, left: &Ty, right: &Ty) -> bool {
        let table = &self.solver.table;
        match op {
            _ if left == right && table.numeric[2].contains(left) => true,
            _ if table.is_integer(left) => table.is_integer(right),
            BinaryOp::Shl | BinaryOp::Shr => false,
            BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => {
                left.head == Head::Bool && right.head == Head::Bool
            }
            _ => table.is_float(left) && table.is_float(right),
        }
    }

    /// With `as_written`, the right operand is not coerced, as in `assert_eq!`.
    pub(super) fn comparison(
        &mut self,
        op: CompareOp,
        left: &ast::Expr,
        right: &ast::Expr,
        as_written: bool,
        span: Span,
    ) -> ExprId {
        let (path, left) = (comparison_trait(op).0, self.infer(left));
        let (right, of) = self.right_operand(path, left, right, !as_written);
        let (left, right) = (self.finishing(left), self.finishing(right));
        let (own, other) = (self.ty(left), self.known(&self.body[right].ty.clone()));
        if self.clause.is_some() {
            self.comparable(&own, &other, span);
        } else if self.solver.table.is_scalar(&own) && self.solver.table.is_scalar(&other) {
            self.demand(&other, &own, span);
        } else {
            self.operator_trait(path, of, [left, right]);
        }
        self.add(ExprKind::Compare(op, left, right), Ty::bool(), span)
    }

    pub(super) fn unary(&mut self, is_not: bool, operand: &ast::Expr, expect: &Expect, span: Span) -> Checked<ExprId> {
        if let (Syntax::Literal(value @ (Literal::Int(..) | Literal::Float(..))), false) =
            (&operand.bare().kind, is_not)
        {
            return self.literal(value, true, expect, span, operand.bare().span);
        }
        let passes_on = self.clause.is_none() || is_not;
        let operand = self
            .expr(operand, &expect.ty().filter(|_| passes_on).map_or(Expect::Nothing, |ty| Expect::Hint(ty.clone())));
        if let (true, Some(_), Some(wanted)) = (is_not, self.clause, expect.ty())
            && matches!(self.solver.table.shallow(wanted).head, Head::Int(_))
        {
            let own = self.ty(operand);
            self.solver.table.unify(&own, wanted);
        }
        let ty = self.need_type(&self.ty(operand), self.body[operand].span)?;
        let kind = if is_not { ExprKind::Not } else { ExprKind::Neg };
        let result = match self.scalar(&ty) {
            Some(value) if self.clause.is_some() && self.solver.table.is_integer(&value) => {
                return Ok(self.exact_unary(is_not, operand, span));
            }
            Some(value)
                if self.solver.table.is_integer(&value)
                    || value.has_params()
                    || (value.head == Head::Bool) == is_not && value.head != Head::Char =>
            {
                value
            }
            _ if ty.head == Head::Never && is_not => ty,
            _ => {
                let of =
                    TraitRef { def: self.world.lang(if is_not { "ops::Not" } else { "ops::Neg" }), args: vec![ty] };
                self.solver.require(Predicate::Implements(of.clone()));
                self.associated(of, "Output")
            }
        };
        Ok(self.add(kind(operand), result, span))
    }

    /// The left of an assignment.
    pub(super) fn assignee(&mut self, expr: &ast::Expr) -> Checked<ExprId> {
        let place = self.infer(expr);
        match self.body[place].kind {
            ExprKind::Local(_) | ExprKind::Deref(_) | ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Error => {
                Ok(place)
            }
            _ => Err(self.fail(
                "not-a-place",
                expr.span,
                "this cannot be assigned to",
                "assign to a variable, a field, an element or a `*reference`",
            )),
        }
    }
}
