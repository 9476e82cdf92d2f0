//! Unary and binary operators: built in on scalars, and otherwise calls of the unit's `impl`s.

use super::expr::Expect;
use super::literals::literal_node;
use super::node::{Node, borrowed, peeled};
use super::traits::{Goal, TraitRef};
use super::types::{Head, Type};
use super::{Checked, Checker, fail};
use crate::items::standard::OPERATORS;
use crate::syntax::bare;
use crate::typed::{self, ExprKind};
use stipula_ir::{self as ir, BinaryOp, CompareOp, Mutability, Pos, Ty};
use syn::{BinOp, Expr, UnOp};

/// An arithmetic operator whose types are being inferred.
pub struct Operation {
    op: BinaryOp,
    pub left: Type,
    pub right: Type,
    /// `None` for `op=`.
    result: Option<Type>,
}

enum Operator {
    Arithmetic(BinaryOp),
    Update(BinaryOp),
    Compare(CompareOp),
    Logic(fn(Box<typed::Expr>, Box<typed::Expr>) -> ExprKind),
}

fn classify(op: &BinOp) -> Operator {
    use Operator::{Arithmetic, Compare, Logic, Update};
    match op {
        BinOp::Add(_) => Arithmetic(BinaryOp::Add),
        BinOp::Sub(_) => Arithmetic(BinaryOp::Sub),
        BinOp::Mul(_) => Arithmetic(BinaryOp::Mul),
        BinOp::Div(_) => Arithmetic(BinaryOp::Div),
        BinOp::Rem(_) => Arithmetic(BinaryOp::Rem),
        BinOp::BitAnd(_) => Arithmetic(BinaryOp::BitAnd),
        BinOp::BitOr(_) => Arithmetic(BinaryOp::BitOr),
        BinOp::BitXor(_) => Arithmetic(BinaryOp::BitXor),
        BinOp::Shl(_) => Arithmetic(BinaryOp::Shl),
        BinOp::Shr(_) => Arithmetic(BinaryOp::Shr),
        BinOp::AddAssign(_) => Update(BinaryOp::Add),
        BinOp::SubAssign(_) => Update(BinaryOp::Sub),
        BinOp::MulAssign(_) => Update(BinaryOp::Mul),
        BinOp::DivAssign(_) => Update(BinaryOp::Div),
        BinOp::RemAssign(_) => Update(BinaryOp::Rem),
        BinOp::BitAndAssign(_) => Update(BinaryOp::BitAnd),
        BinOp::BitOrAssign(_) => Update(BinaryOp::BitOr),
        BinOp::BitXorAssign(_) => Update(BinaryOp::BitXor),
        BinOp::ShlAssign(_) => Update(BinaryOp::Shl),
        BinOp::ShrAssign(_) => Update(BinaryOp::Shr),
        BinOp::Eq(_) => Compare(CompareOp::Eq),
        BinOp::Ne(_) => Compare(CompareOp::Ne),
        BinOp::Lt(_) => Compare(CompareOp::Lt),
        BinOp::Le(_) => Compare(CompareOp::Le),
        BinOp::Gt(_) => Compare(CompareOp::Gt),
        BinOp::Ge(_) => Compare(CompareOp::Ge),
        BinOp::And(_) => Logic(ExprKind::And),
        BinOp::Or(_) => Logic(ExprKind::Or),
        _ => unreachable!("Rust has no other binary operator"),
    }
}

pub fn is_update(op: &BinOp) -> bool {
    matches!(classify(op), Operator::Update(_))
}

fn trait_name(op: BinaryOp) -> &'static str {
    OPERATORS.iter().find(|(own, _)| *own == op).map_or("", |(_, name)| name)
}

/// Whether the operator is built in for these operands.
pub fn applies(op: BinaryOp, left: &Ty, right: &Ty) -> bool {
    let is_int = |ty: &Ty| matches!(ty, Ty::Int(_) | Ty::Exact);
    match op {
        _ if is_int(left) => is_int(right),
        BinaryOp::Shl | BinaryOp::Shr => false,
        BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => *left == Ty::Bool && left == right,
        _ => matches!(left, Ty::Float(_)) && left == right,
    }
}

