//! Blocks, branches, and the ways out of a function.

use super::chunks;
use super::expr::Expect;
use super::node::{Later, Node, later};
use super::patterns::Refutable;
use super::records::record;
use super::traits::Goal;
use super::types::{Head, Type};
use super::{Checked, Checker, fail};
use crate::items::standard::{OPTION, RESULT};
use crate::syntax::address;
use crate::typed::{Arm, ExprKind, LocalId, Pattern, Stmt};
use std::rc::Rc;
use stipula_ir::{Label, Pos};
use syn::{Expr, Pat};

pub fn statement(node: Node) -> Later<Stmt> {
    later(|this| this.build(node).map(Stmt::Expr))
}

pub fn let_local(local: LocalId, value: Node) -> Later<Stmt> {
    let pattern = Pattern::Bind { local, by_ref: None, inner: None };
    later(|this| Ok(Stmt::Let { pattern, value: Some(this.build(value)?), otherwise: None }))
}

/// A block that ends in `tail`.
pub fn sequence(stmts: Vec<Later<Stmt>>, tail: Node) -> Node {
    block_node(tail.ty.clone(), tail.pos, None, stmts, Some(tail))
}

fn block_node(ty: Type, pos: Pos, label: Option<Label>, stmts: Vec<Later<Stmt>>, tail: Option<Node>) -> Node {
    let machine = tail.as_ref().and_then(|tail| tail.machine.clone());
    let mut node = Node::new(ty, pos, move |this, _| {
        let (stmts, tail) = (this.build(stmts), this.build(tail));
        Ok(ExprKind::Block { label, tail: tail?.map(Box::new), stmts: stmts? })
    });
    node.machine = machine;
    node
}

pub struct ArmNode {
    pub pattern: Later<Pattern>,
    pub guard: Option<Node>,
    pub body: Node,
}

impl super::node::Build for ArmNode {
    type Built = Arm;

    fn build(self, checker: &mut Checker) -> Checked<Arm> {
        Ok(Arm {
            pattern: checker.build(self.pattern)?,
            guard: checker.build(self.guard)?,
            body: checker.build(self.body)?,
        })
    }
}

pub fn match_node(ty: Type, pos: Pos, value: Node, arms: Vec<ArmNode>) -> Node {
    Node::new(ty, pos, move |this, _| {
        let (value, arms) = (this.boxed(value)?, this.build(arms)?);
        if this.body.clause.is_some() {
            this.need_exhaustive(
                &value.ty,
                value.pos,
                arms.iter().filter(|arm| arm.guard.is_none()).map(|arm| &arm.pattern),
            )?;
        }
        Ok(ExprKind::Match(value, arms))
    })
}

