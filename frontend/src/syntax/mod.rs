//! From tokens to a `syn` tree that is small enough to walk by recursion.
//!
//! What can no longer occur in a [`Parsed`] unit: `@name`, `==>`, `#[cfg]`, and clauses or arguments of known macros
//! that are still tokens. Items that are plain Rust, such as tests, are `Verbatim`.

pub mod attributes;
mod cfg;
pub mod find;
mod limits;
pub mod macros;
pub mod options;
mod outline;
pub mod position;
mod prepare;
pub mod spelling;

use crate::{Form, Input, Settings};
use options::Options;
use position::Ends;
use proc_macro2::TokenStream;
use rustc_hash::FxHashSet;
use stipula_ir::Diagnostic;
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;

#[derive(Default)]
pub struct Parsed {
    pub items: Vec<syn::Item>,
    pub options: Options,
    /// The unit is one `mod`, not a function or a block.
    pub is_module: bool,
    /// It could not be parsed, so these are its items without their bodies and clauses, for their callers' sake.
    pub is_outline: bool,
    /// Every name that the unit's plain Rust mentions.
    pub plain_names: FxHashSet<String>,
}

/// Parses the unit whose source has the index `file`.
pub fn parse(input: &Input, settings: &Settings, file: u32, diagnostics: &mut Vec<Diagnostic>) -> Parsed {
    let mut parsed = Parsed::default();
    let recover = |diagnostic: Box<Diagnostic>| {
        diagnostics.push(*diagnostic);
        parsed.is_outline = true;
        parse_items(&outline::of(input.tokens.clone(), 0), file)
    };
    let Ok((inner, items)) = parse_items(&input.tokens, file).or_else(recover) else { return parsed };
    parsed.items = items;
    if let Form::Attribute(tokens) = &input.form {
        parsed.options.read(tokens.clone(), file, diagnostics);
        match parsed.items.as_slice() {
            [syn::Item::Mod(_)] => parsed.is_module = true,
            [syn::Item::Fn(_)] => {}
            _ => diagnostics.push(
                Diagnostic::error("not-a-unit", position::first(&input.tokens, file), "a unit is a `mod` or a `fn`")
                    .help("put the item in an inline `mod`, or in `stipula::block! { .. }`"),
            ),
        }
    }
    for attribute in inner {
        match &attribute.meta {
            syn::Meta::List(list) if list.path.is_ident("contracts") => {
                parsed.options.read(list.tokens.clone(), file, diagnostics);
            }
            _ if attribute.path().is_ident("doc") => {}
            _ => diagnostics.push(
                Diagnostic::error("unknown-option", attribute.pos(file), "a block takes only `#![contracts(..)]`")
                    .help("put the attribute on an item"),
            ),
        }
    }
    parsed.plain_names = prepare::prepare(&mut parsed.items, settings, file, diagnostics);
    parsed
}

fn parse_items(tokens: &TokenStream, file: u32) -> Result<(Vec<syn::Attribute>, Vec<syn::Item>), Box<Diagnostic>> {
    limits::check(tokens, file)?;
    let parser = |stream: ParseStream| {
        let inner = stream.call(syn::Attribute::parse_inner)?;
        let mut items = Vec::new();
        while !stream.is_empty() {
            items.push(stream.parse()?);
        }
        Ok((inner, items))
    };
    parser.parse2(spelling::as_rust(tokens.clone())).map_err(|error| Box::new(syntax_error(&error, tokens, file)))
}

/// `tokens` are those that failed to parse: an error at their end has no position of its own.
fn syntax_error(error: &syn::Error, tokens: &TokenStream, file: u32) -> Diagnostic {
    let message = error.to_string();
    let whole = tokens.pos(file);
    let own = error.span().pos(file);
    let inside = whole.start() <= own.start() && own.end() <= whole.end();
    Diagnostic::error("syntax", if inside { own } else { whole }, message)
}

/// An identifier's text, without any `r#`.
pub fn name(ident: &syn::Ident) -> String {
    let text = ident.to_string();
    text.strip_prefix("r#").map(str::to_owned).unwrap_or(text)
}

/// Differs between two identifiers that different expansions of a `macro_rules!` wrote, which are different variables
/// or labels even if they are spelled alike. Stable Rust tells this only in a span's debug text, `#3 bytes(..)`.
pub fn hygiene(ident: &syn::Ident) -> Option<u32> {
    format!("{:?}", ident.span()).strip_prefix('#')?.split(' ').next()?.parse().ok()
}

/// The name of a path's last segment.
pub fn last_name(path: &syn::Path) -> String {
    path.segments.last().map(|segment| name(&segment.ident)).unwrap_or_default()
}

/// An expression without the parentheses around it.
pub fn bare(mut expr: &syn::Expr) -> &syn::Expr {
    loop {
        match expr {
            syn::Expr::Paren(inner) => expr = &inner.expr,
            syn::Expr::Group(inner) => expr = &inner.expr,
            _ => return expr,
        }
    }
}

/// The one identifier that an expression consists of.
pub fn lone_ident(expr: &syn::Expr) -> Option<&syn::Ident> {
    match bare(expr) {
        syn::Expr::Path(path) if path.qself.is_none() => path.path.get_ident(),
        _ => None,
    }
}

/// Tells a node from all others of its type, for as long as the tree is not changed.
pub fn address<T>(node: &T) -> usize {
    std::ptr::from_ref(node).addr()
}

/// Adds every identifier in `tokens`.
pub fn names_in(tokens: TokenStream, names: &mut FxHashSet<String>) {
    for token in tokens {
        match token {
            proc_macro2::TokenTree::Ident(ident) => drop(names.insert(name(&ident))),
            proc_macro2::TokenTree::Group(group) => names_in(group.stream(), names),
            _ => {}
        }
    }
}

/// A field's name, or its number.
pub fn member_name(member: &syn::Member) -> String {
    match member {
        syn::Member::Named(ident) => name(ident),
        syn::Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The lone names in a pattern, which are its bindings, constants and variants without fields.
pub fn pattern_names(pat: &syn::Pat) -> Vec<String> {
    struct Names(Vec<String>);

    impl Visit<'_> for Names {
        fn visit_pat_ident(&mut self, pat: &syn::PatIdent) {
            self.0.push(name(&pat.ident));
            syn::visit::visit_pat_ident(self, pat);
        }

        fn visit_expr(&mut self, _: &syn::Expr) {}
    }

    let mut names = Names(Vec::new());
    names.visit_pat(pat);
    names.0
}
