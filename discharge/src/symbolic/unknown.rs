//! Values made from a type or a constant: unknown ones, placeholders, and the contents of tables.

use super::shape::{Length, Role, Shape};
use super::value::{Kind, Val};
use super::{Executor, Origin};
use crate::collections::Sorting;
use crate::logic::{Node, Sort, Term};
use crate::theory::float_range;
use std::rc::Rc;
use stipula_ir::{BigInt, ConstId, FnId, Mutability, Ty, Value};

/// Identifies a function of the logic whose meaning the prover does not know, or knows only through lemmas.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Meaning {
    /// An operation on a type. The text tells it from the others.
    Operation(String, Ty),
    /// One leaf of a spec function's result.
    Spec(FnId, usize),
    SpecDefined(FnId),
    /// One leaf of a folded value of a type.
    Part(Ty, usize),
}

impl Executor<'_> {
    pub(super) fn shape(&mut self, ty: &Ty) -> Rc<Shape> {
        let unit = self.unit;
        self.shapes.get_or_insert_with(ty.clone(), |_| Rc::new(Shape::of(unit, ty))).clone()
    }

    /// A new unknown term. Under a quantifier it may differ for each value of the bound variables.
    pub(super) fn unknown_term(&mut self, name: &str, sort: Sort, range: Option<(BigInt, BigInt)>) -> Term {
        let symbol = self.terms.symbol(name, &vec![Sort::Int; self.binders.len()], sort, range);
        let term = self.terms.make(Node::Apply(symbol, self.binders.clone()));
        self.unknowns += 1;
        self.run.origins.extend(self.origin.map(|origin| (term, origin)));
        term
    }

    pub(super) fn uninterpreted(
        &mut self,
        (meaning, name): (Meaning, &str),
        args: Vec<Term>,
        sort: Sort,
        range: Option<(BigInt, BigInt)>,
    ) -> Term {
        let args: Vec<Term> = args.into_iter().map(|arg| self.numeric(arg)).collect();
        let params: Vec<Sort> = args.iter().map(|arg| self.terms.sort(*arg)).collect();
        let terms = &mut self.terms;
        let symbol =
            self.meanings.get_or_insert_with((meaning, params), |key| terms.function(name, &key.1, sort, range));
        terms.make(Node::Apply(*symbol, args))
    }

    /// Any value of a type.
    pub(super) fn unknown(&mut self, ty: &Ty, name: &str) -> Val {
        let shape = self.shape(ty);
        self.unknown_part(&shape, name, 0)
    }

    pub(super) fn unknown_part(&mut self, shape: &Shape, name: &str, depth: u8) -> Val {
        self.build(shape, name, depth, &mut |this, leaf, name, depth| match &leaf.role {
            Role::Offset => Val::Int(this.lifted_int(0, depth)),
            Role::Borrow(pointee) if depth == 0 && this.binders.is_empty() => this.borrow_of_new_cell(pointee, name),
            _ => this.unknown_leaf(leaf, name, depth),
        })
    }

    pub(super) fn unknown_leaf(&mut self, leaf: &Shape, name: &str, depth: u8) -> Val {
        self.leaf(leaf, depth, |this, sort, range| {
            let term = this.unknown_term(name, sort, range);
            this.terms.sizes.extend(leaf.is_size.then_some((term, this.unit.pointer_bits)));
            term
        })
    }

    /// A leaf whose term, unless its type fixes it, is made from its sort and range.
    pub(super) fn leaf(
        &mut self,
        leaf: &Shape,
        depth: u8,
        make: impl FnOnce(&mut Self, Sort, Option<(BigInt, BigInt)>) -> Term,
    ) -> Val {
        let sort = if depth == 0 { Sort::Int } else { Sort::Array(depth) };
        let up_to = |greatest: BigInt| Some((BigInt::ZERO, greatest));
        Val::Int(match &leaf.role {
            Role::Bool => return Val::Bool(make(self, if depth == 0 { Sort::Bool } else { sort }, up_to(1.into()))),
            Role::Borrow(_) | Role::Parts(_) => return Val::of(Kind::Somewhere, []),
            Role::Fixed(len) => {
                let len = self.fixed_length(*len);
                self.lifted(len, depth)
            }
            Role::Number(range) => make(self, sort, range.clone()),
            Role::Tag(count) => make(self, sort, up_to((count - 1).into())),
            Role::Offset => make(self, sort, up_to(self.unit.usize().max_value())),
            Role::Opaque => make(self, sort, None),
            Role::Float(ty) => make(self, sort, Some(float_range(*ty))),
        })
    }

    /// A value of a shape, from its leaves with their names and array depths.
    pub(super) fn build(
        &mut self,
        shape: &Shape,
        name: &str,
        depth: u8,
        leaf: &mut dyn FnMut(&mut Self, &Shape, &str, u8) -> Val,
    ) -> Val {
        let Role::Parts(kind) = &shape.role else { return leaf(self, shape, name, depth) };
        let parts = shape.parts.iter().enumerate().map(|(index, part)| {
            self.build(part, &format!("{name}{}", part.suffix), depth + shape.added_depth(index), leaf)
        });
        Val::of(kind.clone(), parts)
    }

    /// A value for a place that is not read before it is written.
    pub(super) fn placeholder(&mut self, shape: &Shape) -> Val {
        self.build(shape, "", 0, &mut |this, leaf, _, depth| match leaf.role {
            Role::Borrow(_) if depth == 0 => Val::of(Kind::Nowhere, []),
            _ => this.leaf(leaf, depth, |this, sort, _| match sort {
                Sort::Bool => this.terms.bool(false),
                _ => this.lifted_int(0, depth),
            }),
        })
    }

    pub(super) fn fixed_length(&mut self, len: Length) -> Term {
        match len {
            Length::Known(len) => self.terms.int(len),
            Length::Unknown(id) => self.constant(id).term(),
        }
    }

    /// The length of each value of a type, if that is an array.
    pub(super) fn array_length(&mut self, ty: &Ty) -> Option<Term> {
        match *ty {
            Ty::Array(_, len) => Some(self.fixed_length(Length::Known(len))),
            Ty::GenericArray(_, len) => Some(self.fixed_length(Length::Unknown(len))),
            _ => None,
        }
    }

    /// A value of a type exists, so the arrays that it surely has fit in memory.
    pub(super) fn assume_size_if_generic(&mut self, ty: &Ty) {
        if self.unit.reaches(ty, &|part| matches!(part, Ty::GenericArray(..))) {
            self.assume_size(ty);
        }
    }

    fn assume_size(&mut self, ty: &Ty) {
        match ty {
            Ty::GenericArray(element, len) => {
                let (len, limit) = (self.constant(*len).term(), self.terms.int(self.unit.max_len(element)));
                let fits = self.terms.le(len, limit);
                self.assume(fits);
            }
            Ty::Ref(_, pointee) => self.assume_size(pointee),
            Ty::Adt(id) if self.unit.adts[id.0].tag.is_some() => {}
            _ => {
                let fields = self.unit.fields(ty, 0).into_iter().filter(|field| !self.unit.leads_back(ty, field));
                fields.cloned().collect::<Vec<_>>().iter().for_each(|field| self.assume_size(field));
            }
        }
    }

    pub(super) fn lifted_int(&mut self, value: u64, depth: u8) -> Term {
        let value = self.terms.int(value);
        self.lifted(value, depth)
    }

    fn lifted(&mut self, value: Term, depth: u8) -> Term {
        (0..depth).fold(value, |inner, _| self.terms.make(Node::Everywhere(inner)))
    }

    /// A tuple, a struct, a cell, or one variant of an enum.
    pub(super) fn record(&mut self, ty: &Ty, variant: usize, fields: Vec<Val>) -> Val {
        let shape = self.shape(ty);
        match shape.role {
            Role::Parts(Kind::Enum) => {}
            Role::Parts(_) => return self.fold_fields(&shape, fields),
            _ => return self.unknown_leaf(&shape, "cell", 0),
        }
        let record = self.fold_fields(&shape.parts[1 + variant], fields);
        let tag = Val::Int(self.terms.int(variant));
        self.placeholder(&shape).with_part(0, tag).with_part(1 + variant, record)
    }

    /// A sequence of these elements.
    pub(super) fn listed(&mut self, ty: &Ty, items: &[Val]) -> Val {
        if items.is_empty() {
            let shape = self.shape(ty);
            return self.placeholder(&shape);
        }
        let elements = self.lift(&items.iter().collect::<Vec<_>>(), &mut |this, leaves| this.array_of(&leaves));
        let len = self.terms.int(items.len());
        self.whole(len, elements)
    }

    fn array_of(&mut self, leaves: &[Term]) -> Term {
        let base = self.terms.make(Node::Everywhere(leaves[0]));
        let numbers: Option<_> = leaves.iter().map(|leaf| self.terms.as_int(*leaf).cloned()).collect();
        if let Some(numbers) = numbers.filter(|_| leaves.iter().any(|leaf| *leaf != leaves[0])) {
            return self.terms.make(Node::Table(numbers));
        }
        let others = leaves.iter().enumerate().filter(|(_, leaf)| **leaf != leaves[0]);
        others.fold(base, |array, (index, leaf)| {
            let index = self.terms.int(index);
            self.terms.store(array, index, *leaf)
        })
    }

    pub(super) fn table(&mut self, numbers: Vec<BigInt>) -> Val {
        let len = self.terms.int(numbers.len());
        let elements = Val::Int(self.terms.make(Node::Table(numbers.into())));
        self.whole(len, elements)
    }

    /// Makes the unknown constants, before any loop or quantifier that they could seem to depend on.
    pub(super) fn choose_unknown_constants(&mut self) {
        let unit = self.unit;
        let mut unknown: Vec<ConstId> =
            (0..unit.consts.len()).map(ConstId).filter(|id| unit.consts[id.0].is_unknown).collect();
        // Lengths come first, since the types of others may name them.
        unknown.order_by(|id| (!unit.consts[id.0].ty.is_integer(), unit.path_name(&unit.consts[id.0].path)));
        for id in unknown {
            let value = self.unknown(&unit.consts[id.0].ty, &unit.constant_name(id));
            self.run.named.extend(value.leaves());
            self.constants.insert(id, value);
        }
    }

    pub(super) fn constant(&mut self, id: ConstId) -> Val {
        if let Some(known) = self.constants.get(&id) {
            return known.clone();
        }
        let constant = &self.unit.consts[id.0];
        assert!(!constant.is_unknown, "unknown constants are made first");
        let value = self.literal(&constant.value, &constant.ty);
        self.constants.insert(id, value.clone());
        value
    }

    fn literal(&mut self, value: &Value, ty: &Ty) -> Val {
        match (value, ty) {
            (Value::Bool(value), _) => Val::Bool(self.terms.bool(*value)),
            (Value::Int(value), _) => Val::Int(self.terms.int(value.clone())),
            (Value::Float(value), _) => Val::Int(self.float(*value, ty)),
            (Value::Missing, _) => panic!("only an unknown constant has no value"),
            (Value::Fn(target), _) => self.pointer_to(*target),
            (Value::Ref(pointee), Ty::Ref(Mutability::Shared, ty)) => self.literal(pointee, ty),
            (Value::Ref(_), _) => Val::of(Kind::Somewhere, []),
            (Value::Record(variant, fields), _) => {
                let typed = fields.iter().zip(self.unit.fields(ty, *variant));
                let fields = typed.map(|(field, ty)| self.literal(field, ty)).collect();
                self.record(ty, *variant, fields)
            }
            (Value::Seq(items), _) => {
                let number = |item: &Value| if let Value::Int(number) = item { Some(number.clone()) } else { None };
                if let Some(numbers) =
                    items.iter().map(number).collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
                {
                    return self.table(numbers);
                }
                let element = ty.element().expect("a sequence");
                let items: Vec<Val> = items.iter().map(|item| self.literal(item, element)).collect();
                self.listed(ty, &items)
            }
        }
    }

    /// Pointers are numbered in the order in which they are met, so that no other function affects a query.
    pub(super) fn pointer_to(&mut self, target: FnId) -> Val {
        let known = self.pointer_targets.iter().position(|known| *known == target);
        let number = known.unwrap_or(self.pointer_targets.len());
        if known.is_none() {
            self.pointer_targets.push(target);
        }
        Val::Int(self.terms.int(number))
    }

    /// Runs `f` so that the unknowns which it makes are put down to `origin`.
    pub(super) fn blaming<T>(&mut self, origin: Origin, f: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.origin.replace(origin);
        let result = f(self);
        self.origin = outer;
        result
    }
}
