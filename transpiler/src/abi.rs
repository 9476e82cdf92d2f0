//! The glue's symbols and its passing rule, for both sides of the boundary that the crate's documentation describes.

pub use crate::layout::{Arrangement, Layouts, Tag};

use std::collections::BTreeSet;
use stipula_ir::{Access, Body, FnId, Function, Ty, Unit};

/// How a value crosses the glue, or a call through a `fn` pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// It has no size, so it does not cross.
    Absent,
    Value,
    /// A pointer, then a length. Parameters alone.
    Pair,
    /// A parameter is a pointer to the value, which the callee then owns. A result is written through a last parameter.
    Pointer,
}

/// Whether a type has size 0, and so does not exist in C. An enum always has its tag.
pub fn is_absent(unit: &Unit, ty: &Ty) -> bool {
    match ty {
        Ty::Array(element, len) => *len == 0 || is_absent(unit, element),
        Ty::Adt(id) if unit.adts[id.0].tag.is_some() => false,
        Ty::Adt(_) | Ty::Tuple(_) | Ty::Cell(_) => unit.fields(ty, 0).into_iter().all(|field| is_absent(unit, field)),
        _ => false,
    }
}

/// Whether a type is a reference to a slice or `str`.
pub fn is_slice_reference(ty: &Ty) -> bool {
    matches!(ty.pointee(), Some(Ty::Slice(_) | Ty::Str))
}

pub fn parameter_passing(unit: &Unit, ty: &Ty) -> Passing {
    match ty {
        _ if is_absent(unit, ty) => Passing::Absent,
        _ if is_slice_reference(ty) => Passing::Pair,
        Ty::Int(int) if int.bits > 64 => Passing::Pointer,
        Ty::Bool | Ty::Int(_) | Ty::Float(_) | Ty::Char | Ty::Ref(..) => Passing::Value,
        _ => Passing::Pointer,
    }
}

pub fn result_passing(unit: &Unit, ty: &Ty) -> Passing {
    match parameter_passing(unit, ty) {
        Passing::Pair => Passing::Pointer,
        passing => passing,
    }
}

/// What `stipula_hardware.h` calls, after `stp_`: for a register, and to begin and end a critical section.
pub const HARDWARE_HOOKS: [&str; 3] = ["register_model", "critical_acquire", "critical_release"];

pub fn hook_symbol(hash: &str, name: &str) -> String {
    format!("stp_{hash}_{name}")
}

/// That of a constant that `is_static`, which Rust defines.
pub fn static_symbol(hash: &str, id: stipula_ir::ConstId) -> String {
    format!("stp_{hash}_s{}", id.0)
}

/// Whether code outside the unit calls the function by name. The glue defines [`entry_symbol`] for these, and for
/// `Unit::pointer_targets`.
pub fn has_entry(function: &Function) -> bool {
    function.access != Access::Internal
        && function.is_emitted()
        && matches!(function.body, Body::Code(_) | Body::Foreign(_))
}

pub fn parameter_types(function: &Function) -> impl Iterator<Item = &Ty> {
    function.params.iter().map(|param| &function.vars[param.0].ty)
}

pub fn signature(function: &Function) -> impl Iterator<Item = &Ty> {
    let has_code = !matches!(function.body, Body::Spec { .. } | Body::Missing);
    has_code.then(|| parameter_types(function).chain([function.return_type()])).into_iter().flatten()
}

/// The types in the signatures of all that calls, or is called by, code outside the unit.
pub fn crossing_types(unit: &Unit) -> impl Iterator<Item = &Ty> {
    let targets = unit.pointer_targets();
    let crossing = unit.function_ids().zip(&unit.functions).filter(move |(id, function)| {
        let is_elsewhere = matches!(function.body, Body::Imported { .. } | Body::Foreign(_) | Body::Opaque(_));
        function.is_emitted()
            && !function.annotations.is_runtime
            && (function.access != Access::Internal || is_elsewhere || targets.contains(id))
    });
    crossing.flat_map(|(_, function)| signature(function))
}

/// These types and all that they name.
pub fn reachable<'a>(unit: &'a Unit, types: impl IntoIterator<Item = &'a Ty>) -> BTreeSet<&'a Ty> {
    let mut pending: Vec<&Ty> = types.into_iter().collect();
    let mut found = BTreeSet::new();
    while let Some(ty) = pending.pop() {
        match ty {
            _ if !found.insert(ty) => {}
            Ty::FnPtr(params, result) => pending.extend(params.iter().chain([&**result])),
            _ => pending.extend(parts(unit, ty)),
        }
    }
    found
}

/// The types stored in a value, or for a reference, what it points to.
pub fn parts<'a>(unit: &'a Unit, ty: &'a Ty) -> Vec<&'a Ty> {
    match ty {
        Ty::Array(part, _) | Ty::Slice(part) | Ty::Vec(part) | Ty::Ref(_, part) => vec![part],
        Ty::Adt(id) => (0..unit.adts[id.0].variants.len()).flat_map(|variant| unit.fields(ty, variant)).collect(),
        _ => unit.fields(ty, 0),
    }
}

/// The entry that checks the `requires`.
pub fn entry_symbol(hash: &str, function: FnId) -> String {
    format!("stp_{hash}_f{}", function.0)
}

/// The entry that skips them, for a function that [`has_entry`] and `Annotations::unchecked_entry`.
pub fn unchecked_symbol(hash: &str, function: FnId) -> String {
    format!("stp_{hash}_u{}", function.0)
}

/// The `call` of a pointer to one of `Unit::pointer_targets`.
pub fn pointer_symbol(hash: &str, function: FnId) -> String {
    format!("stp_{hash}_p{}", function.0)
}

/// Rust's way into a function that `Function::is_supplied`.
pub fn thunk_symbol(hash: &str, function: FnId) -> String {
    format!("stp_{hash}_t{}", function.0)
}

/// Rust's trap hook.
pub fn trap_symbol(hash: &str) -> String {
    format!("stp_{hash}_trap")
}

/// Rust's hook for memory that is all zeros.
pub fn zeroed_symbol(hash: &str) -> String {
    format!("stp_{hash}_zeroed")
}

/// Rust's allocator hook.
pub fn realloc_symbol(hash: &str) -> String {
    format!("stp_{hash}_realloc")
}
