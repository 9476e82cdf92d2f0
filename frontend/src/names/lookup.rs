//! What a name means in a scope, and what a path means.

use super::{HomeId, HomeKind, LIBRARY, Names, Namespace, OWN, Res, Scope, ScopeId, ScopeKind, Use, Visibility};
use std::rc::Rc;
use stipula_ir::Edition;
use stipula_syntax::ast::{Ident, ItemKind, Path, Root, Shape};
use stipula_syntax::{Builtin, Found, Name};

pub const PRIMITIVES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128",
    "usize",
];

/// What the start of a path means. The last `rest` segments are members of that type or trait.
#[derive(Clone, Debug)]
pub struct Partial {
    pub res: Res,
    pub rest: usize,
}

impl Names {
    /// `None` if a name is not found. The path must not start with a type in `<..>`.
    pub fn resolve(&self, scope: ScopeId, path: &Path, namespace: Namespace) -> Option<Partial> {
        self.resolve_as(scope, path, namespace, false)
            .map(|found| Partial { res: self.settled(found.res, namespace), ..found })
    }

    /// A result that is `Outside` has not been looked for in the crate's files.
    pub(crate) fn resolve_as(
        &self,
        scope: ScopeId,
        path: &Path,
        namespace: Namespace,
        is_import: bool,
    ) -> Option<Partial> {
        let (home, count) = (self.scope(scope).home, path.segments.len());
        let of = |index: usize| if index + 1 == count { namespace } else { Namespace::Type };
        let is_old = self.tokens.edition(path.span) == Edition::E2015 && self.home(home).unit().is_none();
        let first = path.segments.first().map(|segment| segment.ident);
        let (mut res, mut next) = match (&path.root, first) {
            (Root::Crate(home), _) => (self.crate_root(HomeId(*home)), 0),
            (_, Some(Ident { name: "crate", .. })) => (self.crate_root(home), 1),
            (_, Some(Ident { name: "super", .. })) => (Res::Module(self.module_of(scope)), 0),
            (_, Some(Ident { name: "self", .. })) if of(0) == Namespace::Type => {
                (Res::Module(self.module_of(scope)), 1)
            }
            (Root::Global, Some(first)) | (_, Some(first))
                if is_old && (is_import || matches!(path.root, Root::Global)) =>
            {
                let in_root = self.child(&self.crate_root(home), first.name, of(0), scope);
                (in_root.or_else(|| self.external_crate(home, first.name))?, 1)
            }
            (Root::Global, Some(first)) => {
                (self.external_crate(home, first.name).or_else(|| self.leave(home, &["", first.name]))?, 1)
            }
            (_, Some(first)) => (self.first_name(scope, first, of(0), count > 1 || is_import)?, 1),
            (_, None) => (self.crate_root(home), 0),
        };
        while next < count {
            let name = path.segments[next].ident.name;
            let is_of_library = matches!(res, Res::Module(module) if self.scope(module).home == super::LIBRARY);
            res = match self.child(&res, name, of(next), scope) {
                // What the library's module lacks is known by its path alone, unless the type has it.
                Some(Res::Outside(..))
                    if is_of_library
                        && !is_import
                        && next + 1 == count
                        && namespace == Namespace::Value
                        && let Some(primitive) = self.primitive_behind(path, next) =>
                {
                    return Some(primitive);
                }
                Some(child) => child,
                None if matches!(res, Res::Module(_)) => return self.primitive_behind(path, next),
                None => break,
            };
            next += 1;
            if matches!(res, Res::Outside(..)) && next < count && !is_import {
                res = self.settled_type(res);
            }
        }
        Some(Partial { res, rest: count - next })
    }

    /// `use std::u8;` hides the type `u8` only where the module has the name that follows.
    fn primitive_behind(&self, path: &Path, failed: usize) -> Option<Partial> {
        let name = path.segments[0].ident.name;
        (failed == 1 && PRIMITIVES.contains(&name))
            .then(|| Partial { res: Res::Primitive(name), rest: path.segments.len() - 1 })
    }

    fn crate_root(&self, home: HomeId) -> Res {
        self.leave(home, &["crate"]).unwrap_or_else(|| Res::Module(self.home(home).root))
    }

    /// The first name of a path, which is looked for in the scopes around it and then in the preludes.
    fn first_name(&self, from: ScopeId, ident: Ident, namespace: Namespace, goes_on: bool) -> Option<Res> {
        let (name, home) = (ident.name, self.scope(from).home);
        if let Some(found) = self.in_scope(from, name, namespace) {
            if home == OWN && self.may_be_hidden(from, name, namespace) {
                self.assume_name(from, ident, &found);
            }
            let is_hidden_type = matches!(found, Res::Module(_)) && !goes_on && PRIMITIVES.contains(&name);
            let found = if goes_on { self.settled_type(found) } else { found };
            return Some(if is_hidden_type { Res::Primitive(name) } else { found });
        }
        if namespace == Namespace::Type
            && let Some(found) = self.external_crate(home, name)
        {
            return Some(found);
        }
        let Some(found) = self.in_prelude(home, name, namespace) else {
            return self
                .beyond(from, name, namespace, goes_on)
                .map(|found| if goes_on { self.settled_type(found) } else { found });
        };
        // The witness for a module serves its blocks too, unless they have names of their own.
        if home == OWN && (!self.is_assumed(self.module_of(from), name) || self.may_be_hidden(from, name, namespace)) {
            self.assume_name(from, ident, &found);
        }
        Some(found)
    }

