//! Paths that leave a unit. They lead to another unit, or into the crate's own files, whose declarations can be read.

use super::files::{Unread, folder_of, joined};
use super::{HomeId, HomeKind, LIBRARY, Names, Namespace, OWN, Res, Scope, ScopeId, ScopeKind};
use stipula_ir::Pos;
use stipula_syntax::ast::{Ident, Path, Root};
use stipula_syntax::{Found, Kind, Name, Span, Token, intern};

/// The inline modules around a position in a file, outermost first.
fn enclosing_modules(tokens: &[Token], pos: Pos) -> Vec<Name> {
    let (mut names, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at).filter(|token| token.pos.start() < pos.start()) {
        let is_around = token.kind == Kind::Open && tokens[at + token.width as usize].pos.start() > pos.start();
        names.extend((is_around && at > 1 && tokens[at - 2].is("mod")).then(|| tokens[at - 1].text));
        at += if is_around { 1 } else { 1 + token.width as usize };
    }
    names
}

impl Names {
    /// A path that starts outside, if the home is a unit. A first name that is empty stands for `::`.
    pub(super) fn leave(&self, home: HomeId, path: &[Name]) -> Option<Res> {
        self.home(home).unit()?;
        self.linked(home, path, Namespace::Type)
    }

    /// A path from the module or block in which a unit stands.
    pub(super) fn leave_outer(&self, home: HomeId, path: &[Name]) -> Option<Res> {
        let start: &[Name] = match (self.unit_module(home).is_some(), path) {
            (true, _) => &["super"],
            (false, ["super", ..]) => &[],
            (false, _) => &["self"],
        };
        self.leave(home, &[start, path].concat())
    }

    /// The module that a unit is, if it is one.
    pub fn unit_module(&self, home: HomeId) -> Option<ScopeId> {
        let home = self.home(home);
        let (unit, root) = (home.unit()?, self.scope(home.root));
        self.read(&root);
        if unit.module.get().is_none() && root.uses().is_empty() {
            let mut own = self.defs.borrow().clone().into_iter().filter(|def| def.scope == root.id);
            let only = own.next().filter(|_| own.next().is_none());
            let found = only.and_then(|def| root.declared.borrow().get(&(def.name(), Namespace::Type)).cloned());
            unit.module.set(if let Some((Res::Module(module), _)) = found { Some(module) } else { None });
        }
        unit.module.get()
    }

    /// A unit, and those that it uses at any remove.
    pub fn units_reached(&self, home: HomeId) -> Vec<HomeId> {
        let (mut reached, mut next) = (vec![home], 0);
        while let Some(own) = reached.get(next).map(|id| self.home(*id)) {
            for (_, used) in own.unit().map(|unit| unit.used.borrow().clone()).unwrap_or_default() {
                reached.extend((!reached.contains(&used)).then_some(used));
            }
            next += 1;
        }
        reached
    }

    /// What an outside path means, as far as the unit's links tell.
    pub(super) fn linked(&self, home: HomeId, path: &[Name], namespace: Namespace) -> Option<Res> {
        let owner = self.home(home);
        let Some(unit) = owner.unit() else { return Some(Res::Outside(home, path.into())) };
        if let Some((_, used)) = unit.used.borrow().iter().find(|(own, _)| own == path) {
            return (namespace == Namespace::Type).then(|| self.enter(*used)).flatten();
        } else if let (["crate", name], Namespace::Macro) = (path, namespace)
            && let Some(exported) = self.exported_macro(home, name)
        {
            return Some(exported);
        }
        let alias = unit.links.borrow().aliases.iter().find(|(from, _)| from == path).map(|(_, to)| to.clone());
        let Some(target) = alias else { return Some(Res::Outside(home, path.into())) };
        let step = |res: Res, (index, name): (usize, &String)| {
            self.child(
                &res,
                intern(name),
                if index + 1 == target.len() { namespace } else { Namespace::Type },
                owner.root,
            )
        };
        target.iter().enumerate().try_fold(Res::Outside(home, [].into()), step)
    }

