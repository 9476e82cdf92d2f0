//! What code outside the unit can name, or get hold of.
//!
//! The prover trusts that it sees every call of an internal function. So a method is an entry as soon as a value of its
//! type can leave the unit, by whatever way.

use super::{Code, Context, Program};
use crate::names::{Def, DefId, HomeId, Namespace, OWN, Res, Visibility};
use crate::tree::{Body, BodyId, Expr, ExprKind};
use crate::types::{Head, Predicate, Ty};
use crate::world::World;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;
use stipula_ir::{Access, Mutability};
use stipula_syntax::Name;
use stipula_syntax::ast::{GenericArg, ItemKind};

/// The support code converts none that is longer.
const LONGEST_TUPLE: usize = 16;

#[derive(Default)]
pub(super) struct Exposure {
    reachable: FxHashMap<HomeId, Rc<FxHashMap<DefId, Vec<Name>>>>,
    /// The `impl`s of a home, by the names of their members and those of their traits.
    impls: FxHashMap<HomeId, FxHashMap<Name, Vec<DefId>>>,
    /// The structs and enums that cannot be named outside, but whose values get there; and the traits whose methods are
    /// called for a caller's types, which may be the unit's own.
    escaped: FxHashSet<DefId>,
    seen: FxHashSet<Ty>,
    pub searched: super::within::Searched,
    crossing: FxHashMap<Ty, bool>,
    /// Whether a unit is sure to have C for all its functions, if those that it uses have.
    has_c: FxHashMap<HomeId, bool>,
}

impl Exposure {
    pub fn count(&self) -> usize {
        self.escaped.len()
    }
}