    /// Notes a meaning for rustc to confirm.
    fn assume_name(&self, from: ScopeId, ident: Ident, found: &Res) {
        if self.scope(from).home == OWN && self.home(OWN).unit().is_some() && !self.is_assumed(from, ident.name) {
            self.assumed.borrow_mut().push((from, ident, found.clone()));
        }
    }

    fn is_assumed(&self, from: ScopeId, name: Name) -> bool {
        self.assumed.borrow().iter().any(|(scope, ident, _)| ident.name == name && *scope == from)
    }

    /// What the scopes around a place declare or import under a name, preludes aside.
    pub fn in_scope(&self, from: ScopeId, name: Name, namespace: Namespace) -> Option<Res> {
        self.lexical(from).find_map(|scope| self.directly_in(&scope, name, namespace, from).map(|(res, _)| res))
    }

    pub fn directly_in(
        &self,
        scope: &Scope,
        name: Name,
        namespace: Namespace,
        from: ScopeId,
    ) -> Option<(Res, Visibility)> {
        if let ScopeKind::Generics(id) = scope.kind {
            let def = self.def(id);
            let has_self = matches!(def.item.kind, ItemKind::Adt(..) | ItemKind::Trait { .. } | ItemKind::Impl(_));
            let params = def.item.generics().map_or(&[][..], |generics| &generics.params);
            let index = params
                .iter()
                .position(|param| param.ident.name == name && (param.ty.is_some() == (namespace == Namespace::Value)));
            let found = if name == "Self" && has_self {
                Some(Res::SelfType(id))
            } else {
                index.map(|index| Res::Param(id, index))
            };
            return found.filter(|_| namespace != Namespace::Macro).map(|res| (res, Visibility::Public));
        }
        self.read(scope);
        if let Some(declared) = scope.declared.borrow().get(&(name, namespace)) {
            return Some(declared.clone());
        }
        let named = scope.imports.borrow().get(name).cloned().unwrap_or_default();
        let imported = named.iter().find_map(|leaf| Some((self.imported(leaf, namespace)?, leaf.visibility)));
        imported.or_else(|| self.through_globs(scope, name, namespace, from))
    }

    fn through_globs(
        &self,
        scope: &Scope,
        name: Name,
        namespace: Namespace,
        from: ScopeId,
    ) -> Option<(Res, Visibility)> {
        let globs = scope.globs.borrow().clone();
        if globs.is_empty() || self.following.borrow().contains(&(scope.id, name)) {
            return None;
        }
        self.following.borrow_mut().push((scope.id, name));
        let offer = |glob: &Rc<Use>| {
            let (res, visibility) = match self.glob_source(glob)? {
                Res::Module(module) => self.directly_in(&self.scope(module), name, namespace, from)?,
                Res::Outside(..) => return None,
                owner => (self.child(&owner, name, namespace, scope.id)?, Visibility::Public),
            };
            // A glob takes what its own module can see, and gives it to no more than could see it before.
            let narrowed = if self.is_visible(visibility, from) { glob.visibility } else { visibility };
            self.is_visible(visibility, scope.id).then(|| (res, narrowed, glob.clone()))
        };
        let offers: Vec<(Res, Visibility, Rc<Use>)> = globs.iter().filter_map(offer).collect();
        self.following.borrow_mut().pop();
        let (res, visibility, glob) =
            offers.iter().find(|(_, own, _)| self.is_visible(*own, from)).or(offers.first())?;
        glob.is_used.set(true);
        Some((res.clone(), *visibility))
    }

    /// The module or enum that a glob takes its names from.
    pub(super) fn glob_source(&self, glob: &Use) -> Option<Res> {
        let was_used = glob.is_used.get();
        let source = self.imported(glob, Namespace::Type).map(|source| self.settled_type(source));
        glob.is_used.set(was_used);
        source
    }

    /// What an import gives in a namespace.
    pub fn imported(&self, leaf: &Use, namespace: Namespace) -> Option<Res> {
        let slot = namespace as usize;
        if leaf.targets[slot].borrow().is_none() && !leaf.is_resolving[slot].replace(true) {
            // What a glob offers may change once the lookups that are under way have ended.
            let following = self.following.take();
            leaf.targets[slot].replace(self.import_target(leaf, namespace));
            self.following.replace(following);
            leaf.is_resolving[slot].set(false);
        }
        leaf.targets[slot].borrow().clone().inspect(|_| leaf.is_used.set(true))
    }