    /// An item of a block, where a path has left that and come back to the module in which it stands: `crate::Item`.
    pub(super) fn back_inside(&self, home: HomeId, module: &Res, name: Name, namespace: Namespace) -> Option<Res> {
        let (own, _) = self.scope(self.home(home).root).declared.borrow().get(&(name, namespace)).cloned()?;
        self.home(home).unit().filter(|_| self.unit_module(home).is_none())?;
        let around = self.twin(home).filter(|around| {
            self.in_files(module, Namespace::Type).is_some_and(|found| found.is(&Res::Module(*around)))
        })?;
        let (twin, _) = self.scope(around).declared.borrow().get(&(name, namespace)).cloned()?;
        // A block in a function is not in the module, which may have an item of the same name.
        let start = |res: &Res| match res {
            Res::Def(id) => Some(self.pos(self.def(*id).span()).start()),
            Res::Module(scope) => Some(self.pos(self.def(*self.scope(*scope).def.get()?).span()).start()),
            _ => None,
        };
        (start(&own)? == start(&twin)?).then_some(own)
    }

    /// A `#[macro_export]` of a unit of this one's crate.
    fn exported_macro(&self, home: HomeId, name: Name) -> Option<Res> {
        let same_crate = self
            .homes()
            .into_iter()
            .filter(|other| other.unit().is_some() && self.is_visible(super::Visibility::Crate(home), other.root));
        same_crate.into_iter().find_map(|other| {
            self.unit_module(other.id).into_iter().for_each(|module| self.read(&self.scope(module)));
            self.scope(other.root).declared.borrow().get(&(name, Namespace::Macro)).map(|(res, _)| res.clone())
        })
    }

    fn enter(&self, unit: HomeId) -> Option<Res> {
        let is_new = self.scope(self.home(unit).root).unread.borrow().is_some();
        let module = self.unit_module(unit)?;
        if is_new {
            self.read_all(unit);
        }
        Some(Res::Module(module))
    }

    /// A name that is in no scope: one that an outside glob gives, one beside the unit, or another crate.
    pub(super) fn beyond(&self, from: ScopeId, name: Name, namespace: Namespace, goes_on: bool) -> Option<Res> {
        let home = self.scope(from).home;
        let in_glob = self.lexical(from).find_map(|scope| self.through_outside_globs(&scope, name, namespace));
        if in_glob.is_some() || self.home(home).unit().is_none() {
            return in_glob;
        }
        let found = self.linked(home, &[name], namespace)?;
        let is_beside = self.scope(self.module_of(from)).kind == ScopeKind::Outer;
        let is_module = goes_on && namespace == Namespace::Type && !name.starts_with(char::is_uppercase);
        (is_module || is_beside && (!matches!(found, Res::Outside(..)) || self.in_files(&found, namespace).is_some()))
            .then_some(found)
    }

    pub(super) fn through_outside_globs(&self, scope: &Scope, name: Name, namespace: Namespace) -> Option<Res> {
        let globs = scope.globs.borrow().clone();
        globs.iter().find_map(|glob| {
            let source = self.glob_source(glob).filter(|source| matches!(source, Res::Outside(..)))?;
            let found = self.child(&source, name, namespace, scope.id)?;
            let exists = !matches!(found, Res::Outside(..)) || self.in_files(&found, namespace).is_some();
            exists.then_some(found).inspect(|_| glob.is_used.set(true))
        })
    }

    /// Whether an outside path may name something in a namespace.
    pub(super) fn may_exist(&self, outside: &Res, namespace: Namespace) -> bool {
        let is_in = |namespace: Namespace| self.in_files(outside, namespace).is_some();
        is_in(namespace) || namespace != Namespace::Macro && !is_in(Namespace::Type) && !is_in(Namespace::Value)
    }

    /// The item of the crate's files that an outside path names, if it is one; otherwise that path.
    pub(super) fn settled(&self, res: Res, namespace: Namespace) -> Res {
        let found = self.in_files(&res, namespace).filter(|found| match found {
            Res::Module(module) => self.scope(*module).home == LIBRARY,
            Res::Macro(found) => matches!(found, Found::Builtin(_)),
            other => self.unit_around(other).is_none(),
        });
        if let (Res::Outside(OWN, path), Some(found)) = (&res, &found) {
            self.outside_items.borrow_mut().insert((path.to_vec(), namespace), found.clone());
        }
        found.unwrap_or(res)
    }

    pub(super) fn settled_type(&self, res: Res) -> Res {
        self.settled(res, Namespace::Type)
    }

