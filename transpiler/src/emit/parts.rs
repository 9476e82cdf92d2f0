//! In a tuned copy, a record with gaps is stored a scalar at a time. As a whole, a compiler would fill or copy the gaps too,
//! and would load at once what was just stored in pieces, which must wait for those.

use super::Writer;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{fields, is_plain_enum, tag_type, variant_count};
use crate::layout::{DataModel, Tag};

impl Writer<'_, '_> {
    /// Whether a value is stored by [`Self::store_in_parts`].
    pub(super) fn has_parts(&self, value: &Expr) -> bool {
        let is_built = matches!(value.kind, ExprKind::Record(..)) && self.has_gaps(&value.ty);
        self.is_tuned() && self.is_plain_record(&value.ty) && (is_built || self.only_number(&value.ty).is_some())
    }

    pub(super) fn store_in_parts(&mut self, place: &Expr, value: &Expr) {
        // Any store could change what a later part reads, or where the place is.
        let value = self.computed(value);
        let place = self.spill("place", &place.borrow(Mutability::Mutable)).pointee();
        self.store_each(&place, &value);
    }

    fn has_gaps(&self, ty: &Ty) -> bool {
        tag_type(self.unit, ty).is_some() || DataModel::LARGEST.extent(self.unit, ty).size > self.unit.min_size(ty)
    }

    /// A tuple, a struct, or an enum whose tag is a member, with no array and no heap in it.
    fn is_plain_record(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(_) | Ty::Tuple(_))
            && !is_plain_enum(self.unit, ty)
            && !self.unit.holds(ty, &|part| matches!(part, Ty::Array(..) | Ty::Vec(_) | Ty::Cell(_)))
            && tag_type(self.unit, ty).is_none_or(|tag| tag.bits <= 64)
            && !matches!(self.file.layouts.arrangement(ty).tag, Tag::Niche(_))
    }

    /// The variant that holds all the data of an enum, if that is one integer. Any bytes there may be read as one.
    fn only_number(&self, ty: &Ty) -> Option<usize> {
        let mut filled = (0..variant_count(self.unit, ty)).filter(|at| !self.unit.fields(ty, *at).is_empty());
        let variant = filled.next().filter(|_| tag_type(self.unit, ty).is_some() && filled.next().is_none())?;
        matches!(self.unit.fields(ty, variant)[..], [Ty::Int(_)]).then_some(variant)
    }

    /// The same value, over variables that no store changes.
    fn computed(&mut self, value: &Expr) -> Expr {
        match value.kind {
            ExprKind::Record(..) => value.map(&mut |field| self.computed(field)),
            ExprKind::Int(..) | ExprKind::Bool(_) => value.clone(),
            ExprKind::Var(var) if var.0 < self.routine.vars.len() && !self.usage[var].changes => value.clone(),
            _ => self.spill("part", value),
        }
    }

    fn store_each(&mut self, place: &Expr, value: &Expr) {
        let (unit, ty) = (self.unit, &place.ty);
        let (variant, values) = match &value.kind {
            _ if is_absent(unit, ty) => return,
            _ if !self.is_plain_record(ty) => return self.store_whole(place, value),
            ExprKind::Record(variant, values) => (*variant, values.clone()),
            _ if let Some(variant) = self.only_number(ty) => (variant, fields(unit, value, variant)),
            _ => return self.store_whole(place, value),
        };
        if tag_type(unit, ty).is_some() {
            let is_known = matches!(value.kind, ExprKind::Record(..));
            let tag = if is_known { self.file.tag(ty, variant) } else { self.tag_of(value) };
            let target = self.tag_of(place);
            self.run(target.binary("=", tag));
        }
        fields(unit, place, variant).iter().zip(&values).for_each(|(field, value)| self.store_each(field, value));
    }
}
