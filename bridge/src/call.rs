//! The code of one call of a C entry. It names none of the user's types: rustc infers them from the arguments.

use crate::sizes::{Scratch, c_size};
use crate::{Context, local, types};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};
use stipula_ir::{FloatTy, Function, Mutability, Ty};
use stipula_transpiler::abi::{self, Passing, parameter_types};

/// A Rust function that passes its arguments on.
pub struct Caller {
    pub arguments: Vec<TokenStream>,
    /// Its return type. `None` stands for `!`.
    pub result: Option<TokenStream>,
    /// Its types are generic, so only the support code can take them apart.
    pub generic: bool,
    /// Each `fn` pointer in its types is written out, and is no generic argument.
    pub shows_pointers: bool,
}

/// What the parameters and the result of a call come to.
#[derive(Default)]
struct Plan {
    conversions: Vec<TokenStream>,
    /// The C parameters' types, with what is passed for each.
    passed: Vec<(TokenStream, TokenStream)>,
}

pub fn call(context: Context, function: &Function, symbol: &str, caller: &Caller) -> TokenStream {
    let (unit, abi, entry) = (context.unit, context.abi(), format_ident!("{symbol}"));
    let mut plan = Plan::default();
    for (index, (ty, argument)) in parameter_types(function).zip(&caller.arguments).enumerate() {
        match as_it_is(ty, argument).filter(|_| !caller.generic) {
            Some(passed) => plan.passed.extend(passed),
            None => plan.convert(context, index, ty, argument, caller),
        }
    }

    let ty = function.return_type();
    let (passing, out) = (abi::result_passing(unit, ty), local("out", 0));
    if passing == Passing::Pointer {
        plan.passed.push((pointer(), quote!(#out.start())));
    }
    let (types, arguments): (Vec<_>, Vec<_>) = plan.passed.into_iter().unzip();
    let returns = (passing == Passing::Value).then(|| in_register(ty)).into_iter();
    let run = quote!(#entry(#(#arguments),*));

    let plain_result = !caller.generic && (scalar(ty).is_some() || ty.is_unit());
    let (converts, call) = (!plan.conversions.is_empty() || !plain_result, local("call", 0));
    let run = if converts { quote!(#call.run(|| #run)) } else { run };
    let finish = match &caller.result {
        None => quote!(#run; ::core::unreachable!()),
        Some(_) if !converts => run,
        Some(_) if plain_result => quote!(let #out = #run; #call.end(); #out),
        Some(result) => convert_result(context, ty, run, result, caller),
    };
    let begin = converts.then(|| begin(context, parameter_types(function), false));
    let conversions = plan.conversions;
    quote!({
        unsafe #abi { fn #entry(#(_: #types),*) #(-> #returns)*; }
        unsafe { #begin #(#conversions)* #finish }
    })
}

impl Plan {
    fn convert(&mut self, context: Context, index: usize, ty: &Ty, argument: &TokenStream, caller: &Caller) {
        let (marker, call, room) = (context.marker(), local("call", 0), local("argument", index));
        let (empty, shape) = (empty_room(context, c_size(context.unit, ty)), shape(context, ty, caller));
        let support = context.support();
        let argument = match ty {
            Ty::Ref(Mutability::Mutable, _) if caller.shows_pointers && types::has_shape(context.unit, ty) => {
                quote!(#support::widened((&raw mut *#argument).cast_const()))
            }
            _ => argument.clone(),
        };
        self.conversions.push(quote! {
            let mut #room = #empty;
            #call.argument::<#marker, #shape, _>(#argument, &mut #room);
        });
        let passing = abi::parameter_passing(context.unit, ty);
        for (position, c_type) in c_parameters(passing, ty).into_iter().enumerate() {
            let value = if passing == Passing::Pointer { quote!(#room.start()) } else { quote!(#room.get(#position)) };
            self.passed.push((c_type, value));
        }
    }
}

fn convert_result(context: Context, ty: &Ty, run: TokenStream, result: &TokenStream, caller: &Caller) -> TokenStream {
    let (marker, call, out) = (context.marker(), local("call", 0), local("out", 0));
    let (empty, shape) = (empty_room(context, c_size(context.unit, ty)), shape(context, ty, caller));
    let run = if abi::result_passing(context.unit, ty) == Passing::Value { quote!(#out.put(#run)) } else { run };
    quote! {
        let mut #out = #empty;
        #run;
        #call.result::<#marker, #shape, #result, _>(&mut #out, ::core::marker::PhantomData::<#result>)
    }
}

fn shape(context: Context, ty: &Ty, caller: &Caller) -> TokenStream {
    if caller.shows_pointers { types::shape(context.unit, ty) } else { quote!(_) }
}

/// Declares the `Call` that converts arguments of these types.
pub fn begin<'a>(context: Context, types: impl IntoIterator<Item = &'a Ty>, from_c: bool) -> TokenStream {
    let (support, own_type, call, room) = (context.support(), context.own_type(), local("call", 0), local("room", 0));
    let empty = empty_room(context, Scratch::for_arguments(context.unit, types).stack);
    let heap = if context.uses_heap() { quote!(Some(#own_type::HEAP)) } else { quote!(None) };
    quote! {
        let mut #room = #empty;
        let #call = #support::Call::new(&mut #room, ::core::option::Option::#heap, #from_c);
    }
}

pub fn empty_room(context: Context, bytes: u64) -> TokenStream {
    let (support, bytes) = (context.support(), Literal::u64_unsuffixed(bytes));
    quote!(#support::Room::<#bytes>::EMPTY)
}

/// The types of the C parameters that stand for one of Rust's.
pub fn c_parameters(passing: Passing, ty: &Ty) -> Vec<TokenStream> {
    match passing {
        Passing::Absent => Vec::new(),
        Passing::Value => vec![in_register(ty)],
        Passing::Pair => vec![pointer(), primitive("usize")],
        Passing::Pointer => vec![pointer()],
    }
}

/// The type in which C takes what is passed by value.
pub fn in_register(ty: &Ty) -> TokenStream {
    scalar(ty).unwrap_or_else(|| if *ty == Ty::Char { primitive("u32") } else { pointer() })
}

/// The usual arguments, scalars and slices of them, need no support code. That keeps compile times and debug builds fast.
fn as_it_is(ty: &Ty, argument: &TokenStream) -> Option<Vec<(TokenStream, TokenStream)>> {
    let Ty::Ref(mutability, pointee) = ty else { return Some(vec![(scalar(ty)?, argument.clone())]) };
    let Ty::Slice(element) = &**pointee else { return None };
    let element = scalar(element)?;
    // Raw pointers alone: a new reference, made to read the length, would end the first one's right to write.
    let start = match mutability {
        Mutability::Shared => (quote!(*const #element), quote!((&raw const *#argument).cast())),
        Mutability::Mutable => (quote!(*mut #element), quote!((&raw mut *#argument).cast())),
    };
    Some(vec![start, (primitive("usize"), quote!(<*const [#element]>::len(&raw const *#argument)))])
}

fn scalar(ty: &Ty) -> Option<TokenStream> {
    match ty {
        Ty::Bool => Some(primitive("bool")),
        Ty::Int(int) if int.bits <= 64 => Some(primitive(&int.to_string())),
        Ty::Float(FloatTy::F32) => Some(primitive("f32")),
        Ty::Float(FloatTy::F64) => Some(primitive("f64")),
        _ => None,
    }
}

pub fn primitive(name: &str) -> TokenStream {
    let name = format_ident!("{name}");
    quote!(::core::primitive::#name)
}

pub fn pointer() -> TokenStream {
    quote!(*mut ::core::primitive::u8)
}
