//! The macros of the language. A prepared tree holds `name!(a, b)` as a call of `name!()`, so that every walk over it
//! reaches the arguments. The one argument of `vec!` is an array, and that of `matches!` a `let`.

use quote::{ToTokens, quote_spanned};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Assert,
    /// `assert_eq!`, or if false `assert_ne!`.
    AssertEqual(bool),
    /// With what Rust's message starts with.
    Panic(&'static str),
    Matches,
    Vec,
    Claim,
}

pub fn known(path: &syn::Path) -> Option<Known> {
    let from_library = match path.segments.len() {
        1 => true,
        2 => ["core", "std", "alloc", "stipula"].iter().any(|name| path.segments[0].ident == name),
        _ => false,
    };
    let known = match super::last_name(path).as_str() {
        "assert" | "debug_assert" => Known::Assert,
        "assert_eq" | "debug_assert_eq" => Known::AssertEqual(true),
        "assert_ne" | "debug_assert_ne" => Known::AssertEqual(false),
        "panic" => Known::Panic(""),
        "unreachable" => Known::Panic("internal error: entered unreachable code"),
        "todo" => Known::Panic("not yet implemented"),
        "unimplemented" => Known::Panic("not implemented"),
        "matches" => Known::Matches,
        "vec" => Known::Vec,
        "claim" => Known::Claim,
        _ => return None,
    };
    from_library.then_some(known)
}

/// The macro that a call stands for.
pub fn called(call: &syn::ExprCall) -> Option<Known> {
    if let Expr::Macro(callee) = &*call.func { known(&callee.mac.path) } else { None }
}

/// A macro's invocation as a call.
pub fn open(invocation: &syn::ExprMacro, known: Known) -> syn::Result<Expr> {
    let mut mac = invocation.mac.clone();
    let span = *mac.delimiter.span();
    let args = match known {
        Known::Matches => [mac.parse_body_with(matches_arguments)?].into_iter().collect(),
        Known::Vec => {
            let elements = &mac.tokens;
            [syn::parse2::<Expr>(quote_spanned!(span.join()=> [#elements]))?].into_iter().collect()
        }
        Known::Claim => [mac.parse_body_with(one_expression)?].into_iter().collect(),
        _ => mac.parse_body_with(Punctuated::parse_terminated)?,
    };
    mac.tokens = proc_macro2::TokenStream::new();
    let func = Box::new(Expr::Macro(syn::ExprMacro { attrs: Vec::new(), mac }));
    Ok(Expr::Call(syn::ExprCall { attrs: invocation.attrs.clone(), func, paren_token: syn::token::Paren(span), args }))
}

/// The invocation that a call stands for, with a path that nothing can shadow. `vec!` has no such path without `std`.
pub fn close(call: &syn::ExprCall) -> Option<Expr> {
    let Expr::Macro(syn::ExprMacro { mac, .. }) = &*call.func else { return None };
    let mut mac = mac.clone();
    let known = known(&mac.path)?;
    mac.tokens = match (known, call.args.first()) {
        (Known::Matches, Some(Expr::Let(syn::ExprLet { expr, pat, .. }))) => quote::quote!(#expr, #pat),
        (Known::Vec, Some(Expr::Array(array))) => array.elems.to_token_stream(),
        (Known::Vec, Some(Expr::Repeat(syn::ExprRepeat { expr, len, .. }))) => quote::quote!(#expr; #len),
        _ => call.args.to_token_stream(),
    };
    if known != Known::Vec {
        let name = &mac.path.segments.last()?.ident;
        mac.path = syn::parse_quote_spanned!(name.span()=> ::core::#name);
    }
    Some(Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac }))
}

/// An expression, and perhaps a comma.
pub fn one_expression(input: ParseStream) -> syn::Result<Expr> {
    let expr = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    if input.is_empty() { Ok(expr) } else { Err(input.error("expected one expression; join conditions with `&&`")) }
}

fn matches_arguments(input: ParseStream) -> syn::Result<Expr> {
    let expr = input.parse()?;
    let comma: Token![,] = input.parse()?;
    let mut pat = Box::new(input.call(syn::Pat::parse_multi_with_leading_vert)?);
    if let Some(if_token) = input.parse()? {
        pat = Box::new(syn::Pat::Guard(syn::PatGuard { attrs: Vec::new(), pat, if_token, guard: input.parse()? }));
    }
    input.parse::<Option<Token![,]>>()?;
    let (let_token, eq_token) = (Token![let](comma.span), Token![=](comma.span));
    Ok(Expr::Let(syn::ExprLet { attrs: Vec::new(), let_token, pat, eq_token, expr }))
}
