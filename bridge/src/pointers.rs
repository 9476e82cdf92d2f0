//! `fn` pointers. C calls a Rust function through a thunk, and Rust calls a function of the unit through a wrapper.

use crate::call::{self, Caller, begin, c_parameters, empty_room, in_register, pointer};
use crate::sizes::c_size;
use crate::{Context, generics, local};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::BTreeMap;
use stipula_ir::{FnId, Ty};
use stipula_transpiler::abi::{self, Passing, parameter_types};

/// One `impl` of `Cross` for each number of parameters that the unit's pointers have.
pub fn impls(context: Context) -> TokenStream {
    let mut by_arity: BTreeMap<usize, Vec<Signature>> = BTreeMap::new();
    for ty in &context.crossing.pointers {
        if let Ty::FnPtr(params, result) = ty {
            by_arity.entry(params.len()).or_default().push(Signature { ty, params, result });
        }
    }
    by_arity.iter().map(|(arity, signatures)| Generic::new(context, *arity).cross(signatures)).collect()
}

struct Signature<'a> {
    ty: &'a Ty,
    params: &'a [Ty],
    result: &'a Ty,
}

/// The code for `fn(A0, A1, ..) -> R`.
struct Generic<'a> {
    context: Context<'a>,
    params: Vec<Ident>,
    /// The generic parameters, as declared and as passed on.
    declared: TokenStream,
    passed: TokenStream,
    pointer: TokenStream,
}

