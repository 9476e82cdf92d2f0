//! A unit and the units that it imports, each parsed once.

use crate::items::Items;
use crate::syntax::position::{self, Ends};
use crate::syntax::{self, Parsed, attributes};
use crate::{Import, Input, Settings};
use stipula_ir::{Diagnostic, Source, Unit};
use syn::Item;

/// In the order of `Unit::sources`.
pub struct Sources(Vec<Entry>);

struct Entry {
    input: Input,
    parsed: Parsed,
    hash: String,
    imports: Vec<(Vec<String>, usize)>,
}

impl Sources {
    /// An imported unit reports its own mistakes when it is compiled.
    pub fn parse(input: &Input, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> Sources {
        let parsed = syntax::parse(input, settings, 0, diagnostics);
        let mut sources =
            Sources(vec![Entry { input: input.clone(), parsed, hash: String::new(), imports: Vec::new() }]);
        sources.import(0, &settings.imports, settings);
        sources
    }

    fn import(&mut self, importer: usize, imports: &[Import], settings: &Settings) {
        for import in imports {
            // Tests build the crates that they depend on without `cfg(test)`.
            let in_crate = import.path.first().is_some_and(|root| matches!(root.as_str(), "crate" | "super" | "self"));
            let settings = &Settings {
                pointer_bits: settings.pointer_bits,
                test: settings.test && in_crate,
                ..Settings::default()
            };
            let index = self.find(import).unwrap_or_else(|| {
                let index = self.0.len();
                let parsed = syntax::parse(&import.input, settings, index as u32, &mut Vec::new());
                self.0.push(Entry {
                    input: import.input.clone(),
                    parsed,
                    hash: import.hash.clone(),
                    imports: Vec::new(),
                });
                self.import(index, &import.imports, settings);
                index
            });
            self.0[importer].imports.push((import.path.clone(), index));
        }
    }

    /// Units may use each other, so an import can be the unit itself, whose hash we are not told.
    fn find(&self, import: &Import) -> Option<usize> {
        let own = &self.0[0].input;
        let is_own = || {
            own.file == import.input.file
                && own.tokens.pos(0) == import.input.tokens.pos(0)
                && own.tokens.to_string() == import.input.tokens.to_string()
        };
        self.0.iter().position(|entry| entry.hash == import.hash).or_else(|| is_own().then_some(0))
    }

    pub fn own(&self) -> &Parsed {
        &self.0[0].parsed
    }

    pub fn take_own_items(&mut self) -> Vec<Item> {
        std::mem::take(&mut self.0[0].parsed.items)
    }

    pub fn items<'a>(&'a self, core: &'a [Item], diagnostics: &mut Vec<Diagnostic>) -> Items<'a> {
        let mut items = Items::new(core);
        let mut found = Vec::new();
        self.0.iter().for_each(|entry| items.add_unit(&entry.parsed, &entry.hash, &entry.imports, &mut found));
        items.link(&mut found);
        diagnostics.extend(found.into_iter().filter(|diagnostic| diagnostic.pos.file == 0));
        items
    }

    /// The unit with its name, options and sources, and no items yet.
    pub fn empty_unit(&self, settings: &Settings) -> Unit {
        let own = self.own();
        let source = |(index, entry): (usize, &Entry)| Source {
            hash: entry.hash.clone(),
            ..position::source(&entry.input, index as u32)
        };
        let ident = own.items.iter().find_map(item_name);
        Unit {
            name: ident.map_or_else(|| "unit".to_owned(), syntax::name),
            docs: match own.items.first() {
                Some(Item::Mod(module)) if own.is_module => attributes::docs(&module.attrs),
                _ => Vec::new(),
            },
            pos: ident.map_or_else(|| position::first(&self.0[0].input.tokens, 0), |ident| ident.pos(0)),
            sources: self.0.iter().enumerate().map(source).collect(),
            is_in_cycle: self.0.iter().flat_map(|entry| &entry.imports).any(|(_, index)| *index == 0),
            pointer_bits: settings.pointer_bits,
            strict: settings.strict || own.options.strict,
            defensive: own.options.defensive,
            ..Unit::default()
        }
    }
}

fn item_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(syn::ItemConst { ident, .. }) => Some(ident).filter(|ident| *ident != "_"),
        Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | Item::Mod(syn::ItemMod { ident, .. })
        | Item::Static(syn::ItemStatic { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Type(syn::ItemType { ident, .. }) => Some(ident),
        _ => None,
    }
}
