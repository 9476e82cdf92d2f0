//! Which traits are in scope, and where the `impl`s are.

use super::{Def, DefId, LIBRARY, Names, Namespace, Res, Scope, ScopeId, ScopeKind, Use};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;
use std::rc::Rc;
use stipula_syntax::Name;

#[derive(Default)]
pub(super) struct Impls {
    /// The members of inherent `impl`s, by name.
    inherent: RefCell<FxHashMap<Name, Vec<DefId>>>,
    /// The `impl`s whose trait has not been looked up. The library's are under its name, which saves reading its file.
    unsorted: RefCell<FxHashMap<Name, Vec<DefId>>>,
    by_trait: RefCell<FxHashMap<DefId, Vec<DefId>>>,
    traits: RefCell<FxHashMap<DefId, Option<DefId>>>,
    dropping: RefCell<FxHashSet<super::HomeId>>,
}

/// The traits that one scope declares or imports.
#[derive(Default)]
pub(super) struct InScope {
    /// Each with the imports that bring it in.
    traits: Vec<(DefId, Option<Rc<Use>>)>,
    /// It may have others, or their `impl`s may be out of sight.
    is_open: bool,
}

impl Names {
    pub(super) fn add_impl(&self, def: &Def) {
        match def.implementation().and_then(|block| block.of_trait.as_ref()) {
            _ if def.is_aside.get() => {}
            Some(path) => {
                self.impls.dropping.borrow_mut().extend(self.member(def.id, "drop", false).map(|_| def.home));
                let name = if def.home == LIBRARY { path.last_name() } else { "" };
                self.impls.unsorted.borrow_mut().entry(name).or_default().push(def.id);
            }
            None => {
                let mut inherent = self.impls.inherent.borrow_mut();
                def.members()
                    .iter()
                    .for_each(|member| inherent.entry(self.def(*member).name()).or_default().push(*member));
            }
        }
    }

    /// The trait that an `impl` is of, if it is known.
    pub fn trait_of(&self, block: DefId) -> Option<DefId> {
        if let Some(known) = self.impls.traits.borrow().get(&block) {
            return *known;
        }
        let def = self.def(block);
        let found =
            def.implementation()?.of_trait.as_ref().and_then(|path| self.resolve(def.inner, path, Namespace::Type));
        let found = if let Some(Res::Def(id)) = found.map(|found| found.res) {
            Some(id).filter(|id| self.def(*id).is_trait())
        } else {
            None
        };
        self.impls.traits.borrow_mut().insert(block, found);
        found
    }

    /// The `impl`s of a trait in the modules that have been read.
    pub fn impls_of(&self, id: DefId) -> Vec<DefId> {
        for name in ["", self.def(id).name()] {
            loop {
                let waiting = self.impls.unsorted.borrow_mut().remove(name);
                let Some(waiting) = waiting else { break };
                for block in waiting.into_iter().filter(|block| self.counts(*block)) {
                    let found = self.trait_of(block);
                    found
                        .into_iter()
                        .for_each(|found| self.impls.by_trait.borrow_mut().entry(found).or_default().push(block));
                }
            }
        }
        self.impls.by_trait.borrow().get(&id).cloned().unwrap_or_default()
    }

    /// The crate's files hold each unit a second time, and are read only in part, so their `impl`s are passed over.
    fn counts(&self, id: DefId) -> bool {
        !self.home(self.def(id).home).is_outside()
    }

    /// The members of inherent `impl`s that have this name, in the modules that have been read.
    pub fn inherent(&self, name: Name) -> Vec<DefId> {
        let found = self.impls.inherent.borrow().get(name).cloned().unwrap_or_default();
        found.into_iter().filter(|id| self.counts(*id)).collect()
    }

