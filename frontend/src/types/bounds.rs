//! The bounds that an item writes, and those that follow from them.

use super::signatures::anonymous;
use super::{Head, Predicate, TraitRef, Ty, Written};
use crate::names::{Def, DefId};
use crate::world::World;
use std::rc::Rc;
use stipula_syntax::ast::{self, ItemKind};

/// More bounds than this come only of traits that are each other's supertraits.
const MAX_PREDICATES: usize = 4096;

impl World {
    /// What an item itself asks of the generic arguments, without what its `impl` or trait does.
    pub fn predicates(&self, id: DefId) -> Rc<[Predicate]> {
        let def = self.def(id);
        let compute = || self.reading(&def, |written| self.read_predicates(&def, written).into());
        self.signatures.predicates.get(&id, compute).unwrap_or_default()
    }

    fn read_predicates(&self, def: &Def, written: &mut Written) -> Vec<Predicate> {
        let (mut found, mut relaxed) = (Vec::new(), Vec::new());
        let mut add = |written: &mut Written, ty: Ty, bounds: &[ast::Bound]| {
            relaxed.extend(bounds.iter().any(|bound| bound.is_relaxed).then(|| ty.clone()));
            written.bounds(&ty, bounds, &mut found);
        };
        for (ty, bounds) in def.item.generics().iter().flat_map(|generics| &generics.predicates) {
            let ty = written.ty(ty);
            add(written, ty, bounds);
        }
        for param in def.function().iter().flat_map(|function| &function.params) {
            anonymous(&param.ty, &mut |span, bounds| {
                let ty = written.anonymous(span);
                add(written, ty, bounds);
            });
        }
        let params = self.params(def.id);
        let sized =
            params[self.first_own(def)..].iter().filter(|param| !param.is_const && !relaxed.contains(&param.ty));
        found.extend(sized.map(|param| Predicate::Sized(param.ty.clone())));
        found
    }

    /// What must hold to use an item: its own predicates, and its parent's.
    pub fn all_predicates(&self, id: DefId) -> Vec<Predicate> {
        let def = self.def(id);
        let mut all: Vec<Predicate> = def.parent.map(|parent| self.all_predicates(parent)).unwrap_or_default();
        all.extend(self.header(id).filter(|_| def.is_trait()).map(Predicate::Implements));
        all.extend(self.predicates(id).iter().cloned());
        all
    }

    /// What follows from a trait's being implemented, or holds of an associated type or an `impl Trait` result.
    pub fn implied(&self, id: DefId) -> Rc<[Predicate]> {
        let def = self.def(id);
        let read = |written: &mut Written| {
            let mut found = Vec::new();
            match &def.item.kind {
                ItemKind::Trait { supertraits, .. } => {
                    let own = self.type_of(id);
                    written.bounds(&own, supertraits, &mut found);
                    let is_about_self = |predicate: &&Predicate| predicate.types()[0].any(&mut |part| *part == own);
                    found.extend(self.predicates(id).iter().filter(is_about_self).cloned());
                }
                ItemKind::Type { bounds, .. } => {
                    written.bounds(&Ty::new(Head::Projection(id), self.identity(id)), bounds, &mut found)
                }
                ItemKind::Fn(function) => {
                    written.in_result = true;
                    let mut each = |span, bounds| {
                        written.bounds(&Ty::new(Head::Opaque(id, span), self.identity(id)), bounds, &mut found)
                    };
                    function.result.iter().for_each(|result| anonymous(result, &mut each));
                }
                _ => {}
            }
            found.into()
        };
        self.signatures.implied.get(&id, || self.reading(&def, read)).unwrap_or_default()
    }

    /// The predicates, with all that their traits imply.
    pub fn elaborated(&self, mut predicates: Vec<Predicate>) -> Vec<Predicate> {
        let mut next = 0;
        while next < predicates.len().min(MAX_PREDICATES) {
            if let Predicate::Implements(of) = predicates[next].clone() {
                for implied in self.implied(of.def).iter().map(|implied| implied.subst(&of.args)) {
                    predicates.extend((!predicates.contains(&implied)).then_some(implied));
                }
            }
            next += 1;
        }
        predicates
    }

    /// All that an item's code may take for granted.
    pub fn environment(&self, id: DefId) -> Rc<[Predicate]> {
        // The library leaves out `where Self: Sized`, as rustc never reads it.
        let of_trait = self.def(id).parent.filter(|parent| self.def(*parent).is_trait() && self.def(id).is_library());
        let all = || {
            self.all_predicates(id).into_iter().chain(of_trait.map(|of| Predicate::Sized(self.type_of(of)))).collect()
        };
        let compute = || crate::solve::normalized_environment(self, self.elaborated(all()));
        self.signatures.environments.get(&id, compute).unwrap_or_default()
    }

    /// A trait with its supertraits.
    pub fn with_supertraits(&self, of: &TraitRef) -> Vec<TraitRef> {
        let all = self.elaborated(vec![Predicate::Implements(of.clone())]).into_iter();
        all.filter_map(|found| if let Predicate::Implements(own) = found { Some(own) } else { None })
            .filter(|own| own.args[0] == of.args[0])
            .collect()
    }

    /// The associated types that a `dyn` of this trait must name.
    pub fn dyn_projections(&self, of: &TraitRef) -> Vec<Ty> {
        let mut found = Vec::new();
        for own in self.with_supertraits(of) {
            let members = self.def(own.def).members().to_vec();
            let types = members.into_iter().filter(|id| matches!(self.def(*id).item.kind, ItemKind::Type { .. }));
            found.extend(types.map(|id| Ty::new(Head::Projection(id), own.args.clone())));
        }
        found
    }

    /// What is known of a type from how it is declared: of an associated type, an `impl Trait` result or a `dyn`.
    pub fn declared_bounds(&self, ty: &Ty) -> Vec<Predicate> {
        match ty.head {
            Head::Projection(id) | Head::Opaque(id, _) => {
                let mut own: Vec<Predicate> = self.implied(id).iter().map(|bound| bound.subst(&ty.args)).collect();
                // `type Iter: Iterator<Item: Copy>` and `impl Iterator<Item: Copy>` bound a type of a type.
                own.extend(
                    ty.args
                        .first()
                        .filter(|_| matches!(ty.head, Head::Projection(_)))
                        .into_iter()
                        .flat_map(|inner| self.declared_bounds(inner)),
                );
                self.elaborated(own)
            }
            Head::Dyn(Some(id), _) => {
                let (params, values) = ty.args.split_at(self.params(id).len() - 1);
                let of = TraitRef { def: id, args: [std::slice::from_ref(ty), params].concat() };
                let projections = self.dyn_projections(&of).into_iter().zip(values);
                let equal = projections.map(|(projection, value)| Predicate::Equals(projection, value.clone()));
                self.elaborated([Predicate::Implements(of)].into_iter().chain(equal).collect())
            }
            _ => Vec::new(),
        }
    }
}
