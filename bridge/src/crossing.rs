//! A survey of the types that cross a unit's boundary: what they need of the expansion.

use crate::Plan;
use crate::sizes::Scratch;
use crate::types::Described;
use stipula_ir::{FnId, GenericArg, Ty, Unit};
use stipula_transpiler::abi::{parameter_types, reachable, signature};

pub struct Crossing {
    pub has_vec: bool,
    /// Each type of `fn` pointer.
    pub pointers: Vec<Ty>,
    /// The functions to which C can hand Rust a pointer.
    pub targets: Vec<FnId>,
    /// The plain functions that the C calls.
    pub supplied: Vec<FnId>,
    /// Rust's side needs `alloc`.
    pub needs_heap: bool,
}

impl Crossing {
    pub fn of(unit: &Unit, plan: &Plan, described: &Described) -> Crossing {
        let adts: Vec<Ty> = described.iter().map(|(_, adt)| Ty::Adt(*adt)).collect();
        let is_supplied = |id: &FnId| plan.uses_c() && unit.functions[id.0].is_supplied();
        let supplied: Vec<FnId> = unit.function_ids().filter(is_supplied).collect();
        let called = || plan.in_c().chain(supplied.iter().copied()).map(|id| &unit.functions[id.0]);
        let passed = reachable(unit, called().flat_map(signature));
        let all = reachable(unit, adts.iter().chain(called().flat_map(signature)));
        // A `PhantomData` has no parts, and is named by its argument.
        let all = reachable(unit, all.iter().flat_map(|ty| type_arguments(unit, ty).chain([*ty])));
        let has_vec = all.iter().any(|ty| matches!(ty, Ty::Vec(_)));
        let pointers = all.into_iter().filter(|ty| matches!(ty, Ty::FnPtr(..)));
        let pointers: Vec<Ty> = pointers.cloned().collect();
        let has_c =
            |id: &FnId| plan.link() == crate::Link::Needed && unit.functions[id.0].is_emitted() && !pointers.is_empty();
        let targets = unit.pointer_targets().into_iter().filter(has_c).collect();
        let of_callbacks =
            passed.into_iter().filter_map(|ty| if let Ty::FnPtr(params, _) = ty { Some(params) } else { None });
        let needs_heap = has_vec
            || called().any(|function| Scratch::for_arguments(unit, parameter_types(function)).heap)
            || of_callbacks.into_iter().any(|params| Scratch::for_arguments(unit, params.iter()).heap);
        Crossing { has_vec, pointers, targets, supplied, needs_heap }
    }

    /// The unit implements `Cross` for types that are not its own.
    pub fn has_own_impls(&self) -> bool {
        self.has_vec || !self.pointers.is_empty()
    }
}

fn type_arguments<'a>(unit: &'a Unit, ty: &Ty) -> impl Iterator<Item = &'a Ty> + use<'a> {
    let last = if let Ty::Adt(id) = ty { unit.adts[id.0].path.last() } else { None };
    last.into_iter()
        .flat_map(|own| &own.args)
        .filter_map(|arg| if let GenericArg::Type(ty) = arg { Some(ty) } else { None })
}