    pub(super) fn in_files(&self, outside: &Res, namespace: Namespace) -> Option<Res> {
        let Res::Outside(home, path) = outside else { return None };
        let around = self.twin(*home)?;
        let (is_module, span) = (self.unit_module(*home).is_some(), self.scope(self.home(*home).root).contents.get());
        let (root, names): (Root, Vec<Name>) = match &path[..] {
            ["", rest @ ..] => (Root::Global, rest.to_vec()),
            ["super", rest @ ..] if is_module => (Root::Relative, [&["self"], rest].concat()),
            all => (Root::Relative, all.to_vec()),
        };
        let ident = |name: Name| Ident { name, mark: Default::default(), span };
        let segments = names.into_iter().flat_map(|name| Path::of(ident(name)).segments).collect();
        let found = self.resolve_as(around, &Path { root, segments, span }, namespace, false)?;
        Some(found.res).filter(|res| found.rest == 0 && !matches!(res, Res::Outside(..) | Res::Failed(_)))
    }

    /// For something in a crate's files: the module of the unit that it belongs to.
    pub(super) fn unit_around(&self, res: &Res) -> Option<ScopeId> {
        let scope = match res {
            Res::Module(scope) => *scope,
            Res::Def(id) | Res::Variant(id, _) => self.def(*id).scope,
            _ => return None,
        };
        self.ancestors(scope).find(|scope| scope.is_unit.get()).map(|scope| scope.id)
    }

    /// The module of the crate's files in which a unit stands.
    pub(super) fn twin(&self, home: HomeId) -> Option<ScopeId> {
        let owner = self.home(home);
        let unit = owner.unit()?;
        let find = || {
            let (packages, (name, span)) = (self.settings.packages.as_ref()?, self.file_of(unit.file)?);
            let current = packages.current()?;
            let package = match unit.crate_hash == self.settings.crate_hash {
                true => current,
                false => packages.library(&unit.library)?,
            };
            let (mut module, whole) = self.module_in_file(self.home(self.add_package(package, false)).root, &name)?;
            for name in self.tokens.with(whole, |tokens| enclosing_modules(tokens, self.pos(span.first()))) {
                let Res::Module(inner) = self.child(&Res::Module(module), name, Namespace::Type, module)? else {
                    return None;
                };
                module = inner;
            }
            Some(module)
        };
        if unit.twin.get().is_none() {
            _ = unit.twin.set(find());
        }
        unit.twin.get().copied().flatten()
    }

    fn file_of(&self, number: u32) -> Option<(String, Span)> {
        self.files.borrow().get(number as usize).and_then(|file| Some((file.name.clone(), file.span?)))
    }

    /// The module that a file is, with its tokens. Only the modules on the way to it are read.
    fn module_in_file(&self, module: ScopeId, file: &str) -> Option<(ScopeId, Span)> {
        let scope = self.scope(module);
        let folder = scope.folder.borrow().modules.clone();
        let is_elsewhere = matches!(&*scope.unread.borrow(), Some(Unread::File(_, None))) && !file.starts_with(&folder);
        if is_elsewhere {
            return None;
        }
        self.read(&scope);
        let own = self
            .files
            .borrow()
            .iter()
            .find(|own| own.module == Some(module) && own.name == file)
            .and_then(|own| own.span);
        let inner = || {
            self.scopes_of(scope.home)
                .into_iter()
                .filter(|inner| inner.parent == Some(module) && inner.kind == ScopeKind::Module)
        };
        own.map(|span| (module, span)).or_else(|| inner().find_map(|inner| self.module_in_file(inner.id, file)))
    }

    /// The name by which the own unit knows the crate of another unit.
    pub fn crate_path(&self, other: HomeId) -> Option<String> {
        let (own, other) = (self.home(OWN), self.home(other));
        let is_of_it = |used: &HomeId| self.is_visible(super::Visibility::Crate(*used), other.root);
        let used = own.unit()?.used.borrow();
        used.iter().find(|(_, used)| is_of_it(used))?.0.iter().find(|name| !name.is_empty()).cloned()
    }

    /// Where the files of the modules that the own unit declares are.
    pub(super) fn own_folder(&self) -> Option<String> {
        let (name, span) = self.file_of(0)?;
        let is_root =
            self.settings.packages.as_ref().and_then(|packages| packages.current()).is_none_or(|own| own.root == name);
        let base = if is_root || name.ends_with("/mod.rs") { folder_of(&name) } else { name.trim_end_matches(".rs") };
        let text = std::fs::read_to_string(self.settings.folder.join(&name)).unwrap_or_default();
        let tokens = stipula_syntax::lex(&text, 0, self.edition(OWN)).unwrap_or_default();
        Some(joined(base, &enclosing_modules(&tokens, self.pos(span.first())).join("/")))
    }

    pub fn package_name(&self, home: HomeId) -> Option<String> {
        if let HomeKind::Package(package, _) = &self.home(home).kind { Some(package.name.clone()) } else { None }
    }
}
