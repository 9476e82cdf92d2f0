//! Generic functions. A wrapper stays generic, and chooses the C instance by the names of its generic arguments, while
//! rustc compiles it for them. For that, each type parameter in the unit gets a bound that gives it a name.

use crate::Context;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use stipula_ir::{Adt, FnId, GenericArg, IntTy, Mutability, Origin, Ty, Value};
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Signature, Type, TypeParamBound, WherePredicate, parse_quote};

/// A function, and the values of the generic parameters in whose scope it is.
pub type Instance = (FnId, Vec<GenericArg>);

/// Bounds each type parameter, and returns an expression for the name of each parameter that is no lifetime.
pub fn bound(context: Context, generics: &mut Generics) -> Vec<TokenStream> {
    let support = context.support();
    let maybe_unsized: Vec<bool> = generics.params.iter().map(|param| may_be_unsized(param, generics)).collect();
    let mut names = Vec::new();
    let mut predicates: Vec<WherePredicate> = Vec::new();
    for (param, maybe_unsized) in generics.params.iter_mut().zip(maybe_unsized) {
        match param {
            GenericParam::Lifetime(_) => {}
            GenericParam::Const(param) => {
                let name = &param.ident;
                names.push(quote!(#support::Name::constant(#name as ::core::primitive::u128)));
            }
            GenericParam::Type(param) => {
                let (name, bounds) = (&param.ident, context.bounds(!maybe_unsized));
                names.push(context.name_of(quote!(#name)));
                // Clippy objects to bounds in two places.
                match param.bounds.is_empty() {
                    true => predicates.push(parse_quote!(#name: #bounds)),
                    false => param.bounds.push(TypeParamBound::Verbatim(bounds)),
                }
            }
        }
    }
    if !predicates.is_empty() {
        generics.make_where_clause().predicates.extend(predicates);
    }
    names
}

fn may_be_unsized(param: &GenericParam, generics: &Generics) -> bool {
    let GenericParam::Type(param) = param else { return false };
    let names_it = |ty: &Type| matches!(ty, Type::Path(ty) if ty.path.is_ident(&param.ident));
    let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let elsewhere = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate) if names_it(&predicate.bounded_ty) => Some(&predicate.bounds),
        _ => None,
    });
    elsewhere.flatten().chain(&param.bounds).any(is_maybe)
}

/// Bounds each `impl Trait` among the parameters, and leaves it without a name.
pub fn bound_anonymous(context: Context, signature: &mut Signature) {
    struct Bounder<'a>(Context<'a>);
    impl VisitMut for Bounder<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            drop_parentheses(ty);
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(anonymous) = ty {
                let bounds = self.0.bounds(!anonymous.bounds.iter().any(is_maybe));
                *ty = Type::Verbatim(quote!((#anonymous + #bounds)));
            }
        }
    }
    signature.inputs.iter_mut().for_each(|input| Bounder(context).visit_fn_arg_mut(input));
}

fn is_maybe(bound: &TypeParamBound) -> bool {
    matches!(bound, TypeParamBound::Trait(bound) if bound.maybe.is_some())
}

/// rustc would warn of the parentheses around an `impl Trait` that has become something else.
fn drop_parentheses(ty: &mut Type) {
    if let Type::Paren(outer) = ty
        && let Type::ImplTrait(_) = *outer.elem
    {
        *ty = (*outer.elem).clone();
    }
}

/// Gives each `impl Trait` among the parameters a name, as a last generic parameter.
pub fn name_anonymous(signature: &mut Signature) {
    struct Namer(Vec<GenericParam>);
    impl VisitMut for Namer {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            drop_parentheses(ty);
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(anonymous) = ty {
                let (name, bounds) = (format_ident!("Impl{}_", self.0.len()), &anonymous.bounds);
                self.0.push(parse_quote!(#name: #bounds));
                *ty = parse_quote!(#name);
            }
        }
    }
    let mut namer = Namer(Vec::new());
    signature.inputs.iter_mut().for_each(|input| namer.visit_fn_arg_mut(input));
    signature.generics.params.extend(namer.0);
}

/// Runs the call of the instance that `params` name. If there is none, rustc stops with an error.
pub fn dispatch(
    context: Context,
    function: &str,
    params: &[TokenStream],
    instances: &[Instance],
    calls: Vec<TokenStream>,
) -> TokenStream {
    let listed = instances.iter().map(|(_, args)| name(context, "", args.iter().map(|arg| argument(context, arg))));
    let (wanted, count) = (name(context, "", params.iter().cloned()), instances.len());
    let spelled = instances.iter().map(|(id, _)| context.unit.path_name(&context.unit.functions[id.0].path));
    let spelled = spelled.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let message = format!(
        "this instance of `{function}` cannot be used outside its unit: add it to the item's `#[instances(..)]`, \
         which now gives {}",
        if instances.is_empty() { "none" } else { &spelled }
    );
    let indices = 0..count;
    quote!(match const {
        match #wanted.position(&[#(#listed),*]) {
            #count => ::core::panic!("{}", #message),
            __position => __position,
        }
    } {
        #(#indices => #calls,)*
        _ => ::core::unreachable!(),
    })
}

/// An expression for a `Name`. Only a `const` block can be borrowed for `'static` inside another.
pub fn name(context: Context, head: &str, args: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (support, args) = (context.support(), args.into_iter());
    quote!(#support::Name::new(#head, &[#(const { #args }),*]))
}

fn argument(context: Context, arg: &GenericArg) -> TokenStream {
    match arg {
        GenericArg::Type(ty) => type_name(context, ty),
        GenericArg::Unknown(_) => unreachable!("an instance with an unknown argument has no wrapper"),
        GenericArg::Const(Value::Int(value)) => {
            constant(context, IntTy::new(false, 128).wrap(value).try_into().unwrap_or_default())
        }
        GenericArg::Const(value) => constant(context, (*value == Value::Bool(true)).into()),
    }
}

fn constant(context: Context, value: u128) -> TokenStream {
    let support = context.support();
    quote!(#support::Name::constant(#value))
}

/// The name that the support code gives the Rust type which `ty` stands for.
pub fn type_name(context: Context, ty: &Ty) -> TokenStream {
    let of = |ty: &Ty| type_name(context, ty);
    match ty {
        Ty::Tuple(fields) => name(context, "()", fields.iter().map(of)),
        Ty::Array(element, len) => name(context, "[]", [of(element), constant(context, u128::from(*len))]),
        Ty::Slice(element) => name(context, "[]", [of(element)]),
        Ty::Vec(element) => name(context, "Vec", [of(element)]),
        Ty::Ref(Mutability::Shared, pointee) => name(context, "&", [of(pointee)]),
        Ty::Ref(Mutability::Mutable, pointee) => name(context, "&mut", [of(pointee)]),
        Ty::FnPtr(params, result) => name(context, "fn", params.iter().chain([&**result]).map(of)),
        Ty::Adt(id) => {
            let adt = &context.unit.adts[id.0];
            let args = adt.path.last().into_iter().flat_map(|segment| &segment.args);
            name(context, &head(context, adt), args.map(|arg| argument(context, arg)))
        }
        _ => name(context, &context.unit.type_name(ty), []),
    }
}

/// Tells a struct or enum from all others in the program.
pub fn head(context: Context, adt: &Adt) -> String {
    let names: Vec<&str> = adt.path.iter().map(|segment| segment.name.as_str()).collect();
    match adt.origin {
        Origin::Unit(0) => format!("{} {}", context.linkage.hash, names.join("::")),
        Origin::Unit(source) => format!("{} {}", context.unit.sources[source as usize].hash, names.join("::")),
        Origin::Option | Origin::Result | Origin::Box | Origin::Core => {
            names.last().copied().unwrap_or_default().to_owned()
        }
    }
}
