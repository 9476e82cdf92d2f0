//! Blocks, branches, loops and the ways out of them.

use super::body::Target;
use super::calls::Arguments;
use super::clauses::Clause;
use super::expr::Expect;
use super::iterators::Operand;
use super::members::Member;
use super::node::{Later, Node, later};
use super::patterns::Refutable;
use super::records::record;
use super::traits::Goal;
use super::types::{Head, Kind, Type};
use super::{Checked, Checker, fail};
use crate::items::standard::{OPTION, RESULT};
use crate::syntax::{address, name};
use crate::typed::{self, Arm, ExprKind, LocalId, LoopHead, Pattern, Stmt};
use std::rc::Rc;
use stipula_ir::{Label, Mutability, Pos};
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
            let stmts = stmts.iter().filter_map(|stmt| this.stmt(stmt)).collect();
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

    fn stmt(&mut self, stmt: &syn::Stmt) -> Option<Later<Stmt>> {
        match stmt {
            syn::Stmt::Local(local) => Some(self.let_stmt(local)),
            syn::Stmt::Expr(expr, None) => Some(statement(self.expr_as(expr, &Type::unit()))),
            syn::Stmt::Expr(expr, Some(_)) => Some(statement(self.infer(expr))),
            syn::Stmt::Item(_) | syn::Stmt::Macro(_) => None,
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
    fn apart<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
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

    fn in_target<T>(
        &mut self,
        name: Option<&syn::Label>,
        is_loop: bool,
        ty: &Type,
        check: impl FnOnce(&mut Self, Label) -> T,
    ) -> (T, Target) {
        let (label, name) = (Label(self.body.label_count), name.map(|label| self::name(&label.name.ident)));
        self.body.label_count += 1;
        self.body.targets.push(Target { label, name, is_loop, ty: ty.clone(), is_left: false });
        let result = check(self, label);
        (result, self.body.targets.pop().expect("the target pushed above"))
    }

    /// `head` is checked inside the loop's scope, and returns the head with the loop's clauses.
    fn any_loop(
        &mut self,
        (label, body): (Option<&syn::Label>, &syn::Block),
        ty: Type,
        pos: Pos,
        head: impl FnOnce(&mut Self) -> (Later<LoopHead>, LoopClauses),
    ) -> (Node, bool) {
        let (((head, clauses, body), target), _) = self.apart(|this| {
            this.scoped(|this| {
                this.in_target(label, true, &ty, |this, _| {
                    let (head, clauses) = head(this);
                    (head, clauses, this.block_as(body, &Type::unit()))
                })
            })
        });
        let Target { label, name, is_left, .. } = target;
        let node = Node::new(ty, pos, move |this, _| {
            let (head, body) = (this.build(head)?, this.build(body)?);
            let (invariants, decreases) = (this.build(clauses.0)?, this.build(clauses.1)?);
            Ok(ExprKind::Loop(Box::new(typed::Loop { label, name, invariants, decreases, head, body })))
        });
        (node, is_left)
    }

    fn loop_clauses(&mut self, attrs: &[syn::Attribute]) -> LoopClauses {
        (self.defer_conditions(attrs, "invariant", Clause::Later), self.defer_measure(attrs, Clause::Later))
    }

    pub fn forever(&mut self, forever: &syn::ExprLoop, expect: Expect, pos: Pos) -> Checked<Node> {
        let ty = self.branch_type(expect).cloned().unwrap_or_else(|| self.table.fresh(Kind::Diverging));
        let head = |this: &mut Self| (later(|_| Ok(LoopHead::Forever)), this.loop_clauses(&forever.attrs));
        let (node, is_left) = self.any_loop((forever.label.as_ref(), &forever.body), ty, pos, head);
        self.body.diverges |= !is_left;
        Ok(node)
    }

    pub fn while_loop(&mut self, repeat: &syn::ExprWhile, pos: Pos) -> Checked<Node> {
        let head = |this: &mut Self| {
            let clauses = this.loop_clauses(&repeat.attrs);
            let condition = this.condition(&repeat.cond);
            (later(|this| this.build(condition).map(LoopHead::While)), clauses)
        };
        Ok(self.any_loop((repeat.label.as_ref(), &repeat.body), Type::unit(), pos, head).0)
    }

    pub fn for_loop(&mut self, for_loop: &syn::ExprForLoop, pos: Pos) -> Checked<Node> {
        let iter = match self.operand(&for_loop.expr) {
            Ok(Operand::Value(value)) if let Some(next) = self.own_next(&value.ty) => {
                return self.for_own_iterator(for_loop, value, next, pos);
            }
            operand => self.iterate(operand),
        };
        let head = |this: &mut Self| {
            let first = this.body.locals.len();
            let pattern = this.bind(&for_loop.pat, &iter.item, Refutable::No);
            let clauses = this.scoped(|this| {
                this.name_counter(&for_loop.pat, first, iter.counter);
                this.loop_clauses(&for_loop.attrs)
            });
            (later(|this| Ok(LoopHead::For(this.build(pattern)?, this.build(iter)?))), clauses)
        };
        Ok(self.any_loop((for_loop.label.as_ref(), &for_loop.body), Type::unit(), pos, head).0)
    }

    /// Such a loop is `let mut iterator = value; while let Some(pattern) = iterator.next()`.
    fn for_own_iterator(&mut self, for_loop: &syn::ExprForLoop, value: Node, next: Member, pos: Pos) -> Checked<Node> {
        let local = self.new_local("iterator", value.ty.clone(), true, value.pos);
        let receiver = self.deref_all(self.local_node(local, value.pos))?.borrow(Mutability::Mutable);
        let callee = self.member_callee(next, &[], &syn::Ident::new("next", for_loop.in_token.span))?;
        let next = self.apply(callee, Some(receiver), &Arguments::new(), Expect::Nothing, value.pos)?;
        let item = self.table.any();
        self.demand(&next.ty, &Type::of(Head::Adt(OPTION), [item.clone()]), value.pos)?;
        let head = |this: &mut Self| {
            let clauses = this.loop_clauses(&for_loop.attrs);
            let pattern = this.bind(&for_loop.pat, &item, Refutable::No);
            let test = Node::new(Type::bool(), next.pos, |this, _| {
                Ok(ExprKind::Let(Box::new(Pattern::Record(1, vec![(0, this.build(pattern)?)])), this.boxed(next)?))
            });
            (later(|this| this.build(test).map(LoopHead::While)), clauses)
        };
        let (rounds, _) = self.any_loop((for_loop.label.as_ref(), &for_loop.body), Type::unit(), pos, head);
        Ok(sequence(vec![let_local(local, value)], rounds))
    }

    fn target(&mut self, label: Option<&syn::Lifetime>, needs_loop: bool, pos: Pos) -> Checked<&mut Target> {
        let wanted = label.map(|label| name(&label.ident));
        let is_meant = |target: &&mut Target| if wanted.is_some() { target.name == wanted } else { target.is_loop };
        match self.body.targets.iter_mut().rev().find(is_meant).filter(|target| target.is_loop || !needs_loop) {
            Some(target) => Ok(target),
            None => fail("bad-jump", pos, "there is no such loop around this", "use it inside a loop, or `return`"),
        }
    }

    pub fn break_expr(&mut self, leave: &syn::ExprBreak, pos: Pos) -> Checked<Node> {
        let target = self.target(leave.label.as_ref(), false, pos)?;
        target.is_left = true;
        let (label, ty) = (target.label, target.ty.clone());
        let value = self.leaving_value(leave.expr.as_deref(), &ty, pos)?;
        Ok(Node::new(self.never(), pos, move |this, _| Ok(ExprKind::Break(label, this.build(value)?.map(Box::new)))))
    }

    pub fn continue_expr(&mut self, next: &syn::ExprContinue, pos: Pos) -> Checked<Node> {
        let label = self.target(next.label.as_ref(), true, pos)?.label;
        Ok(Node::ready(self.never(), pos, ExprKind::Continue(label)))
    }

    fn leaving_value(&mut self, value: Option<&Expr>, ty: &Type, pos: Pos) -> Checked<Option<Node>> {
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
        let payload = self.new_local("value", args[0].clone(), false, pos);
        let (success, pattern, failure) = if head == Head::Adt(OPTION) {
            (1, later(|_| Ok(Pattern::Record(0, Vec::new()))), record(returned, pos, 0, Vec::new()))
        } else {
            let error = self.new_local("error", args[1].clone(), false, pos);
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

/// The invariants and the measure.
type LoopClauses = (Vec<Later<typed::Expr>>, Option<Later<typed::Expr>>);

fn return_node(ty: Type, pos: Pos, value: Option<Node>) -> Node {
    Node::new(ty, pos, |this, _| Ok(ExprKind::Return(this.build(value)?.map(Box::new))))
}
