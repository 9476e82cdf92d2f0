//! A survey of the types that cross a unit's boundary: what they need of the expansion.

use crate::sizes::{Scratch, holds_reference, is_direct};
use std::collections::BTreeSet;
use stipula_ir::{AdtId, Body, FnId, Function, GenericArg, Ty, Unit};
use stipula_transpiler::abi::{parameter_types, reachable, signature};

pub struct Crossing {
    pub has_vec: bool,
    /// Each type of `fn` pointer.
    pub pointers: Vec<Ty>,
    /// The functions to which C can hand Rust a pointer.
    pub targets: Vec<FnId>,
    /// Rust's side needs `alloc`.
    pub needs_heap: bool,
    /// It calls a generic function of another unit.
    pub imports_generics: bool,
}

impl Crossing {
    pub fn of(front: &stipula_frontend::Output) -> Crossing {
        let unit = &front.unit;
        // Every type of the unit gets a description, and every generic argument must meet a bound, crossing or not.
        let adts: Vec<Ty> = (0..unit.adts.len()).map(|id| Ty::Adt(AdtId(id))).collect();
        let paths = unit.functions.iter().map(|function| &function.path).chain(unit.adts.iter().map(|adt| &adt.path));
        let args = paths.flatten().flat_map(|segment| &segment.args).filter_map(generic_type);
        let described = reachable(unit, adts.iter().chain(args).chain(unit.functions.iter().flat_map(signature)));

        let has_vec = described.iter().any(|ty| matches!(ty, Ty::Vec(_)));
        let pointers: Vec<Ty> = described.into_iter().filter(|ty| matches!(ty, Ty::FnPtr(..))).cloned().collect();
        let targets = if pointers.is_empty() { Vec::new() } else { unit.pointer_targets().into_iter().collect() };
        let mut imported = unit.functions.iter().filter(|function| function.pos.file != 0);
        let imports_generics = imported.any(|function| function.path.iter().any(|segment| !segment.args.is_empty()));
        let mut crossing = Crossing { has_vec, pointers, targets, needs_heap: has_vec, imports_generics };

        let constants = constant_types(unit);
        for (id, _) in front.entries.iter().flatten() {
            crossing.add(unit, &unit.functions[id.0], &constants);
        }
        crossing
    }

    /// The unit implements `Cross` for types that are not its own.
    pub fn has_own_impls(&self) -> bool {
        self.has_vec || !self.pointers.is_empty()
    }

    fn add(&mut self, unit: &Unit, function: &Function, constants: &BTreeSet<&Ty>) {
        self.needs_heap |= Scratch::for_arguments(unit, parameter_types(function)).heap;
        // A converted constant that Rust gets a reference to is kept on the heap.
        let changed = parameter_types(function).filter(|ty| unit.holds_mutable_borrow(ty));
        let returned = reachable(unit, changed.map(|ty| ty.pointee().unwrap_or(ty)).chain([function.return_type()]));
        let mut borrowed = returned.into_iter().filter_map(|ty| converted_pointee(unit, ty));
        self.needs_heap |= borrowed.any(|ty| constants.contains(ty));

        for pointer in reachable(unit, signature(function)) {
            if let Ty::FnPtr(params, _) = pointer {
                self.needs_heap |= Scratch::for_arguments(unit, params.iter()).heap;
            }
        }
    }
}

pub fn generic_type(arg: &GenericArg) -> Option<&Ty> {
    if let GenericArg::Type(ty) = arg { Some(ty) } else { None }
}

/// The types that may lie in static memory: those of constants, here or in another unit.
fn constant_types(unit: &Unit) -> BTreeSet<&Ty> {
    let imported = unit.functions.iter().filter(|function| matches!(function.body, Body::Imported { .. }));
    let borrowed = imported.map(Function::return_type).filter(|ty| holds_reference(unit, ty));
    reachable(unit, unit.consts.iter().map(|constant| &constant.ty).chain(borrowed))
}

/// For a reference to values that are not direct, their type.
pub fn converted_pointee<'a>(unit: &Unit, ty: &'a Ty) -> Option<&'a Ty> {
    let pointee = ty.pointee().filter(|pointee| !is_direct(unit, pointee))?;
    Some(if let Ty::Slice(element) = pointee { element } else { pointee })
}
