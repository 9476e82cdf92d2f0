//! Expressions that put values together, and the assignment that takes them apart.

use super::control::sequence;
use super::expr::Expect;
use super::literals::literal_node;
use super::node::{Later, Node, later};
use super::types::{Head, Type};
use super::{Checked, Checker, fail};
use crate::syntax::{bare, member_name};
use crate::typed::{ExprKind, Pattern, Stmt};
use stipula_ir::{self as ir, Pos, Ty};
use syn::Expr;

pub fn record(ty: Type, pos: Pos, variant: usize, fields: Vec<Node>) -> Node {
    let fields: Vec<_> = fields.into_iter().enumerate().collect();
    Node::new(ty, pos, move |this, _| Ok(ExprKind::Record { variant, fields: this.build(fields)?, base: None }))
}

impl Checker<'_> {
    pub fn tuple(&mut self, tuple: &syn::ExprTuple, expect: Expect, pos: Pos) -> Checked<Node> {
        let wanted = expect.ty().and_then(|ty| self.table.shape(ty));
        let wanted = wanted.filter(|(head, fields)| *head == Head::Tuple && fields.len() == tuple.elems.len());
        let field = |(index, expr)| match &wanted {
            Some((_, types)) => self.expr_as(expr, &types[index]),
            None => self.infer(expr),
        };
        let fields: Vec<Node> = tuple.elems.iter().enumerate().map(field).collect();
        let types = wanted.map_or_else(|| fields.iter().map(|field| field.ty.clone()).collect(), |(_, types)| types);
        Ok(record(Type::Of(Head::Tuple, types), pos, 0, fields))
    }

    fn expected_element(&mut self, expect: Expect) -> Option<Type> {
        expect.ty().and_then(|ty| self.table.element(ty)).filter(|element| self.table.kind(element).is_none())
    }

    pub fn array_literal(&mut self, array: &syn::ExprArray, expect: Expect, pos: Pos) -> Checked<Node> {
        let element = self.expected_element(expect);
        let mut shared = self.meeting(element.as_ref());
        let nodes: Vec<Node> =
            array.elems.iter().map(|expr| self.branch(&mut shared, |this, expect| this.expr(expr, expect))).collect();
        let nodes: Vec<Node> = nodes.into_iter().map(|node| self.meet(&shared, node)).collect();
        Ok(Node::new(shared.ty.array(nodes.len()), pos, |this, _| Ok(ExprKind::Array(this.build(nodes)?))))
    }

    /// The value in `[value; len]` or `vec![value; len]`.
    pub fn repeated(&mut self, value: &Expr, expect: Expect) -> Node {
        match self.expected_element(expect) {
            Some(element) => self.expr_as(value, &element),
            None => self.infer(value),
        }
    }

    pub fn repeat(&mut self, repeat: &syn::ExprRepeat, expect: Expect, pos: Pos) -> Checked<Node> {
        let value = self.repeated(&repeat.expr, expect);
        let env = self.body.env.clone();
        let len = self.const_arg(&env, &repeat.len, &self.usize())?;
        let (usize, len_pos) = (self.usize(), self.pos(&*repeat.len));
        Ok(Node::new(Type::of(Head::Array, [value.ty.clone(), len]), pos, move |this, ty| {
            let len = if let Ty::Array(_, len) = ty { *len } else { 0 };
            let len = literal_node(usize, len_pos, ir::ExprKind::Int(len.into(), ir::Radix::Decimal));
            Ok(ExprKind::Repeat(this.boxed(value)?, this.boxed(len)?))
        }))
    }

    pub fn struct_literal(&mut self, literal: &syn::ExprStruct, expect: Expect, pos: Pos) -> Checked<Node> {
        let target = self.variant_path(literal.qself.as_ref(), &literal.path)?;
        if let Expect::Type(expected) = expect {
            self.table.unify(&target.ty, expected);
        }
        let names = &self.items.adts[target.adt.0].variants[target.index].field_names;
        let mut fields: Vec<(usize, Node)> = Vec::new();
        for field in &literal.fields {
            let Some(index) = names.iter().position(|name| *name == member_name(&field.member)) else {
                return self.no_field(&target.ty, target.index, &field.member);
            };
            if fields.iter().any(|(known, _)| *known == index) {
                return fail(
                    "duplicate",
                    self.pos(&field.member),
                    format!("`{}` is given twice", names[index]),
                    "remove one",
                );
            }
            fields.push((index, self.expr_as(&field.expr, &target.fields[index])));
        }
        let base = literal.rest.as_ref().map(|base| self.expr_as(base, &target.ty));
        if let Some(missing) =
            (0..names.len()).find(|index| base.is_none() && fields.iter().all(|(known, _)| known != index))
        {
            return fail(
                "missing-field",
                self.pos(&literal.path),
                format!("the field `{}` is missing", names[missing]),
                "give every field a value",
            );
        }
        let variant = target.index;
        Ok(Node::new(target.ty, pos, move |this, _| {
            Ok(ExprKind::Record { variant, fields: this.build(fields)?, base: this.build(base)?.map(Box::new) })
        }))
    }

    pub fn assign(&mut self, assign: &syn::ExprAssign, pos: Pos) -> Checked<Node> {
        if !matches!(bare(&assign.left), Expr::Tuple(_) | Expr::Array(_) | Expr::Infer(_)) {
            let place = self.place(&assign.left)?;
            let value = self.expr_as(&assign.right, &place.ty);
            return Ok(assignment(place, value, pos));
        }
        let value = self.infer(&assign.right);
        let mut stmts = Vec::new();
        let pattern = self.assignee(&assign.left, &value.ty, &mut stmts)?;
        stmts.insert(0, later(|this| Ok(Stmt::Let { pattern, value: Some(this.build(value)?), otherwise: None })));
        Ok(sequence(stmts, record(Type::unit(), pos, 0, Vec::new())))
    }

    pub fn place(&mut self, expr: &Expr) -> Checked<Node> {
        let node = self.infer(expr);
        let is_place = match bare(expr) {
            Expr::Path(path) => path.path.get_ident().is_some_and(|ident| self.find_local(ident).is_some()),
            other => matches!(
                other,
                Expr::Field(_) | Expr::Index(_) | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), .. })
            ),
        };
        if is_place || self.body.failed {
            return Ok(node);
        }
        fail(
            "not-a-place",
            node.pos,
            "this cannot be assigned to",
            "assign to a variable, a field, an element or a `*reference`",
        )
    }

    /// The pattern that takes a value apart for the left side of an assignment, which adds to `stmts`.
    fn assignee(&mut self, left: &Expr, ty: &Type, stmts: &mut Vec<Later<Stmt>>) -> Checked<Pattern> {
        let pos = self.pos(left);
        match bare(left) {
            Expr::Infer(_) => Ok(Pattern::Wild),
            Expr::Tuple(tuple) => {
                let types = self.fresh_args(tuple.elems.len());
                self.demand(ty, &Type::of(Head::Tuple, types.clone()), pos)?;
                let fields = tuple.elems.iter().zip(&types).map(|(field, ty)| self.assignee(field, ty, stmts));
                Ok(Pattern::Record(0, fields.collect::<Checked<Vec<_>>>()?.into_iter().enumerate().collect()))
            }
            Expr::Array(array) => {
                let element = self.table.any();
                self.demand(ty, &element.clone().array(array.elems.len()), pos)?;
                let front =
                    array.elems.iter().map(|part| self.assignee(part, &element, stmts)).collect::<Checked<_>>()?;
                Ok(Pattern::Slice { front, rest: None, back: Vec::new() })
            }
            _ => {
                let place = self.place(left)?;
                let name = crate::syntax::lone_ident(left)
                    .map_or("part".to_owned(), |ident| format!("new_{}", crate::syntax::name(ident)));
                let local = self.new_local(&name, ty.clone(), false, pos);
                let value = self.coerce(self.local_node(local, pos), &place.ty);
                stmts.push(super::control::statement(assignment(place, value, pos)));
                Ok(Pattern::Bind { local, by_ref: None, inner: None })
            }
        }
    }
}

fn assignment(place: Node, value: Node, pos: Pos) -> Node {
    Node::new(Type::unit(), pos, |this, _| Ok(ExprKind::Assign(this.boxed(place)?, this.boxed(value)?)))
}