impl Program<'_> {
    pub fn reachable(&mut self, home: HomeId) -> Rc<FxHashMap<DefId, Vec<Name>>> {
        self.exposure.reachable.entry(home).or_insert_with(|| self.world.reachable(home).into()).clone()
    }

    pub(super) fn impls_with(&mut self, home: HomeId, name: Name) -> Vec<DefId> {
        let world = self.world;
        let index = || {
            let mut index: FxHashMap<Name, Vec<DefId>> = FxHashMap::default();
            for block in world
                .defs_of(home)
                .iter()
                .filter(|def| def.implementation().is_some() && !def.is_aside.get() && !def.is_library())
            {
                let of_trait = world.trait_of(block.id).map(|id| world.def(id)).filter(|def| def.home == home);
                let members = block.members().iter().chain(of_trait.iter().flat_map(|def| def.members()));
                let names: FxHashSet<Name> = members.map(|id| world.def(*id).name()).collect();
                names.into_iter().for_each(|name| index.entry(name).or_default().push(block.id));
            }
            index
        };
        self.exposure.impls.entry(home).or_insert_with(index).get(name).cloned().unwrap_or_default()
    }

    /// Whether code outside an item's unit can use it by names alone. That depends on nothing but its own unit.
    pub fn is_nameable(&mut self, def: &Def) -> bool {
        self.is_usable(def, &FxHashSet::default())
    }

    /// Whether it can, with the values that have escaped so far.
    pub fn is_public(&mut self, def: &Def) -> bool {
        let escaped = std::mem::take(&mut self.exposure.escaped);
        let is_public = self.is_usable(def, &escaped);
        self.exposure.escaped = escaped;
        is_public
    }

    /// Whether that code can, or any that is not read.
    pub(super) fn is_exposed(&mut self, def: &Def) -> bool {
        self.gaps.exposed.contains(&def.id) || self.is_public(def)
    }

    fn is_usable(&mut self, def: &Def, escaped: &FxHashSet<DefId>) -> bool {
        let (world, reachable) = (self.world, self.reachable(def.home));
        let is_private = |def: &Def| {
            matches!(def.visibility, Visibility::Within(_)) && !(def.is_trait() && escaped.contains(&def.id))
        };
        let is_hidden = |ty: &Ty| {
            ty.adt().is_some_and(|id| {
                world.def(id).home == def.home && !reachable.contains_key(&id) && !escaped.contains(&id)
            })
        };
        match (&def.item.kind, def.parent.map(|id| world.def(id))) {
            _ if is_private(def) && def.implementation().is_none() => false,
            (ItemKind::Impl(_), _) => match world.header(def.id) {
                // A trait that cannot be named may still be a bound of one that can.
                Some(of) => {
                    !is_private(&world.def(of.def)) && !of.args.iter().any(|arg| arg.any(&mut |part| is_hidden(part)))
                }
                None => !world.type_of(def.id).any(&mut |part| is_hidden(part)),
            },
            (ItemKind::Trait { .. }, _) => true,
            (_, Some(parent)) if !matches!(parent.item.kind, ItemKind::Foreign(..)) => self.is_usable(&parent, escaped),
            _ => reachable.contains_key(&def.id),
        }
    }

    pub(super) fn is_entry(&mut self, def: &Def, args: &[Ty]) -> bool {
        let is_own = |entry: &super::Entry| {
            entry.def == def.id && !entry.is_twin && entry.functions().any(|id| *self.instances[id.0].args == *args)
        };
        def.home == OWN && self.entries.iter().any(is_own)
    }

    /// Whether other units call a function by its symbol.
    pub fn is_exported(&mut self, def: &Def, context: Context) -> bool {
        let has_code =
            def.function().is_some_and(|own| own.body.is_some() && !own.is_const) && !def.item.is_for_proofs();
        has_code && self.world.params(def.id).is_empty() && self.is_nameable(def) && self.has_only_c(def.home) && {
            let signature = self.world.signature(def.id);
            signature.params.iter().chain([&signature.result]).all(|ty| self.has_c_type(ty, context))
        }
    }

    /// Whether all the functions of another unit are sure to have C. If not, its users compile what they call of it.
    fn has_only_c(&mut self, home: HomeId) -> bool {
        let world = self.world;
        let is_sure = |id: HomeId| {
            world.read_all(id);
            world.home(id).unit().is_some_and(|unit| !unit.runs_as_rust)
                // Its user must see where a failed check would skip a `Drop`.
                && !world.declares_drop(id)
                && !world.defs_of(id).iter().any(|def| !def.is_aside.get() && may_lack_c(world, def))
        };
        world.units_reached(home).into_iter().all(|id| *self.exposure.has_c.entry(id).or_insert_with(|| is_sure(id)))
    }

    /// Whether values of a type can cross between Rust and C, if those of its generic parameters can.
    pub fn has_c_type(&mut self, ty: &Ty, context: Context) -> bool {
        !ty.any(&mut |part| matches!(part.head, Head::Opaque(..))) && {
            let ty = self.instantiated(ty, &[], context);
            self.crosses(&ty, context)
        }
    }

    fn crosses(&mut self, ty: &Ty, context: Context) -> bool {
        let parts = match ty.head {
            _ if ty.is_scalar() => return true,
            _ if let Some(known) = self.exposure.crossing.get(ty) => return *known,
            Head::Str | Head::Never | Head::Number(_) | Head::Flag(_) | Head::Param(..) | Head::Projection(_) => {
                return true;
            }
            Head::FnPtr if ty.args.iter().any(|part| part.head == Head::Never || self.may_bind_lifetimes(part)) => {
                return false;
            }
            Head::Tuple if ty.args.len() > LONGEST_TUPLE => return false,
            Head::Tuple | Head::Array | Head::Slice | Head::Ref(_) | Head::FnPtr => ty.args.clone(),
            Head::Adt(id) => match self.world.def(id) {
                def if def.is_library() && def.name() == "Ghost" => return true,
                def if def.is_library() && def.name() == "PhantomData" => ty.args.clone(),
                def if def.is_library() && def.is_marked("crosses") => ty.args.clone(),
                def if def.is_library() => return false,
                def if self.world.home(def.home).is_outside()
                    || self.world.is_opaque(&def)
                    || def.variants().is_empty()
                    || self.may_be_unsized(&def) =>
                {
                    return false;
                }
                def if def.home != OWN && !ty.args.is_empty() && self.is_described_for_its_unit(&def) => return false,
                def if self.world.repr(&def).is_ok_and(|repr| repr.is_packed) => return false,
                def => (0..def.variants().len())
                    .flat_map(|variant| self.field_types(ty, variant, context))
                    .chain(ty.args.clone())
                    .collect(),
            },
            _ => return false,
        };
        // The conversion of a type that contains itself would have no end.
        self.exposure.crossing.insert(ty.clone(), false);
        let crosses = ty.size < crate::types::MAX_TYPE_SIZE && parts.iter().all(|part| self.crosses(part, context));
        self.exposure.crossing.insert(ty.clone(), crosses);
        crosses
    }

    /// Whether only its own unit's instances of a generic type can be converted.
    fn is_described_for_its_unit(&self, def: &Def) -> bool {
        let mut fields = (0..def.variants().len()).flat_map(|variant| self.world.fields(def.id, variant).to_vec());
        def.item.generics().is_some_and(|own| own.lifetimes >= 2)
            || fields.any(|field| field.any(&mut |part| part.head == Head::FnPtr))
    }

    fn may_be_unsized(&self, def: &Def) -> bool {
        let world = self.world;
        let is_loose = |tail: &Ty| {
            world.params(def.id).iter().any(|param| param.ty == *tail)
                && !world.predicates(def.id).contains(&Predicate::Sized(tail.clone()))
        };
        world.fields(def.id, 0).last().is_some_and(|tail| tail.is_unsized() || is_loose(tail))
    }

    /// Whatever the declaration of a public item names, code outside may have rustc infer, and pass to generic code.
    pub(super) fn escape_types_of(&mut self, def: &Def, context: Context) {
        let (world, mut named) = (self.world, Vec::new());
        if def.implementation().is_some() {
            let of = world.header(def.id);
            let header = of.as_ref().map_or_else(|| vec![world.type_of(def.id)], |of| of.args.clone());
            // The rest of it tells of a hidden type, unless that is its own. rustc lets no one infer a private one.
            let can_be_inferred = |def: Rc<Def>| def.home == OWN && !matches!(def.visibility, Visibility::Within(_));
            if of.is_none_or(|of| self.is_exposed(&world.def(of.def)))
                && header[0].adt().is_none_or(|id| !self.is_hidden(id))
            {
                for arg in &header {
                    arg.any(&mut |part| {
                        named.extend(part.adt().filter(|id| can_be_inferred(world.def(*id))).map(|_| part.clone()));
                        false
                    });
                }
            }
        }
        if (def.item.generics().is_some() || def.constant().is_some()) && self.is_exposed(def) {
            if matches!(def.item.kind, ItemKind::Const(_) | ItemKind::Type { ty: Some(_), .. } | ItemKind::Adt(..)) {
                named.push(world.type_of(def.id));
            }
            if def.function().is_some_and(|own| own.body.is_none()) {
                let signature = world.signature(def.id);
                named.extend(signature.params.iter().chain([&signature.result]).cloned());
            }
            let bounds = [world.predicates(def.id), world.implied(def.id)];
            named.extend(bounds.iter().flat_map(|all| all.iter()).flat_map(Predicate::types).cloned());
            let defaults = def.item.generics().into_iter().flat_map(|own| &own.params).filter(|own| own.ty.is_none());
            named.extend(defaults.filter_map(|own| match &own.default {
                Some(GenericArg::Type(ty)) => Some(world.reading(def, |written| written.ty(ty))),
                _ => None,
            }));
        }
        for ty in named {
            let ty = self.instantiated(&ty, &[], context);
            self.escape(&ty, context);
        }
    }

    fn is_hidden(&mut self, id: DefId) -> bool {
        self.world.def(id).home == OWN && !self.reachable(OWN).contains_key(&id) && !self.exposure.escaped.contains(&id)
    }

    /// Tells that code outside may get a value of this type, or give one.
    pub fn escape(&mut self, ty: &Ty, context: Context) {
        if ty.size > crate::types::MAX_TYPE_SIZE || ty.is_scalar() || !self.exposure.seen.insert(ty.clone()) {
            return;
        }
        let world = self.world;
        let mut parts = ty.args.clone();
        match ty.head {
            Head::Adt(id) if !world.def(id).is_library() && !world.is_opaque(&world.def(id)) => {
                let def = world.def(id);
                self.exposure.escaped.insert(id);
                self.escape_within(ty, &def, context);
                for (index, variant) in def.variants().iter().enumerate() {
                    let fields = variant.fields.iter().zip(world.fields(id, index).to_vec());
                    let is_visible = |field: &stipula_syntax::ast::Field| {
                        def.is_enum()
                            || !matches!(world.visibility(&field.visibility, def.scope), Visibility::Within(_))
                    };
                    parts.extend(
                        fields
                            .filter(|(field, _)| is_visible(field))
                            .map(|(_, own)| self.instantiated(&own, &[], Context { owner: Some(id), ..context })),
                    );
                }
            }
            Head::Dyn(..) => self.open_object(ty, context),
            Head::Projection(member) => self.escape_trait_of(member),
            Head::Closure(..) | Head::FnItem(_) => {
                self.escape_from_captures(ty, context);
                return self.escape_callable(ty, context);
            }
            _ => {}
        }
        parts.iter().for_each(|part| self.escape(part, context));
    }

    /// Tells that a trait's method is called for a type that a caller chooses.
    pub(super) fn escape_trait_of(&mut self, member: DefId) {
        let of = self.world.def(member).parent.map(|id| self.world.def(id));
        let is_private = |def: &Rc<Def>| def.is_trait() && matches!(def.visibility, Visibility::Within(_));
        self.exposure.escaped.extend(of.filter(is_private).map(|def| def.id));
    }

    pub(super) fn escape_callables_in(&mut self, ty: &Ty, context: Context) {
        match ty.head {
            Head::Closure(..) | Head::FnItem(_) => self.escape(ty, context),
            _ => ty.args.iter().for_each(|part| self.escape_callables_in(part, context)),
        }
    }

    /// Whoever has a closure may call it with anything, as often as its type allows.
    fn escape_callable(&mut self, ty: &Ty, context: Context) {
        let Some((params, result)) = self.solver(context).call_signature(ty) else { return };
        let mut parts = self.all_instantiated(&[params, vec![result]].concat(), &[], context);
        parts.iter().for_each(|part| self.escape(part, context));
        parts.insert(0, self.calling(ty, context).map_or_else(|| ty.clone(), |access| ty.borrowed(access)));
        match self.instance(
            Code::Call(true),
            vec![ty.clone(), Ty::new(Head::FnPtr, parts)],
            Context { is_twin: false, ..context },
        ) {
            Ok(id) => self.unit.functions[id.0].access = Access::Entry,
            Err(reported) => self.fail(reported),
        }
    }

    /// How a call borrows what is called. `None` if it takes it.
    pub fn calling(&mut self, ty: &Ty, context: Context) -> Option<Mutability> {
        match ty.head {
            Head::Closure(body, index) => {
                let body = self.world.checked(body).ok()?;
                let changes = body.closures[index].captures.iter().any(|capture| capture.is_changed);
                (!body.closures[index].is_once).then_some(if changes {
                    Mutability::Mutable
                } else {
                    Mutability::Shared
                })
            }
            Head::FnItem(_) | Head::Constructor(..) | Head::FnPtr => Some(Mutability::Shared),
            _ => {
                let mut solver = self.solver(context);
                let mut has = |path: &'static str| {
                    let of = crate::types::TraitRef {
                        def: self.world.lang(path),
                        args: vec![ty.clone(), solver.table.any()],
                    };
                    solver.evaluate(&Predicate::Implements(of)) > crate::solve::Answer::No
                };
                [("ops::Fn", Mutability::Shared), ("ops::FnMut", Mutability::Mutable)]
                    .into_iter()
                    .find(|(path, _)| has(path))
                    .map(|(_, access)| access)
            }
        }
    }
}

