//! Finds what a unit needs from outside its tokens, before any other unit is known.
//!
//! A macro cannot ask rustc what a path names. So each outside path is looked up in the crate's files. Where those do
//! not tell, this goes by Rust's habit of writing modules in lower case, and types and constants not.

use super::{Def, Names, Namespace, OWN, Res, ScopeId};
use crate::input::{Links, OuterPath};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use stipula_syntax::ast::{Ident, ItemKind, Path, Root};
use stipula_syntax::{Kind, Name, Origin, Run, Span, Token};

impl Names {
    /// Reads the own unit, which has no imports yet.
    pub fn find_links(&self) -> Links {
        let home = self.home(OWN);
        let (Some(unit), root) = (home.unit(), self.scope(home.root)) else { return Links::default() };
        let has_files = |tokens: &[Token]| tokens.windows(3).any(|three| three[0].is("mod") && three[2].is(";"));
        if self.files.borrow()[0].span.is_some_and(|span| self.tokens.with(span, has_files)) {
            let folder = self.own_folder().unwrap_or_default();
            root.folder.borrow_mut().modules = folder.clone();
            unit.links.borrow_mut().folder = folder;
        }
        self.read_all(OWN);
        let expansion = |(index, run): (u32, Arc<Run>)| {
            run.call.map(|call| (call.first(), (call, Span { run: index, lo: 0, hi: run.tokens.len() as u32 })))
        };
        let expansions = (0..).zip(self.tokens.runs()).filter_map(expansion).collect();
        let mut finder = Finder { names: self, links: Links::default(), expansions };
        for leaf in self.scopes_of(OWN).iter().flat_map(|scope| scope.uses()) {
            let found = self.resolve_as(leaf.scope, &leaf.import.path, Namespace::Type, true);
            if let Some(Res::Outside(_, path)) = found.map(|found| found.res) {
                finder.want(
                    &path,
                    if leaf.import.name.is_none() { path.len() } else { 0 },
                    leaf.import.path.span.last(),
                );
            }
        }
        self.defs_of(OWN).iter().filter(|def| !def.is_aside.get()).for_each(|def| finder.item(def));
        self.scopes_of(OWN).iter().for_each(|scope| finder.macros(scope.id, scope.contents.get()));
        Links { uses: finder.links.uses, aliases: finder.links.aliases, ..unit.links.borrow().clone() }
    }

    /// Where the crate's files declare a module that the own unit names.
    pub fn module_at(&self, path: &OuterPath) -> Option<stipula_ir::Pos> {
        let path = Res::Outside(OWN, path.iter().map(|name| stipula_syntax::intern(name)).collect());
        let Res::Module(module) = self.in_files(&path, Namespace::Type)? else { return None };
        Some(self.pos(self.def(*self.scope(module).def.get()?).span()))
    }
}

struct Finder<'a> {
    names: &'a Names,
    links: Links,
    /// Each call of a macro that has been expanded, by its first token, with the tokens that it gave. What it is given
    /// may only look like a path.
    expansions: FxHashMap<Span, (Span, Span)>,
}

fn owned(path: &[Name]) -> OuterPath {
    path.iter().map(|name| (*name).to_owned()).collect()
}

