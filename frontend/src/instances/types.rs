//! From Rust's types to those of the IR, which makes the instances of structs and enums.

use super::{Context, Program};
use crate::names::{Def, DefId};
use crate::tree::Step;
use crate::types::{Head, MAX_TYPE_SIZE, Predicate, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use stipula_ir::{self as ir, AdtId, BigInt, Origin};

/// The most fields that a struct or enum may have, counting those of its fields at all depths.
const MAX_FIELDS: usize = 20_000;

/// The prover does not follow what goes through a cell, and so would miss a write through such a borrow.
pub(super) const CELL_OF_A_BORROW: &str = "a `Cell` that holds a `&mut`";

#[derive(Default)]
pub(super) struct Types {
    pub normal: FxHashMap<(Ty, Option<DefId>), Ty>,
    known: FxHashMap<(Ty, Option<DefId>), ir::Ty>,
    failed: FxHashMap<(Ty, Option<DefId>), crate::log::Reported>,
    /// What each struct, enum and opaque type of the IR was made from.
    sources: FxHashMap<ir::Ty, Ty>,
    /// How many parts each ADT has, at all depths.
    sizes: Vec<usize>,
    /// Those with a `Drop` of their own.
    dropping: FxHashSet<AdtId>,
}

pub(super) fn variant(name: &str, discriminant: impl Into<BigInt>, fields: Vec<ir::Field>) -> ir::Variant {
    ir::Variant { name: name.to_owned(), discriminant: discriminant.into(), fields, docs: Vec::new() }
}

pub(super) fn field(name: impl Into<String>, ty: ir::Ty) -> ir::Field {
    ir::Field { name: name.into(), ty, docs: Vec::new() }
}

impl Program<'_> {
    /// After an error it is opaque, and `failure` is set.
    pub fn ty(&mut self, ty: &Ty, context: Context) -> ir::Ty {
        match ty.head {
            Head::Bool => return ir::Ty::Bool,
            Head::Int(int) => return ir::Ty::Int(int),
            Head::Exact => return ir::Ty::Exact,
            Head::Float(float) => return ir::Ty::Float(float),
            Head::Char => return ir::Ty::Char,
            Head::Str => return ir::Ty::Str,
            _ if ty.size > MAX_TYPE_SIZE => return self.failed_type(self.world.too_large(context.site)),
            _ => {}
        }
        let key = (ty.clone(), context.owner.filter(|owner| ty.has_params() && self.narrows_its_parent(*owner)));
        if let Some(known) = self.types.known.get(&key) {
            return known.clone();
        } else if let Some(reported) = self.types.failed.get(&key) {
            return self.failed_type(*reported);
        } else if let Some(reported) = self.failure.filter(|reported| self.world.log.error(*reported).code == "limit") {
            // Each field of a type that grows without end may start another such chain.
            return self.failed_type(reported);
        }
        let earlier = self.failure.take();
        let made = self.new_type(&key, context);
        // Whoever asks for a type with an error must hear of it.
        match self.failure {
            None => self.types.known.insert(key, made.clone()),
            Some(reported) => {
                self.types.failed.insert(key.clone(), reported);
                self.types.known.remove(&key)
            }
        };
        self.failure = earlier.or(self.failure);
        made
    }

    /// Whether a method says what an associated type of its `impl`'s parameters is, so that a field may have another
    /// type in it than in the other methods.
    pub(super) fn narrows_its_parent(&self, id: DefId) -> bool {
        let is_inherited = |ty: &Ty| !ty.any(&mut |part| matches!(part.head, Head::Param(owner, _) if owner == id));
        self.world
            .predicates(id)
            .iter()
            .any(|bound| matches!(bound, Predicate::Equals(projection, _) if is_inherited(projection)))
    }

    fn failed_type(&mut self, reported: crate::log::Reported) -> ir::Ty {
        self.fail(reported);
        ir::Ty::Opaque(Arc::new(ir::Opaque { name: "_".to_owned(), number: 0, may_borrow: true }))
    }

    fn new_type(&mut self, key: &(Ty, Option<DefId>), context: Context) -> ir::Ty {
        let (ty, world) = (&key.0, self.world);
        let def = ty.adt().map(|id| world.def(id));
        match ty.head {
            _ if let Some(object) = self.object_behind(ty) => self.pointer_to_object(ty, &object, context),
            Head::Never | Head::Round(_) => ir::Ty::unit(),
            Head::Tuple => ir::Ty::Tuple(ty.args.iter().map(|part| self.sized(part, context)).collect()),
            Head::Array => self.array(&ty.args[0], &ty.args[1], context),
            Head::Slice => ir::Ty::Slice(self.sized(&ty.args[0], context).into()),
            Head::Ref(mutability) => self.ty(&ty.args[0], context).borrowed(mutability),
            Head::FnPtr => {
                let mut parts: Vec<ir::Ty> = ty.args.iter().map(|part| self.sized(part, context)).collect();
                let result = parts.pop().unwrap_or_else(ir::Ty::unit);
                ir::Ty::FnPtr(parts.into(), result.into())
            }
            Head::Adt(id) if world.is_lang(id, "Vec") => ir::Ty::Vec(self.sized(&ty.args[0], context).into()),
            Head::Adt(id) if world.is_lang(id, "UnsafeCell") => match self.sized(&ty.args[0], context) {
                content if self.unit.holds_mutable_borrow(&content) => {
                    self.failed_type(world.unsupported(context.site, CELL_OF_A_BORROW))
                }
                content => ir::Ty::Cell(content.into()),
            },
            Head::Adt(_) | Head::Closure(..) | Head::FnItem(_) | Head::Constructor(..)
                if !def.as_ref().is_some_and(|def| world.is_opaque(def)) =>
            {
                let made = world.deeper(context.site, || Ok(self.new_adt(key, context)));
                made.unwrap_or_else(|reported| self.failed_type(reported))
            }
            Head::Error(reported) => self.failed_type(reported),
            _ => {
                let opaque = ir::Opaque {
                    name: world.show(ty),
                    number: self.types.sources.len(),
                    may_borrow: self.may_borrow(ty, context),
                };
                let made = ir::Ty::Opaque(opaque.into());
                self.types.sources.insert(made.clone(), ty.clone());
                made
            }
        }
    }

    /// A type parameter is chosen before the unit lends anything, so it can keep a borrow only by way of a lifetime that
    /// the item declares.
    fn may_borrow(&self, ty: &Ty, context: Context) -> bool {
        let owners = std::iter::successors(context.owner.map(|id| self.world.def(id)), |def| {
            def.parent.map(|id| self.world.def(id))
        });
        let has_lifetimes = owners.into_iter().any(|def| def.has_lifetimes());
        let is_plain = |part: &Ty| match part.head {
            Head::Param(owner, index) => self.world.params(owner)[index].anonymous.is_none() || !has_lifetimes,
            Head::Projection(id) => !self.world.def(id).has_lifetimes(),
            _ => part.is_scalar(),
        };
        has_lifetimes || ty.any(&mut |part| !is_plain(part))
    }

    /// Whether Rust may have several types for this one, as `fn(&u8)` is not `fn(&'static u8)`. Each may have its own `impl`s.
    pub fn may_bind_lifetimes(&self, ty: &Ty) -> bool {
        let has_one = |part: &Ty| match part.head {
            Head::Adt(id) | Head::Projection(id) => {
                self.world.def(id).has_lifetimes() || self.world.def(id).is_library()
            }
            head => matches!(head, Head::Ref(_) | Head::Dyn(..) | Head::Outside(_)),
        };
        ty.any(&mut |part| match part.head {
            Head::Dyn(Some(id), _) if self.world.def(id).has_lifetimes() => true,
            Head::FnPtr | Head::Dyn(..) => part.args.iter().any(|arg| arg.any(&mut |inner| has_one(inner))),
            _ => false,
        })
    }

    /// The type of something that is stored.
    pub fn sized(&mut self, ty: &Ty, context: Context) -> ir::Ty {
        if !ty.is_unsized() {
            return self.ty(ty, context);
        }
        let shown = self.world.show(ty);
        let (message, help) = (format!("a `{shown}` has no fixed size"), format!("borrow it: `&{shown}`"));
        self.failed_type(self.world.fail("type-mismatch", context.site, message, help))
    }

    fn array(&mut self, element: &Ty, len: &Ty, context: Context) -> ir::Ty {
        let element = self.sized(element, context);
        let Head::Number(len) = len.head else {
            return ir::Ty::GenericArray(element.into(), self.unknown_argument(len, context));
        };
        match u64::try_from(len).ok().filter(|len| BigInt::from(*len) <= self.unit.max_len(&element)) {
            Some(len) => ir::Ty::Array(element.into(), len),
            None => {
                let message = "this array is larger than the limit of `isize::MAX` bytes";
                self.failed_type(self.world.fail("limit", context.site, message, "make it shorter"))
            }
        }
    }

    /// Adds a struct or enum that has no fields yet, so that they can lead back to it.
    pub(super) fn add_adt(&mut self, ty: &Ty, path: ir::Path, origin: Origin) -> AdtId {
        let (id, variants) = (AdtId(self.unit.adts.len()), vec![variant(&path[path.len() - 1].name, 0, Vec::new())]);
        let (docs, pos) = Default::default();
        self.unit.adts.push(ir::Adt {
            path,
            origin,
            tag: None,
            align: None,
            is_compact: false,
            is_converted: false,
            has_no_values: false,
            variants,
            public: false,
            docs,
            pos,
        });
        self.types.sizes.push(0);
        self.types.sources.insert(ir::Ty::Adt(id), ty.clone());
        id
    }

    fn new_adt(&mut self, key: &(Ty, Option<DefId>), context: Context) -> ir::Ty {
        let (ty, def) = (&key.0, key.0.adt().map(|id| self.world.def(id)));
        let (path, origin) = self.type_path(ty, context);
        if let Some(known) = self.types.known.get(key) {
            return known.clone();
        }
        let id = self.add_adt(ty, path, origin);
        self.types.known.insert(key.clone(), ir::Ty::Adt(id));
        match def {
            Some(def) if self.world.is_lang(def.id, "Box") => {
                let element = if ty.args[0].head == Head::Str { Ty::int(ir::IntTy::U8) } else { ty.args[0].clone() };
                let element = self.ty(if element.head == Head::Slice { &element.args[0] } else { &element }, context);
                self.unit.adts[id.0].variants[0].fields = vec![field("0", ir::Ty::Vec(element.into()))];
            }
            Some(def) => self.fill_adt(id, &def, ty, context),
            None => self.unit.adts[id.0].variants[0].fields = self.captured_fields(ty, context),
        }
        ir::Ty::Adt(id)
    }

    /// Each field of a closure is named for the place that it captures.
    fn captured_fields(&mut self, ty: &Ty, context: Context) -> Vec<ir::Field> {
        let Head::Closure(body, index) = ty.head else { return Vec::new() };
        let Ok(body) = self.world.checked(body).map_err(|reported| self.fail(reported)) else { return Vec::new() };
        let mut fields: Vec<ir::Field> = Vec::new();
        for (capture, stored) in body.closures[index].captures.iter().zip(self.field_types(ty, 0, context)) {
            let steps = capture
                .place
                .steps
                .iter()
                .filter_map(|step| if let Step::Field(index) = step { Some(format!("_{index}")) } else { None });
            let name = body[capture.place.local].name.to_owned() + &steps.collect::<String>();
            let is_taken = fields.iter().any(|other| other.name == name);
            fields.push(field(
                if is_taken { format!("{name}_{}", fields.len()) } else { name },
                self.sized(&stored, context),
            ));
        }
        fields
    }

    fn fill_adt(&mut self, id: AdtId, def: &Def, ty: &Ty, context: Context) {
        let (world, mut variants) = (self.world, Vec::new());
        let repr = world.repr(def).unwrap_or_else(|reported| {
            self.fail(reported);
            Default::default()
        });
        for (index, declared) in def.variants().iter().enumerate() {
            let mut fields = Vec::new();
            for (own, ty) in declared.fields.iter().zip(self.field_types(ty, index, context)) {
                let site = if def.is_library() { context.site } else { own.ty.span };
                fields.push(ir::Field {
                    docs: world.docs(def, &own.attrs),
                    ..field(own.name, self.sized(&ty, Context { site, ..context }))
                });
            }
            let discriminant = repr.discriminants.get(index).cloned().unwrap_or_else(|| index.into());
            variants.push(ir::Variant {
                docs: world.docs(def, &declared.attrs),
                ..variant(declared.ident.name, discriminant, fields)
            });
        }
        let fields = variants.iter().flat_map(|variant| &variant.fields);
        self.types.sizes[id.0] = fields.clone().map(|field| self.field_count(&field.ty)).fold(0, usize::saturating_add);
        let site = if def.is_library() { context.site } else { def.span() };
        if fields.clone().any(|field| self.stores(&field.ty, id, &mut Vec::new())) {
            let message = format!("`{}` contains itself", def.name());
            return self.fail(world.fail("recursive-type", site, message, "put a `Box` around the inner one"));
        } else if self.types.sizes[id.0] > MAX_FIELDS {
            let message = format!("`{}` has more fields, at all depths, than the limit of {MAX_FIELDS}", def.name());
            return self.fail(world.fail("limit", site, message, "keep repeated fields in an array"));
        }
        let is_public = def.home == crate::names::OWN && !ty.has_params() && self.is_nameable(def);
        let adt = &mut self.unit.adts[id.0];
        adt.has_no_values = variants.is_empty();
        if !variants.is_empty() {
            (adt.variants, adt.tag) = (variants, repr.tag.filter(|_| def.is_enum()));
        }
        (adt.align, adt.is_compact, adt.is_converted) = (repr.align, repr.is_compact, repr.is_converted);
        (adt.public, adt.docs) = (is_public, world.docs(def, &def.item.attrs));
        adt.pos = if def.is_library() { Default::default() } else { world.pos(def.span()) };
        // A `Drop` of the library is there to run those of the type's arguments.
        let counts = |this: &mut Self| {
            !def.is_library() || ty.args.iter().any(|arg| !arg.is_unsized() && this.source_needs_drop(arg, context))
        };
        if world.has_drop(def) && counts(self) {
            self.types.dropping.insert(id);
        }
    }

    fn source_needs_drop(&mut self, ty: &Ty, context: Context) -> bool {
        !matches!(ty.head, Head::Number(_) | Head::Flag(_)) && {
            let ty = self.ty(ty, context);
            self.needs_drop(&ty)
        }
    }

    pub(super) fn mark_dropping(&mut self, id: AdtId) {
        self.types.dropping.insert(id);
    }

    /// Whether a value has an ADT in its own memory.
    fn stores(&self, ty: &ir::Ty, wanted: AdtId, seen: &mut Vec<AdtId>) -> bool {
        match ty {
            ir::Ty::Adt(id) if *id == wanted => true,
            ir::Ty::Adt(id) if !seen.contains(id) => {
                seen.push(*id);
                self.unit.adts[id.0]
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields)
                    .any(|field| self.stores(&field.ty, wanted, seen))
            }
            ir::Ty::Tuple(parts) => parts.iter().any(|part| self.stores(part, wanted, seen)),
            ir::Ty::Array(inner, _) | ir::Ty::GenericArray(inner, _) | ir::Ty::Cell(inner) => {
                self.stores(inner, wanted, seen)
            }
            _ => false,
        }
    }

    fn field_count(&self, ty: &ir::Ty) -> usize {
        1 + match ty {
            ir::Ty::Adt(id) => self.types.sizes[id.0],
            ir::Ty::Tuple(fields) | ir::Ty::FnPtr(fields, _) => {
                fields.iter().map(|field| self.field_count(field)).sum()
            }
            _ => ty.element().or(ty.pointee()).map_or(0, |inner| self.field_count(inner)),
        }
    }

    /// The type that a struct, an enum or an opaque type of the IR was made from.
    pub fn source_of(&self, ty: &ir::Ty) -> Option<&Ty> {
        self.types.sources.get(ty)
    }

    /// Those that have a source, in no order.
    pub(super) fn types_made(&self) -> impl Iterator<Item = &ir::Ty> {
        self.types.sources.keys()
    }

    pub fn def_of(&self, ty: &ir::Ty) -> Option<std::rc::Rc<Def>> {
        Some(self.world.def(self.source_of(ty)?.adt()?))
    }

    pub fn has_own_drop(&self, ty: &ir::Ty) -> bool {
        matches!(ty, ir::Ty::Adt(id) if self.types.dropping.contains(id))
    }

    /// Whether dropping a value runs a written `Drop`.
    pub fn needs_drop(&self, ty: &ir::Ty) -> bool {
        !self.types.dropping.is_empty() && self.reaches_drop(ty, &mut Vec::new())
    }

    fn reaches_drop(&self, ty: &ir::Ty, seen: &mut Vec<AdtId>) -> bool {
        match ty {
            _ if self.has_own_drop(ty) => true,
            ir::Ty::Adt(id) if !seen.contains(id) && !self.def_of(ty).is_some_and(|def| def.is_marked("no_drop")) => {
                seen.push(*id);
                self.unit.adts[id.0]
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields)
                    .any(|field| self.reaches_drop(&field.ty, seen))
            }
            ir::Ty::Tuple(parts) => parts.iter().any(|part| self.reaches_drop(part, seen)),
            ir::Ty::Array(_, 0) => false,
            ir::Ty::Cell(content) => self.reaches_drop(content, seen),
            _ => ty.element().is_some_and(|element| self.reaches_drop(element, seen)),
        }
    }

    /// Whether no value has this type, as far as its outermost parts tell.
    pub fn is_empty(&self, ty: &ir::Ty) -> bool {
        self.def_of(ty).is_some_and(|def| def.is_enum() && def.variants().is_empty())
    }

    /// Whether it is a closure, a range or another struct of the library, which a reader of the C would rather not see.
    pub fn is_scaffolding(&self, ty: &ir::Ty) -> bool {
        let is_struct = matches!(ty, ir::Ty::Adt(id) if self.unit.adts[id.0].tag.is_none() && !matches!(self.unit.adts[id.0].origin, Origin::Box | Origin::Ghost));
        is_struct && self.def_of(ty).is_none_or(|def| def.is_library() && !def.is_marked("structural"))
    }
}
