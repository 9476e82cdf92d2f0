//! Settles `#[cfg]`, sets plain Rust aside, and parses clauses and the arguments of macros.

use super::position::Ends;
use super::{attributes, cfg, last_name, macros};
use crate::Settings;
use proc_macro2::TokenStream;
use quote::ToTokens;
use rustc_hash::FxHashSet;
use stipula_ir::Diagnostic;
use syn::punctuated::Punctuated;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, Item, Meta, Stmt};

/// Implementations of these traits stay plain Rust.
const PLAIN_TRAITS: [&str; 12] = [
    "Display", "Debug", "Error", "LowerHex", "UpperHex", "Binary", "Octal", "LowerExp", "UpperExp", "Pointer", "Hash",
    "Format",
];
/// Attributes of Rust that do not change what a function computes.
const HARMLESS: [&str; 15] = [
    "doc",
    "allow",
    "warn",
    "deny",
    "forbid",
    "expect",
    "inline",
    "cold",
    "must_use",
    "deprecated",
    "track_caller",
    "rustfmt",
    "clippy",
    "diagnostic",
    "link_name",
];

/// Returns the names that the plain Rust mentions.
pub fn prepare(
    items: &mut Vec<Item>,
    settings: &Settings,
    file: u32,
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashSet<String> {
    let mut own_traits = FxHashSet::default();
    find_traits(items, &mut own_traits);
    let plain_names = FxHashSet::default();
    let mut pass = Prepare { settings, file, diagnostics, own_traits, plain_names, place: Place::Other };
    pass.select_items(items);
    items.iter_mut().for_each(|item| pass.visit_item_mut(item));
    pass.plain_names
}

fn find_traits(items: &[Item], names: &mut FxHashSet<String>) {
    for item in items {
        match item {
            Item::Trait(item) => drop(names.insert(super::name(&item.ident))),
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => find_traits(items, names),
            _ => {}
        }
    }
}

/// What the next list of attributes is on.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Function,
    Loop,
    Struct,
    /// An enum or an `impl` block.
    Generic,
    Other,
}

struct Prepare<'a> {
    settings: &'a Settings,
    file: u32,
    diagnostics: &'a mut Vec<Diagnostic>,
    own_traits: FxHashSet<String>,
    plain_names: FxHashSet<String>,
    place: Place,
}

