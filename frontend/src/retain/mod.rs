//! The unit as plain Rust, for rustc's type and borrow checkers to have the last word.
//!
//! Contracts and spec functions go. What the checker decided is written into the bodies, so that rustc either reads
//! them as we did or refuses them.

mod bodies;
mod uses;

use crate::check::Notes;
use crate::items::{Def, Items, Namespace, ScopeId};
use crate::syntax::{address, attributes, name, names_in};
use proc_macro2::{Literal, Span};
use quote::ToTokens;
use rustc_hash::FxHashSet;
use stipula_ir::{BigInt, IntTy};
use syn::visit::{self, Visit};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Item, parse_quote, parse_quote_spanned};

/// What has to be known of the whole unit before any of it changes.
#[derive(Default)]
pub struct Survey {
    /// Every name in a clause or a spec function.
    clause_names: FxHashSet<String>,
    /// The addresses of the names in `use` items that stand for spec functions.
    spec_imports: FxHashSet<usize>,
}

pub fn survey(items: &Items, unit: &[Item]) -> Survey {
    let mut surveyor = Surveyor { items, scope: items.units[0].outer, survey: Survey::default() };
    unit.iter().for_each(|item| surveyor.visit_item(item));
    surveyor.survey
}

/// After an error the bodies become stubs, so that rustc adds no message of its own for the same mistake.
pub fn retain(unit: &mut Vec<Item>, survey: &Survey, notes: &Notes, failed: bool) {
    let mut retainer = Retainer { survey, notes, failed, locals: uses::Locals::default() };
    unit.iter_mut().for_each(|item| retainer.visit_item_mut(item));
    keep(unit);
    let guards = notes.extensions.iter().filter(|_| !failed).map(|((ty, _), member)| extension_guard(ty, member));
    match unit.as_mut_slice() {
        [Item::Mod(syn::ItemMod { content: Some((_, items)), .. })] => items.extend(guards),
        _ => unit.extend(guards),
    }
}

/// An item that rustc refuses, at `member`, if the type has a member of its own by that name.
fn extension_guard(ty: &str, member: &syn::Ident) -> Item {
    let ty: syn::Type = syn::parse_str(ty).expect("the checker names a type");
    parse_quote_spanned! {member.span()=>
        #[allow(warnings, clippy::all, clippy::pedantic, clippy::nursery)]
        const _: () = {
            mod guard {
                pub struct ANameThatTheStandardTypeDoesNotHave;
                pub trait Fallback {
                    const #member: ANameThatTheStandardTypeDoesNotHave = ANameThatTheStandardTypeDoesNotHave;
                }
                impl Fallback for #ty {}
                const _: ANameThatTheStandardTypeDoesNotHave = <#ty>::#member;
            }
        };
    }
}

struct Surveyor<'a> {
    items: &'a Items<'a>,
    scope: ScopeId,
    survey: Survey,
}

impl Surveyor<'_> {
    fn inside(&mut self, node: usize, visit: impl FnOnce(&mut Self)) {
        let outer = self.scope;
        self.scope = self.items.scope_at.get(&node).copied().unwrap_or(outer);
        visit(self);
        self.scope = outer;
    }

    fn function(&mut self, attrs: &[Attribute], whole: &dyn ToTokens) {
        if attributes::has(attrs, "spec") {
            names_in(whole.to_token_stream(), &mut self.survey.clause_names);
        }
    }

    fn import(&mut self, leaf: &syn::Ident, bound: &syn::Ident) {
        let def = self.items.declared(self.scope, &name(bound), Namespace::Value);
        if matches!(def, Some(Def::Fn(id)) if self.items.functions[id.0].spec) {
            self.survey.spec_imports.insert(address(leaf));
        }
    }
}

impl Visit<'_> for Surveyor<'_> {
    fn visit_item_mod(&mut self, node: &syn::ItemMod) {
        self.inside(address(node), |this| visit::visit_item_mod(this, node));
    }

