//! The values of a clause that are no scalars. None is ever built or copied in Rust, which could need the user's code:
//! each is a place, or is known by its parts. A reference is what it points to.

use super::Written;
use super::printer::{Printer, Then};
use crate::text::list;
use std::rc::Rc;
use stipula_frontend::names::{Namespace, Res};
use stipula_ir::*;

#[derive(Clone)]
pub(super) enum Shape {
    /// A name or a literal.
    Scalar(String),
    Place(String),
    /// A place as it was before the body.
    Old(String),
    /// A slice, whatever kind of sequence it stands for.
    Slice(String),
    Record(usize, Vec<Shape>),
    Array(Vec<Shape>),
    Repeat(Rc<Shape>),
    /// Of a sequence of that type: its start and its length.
    Window(Rc<(Shape, Ty, String, String)>),
    /// The number of a loop's round.
    Counter,
}

/// What the variables of one function stand for.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub function: &'a Function,
    last: Option<Rc<(VarId, Shape, Scope<'a>)>>,
}

impl<'a> Scope<'a> {
    pub fn of(function: &'a Function) -> Scope<'a> {
        Scope { function, last: None }
    }

    pub fn with(&self, var: VarId, shape: Shape) -> Scope<'a> {
        Scope { function: self.function, last: Some(Rc::new((var, shape, self.clone()))) }
    }

    fn get(&self, var: VarId) -> Option<&Shape> {
        std::iter::successors(self.last.as_deref(), |(.., outer)| outer.last.as_deref())
            .find(|(own, ..)| *own == var)
            .map(|(_, shape, _)| shape)
    }
}

pub(super) fn peeled(ty: &Ty) -> &Ty {
    ty.pointee().map_or(ty, peeled)
}

