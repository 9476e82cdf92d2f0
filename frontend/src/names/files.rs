//! Where tokens come from: a unit's input, the files of modules, and the library's text.

use super::{Home, HomeId, HomeKind, Names, OWN, Res, Scope, ScopeId, ScopeKind};
use crate::input::{Import, Input, Package};
use std::path::{Component, Path};
use std::rc::Rc;
use stipula_ir::{Diagnostic, Edition};
use stipula_syntax::ast::{self, Item};
use stipula_syntax::parse::{Contracts, Host, Reader};
use stipula_syntax::{Found, MacroScope, Purpose, Span, Token, intern, lex_file, lex_static};

/// The most tokens that the macros of one program may write.
const MAX_EXPANDED: usize = 8_000_000;

pub struct SourceFile {
    /// As in `Source::file`.
    pub name: String,
    pub home: HomeId,
    /// Its tokens, unless it was included as data.
    pub span: Option<Span>,
    /// The module that it is.
    pub module: Option<ScopeId>,
}

/// A module that has not been parsed.
pub(super) enum Unread {
    Tokens(Span),
    /// `mod name;`, with its `#[path]`.
    File(ast::Ident, Option<String>),
    /// The root of a crate.
    Root(String),
    Library(&'static str, u32),
}

#[derive(Clone, Default)]
pub(super) struct Folder {
    /// Where `mod name;` looks.
    pub modules: String,
    /// What a `#[path]` is relative to.
    pub paths: String,
}

/// Joins names of files, with `/` between folders and no `..` that can be taken out.
pub fn joined(folder: &str, path: &str) -> String {
    let (whole, mut parts) = (Path::new(folder).join(path), Vec::<String>::new());
    for part in whole.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => drop(parts.pop()),
            Component::RootDir => parts.extend(parts.is_empty().then(String::new)),
            _ => parts.push(part.as_os_str().to_string_lossy().into_owned()),
        }
    }
    parts.join("/")
}

