//! The modules and `use` declarations of a file. They are all that matters of the code around its units: they tell which
//! unit a path names.

use proc_macro2::{Delimiter, Ident, LineColumn, TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;
use std::ops::Range;
use syn::UseTree;

/// An index into [`Outline::scopes`].
pub type ScopeId = usize;

const ROOT: ScopeId = 0;

/// Scopes nested deeper than this, far past real use, are not looked into.
const MAX_DEPTH: usize = 128;

/// The file itself, its inline modules, and the blocks that hold a unit, each after the scope around it.
pub struct Outline {
    scopes: Vec<Scope>,
}

#[derive(Default)]
struct Scope {
    parent: Option<ScopeId>,
    /// Of a module.
    name: Option<Ident>,
    braces: Option<Range<LineColumn>>,
    children: Vec<ScopeId>,
    uses: Vec<Use>,
}

struct Use {
    visibility: TokenStream,
    path: Vec<Ident>,
    /// `None` for a glob.
    name: Option<Ident>,
}

impl Outline {
    /// `units` has a position in each unit.
    pub fn of(file: TokenStream, units: &BTreeSet<LineColumn>) -> Outline {
        let mut outline = Outline { scopes: vec![Scope::default()] };
        outline.scan(file, ROOT, units);
        outline
    }

    fn scan(&mut self, tokens: TokenStream, here: ScopeId, units: &BTreeSet<LineColumn>) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(body) if body.delimiter() == Delimiter::Brace => {
                    let braces = body.span().start()..body.span().end();
                    let name = match &tokens[..at] {
                        [.., TokenTree::Ident(word), TokenTree::Ident(name)] if word == "mod" => Some(name.clone()),
                        [.., TokenTree::Punct(mark)] if mark.as_char() == '!' => continue,
                        _ if units.range(braces.clone()).any(|unit| *unit != braces.start) => None,
                        _ => continue,
                    };
                    if self.outward(here).count() < MAX_DEPTH {
                        let id = self.scopes.len();
                        self.scopes[here].children.push(id);
                        self.scopes.push(Scope { parent: Some(here), name, braces: Some(braces), ..Scope::default() });
                        self.scan(body.stream(), id, units);
                    }
                }
                TokenTree::Ident(word) if word == "use" => self.add_uses(here, &tokens[..at], &tokens[at + 1..]),
                _ => {}
            }
        }
    }

    /// Reads the declaration whose word `use` stands between these tokens.
    fn add_uses(&mut self, scope: ScopeId, before: &[TokenTree], after: &[TokenTree]) {
        let tree = after.iter().take_while(|it| !matches!(it, TokenTree::Punct(mark) if mark.as_char() == ';'));
        for (path, name) in syn::parse2(tree.cloned().collect()).iter().flat_map(|tree| leaves(tree, &[])) {
            self.scopes[scope].uses.push(Use { visibility: visibility_ending(before), path, name });
        }
    }

    /// The innermost scope whose braces hold this position.
    pub fn around(&self, position: LineColumn) -> ScopeId {
        let holds = |braces: &Range<LineColumn>| braces.start < position && position < braces.end;
        self.scopes.iter().rposition(|scope| scope.braces.as_ref().is_some_and(holds)).unwrap_or(ROOT)
    }

    /// The module whose opening brace is at this position.
    pub fn opened_at(&self, position: LineColumn) -> Option<ScopeId> {
        self.scopes.iter().position(|scope| scope.braces.as_ref().is_some_and(|braces| braces.start == position))
    }

    /// A scope, and those around it.
    fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |id| self.scopes[*id].parent)
    }

    fn is_module(&self, scope: ScopeId) -> bool {
        scope == ROOT || self.scopes[scope].name.is_some()
    }

    /// The module that a path names, as it is written in the scope `from`.
    pub fn resolve<'a>(&self, from: ScopeId, path: impl IntoIterator<Item = &'a Ident>) -> Option<ScopeId> {
        self.follow(from, path, &mut BTreeSet::new())
    }

    /// `open` holds the names that are being looked up, as globs may form a cycle.
    fn follow<'a>(
        &self,
        from: ScopeId,
        path: impl IntoIterator<Item = &'a Ident>,
        open: &mut BTreeSet<(ScopeId, Ident)>,
    ) -> Option<ScopeId> {
        path.into_iter().try_fold(from, |scope, name| {
            let mut modules = self.outward(scope).filter(|id| self.is_module(*id));
            match name.to_string().as_str() {
                "crate" => Some(ROOT),
                "self" => modules.next(),
                "super" => modules.nth(1),
                _ => {
                    let key = (scope, name.clone());
                    let found = open.insert(key.clone()).then(|| self.member(scope, name, open))?;
                    open.remove(&key);
                    found
                }
            }
        })
    }

    /// A block also sees the names of the scope around it.
    fn member(&self, id: ScopeId, name: &Ident, open: &mut BTreeSet<(ScopeId, Ident)>) -> Option<ScopeId> {
        let scope = &self.scopes[id];
        if let Some(child) = scope.children.iter().find(|child| self.scopes[**child].name.as_ref() == Some(name)) {
            return Some(*child);
        }
        if let Some(named) = scope.uses.iter().find(|it| it.name.as_ref() == Some(name)) {
            return self.follow(id, &named.path, open);
        }
        let mut globs = scope.uses.iter().filter(|it| it.name.is_none());
        let from_glob = globs.find_map(|glob| self.follow(id, glob.path.iter().chain([name]), open));
        from_glob.or_else(|| self.follow(scope.parent.filter(|_| !self.is_module(id))?, [name], open))
    }

    /// A crate of nothing but these items, each in its scope, and the names by which they can reach each other. The
    /// modules in `units` are among the items.
    pub fn assemble(&self, items: &[(ScopeId, TokenStream)], units: &[ScopeId]) -> TokenStream {
        self.contents(ROOT, items, units)
    }

    /// Modules may share a name, under different `cfg`s. Each but the first is put in a block.
    fn contents(&self, id: ScopeId, items: &[(ScopeId, TokenStream)], units: &[ScopeId]) -> TokenStream {
        let mut tokens: TokenStream = items.iter().filter(|it| it.0 == id).map(|it| it.1.clone()).collect();
        let (own, others): (Vec<ScopeId>, Vec<_>) = self.scopes[id].children.iter().partition(|it| units.contains(it));
        let mut names: BTreeSet<&Ident> = own.iter().flat_map(|unit| &self.scopes[*unit].name).collect();
        for child in others {
            let contents = self.contents(child, items, units);
            tokens.extend(match &self.scopes[child].name {
                None => quote!(const _: () = { #contents };),
                Some(name) if names.insert(name) => quote!(pub mod #name { #contents }),
                Some(name) => quote!(const _: () = { mod #name { #contents } };),
            });
        }
        for Use { visibility, path, name } in self.scopes[id].uses.iter().filter(|it| self.is_kept(id, it, units)) {
            let tree = name.as_ref().map_or_else(|| quote!(#(#path)::*::*), |name| quote!(#(#path)::* as #name));
            tokens.extend(quote!(#visibility use #tree;));
        }
        tokens
    }

    /// Whether it names a module that the assembled crate has.
    fn is_kept(&self, scope: ScopeId, declaration: &Use, units: &[ScopeId]) -> bool {
        let target = self.resolve(scope, &declaration.path);
        target.is_some_and(|target| !self.outward(target).skip(1).any(|around| units.contains(&around)))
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
