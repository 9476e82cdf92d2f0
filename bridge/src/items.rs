//! Walks over a unit's items, to wrap its entries and describe its types.

use crate::wrapper::{self, Entry, Function};
use crate::{Context, generics, hooks, types};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::{Adt, Origin};
use syn::ext::IdentExt;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Fields, Generics, Ident, ImplItem, Item, Signature, TraitItem, TypeParamBound, parse_quote};

const MARK: &str = "stipula_entry";

/// A unit's items as plain Rust, so that after an error its functions still exist for their callers.
pub fn without_wrappers(mut items: Vec<Item>) -> Vec<Item> {
    struct Unmark;
    impl VisitMut for Unmark {
        fn visit_attributes_mut(&mut self, attrs: &mut Vec<Attribute>) {
            take_mark(attrs);
        }
    }
    items.iter_mut().for_each(|item| Unmark.visit_item_mut(item));
    items
}

pub fn wrap(context: Context, mut items: Vec<Item>) -> Vec<Item> {
    let mut walker = Walker { context, modules: Vec::new(), adts: BTreeMap::new(), traits: BTreeSet::new() };
    for adt in context.unit.adts.iter().filter(|adt| adt.origin == Origin::Unit(0)) {
        walker.adts.entry(adt.path.last().map_or("", |last| &last.name)).or_default().push(adt);
    }
    collect_traits(&items, &mut walker.traits);

    let top = match items.as_mut_slice() {
        [Item::Mod(syn::ItemMod { content: Some((_, inner)), .. })] if context.linkage.is_module => inner,
        _ => &mut items,
    };
    walker.items(top);
    top.push(Item::Verbatim(hooks::items(context)));
    items
}

/// The trait that a function belongs to. A method must have the same generic parameters and bounds as in its trait.
#[derive(Clone, Copy)]
enum Trait {
    None,
    Own,
    Other,
}

struct Walker<'a> {
    context: Context<'a>,
    /// The modules between the unit's top and this place.
    modules: Vec<String>,
    /// The instances of the unit's own types, by name.
    adts: BTreeMap<&'a str, Vec<&'a Adt>>,
    /// The names of the unit's own traits.
    traits: BTreeSet<String>,
}

impl<'a> Walker<'a> {
    fn items(&mut self, items: &mut Vec<Item>) {
        let added: Vec<TokenStream> = items.iter_mut().filter_map(|item| self.item(item)).collect();
        items.extend(added.into_iter().map(Item::Verbatim));
    }

    /// Returns what goes beside the item.
    fn item(&mut self, item: &mut Item) -> Option<TokenStream> {
        match item {
            Item::Fn(item) if !is_test(&item.attrs) => {
                let function = Function { attrs: &mut item.attrs, signature: &mut item.sig, block: &mut item.block };
                let entry = self.function(function, &[], Trait::None)?;
                return wrapper::unchecked(self.context, &item.vis, &item.sig, &entry);
            }
            Item::Struct(item) => return self.describe(&item.ident, &item.generics, &[&item.fields]),
            Item::Enum(item) => {
                let variants: Vec<&Fields> = item.variants.iter().map(|variant| &variant.fields).collect();
                return self.describe(&item.ident, &item.generics, &variants);
            }
            Item::Impl(item) if !is_test(&item.attrs) => self.implementation(item),
            // Plain Rust, such as a `Display`, which may call the generic functions of its type.
            Item::Verbatim(tokens) => {
                if let Ok(mut plain) = syn::parse2::<syn::ItemImpl>(tokens.clone()) {
                    generics::bound(self.context, &mut plain.generics);
                    *item = Item::Impl(plain);
                }
            }
            Item::Trait(item) if !is_test(&item.attrs) => self.declaration(item),
            Item::Mod(item) if !is_test(&item.attrs) => {
                self.modules.push(item.ident.unraw().to_string());
                self.context.depth += 1;
                item.content.iter_mut().for_each(|(_, items)| self.items(items));
                self.context.depth -= 1;
                self.modules.pop();
            }
            _ => {}
        }
        None
    }

    fn implementation(&mut self, item: &mut syn::ItemImpl) {
        let outer = generics::bound(self.context, &mut item.generics);
        let owner = match item.trait_.as_ref().and_then(|(path, _)| path.segments.last()) {
            None => Trait::None,
            Some(name) if self.traits.contains(&name.ident.to_string()) => Trait::Own,
            Some(_) => Trait::Other,
        };
        let mut twins = Vec::new();
        for member in &mut item.items {
            let ImplItem::Fn(method) = member else { continue };
            let function = Function { attrs: &mut method.attrs, signature: &mut method.sig, block: &mut method.block };
            if let Some(entry) = self.function(function, &outer, owner).filter(|_| item.trait_.is_none()) {
                twins.extend(wrapper::unchecked(self.context, &method.vis, &method.sig, &entry));
            }
        }
        item.items.extend(twins.into_iter().map(ImplItem::Verbatim));
    }