    fn import_target(&self, leaf: &Use, namespace: Namespace) -> Option<Res> {
        let (path, home) = (&leaf.import.path, self.scope(leaf.scope).home);
        match path.ident() {
            _ if leaf.import.is_self && namespace != Namespace::Type => None,
            Some(Ident { name: "self", .. }) if leaf.is_extern_crate => Some(self.crate_root(home)),
            Some(own) if leaf.is_extern_crate => {
                self.dependency(home, own.name).or_else(|| self.leave(home, &["", own.name]))
            }
            Some(own)
                if namespace == Namespace::Macro
                    && let Some(rules) = leaf.macros.find(own.name) =>
            {
                Some(Res::Macro(Found::Rules(rules)))
            }
            _ => {
                let found = self.resolve_as(leaf.scope, path, namespace, true).filter(|found| found.rest == 0)?.res;
                // Of what lies outside, only the files can tell which namespaces it is in.
                Some(found).filter(|found| !matches!(found, Res::Outside(..)) || self.may_exist(found, namespace))
            }
        }
    }

    /// What `name` is inside a module, an enum or something outside.
    pub fn child(&self, of: &Res, name: Name, namespace: Namespace, from: ScopeId) -> Option<Res> {
        match of {
            Res::Module(module) => {
                let scope = self.scope(*module);
                let is_outer = scope.kind == ScopeKind::Outer;
                match name {
                    "super" if is_outer => self.leave_outer(scope.home, &["super"]),
                    "super" => scope.parent.map(|parent| Res::Module(self.module_of(parent))),
                    "self" => Some(of.clone()),
                    _ if let Some((found, _)) = self.directly_in(&scope, name, namespace, from) => Some(found),
                    _ if is_outer => self.leave_outer(scope.home, &[name]),
                    _ if scope.home == LIBRARY => self.library_child(&scope, name, namespace),
                    _ => self.unread_child(&scope, name, namespace),
                }
            }
            Res::Def(id) => {
                let def = self.def(*id);
                let index =
                    def.variants().iter().position(|variant| variant.ident.name == name).filter(|_| def.is_enum())?;
                let fits = namespace == Namespace::Type
                    || namespace == Namespace::Value && def.variants()[index].shape != Shape::Named;
                fits.then_some(Res::Variant(*id, index))
            }
            Res::Outside(home, _) if let Some(own) = self.back_inside(*home, of, name, namespace) => Some(own),
            Res::Outside(home, path) => self.linked(*home, &[path, &[name][..]].concat(), namespace),
            Res::Failed(_) => Some(of.clone()),
            _ => None,
        }
    }

    /// A macro that is exported lies at the root of its crate, whichever module has it.
    fn unread_child(&self, scope: &Scope, name: Name, namespace: Namespace) -> Option<Res> {
        if namespace == Namespace::Macro && scope.parent.is_none() {
            self.read_modules(scope.home, 0);
            return scope.declared.borrow().get(&(name, namespace)).map(|(res, _)| res.clone());
        }
        self.through_outside_globs(scope, name, namespace)
    }

    /// The crate that a path may start with.
    fn external_crate(&self, home: HomeId, name: Name) -> Option<Res> {
        let renamed =
            self.home(home).externs.borrow().iter().find(|(local, ..)| *local == name).map(|(_, own, _)| *own);
        match renamed.unwrap_or(name) {
            "self" => Some(self.crate_root(home)),
            own => self.dependency(home, own),
        }
    }

    fn dependency(&self, home: HomeId, name: Name) -> Option<Res> {
        match &self.home(home).kind {
            _ if matches!(name, "core" | "std" | "alloc") => Some(Res::Module(self.home(LIBRARY).root)),
            _ if name == "stipula" => {
                self.child(&Res::Module(self.home(LIBRARY).root), name, Namespace::Type, self.home(LIBRARY).root)
            }
            HomeKind::Package(package, is_read) => {
                let found = self.settings.packages.as_ref()?.dependency(package, name)?;
                Some(Res::Module(self.home(self.add_package(found, *is_read)).root))
            }
            _ => None,
        }
    }

    fn in_prelude(&self, home: HomeId, name: Name, namespace: Namespace) -> Option<Res> {
        if namespace == Namespace::Macro {
            let used: Vec<Name> =
                self.home(home).externs.borrow().iter().filter(|entry| entry.2).map(|entry| entry.1).collect();
            let of_crate = |own: &Name| self.child(&self.dependency(home, own)?, name, namespace, self.home(home).root);
            let builtin = match name {
                "claim" if home == super::LIBRARY || self.home(home).unit().is_some() => Some(Builtin::Claim),
                "ghost" if self.home(home).unit().is_some() => Some(Builtin::Ghost),
                _ => Builtin::named(name),
            };
            return used.iter().find_map(of_crate).or(builtin.map(|builtin| Res::Macro(Found::Builtin(builtin))));
        } else if namespace == Namespace::Type && PRIMITIVES.contains(&name) {
            return Some(Res::Primitive(name));
        }
        self.in_library_prelude(home, name, namespace)
    }
}