    /// The traits in scope that have a function or constant of this name, each with that member.
    pub fn traits_with(&self, from: ScopeId, name: Name) -> Vec<(DefId, DefId)> {
        let mut found: Vec<(DefId, DefId)> = Vec::new();
        let mut offer = |id: DefId| {
            let member = self.member(id, name, false).filter(|_| found.iter().all(|(known, _)| *known != id));
            found.extend(member.map(|member| (id, member)));
            member.is_some()
        };
        for scope in self.lexical(from) {
            for (id, leaf) in &self.traits_of(&scope).traits {
                if offer(*id) {
                    leaf.iter().for_each(|leaf| leaf.is_used.set(true));
                }
            }
        }
        self.prelude_traits(self.scope(from).home, name).into_iter().for_each(|id| _ = offer(id));
        found
    }

    /// Whether a method could come from a trait that we do not wholly know.
    pub fn is_open(&self, from: ScopeId) -> bool {
        self.lexical(from).any(|scope| self.traits_of(&scope).is_open)
    }

    /// Whether a name here could come from something that we have not read: a glob, or the place of the unit itself.
    pub fn may_be_shadowed(&self, from: ScopeId) -> bool {
        self.lexical(from).any(|scope| self.has_unknown_names(&scope, &mut FxHashSet::default()))
    }

    /// Whether something that we have not read could hide what the scopes around a place give a name.
    pub(super) fn may_be_hidden(&self, from: ScopeId, name: Name, namespace: Namespace) -> bool {
        let is_inner_glob = |scope: &Scope| scope.kind == ScopeKind::Block && !scope.globs.borrow().is_empty();
        if self.lexical(from).all(|scope| !is_inner_glob(&scope) && scope.for_tests.borrow().is_empty()) {
            return false;
        }
        let verdict = |scope: Rc<Scope>| match self.directly_in(&scope, name, namespace, from) {
            _ if scope.for_tests.borrow().contains(&Some(name)) => Some(true),
            Some(_) => Some(false),
            None => self.has_unknown_names(&scope, &mut FxHashSet::default()).then_some(true),
        };
        self.lexical(from).find_map(verdict).unwrap_or(false)
    }

    fn has_unknown_names(&self, scope: &Scope, seen: &mut FxHashSet<ScopeId>) -> bool {
        let is_new = seen.insert(scope.id);
        let is_unknown = |glob: &Rc<Use>| match self.glob_source(glob) {
            Some(Res::Module(module)) => {
                self.home(self.scope(module).home).unit().is_none() || self.has_unknown_names(&self.scope(module), seen)
            }
            Some(Res::Def(_)) => false,
            _ => true,
        };
        scope.kind == ScopeKind::Outer
            || !scope.for_tests.borrow().is_empty()
            || is_new && scope.globs.borrow().clone().iter().any(is_unknown)
    }

    fn traits_of(&self, scope: &Scope) -> Rc<InScope> {
        if scope.traits.get().is_none() {
            let mut found = InScope::default();
            match scope.kind {
                ScopeKind::Generics(id) => {
                    let own = if self.def(id).is_trait() { Some(id) } else { self.trait_of(id) };
                    found.traits.extend(own.map(|id| (id, None)));
                }
                _ => self.gather_traits(scope, scope, None, &mut found, &mut FxHashSet::default()),
            }
            _ = scope.traits.set(Rc::new(found));
        }
        scope.traits.get().cloned().unwrap_or_default()
    }

