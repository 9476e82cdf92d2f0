//! Types. Each instance of a generic item is an item of its own. In the instance that stands for all arguments, a type
//! parameter is an opaque type, and a const parameter an unknown constant.

use crate::{AdtId, BigInt, ConstId, Path, Pos, Unit};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IntTy {
    pub signed: bool,
    pub bits: u32,
    /// `usize` or `isize`; `bits` is then the target's pointer width.
    pub pointer_sized: bool,
}

impl IntTy {
    pub const U8: IntTy = IntTy::new(false, 8);
    pub const U32: IntTy = IntTy::new(false, 32);
    pub const I32: IntTy = IntTy::new(true, 32);

    pub const fn new(signed: bool, bits: u32) -> IntTy {
        IntTy { signed, bits, pointer_sized: false }
    }

    pub fn min_value(self) -> BigInt {
        if self.signed { -(BigInt::from(1) << (self.bits - 1)) } else { BigInt::ZERO }
    }

    pub fn max_value(self) -> BigInt {
        (BigInt::from(1) << (self.bits - u32::from(self.signed))) - 1
    }

    pub fn contains(self, value: &BigInt) -> bool {
        self.min_value() <= *value && *value <= self.max_value()
    }

    /// The value of this type that is congruent to `value`, as `as` gives it.
    pub fn wrap(self, value: &BigInt) -> BigInt {
        ((value - self.min_value()) & ((BigInt::from(1) << self.bits) - 1)) + self.min_value()
    }
}

