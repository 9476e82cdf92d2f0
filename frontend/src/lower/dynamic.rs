//! Pointers to a `dyn`, which are enums: making them, converting them, and calling through them.

use super::expr::{Want, access};
use super::promotion::is_closed;
use super::{Lowerer, record};
use crate::instances::Code;
use crate::names::DefId;
use crate::tree::ExprId;
use crate::types::{self, Head};
use stipula_ir::*;

impl Lowerer<'_, '_> {
    pub(super) fn unsize(&mut self, id: ExprId, pointer: ExprId) -> Expr {
        let (from, to, value) = (self.source_type(pointer), self.source_type(id), self.operands(&[pointer]).remove(0));
        self.unsized_pointer(value, &from, &to)
    }

    fn unsized_pointer(&mut self, value: Expr, from: &types::Ty, to: &types::Ty) -> Expr {
        let ty = self.lowered(to);
        match (self.program.object_behind(to), ty.pointee()) {
            (Some(_), _) if self.program.object_behind(from).is_some() => self.convert_pointer(value, from, to),
            (Some(object), _) if self.program.takes_for_a_stranger(&object, &from.args[0], self.context) => {
                let code = Code::Unknown(self.world.lang("convert::identity_of"));
                self.call_instance(code, vec![object, from.clone(), to.clone()], vec![value])
            }
            (Some(object), _) => {
                record(&ty, self.program.variant_behind(&object, &from.args[0], self.context), [value])
            }
            (None, Some(slice)) => self.whole_as(slice.clone(), &value.pointee()).borrow(access(&ty)),
            (None, None) => {
                self.invoke(self.world.lang("boxed::unsize_array"), from.args[0].args.clone(), vec![value], Want::Value)
            }
        }
    }

    /// From one pointer to a `dyn` to another. A constant stays one, so that it can be promoted.
    fn convert_pointer(&mut self, pointer: Expr, from: &types::Ty, to: &types::Ty) -> Expr {
        let is_constant = from.head == Head::Ref(Mutability::Shared) && is_closed(&pointer);
        match is_constant.then(|| eval::constant(self.unit(), &pointer)).flatten() {
            Some(Value::Record(variant @ 1.., _)) => {
                let behind = self.program.types_behind(&from.args[0], self.id).0.swap_remove(variant - 1);
                self.unsized_pointer(self.field(&pointer, variant, 0), &behind.borrowed(Mutability::Shared), to)
            }
            _ => self.call_instance(Code::Convert, vec![from.clone(), to.clone()], vec![pointer]),
        }
    }

    /// Borrows the place of a `dyn`, which is known by a pointer of any kind.
    pub(super) fn repointed(&mut self, pointer: Expr, to: &types::Ty) -> Expr {
        match (self.program.source_of(&pointer.ty).cloned(), to.pointee()) {
            (Some(from), Some((access, _))) if from.pointee().is_none() => {
                self.call_instance(Code::Convert, vec![from.borrowed(access), to.clone()], vec![pointer.borrow(access)])
            }
            (Some(from), _) if from != *to => self.convert_pointer(pointer, &from, to),
            _ => pointer,
        }
    }

    /// One arm for each type that a pointer may lead to, and one for the types outside if there can be any.
    pub(super) fn by_object(
        &mut self,
        pointer: &Expr,
        object: &types::Ty,
        ty: &Ty,
        mut lower: impl FnMut(&mut Self, Option<(Expr, &types::Ty)>) -> Expr,
    ) -> Expr {
        let (behind, is_open) = self.program.types_behind(object, self.id);
        self.by_variant(pointer, behind.len() + 1, ty, |this, variant| match variant.checked_sub(1) {
            Some(at) => lower(this, Some((this.field(pointer, variant, 0), &behind[at]))),
            None if is_open => lower(this, None),
            None => {
                this.never();
                this.nothing(ty)
            }
        })
    }

    /// The arm for the types outside.
    fn call_stranger(&mut self, code: Code, args: Vec<types::Ty>, values: Vec<Expr>) -> Expr {
        self.program.add_stranger(code, args.clone(), self.context);
        self.call_instance(code, args, values)
    }

    /// The body of a function that makes one pointer of another. A `Box` that is only borrowed is behind a reference.
    pub(super) fn converted(&mut self, value: Expr, from: &types::Ty, to: &types::Ty) -> Expr {
        let is_lent = self.program.object_behind(from).is_none();
        let (pointer, from, ty) = if is_lent {
            (value.pointee(), &from.args[0], self.lowered(to))
        } else {
            (value.clone(), from, self.lowered(to))
        };
        self.by_object(&pointer, &from.args[0], &ty, |this, known| {
            let Some((own, behind)) = known else {
                let from = if is_lent { from.borrowed(access(&value.ty)) } else { from.clone() };
                return this.call_stranger(
                    Code::Unknown(this.world.lang("convert::identity_of")),
                    vec![to.args[0].clone(), from, to.clone()],
                    vec![value.clone()],
                );
            };
            let content = this.lowered(behind);
            let place = if from.pointee().is_some() {
                own.pointee()
            } else {
                this.content(&own, &types::Ty::new(from.head, vec![behind.clone()]), content)
            };
            let own = to.pointee().map_or(own, |(access, _)| place.borrow(access));
            this.unsized_pointer(own, &types::Ty::new(to.head, vec![behind.clone()]), to)
        })
    }

    /// The body of a method of a `dyn`.
    pub(super) fn dispatched(&mut self, method: DefId, args: &[types::Ty], values: Vec<Expr>) -> Expr {
        let ty = self.result_type(method, args);
        self.by_object(&values[0], &args[0], &ty, |this, known| match known {
            Some((own, behind)) => this.invoke(
                method,
                [std::slice::from_ref(behind), &args[1..]].concat(),
                [&[own], &values[1..]].concat(),
                Want::Value,
            ),
            None => this.call_stranger(Code::Unknown(method), args.to_vec(), values.clone()),
        })
    }

    /// The body of a call of a `dyn Fn`. The signature starts with the pointer.
    pub(super) fn dispatched_call(&mut self, object: &types::Ty, signature: &types::Ty, values: Vec<Expr>) -> Expr {
        let (inner, ty) = (types::Ty::new(Head::FnPtr, signature.args[1..].to_vec()), self.out.return_type().clone());
        self.by_object(&values[0], object, &ty, |this, known| match known {
            Some((own, behind)) => this.consuming(own, |this, own| {
                let pointer = types::Ty::new(signature.args[0].head, vec![behind.clone()]);
                this.call_value(&pointer, own, values[1..].to_vec(), &inner, Want::Value)
            }),
            None => {
                let unknown = types::Ty::new(Head::Outside("caller"), vec![object.clone()]);
                this.call_stranger(Code::Call(true), vec![unknown, signature.clone()], values.clone())
            }
        })
    }
}