impl<'a> Generic<'a> {
    fn new(context: Context<'a>, arity: usize) -> Generic<'a> {
        let params: Vec<Ident> = (0..arity).map(|index| format_ident!("__A{index}")).collect();
        let cross = context.cross();
        let declared = quote!(<#(#params: #cross,)* __R: #cross>);
        let (passed, pointer) = (quote!(::<#(#params,)* __R>), quote!(fn(#(#params),*) -> __R));
        Generic { context, params, declared, passed, pointer }
    }

    fn cross(&self, signatures: &[Signature]) -> TokenStream {
        let Generic { context, declared, pointer: ty, .. } = self;
        let (support, cross, bytes) = (context.support(), context.cross(), pointer());
        let result = format_ident!("__R");
        let name = generics::name(*context, "fn", self.params.iter().chain([&result]).map(|ty| quote!(#ty::NAME)));
        let names = signatures.iter().map(|signature| generics::type_name(*context, signature.ty));
        let which = quote!(const { <Self as #cross>::NAME.position(&[#(#names),*]) });
        let indices: Vec<usize> = (0..signatures.len()).collect();
        let thunks = signatures.iter().map(|signature| self.thunk(signature));
        let wrappers = signatures.iter().map(|signature| self.wrappers(signature));
        quote! {
            unsafe impl #declared #cross for #ty {
                const NAME: #support::Name = #name;
                const LAYOUT: #support::Layout = #support::FunctionPointer::LAYOUT;

                #[inline]
                unsafe fn lower(__rust: #bytes, __c: #bytes, _: #support::Pass<'_>) {
                    let __call = match #which { #(#indices => #thunks,)* _ => #support::unknown_function() };
                    let __context = unsafe { __rust.cast::<Self>().read() } as *const ();
                    let __pointer = #support::FunctionPointer { call: __call, context: __context };
                    unsafe { __c.cast::<#support::FunctionPointer>().write(__pointer) }
                }

                #[inline]
                unsafe fn raise(__c: #bytes, __rust: #bytes, _: #support::Pass<'_>) {
                    let __pointer = unsafe { __c.cast::<#support::FunctionPointer>().read() };
                    let __function: Self = match #which {
                        _ if !__pointer.context.is_null() => unsafe { ::core::mem::transmute(__pointer.context) },
                        #(#indices => #wrappers,)*
                        _ => #support::unknown_function(),
                    };
                    unsafe { __rust.cast::<Self>().write(__function) }
                }
            }
        }
    }

    /// The address of a C function that calls the Rust function which is its context.
    fn thunk(&self, signature: &Signature) -> TokenStream {
        let Generic { context, declared, passed, pointer: ty, .. } = self;
        let (marker, abi, call, bytes) = (context.marker(), context.abi(), local("call", 0), pointer());
        let mut c_params = Vec::new();
        let arguments: Vec<_> = signature.params.iter().map(|ty| self.received(ty, &mut c_params)).collect();
        let names: Vec<Ident> = (0..arguments.len()).map(|index| local("parameter", index)).collect();
        let (mut returns, mut finish, mut place) = (None, None, quote!(__room.start()));
        match abi::result_passing(context.unit, signature.result) {
            Passing::Value => (returns, finish) = (Some(in_register(signature.result)), Some(quote!(__room.get(0)))),
            Passing::Pointer => {
                c_params.push(quote!(__out: #bytes));
                place = quote!(__out);
            }
            Passing::Absent | Passing::Pair => {}
        }
        let (begin, room, returns) =
            (begin(*context, signature.params, true), empty_room(*context, 16), returns.iter());
        quote!({
            unsafe #abi fn __thunk #declared (__function: *const (), #(#c_params),*) #(-> #returns)* {
                unsafe {
                    #begin
                    let mut __room = #room;
                    let (#(#names,)*) = (#(#arguments,)*);
                    let __result = #call.run(|| ::core::mem::transmute::<*const (), #ty>(__function)(#(#names),*));
                    #call.give::<#marker, __R>(__result, #place);
                    #call.end();
                    #finish
                }
            }
            __thunk #passed as *const ()
        })
    }

    /// The Rust value of a thunk's argument, whose C parameters it adds.
    fn received(&self, ty: &Ty, c_params: &mut Vec<TokenStream>) -> TokenStream {
        let passing = abi::parameter_passing(self.context.unit, ty);
        let mut names = Vec::new();
        for c_type in c_parameters(passing, ty) {
            let name = local("c", c_params.len());
            c_params.push(quote!(#name: #c_type));
            names.push(name);
        }
        let room = empty_room(self.context, c_size(self.context.unit, ty));
        let form = match passing {
            Passing::Pointer => quote!(#(#names)*),
            Passing::Pair => quote!({ #room }.put([#(#names as *const ()),*])),
            Passing::Value | Passing::Absent => quote!({ #room }.put((#(#names)*))),
        };
        let (marker, call) = (self.context.marker(), local("call", 0));
        quote!(#call.take::<#marker, _>(#form))
    }

    /// The Rust function that stands for the unit's function to which `__pointer` points.
    fn wrappers(&self, signature: &Signature) -> TokenStream {
        let Generic { context, passed, .. } = self;
        let fits = |id: &&FnId| {
            let function = &context.unit.functions[id.0];
            parameter_types(function).eq(signature.params) && function.return_type() == signature.result
        };
        let targets: Vec<&FnId> = context.crossing.targets.iter().filter(fits).collect();
        let symbols = targets.iter().map(|id| format_ident!("{}", abi::pointer_symbol(&context.linkage.hash, **id)));
        let wrappers = targets.iter().map(|id| self.wrapper(**id));
        let (support, abi) = (context.support(), context.abi());
        quote! {
            #(if { unsafe #abi { fn #symbols(); } __pointer.call == #symbols as *const () } {
                #wrappers
                __wrapper #passed
            } else)* {
                #support::unknown_function()
            }
        }
    }

    fn wrapper(&self, id: FnId) -> TokenStream {
        let Generic { context, params, declared, .. } = self;
        let names: Vec<Ident> = (0..params.len()).map(|index| local("parameter", index)).collect();
        let arguments = names.iter().map(|name| quote!(#name)).collect();
        let caller = Caller { arguments, result: Some(quote!(__R)), generic: true, shows_pointers: false };
        let symbol = abi::entry_symbol(&context.linkage.hash, id);
        let body = call::call(*context, &context.unit.functions[id.0], &symbol, &caller);
        quote!(fn __wrapper #declared (#(#names: #params),*) -> __R #body)
    }
}
