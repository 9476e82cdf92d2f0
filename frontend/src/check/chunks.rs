//! The one iterator that can have a name: `let mut chunks = a.chunks_exact(n)`, for the sake of its `remainder()`.
//!
//! It is kept as its slice and its size. It has no position, so one `for` alone may run over it.

use super::body::Role;
use super::control::{let_local, statement};
use super::expr::Expect;
use super::iterators::{IterNode, iter_node};
use super::node::{Later, Node};
use super::types::Type;
use super::{Checked, Checker, fail};
use crate::syntax::{bare, lone_ident, name};
use crate::typed::{self, ExprKind, IterKind, LocalId, Stmt};
use stipula_ir::{self as ir, BinaryOp, CompareOp, Mutability, Pos, Ty};
use syn::Expr;

#[derive(Clone, Copy)]
pub struct NamedChunks {
    slice: LocalId,
    size: LocalId,
    /// How many loops are around its `let`; `None` once a `for` has taken it.
    depth: Option<usize>,
}

/// The name and the call, if a `let` may declare such an iterator.
pub fn declared(local: &syn::Local) -> Option<(&syn::Ident, &syn::ExprMethodCall)> {
    let (syn::Pat::Ident(pat), Expr::MethodCall(call)) = (&local.pat, bare(&local.init.as_ref()?.expr)) else {
        return None;
    };
    let is_exact = call.method == "chunks_exact" || call.method == "chunks_exact_mut";
    (is_exact && call.args.len() == 1 && pat.by_ref.is_none() && pat.subpat.is_none()).then_some((&pat.ident, call))
}

pub fn misused<T>(name: &syn::Ident, pos: Pos) -> Checked<T> {
    let help = "run one `for` over it, outside any other loop, and take its `remainder()`";
    fail("unsupported-iterator", pos, format!("the iterator `{name}` cannot be used this way in a unit"), help)
}

impl Checker<'_> {
    pub fn let_chunks(&mut self, ident: &syn::Ident, call: &syn::ExprMethodCall) -> Checked<Vec<Later<Stmt>>> {
        let (name, pos) = (name(ident), self.pos(&*call.receiver).to(self.pos(&call.paren_token.span.close())));
        let receiver = self.infer(&call.receiver);
        let sequence = self.table.peeled(&receiver.ty);
        if self.table.element(&sequence).is_none() {
            let value = self.method_on(receiver, call, Expect::Nothing, pos);
            let value = self.recover_node(value, pos);
            let local = self.named_local(ident, value.ty.clone(), true);
            self.bring_into_scope(local, Role::Plain);
            return Ok(vec![let_local(local, value)]);
        }
        let kind = if call.method == "chunks_exact" { Mutability::Shared } else { Mutability::Mutable };
        let place = self.deref_all(receiver)?;
        let (whole, count) = (self.as_slice(place, kind), self.expr_as(&call.args[0], &self.usize()));
        let slice = self.named_local(ident, whole.ty.clone(), false);
        let size = self.new_local(&format!("{name}_size"), self.usize(), false, count.pos);
        self.bring_into_scope(slice, Role::Chunks);
        self.body.chunks.push(NamedChunks { slice, size, depth: Some(self.loop_depth()) });
        let read = self.local_node(size, pos);
        let check = Node::new(Type::unit(), pos, move |this, _| {
            let size = this.boxed(read)?;
            let zero =
                typed::Expr { kind: ExprKind::Literal(ir::Expr::int(0, size.ty.clone())), ty: size.ty.clone(), pos };
            let condition =
                typed::Expr { kind: ExprKind::Compare(CompareOp::Ne, size, Box::new(zero)), ty: Ty::Bool, pos };
            Ok(ExprKind::Assert(Box::new(condition), Some("the size of a chunk is 0".to_owned())))
        });
        Ok(vec![let_local(slice, whole), let_local(size, count), statement(check)])
    }

    fn loop_depth(&self) -> usize {
        self.body.targets.iter().filter(|target| target.is_loop).count()
    }

    fn named_chunks(&mut self, expr: &Expr) -> Option<&mut NamedChunks> {
        let (local, _) = self.find_local(lone_ident(expr)?).filter(|_| self.body.clause.is_none())?;
        self.body.chunks.iter_mut().find(|chunks| chunks.slice == local)
    }

    /// `chunks`, `&mut chunks` or `chunks.by_ref()`, the first time.
    pub fn over_named_chunks(&mut self, expr: &Expr, pos: Pos) -> Option<IterNode> {
        let named = match bare(expr) {
            Expr::Reference(reference) => &reference.expr,
            Expr::MethodCall(call) if call.method == "by_ref" => &call.receiver,
            named => named,
        };
        let depth = self.loop_depth();
        let chunks = self.named_chunks(named)?;
        chunks.depth.take_if(|own| *own == depth)?;
        let [slice, size] = [chunks.slice, chunks.size].map(|local| self.local_node(local, pos));
        Some(iter_node(slice.ty.clone(), pos, |this| {
            Ok(IterKind::Chunks { slice: this.build(slice)?, size: this.build(size)?, exact: true })
        }))
    }

    /// `chunks.remainder()` is `&slice[slice.len() - slice.len() % size..]`.
    pub fn remainder(&mut self, call: &syn::ExprMethodCall, pos: Pos) -> Option<Node> {
        let chunks = *self
            .named_chunks(&call.receiver)
            .filter(|_| call.method == "remainder" || call.method == "into_remainder")?;
        let [slice, size] = [chunks.slice, chunks.size].map(|local| self.local_node(local, pos));
        let len = *crate::library::lookup(crate::library::Owner::Slice, "len").first()?;
        Some(Node::new(slice.ty.clone(), pos, move |this, _| {
            let (whole, size) = (super::node::peeled(this.build(slice)?), this.boxed(size)?);
            let number = |kind| Box::new(typed::Expr { kind, ty: size.ty.clone(), pos });
            let len = number(ExprKind::Library(len, vec![super::node::borrowed(whole.clone(), Mutability::Shared)]));
            let left_over = number(ExprKind::Binary(BinaryOp::Rem, len.clone(), size.clone()));
            let range = typed::Range {
                low: Some(*number(ExprKind::Binary(BinaryOp::Sub, len, left_over))),
                high: None,
                inclusive: false,
            };
            let rest =
                typed::Expr { ty: whole.ty.clone(), kind: ExprKind::Slice(Box::new(whole), Box::new(range)), pos };
            Ok(ExprKind::Borrow(Box::new(rest)))
        }))
    }
}
