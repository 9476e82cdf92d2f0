//! Loops, with their clauses, `break` and `continue`.

use super::body::Target;
use super::calls::Arguments;
use super::clauses::Clause;
use super::control::{let_local, sequence};
use super::expr::Expect;
use super::iterators::Operand;
use super::members::Member;
use super::node::{Later, Node, later};
use super::patterns::Refutable;
use super::types::{Head, Kind, Type};
use super::{Checked, Checker, fail};
use crate::items::standard::OPTION;
use crate::syntax::{hygiene, name};
use crate::typed::{self, ExprKind, LoopHead, Pattern};
use stipula_ir::{Label, Mutability, Pos};

/// The invariants and the measure.
type LoopClauses = (Vec<Later<typed::Expr>>, Option<Later<typed::Expr>>);

impl Checker<'_> {
    pub fn in_target<T>(
        &mut self,
        written: Option<&syn::Label>,
        is_loop: bool,
        ty: &Type,
        check: impl FnOnce(&mut Self, Label) -> T,
    ) -> (T, Target) {
        let (label, ident) = (Label(self.body.label_count), written.map(|label| &label.name.ident));
        self.body.label_count += 1;
        let (name, hygiene) = (ident.map(name), ident.and_then(hygiene));
        self.body.targets.push(Target { label, name, hygiene, is_loop, ty: ty.clone(), is_left: false });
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
        let targets = &mut self.body.targets;
        let is_named = |target: &Target| if wanted.is_some() { target.name == wanted } else { target.is_loop };
        let is_meant =
            |target: &Target| is_named(target) && label.is_none_or(|label| hygiene(&label.ident) == target.hygiene);
        let index = targets.iter().rposition(is_meant).or_else(|| targets.iter().rposition(is_named));
        match index.map(|index| &mut targets[index]).filter(|target| target.is_loop || !needs_loop) {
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
}
