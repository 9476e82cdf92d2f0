//! Turns one function into a wrapper: the same signature, a call of the C, and the original body where it never runs.

use crate::call::{self, Caller};
use crate::generics::{self, Instance};
use crate::{Context, local, types};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use stipula_ir::FnId;
use stipula_transpiler::abi;
use syn::{Attribute, Block, Expr, FnArg, Pat, ReturnType, Signature, Stmt, Type, Visibility, parse_quote};

/// A free function, a method, or a trait's default method.
pub struct Function<'a> {
    pub attrs: &'a mut Vec<Attribute>,
    pub signature: &'a mut Signature,
    pub block: &'a mut Block,
}

/// What a function is an entry to.
pub struct Entry<'a> {
    pub instances: &'a [Instance],
    /// The names of the generic parameters in scope.
    pub params: Vec<TokenStream>,
}

pub fn wrap(context: Context, function: Function, entry: &Entry) {
    let Function { attrs, signature, block } = function;
    let patterns = name_parameters(signature);
    block.stmts.splice(0..0, whole_captures(signature).chain(patterns));
    let call = calls(context, signature, entry, abi::entry_symbol);

    let (support, output) = (context.support(), &signature.output);
    let output = if let ReturnType::Default = output { quote!(-> ()) } else { quote!(#output) };
    // rustc leaves the names of variables out of its messages about a closure that a macro wrote.
    let closure = quote_spanned!(block.brace_token.span.open()=> move || #output #block);
    let body = quote!(if false { #support::retained(#closure) } else { #call });
    block.stmts = vec![Stmt::Expr(Expr::Verbatim(body), None)];

    // An exported symbol is never inlined, and rustc says so.
    let decided = ["inline", "unsafe", "no_mangle", "export_name"];
    if !attrs.iter().any(|attr| decided.iter().any(|name| attr.path().is_ident(name))) {
        attrs.push(parse_quote!(#[inline]));
    }
}

/// The second entry of a function that asks for one. `signature` is that of its wrapper.
pub fn unchecked(context: Context, vis: &Visibility, signature: &Signature, entry: &Entry) -> Option<TokenStream> {
    let (first, _) = entry.instances.first()?;
    if !context.unit.functions[first.0].annotations.unchecked_entry {
        return None;
    }
    let checked = &signature.ident;
    let docs = format!(
        " `{checked}`, without the check of its `requires` on entry.\n\n # Safety\n\n \
         Every `requires` of `{checked}` must hold, and the invariant of every struct that it is given."
    );
    let mut twin = Signature { ident: format_ident!("{checked}_unchecked"), ..signature.clone() };
    twin.safety = syn::Safety::Unsafe(Default::default());
    let call = calls(context, signature, entry, abi::unchecked_symbol);
    Some(quote!(#[doc = #docs] #[inline] #[allow(dead_code, unused_mut)] #vis #twin { #call }))
}

/// Gives each parameter that is a pattern a name. Returns the statements that take them apart again.
fn name_parameters(signature: &mut Signature) -> Vec<Stmt> {
    let mut statements = Vec::new();
    for (index, input) in signature.inputs.iter_mut().enumerate() {
        let FnArg::Typed(input) = input else { continue };
        let is_wild = |pattern: &(_, Box<Pat>)| matches!(*pattern.1, Pat::Wild(_));
        if !matches!(&*input.pat, Pat::Ident(name) if name.by_ref.is_none() && name.subpat.as_ref().is_none_or(is_wild))
        {
            let name = local("parameter", index);
            let pattern = std::mem::replace(&mut *input.pat, parse_quote!(#name));
            statements.push(Stmt::Expr(Expr::Verbatim(quote!(let #pattern = #name;)), None));
        }
    }
    statements
}

/// A closure captures the fields of a variable one by one, and rustc would warn of each that is only written.
fn whole_captures(signature: &Signature) -> impl Iterator<Item = Stmt> {
    let mutable = signature.inputs.iter().filter(|input| match input {
        FnArg::Receiver(receiver) => receiver.mutability.is_some(),
        FnArg::Typed(input) => matches!(&*input.pat, Pat::Ident(name) if name.mutability.is_some()),
    });
    mutable.map(parameter_name).map(|name| Stmt::Expr(Expr::Verbatim(quote!(let _ = &#name;)), None))
}

fn parameter_name(input: &FnArg) -> TokenStream {
    match input {
        FnArg::Receiver(receiver) => receiver.self_token.to_token_stream(),
        FnArg::Typed(input) => match &*input.pat {
            Pat::Ident(name) => name.ident.to_token_stream(),
            pattern => pattern.to_token_stream(),
        },
    }
}

fn calls(context: Context, signature: &Signature, entry: &Entry, symbol: fn(&str, FnId) -> String) -> TokenStream {
    let arguments = signature.inputs.iter().map(parameter_name);
    let result = match &signature.output {
        ReturnType::Default => Some(quote!(())),
        ReturnType::Type(_, ty) => (!matches!(**ty, Type::Never(_))).then(|| quote!(#ty)),
    };
    let generic = !entry.params.is_empty();
    let mut caller = Caller { arguments: arguments.collect(), result, generic, shows_pointers: true };
    let calls = entry.instances.iter().map(|(id, args)| {
        caller.shows_pointers = types::shows_pointers(context.unit, args);
        call::call(context, &context.unit.functions[id.0], &symbol(&context.linkage.hash, *id), &caller)
    });
    if !generic && entry.instances.len() == 1 {
        return calls.collect();
    }
    generics::dispatch(context, &signature.ident.to_string(), &entry.params, entry.instances, calls.collect())
}