impl<'a, 'w> Printer<'a, 'w> {
    /// Evaluates an expression of any type. `then` is written once for each form that its value may have.
    pub fn shape(&mut self, expr: &Expr, scope: &Scope<'a>, then: Then<'_, 'a, 'w>) -> Written<String> {
        self.step()?;
        match &expr.kind {
            ExprKind::Var(var) => then(self, scope.get(*var).ok_or("this variable")?.clone()),
            ExprKind::Old(var) => {
                let name =
                    scope.function.params.iter().position(|param| param == var).map(|at| self.arguments[at].clone());
                let shape = self.followed(Shape::Old(name.ok_or("this `old`")?), &expr.ty);
                then(self, shape)
            }
            ExprKind::Const(id) => self.named_constant(*id).and_then(|shape| then(self, shape)),
            ExprKind::Bytes(bytes) => then(self, Shape::Slice(format!("b\"{}\".as_slice()", bytes.escape_ascii()))),
            ExprKind::Deref(inner) | ExprKind::Borrow(inner) => self.shape(inner, scope, then),
            ExprKind::Field { base, variant, field } => {
                self.shape(base, scope, &|this, shape| this.field((&shape, &base.ty), *variant, *field, then))
            }
            ExprKind::Index(base, at) => self.shape(base, scope, &|this, shape| {
                let (at, name) = (this.typed(at, &Ty::Int(this.unit.usize()), scope)?, this.fresh());
                Ok(format!(
                    "({{ let {name} = {at}; {} }})",
                    this.element((&shape, &base.ty), &name, &|this, element, _| then(this, element))?
                ))
            }),
            ExprKind::Window { base, start, len } => self.shape(base, scope, &|this, shape| {
                let (ty, [first, count]) = (Ty::Int(this.unit.usize()), [this.fresh(), this.fresh()]);
                let bounds = format!(
                    "let ({first}, {count}) = ({}, {});",
                    this.typed(start, &ty, scope)?,
                    this.typed(len, &ty, scope)?
                );
                Ok(format!(
                    "({{ {bounds} {} }})",
                    then(this, Shape::Window(Rc::new((shape, base.ty.clone(), first, count))))?
                ))
            }),
            ExprKind::Record(variant, fields) => {
                self.all(fields, &self.unit.fields(&expr.ty, *variant), Vec::new(), scope, &|this, parts| {
                    then(this, Shape::Record(*variant, parts))
                })
            }
            ExprKind::Array(elements) => self.all(
                elements,
                &vec![expr.ty.element().ok_or("this array")?; elements.len()],
                Vec::new(),
                scope,
                &|this, parts| then(this, Shape::Array(parts)),
            ),
            ExprKind::Repeat(value) => self.shape(value, scope, &|this, shape| then(this, Shape::Repeat(shape.into()))),
            ExprKind::Guard(test, value) => Ok(format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.scalar(test, scope)?,
                self.shape(value, scope, then)?,
                self.undefined
            )),
            ExprKind::Let(var, value, rest) => self.all(
                std::slice::from_ref(value),
                &[&scope.function.vars[var.0].ty],
                Vec::new(),
                scope,
                &|this, mut bound| this.shape(rest, &scope.with(*var, bound.remove(0)), then),
            ),
            ExprKind::SpecCall(id, args) => {
                let function = &self.unit.functions[id.0];
                let types: Vec<&Ty> = function.params.iter().map(|var| &function.vars[var.0].ty).collect();
                self.all(args, &types, Vec::new(), scope, &|this, args| this.spec_call(*id, args, then))
            }
            ExprKind::If(test, first, second) if !expr.ty.is_scalar() => Ok(format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.scalar(test, scope)?,
                self.shape(first, scope, then)?,
                self.shape(second, scope, then)?
            )),
            ExprKind::FnPtr(_) | ExprKind::Defined(_) => Err("a pointer to a function"),
            _ => self.scalar(expr, scope).and_then(|value| self.bound(&value, then)),
        }
    }

    /// Evaluates the expressions after those that are `done`, each for a place of its type.
    fn all(
        &mut self,
        exprs: &[Expr],
        types: &[&Ty],
        done: Vec<Shape>,
        scope: &Scope<'a>,
        then: &dyn Fn(&mut Self, Vec<Shape>) -> Written<String>,
    ) -> Written<String> {
        let Some((expr, ty)) = exprs.get(done.len()).zip(types.get(done.len())) else { return then(self, done) };
        let rest = |this: &mut Self, shape: Shape| this.all(exprs, types, [&done[..], &[shape]].concat(), scope, then);
        if ty.is_scalar() {
            self.typed(expr, ty, scope).and_then(|value| self.bound(&value, &rest))
        } else {
            self.shape(expr, scope, &rest)
        }
    }

    /// What a place of this type comes to, past its references. What is behind a shared one stays as it is.
    pub fn followed(&mut self, shape: Shape, ty: &Ty) -> Shape {
        let next = match (shape, ty) {
            (Shape::Old(place), Ty::Ref(Mutability::Shared, _)) => {
                Shape::Place(format!("(*{})", self.snapshot(format!("&*{place}"))))
            }
            (Shape::Old(place), Ty::Ref(..)) => Shape::Old(format!("(*{place})")),
            (Shape::Place(place), Ty::Ref(..)) => Shape::Place(format!("(*{place})")),
            (shape, _) => return shape,
        };
        self.followed(next, ty.pointee().unwrap_or(ty))
    }

    fn named_constant(&mut self, id: ConstId) -> Written<Shape> {
        let (constant, name) = (&self.unit.consts[id.0], self.unit.constant_name(id));
        let first = stipula_syntax::intern(name.split("::").next().unwrap_or_default());
        let is_parameter = |namespace: Namespace| {
            matches!(
                self.program.world.in_scope(self.def.inner, first, namespace),
                Some(Res::Param(..) | Res::SelfType(_))
            )
        };
        match constant.value {
            Value::Missing if is_parameter(Namespace::Value) || is_parameter(Namespace::Type) => {
                Ok(self.followed(Shape::Place(name), &constant.ty))
            }
            _ => self.constant(&constant.value, &constant.ty),
        }
    }

    fn constant(&mut self, value: &Value, ty: &Ty) -> Written<Shape> {
        let ty = peeled(ty);
        Ok(match (value, ty.element()) {
            (Value::Bool(value), _) => Shape::Scalar(value.to_string()),
            (Value::Int(value), _) => Shape::Scalar(self.integer(value, ty)?),
            (Value::Float(value), _) => Shape::Scalar(self.float(*value, ty)),
            (Value::Ref(pointee), _) => self.constant(pointee, ty)?,
            (Value::Record(variant, fields), _) => Shape::Record(
                *variant,
                fields
                    .iter()
                    .zip(self.unit.fields(ty, *variant))
                    .map(|(field, ty)| self.constant(field, ty))
                    .collect::<Written<_>>()?,
            ),
            (Value::Seq(elements), Some(own)) if own.is_scalar() => {
                let each = elements
                    .iter()
                    .map(|element| self.constant(element, own).and_then(|shape| self.read(&shape, own)))
                    .collect::<Written<Vec<_>>>()?;
                Shape::Slice(format!("(const {{ &[{}] as &[{}] }})", list(each), self.type_name(own)))
            }
            (Value::Seq(elements), Some(own)) => {
                Shape::Array(elements.iter().map(|element| self.constant(element, own)).collect::<Written<_>>()?)
            }
            _ => return Err("this constant"),
        })
    }
}