/// Whether an item of another unit may have no C, or C that leaves its caller's data in another state than Rust would.
fn may_lack_c(world: &World, def: &Def) -> bool {
    let is_outside = |part: &Ty| {
        matches!(part.head, Head::Outside(_) | Head::Pointer(_))
            || part
                .adt()
                .map(|id| world.def(id))
                .is_some_and(|own| world.is_opaque(&own) || world.home(own.home).is_outside())
    };
    let is_foreign = |ty: &Ty| ty.any(&mut |part| matches!(part.head, Head::Dyn(..)) || is_outside(part));
    if def.function().is_none() {
        return (0..def.variants().len()).any(|variant| world.fields(def.id, variant).iter().any(is_foreign));
    }
    let names = |test: &dyn Fn(Name) -> bool| {
        world.tokens.with(def.item.bare, |tokens| tokens.iter().any(|token| token.is_word() && test(token.text)))
    };
    // Most bodies need not be checked to tell.
    let may_lead_out = |name: Name| {
        ["std", "core", "alloc", "crate", "super"].contains(&name)
            || matches!(world.in_scope(def.inner, name, Namespace::Type), Some(Res::Outside(..)))
    };
    let imports_from_outside = || {
        let mut uses = world.ancestors(def.inner).flat_map(|scope| scope.uses());
        uses.any(|leaf| matches!(world.imported(&leaf, Namespace::Type), Some(Res::Outside(..))))
    };
    let is_of_outside = |id: DefId| world.def(id).parent.is_some_and(|of| world.home(world.def(of).home).is_outside());
    let leads_out = |expr: &Expr| match (&expr.kind, expr.ty.head) {
        (ExprKind::Const(id, ..), _) if is_of_outside(*id) => true,
        (_, Head::FnItem(id)) if is_of_outside(id) => true,
        _ => expr.ty.any(&mut |part| is_outside(part)),
    };
    let holds_one = |body: Rc<Body>| body.exprs.iter().any(|expr| !expr.in_clause && leads_out(expr));
    def.item.is("plain")
        || world.signature(def.id).params.iter().any(is_foreign)
        || names(&super::leeway::sifts)
        || def.function().is_some_and(|own| own.body.is_some())
            && (names(&may_lead_out) || imports_from_outside())
            && world.checked(BodyId::Code(def.id)).is_ok_and(holds_one)
}
