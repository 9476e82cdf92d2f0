//! What each item declares: its generic parameters and their bounds, and the types in its signature.

use super::{Head, MAX_TYPE_SIZE, Predicate, TraitRef, Ty, Written};
use crate::names::{Def, DefId, Namespace, Res};
use crate::world::{Memo, World};
use std::rc::Rc;
use stipula_syntax::ast::{self, GenericArg, ItemKind, TypeKind};
use stipula_syntax::{Name, Span};

#[derive(Default)]
pub struct Signatures {
    params: Memo<DefId, Rc<[Param]>>,
    pub(super) predicates: Memo<DefId, Rc<[Predicate]>>,
    pub(super) implied: Memo<DefId, Rc<[Predicate]>>,
    pub(super) environments: Memo<DefId, Rc<[Predicate]>>,
    functions: Memo<DefId, Rc<Signature>>,
    types: Memo<DefId, Ty>,
    fields: Memo<(DefId, usize), Rc<[Ty]>>,
    headers: Memo<DefId, Option<TraitRef>>,
}

#[derive(Clone)]
pub struct Param {
    pub name: Name,
    /// The parameter itself, as a type.
    pub ty: Ty,
    pub is_const: bool,
    /// For an `impl Trait`, its span.
    pub anonymous: Option<Span>,
}

pub struct Signature {
    pub params: Vec<Ty>,
    pub result: Ty,
}

/// Calls `visit` with each `impl Trait` in a type, outermost first.
pub(super) fn anonymous<'t>(ty: &'t ast::Type, visit: &mut dyn FnMut(Span, &'t [ast::Bound])) {
    let in_path = |path: &'t ast::Path, visit: &mut dyn FnMut(Span, &'t [ast::Bound])| {
        for arg in path.segments.iter().flat_map(|segment| &segment.args) {
            if let GenericArg::Type(ty) | GenericArg::Equals(_, ty) = arg {
                anonymous(ty, visit);
            }
        }
    };
    match &ty.kind {
        TypeKind::Impl(bounds) | TypeKind::Dyn(bounds) => {
            if let TypeKind::Impl(_) = ty.kind {
                visit(ty.span, bounds);
            }
            bounds.iter().for_each(|bound| in_path(&bound.path, visit));
        }
        TypeKind::Path(path) => in_path(path, visit),
        TypeKind::Ref(_, inner) | TypeKind::Pointer(_, inner) | TypeKind::Array(inner, _) | TypeKind::Slice(inner) => {
            anonymous(inner, visit)
        }
        TypeKind::Tuple(parts) => parts.iter().for_each(|part| anonymous(part, visit)),
        _ => {}
    }
}

impl World {
    /// Whether it is a struct or an enum, and not the library's.
    pub fn is_users_type(&self, ty: &Ty) -> bool {
        ty.adt().is_some_and(|id| !self.def(id).is_library())
    }

    /// Every generic parameter in scope of an item: its `impl`'s or trait's, with `Self` first, and then its own.
    pub fn params(&self, id: DefId) -> Rc<[Param]> {
        let compute = || {
            let def = self.def(id);
            let mut params: Vec<Param> = def.parent.map(|parent| self.params(parent).to_vec()).unwrap_or_default();
            let mut add = |name: Name, is_const: bool, anonymous: Option<Span>| {
                params.push(Param { name, ty: Ty::plain(Head::Param(id, params.len())), is_const, anonymous });
            };
            if def.is_trait() {
                add("Self", false, None);
            }
            for param in def.item.generics().iter().flat_map(|generics| &generics.params) {
                add(param.ident.name, param.ty.is_some(), None);
            }
            for param in def.function().iter().flat_map(|function| &function.params) {
                anonymous(&param.ty, &mut |span, _| add("impl", false, Some(span)));
            }
            params.into()
        };
        self.signatures.params.get(&id, compute).unwrap_or_default()
    }

    /// How many of an item's parameters stand before those that it writes in `<..>`.
    pub fn first_own(&self, def: &Def) -> usize {
        def.parent.map_or(0, |parent| self.params(parent).len()) + usize::from(def.is_trait())
    }

    /// An item's parameters as its own arguments.
    pub fn identity(&self, id: DefId) -> Vec<Ty> {
        self.params(id).iter().map(|param| param.ty.clone()).collect()
    }

    /// The type of a const parameter, by its index among all of an item's.
    pub fn const_param_type(&self, id: DefId, index: usize) -> Ty {
        let Head::Param(owner, _) = self.params(id)[index].ty.head else { unreachable!("a parameter is one") };
        let owner = self.def(owner);
        let declared =
            owner.item.generics().and_then(|generics| generics.params[index - self.first_own(&owner)].ty.as_ref());
        declared.map_or_else(Ty::unit, |ty| self.reading(&owner, |written| written.ty(ty)))
    }

    /// Reads types of an item's signature.
    pub fn reading<T>(&self, def: &Def, read: impl FnOnce(&mut Written) -> T) -> T {
        self.log.within(Some(def.id), || read(&mut Written::of(self, def)))
    }