pub(super) fn folder_of(file: &str) -> &str {
    file.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl Names {
    /// Adds a unit, and those that it uses. Each is read when a name is first looked up in it.
    pub fn add_unit(&self, unit: &Import) -> HomeId {
        let is_known = |home: &&Rc<Home>| home.unit().is_some_and(|own| own.hash == unit.hash);
        if let Some(known) = self.homes().iter().find(is_known) {
            return known.id;
        }
        let Input { tokens, file, links, form } = &unit.input;
        let options = if let crate::Form::Attribute(options) = form { options } else { tokens };
        let number = self.files.borrow().len() as u32;
        let home = self.add_home(
            HomeKind::Unit(Box::new(super::UnitHome {
                hash: unit.hash.clone(),
                crate_hash: unit.crate_hash.clone(),
                library: unit.library.clone(),
                file: number,
                runs_as_rust: options.windows(3).any(|option| option[0].is("run") && option[2].text == "\"rust\""),
                used: Default::default(),
                links: links.clone().into(),
                module: Default::default(),
                twin: Default::default(),
            })),
            unit.cfg.clone(),
        );
        let place = |token: &Token| Token { pos: stipula_ir::Pos { file: number, ..token.pos }, ..*token };
        let span = self.tokens.add(tokens.iter().map(place).collect(), None);
        self.files.borrow_mut().push(SourceFile { name: file.clone(), home: home.id, span: Some(span), module: None });
        let root = self.scope(home.root);
        root.folder.replace(Folder { modules: links.folder.clone(), paths: folder_of(file).to_owned() });
        root.unread.replace(Some(Unread::Tokens(span)));
        for import in &unit.imports {
            let used = self.add_unit(import);
            home.unit().into_iter().for_each(|own| own.used.borrow_mut().push((import.path.clone(), used)));
        }
        home.id
    }

    /// Adds a crate, unless it is known. `is_read` says whether its code is, or only its declarations.
    pub fn add_package(&self, package: Package, is_read: bool) -> HomeId {
        let is_known = |home: &&Rc<Home>| matches!(&home.kind, HomeKind::Package(own, _) if own.is(&package));
        if let Some(known) = self.homes().iter().find(is_known) {
            return known.id;
        }
        let package = self.as_compiled(&package).unwrap_or(package);
        let (cfg, root) = (package.cfg.clone(), package.root.clone());
        let home = self.add_home(HomeKind::Package(package, is_read), cfg);
        self.scope(home.root).unread.replace(Some(Unread::Root(root)));
        if is_read {
            self.read_all(home.id);
        }
        home.id
    }

    /// A unit of a dependency tells how that was compiled, which we could otherwise only guess.
    fn as_compiled(&self, package: &Package) -> Option<Package> {
        self.homes().into_iter().find_map(|home| {
            let unit = home.unit().filter(|unit| unit.crate_hash != self.settings.crate_hash)?;
            let own = self.settings.packages.as_ref()?.library(&unit.library).filter(|own| own.is(package))?;
            Some(Package { cfg: home.cfg.clone(), edition: self.edition(home.id), ..own })
        })
    }

    /// Parses a module, if that has not begun.
    pub(super) fn read(&self, scope: &Scope) {
        let Some(unread) = scope.unread.take() else { return };
        let span = match unread {
            Unread::Tokens(span) => Some(span),
            Unread::File(ident, path) => self.module_file(scope, ident, path),
            Unread::Root(name) => self.open_module(scope, &name, folder_of(&name).to_owned()),
            Unread::Library(text, number) => {
                let tokens = lex_static(text, number).unwrap_or_else(|error| panic!("in the library: {error:?}"));
                Some(self.tokens.add(tokens, None))
            }
        };
        let macros = scope.macros.borrow().clone();
        let after = span.and_then(|span| self.with_reader(scope.id, |reader| reader.inner_attributes(span, &macros)));
        if let Some((attributes, contents)) = after {
            scope.contents.set(contents);
            if scope.kind == ScopeKind::Outer && scope.home == OWN {
                self.inner_attributes.replace(attributes);
            }
            self.log.within(None, || self.collect(scope, contents, &macros));
        } else if let Some(span) = span.filter(|_| scope.home == OWN && scope.kind == ScopeKind::Module) {
            self.log.edit(span, Purpose::Needed, String::new());
        }
    }

    /// The files in which rustc would look for a `mod name;` that stands in a scope.
    pub fn files_of(&self, parent: ScopeId, name: &str, path: Option<String>) -> Vec<String> {
        let around = self.scope(parent).folder.borrow().clone();
        let own = joined(&around.modules, name);
        match path {
            Some(path) => vec![joined(&around.paths, &path)],
            None => vec![format!("{own}.rs"), joined(&own, "mod.rs")],
        }
    }

    fn module_file(&self, scope: &Scope, ident: ast::Ident, path: Option<String>) -> Option<Span> {
        let own = joined(&self.scope(scope.parent?).folder.borrow().modules, ident.name);
        let choices = self.files_of(scope.parent?, ident.name, path);
        let Some(name) = choices.iter().find(|name| self.contents(scope.home, name).is_ok()) else {
            let message = format!("there is no file for the module `{}`", ident.name);
            self.fail("missing-file", ident.span, message, format!("create `{}`", choices[0]));
            return None;
        };
        self.open_module(scope, name, if choices.len() == 1 { folder_of(name).to_owned() } else { own })
    }

    fn open_module(&self, scope: &Scope, name: &str, modules: String) -> Option<Span> {
        scope.folder.replace(Folder { modules, paths: folder_of(name).to_owned() });
        let number = self.add_file(name, scope.home);
        let at_start = stipula_ir::Pos { file: number, line: 1, column: 1, end_line: 1, end_column: 1 };
        let unreadable = |problem: String| Box::new(Diagnostic::error("missing-file", at_start, problem));
        let text = self
            .contents(scope.home, name)
            .and_then(|bytes| String::from_utf8(bytes).map_err(|_| format!("`{name}` is not UTF-8, as Rust must be")));
        let tokens = text.map_err(unreadable).and_then(|text| lex_file(&text, number, self.edition(scope.home)));
        let span = self.tokens.add(tokens.map_err(|error| self.log.report(*error)).ok()?, None);
        let file = &mut self.files.borrow_mut()[number as usize];
        (file.span, file.module) = (Some(span), Some(scope.id));
        Some(span)
    }

    fn add_file(&self, name: &str, home: HomeId) -> u32 {
        let mut files = self.files.borrow_mut();
        files.push(SourceFile { name: name.to_owned(), home, span: None, module: None });
        files.len() as u32 - 1
    }

    pub fn edition(&self, home: HomeId) -> Edition {
        match &self.home(home).kind {
            HomeKind::Library => Edition::E2024,
            HomeKind::Package(package, _) => package.edition,
            HomeKind::Unit(unit) => {
                self.files.borrow()[unit.file as usize].span.map(|span| self.tokens.edition(span)).unwrap_or_default()
            }
        }
    }

    /// A unit's files are read once, where it stands, and are then among its links.
    fn contents(&self, home: HomeId, name: &str) -> Result<Vec<u8>, String> {
        let read =
            |folder: &Path| std::fs::read(folder.join(name)).map_err(|error| format!("cannot read `{name}`: {error}"));
        match &self.home(home).kind {
            HomeKind::Unit(unit) if let Some(known) = unit.links.borrow().files.get(name) => Ok(known.clone()),
            HomeKind::Unit(unit) if home == OWN => read(&self.settings.folder)
                .inspect(|bytes| _ = unit.links.borrow_mut().files.insert(name.to_owned(), bytes.clone())),
            HomeKind::Package(package, _) => read(&package.folder),
            _ => Err(format!("`{name}` is not among the files of its unit")),
        }
    }

    /// The scope of a `mod`, which is read later.
    pub(super) fn declare_module(
        &self,
        item: &Item,
        parent: &Scope,
        contents: Option<Span>,
        macros: &MacroScope,
    ) -> ScopeId {
        let scope = self.add_scope(ScopeKind::Module, Some(parent.id), parent.home, Some(item.ident.name));
        let path = item.attribute("path").and_then(|attribute| attribute.text(&self.tokens));
        let around = parent.folder.borrow();
        let own =
            path.as_ref().map_or_else(|| joined(&around.modules, item.ident.name), |path| joined(&around.paths, path));
        scope.folder.replace(Folder { modules: own.clone(), paths: own });
        scope.macros.replace(macros.clone());
        scope.is_unit.set(self.has_stipula_attribute(item) && self.home(parent.home).unit().is_none());
        scope.unread.replace(Some(match contents {
            Some(span) => Unread::Tokens(span),
            None if parent.home == super::LIBRARY => super::library::source(&scope.path),
            None => Unread::File(item.ident, path),
        }));
        scope.id
    }

    pub fn with_reader<T>(&self, scope: ScopeId, read: impl FnOnce(Reader) -> T) -> T {
        let home = self.home(self.scope(scope).home);
        let (contracts, crate_path) = match &home.kind {
            HomeKind::Unit(unit) if unit.crate_hash == self.settings.crate_hash => (Contracts::Bare, "crate"),
            HomeKind::Unit(_) => (Contracts::Bare, intern(self.crate_path(home.id).as_deref().unwrap_or("crate"))),
            HomeKind::Library => (Contracts::Bare, "core"),
            HomeKind::Package(..) if home.id == OWN => (Contracts::Conditional, "crate"),
            HomeKind::Package(package, _) => (Contracts::Conditional, intern(&package.name)),
        };
        // A unit in a crate that is read whole has its contracts all the same.
        let contracts =
            if self.ancestors(scope).any(|scope| scope.is_unit.get()) { Contracts::Bare } else { contracts };
        let host = &Place { names: self, scope, home: home.id };
        read(Reader { tokens: &self.tokens, cfg: &home.cfg, contracts, home: (home.id.0, crate_path), host })
    }
}

/// Answers the parser, for the tokens of one scope.
struct Place<'a> {
    names: &'a Names,
    scope: ScopeId,
    home: HomeId,
}

