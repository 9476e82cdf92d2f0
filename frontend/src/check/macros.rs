//! The macros of the language.

use super::calls::Arguments;
use super::clauses::Clause;
use super::control::{ArmNode, match_node, sequence, statement};
use super::expr::Expect;
use super::literals::literal_node;
use super::node::{Node, later};
use super::types::{Head, Type};
use super::{Checked, Checker, REPORTED, fail};
use crate::syntax::bare;
use crate::syntax::macros::{Known, called};
use crate::typed::{ExprKind, Pattern};
use stipula_ir::{self as ir, CompareOp, Mutability, Pos};
use syn::Expr;

impl Checker<'_> {
    pub fn macro_call(&mut self, call: &syn::ExprCall, expect: Expect, pos: Pos) -> Checked<Node> {
        let known = called(call).ok_or(REPORTED)?;
        if self.body.clause.is_some() && known != Known::Matches {
            return fail(
                "impure-clause",
                pos,
                "the only macro in a clause is `matches!`",
                "write a condition, or an array",
            );
        }
        let args: Vec<&Expr> = call.args.iter().collect();
        match (known, args.as_slice()) {
            (Known::Assert, [condition, ..]) => {
                let condition = self.expr_as(condition, &Type::bool());
                Ok(self.assertion(condition, &call.args, 1, pos))
            }
            (Known::AssertEqual(equal), [left, right, ..]) => {
                let operands = self.pos(*left).to(self.pos(*right));
                let condition =
                    self.comparison(if equal { CompareOp::Eq } else { CompareOp::Ne }, left, right, operands)?;
                Ok(self.assertion(condition, &call.args, 2, pos))
            }
            (Known::Panic(prefix), _) => Ok(self.panic(prefix, &call.args, pos)),
            (Known::Matches, [Expr::Let(test)]) => Ok(self.matches(test, pos)),
            (Known::Vec, [elements]) => self.vec(elements, expect, pos),
            (Known::Claim, [clause]) => {
                let clause = self.defer_condition(clause, Clause::Later);
                Ok(Node::new(Type::unit(), pos, |this, _| this.boxed(clause).map(ExprKind::Claim)))
            }
            _ => fail(
                "argument-count",
                pos,
                "this macro needs more arguments",
                "give it its condition, or both its sides",
            ),
        }
    }

    /// The format string after the first `skipped` arguments, and what it is given.
    fn message(&mut self, args: &Arguments, skipped: usize) -> (Option<String>, Vec<Node>) {
        let text = args.iter().nth(skipped).map(|format| match bare(format) {
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => text.value(),
            other => self.program.unit.text(self.pos(other)),
        });
        let value = |arg: &Expr| {
            self.infer(if let Expr::Assign(named) = arg { &named.right } else { arg }).borrow(Mutability::Shared)
        };
        (text, args.iter().skip(skipped + 1).map(value).collect())
    }

    /// What the message is given would be computed only on the way to the trap, so it is left out.
    fn assertion(&mut self, condition: Node, args: &Arguments, skipped: usize, pos: Pos) -> Node {
        let diverges = self.body.diverges;
        let (message, _) = self.message(args, skipped);
        self.body.diverges = diverges;
        Node::new(Type::unit(), pos, |this, _| Ok(ExprKind::Assert(this.boxed(condition)?, message)))
    }

    fn panic(&mut self, prefix: &str, args: &Arguments, pos: Pos) -> Node {
        let (message, values) = self.message(args, 0);
        let message = match (prefix, message) {
            ("", message) => message.unwrap_or_else(|| "explicit panic".to_owned()),
            (prefix, Some(message)) => format!("{prefix}: {message}"),
            (prefix, None) => prefix.to_owned(),
        };
        let panic = Node::ready(self.never(), pos, ExprKind::Panic(message));
        if values.is_empty() { panic } else { sequence(values.into_iter().map(statement).collect(), panic) }
    }

    fn matches(&mut self, test: &syn::ExprLet, pos: Pos) -> Node {
        let value = self.infer(&test.expr);
        let answer = |value| literal_node(Type::bool(), pos, ir::ExprKind::Bool(value));
        let yes = self.arm(&test.pat, &value.ty, |_| answer(true));
        let no = ArmNode { pattern: later(|_| Ok(Pattern::Wild)), guard: None, body: answer(false) };
        match_node(Type::bool(), pos, value, vec![yes, no])
    }

    fn vec(&mut self, elements: &Expr, expect: Expect, pos: Pos) -> Checked<Node> {
        match elements {
            Expr::Array(array) => {
                let mut node = self.array_literal(array, expect, pos)?;
                node.ty = Type::of(Head::Vec, self.table.element(&node.ty));
                Ok(node)
            }
            Expr::Repeat(repeat) => {
                let (value, len) = (self.repeated(&repeat.expr, expect), self.expr_as(&repeat.len, &self.usize()));
                Ok(Node::new(Type::of(Head::Vec, [value.ty.clone()]), pos, move |this, _| {
                    this.need_structural(&value.ty, "Clone", pos)?;
                    Ok(ExprKind::Repeat(this.boxed(value)?, this.boxed(len)?))
                }))
            }
            _ => Err(REPORTED),
        }
    }
}