impl Finder<'_> {
    fn item(&mut self, def: &Def) {
        let end = match &def.item.kind {
            ItemKind::Mod(..) | ItemKind::Foreign(..) => return,
            ItemKind::Impl(block) => block.braces.lo,
            ItemKind::Trait { braces, .. } => braces.lo,
            ItemKind::Fn(function) if def.item.is("plain") => {
                function.body.as_ref().map_or(def.item.span.hi, |body| body.span.lo)
            }
            _ => def.item.span.hi,
        };
        let of_trait = def.implementation().and_then(|block| block.of_trait.as_ref()).map(|path| path.span);
        for attribute in def.item.attrs.iter().filter(|attribute| attribute.ours) {
            self.paths(attribute.input, &|_| Some(def.inner));
        }
        let scope_at = self.scopes_in(def.item.span, def.inner);
        let is_left_out = |at: Span| of_trait.is_some_and(|span| span.contains(at) && span.hi == span.lo + 1);
        self.paths(Span { hi: end, ..def.item.bare }, &|at| (!is_left_out(at)).then(|| scope_at(at)));
    }

    /// Gives the innermost scope at each place among some tokens, which stand in `around`.
    fn scopes_in(&self, tokens: Span, around: ScopeId) -> impl Fn(Span) -> ScopeId + use<> {
        let scopes = self.names.scopes_of(OWN).into_iter().map(|scope| (scope.contents.get(), scope.id));
        let inner: Vec<(Span, ScopeId)> =
            scopes.filter(|(span, _)| tokens.contains(*span) && !span.is_empty()).collect();
        move |at| inner.iter().rfind(|(span, _)| span.contains(at)).map_or(around, |(_, scope)| *scope)
    }

    /// The paths in the rules of a module's macros, and those that name a macro among its items.
    fn macros(&mut self, scope: ScopeId, contents: Span) {
        let run = self.names.tokens.run(contents);
        let mut at = contents.lo as usize;
        while at < contents.hi as usize {
            let token = run.tokens[at];
            let mut after = at + 1 + token.width as usize;
            if let Some((call, expansion)) = self.expansions.get(&Span { lo: at as u32, ..contents }.first()).copied() {
                self.macros(scope, expansion);
                after = after.max(call.hi as usize);
            } else if token.kind == Kind::Open
                && at > 2
                && (run.tokens[at - 1].is("!") || run.tokens[at - 3].is("macro_rules"))
                && !run.tokens[at - 2].is("#")
            {
                let start = run.tokens[..at - 1]
                    .iter()
                    .rposition(|before| !before.is_word() && !before.is(":"))
                    .map_or(0, |before| before + 1);
                self.paths(Span { lo: contents.lo.max(start as u32), hi: after as u32, ..contents }, &|_| Some(scope));
            }
            at = after;
        }
    }

    /// Looks at each path among some tokens.
    fn paths(&mut self, span: Span, scope_at: &dyn Fn(Span) -> Option<ScopeId>) {
        let run = self.names.tokens.run(span);
        let tokens = &run.tokens[..span.hi as usize];
        let is_colons = |at: usize| tokens.get(at + 1).is_some_and(|second| second.is(":")) && tokens[at].is(":");
        let mut at = span.lo as usize;
        while at < tokens.len() {
            let (start, before) = (at, tokens[at.saturating_sub(1)]);
            at += 1;
            let here = Span { lo: start as u32, hi: at as u32, ..span };
            if let Some(((call, expansion), around)) = self.expansions.get(&here).copied().zip(scope_at(here)) {
                let scope_at = self.scopes_in(expansion, around);
                self.paths(expansion, &|at| Some(scope_at(at)));
                at = at.max(call.hi as usize);
            } else if tokens[start].is("use") {
                at += tokens[at..].iter().position(|token| token.is(";") || token.is("<")).unwrap_or(0);
            } else if tokens[start].is("#")
                && tokens.get(at + 1).is_some_and(|name| !stipula_syntax::parse::is_our_attribute(name.text))
            {
                at += tokens[at].width as usize;
            } else if tokens[start].is_word()
                && (tokens[start].is_name() || matches!(tokens[start].text, "self" | "super" | "Self"))
                && !(before.is(".") && start > 1 && !tokens[start - 2].is("."))
                && !before.is("$")
                || tokens[start].is("crate")
                || matches!(tokens[start].kind, Kind::Crate(_))
            {
                let ident = |at: usize| Ident {
                    name: if matches!(tokens[at].kind, Kind::Crate(_)) { "crate" } else { tokens[at].text },
                    mark: tokens[at].mark,
                    span: Span { lo: at as u32, hi: at as u32 + 1, ..span },
                };
                let mut path = Path::of(ident(start));
                while at + 2 < tokens.len() && is_colons(at) && tokens[at + 2].is_word() {
                    path.segments.extend(Path::of(ident(at + 2)).segments);
                    at += 3;
                }
                let follows_colons = start > 1 && is_colons(start - 2);
                path.root = if follows_colons { Root::Global } else { Root::Relative };
                let is_member = follows_colons
                    && start > 2
                    && (tokens[start - 3].is(">") && !tokens[start - 4].is("-") && !tokens[start - 4].is("=")
                        || tokens[start - 3].is_name()
                        || tokens[start - 3].is_invisible());
                if let Some(scope) =
                    scope_at(path.span).filter(|_| !is_member && (tokens[start].is_name() || path.segments.len() > 1))
                {
                    self.path(scope, &path, tokens.get(at).is_some_and(|next| next.opens("(") || next.is("!")));
                }
            }
        }
    }

    fn path(&mut self, scope: ScopeId, path: &Path, is_called: bool) {
        let (first, count) = (path.segments[0].ident, path.segments.len());
        if count == 1 && !first.name.starts_with(char::is_uppercase) && !is_called {
            return;
        }
        let found = self.names.resolve_as(scope, path, Namespace::Type, count > 1).map(|found| found.res);
        let found =
            found.or_else(|| self.names.resolve_as(scope, path, Namespace::Value, false).map(|found| found.res));
        let Some(Res::Outside(OWN, whole)) = found else { return };
        // An import that is used as a module names the unit itself.
        let imported = self.names.in_scope(scope, first.name, Namespace::Type);
        let modules =
            if let (Some(Res::Outside(_, own)), true) = (imported, count > 1) { own.len() } else { whole.len() - 1 };
        self.want(&whole, modules, first.span);
    }

    /// Links the unit that a path leads into. If the files do not tell, at most `modules` of its names are modules.
    fn want(&mut self, path: &[Name], modules: usize, at: Span) {
        for len in 1..=path.len() {
            let prefix = Res::Outside(OWN, path[..len].into());
            let found = [Namespace::Type, Namespace::Value]
                .into_iter()
                .find_map(|namespace| self.names.in_files(&prefix, namespace));
            match found.as_ref().map(|found| (found, self.names.unit_around(found))) {
                Some((Res::Module(module), Some(unit))) if *module == unit => {
                    return self.add(owned(&path[..len]), Some(unit), at);
                }
                Some((found, Some(unit))) => return self.add_alias(&path[..len], found, unit, at),
                Some((Res::Module(_), None)) => {}
                Some(_) => return,
                None if path[len - 1].is_empty() || len == 1 && matches!(path[0], "crate" | "super" | "self") => {}
                None => {
                    let guess = path[..modules].iter().take_while(|name| !name.starts_with(char::is_uppercase)).count();
                    if guess >= len && !matches!(path[guess - 1], "" | "crate" | "super" | "self") {
                        self.add(owned(&path[..guess]), None, at);
                    }
                    return;
                }
            }
        }
    }

    fn add(&mut self, module: OuterPath, found: Option<ScopeId>, at: Span) {
        let index = match self.names.tokens.token(at).map(|token| token.origin) {
            Some(Origin::Written(_)) | Some(Origin::None) if at.run == 0 => at.lo,
            _ => 0,
        };
        if self.links.uses.iter().all(|(known, ..)| *known != module) {
            let name = found
                .and_then(|unit| Some((*self.names.scope(unit).path.last()?).to_owned()))
                .or(module.last().cloned());
            self.links.uses.push((module, index, name.unwrap_or_default()));
        }
    }

    /// A re-export leads to `found`, inside the unit whose module in the crate's files is `unit`.
    fn add_alias(&mut self, written: &[Name], found: &Res, unit: ScopeId, at: Span) {
        let names = self.names;
        let inside: Vec<Name> = match found {
            Res::Module(module) => names.scope(*module).path.clone(),
            Res::Def(id) | Res::Variant(id, _) => {
                let def = names.def(*id);
                let variant =
                    if let Res::Variant(_, index) = found { Some(def.variants()[*index].ident.name) } else { None };
                names.scope(def.scope).path.iter().copied().chain([def.name()]).chain(variant).collect()
            }
            _ => return,
        };
        let unit = names.scope(unit);
        let is_current = names.twin(OWN).is_some_and(|around| names.scope(around).home == unit.home);
        let start = if is_current { vec!["crate"] } else { vec!["", unit.path[0]] };
        let module = [&start, &unit.path[1..]].concat();
        // A block that waited for one of its own modules would never be expanded.
        let is_own = module.split_last().is_some_and(|(name, around)| {
            names.back_inside(OWN, &Res::Outside(OWN, around.into()), name, Namespace::Type).is_some()
        });
        if !is_own {
            self.add(owned(&module), Some(unit.id), at);
        }
        let alias = (owned(written), owned(&[&start, &inside[1..]].concat()));
        if !self.links.aliases.contains(&alias) {
            self.links.aliases.push(alias);
        }
    }
}
