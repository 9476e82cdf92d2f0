//! Where the parts of a type's C form lie, given how the target aligns scalars. Rust's side of the boundary works the
//! same out from the same alignments, and the glue asserts that the C compiler agrees.

mod choice;

pub use choice::{Arrangement, Layouts, Niche, Spare, Tag, may_have_niche};

use crate::abi;
use stipula_ir::{FloatTy, Ty, Unit};

/// The alignments that rustc gives to scalars, in bytes.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub struct DataModel {
    /// For integers of 1, 2, 4, 8 and 16 bytes.
    pub integers: [u8; 5],
    pub f32: u8,
    pub f64: u8,
    pub big_endian: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
}

impl Extent {
    const NOTHING: Extent = Extent { size: 0, align: 1 };

    /// Adds a field at the end, and returns its offset.
    fn push(&mut self, field: Extent) -> u64 {
        let offset = Extent { align: field.align, ..*self }.padded().size;
        *self = self.or(Extent { size: offset.saturating_add(field.size), ..field });
        offset
    }

    fn or(self, other: Extent) -> Extent {
        Extent { size: self.size.max(other.size), align: self.align.max(other.align) }
    }

    fn padded(self) -> Extent {
        Extent { size: self.size.checked_next_multiple_of(self.align).unwrap_or(self.size), ..self }
    }
}

impl DataModel {
    /// Each scalar is aligned to its size. No target wants more, so these sizes are upper bounds.
    pub const LARGEST: DataModel = DataModel { integers: [1, 2, 4, 8, 16], f32: 4, f64: 8, big_endian: false };

    /// In the documented layout, which is the largest.
    pub fn extent(&self, unit: &Unit, ty: &Ty) -> Extent {
        self.extent_in(&Layouts::documented(unit), ty)
    }

    pub fn extent_in(&self, layouts: &Layouts, ty: &Ty) -> Extent {
        let words = |count: u64| {
            let word = self.integer(layouts.unit.pointer_bits);
            Extent { size: count * word.size, ..word }
        };
        match ty {
            _ if abi::is_absent(layouts.unit, ty) => Extent::NOTHING,
            Ty::Bool => self.integer(8),
            Ty::Int(int) => self.integer(int.bits),
            Ty::Char => self.integer(32),
            Ty::Float(FloatTy::F32) => Extent { size: 4, align: self.f32.into() },
            Ty::Float(FloatTy::F64) => Extent { size: 8, align: self.f64.into() },
            Ty::Ref(..) if !abi::is_slice_reference(ty) => words(1),
            Ty::Ref(..) | Ty::FnPtr(..) => words(2),
            Ty::Vec(_) => words(3),
            Ty::Array(element, len) => {
                let element = self.extent_in(layouts, element);
                Extent { size: element.size.saturating_mul(*len), ..element }
            }
            Ty::Adt(_) | Ty::Tuple(_) => self.record(layouts, ty, &layouts.arrangement(ty)).0,
            Ty::Cell(content) => self.extent_in(layouts, content),
            Ty::Exact | Ty::Slice(_) | Ty::Str | Ty::GenericArray(..) | Ty::Opaque(_) => Extent::NOTHING,
        }
    }

    /// A tuple, struct or enum, with the offset of each field of each variant.
    pub fn record(&self, layouts: &Layouts, ty: &Ty, arrangement: &Arrangement) -> (Extent, Vec<Vec<u64>>) {
        let adt = if let Ty::Adt(id) = ty { Some(&layouts.unit.adts[id.0]) } else { None };
        let tag = adt.and_then(|adt| adt.tag).map_or(Extent::NOTHING, |tag| self.integer(tag.bits));
        let (mut whole, start) = match arrangement.tag {
            Tag::Before => (tag, Extent::NOTHING),
            Tag::Inside => (Extent::NOTHING, tag),
            Tag::Niche(_) => (Extent::NOTHING, Extent::NOTHING),
        };
        let (mut union, mut offsets) = (Extent::NOTHING, Vec::<Vec<u64>>::new());
        for (variant, order) in arrangement.order.iter().enumerate() {
            let fields = layouts.unit.fields(ty, variant);
            let (mut own, mut placed) = (start, vec![0; fields.len()]);
            order.iter().for_each(|field| placed[*field] = own.push(self.extent_in(layouts, fields[*field])));
            offsets.push(placed);
            union = union.or(own);
        }
        let payload = whole.push(union.padded());
        offsets.iter_mut().flatten().for_each(|offset| *offset = offset.saturating_add(payload));
        let align = adt.and_then(|adt| adt.align).unwrap_or(1);
        (whole.or(Extent { size: 0, align }).padded(), offsets)
    }

    fn integer(&self, bits: u32) -> Extent {
        Extent { size: u64::from(bits / 8), align: self.integers[(bits / 8).ilog2() as usize].into() }
    }
}
