//! How much memory the conversion of a value takes, judged from its type in the IR. Sizes are upper bounds.

use stipula_ir::{Origin, Ty, Unit};
use stipula_transpiler::abi::{self, parts};
use stipula_transpiler::layout::{DataModel, Extent};

/// A call that needs more than this takes it from the heap.
const MOST_STACK: u64 = 64 << 10;

/// A short slice is converted on the stack.
const SHORT_SLICE: u64 = 256;

/// The record of one loan, with padding before it.
const LOAN: u64 = 48;

/// Of a type's C form.
pub fn extent(unit: &Unit, ty: &Ty) -> Extent {
    DataModel::LARGEST.extent(unit, ty)
}

pub fn c_size(unit: &Unit, ty: &Ty) -> u64 {
    extent(unit, ty).size
}

/// Whether conversion may move more through the stack than a call should take of it.
pub fn is_bulky<'a>(unit: &'a Unit, signature: &[&'a Ty]) -> bool {
    let is_built = |ty: &&Ty| match ty {
        Ty::Adt(id) => !matches!(unit.adts[id.0].origin, Origin::Unit(_)) || unit.adts[id.0].is_converted,
        _ => false,
    };
    let reached = abi::reachable(unit, signature.iter().copied());
    let of_callbacks = reached.iter().flat_map(|ty| match ty {
        Ty::FnPtr(params, result) => params.iter().chain([&**result]).collect(),
        _ => Vec::new(),
    });
    signature
        .iter()
        .copied()
        .chain(of_callbacks)
        .chain(reached.iter().copied().filter(is_built))
        .any(|ty| c_size(unit, ty) > MOST_STACK)
}

pub fn holds_reference(unit: &Unit, ty: &Ty) -> bool {
    unit.holds(ty, &|part| matches!(part, Ty::Ref(..)))
}

/// Whether both forms will turn out to be the same bytes. Rust may reorder a tuple, but has no reason to if all its
/// fields are alike.
pub fn is_direct(unit: &Unit, ty: &Ty) -> bool {
    let all_parts = || parts(unit, ty).into_iter().all(|part| is_direct(unit, part));
    match ty {
        // These have an alignment in Rust alone.
        Ty::Array(element, 0) => c_size(unit, element) == 1 && all_parts(),
        Ty::Adt(id) if unit.adts[id.0].align.is_some() && abi::is_absent(unit, ty) => false,
        Ty::Array(..) | Ty::Slice(_) => all_parts(),
        Ty::Tuple(fields) => fields.windows(2).all(|pair| pair[0] == pair[1]) && all_parts(),
        Ty::Adt(id) => match unit.adts[id.0].origin {
            Origin::Unit(_) => !unit.adts[id.0].is_converted && all_parts(),
            Origin::Core => unit.adts[id.0].path.last().is_some_and(|last| last.name == "Ordering"),
            Origin::Option | Origin::Result | Origin::Box | Origin::Ghost => false,
        },
        Ty::Ref(_, pointee) => !abi::is_slice_reference(ty) && !abi::is_absent(unit, pointee) && !needs_loan(unit, ty),
        Ty::Vec(_) | Ty::FnPtr(..) | Ty::GenericArray(..) | Ty::Opaque(_) | Ty::Cell(_) => false,
        Ty::Bool | Ty::Int(_) | Ty::Float(_) | Ty::Char | Ty::Str | Ty::Exact => true,
    }
}

/// Whether a mutable borrow is sure to be converted where it lies, a field at a time.
pub fn converts_in_place(unit: &Unit, ty: &Ty) -> bool {
    match ty {
        _ if is_direct(unit, ty) => true,
        Ty::Vec(element) => is_direct(unit, element),
        Ty::Ref(_, pointee) => is_direct(unit, pointee),
        Ty::Adt(id) => {
            let (adt, parts) = (&unit.adts[id.0], parts(unit, ty));
            match adt.origin {
                Origin::Option => matches!(parts[..], [Ty::Int(_) | Ty::Float(_)]),
                Origin::Unit(_) if adt.tag.is_none() && !adt.is_converted => {
                    parts.into_iter().all(|part| converts_in_place(unit, part))
                }
                _ => false,
            }
        }
        _ => false,
    }
}

pub fn needs_loan(unit: &Unit, reference: &Ty) -> bool {
    reference.pointee().is_some_and(|pointee| !is_direct(unit, pointee))
}

/// The memory for the loans of one call.
#[derive(Clone, Copy, Default)]
pub struct Scratch {
    pub stack: u64,
    /// The stack may not be enough.
    pub heap: bool,
}

impl Scratch {
    pub fn for_arguments<'a>(unit: &Unit, types: impl IntoIterator<Item = &'a Ty>) -> Scratch {
        let needed = Scratch::for_all(unit, types);
        if needed.stack > MOST_STACK { Scratch { stack: SHORT_SLICE, heap: true } } else { needed }
    }

    fn for_all<'a>(unit: &Unit, types: impl IntoIterator<Item = &'a Ty>) -> Scratch {
        types.into_iter().map(|ty| Scratch::for_one(unit, ty)).fold(Scratch::default(), Scratch::and)
    }

    fn for_one(unit: &Unit, ty: &Ty) -> Scratch {
        let inner = || Scratch::for_all(unit, parts(unit, ty));
        match ty {
            Ty::Ref(..) if !needs_loan(unit, ty) => Scratch::default(),
            Ty::Vec(element) if is_direct(unit, element) => Scratch::default(),
            Ty::Ref(_, pointee) => {
                let Extent { size, align } = extent(unit, pointee);
                inner().and(Scratch { stack: size.saturating_add(align + LOAN), heap: false })
            }
            Ty::Slice(_) | Ty::Vec(_) => Scratch { stack: SHORT_SLICE, heap: true },
            Ty::Array(_, len) => {
                let each = inner();
                Scratch { stack: each.stack.saturating_mul(*len), ..each }
            }
            _ => inner(),
        }
    }

    fn and(self, other: Scratch) -> Scratch {
        Scratch { stack: self.stack.saturating_add(other.stack), heap: self.heap || other.heap }
    }
}
