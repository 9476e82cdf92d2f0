//! How a value of each type is laid out as a tree of terms.
//!
//! A shared reference is laid out as what it points to, which cannot change while the reference lives. What can
//! change behind one, a cell or an opaque value, has no content here. A field that leads back to its own type is *folded*
//! into one term, so every shape is finite.

use super::value::{Folded, Kind};
use std::rc::Rc;
use stipula_ir::{BigInt, ConstId, FloatTy, Mutability, Ty, Unit};

pub struct Shape {
    pub role: Role,
    /// What it adds to the name of the value around it, such as `.len()`.
    pub suffix: String,
    /// The type of the smallest place that can be written to change it.
    pub owner: Ty,
    /// It is the term of a folded field.
    pub is_folded: bool,
    /// It is a `usize` or an `isize`.
    pub is_size: bool,
    pub parts: Vec<Shape>,
}

pub enum Role {
    Bool,
    /// An integer of the program, or a length, with its range.
    Number(Option<(BigInt, BigInt)>),
    /// The index of an enum's variant, which is below this count.
    Tag(usize),
    /// Where a sequence starts among its elements.
    Offset,
    /// The length of an array.
    Fixed(Length),
    /// An integer about which arithmetic says nothing: a function pointer, a cell, an opaque or folded value.
    Opaque,
    /// The ordinal of a float.
    Float(FloatTy),
    Parts(Kind),
    /// A mutable borrow of this type.
    Borrow(Ty),
}

#[derive(Clone, Copy)]
pub enum Length {
    Known(u64),
    Unknown(ConstId),
}

impl Shape {
    pub fn of(unit: &Unit, ty: &Ty) -> Shape {
        match ty {
            Ty::Bool => Shape::new(Role::Bool, ty, Vec::new()),
            Ty::Int(_) | Ty::Exact | Ty::Char => Shape::new(Role::Number(ty.range()), ty, Vec::new()),
            Ty::Float(float) => Shape::new(Role::Float(*float), ty, Vec::new()),
            Ty::FnPtr(..) | Ty::Opaque(_) | Ty::Cell(_) => Shape::new(Role::Opaque, ty, Vec::new()),
            Ty::Ref(Mutability::Mutable, pointee) => Shape::new(Role::Borrow((**pointee).clone()), ty, Vec::new()),
            Ty::Ref(Mutability::Shared, pointee) => Shape::of(unit, pointee).owned_by(ty),
            Ty::Adt(id) if unit.adts[id.0].tag.is_some() => {
                let variants = &unit.adts[id.0].variants;
                let tag = Shape::new(Role::Tag(variants.len()), ty, Vec::new()).named(".variant".into());
                let payload = |index: usize| Shape::record(unit, ty, index).named(format!(".{}", variants[index].name));
                let parts = [tag].into_iter().chain((0..variants.len()).map(payload));
                Shape::new(Role::Parts(Kind::Enum), ty, parts.collect())
            }
            Ty::Tuple(_) | Ty::Adt(_) => Shape::record(unit, ty, 0),
            Ty::Array(..) | Ty::GenericArray(..) | Ty::Slice(_) | Ty::Str | Ty::Vec(_) => Shape::sequence(unit, ty),
        }
    }

    /// How many more array dimensions the part at `index` has than this value.
    pub fn added_depth(&self, index: usize) -> u8 {
        u8::from(matches!(self.role, Role::Parts(Kind::Sequence)) && index == 2)
    }

    pub fn holds_borrow(&self) -> bool {
        match &self.role {
            Role::Borrow(_) => true,
            Role::Parts(Kind::Folded(folded)) => folded.holds_borrow,
            _ => self.parts.iter().any(Shape::holds_borrow),
        }
    }

    /// Whether it is the offset or the length of a slice itself, which no write can change.
    pub fn is_extent_of_slice(&self) -> bool {
        matches!(self.owner, Ty::Slice(_) | Ty::Str)
    }

    fn record(unit: &Unit, ty: &Ty, variant: usize) -> Shape {
        let name = |index: usize| match ty {
            Ty::Adt(id) => format!(".{}", unit.adts[id.0].variants[variant].fields[index].name),
            _ => format!(".{index}"),
        };
        let fields = unit.fields(ty, variant).into_iter().enumerate();
        let shape =
            |field: &Ty| if unit.leads_back(ty, field) { Shape::folded(unit, field) } else { Shape::of(unit, field) };
        let parts = fields.map(|(index, field)| shape(field).named(name(index)));
        Shape::new(Role::Parts(Kind::Record), ty, parts.collect())
    }

    fn folded(unit: &Unit, ty: &Ty) -> Shape {
        let folded = Folded { ty: ty.clone(), holds_borrow: unit.reaches_mutable_borrow(ty) };
        let term = Shape { is_folded: true, ..Shape::new(Role::Opaque, ty, Vec::new()) };
        Shape::new(Role::Parts(Kind::Folded(Rc::new(folded))), ty, vec![term])
    }

    fn sequence(unit: &Unit, ty: &Ty) -> Shape {
        let element = ty.element().expect("a sequence");
        let len = match ty {
            Ty::Array(_, len) => Role::Fixed(Length::Known(*len)),
            Ty::GenericArray(_, len) => Role::Fixed(Length::Unknown(*len)),
            _ => Role::Number(Some((BigInt::ZERO, unit.max_len(element)))),
        };
        let offset = Shape::new(Role::Offset, ty, Vec::new()).named(".start".into());
        let len = Shape::new(len, ty, Vec::new()).named(".len()".into());
        Shape::new(Role::Parts(Kind::Sequence), ty, vec![offset, len, Shape::of(unit, element)])
    }

    fn new(role: Role, owner: &Ty, parts: Vec<Shape>) -> Shape {
        let is_size = owner.element().is_some() || owner.int().is_some_and(|int| int.pointer_sized);
        Shape { role, suffix: String::new(), owner: owner.clone(), is_folded: false, is_size, parts }
    }

    fn named(self, suffix: String) -> Shape {
        Shape { suffix, ..self }
    }

    fn owned_by(self, owner: &Ty) -> Shape {
        let parts = self.parts.into_iter().map(|part| part.owned_by(owner)).collect();
        Shape { owner: owner.clone(), parts, ..self }
    }
}
