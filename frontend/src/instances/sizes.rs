//! What `size_of` and `align_of` give: for the types whose layout Rust promises, and for structs that no order of their
//! fields would make smaller.

use super::{Context, Program};
use crate::names::Def;
use crate::types::{Head, Ty};

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    /// `None` where it depends on more of the target than we know.
    pub align: Option<u64>,
}

const EMPTY: Layout = Layout { size: 0, align: Some(1) };

/// Each processor, with the size up to which its scalars are aligned to their size.
const ALIGNED_UP_TO: [(&str, u64); 7] =
    [("x86_64", 16), ("aarch64", 16), ("riscv64", 8), ("riscv32", 8), ("wasm32", 8), ("arm", 4), ("x86", 4)];

impl Program<'_> {
    /// For a type with no generic parameters in it.
    pub(crate) fn layout(&mut self, ty: &Ty, context: Context) -> Option<Layout> {
        let (world, word) = (self.world, u64::from(self.unit.pointer_bits / 8));
        let is = |ty: &Ty, name: &str| ty.adt().is_some_and(|id| world.is_lang(id, name));
        let is_pointer = |ty: &Ty| ty.pointee().is_some() || is(ty, "Box");
        match ty.head {
            _ if ty.is_scalar() => {
                let lowered = self.ty(ty, context);
                Some(self.scalar_layout(self.unit.min_size(&lowered))).filter(|own| own.size > 0)
            }
            Head::FnPtr => Some(self.scalar_layout(word)),
            Head::Pointer(_) | Head::Outside("std::ptr::NonNull") => ty
                .args
                .first()
                .filter(|pointee| pointee.is_scalar() || pointee.is_unit())
                .map(|_| self.scalar_layout(word)),
            Head::FnItem(_) | Head::Constructor(..) | Head::Never => Some(EMPTY),
            Head::Array if let Head::Number(len) = ty.args[1].head => {
                let element = self.layout(&ty.args[0], context)?;
                Some(Layout { size: element.size.checked_mul(len.try_into().ok()?)?, ..element })
            }
            Head::Tuple => self.record_layout(&ty.args, false, u64::MAX, context),
            _ if is(ty, "PhantomData") => Some(EMPTY),
            // Another type may end in a slice that we do not see.
            _ if is_pointer(ty) && !ty.args[0].is_unsized() && self.holds_an_opaque(&ty.args[0], context) => None,
            _ if is_pointer(ty) => {
                Some(Layout { size: word << u8::from(ty.args[0].is_unsized()), ..self.scalar_layout(word) })
            }
            _ if ["NonZero", "Wrapping", "Saturating", "ManuallyDrop", "Cell"].iter().any(|name| is(ty, name)) => {
                self.layout(&ty.args[0], context)
            }
            _ if is(ty, "Option") => {
                let content = &ty.args[0];
                let has_niche = is_pointer(content) || content.head == Head::FnPtr || is(content, "NonZero");
                self.layout(content, context).filter(|_| has_niche)
            }
            Head::Adt(id) if !world.def(id).is_library() && !self.holds_an_opaque(ty, context) => {
                self.declared_layout(&world.def(id), ty, context)
            }
            _ => None,
        }
    }

    fn holds_an_opaque(&mut self, ty: &Ty, context: Context) -> bool {
        let ty = self.ty(ty, context);
        self.unit.holds(&ty, &|part| matches!(part, stipula_ir::Ty::Opaque(_)))
    }

    fn scalar_layout(&self, size: u64) -> Layout {
        let is_for = |arch: &str| {
            self.world.settings.cfg.iter().any(|(name, value)| name == "target_arch" && value.as_deref() == Some(arch))
        };
        let limit = ALIGNED_UP_TO.iter().find(|(arch, _)| is_for(arch)).map_or(1, |(_, limit)| *limit);
        Layout { size, align: (size <= limit).then_some(size) }
    }

    fn declared_layout(&mut self, def: &Def, ty: &Ty, context: Context) -> Option<Layout> {
        let (repr, entries) = (self.world.repr(def).ok()?, self.world.repr_entries(def));
        let entry = |word: &str| entries.iter().find(|(own, _)| *own == word).map(|(_, inside)| inside);
        let own = if def.is_enum() {
            let is_plain = def.variants().iter().all(|variant| variant.fields.is_empty());
            // C's `enum` has a size of the target's choice, and one variant needs no tag.
            let is_sure = self.world.written_tag(def).is_some() || entry("C").is_none() && def.variants().len() > 1;
            self.scalar_layout(u64::from(repr.tag.filter(|_| is_plain && is_sure)?.bits / 8))
        } else {
            let packing = match entry("packed") {
                Some(limit) if !limit.is_empty() => limit.parse().ok()?,
                Some(_) => 1,
                None => u64::MAX,
            };
            let fields = self.field_types(ty, 0, context);
            self.record_layout(&fields, entry("C").is_some(), packing, context)?
        };
        let Some(least) = repr.align else { return Some(own) };
        let align = own.align?.max(least);
        Some(Layout { size: own.size.checked_next_multiple_of(align)?, align: Some(align) })
    }

    fn record_layout(&mut self, fields: &[Ty], is_ordered: bool, packing: u64, context: Context) -> Option<Layout> {
        let (mut end, mut used, mut align) = (0u64, 0u64, 1);
        for field in fields {
            let own = self.layout(field, context)?;
            let step = if packing == 1 { 1 } else { own.align?.min(packing) };
            end = end.checked_next_multiple_of(step)?.checked_add(own.size)?;
            (used, align) = (used + own.size, align.max(step));
        }
        let size = end.checked_next_multiple_of(align)?;
        (is_ordered || size == used.next_multiple_of(align)).then_some(Layout { size, align: Some(align) })
    }
}
