//! An expression whose types are not all inferred yet, with the way to build its typed tree once they are.

use super::types::Type;
use super::{Checked, Checker, REPORTED};
use crate::typed::{Expr, ExprKind};
use stipula_ir::{Mutability, Pos, Ty};

/// A part of the typed tree that is built after inference.
pub type Later<T> = Box<dyn FnOnce(&mut Checker) -> Checked<T>>;

pub fn later<T>(build: impl FnOnce(&mut Checker) -> Checked<T> + 'static) -> Later<T> {
    Box::new(build)
}

type Builder = Box<dyn FnOnce(&mut Checker, &Ty) -> Checked<ExprKind>>;

pub struct Node {
    pub ty: Type,
    pub pos: Pos,
    /// For exact arithmetic in a clause, the type that Rust would give it, which `!` and methods go by.
    pub machine: Option<Type>,
    build: Builder,
}

impl Node {
    /// `build` is given the node's final type.
    pub fn new(ty: Type, pos: Pos, build: impl FnOnce(&mut Checker, &Ty) -> Checked<ExprKind> + 'static) -> Node {
        Node { ty, pos, machine: None, build: Box::new(build) }
    }

    pub fn ready(ty: Type, pos: Pos, kind: ExprKind) -> Node {
        Node::new(ty, pos, |_, _| Ok(kind))
    }

    /// Stands for an expression with an error.
    pub fn failed(ty: Type, pos: Pos) -> Node {
        Node::new(ty, pos, |_, _| Err(REPORTED))
    }

    /// A node at the same position that has this one as its only operand.
    pub fn wrap(self, ty: Type, kind: fn(Box<Expr>) -> ExprKind) -> Node {
        Node::new(ty, self.pos, move |checker, _| Ok(kind(checker.boxed(self)?)))
    }

    pub fn borrow(self, mutability: Mutability) -> Node {
        let ty = self.ty.clone().borrowed(mutability);
        self.wrap(ty, ExprKind::Borrow)
    }

    pub fn typed(self, ty: Type) -> Node {
        Node { ty, ..self }
    }

    pub fn at(self, pos: Pos) -> Node {
        Node { pos, ..self }
    }
}

pub trait Build {
    type Built;

    fn build(self, checker: &mut Checker) -> Checked<Self::Built>;
}

impl Build for Node {
    type Built = Expr;

    fn build(self, checker: &mut Checker) -> Checked<Expr> {
        let ty = checker.concrete(&self.ty, self.pos)?;
        let expr = Expr { kind: (self.build)(checker, &ty)?, ty, pos: self.pos };
        checker.admit_expr(&expr);
        Ok(expr)
    }
}

impl<T> Build for Later<T> {
    type Built = T;

    fn build(self, checker: &mut Checker) -> Checked<T> {
        self(checker)
    }
}

impl<B: Build> Build for Option<B> {
    type Built = Option<B::Built>;

    fn build(self, checker: &mut Checker) -> Checked<Self::Built> {
        self.map(|part| part.build(checker)).transpose()
    }
}

impl<B: Build> Build for (usize, B) {
    type Built = (usize, B::Built);

    fn build(self, checker: &mut Checker) -> Checked<Self::Built> {
        Ok((self.0, self.1.build(checker)?))
    }
}

/// Goes on after a failure, so that all errors come at once.
impl<B: Build> Build for Vec<B> {
    type Built = Vec<B::Built>;

    fn build(self, checker: &mut Checker) -> Checked<Self::Built> {
        let count = self.len();
        let mut built = Vec::with_capacity(count);
        for part in self {
            let result = part.build(checker);
            built.extend(checker.recover(result));
        }
        if built.len() == count { Ok(built) } else { Err(REPORTED) }
    }
}

impl Checker<'_> {
    pub fn build<B: Build>(&mut self, part: B) -> Checked<B::Built> {
        part.build(self)
    }

    pub fn boxed<B: Build>(&mut self, part: B) -> Checked<Box<B::Built>> {
        part.build(self).map(Box::new)
    }

    /// The place behind one reference, or the node itself if it is none.
    pub fn deref_once(&mut self, node: Node) -> Node {
        match self.table.pointee(&node.ty) {
            Some((_, pointee)) => node.wrap(pointee, ExprKind::Deref),
            None => node,
        }
    }

    /// The place behind all references, whose type must be known.
    pub fn deref_all(&mut self, mut node: Node) -> Checked<Node> {
        loop {
            self.need_type(&node.ty, node.pos)?;
            if self.table.pointee(&node.ty).is_none() {
                return Ok(node);
            }
            node = self.deref_once(node);
        }
    }
}

pub fn borrowed(expr: Expr, mutability: Mutability) -> Expr {
    Expr { ty: expr.ty.clone().borrowed(mutability), pos: expr.pos, kind: ExprKind::Borrow(Box::new(expr)) }
}

/// The place behind all references.
pub fn peeled(expr: Expr) -> Expr {
    match expr.ty.pointee().cloned() {
        Some(ty) => peeled(Expr { ty, pos: expr.pos, kind: ExprKind::Deref(Box::new(expr)) }),
        None => expr,
    }
}
