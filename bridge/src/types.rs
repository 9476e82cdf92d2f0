//! Describes the unit's structs and enums to the support code. A description stands beside its type, where private
//! fields can be named, and is generic where the type is.

use crate::call::primitive;
use crate::crossing::generic_type;
use crate::{Context, generics, local};
use proc_macro2::TokenStream;
use quote::quote;
use stipula_ir::{Adt, GenericArg, IntTy, Mutability, Origin, Ty, Unit};
use stipula_transpiler::abi::parts;
use syn::{Fields, Generics, Ident, parse_quote};

/// The `impl` of `Cross` for a type whose variants have these fields. `adt` is any of its instances.
pub fn describe(context: Context, adt: &Adt, name: &Ident, generics: &Generics, variants: &[&Fields]) -> TokenStream {
    let support = context.support();
    let mut bounded = generics.clone();
    let params = generics::bound(context, &mut bounded);
    bounded.params.push(parse_quote!(__U));
    let ((declared, _, bounds), (_, args, _)) = (bounded.split_for_impl(), generics.split_for_impl());
    let own_name = generics::name(context, &generics::head(context, adt), params);

    let fields: Vec<Vec<TokenStream>> =
        variants.iter().enumerate().map(|(index, fields)| field_arguments(context, adt, index, fields)).collect();
    let (layout, walk) = match adt.tag {
        Some(tag) => enumeration(context, adt, tag, &fields),
        None => structure(context, &fields[0]),
    };
    let (value, visit) = (local("value", 0), local("visit", 0));
    quote! {
        #[automatically_derived]
        #[doc(hidden)]
        #[allow(deprecated, unused_variables, unused_mut, unused_unsafe)]
        unsafe impl #declared #support::Cross<__U> for #name #args #bounds {
            const NAME: #support::Name = #own_name;
            const LAYOUT: #support::Layout = #layout;

            #[inline]
            unsafe fn fields(#value: *const ::core::primitive::u8, #visit: &mut impl #support::Visit) {
                unsafe { #walk }
            }
        }
    }
}

/// For each field, what follows the name of a function that is told its type.
fn field_arguments(context: Context, adt: &Adt, variant: usize, fields: &Fields) -> Vec<TokenStream> {
    let shown = adt.path.iter().all(|segment| shows_pointers(context.unit, &segment.args));
    let marker = context.marker();
    let arguments = fields.iter().zip(&adt.variants[variant].fields).map(|(written, field)| {
        let (ty, shape) = (&written.ty, if shown { shape(context.unit, &field.ty) } else { quote!(_) });
        quote!(::<#marker, #shape>(::core::marker::PhantomData::<#ty>))
    });
    arguments.collect()
}

fn structure(context: Context, fields: &[TokenStream]) -> (TokenStream, TokenStream) {
    let (support, visit, walk) = (context.support(), local("visit", 0), local("fields", 0));
    let layout = quote!(#support::Layout::structure::<Self>(&[#(#support::layout #fields),*]));
    (layout, quote!(let mut #walk = #support::Fields::of_struct(#visit); #(#walk.next #fields;)*))
}

fn enumeration(context: Context, adt: &Adt, tag: IntTy, variants: &[Vec<TokenStream>]) -> (TokenStream, TokenStream) {
    let (support, marker, tag_type) = (context.support(), context.marker(), primitive(&tag.to_string()));
    let (value, visit, walk) = (local("value", 0), local("visit", 0), local("fields", 0));
    let with_fields = || adt.variants.iter().zip(variants).filter(|(_, fields)| !fields.is_empty());
    let layouts = with_fields().map(|(_, fields)| quote!(&[#(#support::layout #fields),*]));
    let layout = quote!(#support::Layout::enumeration::<Self, #tag_type>(&[#(#layouts),*]));

    let steps = with_fields().map(|(variant, fields)| {
        let bits = u128::try_from(IntTy::new(false, 128).wrap(&variant.discriminant)).unwrap_or_default();
        quote!(if #value.cast::<#tag_type>().read() == #bits as #tag_type { #(#walk.next #fields;)* })
    });
    let walk = quote! {
        let mut #walk = #support::Fields::of_enum::<#marker, #tag_type>(#visit, <Self as #support::Cross<__U>>::LAYOUT);
        #(#steps)*
    };
    (layout, walk)
}

/// Whether no `fn` pointer hides in these generic arguments, where a [`shape`] would not fit the generic type.
pub fn shows_pointers(unit: &Unit, args: &[GenericArg]) -> bool {
    args.iter().filter_map(generic_type).all(|ty| !has_shape(unit, ty))
}

/// A type with holes, which makes rustc take each `for<'a> fn(&'a A)` in `ty` as a `fn(B)`. The unit's own types are
/// holes, as their descriptions see to their fields.
pub fn shape(unit: &Unit, ty: &Ty) -> TokenStream {
    let of = |ty: &Ty| shape(unit, ty);
    match ty {
        _ if !has_shape(unit, ty) => quote!(_),
        Ty::FnPtr(params, _) => {
            let holes = params.iter().map(|_| quote!(_));
            quote!(fn(#(#holes),*) -> _)
        }
        Ty::Tuple(fields) => {
            let fields = fields.iter().map(of);
            quote!((#(#fields,)*))
        }
        Ty::Array(element, _) | Ty::Slice(element) | Ty::Vec(element) | Ty::Ref(_, element) => around(ty, of(element)),
        _ => {
            let parts = parts(unit, ty);
            let name = if parts.len() == 1 { quote!(option::Option) } else { quote!(result::Result) };
            let parts = parts.into_iter().map(of);
            quote!(::core::#name<#(#parts),*>)
        }
    }
}

fn around(ty: &Ty, inner: TokenStream) -> TokenStream {
    match ty {
        Ty::Array(..) => quote!([#inner; _]),
        Ty::Slice(_) => quote!([#inner]),
        Ty::Ref(Mutability::Shared, _) => quote!(&#inner),
        Ty::Ref(Mutability::Mutable, _) => quote!(&mut #inner),
        _ => quote!(Vec<#inner>),
    }
}

pub fn has_shape(unit: &Unit, ty: &Ty) -> bool {
    match ty {
        Ty::FnPtr(..) => true,
        Ty::Adt(id) if matches!(unit.adts[id.0].origin, Origin::Unit(_)) => false,
        _ => parts(unit, ty).into_iter().any(|part| has_shape(unit, part)),
    }
}
