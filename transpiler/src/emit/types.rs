//! The C type of each type, laid out as the crate's documentation says.

use super::{Emitter, Runtime, docs, integer};
use crate::abi::{self, Passing, is_absent, is_slice_reference};
use crate::c::{self, Item, Member, Shape, Type};
use crate::code::*;
use crate::exprs::{element_type, holds_cell, is_plain_enum};
use crate::names::Members;

pub fn int_type(ty: IntTy) -> Type {
    Type::named(match (ty.pointer_sized, ty.signed) {
        (true, false) => "size_t".into(),
        (true, true) => "ptrdiff_t".into(),
        _ if ty.bits > 64 => format!("stp_{ty}"),
        (false, false) => format!("uint{}_t", ty.bits),
        (false, true) => format!("int{}_t", ty.bits),
    })
}

pub fn size_type() -> Type {
    Type::named("size_t")
}

fn member(name: &str, ty: Type) -> Member {
    Member { docs: Vec::new(), name: name.into(), shape: Shape::Plain(ty) }
}

/// The fields of a variant that exist in C.
fn present(unit: &Unit, variant: &Variant) -> Vec<usize> {
    (0..variant.fields.len()).filter(|&field| !is_absent(unit, &variant.fields[field].ty)).collect()
}

/// Whether a variant is held as its one field. That is laid out as a struct of it would be.
fn is_bare(variant: &Variant) -> bool {
    matches!(&variant.fields[..], [only] if only.name == "0")
}

/// Whether more than one variant has something to store.
fn has_union(unit: &Unit, adt: &Adt) -> bool {
    adt.variants.iter().filter(|variant| !present(unit, variant).is_empty()).nth(1).is_some()
}

