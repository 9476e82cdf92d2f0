//! The modules and `use` declarations of a file. They are all that matters of the code around its units: they tell which
//! unit a path names.

use proc_macro2::{Delimiter, Ident, LineColumn, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use std::ops::Range;
use syn::UseTree;

/// An index into [`Outline::modules`].
pub type ModuleId = usize;

const ROOT: ModuleId = 0;

/// The inline modules of a file, units too, each after the one around it. The file itself comes first.
pub struct Outline {
    modules: Vec<Module>,
}

#[derive(Default)]
struct Module {
    /// The module around it, and its name there.
    parent: Option<(ModuleId, Ident)>,
    body: Option<Range<LineColumn>>,
    uses: Vec<Use>,
}

struct Use {
    visibility: TokenStream,
    path: Vec<Ident>,
    /// `None` for a glob.
    name: Option<Ident>,
}

impl Outline {
    pub fn of(text: &str) -> Outline {
        let mut outline = Outline { modules: vec![Module::default()] };
        outline.scan(text.parse().unwrap_or_default(), ROOT);
        outline
    }

    fn scan(&mut self, tokens: TokenStream, here: ModuleId) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for at in 0..tokens.len() {
            match &tokens[at..] {
                [TokenTree::Ident(word), TokenTree::Ident(name), TokenTree::Group(body), ..]
                    if word == "mod" && body.delimiter() == Delimiter::Brace =>
                {
                    let (parent, span) = (Some((here, name.clone())), body.span());
                    self.modules.push(Module { parent, body: Some(span.start()..span.end()), uses: Vec::new() });
                    self.scan(body.stream(), self.modules.len() - 1);
                }
                [TokenTree::Ident(word), rest @ ..] if word == "use" => {
                    let tree =
                        rest.iter().take_while(|it| !matches!(it, TokenTree::Punct(mark) if mark.as_char() == ';'));
                    if let Ok(tree) = syn::parse2(tree.cloned().collect()) {
                        let visibility = visibility_ending(&tokens[..at]);
                        let found = leaves(&tree, &[]).into_iter().map(|(path, name)| Use {
                            visibility: visibility.clone(),
                            path,
                            name,
                        });
                        self.modules[here].uses.extend(found);
                    }
                }
                _ => {}
            }
        }
    }

    /// The innermost module whose braces hold this position.
    pub fn around(&self, position: LineColumn) -> ModuleId {
        let holds = |body: &Range<LineColumn>| body.start < position && position < body.end;
        self.modules.iter().rposition(|module| module.body.as_ref().is_some_and(holds)).unwrap_or(ROOT)
    }

    /// The module whose opening brace is at this position.
    pub fn opened_at(&self, position: LineColumn) -> Option<ModuleId> {
        self.modules.iter().position(|module| module.body.as_ref().is_some_and(|body| body.start == position))
    }

    /// The module that a path names, as it is written in the module `from`.
    pub fn resolve<'a>(&self, from: ModuleId, path: impl IntoIterator<Item = &'a Ident>) -> Option<ModuleId> {
        self.follow(from, path, &mut BTreeSet::new())
    }

    /// `open` holds the names that are being looked up, as globs may form a cycle.
    fn follow<'a>(
        &self,
        from: ModuleId,
        path: impl IntoIterator<Item = &'a Ident>,
        open: &mut BTreeSet<(ModuleId, Ident)>,
    ) -> Option<ModuleId> {
        path.into_iter().try_fold(from, |module, name| match name.to_string().as_str() {
            "crate" => Some(ROOT),
            "self" => Some(module),
            "super" => self.modules[module].parent.as_ref().map(|(parent, _)| *parent),
            _ => {
                let key = (module, name.clone());
                let found = open.insert(key.clone()).then(|| self.member(module, name, open))?;
                open.remove(&key);
                found
            }
        })
    }

    fn member(&self, module: ModuleId, name: &Ident, open: &mut BTreeSet<(ModuleId, Ident)>) -> Option<ModuleId> {
        if let Some((child, _)) = self.children(module).find(|(_, child)| *child == name) {
            return Some(child);
        }
        let uses = &self.modules[module].uses;
        match uses.iter().find(|it| it.name.as_ref() == Some(name)) {
            Some(named) => self.follow(module, &named.path, open),
            None => {
                let mut globs = uses.iter().filter(|it| it.name.is_none());
                globs.find_map(|glob| self.follow(module, glob.path.iter().chain([name]), open))
            }
        }
    }

    fn children(&self, module: ModuleId) -> impl Iterator<Item = (ModuleId, &Ident)> {
        let named = self.modules.iter().enumerate().filter_map(|(id, child)| Some((id, child.parent.as_ref()?)));
        named.filter(move |(_, (parent, _))| *parent == module).map(|(id, (_, name))| (id, name))
    }

    /// A crate of nothing but these items, each in its module, and the names by which they can reach each other. The
    /// modules in `units` are among the items.
    pub fn assemble(&self, items: &[(ModuleId, TokenStream)], units: &[ModuleId]) -> TokenStream {
        self.contents(ROOT, items, units)
    }

    /// Modules that share a name, under different `cfg`s, are there once.
    fn contents(&self, module: ModuleId, items: &[(ModuleId, TokenStream)], units: &[ModuleId]) -> TokenStream {
        let mut tokens: TokenStream = items.iter().filter(|it| it.0 == module).map(|it| it.1.clone()).collect();
        let mut names: BTreeSet<&Ident> =
            self.children(module).filter(|it| units.contains(&it.0)).map(|it| it.1).collect();
        for (child, name) in self.children(module).filter(|(_, name)| names.insert(name)) {
            let contents = self.contents(child, items, units);
            quote!(pub mod #name { #contents }).to_tokens(&mut tokens);
        }
        for Use { visibility, path, name } in
            self.modules[module].uses.iter().filter(|it| self.is_kept(module, it, units))
        {
            let tree = name.as_ref().map_or_else(|| quote!(#(#path)::*::*), |name| quote!(#(#path)::* as #name));
            quote!(#visibility use #tree;).to_tokens(&mut tokens);
        }
        tokens
    }

    /// Whether it names a module that the assembled crate has.
    fn is_kept(&self, module: ModuleId, declaration: &Use, units: &[ModuleId]) -> bool {
        let outward = |id: &ModuleId| self.modules[*id].parent.as_ref().map(|(parent, _)| *parent);
        let target = self.resolve(module, &declaration.path);
        target.is_some() && !std::iter::successors(target, outward).skip(1).any(|around| units.contains(&around))
    }
}

/// The `pub` or `pub(..)` that these tokens end with.
fn visibility_ending(tokens: &[TokenTree]) -> TokenStream {
    match tokens {
        [.., TokenTree::Ident(word)] if word == "pub" => quote!(#word),
        [.., TokenTree::Ident(word), scope @ TokenTree::Group(_)] if word == "pub" => quote!(#word #scope),
        _ => TokenStream::new(),
    }
}

/// Each path in a `use` tree, with the name that it binds.
fn leaves(tree: &UseTree, prefix: &[Ident]) -> Vec<(Vec<Ident>, Option<Ident>)> {
    let with = |last: &Ident| match last == "self" && !prefix.is_empty() {
        true => prefix.to_vec(),
        false => [prefix, std::slice::from_ref(last)].concat(),
    };
    match tree {
        UseTree::Path(path) => leaves(&path.tree, &with(&path.ident)),
        UseTree::Group(group) => group.items.iter().flat_map(|item| leaves(item, prefix)).collect(),
        UseTree::Glob(_) => vec![(prefix.to_vec(), None)],
        UseTree::Rename(leaf) => vec![(with(&leaf.ident), Some(leaf.rename.clone()))],
        UseTree::Name(leaf) => vec![(with(&leaf.ident), with(&leaf.ident).pop())],
    }
}