    fn visit_block(&mut self, node: &syn::Block) {
        self.inside(address(node), |this| visit::visit_block(this, node));
    }

    fn visit_attribute(&mut self, node: &Attribute) {
        if attributes::is_ours(node) {
            names_in(node.meta.to_token_stream(), &mut self.survey.clause_names);
        }
    }

    fn visit_expr_call(&mut self, node: &syn::ExprCall) {
        if uses::is_claim(node) {
            names_in(node.args.to_token_stream(), &mut self.survey.clause_names);
        }
        visit::visit_expr_call(self, node);
    }

    fn visit_item_fn(&mut self, node: &syn::ItemFn) {
        self.function(&node.attrs, node);
        visit::visit_item_fn(self, node);
    }

    fn visit_impl_item_fn(&mut self, node: &syn::ImplItemFn) {
        self.function(&node.attrs, node);
        visit::visit_impl_item_fn(self, node);
    }

    fn visit_trait_item_fn(&mut self, node: &syn::TraitItemFn) {
        self.function(&node.attrs, node);
        visit::visit_trait_item_fn(self, node);
    }

    fn visit_use_name(&mut self, node: &syn::UseName) {
        self.import(&node.ident, &node.ident);
    }

    fn visit_use_rename(&mut self, node: &syn::UseRename) {
        self.import(&node.ident, &node.rename);
    }
}

/// Notes know nodes by their addresses, so a list is visited before anything is taken out of it.
struct Retainer<'a> {
    survey: &'a Survey,
    notes: &'a Notes,
    failed: bool,
    /// Of the innermost function.
    locals: uses::Locals,
}

fn is_spec(attrs: &[Attribute]) -> bool {
    attributes::has(attrs, "spec")
}

fn keep(items: &mut Vec<Item>) {
    *items = std::mem::take(items).into_iter().flat_map(kept).collect();
}

/// What stands for an item once it has been visited.
fn kept(item: Item) -> Vec<Item> {
    match item {
        Item::Fn(function) if is_spec(&function.attrs) => Vec::new(),
        Item::ForeignMod(mut block) => {
            let entries: Vec<Item> = block.items.iter().filter_map(foreign_entry).collect();
            block.items.retain(|item| foreign_entry(item).is_none());
            [Item::ForeignMod(block)].into_iter().chain(entries).collect()
        }
        other => vec![other],
    }
}