impl Prepare<'_> {
    /// Whether the node is compiled. A `#[cfg]` whose value is unknown stays, to be refused.
    fn is_on(&self, attributes: Option<&mut Vec<Attribute>>) -> bool {
        let Some(attributes) = attributes else { return true };
        let value = cfg::holds(attributes, self.settings.test, self.settings);
        if value == Some(true) {
            attributes.retain(|attribute| !attribute.path().is_ident("cfg"));
        }
        value != Some(false)
    }

    /// A type is the same in tests as in other builds, since an importing unit cannot tell how it was built.
    fn select<T, P: Default>(&self, list: &mut Punctuated<T, P>, attributes: fn(&mut T) -> &mut Vec<Attribute>) {
        if list.iter_mut().any(|node| attributes::has(attributes(node), "cfg")) {
            let nodes = std::mem::take(list).into_iter();
            let is_kept = |node: &mut T| {
                let [in_tests, elsewhere] = [true, false].map(|test| cfg::holds(attributes(node), test, self.settings));
                in_tests != elsewhere || self.is_on(Some(attributes(node)))
            };
            *list = nodes.filter_map(|mut node| is_kept(&mut node).then_some(node)).collect();
        }
    }

    fn select_items(&mut self, items: &mut Vec<Item>) {
        items.retain_mut(|item| self.select_item(item));
    }

    fn select_item(&mut self, item: &mut Item) -> bool {
        let plain_impl = matches!(item, Item::Impl(syn::ItemImpl { trait_: Some((path, _)), .. })
            if PLAIN_TRAITS.contains(&last_name(path).as_str()) && !self.own_traits.contains(&last_name(path)));
        let test_only = attributes::of_item(item).is_some_and(|list| cfg::is_test_only(list, self.settings));
        match item {
            Item::Verbatim(tokens) => self.refuse_syntax(tokens),
            _ if plain_impl || test_only => *item = Item::Verbatim(self.set_aside(item, test_only)),
            // Such an import changes no body by being absent: it only makes rustc refuse one.
            Item::Use(import) if is_standard(&import.tree) => {}
            Item::ExternCrate(_) => {}
            _ => return self.is_on(attributes::of_item(item)),
        }
        true
    }

    fn set_aside(&mut self, item: &impl ToTokens, test_only: bool) -> TokenStream {
        if self.settings.test || !test_only {
            super::names_in(item.to_token_stream(), &mut self.plain_names);
        }
        item.to_token_stream()
    }

    fn refuse_syntax(&mut self, tokens: &TokenStream) {
        let pos = super::position::first(tokens, self.file);
        let error = Diagnostic::error("unsupported-item", pos, "this form of item is not supported in a unit");
        self.diagnostics.push(error.help("give it a body, or move it out of the unit"));
    }

    /// Whether the attribute stays.
    fn attribute(&mut self, attribute: &mut Attribute, place: Place) -> bool {
        let name = attribute.path().segments.first().map(|first| super::name(&first.ident)).unwrap_or_default();
        let (code, message, help) = match name.as_str() {
            "cfg" => (
                "unsupported-cfg",
                "a unit cannot tell whether this `cfg` holds".to_owned(),
                "put the `#[cfg]` on a whole unit; inside one, `target_pointer_width` is known, \
                 and `test` on items and statements",
            ),
            "cfg_attr" if !is_harmless_cfg_attr(attribute) => (
                "unsupported-cfg",
                "in a unit, `cfg_attr` cannot add a contract, a `repr` or a `cfg`".to_owned(),
                "write the attribute without the condition",
            ),
            _ if attributes::is_ours(attribute) => match misplaced(&name, place) {
                None => return !attributes::CLAUSES.contains(&name.as_str()) || self.clause(attribute),
                Some(help) => ("misplaced-attribute", format!("`#[{name}]` has no meaning here"), help),
            },
            _ if place != Place::Function || name == "cfg_attr" || HARMLESS.contains(&name.as_str()) => return true,
            "no_mangle" | "export_name" | "unsafe" => (
                "unknown-attribute",
                "a function in a unit cannot choose its symbol".to_owned(),
                "remove the attribute: C callers find every `pub fn` in the unit's header",
            ),
            _ => (
                "unknown-attribute",
                format!("`#[{name}]` is not an attribute of a function in a unit"),
                "contracts are `requires`, `ensures`, `decreases`, `spec`, `panics`, `mem`, `caps`, `terminates`, \
                 `example`, `instances` and `unchecked_entry`",
            ),
        };
        self.diagnostics.push(Diagnostic::error(code, attribute.meta.pos(self.file), message).help(help));
        false
    }

    fn clause(&mut self, attribute: &mut Attribute) -> bool {
        let path = attribute.path().clone();
        match attribute.parse_args_with(macros::one_expression) {
            Ok(mut value) => {
                self.visit_expr_mut(&mut value);
                let eq_token = syn::Token![=](attribute.pound_token.span);
                attribute.meta = Meta::NameValue(syn::MetaNameValue { path, eq_token, value });
                true
            }
            Err(error) => {
                let error = super::syntax_error(&error, &attribute.meta.to_token_stream(), self.file);
                self.diagnostics.push(error.help(format!("write `#[{}(expression)]`", last_name(&path))));
                false
            }
        }
    }

    /// A macro that is refused stays as it is, and the checker passes over it.
    fn open_macro(&mut self, invocation: &syn::ExprMacro) -> Option<Expr> {
        let path = &invocation.mac.path;
        let Some(known) = macros::known(path) else {
            let name = last_name(path);
            let help = match name.as_str() {
                "print" | "println" | "eprint" | "eprintln" | "dbg" | "write" | "writeln" | "format" => {
                    "return the values, and format them outside the unit"
                }
                _ => {
                    "write a function; the macros are `assert!` and its kin, `panic!`, `unreachable!`, \
                     `matches!`, `vec!` and `claim!`"
                }
            };
            let message = format!("the macro `{name}!` is not supported in a unit");
            self.diagnostics.push(Diagnostic::error("unsupported-macro", path.pos(self.file), message).help(help));
            return None;
        };
        let refuse =
            |error| self.diagnostics.push(super::syntax_error(&error, &invocation.mac.to_token_stream(), self.file));
        macros::open(invocation, known).map_err(refuse).ok()
    }
}

/// Whether an import is from the standard library, with no name changed.
fn is_standard(tree: &syn::UseTree) -> bool {
    let mut names = FxHashSet::default();
    super::names_in(tree.to_token_stream(), &mut names);
    let from_library =
        matches!(tree, syn::UseTree::Path(root) if ["core", "std", "alloc"].iter().any(|name| root.ident == name));
    from_library && !names.contains("as")
}

/// Where one of our attributes belongs, if it is not there.
fn misplaced(name: &str, place: Place) -> Option<&'static str> {
    let (allowed, help) = match name {
        "invariant" => (matches!(place, Place::Loop | Place::Struct), "put it on a loop or a struct"),
        "decreases" => (matches!(place, Place::Loop | Place::Function), "put it on a loop or a function"),
        "instances" => (!matches!(place, Place::Loop | Place::Other), "put it on a generic function, type or `impl`"),
        _ => (place == Place::Function, "put it on a function; a loop takes `#[invariant]`, and a statement `claim!`"),
    };
    (!allowed).then_some(help)
}

fn is_harmless_cfg_attr(attribute: &Attribute) -> bool {
    attributes::words(std::slice::from_ref(attribute), "cfg_attr").iter().skip(1).all(|name| {
        let mut refused = attributes::CLAUSES.iter().chain(&attributes::ANNOTATIONS);
        !refused.any(|ours| ours == name) && !matches!(name.as_str(), "repr" | "cfg" | "cfg_attr" | "link_name")
    })
}

