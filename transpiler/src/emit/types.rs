//! The C type of each type.

use super::{Emitter, Runtime, docs};
use crate::abi::{self, Passing, is_absent, is_slice_reference};
use crate::c::{self, Item, Member, Shape, Type};
use crate::code::*;
use crate::exprs::{element_type, holds_cell, is_plain_enum};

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

pub fn member(name: &str, ty: Type) -> Member {
    Member { docs: Vec::new(), name: name.into(), shape: Shape::Plain(ty) }
}

impl Emitter<'_> {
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
        let keyword = if self.is_union(ty) { "union" } else { "struct" };
        let name = format!("{keyword} {}", self.names.of_type(self.unit, ty));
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
        let (name, short) = (self.names.of_type(self.unit, ty), self.names.short(ty));
        if self.is_new(&name) {
            let is_outermost = self.deferred.is_none();
            self.deferred.get_or_insert_default();
            let is_record = matches!(ty, Ty::Adt(_) | Ty::Tuple(_));
            let shape = if is_record { self.record_shape(ty) } else { Shape::Struct(self.members(ty)) };
            let adt = if let Ty::Adt(id) = ty { Some((*id, &self.unit.adts[id.0])) } else { None };
            let declared = adt.filter(|(_, adt)| !matches!(adt.origin, Origin::Option | Origin::Result));
            let mut docs = declared.map_or_else(|| vec![self.unit.type_name(ty)], |(_, adt)| docs::lines(&adt.docs));
            docs.extend(self.layout_note(ty));
            let mut items = vec![Item::Comment(docs), Item::Typedef(name.clone(), shape)];
            items.extend(declared.filter(|(_, adt)| adt.tag.is_some()).into_iter().flat_map(|(id, _)| self.tags(id)));
            self.preamble.types.push((name.clone(), items));
            if let Some(short) = short {
                let alias = Item::Typedef(short.clone(), Shape::Plain(Type::named(&name)));
                self.preamble.types.push((short.clone(), vec![alias]));
            }
            self.deferred.take_if(|_| is_outermost).into_iter().flatten().for_each(|ty| _ = self.ty(&ty));
        }
        short.cloned().unwrap_or(name)
    }

    fn members(&mut self, ty: &Ty) -> Vec<Member> {
        match ty {
            Ty::Cell(content) => vec![member("content", self.ty(content))],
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
            Ty::Adt(_) | Ty::Tuple(_) | Ty::Cell(_) => self.zero_record(ty),
            _ => zero,
        }
    }
}
