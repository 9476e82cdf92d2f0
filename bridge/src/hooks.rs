//! What a unit has once: its library, the hooks that its C calls, and the `impl`s that `stipula` cannot give.

use crate::call::{pointer, primitive};
use crate::{Context, pointers};
use proc_macro2::TokenStream;
use quote::quote;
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
    quote! {
        #own_type
        const _: () = {
            #(#[link(name = #library, kind = "static", modifiers = "+whole-archive")] unsafe #abi {})*

            #[unsafe(export_name = #trap)]
            unsafe #abi fn __trap(__message: *const ::core::primitive::u8, __len: #size) -> ! {
                unsafe { #support::trap(__message, __len) }
            }

            #heap
            #pointers
        };
    }
}

fn heap(context: Context) -> TokenStream {
    let (stipula, support, name) = (&context.linkage.stipula, context.support(), context.own_type_name());
    let (abi, bytes, size) = (context.abi(), pointer(), primitive("usize"));
    let symbol = abi::realloc_symbol(&context.linkage.hash);
    let vec = context.crossing.has_vec.then(|| quote!(#stipula::__cross_vec!(__alloc, #name);));
    quote! {
        extern crate alloc as __alloc;
        #stipula::__allocator!(__alloc, __realloc);
        #vec

        impl #name {
            #[doc(hidden)]
            #[allow(dead_code)]
            pub const REALLOC: #support::Realloc = __realloc;
        }

        #[unsafe(export_name = #symbol)]
        unsafe #abi fn __realloc_hook(__old: #bytes, __from: #size, __to: #size, __align: #size) -> #bytes {
            unsafe { __realloc(__old, __from, __to, __align) }
        }
    }
}