    /// Adds the traits that `source` gives to `user`, which is that scope or reaches it by `glob`.
    fn gather_traits(
        &self,
        user: &Scope,
        source: &Scope,
        glob: Option<&Rc<Use>>,
        found: &mut InScope,
        seen: &mut FxHashSet<ScopeId>,
    ) {
        if !seen.insert(source.id) {
            return;
        }
        self.read(source);
        found.is_open |= source.kind == ScopeKind::Outer || !source.for_tests.borrow().is_empty();
        let mut declared: Vec<(Name, DefId)> = Vec::new();
        for ((name, _), (res, _)) in source.declared.borrow().iter() {
            declared.extend(if let Res::Def(id) = res { Some((*name, *id)) } else { None });
        }
        declared.sort_unstable();
        let mut offers: Vec<(Name, Res, super::Visibility, Option<Rc<Use>>)> = Vec::new();
        offers.extend(declared.into_iter().map(|(name, id)| (name, Res::Def(id), self.def(id).visibility, None)));
        for leaf in source.uses().into_iter().filter(|leaf| self.is_visible(leaf.visibility, user.id)) {
            match (leaf.import.name, self.glob_source(&leaf)) {
                (None, Some(Res::Module(module))) => {
                    self.gather_traits(user, &self.scope(module), glob.or(Some(&leaf)), found, seen)
                }
                (None, Some(Res::Outside(..))) => found.is_open = true,
                (Some(name), Some(Res::Outside(home, _))) => {
                    found.is_open |= home != LIBRARY && !name.name.starts_with(char::is_lowercase)
                }
                (Some(name), Some(res)) => offers.push((name.name, res, leaf.visibility, Some(leaf))),
                _ => {}
            }
        }
        for (name, res, visibility, leaf) in offers {
            let Res::Def(id) = res else { continue };
            let is_hidden = || name != "_" && glob.is_some() && !self.means(user, name, &res);
            if self.def(id).is_trait() && self.is_visible(visibility, user.id) && !is_hidden() {
                found.is_open |= self.home(self.def(id).home).is_outside();
                found.traits.push((id, glob.cloned().or(leaf)));
            }
        }
    }

    /// Whether a name of a scope means this, without marking any import as used.
    fn means(&self, scope: &Scope, name: Name, res: &Res) -> bool {
        let uses: Vec<(Rc<Use>, bool)> =
            scope.uses().into_iter().map(|leaf| (leaf.clone(), leaf.is_used.get())).collect();
        let found = self.directly_in(scope, name, Namespace::Type, scope.id);
        uses.iter().for_each(|(leaf, was_used)| leaf.is_used.set(*was_used));
        found.is_some_and(|(found, _)| self.settled_type(found).is(res))
    }

    /// Whether some `impl` of a trait in a home has a `drop`.
    pub fn declares_drop(&self, home: super::HomeId) -> bool {
        self.impls.dropping.borrow().contains(&home)
    }

    pub fn has_written_drops(&self) -> bool {
        self.impls.dropping.borrow().iter().any(|home| *home != LIBRARY)
    }

    /// The items that code outside a unit or crate can name, each with a path to it from the root. That is empty for a
    /// unit's enum of which only variants can be named.
    pub fn reachable(&self, home: super::HomeId) -> FxHashMap<DefId, Vec<Name>> {
        let root = self.scope(self.home(home).root);
        let (mut found, mut seen, mut enums) = (FxHashMap::default(), FxHashSet::from_iter([root.id]), Vec::new());
        let mut waiting = std::collections::VecDeque::from([(root.id, Vec::new())]);
        while let Some((module, path)) = waiting.pop_front() {
            let scope = self.scope(module);
            let mut offers: Vec<(Name, Res, super::Visibility)> = Vec::new();
            offers.extend(scope.declared.borrow().iter().map(|((name, _), (res, own))| (*name, res.clone(), *own)));
            offers.sort_by_key(|(name, ..)| *name);
            for leaf in scope.uses() {
                let was_used = leaf.is_used.get();
                let targets = [Namespace::Type, Namespace::Value]
                    .into_iter()
                    .filter_map(|namespace| self.imported(&leaf, namespace));
                offers.extend(targets.map(|res| (leaf.import.name.map_or("", |name| name.name), res, leaf.visibility)));
                leaf.is_used.set(was_used);
            }
            for (name, res, _) in offers.into_iter().filter(|(.., own)| !matches!(own, super::Visibility::Within(_))) {
                let path: Vec<Name> = path.iter().copied().chain(Some(name).filter(|name| !name.is_empty())).collect();
                match res {
                    Res::Module(inner) if self.scope(inner).home == root.home && seen.insert(inner) => {
                        waiting.push_back((inner, path))
                    }
                    Res::Def(id) if !name.is_empty() => _ = found.entry(id).or_insert(path),
                    Res::Def(id) | Res::Variant(id, _) if self.home(home).unit().is_some() => enums.push(id),
                    _ => {}
                }
            }
        }
        enums.into_iter().for_each(|id| _ = found.entry(id).or_default());
        found
    }
}
