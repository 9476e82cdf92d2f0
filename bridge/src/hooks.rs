//! What a unit has once: its library, the hooks that its C calls, and the `impl`s that `stipula` cannot give.

use crate::call::{pointer, primitive};
use crate::{Context, pointers};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use std::collections::BTreeMap;
use stipula_transpiler::abi;

pub fn items(context: Context) -> TokenStream {
    let (support, abi, size) = (context.support(), context.abi(), primitive("usize"));
    let name = context.own_type_name();
    let own_type = (context.uses_heap() || context.crossing.has_own_impls())
        .then(|| quote!(#[doc(hidden)] #[allow(dead_code, non_camel_case_types)] pub enum #name {}));
    // Units call each other in cycles, so the linker must not pick from a library only what is missing so far.
    let library = context.linkage.library.iter();
    let trap = abi::trap_symbol(&context.linkage.hash);
    let heap = context.uses_heap().then(|| heap(context));
    let pointers = pointers::impls(context);
    let markers = markers(context);
    let sites = trap_sites(context);
    let hooks = quote! {
            #(#[link(name = #library, kind = "static", modifiers = "+whole-archive")] unsafe #abi {})*

            #[unsafe(export_name = #trap)]
            unsafe #abi fn __trap(__message: *const ::core::primitive::u8, __len: #size) -> ! {
                use #support::trap as __raise;
                let __text = unsafe { #support::trap_text(__message, __len) };
                match #support::trap_key(__text) { #(#sites,)* _ => __raise(__text) }
            }

            #heap
            #pointers
    };
    let hooks = scope("HOOKS", &context.linkage.hash, hooks);
    quote!(#own_type #markers #hooks)
}

/// An arm for each check, whose call stands at the user's token, so that this is the panic's location. It is chosen by
/// `trap_key` of the message, as a second copy of the messages would take room.
fn trap_sites(context: Context) -> Vec<TokenStream> {
    let key = |text: &str| text.bytes().fold(0_u32, |key, byte| (key ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let sites: BTreeMap<u32, Span> =
        context.linkage.traps.iter().rev().map(|(text, span)| (key(text), *span)).collect();
    let (text, arms) = (quote!(__text), sites.into_iter());
    let calls = arms.map(|(key, span)| (key, quote_spanned!(span=> __raise(#text))));
    calls.map(|(key, call)| quote!(#key => #call)).collect()
}

/// Keeps items and statements out of the user's namespace. The constant has a name, as a unit that is one function may
/// stand in an `impl`.
pub fn scope(purpose: &str, hash: &str, contents: TokenStream) -> TokenStream {
    let name = format_ident!("__STIPULA_{purpose}_{}", hash.to_uppercase());
    quote!(#[doc(hidden)] #[allow(dead_code, non_local_definitions)] const #name: () = { #contents };)
}

/// Gives this unit's `U` of `Cross<U>` to the units that use it, and names theirs.
fn markers(context: Context) -> TokenStream {
    let (marker, paths) = (context.marker(), context.generic_imports());
    let exported =
        context.linkage.is_module.then(|| quote!(#[doc(hidden)] #[allow(dead_code)] pub type __StipulaUnit = #marker;));
    let names = (0..paths.len()).map(|index| context.import_name(index));
    quote!(#exported #(#[allow(dead_code)] type #names = #paths::__StipulaUnit;)*)
}

fn heap(context: Context) -> TokenStream {
    let (stipula, support, name) = (&context.linkage.stipula, context.support(), context.own_type_name());
    let (abi, bytes, size) = (context.abi(), pointer(), primitive("usize"));
    let symbol = abi::realloc_symbol(&context.linkage.hash);
    let vec = context.crossing.has_vec.then(|| quote!(#stipula::__cross_vec!(__alloc, #name);));
    quote! {
        extern crate alloc as __alloc;
        #vec

        impl #name {
            #[doc(hidden)]
            pub const HEAP: &'static #support::Heap = &#support::Heap {
                alloc: __alloc::alloc::alloc,
                realloc: __alloc::alloc::realloc,
                dealloc: __alloc::alloc::dealloc,
                handle_alloc_error: __alloc::alloc::handle_alloc_error,
            };
        }

        #[unsafe(export_name = #symbol)]
        unsafe #abi fn __realloc(__old: #bytes, __from: #size, __to: #size, __align: #size) -> #bytes {
            unsafe { #name::HEAP.resize(__old, __from, __to, __align) }
        }
    }
}