macro_rules! places {
    ($($visit:ident($node:ident) => $place:ident,)*) => {$(
        fn $visit(&mut self, node: &mut syn::$node) {
            self.place = Place::$place;
            visit_mut::$visit(self, node);
        }
    )*};
}

impl VisitMut for Prepare<'_> {
    places! {
        visit_item_fn_mut(ItemFn) => Function,
        visit_impl_item_fn_mut(ImplItemFn) => Function,
        visit_trait_item_fn_mut(TraitItemFn) => Function,
        visit_foreign_item_fn_mut(ForeignItemFn) => Function,
        visit_expr_for_loop_mut(ExprForLoop) => Loop,
        visit_expr_loop_mut(ExprLoop) => Loop,
        visit_expr_while_mut(ExprWhile) => Loop,
        visit_item_struct_mut(ItemStruct) => Struct,
    }

    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        let place = std::mem::replace(&mut self.place, Place::Other);
        attributes.retain_mut(|attribute| self.attribute(attribute, place));
    }

    fn visit_item_use_mut(&mut self, node: &mut syn::ItemUse) {
        if !is_standard(&node.tree) {
            self.visit_attributes_mut(&mut node.attrs);
        }
    }

    fn visit_item_trait_mut(&mut self, node: &mut syn::ItemTrait) {
        node.items.retain_mut(|item| match item {
            syn::TraitItem::Fn(function) => self.is_on(Some(&mut function.attrs)),
            _ => true,
        });
        visit_mut::visit_item_trait_mut(self, node);
    }

    fn visit_item_foreign_mod_mut(&mut self, node: &mut syn::ItemForeignMod) {
        node.items.retain_mut(|item| match item {
            syn::ForeignItem::Fn(function) => self.is_on(Some(&mut function.attrs)),
            _ => true,
        });
        visit_mut::visit_item_foreign_mod_mut(self, node);
    }

    fn visit_item_extern_crate_mut(&mut self, _: &mut syn::ItemExternCrate) {}

    fn visit_item_mod_mut(&mut self, node: &mut syn::ItemMod) {
        if let Some((_, items)) = &mut node.content {
            self.select_items(items);
        }
        visit_mut::visit_item_mod_mut(self, node);
    }

    fn visit_item_impl_mut(&mut self, node: &mut syn::ItemImpl) {
        node.items.retain_mut(|item| {
            if let syn::ImplItem::Verbatim(tokens) = item {
                self.refuse_syntax(tokens);
            } else if attributes::of_impl_item(item).is_some_and(|list| cfg::is_test_only(list, self.settings)) {
                *item = syn::ImplItem::Verbatim(self.set_aside(item, true));
            }
            self.is_on(attributes::of_impl_item(item))
        });
        self.place = Place::Generic;
        visit_mut::visit_item_impl_mut(self, node);
    }

    fn visit_item_enum_mut(&mut self, node: &mut syn::ItemEnum) {
        self.select(&mut node.variants, |variant| &mut variant.attrs);
        self.place = Place::Generic;
        visit_mut::visit_item_enum_mut(self, node);
    }

    fn visit_fields_named_mut(&mut self, node: &mut syn::FieldsNamed) {
        self.select(&mut node.named, |field| &mut field.attrs);
        visit_mut::visit_fields_named_mut(self, node);
    }

    fn visit_expr_struct_mut(&mut self, node: &mut syn::ExprStruct) {
        self.select(&mut node.fields, |field| &mut field.attrs);
        visit_mut::visit_expr_struct_mut(self, node);
    }

    fn visit_expr_match_mut(&mut self, node: &mut syn::ExprMatch) {
        node.arms.retain_mut(|arm| self.is_on(Some(&mut arm.attrs)));
        visit_mut::visit_expr_match_mut(self, node);
    }

    fn visit_block_mut(&mut self, node: &mut syn::Block) {
        node.stmts.retain_mut(|stmt| match stmt {
            Stmt::Item(item) => self.select_item(item),
            _ => self.is_on(attributes::of_stmt(stmt)),
        });
        let last = node.stmts.len().saturating_sub(1);
        for (index, stmt) in node.stmts.iter_mut().enumerate() {
            if let Stmt::Macro(syn::StmtMacro { attrs, mac, semi_token }) = stmt {
                let semi = semi_token.or_else(|| (index < last).then(|| syn::Token![;](mac.bang_token.span)));
                *stmt = Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs: attrs.clone(), mac: mac.clone() }), semi);
            }
        }
        visit_mut::visit_block_mut(self, node);
    }

    fn visit_expr_mut(&mut self, node: &mut Expr) {
        let Expr::Macro(invocation) = node else { return visit_mut::visit_expr_mut(self, node) };
        if let Some(Expr::Call(mut call)) = self.open_macro(invocation) {
            self.visit_attributes_mut(&mut call.attrs);
            call.args.iter_mut().for_each(|arg| self.visit_expr_mut(arg));
            *node = Expr::Call(call);
        }
    }
}
