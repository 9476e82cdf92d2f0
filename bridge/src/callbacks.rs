//! Refuses the `fn` pointers through which a reference could outlive what it points to.
//!
//! When C calls a Rust function, a reference to a value that is not direct points to a copy, which lasts for that call.

use crate::crossing::{converted_pointee, generic_type};
use crate::sizes::holds_reference;
use stipula_frontend::Output;
use stipula_ir::{Diagnostic, Ty, Unit};
use stipula_transpiler::abi::{reachable, signature};
use syn::visit::{self, Visit};

/// What cannot cross the boundary soundly.
pub fn refusals(front: &Output) -> Vec<Diagnostic> {
    let unit = &front.unit;
    let mut refusals = Vec::new();
    for (id, args) in front.entries.iter().flatten() {
        let function = &unit.functions[id.0];
        for pointer in reachable(unit, signature(function)) {
            let Ty::FnPtr(params, result) = pointer else { continue };
            let lends_copy = params.iter().any(|ty| borrows_copy(unit, ty));
            let (note, help) = if holds_reference(unit, result) && (lends_copy || borrows_copy(unit, result)) {
                ("its result could point to that copy", "return an index or a value")
            } else if lends_copy
                && (names_lifetime(front, params.len())
                    || args.iter().filter_map(generic_type).any(|ty| borrows_copy(unit, ty)))
            {
                ("the function could keep a reference to that copy", "write the parameter as `&T`, with no lifetime")
            } else {
                continue;
            };
            let message = format!("`{}` cannot be passed between Rust and this unit", unit.type_name(pointer));
            let note = format!("a call through it converts a borrowed value for that call alone, and {note}");
            let help = format!("{help}, or borrow only scalars, and arrays, slices and structs of them");
            refusals.push(Diagnostic::error("boundary-borrow", function.pos, message).note(note).help(help));
        }
    }
    refusals.dedup();
    refusals
}

fn borrows_copy(unit: &Unit, ty: &Ty) -> bool {
    unit.holds(ty, &|part| converted_pointee(unit, part).is_some())
}

/// Whether the unit writes a pointer type of this many parameters, one of which has a lifetime from outside the pointer.
/// The IR has no lifetimes to tell which pointer that is.
fn names_lifetime(front: &Output, arity: usize) -> bool {
    let mut search = Search { arity, in_parameter: false, in_alias: false, found: false };
    front.rust.iter().for_each(|item| search.visit_item(item));
    search.found
}

struct Search {
    arity: usize,
    in_parameter: bool,
    /// An alias can carry `'static` into a parameter unseen.
    in_alias: bool,
    found: bool,
}

impl Visit<'_> for Search {
    fn visit_item_type(&mut self, alias: &syn::ItemType) {
        self.in_alias = true;
        self.visit_type(&alias.ty);
        self.in_alias = false;
    }

    fn visit_type_fn_ptr(&mut self, pointer: &syn::TypeFnPtr) {
        let outer = self.in_parameter;
        self.in_parameter = pointer.inputs.len() == self.arity;
        pointer.inputs.iter().for_each(|input| self.visit_type(&input.ty));
        self.in_parameter = outer;
    }

    fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
        if !matches!(&*reference.elem, syn::Type::Path(pointee) if pointee.path.is_ident("str")) {
            visit::visit_type_reference(self, reference);
        }
    }

    fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
        self.found |= (self.in_parameter && lifetime.ident != "_") || (self.in_alias && lifetime.ident == "static");
    }
}