impl Checker<'_> {
    pub fn binary(&mut self, binary: &syn::ExprBinary, pos: Pos) -> Checked<Node> {
        match classify(&binary.op) {
            Operator::Logic(kind) => {
                let left = self.expr_as(&binary.left, &Type::bool());
                Ok(self.short_circuit(left, kind, pos, |this| this.expr_as(&binary.right, &Type::bool())))
            }
            Operator::Compare(op) => self.comparison(op, &binary.left, &binary.right, pos),
            Operator::Arithmetic(op) => {
                let left = self.infer(&binary.left);
                let right = self.right_operand(&left, &binary.right);
                self.arithmetic(op, left, right, pos)
            }
            Operator::Update(op) => {
                let place = self.place(&binary.left)?;
                let value = self.infer(&binary.right);
                self.operation(op, place, value, None, pos)
            }
        }
    }

    pub fn short_circuit(
        &mut self,
        left: Node,
        kind: fn(Box<typed::Expr>, Box<typed::Expr>) -> ExprKind,
        pos: Pos,
        right: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let diverges = self.body.diverges;
        let right = right(self);
        self.body.diverges = diverges;
        Node::new(Type::bool(), pos, move |this, _| Ok(kind(this.boxed(left)?, this.boxed(right)?)))
    }

    /// In a clause, `!0` and `[1, 2]` take their machine type from the other side.
    pub fn right_operand(&mut self, left: &Node, right: &Expr) -> Node {
        if self.body.clause.is_none() {
            return self.infer(right);
        }
        let other = self.table.peeled(left.machine.as_ref().unwrap_or(&left.ty));
        match bare(right) {
            Expr::Unary(syn::ExprUnary { op: UnOp::Not(_), .. }) | Expr::Array(_) => {
                self.expr(right, Expect::Hint(&other))
            }
            _ => self.infer(right),
        }
    }

    fn arithmetic(&mut self, op: BinaryOp, left: Node, right: Node, pos: Pos) -> Checked<Node> {
        let operands = [self.table.peeled(&left.ty), self.table.peeled(&right.ty)];
        if self.body.clause.is_none() || !operands.iter().all(|ty| self.table.is_integer(ty)) {
            let result = self.table.any();
            return self.operation(op, left, right, Some(result), pos);
        }
        let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        let machine = self.machine_type(&left).or_else(|| self.machine_type(&right).filter(|_| !shifts));
        let mut node = Node::new(Type::plain(Head::Exact), pos, move |this, _| {
            Ok(ExprKind::Binary(op, Box::new(peeled(this.build(left)?)), Box::new(peeled(this.build(right)?))))
        });
        node.machine = machine;
        Ok(node)
    }

    /// The machine integer type that Rust would give an expression of a clause.
    pub fn machine_type(&mut self, node: &Node) -> Option<Type> {
        let ty = self.table.peeled(node.machine.as_ref().unwrap_or(&node.ty));
        matches!(self.table.head(&ty), Some(Head::Int(_))).then_some(ty)
    }

    fn operation(&mut self, op: BinaryOp, left: Node, right: Node, result: Option<Type>, pos: Pos) -> Checked<Node> {
        let (updates, ty) = (result.is_none(), result.clone().unwrap_or_else(Type::unit));
        let operation = Operation { op, left: left.ty.clone(), right: right.ty.clone(), result };
        let (of, in_clause) = (self.operator_trait(&operation), self.body.clause.is_some());
        if !self.advance_operation(&operation, pos)? {
            self.body.goals.push((Goal::Operator(operation), pos));
        }
        Ok(Node::new(ty, pos, move |this, ty| {
            let (mut left, right) = (this.build(left)?, this.build(right)?);
            let mut method = trait_name(op).to_lowercase();
            if updates {
                if applies(op, &left.ty, right.ty.pointee().unwrap_or(&right.ty)) {
                    return Ok(ExprKind::Update(op, Box::new(left), Box::new(peeled(right))));
                }
                (method, left) = (method + "_assign", borrowed(left, Mutability::Mutable));
            }
            this.call_trait(&of, &method, vec![left, right], ty, in_clause, pos)
        }))
    }

    fn operator_trait(&self, operation: &Operation) -> TraitRef {
        let name = format!("{}{}", trait_name(operation.op), if operation.result.is_none() { "Assign" } else { "" });
        self.core_ref(&name, [operation.left.clone(), operation.right.clone()])
    }

    /// Whether the operation's types are settled.
    pub fn advance_operation(&mut self, operation: &Operation, pos: Pos) -> Checked<bool> {
        let (left, right) = (self.table.peeled(&operation.left), self.table.peeled(&operation.right));
        let shifts = matches!(operation.op, BinaryOp::Shl | BinaryOp::Shr);
        if self.table.is_scalar(&left) && self.table.is_scalar(&right) {
            if !shifts {
                self.demand(&right, &left, pos)?;
            }
            return operation.result.as_ref().map_or(Ok(()), |result| self.demand(&left, result, pos)).map(|()| true);
        } else if self.table.is_unknown(&left) || self.table.is_scalar(&left) && self.table.is_unknown(&right) {
            return Ok(false);
        }
        let of = self.operator_trait(operation);
        let goal = match &operation.result {
            Some(result) => Goal::Projects(of, "Output".to_owned(), result.clone()),
            None => Goal::Holds(of),
        };
        self.advance(&goal, pos)
    }

    pub fn unary(&mut self, unary: &syn::ExprUnary, expect: Expect, pos: Pos) -> Checked<Node> {
        let (is_not, in_clause) = (matches!(unary.op, UnOp::Not(_)), self.body.clause.is_some());
        if let UnOp::Deref(_) = unary.op {
            let operand = self.infer(&unary.expr);
            return self.dereference(operand, pos);
        } else if let Expr::Lit(literal @ syn::ExprLit { lit: syn::Lit::Int(_) | syn::Lit::Float(_), .. }) =
            bare(&unary.expr)
            && !is_not
        {
            return self.literal(literal, true, expect, pos);
        }
        let operand = self.expr(&unary.expr, Expect::hint(expect.ty().filter(|_| is_not || !in_clause)));
        self.need_type(&operand.ty, operand.pos)?;
        let value = self.table.peeled(&operand.ty);
        if in_clause && self.table.is_integer(&value) {
            return Ok(self.exact_unary(operand, is_not, pos));
        }
        let of = self.core_ref(if is_not { "Not" } else { "Neg" }, [operand.ty.clone()]);
        let ty = if self.table.is_scalar(&value) { value } else { self.project(of.clone(), "Output", pos)? };
        Ok(Node::new(ty, pos, move |this, ty| {
            let operand = this.build(operand)?;
            this.call_trait(&of, if is_not { "not" } else { "neg" }, vec![operand], ty, in_clause, pos)
        }))
    }

    fn dereference(&mut self, operand: Node, pos: Pos) -> Checked<Node> {
        self.need_type(&operand.ty, operand.pos)?;
        match self.table.shape(&operand.ty) {
            Some((Head::Ref(_), args)) => {
                Ok(Node::new(args[0].clone(), pos, |this, _| Ok(ExprKind::Deref(this.boxed(operand)?))))
            }
            Some((Head::Vec, args)) => {
                let whole = Box::new(typed::Range { low: None, high: None, inclusive: false });
                Ok(Node::new(args[0].clone().slice(), pos, |this, _| Ok(ExprKind::Slice(this.boxed(operand)?, whole))))
            }
            _ => fail(
                "type-mismatch",
                pos,
                format!("a `{}` is not a reference", self.show(&operand.ty)),
                "remove the `*`",
            ),
        }
    }

    /// `!` keeps its operand's machine type. With none, it is `-1 - x`, as in two's complement of any width.
    fn exact_unary(&mut self, operand: Node, is_not: bool, pos: Pos) -> Node {
        let (machine, exact) = (self.machine_type(&operand), Type::plain(Head::Exact));
        let is_exact = operand.machine.is_some();
        let operand = self.deref_once(operand);
        let mut node = match machine.clone() {
            _ if !is_not => operand.wrap(exact, ExprKind::Neg),
            Some(ty) if is_exact => return operand.wrap(ty.clone(), ExprKind::Cast).wrap(ty, ExprKind::Not).at(pos),
            Some(ty) => return operand.wrap(ty, ExprKind::Not).at(pos),
            None => {
                let minus_one = literal_node(exact.clone(), pos, ir::ExprKind::Int((-1).into(), ir::Radix::Decimal));
                Node::new(exact, pos, |this, _| {
                    Ok(ExprKind::Binary(BinaryOp::Sub, this.boxed(minus_one)?, this.boxed(operand)?))
                })
            }
        };
        node.machine = machine;
        node.at(pos)
    }
}