impl Emitter<'_> {
    /// The members that lead from a record to one of its fields.
    pub(super) fn field_path(&self, ty: &Ty, variant: usize, field: usize) -> Vec<String> {
        let Ty::Adt(id) = ty else {
            return vec![if let Ty::Cell(_) = ty { "content".into() } else { format!("_{field}") }];
        };
        let (adt, Members { payload, fields }) = (&self.unit.adts[id.0], &self.names.members[id.0][variant]);
        if adt.tag.is_none() {
            return vec![fields[field].clone()];
        }
        let union = has_union(self.unit, adt).then(|| "as".to_owned());
        let inner = (!is_bare(&adt.variants[variant])).then(|| fields[field].clone());
        union.into_iter().chain([payload.clone()]).chain(inner).collect()
    }

    /// A type of size 0 is `void`.
    pub(super) fn ty(&mut self, ty: &Ty) -> Type {
        match ty {
            _ if is_absent(self.unit, ty) => Type::void(),
            Ty::Bool => Type::named("bool"),
            Ty::Int(int) => int_type(*int),
            Ty::Char => int_type(IntTy::U32),
            Ty::Float(float) => {
                self.runtime.insert(Runtime::Float);
                Type::named(if *float == FloatTy::F32 { "float" } else { "double" })
            }
            Ty::Exact => {
                self.runtime.insert(Runtime::Int);
                Type::named("stp_int")
            }
            Ty::Array(element, len) => Type::Array(Box::new(self.ty(element)), *len),
            Ty::Ref(mutability, pointee) if !is_slice_reference(ty) => self.pointer(pointee, *mutability),
            _ => Type::Named(self.define(ty)),
        }
    }

    /// The type of a value that nothing assigns, and that so stays as it is unless it has a cell.
    pub(super) fn read_only(&mut self, ty: &Ty) -> Type {
        if holds_cell(self.unit, ty) { self.ty(ty) } else { self.ty(ty).constant() }
    }

    /// A pointer to an array or a slice is one to its first element.
    pub(super) fn pointer(&mut self, pointee: &Ty, mutability: Mutability) -> Type {
        let target = if let Ty::Vec(_) = pointee { pointee } else { pointee.element().unwrap_or(pointee) };
        let c_type = self.pointed_to(target);
        if mutability == Mutability::Shared && !holds_cell(self.unit, target) { c_type.constant() } else { c_type }
            .pointer()
    }

    /// Whether a type is named by a type that it names.
    pub(super) fn is_in_cycle(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(_) | Ty::Tuple(_) | Ty::Vec(_) | Ty::Cell(_) | Ty::Array(..))
            && abi::reachable(self.unit, abi::parts(self.unit, ty)).contains(ty)
    }

    /// Inside a definition, a type that leads back to itself is only declared. C has no array of such a type.
    fn pointed_to(&mut self, ty: &Ty) -> Type {
        if self.deferred.is_none() || !self.is_in_cycle(ty) {
            return self.ty(ty);
        }
        if let Ty::Array(..) = ty {
            return Type::void();
        }
        self.deferred.iter_mut().for_each(|deferred| deferred.push(ty.clone()));
        let name = format!("struct {}", self.names.of_type(self.unit, ty));
        if self.is_new(&name) {
            self.preamble.types.push((name.replace(' ', "_"), vec![Item::Line(format!("{name};"))]));
        }
        Type::Named(name)
    }

    /// The pointer in a `Vec`, with the type of its elements.
    pub(super) fn elements(&mut self, ty: &Ty, vec: c::Expr) -> c::Expr {
        match element_type(ty) {
            item @ Ty::Array(..) if self.is_in_cycle(item) => vec.member("ptr").cast(self.ty(item).pointer()),
            _ => vec.member("ptr"),
        }
    }

    /// The type of the pointer in a slice reference.
    pub(super) fn slice_pointer(&mut self, reference: &Ty) -> Type {
        let Ty::Ref(mutability, slice) = reference else { unreachable!("a slice is held by a reference") };
        self.pointer(slice, *mutability)
    }

    /// The parameters that carry a value through the glue or a `fn` pointer.
    pub(super) fn passed(&mut self, ty: &Ty) -> Vec<Type> {
        match abi::parameter_passing(self.unit, ty) {
            Passing::Absent => Vec::new(),
            Passing::Value => vec![self.ty(ty)],
            Passing::Pair => vec![self.slice_pointer(ty), size_type()],
            Passing::Pointer => vec![self.pointer(ty, Mutability::Shared)],
        }
    }

    /// Likewise for a result: what the C function returns, and its last parameter if that receives it.
    pub(super) fn returned(&mut self, ty: &Ty) -> (Type, Option<Type>) {
        match abi::result_passing(self.unit, ty) {
            Passing::Pointer => (Type::void(), Some(self.pointer(ty, Mutability::Mutable))),
            _ => (self.ty(ty), None),
        }
    }

    /// Defines a type after those that it needs, and returns its name.
    pub(super) fn define(&mut self, ty: &Ty) -> String {
        let name = self.names.of_type(self.unit, ty);
        if self.is_new(&name) {
            let is_outermost = self.deferred.is_none();
            self.deferred.get_or_insert_default();
            let adt = if let Ty::Adt(id) = ty { Some((*id, &self.unit.adts[id.0])) } else { None };
            let shape = if let Some((id, _)) = adt { self.adt(ty, id) } else { Shape::Struct(self.members(ty)) };
            let declared = adt.filter(|(_, adt)| !matches!(adt.origin, Origin::Option | Origin::Result));
            let docs = declared.map_or_else(|| vec![self.unit.type_name(ty)], |(_, adt)| docs::lines(&adt.docs));
            let mut items = vec![Item::Comment(docs), Item::Typedef(name.clone(), shape)];
            items.extend(declared.filter(|(_, adt)| adt.tag.is_some()).into_iter().flat_map(|(id, _)| self.tags(id)));
            self.preamble.types.push((name.clone(), items));
            self.deferred.take_if(|_| is_outermost).into_iter().flatten().for_each(|ty| _ = self.ty(&ty));
        }
        name
    }

    fn members(&mut self, ty: &Ty) -> Vec<Member> {
        match ty {
            Ty::Cell(content) => vec![member("content", self.ty(content))],
            Ty::Tuple(fields) => {
                let present = fields.iter().enumerate().filter(|(_, field)| !is_absent(self.unit, field));
                present.map(|(index, field)| member(&format!("_{index}"), self.ty(field))).collect()
            }
            Ty::Vec(_) => {
                let ptr = self.pointed_to(element_type(ty)).pointer();
                vec![member("ptr", ptr), member("len", size_type()), member("capacity", size_type())]
            }
            Ty::FnPtr(params, result) => {
                let context = Type::void().pointer();
                let passed: Vec<Type> = params.iter().flat_map(|param| self.passed(param)).collect();
                let (result, output) = self.returned(result);
                let call = Type::Function(
                    Box::new(result),
                    [context.clone()].into_iter().chain(passed).chain(output).collect(),
                );
                vec![member("call", call.pointer()), member("context", context)]
            }
            _ => vec![member("ptr", self.slice_pointer(ty)), member("len", size_type())],
        }
    }

    fn adt(&mut self, ty: &Ty, id: AdtId) -> Shape {
        let (adt, names) = (&self.unit.adts[id.0], &self.names.members[id.0]);
        let Some(tag) = adt.tag else { return Shape::Struct(self.fields(&adt.variants[0], &names[0])) };
        if is_plain_enum(self.unit, ty) {
            return Shape::Plain(int_type(tag));
        }
        let mut payloads = Vec::new();
        for (variant, names) in adt.variants.iter().zip(names) {
            let (name, mut fields) = (names.payload.clone(), self.fields(variant, names));
            match fields.pop() {
                None => {}
                Some(only) if is_bare(variant) => payloads.push(Member { name, ..only }),
                Some(last) => {
                    fields.push(last);
                    payloads.push(Member { docs: Vec::new(), name, shape: Shape::Struct(fields) });
                }
            }
        }
        if has_union(self.unit, adt) {
            payloads = vec![Member { docs: Vec::new(), name: "as".into(), shape: Shape::Union(payloads) }];
        }
        Shape::Struct([member("tag", int_type(tag))].into_iter().chain(payloads).collect())
    }

    fn fields(&mut self, variant: &Variant, names: &Members) -> Vec<Member> {
        let present = present(self.unit, variant);
        let field = |index: usize| {
            let Field { ty, docs, .. } = &variant.fields[index];
            Member { docs: docs::lines(docs), ..member(&names.fields[index], self.ty(ty)) }
        };
        present.into_iter().map(field).collect()
    }

    /// An enumeration constant must fit an `int`.
    fn tags(&mut self, id: AdtId) -> Vec<Item> {
        let adt = &self.unit.adts[id.0];
        let constant = |(index, variant): (usize, &Variant)| {
            let value = integer::literal(&variant.discriminant, Radix::Decimal, adt.tag.unwrap_or(IntTy::I32));
            (docs::lines(&variant.docs), self.names.tag(self.unit, id, index), value.c)
        };
        let constants = adt.variants.iter().enumerate().map(constant);
        if adt.variants.iter().all(|variant| IntTy::I32.contains(&variant.discriminant)) {
            return vec![Item::Enum(constants.collect())];
        }
        constants.flat_map(|(docs, name, value)| [Item::Comment(docs), Item::Define(name, value)]).collect()
    }

    /// The constant for a variant's tag.
    pub(super) fn tag(&mut self, ty: &Ty, variant: usize) -> c::Expr {
        let Ty::Adt(id) = ty else { unreachable!("only an enum has a tag") };
        self.define(ty);
        let name = c::Expr::atom(self.names.tag(self.unit, *id, variant));
        integer::constant(name, &self.unit.adts[id.0].variants[variant].discriminant)
    }

    /// An initializer that makes all of a value zero. Compilers warn unless it has all its levels of braces.
    pub(super) fn zero(&mut self, ty: &Ty) -> c::Expr {
        let first = |name: &str, value| c::Expr::Braces(vec![(Some(name.to_owned()), value)]);
        let zero = c::Expr::number(0);
        match ty {
            Ty::Bool => c::Expr::atom("false"),
            Ty::Array(element, _) => c::Expr::list([self.zero(element)]),
            Ty::Int(int) if int.bits > 64 => first("low", zero),
            Ty::Exact | Ty::Vec(_) => first("len", zero),
            Ty::Ref(..) if is_slice_reference(ty) => first("len", zero),
            Ty::FnPtr(..) => first("context", zero),
            Ty::Adt(_) if is_plain_enum(self.unit, ty) => zero,
            Ty::Adt(id) if self.unit.adts[id.0].tag.is_some() => first("tag", zero),
            Ty::Adt(_) | Ty::Tuple(_) | Ty::Cell(_) => {
                let mut fields = self.unit.fields(ty, 0).into_iter().enumerate();
                let Some((index, field)) = fields.find(|(_, field)| !is_absent(self.unit, field)) else { return zero };
                first(&self.field_path(ty, 0, index).remove(0), self.zero(field))
            }
            _ => zero,
        }
    }
}
