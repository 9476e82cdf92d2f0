//! How much memory the conversion of a value takes, judged from its type in the IR. Sizes are upper bounds.

use stipula_ir::{Mutability, Origin, Ty, Unit};
use stipula_transpiler::abi::{self, parts};
use stipula_transpiler::layout::DataModel;

/// A call that needs more than this takes it from the heap.
const MOST_STACK: u64 = 64 << 10;

/// A short slice is converted on the stack.
const SHORT_SLICE: u64 = 256;

/// The record of one loan, with padding before it and before its values.
const LOAN: u64 = 96;

/// The size of a type's C form.
pub fn c_size(unit: &Unit, ty: &Ty) -> u64 {
    DataModel::LARGEST.extent(unit, ty).size
}

pub fn holds_reference(unit: &Unit, ty: &Ty) -> bool {
    unit.holds(ty, &|part| matches!(part, Ty::Ref(..)))
}

/// Whether both forms will turn out to be the same bytes. Rust may reorder a tuple, but has no reason to if all its
/// fields are alike.
pub fn is_direct(unit: &Unit, ty: &Ty) -> bool {
    let all_parts = || parts(unit, ty).into_iter().all(|part| is_direct(unit, part));
    match ty {
        // It has an alignment in Rust alone.
        Ty::Array(element, 0) => c_size(unit, element) == 1,
        Ty::Array(..) | Ty::Slice(_) => all_parts(),
        Ty::Tuple(fields) => fields.windows(2).all(|pair| pair[0] == pair[1]) && all_parts(),
        Ty::Adt(id) => match unit.adts[id.0].origin {
            Origin::Unit(_) => all_parts(),
            Origin::Core => unit.adts[id.0].path.last().is_some_and(|last| last.name == "Ordering"),
            Origin::Option | Origin::Result | Origin::Box => false,
        },
        Ty::Ref(_, pointee) => !abi::is_slice_reference(ty) && !abi::is_absent(unit, pointee) && !needs_loan(unit, ty),
        Ty::Vec(_) | Ty::FnPtr(..) | Ty::GenericArray(..) | Ty::Opaque(_) | Ty::Cell(_) => false,
        Ty::Bool | Ty::Int(_) | Ty::Float(_) | Ty::Char | Ty::Str | Ty::Exact => true,
    }
}

pub fn needs_loan(unit: &Unit, reference: &Ty) -> bool {
    let Ty::Ref(mutability, pointee) = reference else { return false };
    !is_direct(unit, pointee) || (*mutability == Mutability::Mutable && holds_reference(unit, pointee))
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
                inner().and(Scratch { stack: c_size(unit, pointee).saturating_add(LOAN), heap: false })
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
