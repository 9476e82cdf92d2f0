//! What a `for` loop, or `all` and `any` in a clause, runs over. An iterator is never a value.

use super::body::Role;
use super::expr::Expect;
use super::members::Member;
use super::node::{Build, Later, Node, later};
use super::types::{Head, Type};
use super::{Checked, Checker, REPORTED, fail};
use crate::syntax::{bare, last_name, name};
use crate::typed::{ExprKind, Iter, IterKind, LocalId};
use stipula_ir::{IntTy, Mutability, Pos};
use syn::{Expr, Pat};

const SOURCES: [&str; 9] =
    ["iter", "iter_mut", "into_iter", "bytes", "chunks", "chunks_mut", "chunks_exact", "chunks_exact_mut", "windows"];
const ADAPTERS: [&str; 8] = ["copied", "cloned", "enumerate", "rev", "zip", "take", "skip", "step_by"];

pub fn is_iterator_method(name: &str) -> bool {
    SOURCES.contains(&name) || ADAPTERS.contains(&name)
}

pub struct IterNode {
    pub item: Type,
    pub counter: Counter,
    pos: Pos,
    kind: Later<IterKind>,
}

/// Which part of an item a loop's clauses can name.
#[derive(Clone, Copy, PartialEq)]
pub enum Counter {
    Nothing,
    Whole,
    /// The index of `enumerate`.
    First,
}

impl Build for IterNode {
    type Built = Iter;

    fn build(self, checker: &mut Checker) -> Checked<Iter> {
        Ok(Iter { kind: checker.build(self.kind)?, pos: self.pos })
    }
}

pub fn iter_node(item: Type, pos: Pos, kind: impl FnOnce(&mut Checker) -> Checked<IterKind> + 'static) -> IterNode {
    IterNode { item, counter: Counter::Nothing, pos, kind: later(kind) }
}

/// A method named like an iterator's may be the unit's own, so which it is shows only from the receiver's type.
pub enum Operand {
    Iter(IterNode),
    Value(Node),
}

