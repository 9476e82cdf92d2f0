//! The glue's assertions that the C compiler lays out each type that crosses as Rust's side expects.

use super::Emitter;
use crate::abi::{self, is_absent, is_slice_reference};
use crate::c::{Item, Type};
use crate::layout::DataModel;
use stipula_ir::Ty;

impl Emitter<'_> {
    pub(super) fn layout_assertions(&mut self, model: &DataModel) -> Vec<Item> {
        let types = abi::reachable(self.unit, abi::crossing_types(self.unit));
        types.into_iter().filter_map(|ty| self.layout_assertion(model, ty)).collect()
    }

    /// `None` for a type that is nothing but its elements, or a plain pointer.
    fn layout_assertion(&mut self, model: &DataModel, ty: &Ty) -> Option<Item> {
        let unit = self.unit;
        let word = u64::from(unit.pointer_bits / 8);
        let members = match ty {
            _ if is_absent(unit, ty) => return None,
            Ty::Array(..) | Ty::Slice(_) | Ty::Str | Ty::Exact => return None,
            Ty::GenericArray(..) | Ty::Opaque(_) | Ty::Cell(_) => return None,
            Ty::Ref(..) if !is_slice_reference(ty) => return None,
            Ty::Ref(..) | Ty::Vec(_) => vec![("len".to_owned(), word)],
            Ty::FnPtr(..) => vec![("context".to_owned(), word)],
            Ty::Int(int) if int.bits > 64 => vec![("low".to_owned(), if model.big_endian { 8 } else { 0 })],
            Ty::Adt(_) | Ty::Tuple(_) => self.member_offsets(model, ty),
            Ty::Bool | Ty::Int(_) | Ty::Float(_) | Ty::Char => Vec::new(),
        };
        let Type::Named(name) = self.ty(ty) else { return None };
        let extent = model.extent_in(self.layouts, ty);
        let offsets = members.iter().map(|(member, offset)| format!(" && offsetof({name}, {member}) == {offset}"));
        let (size, align, offsets) = (extent.size, extent.align, offsets.collect::<String>());
        let condition = format!("sizeof({name}) == {size} && STP_ALIGNOF({name}) == {align}{offsets}");
        Some(Item::Line(format!("STP_STATIC_ASSERT({condition}, C_and_Rust_must_agree_on_the_layout_of_{name});")))
    }

    fn member_offsets(&self, model: &DataModel, ty: &Ty) -> Vec<(String, u64)> {
        let mut members = Vec::new();
        for (variant, offsets) in
            model.record(self.layouts, ty, &self.layouts.arrangement(ty)).1.into_iter().enumerate()
        {
            let fields = self.unit.fields(ty, variant).into_iter().zip(offsets).enumerate();
            let present = fields.filter(|(_, (field, _))| !is_absent(self.unit, field));
            members.extend(present.map(|(field, (_, offset))| (self.field_path(ty, variant, field).join("."), offset)));
        }
        members
    }
}
