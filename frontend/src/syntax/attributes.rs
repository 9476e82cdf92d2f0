//! Reads the attributes of a prepared tree, where a clause is held as `#[name = clause]`.

use super::last_name;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Meta, Token};

/// The attributes that hold one expression.
pub const CLAUSES: [&str; 5] = ["requires", "ensures", "invariant", "decreases", "example"];
/// Our other attributes.
pub const ANNOTATIONS: [&str; 7] = ["spec", "panics", "mem", "caps", "terminates", "unchecked_entry", "instances"];

pub fn is_ours(attribute: &Attribute) -> bool {
    attribute.path().get_ident().is_some_and(|name| is_our_attribute(&super::name(name)))
}

pub fn is_our_attribute(name: &str) -> bool {
    CLAUSES.contains(&name) || ANNOTATIONS.contains(&name)
}

pub fn named<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

pub fn has(attributes: &[Attribute], name: &str) -> bool {
    named(attributes, name).next().is_some()
}

/// The expression of each `#[name = expression]`.
pub fn values<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = &'a Expr> {
    named(attributes, name).filter_map(|attribute| Some(&attribute.meta.require_name_value().ok()?.value))
}

/// What is listed in each `#[name(..)]`. A list that does not parse is left to rustc.
pub fn listed(attributes: &[Attribute], name: &str) -> Vec<Meta> {
    let list = |attribute: &Attribute| attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok();
    named(attributes, name).filter_map(list).flatten().collect()
}

/// The last name of each path in `#[name(..)]`.
pub fn words(attributes: &[Attribute], name: &str) -> Vec<String> {
    listed(attributes, name).iter().map(|meta| last_name(meta.path())).collect()
}

/// The text of `#[name = "text"]`.
pub fn texts<'a>(attributes: &'a [Attribute], name: &'a str) -> impl Iterator<Item = String> {
    values(attributes, name).filter_map(|value| match super::bare(value) {
        Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    })
}

/// The lines of the doc comments, without the space after `///`.
pub fn docs(attributes: &[Attribute]) -> Vec<String> {
    let line = |line: &str| line.strip_prefix(' ').unwrap_or(line).trim_end().to_owned();
    texts(attributes, "doc").flat_map(|text| text.split('\n').map(line).collect::<Vec<_>>()).collect()
}

pub fn of_item(item: &mut syn::Item) -> Option<&mut Vec<Attribute>> {
    use syn::Item;
    match item {
        Item::Const(syn::ItemConst { attrs, .. })
        | Item::Enum(syn::ItemEnum { attrs, .. })
        | Item::ExternCrate(syn::ItemExternCrate { attrs, .. })
        | Item::Fn(syn::ItemFn { attrs, .. })
        | Item::ForeignMod(syn::ItemForeignMod { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Macro(syn::ItemMacro { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. })
        | Item::Static(syn::ItemStatic { attrs, .. })
        | Item::Struct(syn::ItemStruct { attrs, .. })
        | Item::Trait(syn::ItemTrait { attrs, .. })
        | Item::Type(syn::ItemType { attrs, .. })
        | Item::Union(syn::ItemUnion { attrs, .. })
        | Item::Use(syn::ItemUse { attrs, .. }) => Some(attrs),
        _ => None,
    }
}

pub fn of_impl_item(item: &mut syn::ImplItem) -> Option<&mut Vec<Attribute>> {
    match item {
        syn::ImplItem::Const(syn::ImplItemConst { attrs, .. })
        | syn::ImplItem::Fn(syn::ImplItemFn { attrs, .. })
        | syn::ImplItem::Type(syn::ImplItemType { attrs, .. }) => Some(attrs),
        _ => None,
    }
}

pub fn of_stmt(stmt: &mut syn::Stmt) -> Option<&mut Vec<Attribute>> {
    match stmt {
        syn::Stmt::Local(syn::Local { attrs, .. }) | syn::Stmt::Macro(syn::StmtMacro { attrs, .. }) => Some(attrs),
        syn::Stmt::Expr(
            Expr::Block(syn::ExprBlock { attrs, .. })
            | Expr::Call(syn::ExprCall { attrs, .. })
            | Expr::ForLoop(syn::ExprForLoop { attrs, .. })
            | Expr::If(syn::ExprIf { attrs, .. })
            | Expr::Loop(syn::ExprLoop { attrs, .. })
            | Expr::Match(syn::ExprMatch { attrs, .. })
            | Expr::MethodCall(syn::ExprMethodCall { attrs, .. })
            | Expr::Return(syn::ExprReturn { attrs, .. })
            | Expr::While(syn::ExprWhile { attrs, .. }),
            _,
        ) => Some(attrs),
        _ => None,
    }
}
