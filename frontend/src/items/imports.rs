//! Which modules outside itself a unit uses.
//!
//! A macro cannot ask what a path names, so this goes by how the unit uses it, and by Rust's habit of writing modules
//! in lower case and types and constants not.

use super::{Def, Items, Namespace, ScopeId};
use crate::syntax::{Parsed, address, bare, name};
use proc_macro2::Span;
use syn::visit::{self, Visit};

/// The paths of those modules, as seen from the unit's top module. `items` holds this unit alone.
pub fn wanted(items: &Items, unit: &Parsed) -> Vec<syn::Path> {
    let mut finder = Finder { items, scope: items.units[0].outer, modules: Vec::new() };
    for (target, written) in items.globs() {
        if let (Def::Outside(path), Some(last)) = (target, written.last()) {
            finder.want(module_prefix(&path), last.span());
        }
    }
    unit.items.iter().for_each(|item| finder.visit_item(item));
    finder.modules.iter().map(|(path, span)| to_path(path, *span)).collect()
}

struct Finder<'a> {
    items: &'a Items<'a>,
    scope: ScopeId,
    modules: Vec<(Vec<String>, Span)>,
}

impl Finder<'_> {
    fn want(&mut self, module: &[String], span: Span) {
        let named = module.last().is_some_and(|last| !is_keyword(last));
        if named && !self.modules.iter().any(|(known, _)| known == module) {
            self.modules.push((module.to_vec(), span));
        }
    }

    fn path(&mut self, path: &syn::Path, is_callee: bool) {
        let Some(first) = path.segments.first().map(|segment| &segment.ident) else { return };
        let alone = path.segments.len() == 1;
        let could_be_module = !is_upper(&name(first));
        if alone && could_be_module && !is_callee {
            return;
        }
        match self.items.declared(self.scope, &name(first), Namespace::Type) {
            Some(Def::Outside(module)) if !alone && could_be_module => self.want(module_prefix(&module), first.span()),
            _ => {
                if let (Def::Outside(whole), _) = self.items.resolve(self.scope, path, Namespace::Type) {
                    self.want(module_prefix(&whole[..whole.len().saturating_sub(1)]), first.span());
                }
            }
        }
    }

    fn inside(&mut self, node: usize, visit: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        self.scope = self.items.scope_at.get(&node).copied().unwrap_or(outer);
        visit(self);
        self.scope = outer;
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_path(&mut self, path: &syn::Path) {
        self.path(path, false);
        visit::visit_path(self, path);
    }

    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let syn::Expr::Path(callee) = bare(&call.func) {
            self.path(&callee.path, true);
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_item_mod(&mut self, node: &syn::ItemMod) {
        self.inside(address(node), |this| visit::visit_item_mod(this, node));
    }

    fn visit_block(&mut self, node: &syn::Block) {
        self.inside(address(node), |this| visit::visit_block(this, node));
    }

    fn visit_attribute(&mut self, node: &syn::Attribute) {
        if let syn::Meta::NameValue(clause) = &node.meta {
            self.visit_expr(&clause.value);
        }
    }

    /// A trait of another crate can be implemented without knowing it, and that crate need not have units.
    fn visit_item_impl(&mut self, node: &syn::ItemImpl) {
        let of_trait = node.trait_.as_ref().map(|(path, _)| self.items.resolve(self.scope, path, Namespace::Type).0);
        if !matches!(of_trait, Some(Def::Outside(path)) if !is_keyword(&path[0])) {
            return visit::visit_item_impl(self, node);
        }
        self.visit_generics(&node.generics);
        self.visit_type(&node.self_ty);
        node.items.iter().for_each(|item| self.visit_impl_item(item));
    }

    fn visit_macro(&mut self, _: &syn::Macro) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn is_upper(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn is_keyword(name: &str) -> bool {
    matches!(name, "crate" | "super" | "self")
}

fn module_prefix(path: &[String]) -> &[String] {
    &path[..path.iter().position(|name| is_upper(name)).unwrap_or(path.len())]
}

fn to_path(names: &[String], span: Span) -> syn::Path {
    let segment = |name: &String| -> syn::PathSegment {
        let plain = is_keyword(name) || name == "_" || syn::parse_str::<syn::Ident>(name).is_ok();
        if plain { syn::Ident::new(name, span).into() } else { syn::Ident::new_raw(name, span).into() }
    };
    syn::Path { leading_colon: None, segments: names.iter().map(segment).collect() }
}