/// A foreign function that has an entry, as an ordinary function, which can become a wrapper.
fn foreign_entry(item: &syn::ForeignItem) -> Option<Item> {
    let syn::ForeignItem::Fn(syn::ForeignItemFn { attrs, vis, sig, .. }) = item else { return None };
    let sig = syn::Signature { safety: syn::Safety::Default, ..sig.clone() };
    let others = attrs.iter().filter(|attribute| !attribute.path().is_ident("link_name"));
    attributes::has(attrs, "stipula_entry").then(
        || parse_quote!(#(#others)* #[allow(unused_variables, non_snake_case)] #vis #sig { ::core::unreachable!() }),
    )
}

fn strip(attrs: &mut Vec<Attribute>) {
    attrs.retain(|attribute| !attributes::is_ours(attribute));
}

impl Retainer<'_> {
    fn function(&mut self, attrs: &mut Vec<Attribute>, sig: &mut syn::Signature, body: Option<&mut syn::Block>) {
        if is_spec(attrs) {
            return;
        }
        match body {
            // Constants need the body of a `const fn`.
            Some(body) if self.failed && sig.constness.is_none() => {
                *body = parse_quote_spanned!(body.brace_token.span.join()=> { ::core::unreachable!() });
                attrs.push(parse_quote!(#[allow(unused)]));
            }
            Some(body) => self.body(attrs, sig, body),
            None => {}
        }
        self.visit_signature_mut(sig);
        self.keep_alive(attrs, &sig.ident);
        strip(attrs);
        if let Some(index) = self.notes.marks.get(&address(sig)).filter(|_| !self.failed) {
            let index = Literal::usize_unsuffixed(*index);
            attrs.push(parse_quote!(#[stipula_entry(#index)]));
        }
    }

    /// What only clauses use, or only bodies that have become stubs, is not dead.
    fn keep_alive(&self, attrs: &mut Vec<Attribute>, ident: &syn::Ident) {
        if self.failed || self.survey.clause_names.contains(&name(ident)) {
            attrs.insert(0, parse_quote!(#[allow(dead_code)]));
        }
    }

    /// Takes spec functions out of a `use`, and says whether anything is left. Sets `for_clauses` if one may need it.
    fn prune(&self, tree: &mut syn::UseTree, for_clauses: &mut bool) -> bool {
        let (leaf, bound) = match tree {
            syn::UseTree::Name(leaf) => (&leaf.ident, &leaf.ident),
            syn::UseTree::Rename(leaf) => (&leaf.ident, &leaf.rename),
            syn::UseTree::Path(step) => {
                *for_clauses |= self.survey.clause_names.contains(&name(&step.ident));
                return self.prune(&mut step.tree, for_clauses);
            }
            syn::UseTree::Glob(_) => {
                *for_clauses |= !self.survey.clause_names.is_empty();
                return true;
            }
            syn::UseTree::Group(group) => {
                let kept: Vec<bool> = group.items.iter_mut().map(|tree| self.prune(tree, for_clauses)).collect();
                group.items = std::mem::take(&mut group.items)
                    .into_iter()
                    .zip(kept)
                    .filter_map(|(tree, kept)| kept.then_some(tree))
                    .collect();
                return true;
            }
        };
        *for_clauses |= self.survey.clause_names.contains(&name(bound));
        !self.survey.spec_imports.contains(&address(leaf))
    }
}

/// Discriminants are written out, since a new tag type would change what their expressions mean.
fn lay_out_enum(node: &mut syn::ItemEnum, tag: IntTy, discriminants: &[BigInt]) {
    let tag = syn::Ident::new(&tag.to_string(), Span::call_site());
    let had_tag = attributes::words(&node.attrs, "repr").iter().any(|word| word != "C");
    node.attrs.retain(|attribute| !attribute.path().is_ident("repr"));
    let has_fields = node.variants.iter().any(|variant| !variant.fields.is_empty());
    node.attrs.push(if has_fields { parse_quote!(#[repr(C, #tag)]) } else { parse_quote!(#[repr(#tag)]) });
    for (variant, value) in node.variants.iter_mut().zip(discriminants).filter(|_| !had_tag) {
        if let Some((_, expr)) = &mut variant.discriminant
            && !matches!(expr, syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(int), .. }) if int.suffix().is_empty())
        {
            let value = syn::LitInt::new(&value.to_string(), variant.ident.span());
            *expr = parse_quote!({ let _: isize = #expr; #value });
        }
    }
}

impl VisitMut for Retainer<'_> {
    fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
        strip(attrs);
    }

    fn visit_item_mut(&mut self, item: &mut Item) {
        visit_mut::visit_item_mut(self, item);
        match item {
            Item::Const(syn::ItemConst { attrs, ident, .. })
            | Item::Enum(syn::ItemEnum { attrs, ident, .. })
            | Item::Static(syn::ItemStatic { attrs, ident, .. })
            | Item::Struct(syn::ItemStruct { attrs, ident, .. })
            | Item::Trait(syn::ItemTrait { attrs, ident, .. })
            | Item::Type(syn::ItemType { attrs, ident, .. }) => self.keep_alive(attrs, ident),
            _ => {}
        }
    }

    fn visit_item_mod_mut(&mut self, node: &mut syn::ItemMod) {
        visit_mut::visit_item_mod_mut(self, node);
        node.content.iter_mut().for_each(|(_, items)| keep(items));
    }

    /// rustc would fail on a constant as we did. Which value stands in does not matter, as nothing is built.
    fn visit_item_const_mut(&mut self, node: &mut syn::ItemConst) {
        visit_mut::visit_item_const_mut(self, node);
        if self.notes.failed_integers.contains(&address(&node.ident)) {
            *node.expr = parse_quote!(1);
        }
    }

    fn visit_item_use_mut(&mut self, node: &mut syn::ItemUse) {
        let mut for_clauses = self.failed;
        if !self.prune(&mut node.tree, &mut for_clauses) {
            (node.leading_colon, node.tree) = (None, parse_quote!({}));
            for_clauses = true;
        }
        if for_clauses {
            node.attrs.push(parse_quote!(#[allow(unused_imports)]));
        }
    }

    fn visit_item_struct_mut(&mut self, node: &mut syn::ItemStruct) {
        visit_mut::visit_item_struct_mut(self, node);
        if !attributes::has(&node.attrs, "repr") {
            node.attrs.push(parse_quote!(#[repr(C)]));
        }
    }

    fn visit_item_enum_mut(&mut self, node: &mut syn::ItemEnum) {
        visit_mut::visit_item_enum_mut(self, node);
        if let Some((tag, discriminants)) = self.notes.enums.get(&address(&node.ident)) {
            lay_out_enum(node, *tag, discriminants);
        }
    }

    fn visit_field_mut(&mut self, node: &mut syn::Field) {
        visit_mut::visit_field_mut(self, node);
        node.default = None;
        if let Some(ident) = &node.ident {
            self.keep_alive(&mut node.attrs, ident);
        }
    }

    fn visit_item_impl_mut(&mut self, node: &mut syn::ItemImpl) {
        visit_mut::visit_item_impl_mut(self, node);
        node.items.retain(|item| !matches!(item, syn::ImplItem::Fn(function) if is_spec(&function.attrs)));
    }

    fn visit_impl_item_const_mut(&mut self, node: &mut syn::ImplItemConst) {
        visit_mut::visit_impl_item_const_mut(self, node);
        self.keep_alive(&mut node.attrs, &node.ident);
    }

    fn visit_item_trait_mut(&mut self, node: &mut syn::ItemTrait) {
        visit_mut::visit_item_trait_mut(self, node);
        node.items.retain(|item| !matches!(item, syn::TraitItem::Fn(function) if is_spec(&function.attrs)));
    }

    fn visit_item_fn_mut(&mut self, node: &mut syn::ItemFn) {
        self.function(&mut node.attrs, &mut node.sig, Some(&mut node.block));
    }

    fn visit_impl_item_fn_mut(&mut self, node: &mut syn::ImplItemFn) {
        self.function(&mut node.attrs, &mut node.sig, Some(&mut node.block));
    }

    fn visit_trait_item_fn_mut(&mut self, node: &mut syn::TraitItemFn) {
        self.function(&mut node.attrs, &mut node.sig, node.default.as_mut());
    }

    fn visit_foreign_item_fn_mut(&mut self, node: &mut syn::ForeignItemFn) {
        self.function(&mut node.attrs, &mut node.sig, None);
    }

    fn visit_block_mut(&mut self, node: &mut syn::Block) {
        visit_mut::visit_block_mut(self, node);
        for stmt in std::mem::take(&mut node.stmts) {
            match stmt {
                syn::Stmt::Item(item) => node.stmts.extend(kept(item).into_iter().map(syn::Stmt::Item)),
                other => node.stmts.push(other),
            }
        }
    }

    fn visit_expr_mut(&mut self, node: &mut syn::Expr) {
        self.expr(node);
    }

    fn visit_pat_mut(&mut self, node: &mut syn::Pat) {
        self.pattern(node);
    }

    fn visit_field_pat_mut(&mut self, node: &mut syn::FieldPat) {
        visit_mut::visit_field_pat_mut(self, node);
        if !matches!(&*node.pat, syn::Pat::Ident(syn::PatIdent { subpat: None, .. })) {
            node.colon_token.get_or_insert_default();
        }
    }

    fn visit_path_mut(&mut self, node: &mut syn::Path) {
        self.path(node);
    }
}