impl Host for Place<'_> {
    fn report(&self, error: Diagnostic) {
        self.names.log.report(error);
    }

    fn edit(&self, span: Span, purpose: Purpose, text: String) {
        if self.home == OWN {
            self.names.log.edit(span, purpose, text);
        }
    }

    fn assume(&self, condition: Span, value: bool) {
        if self.home == OWN {
            self.names.conditions.borrow_mut().push((condition, value));
        }
    }

    fn find_macro(&self, path: &ast::Path) -> Option<Found> {
        match self.names.resolve(self.scope, path, super::Namespace::Macro) {
            Some(super::Partial { res: Res::Macro(found), rest: 0 }) => {
                self.names.known_calls.borrow_mut().extend((self.home == OWN).then_some(path.span.end()));
                Some(found)
            }
            _ => None,
        }
    }

    fn include(&self, from: Span, path: &str) -> Result<(Vec<u8>, u32), String> {
        let name = joined(folder_of(&self.file_name(self.names.pos(from).file)), path);
        let bytes = self.names.contents(self.home, &name)?;
        Ok((bytes, self.names.add_file(&name, self.home)))
    }

    fn variable(&self, name: &str) -> Option<String> {
        match &self.names.home(self.home).kind {
            HomeKind::Unit(unit) if self.home == OWN => std::env::var(name)
                .ok()
                .inspect(|value| _ = unit.links.borrow_mut().variables.insert(name.to_owned(), value.clone())),
            HomeKind::Unit(unit) => unit.links.borrow().variables.get(name).cloned(),
            HomeKind::Package(package, _) => package
                .variables
                .get(name)
                .cloned()
                .or_else(|| std::env::var(name).ok().filter(|_| package.library.is_empty())),
            HomeKind::Library => None,
        }
    }

    fn file_name(&self, file: u32) -> String {
        self.names.files.borrow().get(file as usize).map(|file| file.name.clone()).unwrap_or_default()
    }

    fn spend(&self, tokens: usize) -> bool {
        self.names.expanded.replace(self.names.expanded.get() + tokens) < MAX_EXPANDED
    }
}