    pub fn signature(&self, id: DefId) -> Rc<Signature> {
        let def = self.def(id);
        let read = |written: &mut Written| {
            let function = def.function().expect("only a function is asked for its signature");
            let params = function.params.iter().map(|param| written.ty(&param.ty)).collect();
            written.in_result = true;
            Rc::new(Signature {
                params,
                result: function.result.as_ref().map_or_else(Ty::unit, |result| written.ty(result)),
            })
        };
        self.signatures.functions.get(&id, || self.reading(&def, read)).unwrap_or_else(|| {
            let error = self.cycle(&def);
            Rc::new(Signature {
                params: def.function().iter().flat_map(|own| &own.params).map(|_| error.clone()).collect(),
                result: error,
            })
        })
    }

    fn cycle(&self, def: &Def) -> Ty {
        let message = format!("`{}` is defined in terms of itself", def.name());
        Ty::error(self.fail("const-cycle", def.span(), message, "write the value or the type out"))
    }

    /// The type of a constant, what an alias or an associated type stands for, or `Self` in an `impl` or a type.
    pub fn type_of(&self, id: DefId) -> Ty {
        let def = self.def(id);
        let read = |written: &mut Written| match &def.item.kind {
            ItemKind::Const(constant) => written.ty(&constant.ty),
            ItemKind::Type { ty: Some(ty), .. } => written.ty(ty),
            ItemKind::Impl(block) => written.ty(&block.self_ty),
            ItemKind::Adt(..) => Ty::new(Head::Adt(id), self.identity(id)),
            ItemKind::Trait { .. } => self.params(id)[0].ty.clone(),
            _ => Ty::new(Head::Projection(id), self.identity(id)),
        };
        let compute = || {
            let ty = self.deeper(def.span(), || Ok(self.reading(&def, read))).unwrap_or_else(Ty::error);
            if ty.size > MAX_TYPE_SIZE { Ty::error(self.too_large(def.span())) } else { ty }
        };
        self.signatures.types.get(&id, compute).unwrap_or_else(|| self.cycle(&def))
    }

    pub fn too_large(&self, span: Span) -> crate::log::Reported {
        let message = format!("this type has more parts than the limit of {MAX_TYPE_SIZE}");
        self.fail("limit", span, message, "use a struct or an array in place of nested tuples")
    }

    /// The types of the fields of a struct, which is its own variant 0, or of a variant.
    pub fn fields(&self, id: DefId, variant: usize) -> Rc<[Ty]> {
        let def = self.def(id);
        let fields = &def.variants()[variant].fields;
        let compute = || self.reading(&def, |written| fields.iter().map(|field| written.ty(&field.ty)).collect());
        self.signatures
            .fields
            .get(&(id, variant), compute)
            .unwrap_or_else(|| fields.iter().map(|_| self.cycle(&def)).collect())
    }

    /// The trait that an `impl` is of, with its arguments. For a trait, itself.
    pub fn header(&self, id: DefId) -> Option<TraitRef> {
        let def = self.def(id);
        let compute = || match def.implementation() {
            None => def.is_trait().then(|| TraitRef { def: id, args: self.identity(id) }),
            Some(block) => {
                let (path, of) = (block.of_trait.as_ref()?, self.trait_of(id)?);
                Some(self.reading(&def, |written| {
                    written.trait_ref(of, self.type_of(id), path.segments.last(), super::Omitted::Defaulted)
                }))
            }
        };
        self.signatures.headers.get(&id, compute).flatten()
    }

    /// Whether a struct or enum derives a trait, which is known by its name.
    pub fn derives(&self, def: &Def, name: &str) -> bool {
        self.derive_list(def, name).is_some()
    }

    /// Which of its attributes does so.
    pub fn derive_list(&self, def: &Def, name: &str) -> Option<usize> {
        let is_it = |(own, _, span): (Name, _, Span)| {
            let first = self.tokens.token(span).map_or("", |first| first.text);
            own == name
                && (span.hi == span.lo + 1 && self.is_standard_derive(def, own, span)
                    || ["core", "std", ":", ""].contains(&first)
                    || self.tokens.token(span).is_some_and(|first| first.is_invisible()))
        };
        def.item
            .attrs
            .iter()
            .position(|list| list.name == "derive" && list.entries(&self.tokens).into_iter().any(is_it))
    }

    /// An import of that name may be another macro. Looking the name up also has rustc confirm that none is outside the unit.
    fn is_standard_derive(&self, def: &Def, name: Name, span: Span) -> bool {
        let path = ast::Path::of(ast::Ident { name, mark: Default::default(), span });
        def.is_library()
            || match self.resolve_as(def.scope, &path, Namespace::Type, false).map(|found| found.res) {
                Some(Res::Outside(..)) => false,
                Some(Res::Def(id)) => !self.def(id).is_library() || self.def(id).name() == name,
                _ => true,
            }
    }

    /// The `drop` that is written for a struct or enum.
    pub fn drop_impl(&self, ty: &Ty) -> Option<DefId> {
        let is_for_it = |block: &DefId| ty.adt().is_some() && self.type_of(*block).head == ty.head;
        self.member(self.impls_of(self.lang("ops::Drop")).into_iter().find(is_for_it)?, "drop", false)
    }

    /// Whether the insides of a struct or enum are out of our sight.
    pub fn is_opaque(&self, def: &Def) -> bool {
        let is_sealed = def.item.attribute("non_exhaustive").is_some() || !def.is_enum();
        def.adt_kind() == Some(ast::AdtKind::Union)
            || def.is_marked("opaque_type")
            || self.package_name(def.home).is_some() && self.foreign_attribute(def).is_some()
            || self.home(def.home).is_outside() && is_sealed
    }
}