impl Checker<'_> {
    pub fn block_as(&mut self, block: &syn::Block, ty: &Type) -> Node {
        let node = self.block(block, Expect::Type(ty));
        self.coerce(node, ty)
    }

    pub fn block(&mut self, block: &syn::Block, expect: Expect) -> Node {
        self.block_with(block, None, expect)
    }

    fn block_with(&mut self, block: &syn::Block, label: Option<Label>, expect: Expect) -> Node {
        let diverged = std::mem::take(&mut self.body.diverges);
        let (stmts, tail) = self.scoped(|this| {
            if let Some(scope) = this.items.scope_at.get(&address(block)) {
                Rc::make_mut(&mut this.body.env).scope = *scope;
            }
            let (stmts, tail) = match block.stmts.as_slice() {
                [stmts @ .., syn::Stmt::Expr(tail, None)] => (stmts, Some(tail)),
                stmts => (stmts, None),
            };
            let stmts = stmts.iter().flat_map(|stmt| this.stmt(stmt)).collect();
            let tail = tail.map(|tail| match expect {
                Expect::Type(ty) => this.expr_as(tail, ty),
                _ => this.expr(tail, expect),
            });
            (stmts, tail)
        });
        let ty = match &tail {
            Some(tail) => tail.ty.clone(),
            None if self.body.diverges => self.never(),
            None => Type::unit(),
        };
        self.body.diverges |= diverged;
        block_node(ty, self.pos(block), label, stmts, tail)
    }

    pub fn labelled_block(&mut self, block: &syn::ExprBlock, expect: Expect, pos: Pos) -> Checked<Node> {
        if block.label.is_none() {
            return Ok(self.block(&block.block, expect));
        }
        let ty = self.branch_type(expect).cloned().unwrap_or_else(|| self.table.any());
        let (node, target) = self.in_target(block.label.as_ref(), false, &ty, |this, label| {
            let node = this.block_with(&block.block, Some(label), Expect::Type(&ty));
            this.coerce(node, &ty)
        });
        self.body.diverges &= !target.is_left;
        Ok(node.at(pos))
    }

    fn stmt(&mut self, stmt: &syn::Stmt) -> Vec<Later<Stmt>> {
        match stmt {
            syn::Stmt::Local(local) if let (Some((name, call)), None) = (chunks::declared(local), self.body.clause) => {
                let stmts = self.let_chunks(name, call);
                self.recover(stmts).unwrap_or_default()
            }
            syn::Stmt::Local(local) => vec![self.let_stmt(local)],
            syn::Stmt::Expr(expr, None) => vec![statement(self.expr_as(expr, &Type::unit()))],
            syn::Stmt::Expr(expr, Some(_)) => vec![statement(self.infer(expr))],
            syn::Stmt::Item(_) | syn::Stmt::Macro(_) => Vec::new(),
        }
    }

    fn let_stmt(&mut self, local: &syn::Local) -> Later<Stmt> {
        let (pat, written) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, Some(self.annotation(&typed.ty))),
            pat => (pat, None),
        };
        let value = local.init.as_ref().map(|init| match &written {
            Some(ty) => self.expr_as(&init.expr, ty),
            None => self.infer(&init.expr),
        });
        let mut ty =
            written.or_else(|| value.as_ref().map(|value| value.ty.clone())).unwrap_or_else(|| self.table.any());
        let small = self.limit_size(&ty, self.pos(&local.let_token.span));
        if self.recover(small).is_none() {
            ty = self.table.any();
        }
        let diverges = self.body.diverges;
        let otherwise = local
            .init
            .as_ref()
            .and_then(|init| init.diverge.as_ref())
            .map(|(_, block)| self.expr_as(block, &Type::unit()));
        self.body.diverges = diverges;
        let pattern = self.bind(pat, &ty, if otherwise.is_some() { Refutable::Yes } else { Refutable::No });
        let pos = self.pos(&local.let_token.span);
        later(move |this| {
            let (value, pattern, otherwise) = (this.build(value)?, this.build(pattern)?, this.build(otherwise)?);
            match (&value, &otherwise) {
                _ if this.body.clause.is_none() => {}
                (Some(value), None) => this.need_exhaustive(&value.ty, value.pos, [&pattern].into_iter())?,
                _ => {
                    return fail("impure-clause", pos, "in a clause, a `let` has a value and no `else`", "use `match`");
                }
            }
            Ok(Stmt::Let { pattern, value, otherwise })
        })
    }

    /// A condition, in which `let` binds for what follows.
    pub fn condition(&mut self, expr: &Expr) -> Node {
        match expr {
            Expr::Let(test) => {
                let value = self.infer(&test.expr);
                let pattern = self.bind(&test.pat, &value.ty, Refutable::Yes);
                Node::new(Type::bool(), self.pos(expr), |this, _| {
                    Ok(ExprKind::Let(this.boxed(pattern)?, this.boxed(value)?))
                })
            }
            Expr::Binary(both @ syn::ExprBinary { op: syn::BinOp::And(_), .. }) => {
                let left = self.condition(&both.left);
                self.short_circuit(left, ExprKind::And, self.pos(expr), |this| this.condition(&both.right))
            }
            _ => self.expr_as(expr, &Type::bool()),
        }
    }

    /// Runs `check` on a branch, and says whether that never finishes.
    pub fn apart<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let before = std::mem::take(&mut self.body.diverges);
        let result = check(self);
        (result, std::mem::replace(&mut self.body.diverges, before))
    }

    pub fn if_expr(&mut self, branch: &syn::ExprIf, expect: Expect, pos: Pos) -> Checked<Node> {
        let given = if branch.else_branch.is_some() { self.branch_type(expect).cloned() } else { Some(Type::unit()) };
        let mut shared = self.meeting(given.as_ref());
        let (condition, (then, then_diverges)) = self.scoped(|this| {
            let condition = this.condition(&branch.cond);
            (
                condition,
                this.apart(|this| this.branch(&mut shared, |this, expect| this.block(&branch.then_branch, expect))),
            )
        });
        let (otherwise, else_diverges) = self.apart(|this| {
            branch
                .else_branch
                .as_ref()
                .map(|(_, otherwise)| this.branch(&mut shared, |this, expect| this.expr(otherwise, expect)))
        });
        self.body.diverges |= then_diverges && else_diverges;
        let machine = self.machine_type(&then).filter(|_| self.table.head(&shared.ty) == Some(Head::Exact));
        let (then, otherwise) = (self.meet(&shared, then), otherwise.map(|node| self.meet(&shared, node)));
        let mut node = Node::new(shared.ty, pos, |this, _| {
            Ok(ExprKind::If(this.boxed(condition)?, this.boxed(then)?, this.build(otherwise)?.map(Box::new)))
        });
        node.machine = machine;
        Ok(node)
    }

    /// Binds an arm's pattern, checks its guard, and then its `body`.
    pub fn arm(&mut self, pat: &Pat, ty: &Type, body: impl FnOnce(&mut Self) -> Node) -> ArmNode {
        self.scoped(|this| {
            let (pat, guard) =
                if let Pat::Guard(guarded) = pat { (&*guarded.pat, Some(&guarded.guard)) } else { (pat, None) };
            let pattern = this.bind(pat, ty, Refutable::Yes);
            let (guard, _) = this.apart(|this| guard.map(|guard| this.condition(guard)));
            ArmNode { pattern, guard, body: body(this) }
        })
    }

    pub fn match_expr(&mut self, cases: &syn::ExprMatch, expect: Expect, pos: Pos) -> Checked<Node> {
        let value = self.infer(&cases.expr);
        if cases.arms.is_empty() {
            return fail("not-exhaustive", pos, "this `match` has no arm", "add `_ => unreachable!()`");
        }
        let given = self.branch_type(expect);
        let mut shared = self.meeting(given);
        let (mut arms, mut all_diverge) = (Vec::new(), true);
        for arm in &cases.arms {
            let body = |this: &mut Self| this.branch(&mut shared, |this, expect| this.expr(&arm.body, expect));
            let (arm, diverges) = self.apart(|this| this.arm(&arm.pat, &value.ty, body));
            arms.push(arm);
            all_diverge &= diverges;
        }
        self.body.diverges |= all_diverge;
        let arms = arms.into_iter().map(|arm| ArmNode { body: self.meet(&shared, arm.body), ..arm }).collect();
        Ok(match_node(shared.ty, pos, value, arms))
    }

    pub fn leaving_value(&mut self, value: Option<&Expr>, ty: &Type, pos: Pos) -> Checked<Option<Node>> {
        match value {
            Some(value) => Ok(Some(self.expr_as(value, ty))),
            None => self.demand(&Type::unit(), ty, pos).map(|()| None),
        }
    }

    fn return_target(&self, pos: Pos) -> Checked<Type> {
        self.body
            .result
            .clone()
            .map_or_else(|| fail("bad-jump", pos, "there is no function to return from", "use `if` or `match`"), Ok)
    }

    pub fn return_expr(&mut self, leave: &syn::ExprReturn, pos: Pos) -> Checked<Node> {
        let value = self.leaving_value(leave.expr.as_deref(), &self.return_target(pos)?, pos)?;
        Ok(return_node(self.never(), pos, value))
    }

    /// `value?` is a `match` that returns `None`, or the error as the function's own.
    pub fn try_expr(&mut self, attempt: &syn::ExprTry, pos: Pos) -> Checked<Node> {
        let (value, returned) = (self.infer(&attempt.expr), self.return_target(pos)?);
        let (head, args) = self.need_shape(&value.ty, value.pos)?;
        let returned_args = match self.need_shape(&returned, pos)? {
            (own, returned_args) if own == head && matches!(head, Head::Adt(OPTION | RESULT)) => returned_args,
            _ => {
                let message = format!(
                    "`?` cannot turn a `{}` into the `{}` that is returned",
                    self.show(&value.ty),
                    self.show(&returned)
                );
                return fail("type-mismatch", pos, message, "convert it with `.ok_or(..)` or `.ok()`, or use `match`");
            }
        };
        let binds = |variant, local| {
            later(move |_| Ok(Pattern::Record(variant, vec![(0, Pattern::Bind { local, by_ref: None, inner: None })])))
        };
        let payload = self.temporary_local("value", args[0].clone(), pos);
        let (success, pattern, failure) = if head == Head::Adt(OPTION) {
            (1, later(|_| Ok(Pattern::Record(0, Vec::new()))), record(returned, pos, 0, Vec::new()))
        } else {
            let error = self.temporary_local("error", args[1].clone(), pos);
            let converted = self.converted(self.local_node(error, pos), &returned_args[1]);
            (0, binds(1, error), record(returned, pos, 1, vec![converted]))
        };
        let arms = vec![
            ArmNode { pattern: binds(success, payload), guard: None, body: self.local_node(payload, pos) },
            ArmNode { pattern, guard: None, body: return_node(args[0].clone(), pos, Some(failure)) },
        ];
        Ok(match_node(args[0].clone(), pos, value, arms))
    }

    /// `From::from(value)`
    fn converted(&mut self, value: Node, ty: &Type) -> Node {
        if self.table.ground(&value.ty).is_some() && self.table.unify(&value.ty, ty) {
            return value;
        }
        let (of, pos) = (self.core_ref("From", [ty.clone(), value.ty.clone()]), value.pos);
        self.body.goals.push((Goal::Holds(of.clone()), pos));
        Node::new(ty.clone(), pos, move |this, ty| {
            let value = this.build(value)?;
            this.call_trait(&of, "from", vec![value], ty, false, pos)
        })
    }
}

fn return_node(ty: Type, pos: Pos, value: Option<Node>) -> Node {
    Node::new(ty, pos, |this, _| Ok(ExprKind::Return(this.build(value)?.map(Box::new))))
}
