//! What a name or a path stands for. Imports are followed when they are used.

use super::standard::{self, CORE};
use super::{Def, Items, ScopeId, TraitId, Use, Visibility};
use crate::syntax::name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
}

/// The imports being followed, which must not be followed again from within.
type Trail = Vec<(ScopeId, usize)>;

/// More imports than this in a row do not resolve.
const LONGEST_TRAIL: usize = 32;

impl Items<'_> {
    /// A name that the unit declares or imports, as seen from `scope`.
    pub fn declared(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Option<Def> {
        self.lexical_lookup(scope, name, namespace, &mut Trail::new())
    }

    /// A name that the unit declares or imports, or else one of Rust's prelude.
    pub fn lookup(&self, scope: ScopeId, name: &str, namespace: Namespace) -> Option<Def> {
        self.declared(scope, name, namespace).or_else(|| self.in_prelude(name, namespace))
    }

    /// Follows a path through modules and enums. Returns what it reached, and how many segments that took: the rest
    /// are associated with a type or trait, or do not exist.
    pub fn resolve(&self, scope: ScopeId, path: &syn::Path, namespace: Namespace) -> (Def, usize) {
        let names: Vec<String> = path.segments.iter().map(|segment| name(&segment.ident)).collect();
        self.follow(scope, &names, path.leading_colon.is_some(), namespace, &mut Trail::new())
    }

    pub fn resolve_trait(&self, scope: ScopeId, path: &syn::Path) -> Option<TraitId> {
        match self.resolve(scope, path, Namespace::Type) {
            (Def::Trait(id), taken) if taken == path.segments.len() => Some(id),
            _ => None,
        }
    }

    /// Whether the trait's methods can be called from `scope`.
    pub fn is_in_scope(&self, scope: ScopeId, id: TraitId) -> bool {
        let wanted = Some(Def::Trait(id));
        self.lookup(scope, &self.traits[id.0].name, Namespace::Type) == wanted
            || self.lexical(scope).any(|scope| {
                let mut uses = 0..self.scopes[scope.0].uses.len();
                uses.any(|index| self.imported(scope, index, Namespace::Type, &mut Trail::new()) == wanted)
            })
    }

    /// Whether `scope` may see names that the unit does not know: those around a block, or behind a glob.
    pub fn is_open(&self, scope: ScopeId) -> bool {
        scope != CORE
            && self.lexical(scope).any(|scope| {
                let scope = &self.scopes[scope.0];
                scope.parent.is_none() || scope.uses_by_name.contains_key("*")
            })
    }

    /// What each glob import of the unit leads to, with its path.
    pub(super) fn globs(&self) -> Vec<(Def, &[syn::Ident])> {
        let scopes = (0..self.scopes.len()).map(ScopeId);
        let globs = scopes.flat_map(|scope| self.uses_of(scope, "*").map(move |(index, glob)| (scope, index, glob)));
        let target = |scope, index| self.imported(scope, index, Namespace::Type, &mut Trail::new());
        globs.filter_map(|(scope, index, glob)| Some((target(scope, index)?, glob.path.as_slice()))).collect()
    }

    fn in_prelude(&self, name: &str, namespace: Namespace) -> Option<Def> {
        let is_value = matches!(name, "Some" | "None" | "Ok" | "Err" | "drop" | "size_of");
        let path = standard::prelude_path(name).filter(|_| is_value == (namespace == Namespace::Value))?;
        let child = |def, name: &str| self.child(CORE, &def, name, Namespace::Type, &mut Trail::new());
        path.into_iter().try_fold(Def::Std(Vec::new()), child)
    }

    fn follow(
        &self,
        scope: ScopeId,
        names: &[String],
        global: bool,
        last: Namespace,
        trail: &mut Trail,
    ) -> (Def, usize) {
        let namespace = |index: usize| if index + 1 == names.len() { last } else { Namespace::Type };
        let Some(first) = names.first() else { return (Def::Outside(Vec::new()), 0) };
        let mut def = self.first_segment(scope, first, global, namespace(0), trail);
        for (index, name) in names.iter().enumerate().skip(1) {
            match self.child(scope, &def, name, namespace(index), trail) {
                Some(child) => def = child,
                None => return (def, index),
            }
        }
        (def, names.len())
    }

    fn first_segment(&self, scope: ScopeId, name: &str, global: bool, namespace: Namespace, trail: &mut Trail) -> Def {
        let module = Def::Module(self.module_of(scope));
        let found = match name {
            _ if global => None,
            "self" => Some(module),
            "super" => self.child(scope, &module, name, namespace, trail),
            _ => self.lexical_lookup(scope, name, namespace, trail).or_else(|| self.in_prelude(name, namespace)),
        };
        found.unwrap_or_else(|| match name {
            "core" | "std" | "alloc" => Def::Std(Vec::new()),
            _ => self.outside(scope, vec![name.to_owned()]),
        })
    }

    fn child(&self, from: ScopeId, parent: &Def, name: &str, namespace: Namespace, trail: &mut Trail) -> Option<Def> {
        match parent {
            Def::Module(module) => {
                let found = match name {
                    "super" => self.parent_module(*module).map(Def::Module),
                    _ => self.in_scope(*module, name, namespace, None, trail),
                };
                found.or_else(|| self.beside_unit(*module, name))
            }
            Def::Adt(id) => {
                let decl = Some(&self.adts[id.0]).filter(|decl| decl.is_enum)?;
                decl.variants.iter().position(|variant| variant.name == name).map(|index| Def::Variant(*id, index))
            }
            Def::Std(path) if path.last().is_some_and(|last| last == "Vec") => None,
            Def::Std(path) => Some(self.std_child(path, name, namespace)),
            Def::Outside(path) => Some(self.outside(from, path.iter().cloned().chain([name.to_owned()]).collect())),
            Def::Refused => Some(Def::Refused),
            _ => None,
        }
    }

    /// A name that the module around a unit may have, though the unit does not declare it.
    fn beside_unit(&self, module: ScopeId, name: &str) -> Option<Def> {
        let unit = self.units.get(self.file(module) as usize).filter(|unit| unit.outer == module)?;
        let way_out = (unit.top != module).then(|| "super".to_owned());
        Some(self.outside(module, way_out.into_iter().chain([name.to_owned()]).collect()))
    }

    fn outside(&self, from: ScopeId, path: Vec<String>) -> Def {
        let mut imports = self.units.get(self.file(from) as usize).into_iter().flat_map(|unit| &unit.imports);
        let import = imports.find(|(imported, _)| *imported == path);
        import.map_or(Def::Outside(path), |(_, file)| Def::Module(self.units[*file].top))
    }

    fn lexical_lookup(&self, scope: ScopeId, name: &str, namespace: Namespace, trail: &mut Trail) -> Option<Def> {
        self.lexical(scope).find_map(|scope| self.in_scope(scope, name, namespace, None, trail))
    }

    /// A name in one scope. For a glob import, `viewer` is the importing scope, which gets only what it can see.
    fn in_scope(
        &self,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
        viewer: Option<ScopeId>,
        trail: &mut Trail,
    ) -> Option<Def> {
        let visible = |visibility: Visibility| viewer.is_none_or(|viewer| self.can_see(viewer, visibility));
        if let Some((def, visibility)) = self.scopes[scope.0].names.get(&(name.to_owned(), namespace)) {
            return visible(*visibility).then(|| def.clone());
        }
        for (index, import) in self.uses_of(scope, name) {
            match self.imported(scope, index, namespace, trail) {
                // `use core::u8;` leaves the type `u8` as it is.
                Some(Def::Std(_)) if standard::PRIMITIVES.contains(&name) => {}
                Some(def) => return visible(import.visibility).then_some(def),
                None => {}
            }
        }
        let mut globs = self.uses_of(scope, "*").filter(|(_, glob)| visible(glob.visibility));
        globs.find_map(|(index, _)| self.through_glob(scope, index, name, namespace, trail))
    }

    fn through_glob(
        &self,
        scope: ScopeId,
        index: usize,
        name: &str,
        namespace: Namespace,
        trail: &mut Trail,
    ) -> Option<Def> {
        let source = self.imported(scope, index, Namespace::Type, trail)?;
        trail.push((scope, index));
        let found = match &source {
            Def::Module(module) => self.in_scope(*module, name, namespace, Some(scope), trail),
            Def::Outside(_) => None,
            _ => self.child(scope, &source, name, namespace, trail).filter(|def| !matches!(def, Def::Std(_))),
        };
        trail.pop();
        found
    }

    fn imported(&self, scope: ScopeId, index: usize, namespace: Namespace, trail: &mut Trail) -> Option<Def> {
        if trail.contains(&(scope, index)) || trail.len() > LONGEST_TRAIL {
            return None;
        }
        let import = &self.scopes[scope.0].uses[index];
        let names: Vec<String> = import.path.iter().map(name).collect();
        trail.push((scope, index));
        let (def, taken) = self.follow(scope, &names, import.global, namespace, trail);
        trail.pop();
        let wrong_namespace = namespace == Namespace::Value && matches!(def, Def::Module(_));
        (taken == names.len() && !wrong_namespace).then_some(def)
    }

    fn uses_of(&self, scope: ScopeId, name: &str) -> impl Iterator<Item = (usize, &Use)> {
        let scope = &self.scopes[scope.0];
        scope.uses_by_name.get(name).into_iter().flatten().map(|index| (*index, &scope.uses[*index]))
    }

    fn can_see(&self, viewer: ScopeId, visibility: Visibility) -> bool {
        let mut around = std::iter::successors(Some(viewer), |scope| self.scopes[scope.0].parent);
        visibility.is_none_or(|module| around.any(|scope| scope == module))
    }
}
