//! The Rust side of the boundary to the C: what a unit expands to.
//!
//! The front end's plain Rust goes in. Each function that Rust can call comes out as a safe wrapper around its C entry,
//! with the original body kept for rustc to check, and each type with a description of its fields. The wrappers convert
//! values through `stipula::__boundary`, which compares the two layouts as rustc computes them; what this crate works
//! out from the IR only decides how much memory to set aside.

mod call;
mod callbacks;
mod crossing;
pub mod diagnostics;
mod generics;
mod hooks;
mod items;
pub mod link;
mod pointers;
mod sizes;
mod types;
mod wrapper;

use crossing::Crossing;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use stipula_ir::Unit;

pub use callbacks::refusals;
pub use hooks::scope;
pub use items::without_wrappers;

/// How a unit's Rust reaches its C.
pub struct Linkage {
    /// The path of the `stipula` crate.
    pub stipula: TokenStream,
    /// As in the transpiler's options.
    pub hash: String,
    /// The static library to link, unless nothing will be.
    pub library: Option<String>,
    pub unwinds: bool,
    /// The C calls the allocator hook.
    pub allocates: bool,
    /// The message of each check that is left in the C, and where the user wrote it.
    pub traps: Vec<(String, Span)>,
    /// The unit is a module, and not items beside their neighbours.
    pub is_module: bool,
    /// The modules of the units that it uses.
    pub imports: Vec<syn::Path>,
}

/// The unit's items with their wrappers. There must have been no error.
pub fn with_wrappers(front: stipula_frontend::Output, linkage: &Linkage) -> Vec<syn::Item> {
    let crossing = Crossing::of(&front);
    let context = Context { unit: &front.unit, entries: &front.entries, crossing: &crossing, linkage, depth: 0 };
    items::wrap(context, front.rust)
}

/// All that generated code depends on, at one place in the unit.
#[derive(Clone, Copy)]
struct Context<'a> {
    unit: &'a Unit,
    entries: &'a [Vec<generics::Instance>],
    crossing: &'a Crossing,
    linkage: &'a Linkage,
    /// How many modules lie between this place and the unit's top.
    depth: usize,
}

impl Context<'_> {
    /// The path of the support code.
    fn support(&self) -> TokenStream {
        let stipula = &self.linkage.stipula;
        quote!(#stipula::__boundary)
    }

    fn uses_heap(&self) -> bool {
        self.crossing.needs_heap || self.linkage.allocates
    }

    fn own_type_name(&self) -> Ident {
        format_ident!("__Stipula{}", self.linkage.hash)
    }

    /// The path of an item at the unit's top.
    fn at_top(&self, name: Ident) -> TokenStream {
        let up = vec![quote!(super::); self.depth];
        quote!(#(#up)* #name)
    }

    /// A type of the unit's own, which carries its allocator.
    fn own_type(&self) -> TokenStream {
        self.at_top(self.own_type_name())
    }

    /// The units to whose generic functions this one may pass its type parameters.
    fn generic_imports(&self) -> &[syn::Path] {
        if self.crossing.imports_generics { &self.linkage.imports } else { &[] }
    }

    fn import_name(&self, index: usize) -> Ident {
        format_ident!("__Stipula{}Import{index}", self.linkage.hash)
    }

    /// The bounds of a type parameter, which give it a name and a C form.
    fn bounds(&self, sized: bool) -> TokenStream {
        let (support, name) = (self.support(), if sized { quote!(Cross) } else { quote!(Pointee) });
        let imported = (0..self.generic_imports().len()).map(|index| self.at_top(self.import_name(index)));
        let markers = [self.marker()].into_iter().chain(imported);
        quote!(#(#support::#name<#markers>)+*)
    }

    /// The `Name` of a type that has those bounds.
    fn name_of(&self, ty: TokenStream) -> TokenStream {
        let (support, marker) = (self.support(), self.marker());
        quote!(<#ty as #support::Pointee<#marker>>::POINTEE_NAME)
    }

    /// The `U` of `Cross<U>`.
    fn marker(&self) -> TokenStream {
        let support = self.support();
        if self.crossing.has_own_impls() { self.own_type() } else { quote!(#support::Plain) }
    }

    fn cross(&self) -> TokenStream {
        let (support, marker) = (self.support(), self.marker());
        quote!(#support::Cross<#marker>)
    }

    /// `"C-unwind"` does not link where there is no unwinder.
    fn abi(&self) -> TokenStream {
        if self.linkage.unwinds { quote!(extern "C-unwind") } else { quote!(extern "C") }
    }
}

/// A name for a variable of ours, which no name of the user's can meet.
fn local(name: &str, index: usize) -> Ident {
    Ident::new(&format!("__{name}{index}"), Span::mixed_site())
}