    fn declaration(&mut self, item: &mut syn::ItemTrait) {
        let mut outer = vec![self.context.name_of(quote!(Self))];
        outer.extend(generics::bound(self.context, &mut item.generics));
        for member in &mut item.items {
            match member {
                TraitItem::Type(member) => member.bounds.push(TypeParamBound::Verbatim(self.context.bounds(true))),
                TraitItem::Fn(syn::TraitItemFn { attrs, sig: signature, default: Some(block), .. }) => {
                    // Only a supertrait or a `where` can say that `Self` has a size.
                    let sized = !item.supertraits.is_empty() || signature.generics.where_clause.is_some();
                    let bounds = self.context.bounds(sized);
                    signature.generics.make_where_clause().predicates.push(parse_quote!(Self: #bounds));
                    self.function(Function { attrs, signature, block }, &outer, Trait::Own);
                }
                TraitItem::Fn(method) => _ = self.bound(&mut method.sig, Trait::Own, false),
                _ => {}
            }
        }
    }

    /// `outer` names the generic parameters of the `impl` or trait around it.
    fn function(&mut self, function: Function, outer: &[TokenStream], owner: Trait) -> Option<Entry<'a>> {
        if is_test(function.attrs) {
            return None;
        }
        let instances = take_mark(function.attrs).and_then(|mark| self.context.entries.get(mark));
        let own = self.bound(function.signature, owner, instances.is_some_and(|instances| !instances.is_empty()));
        self.visit_block_mut(function.block);
        let entry = Entry { instances: instances?, params: [outer, &own].concat() };
        wrapper::wrap(self.context, function, &entry);
        Some(entry)
    }

    /// Returns the names of a function's own generic parameters. An `impl Trait` becomes one only where it must, as a
    /// caller's `f::<T>` is then one argument short.
    fn bound(&self, signature: &mut Signature, owner: Trait, dispatches: bool) -> Vec<TokenStream> {
        match owner {
            Trait::Other => return Vec::new(),
            Trait::None if !dispatches => generics::bound_anonymous(self.context, signature),
            Trait::None | Trait::Own => generics::name_anonymous(signature),
        }
        generics::bound(self.context, &mut signature.generics)
    }

    fn describe(&self, name: &Ident, generics: &Generics, variants: &[&Fields]) -> Option<TokenStream> {
        let is_here = |adt: &&&Adt| {
            let mut around = adt.path.iter().rev().skip(1).map(|segment| &segment.name);
            self.modules.iter().rev().all(|module| around.any(|name| name == module))
        };
        let named = self.adts.get(name.unraw().to_string().as_str())?;
        let declared_at = (name.span().start().line as u32, name.span().start().column as u32 + 1);
        let adt = named.iter().filter(is_here).min_by_key(|adt| (adt.pos.start() != declared_at, adt.path.len()))?;
        let fits = adt.variants.iter().map(|variant| variant.fields.len()).eq(variants.iter().map(|all| all.len()));
        fits.then(|| types::describe(self.context, adt, name, generics, variants))
    }
}

/// Items inside a body.
impl VisitMut for Walker<'_> {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let mut added = Vec::new();
        for statement in &mut block.stmts {
            match statement {
                syn::Stmt::Item(item) => added.extend(self.item(item)),
                _ => visit_mut::visit_stmt_mut(self, statement),
            }
        }
        block.stmts.splice(0..0, added.into_iter().map(|tokens| syn::Stmt::Item(Item::Verbatim(tokens))));
    }
}

fn collect_traits(items: &[Item], names: &mut BTreeSet<String>) {
    for item in items {
        match item {
            Item::Trait(item) if !is_test(&item.attrs) => _ = names.insert(item.ident.to_string()),
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => collect_traits(items, names),
            _ => {}
        }
    }
}

/// Tests are plain Rust, and no part of the unit.
fn is_test(attrs: &[Attribute]) -> bool {
    attrs.iter().any(|attr| match &attr.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        meta => meta.path().is_ident("test"),
    })
}

fn take_mark(attrs: &mut Vec<Attribute>) -> Option<usize> {
    let position = attrs.iter().position(|attr| attr.path().is_ident(MARK))?;
    attrs.remove(position).parse_args::<syn::LitInt>().and_then(|index| index.base10_parse()).ok()
}