impl fmt::Display for IntTy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.signed { 'i' } else { 'u' };
        if self.pointer_sized { write!(f, "{sign}size") } else { write!(f, "{sign}{}", self.bits) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatTy {
    F32,
    F64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mutability {
    Shared,
    Mutable,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ty {
    Bool,
    Int(IntTy),
    /// The unbounded `int`. It occurs in the conditions of checks, in measures and in spec functions alone.
    Exact,
    Float(FloatTy),
    /// A Unicode scalar value, handled as an integer in `0..=0x10FFFF`.
    Char,
    /// The empty tuple also stands for `!`.
    Tuple(Arc<[Ty]>),
    Array(Arc<Ty>, u64),
    /// An array whose length is an unknown constant, a `usize`. Only functions that are not emitted have one.
    GenericArray(Arc<Ty>, ConstId),
    /// Unsized: the type of a place, never of a variable.
    Slice(Arc<Ty>),
    /// Like `Slice` of `u8`, holding UTF-8.
    Str,
    Vec(Arc<Ty>),
    Ref(Mutability, Arc<Ty>),
    Adt(AdtId),
    /// Parameters and result.
    FnPtr(Arc<[Ty]>, Arc<Ty>),
    Opaque(Arc<Opaque>),
    /// Memory that can change behind `&`: a `Cell`, an atomic or a register. `Record` makes one, and only a
    /// [`crate::CellAccess`] looks inside. It holds no mutable borrow, and no constant points to it.
    Cell(Arc<Ty>),
}

/// A type parameter, or a type from outside the unit. Its values are only moved, borrowed and passed. Its size may be
/// 0, and it may change behind `&`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opaque {
    /// As the source spells it.
    pub name: String,
    /// Tells apart types of one name.
    pub number: usize,
    /// A value may keep a borrow that the unit lends: the type, or a bound on it, names a lifetime or a reference.
    /// When in doubt, it may.
    pub may_borrow: bool,
}

static BYTE: Ty = Ty::Int(IntTy::U8);

impl Ty {
    pub fn unit() -> Ty {
        Ty::Tuple(Arc::new([]))
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Ty::Tuple(fields) if fields.is_empty())
    }

    pub fn int(&self) -> Option<IntTy> {
        if let Ty::Int(int) = self { Some(*int) } else { None }
    }

    /// Whether values are integers: machine integers, `int` and `char`.
    pub fn is_integer(&self) -> bool {
        matches!(self, Ty::Int(_) | Ty::Exact | Ty::Char)
    }

    pub fn is_scalar(&self) -> bool {
        self.is_integer() || matches!(self, Ty::Bool | Ty::Float(_))
    }

    /// The least and greatest value of a machine integer or `char`.
    pub fn range(&self) -> Option<(BigInt, BigInt)> {
        match self {
            Ty::Int(int) => Some((int.min_value(), int.max_value())),
            Ty::Char => Some((BigInt::ZERO, u32::from(char::MAX).into())),
            _ => None,
        }
    }

    /// The element type of a sequence: an array, slice, `str` or `Vec`.
    pub fn element(&self) -> Option<&Ty> {
        match self {
            Ty::Array(element, _) | Ty::GenericArray(element, _) | Ty::Slice(element) | Ty::Vec(element) => {
                Some(element)
            }
            Ty::Str => Some(&BYTE),
            _ => None,
        }
    }

    /// Whether its values can change behind `&`, so that no expression may depend on what they hold.
    pub fn is_sealed(&self) -> bool {
        matches!(self, Ty::Opaque(_) | Ty::Cell(_))
    }

    pub fn pointee(&self) -> Option<&Ty> {
        if let Ty::Ref(_, pointee) = self { Some(pointee) } else { None }
    }

    pub fn borrowed(self, mutability: Mutability) -> Ty {
        Ty::Ref(mutability, Arc::new(self))
    }
}

/// A struct (one variant) or an enum. It may contain itself, behind a reference or in a `Vec`.
#[derive(Clone, Debug)]
pub struct Adt {
    pub path: Path,
    pub origin: Origin,
    /// The type of an enum's tag: its `#[repr]`, or else the narrowest that holds every discriminant.
    /// `None` for a struct.
    pub tag: Option<IntTy>,
    /// The bytes of a `#[repr(align(..))]`.
    pub align: Option<u64>,
    /// Its fields are ordered for size even where code outside sees it. Rust's side must follow the back end's `Layouts`.
    pub is_compact: bool,
    /// Rust lays it out otherwise than the C does.
    pub is_converted: bool,
    /// It is an enum with no variants, and has one here all the same.
    pub has_no_values: bool,
    /// Never empty.
    pub variants: Vec<Variant>,
    /// It is this unit's own, and code outside can name it, so the header has it.
    pub public: bool,
    pub docs: Vec<String>,
    pub pos: Pos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Declared in the unit whose source has this index in `Unit::sources`; 0 is this unit.
    Unit(u32),
    /// `None`, then `Some`.
    Option,
    /// `Ok`, then `Err`.
    Result,
    /// A struct around a `Vec` that always has one element.
    Box,
    /// A struct around a value that only proofs see. It is made of a clause.
    Ghost,
    /// Another type of `core`, such as `Ordering` or `TryFromIntError`; `path` names it.
    Core,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub name: String,
    pub discriminant: BigInt,
    pub fields: Vec<Field>,
    pub docs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// A positional field is named by its number.
    pub name: String,
    pub ty: Ty,
    pub docs: Vec<String>,
}

impl Unit {
    pub fn usize(&self) -> IntTy {
        IntTy { signed: false, bits: self.pointer_bits, pointer_sized: true }
    }

    /// The types of the fields of a tuple, or of one variant of a struct or enum. A cell has its content.
    pub fn fields<'a>(&'a self, ty: &'a Ty, variant: usize) -> Vec<&'a Ty> {
        match ty {
            Ty::Tuple(fields) => fields.iter().collect(),
            Ty::Adt(id) => self.adts[id.0].variants[variant].fields.iter().map(|field| &field.ty).collect(),
            Ty::Cell(content) => vec![content],
            _ => Vec::new(),
        }
    }

    /// Whether `test` holds of `ty` or of a type stored in it. References are not followed.
    pub fn holds(&self, ty: &Ty, test: &dyn Fn(&Ty) -> bool) -> bool {
        self.search(ty, false, test, &mut Vec::new())
    }

    /// Like [`Unit::holds`], and references are followed.
    pub fn reaches(&self, ty: &Ty, test: &dyn Fn(&Ty) -> bool) -> bool {
        self.search(ty, true, test, &mut Vec::new())
    }

    fn search(&self, ty: &Ty, follows: bool, test: &dyn Fn(&Ty) -> bool, seen: &mut Vec<usize>) -> bool {
        test(ty)
            || match ty {
                Ty::Tuple(fields) => fields.iter().any(|field| self.search(field, follows, test, seen)),
                Ty::Array(inner, _)
                | Ty::GenericArray(inner, _)
                | Ty::Slice(inner)
                | Ty::Vec(inner)
                | Ty::Cell(inner) => self.search(inner, follows, test, seen),
                Ty::Ref(_, pointee) => follows && self.search(pointee, follows, test, seen),
                Ty::Adt(id) if !seen.contains(&id.0) => {
                    seen.push(id.0);
                    let mut fields = self.adts[id.0].variants.iter().flat_map(|variant| &variant.fields);
                    fields.any(|field| self.search(&field.ty, follows, test, seen))
                }
                _ => false,
            }
    }

    /// Whether a field of a struct or enum leads to that type again. A walk over types that stops at such fields ends.
    pub fn leads_back(&self, owner: &Ty, field: &Ty) -> bool {
        matches!(owner, Ty::Adt(_)) && self.reaches(field, &|part| part == owner)
    }

    /// Whether a value owns a `Vec`, so that it is moved and freed, not copied.
    pub fn owns_heap(&self, ty: &Ty) -> bool {
        self.holds(ty, &|part| matches!(part, Ty::Vec(_)))
    }

    /// Whether something can be changed through a value of this type.
    pub fn holds_mutable_borrow(&self, ty: &Ty) -> bool {
        self.holds(ty, &|part| matches!(part, Ty::Ref(Mutability::Mutable, _)))
    }

    /// Whether a value leads to a mutable borrow, if only through a shared one. The prover follows such borrows too.
    pub fn reaches_mutable_borrow(&self, ty: &Ty) -> bool {
        self.reaches(ty, &|part| matches!(part, Ty::Ref(Mutability::Mutable, _)))
    }

    /// A size in bytes that no layout of `ty`, in Rust or in C, can be below.
    pub fn min_size(&self, ty: &Ty) -> u64 {
        let sum = |variant: usize| -> u64 {
            self.fields(ty, variant).into_iter().fold(0, |size, field| size.saturating_add(self.min_size(field)))
        };
        match ty {
            Ty::Bool => 1,
            Ty::Int(int) => u64::from(int.bits / 8),
            Ty::Char | Ty::Float(FloatTy::F32) => 4,
            Ty::Float(FloatTy::F64) => 8,
            Ty::Exact | Ty::Slice(_) | Ty::Str | Ty::GenericArray(..) | Ty::Opaque(_) => 0,
            Ty::Vec(_) | Ty::Ref(..) | Ty::FnPtr(..) => u64::from(self.pointer_bits / 8),
            Ty::Array(element, len) => self.min_size(element).saturating_mul(*len),
            Ty::Tuple(_) | Ty::Cell(_) => sum(0),
            Ty::Adt(id) => {
                // A variant that has no values needs no room, nor a tag.
                let all = 0..self.adts[id.0].variants.len();
                let sure: Vec<u64> = all.clone().filter(|own| self.surely_has_values(ty, *own)).map(sum).collect();
                let least = all.map(sum).min().unwrap_or(0);
                sure.iter().copied().fold(least.max(u64::from(sure.len() > 1)), u64::max)
            }
        }
    }

    fn surely_has_values(&self, ty: &Ty, variant: usize) -> bool {
        let has_values = |ty: &Ty| match ty {
            // `!` is a `()` here.
            _ if ty.is_unit() => false,
            Ty::Opaque(_) => false,
            Ty::Adt(id) if self.adts[id.0].has_no_values => false,
            Ty::Array(element, _) | Ty::GenericArray(element, _) => {
                self.surely_has_values(&Ty::Tuple([(**element).clone()].into()), 0)
            }
            Ty::Tuple(_) | Ty::Cell(_) => self.surely_has_values(ty, 0),
            Ty::Adt(id) => (0..self.adts[id.0].variants.len()).any(|variant| self.surely_has_values(ty, variant)),
            _ => true,
        };
        self.fields(ty, variant).into_iter().all(has_values)
    }

    /// The most elements that a slice or `Vec` of `element` can have.
    pub fn max_len(&self, element: &Ty) -> BigInt {
        match self.min_size(element) {
            0 => self.usize().max_value(),
            size if self.has_real_lengths && self.pointer_bits >= 64 => (BigInt::from(1) << 56u32) / size,
            size => (self.usize().max_value() >> 1u32) / size,
        }
    }

    /// The type as Rust spells it, without module paths.
    pub fn type_name(&self, ty: &Ty) -> String {
        let list =
            |types: &[Ty]| -> String { types.iter().map(|ty| self.type_name(ty)).collect::<Vec<_>>().join(", ") };
        match ty {
            Ty::Bool => "bool".into(),
            Ty::Int(int) => int.to_string(),
            Ty::Exact => "int".into(),
            Ty::Float(FloatTy::F32) => "f32".into(),
            Ty::Float(FloatTy::F64) => "f64".into(),
            Ty::Char => "char".into(),
            Ty::Str => "str".into(),
            Ty::Tuple(fields) if fields.len() == 1 => format!("({},)", list(fields)),
            Ty::Tuple(fields) => format!("({})", list(fields)),
            Ty::Array(element, len) => format!("[{}; {len}]", self.type_name(element)),
            Ty::GenericArray(element, len) => format!("[{}; {}]", self.type_name(element), self.constant_name(*len)),
            Ty::Opaque(opaque) => opaque.name.clone(),
            Ty::Cell(content) => format!("Cell<{}>", self.type_name(content)),
            Ty::Slice(element) => format!("[{}]", self.type_name(element)),
            Ty::Vec(element) => format!("Vec<{}>", self.type_name(element)),
            Ty::Ref(Mutability::Shared, pointee) => format!("&{}", self.type_name(pointee)),
            Ty::Ref(Mutability::Mutable, pointee) => format!("&mut {}", self.type_name(pointee)),
            Ty::Adt(id) => self.adts[id.0].path.last().map(|last| self.segment_name(last)).unwrap_or_default(),
            Ty::FnPtr(params, result) if result.is_unit() => format!("fn({})", list(params)),
            Ty::FnPtr(params, result) => format!("fn({}) -> {}", list(params), self.type_name(result)),
        }
    }
}