impl Checker<'_> {
    pub fn iterator(&mut self, expr: &Expr) -> IterNode {
        let operand = self.operand(expr);
        self.iterate(operand)
    }

    pub fn iterate(&mut self, operand: Checked<Operand>) -> IterNode {
        let result = operand.and_then(|operand| match operand {
            Operand::Iter(iter) => Ok(iter),
            Operand::Value(node) => self.over_value(node),
        });
        self.recover(result).unwrap_or_else(|| IterNode {
            counter: Counter::Whole,
            ..iter_node(self.table.any(), Pos::default(), |_| Err(REPORTED))
        })
    }

    pub fn operand(&mut self, expr: &Expr) -> Checked<Operand> {
        let pos = self.pos(expr);
        match bare(expr) {
            _ if let Some(chunks) = self.over_named_chunks(expr, pos) => Ok(Operand::Iter(chunks)),
            Expr::MethodCall(call) if let Some(rest) = self.remainder(call, pos) => Ok(Operand::Value(rest)),
            Expr::Range(range) => self.over_range(range, pos).map(Operand::Iter),
            Expr::MethodCall(call) => match self.operand(&call.receiver)? {
                Operand::Iter(inner) => self.adapter(inner, call, pos).map(Operand::Iter),
                Operand::Value(receiver) => self.source(receiver, call, pos),
            },
            _ => Ok(Operand::Value(self.infer(expr))),
        }
    }

    /// The `next` of a type for which the unit implements `Iterator`.
    pub fn own_next(&mut self, ty: &Type) -> Option<Member> {
        let ty = self.table.peeled(ty);
        let Some(Head::Adt(_)) = self.table.head(&ty) else { return None };
        self.members(&ty, "next").into_iter().find(|member| {
            let Member::Inherent(id, ..) = member else { return false };
            self.items.impls[id.0].node.trait_.as_ref().is_some_and(|(path, _)| last_name(path) == "Iterator")
        })
    }

    fn over_range(&mut self, range: &syn::ExprRange, pos: Pos) -> Checked<IterNode> {
        let mut item = if self.body.clause.is_some() { Type::plain(Head::Exact) } else { self.table.any() };
        let starts_at_literal = matches!(range.start.as_deref().map(bare), Some(Expr::Lit(_)));
        let range = self.range(range, &item);
        let Some(low) = &range.low else { return not_iterable(pos, "a range with no start") };
        // In a clause the values have the type of the upper end, if they all fit it.
        if let Some(high) = range.high.as_ref().filter(|_| self.body.clause.is_some())
            && (self.table.head(&low.ty) == self.table.head(&high.ty) || starts_at_literal)
        {
            item = high.ty.clone();
        }
        let iter = iter_node(item.clone(), pos, move |this| match this.table.is_integer(&item) {
            true => this.build(range).map(IterKind::Range),
            false => not_iterable(pos, &format!("a range of `{}`", this.show(&item))),
        });
        Ok(IterNode { counter: Counter::Whole, ..iter })
    }

    fn over_value(&mut self, node: Node) -> Checked<IterNode> {
        self.need_type(&node.ty, node.pos)?;
        let (pos, pointee) = (node.pos, self.table.pointee(&node.ty));
        let sequence = pointee.as_ref().map_or(&node.ty, |(_, pointee)| pointee);
        self.need_type(sequence, pos)?;
        match (self.table.element(sequence), pointee.as_ref()) {
            (Some(element), Some((kind, _))) => {
                Ok(iter_node(element.borrowed(*kind), pos, |this| this.build(node).map(IterKind::Elements)))
            }
            (Some(element), None) if !self.table.is_unsized(&node.ty) => {
                Ok(iter_node(element, pos, |this| this.build(node).map(IterKind::Owned)))
            }
            _ => not_iterable(pos, &format!("a `{}`", self.show(&node.ty))),
        }
    }

    fn source(&mut self, receiver: Node, call: &syn::ExprMethodCall, pos: Pos) -> Checked<Operand> {
        let method = name(&call.method);
        self.need_type(&receiver.ty, receiver.pos)?;
        let sequence = self.table.peeled(&receiver.ty);
        let element = match self.table.head(&sequence) {
            Some(Head::Str) => (method == "bytes").then(|| Type::int(IntTy::U8)),
            _ => self.table.element(&sequence).filter(|_| SOURCES.contains(&method.as_str()) && method != "bytes"),
        };
        let Some(element) = element else {
            return self.method_on(receiver, call, Expect::Nothing, pos).map(Operand::Value);
        };
        let is_sized = method.starts_with("chunks") || method == "windows";
        self.need_arguments(&call.args, usize::from(is_sized), pos)?;
        if method == "into_iter" && !self.table.is_unsized(&receiver.ty) {
            return self.over_value(receiver).map(Operand::Iter);
        }
        let kind = if method.ends_with("_mut") { Mutability::Mutable } else { Mutability::Shared };
        let place = self.deref_all(receiver)?;
        if !is_sized {
            let reference = place.borrow(kind);
            let elements =
                iter_node(element.clone().borrowed(kind), pos, |this| this.build(reference).map(IterKind::Elements));
            let copied = |elements| iter_node(element, pos, |this| this.boxed(elements).map(IterKind::Copied));
            return Ok(Operand::Iter(if method == "bytes" { copied(elements) } else { elements }));
        }
        let (slice, size) = (self.as_slice(place, kind), self.expr_as(&call.args[0], &self.usize()));
        Ok(Operand::Iter(iter_node(slice.ty.clone(), pos, move |this| {
            let (slice, size) = (this.build(slice)?, this.build(size)?);
            Ok(if method == "windows" {
                IterKind::Windows { slice, size }
            } else {
                IterKind::Chunks { slice, size, exact: method.contains("exact") }
            })
        })))
    }

    fn adapter(&mut self, inner: IterNode, call: &syn::ExprMethodCall, pos: Pos) -> Checked<IterNode> {
        let method = name(&call.method);
        if let Some(closure) = call.args.iter().find(|arg| matches!(bare(arg), Expr::Closure(_))) {
            self.infer(closure);
            return Err(REPORTED);
        } else if !ADAPTERS.contains(&method.as_str()) && method != "into_iter" {
            let help = format!("do it in the loop's body; a `for` can use `{}`", ADAPTERS.join("`, `"));
            return fail(
                "unknown-method",
                self.pos(&call.method),
                format!("an iterator has no `{method}` that a unit can use"),
                help,
            );
        }
        self.need_arguments(
            &call.args,
            usize::from(matches!(method.as_str(), "zip" | "take" | "skip" | "step_by")),
            pos,
        )?;
        let (item, counter) = (inner.item.clone(), inner.counter);
        let counted = |this: &mut Self, inner: IterNode, kind: fn(Box<Iter>, crate::typed::Expr) -> IterKind| {
            let count = this.expr_as(&call.args[0], &this.usize());
            IterNode {
                counter,
                ..iter_node(inner.item.clone(), pos, move |this| Ok(kind(this.boxed(inner)?, this.build(count)?)))
            }
        };
        Ok(match method.as_str() {
            "rev" => IterNode { counter, ..iter_node(item, pos, |this| this.boxed(inner).map(IterKind::Rev)) },
            "take" => counted(self, inner, IterKind::Take),
            "skip" => counted(self, inner, IterKind::Skip),
            "step_by" => counted(self, inner, IterKind::StepBy),
            "enumerate" => {
                let pair = Type::of(Head::Tuple, [self.usize(), item]);
                IterNode {
                    counter: Counter::First,
                    ..iter_node(pair, pos, |this| this.boxed(inner).map(IterKind::Enumerate))
                }
            }
            "zip" => {
                let other = self.iterator(&call.args[0]);
                let pair = Type::of(Head::Tuple, [item, other.item.clone()]);
                iter_node(pair, pos, |this| Ok(IterKind::Zip(this.boxed(inner)?, this.boxed(other)?)))
            }
            "into_iter" => inner,
            _ => {
                let element = self.table.any();
                self.demand(&item, &element.clone().borrowed(Mutability::Shared), pos)?;
                iter_node(element.clone(), pos, move |this| {
                    if method == "cloned" {
                        this.need_plain_copy(&element, pos)?;
                    }
                    this.boxed(inner).map(IterKind::Copied)
                })
            }
        })
    }

    pub fn need_plain_copy(&mut self, ty: &Type, pos: Pos) -> Checked<()> {
        let concrete = self.concrete(ty, pos)?;
        if self.program.unit.owns_heap(&concrete) {
            return fail(
                "unsupported-library",
                pos,
                "`cloned` cannot copy a `Vec` in a unit",
                "call `.clone()` on the element",
            );
        }
        self.need_structural(ty, "Clone", pos)
    }

    /// Gives the locals of a `for` pattern, from `first` on, the roles that they have in the loop's clauses.
    pub fn name_counter(&mut self, pat: &Pat, first: usize, counter: Counter) {
        let counts = match (counter, pat) {
            (Counter::Whole, Pat::Ident(_)) => true,
            (Counter::First, Pat::Tuple(pair)) => matches!(pair.elems.first(), Some(Pat::Ident(_))),
            _ => false,
        };
        for index in first..self.body.locals.len() {
            self.bring_into_scope(LocalId(index), if counts && index == first { Role::Counter } else { Role::Element });
        }
    }

    /// `iter.all(|pattern| body)` or `any`, in a clause.
    pub fn every(&mut self, call: &syn::ExprMethodCall, pos: Pos) -> Checked<Option<Node>> {
        let all = call.method == "all";
        let closure = match call.args.first().map(bare) {
            Some(Expr::Closure(closure)) if self.body.clause.is_some() && (all || call.method == "any") => closure,
            _ => return Ok(None),
        };
        self.need_arguments(&call.args, 1, pos)?;
        let (Some(pat), 1) = (closure.inputs.first(), closure.inputs.len()) else {
            return fail(
                "bad-quantifier",
                pos,
                "this closure takes one parameter",
                "for several variables, nest them, or use `forall`",
            );
        };
        let iter = self.iterator(&call.receiver);
        let (pattern, body) = self.scoped(|this| {
            let first = this.body.locals.len();
            let pat = if let (Pat::Type(typed), Counter::Whole) = (pat, iter.counter) { &typed.pat } else { pat };
            let pattern = this.bind(pat, &iter.item, super::patterns::Refutable::No);
            (first..this.body.locals.len()).for_each(|index| this.bring_into_scope(LocalId(index), Role::Quantified));
            (pattern, this.expr_as(&closure.body, &Type::bool()))
        });
        let item = iter.item.clone();
        Ok(Some(Node::new(Type::bool(), pos, move |this, _| {
            let (iter, pattern, body) = (this.boxed(iter)?, this.boxed(pattern)?, this.boxed(body)?);
            let item = this.concrete(&item, pos)?;
            this.need_exhaustive(&item, iter.pos, [&*pattern].into_iter())?;
            Ok(ExprKind::Every { all, iter, pattern, body })
        })))
    }
}

fn not_iterable<T>(pos: Pos, what: &str) -> Checked<T> {
    let help = "loop over a range of integers, or the `.iter()` of a slice; otherwise use `while let`";
    fail("not-iterable", pos, format!("a unit cannot iterate over {what}"), help)
}
