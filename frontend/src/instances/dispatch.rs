//! What a trait's member, or an associated type, is for the types of an instance.

use super::{Context, Program};
use crate::log::Checked;
use crate::names::DefId;
use crate::solve::{Selection, Solver, Source};
use crate::types::{Head, TraitRef, Ty};

/// Where the code of a function or a constant is. Each comes with all its generic arguments.
pub enum Target {
    Item(DefId, Vec<Ty>),
    /// A member of a trait that the language or a `derive` implements.
    Builtin(DefId, Vec<Ty>),
    Dynamic(DefId, Vec<Ty>),
    Unknown(DefId, Vec<Ty>),
}

impl<'w> Program<'w> {
    pub fn solver(&self, context: Context) -> Solver<'w> {
        let environment = context.owner.map(|owner| self.world.environment(owner)).unwrap_or_default();
        let mut solver = Solver::new(self.world, environment, true);
        solver.span = context.site;
        solver
    }

    /// A type of generic code, as it is in an instance.
    pub fn instantiated(&mut self, ty: &Ty, args: &[Ty], context: Context) -> Ty {
        let ty = ty.subst(args);
        if !ty.has_aliases() {
            return ty;
        }
        let key = (ty.clone(), context.owner.filter(|_| ty.has_params()));
        if !self.types.normal.contains_key(&key) {
            let ty = key.1.map_or(ty.clone(), |owner| self.with_own_results(&ty, owner));
            let normal = self.solver(context).normalize_now(&ty);
            self.types.normal.insert(key.clone(), normal);
        }
        self.types.normal[&key].clone()
    }

    /// A method that a trait provides runs only where no `impl` replaces it, so its `impl Trait` is what its body gives.
    fn with_own_results(&self, ty: &Ty, owner: DefId) -> Ty {
        let def = self.world.def(owner);
        let is_read = def.function().is_some_and(|own| own.body.is_some()) && !def.item.is("plain");
        match ty.head {
            _ if !is_read || !ty.has_aliases() => ty.clone(),
            Head::Opaque(id, _) if id == owner && ty.args == self.world.identity(id) => {
                self.world.default_hidden_type(ty.head).unwrap_or_else(|| ty.clone())
            }
            _ => ty.map_args(&mut |arg| self.with_own_results(arg, owner)),
        }
    }

    pub fn all_instantiated(&mut self, types: &[Ty], args: &[Ty], context: Context) -> Vec<Ty> {
        types.iter().map(|ty| self.instantiated(ty, args, context)).collect()
    }

    /// The types of the fields of a tuple, a variant, a closure or a pointer to a `dyn`.
    pub fn field_types(&mut self, ty: &Ty, variant: usize, context: Context) -> Vec<Ty> {
        match ty.head {
            _ if let Some(object) = self.object_behind(ty) => self.pointer_variant(ty, &object, variant),
            Head::Tuple => ty.args.clone(),
            Head::Adt(id) if !self.world.def(id).variants().is_empty() => {
                self.all_instantiated(&self.world.fields(id, variant), &ty.args, context)
            }
            Head::Closure(body, index) => {
                let captured = self.world.captured_types(body, index, &ty.args).unwrap_or_default();
                self.all_instantiated(&captured, &[], context)
            }
            _ => Vec::new(),
        }
    }

    pub fn resolve(&mut self, id: DefId, args: Vec<Ty>, context: Context) -> Checked<Target> {
        let (world, def) = (self.world, self.world.def(id));
        let Some(of) = def.parent.filter(|parent| world.def(*parent).is_trait()) else {
            return Ok(Target::Item(id, args));
        };
        args.iter().find_map(Ty::failure).map_or(Ok(()), Err)?;
        let (of_trait, own) = args.split_at(world.first_own(&def));
        let (goal, mut solver) = (TraitRef { def: of, args: of_trait.to_vec() }, self.solver(context));
        // Nobody outside the library can write these.
        let is_final = def.is_library() && (def.name().starts_with("__") || def.is_marked("final"));
        Ok(match solver.select(&goal) {
            Selection::Found(Source::Impl(block, of_impl)) => {
                solver.solve();
                let of_impl: Vec<Ty> = of_impl.iter().map(|arg| solver.table.resolve(arg)).collect();
                match world.member(block, def.name(), false) {
                    _ if !is_final && !solver.can_be_confirmed(block, &of_impl) => Target::Unknown(id, args),
                    _ if self.may_have_a_rival(block, &goal) => Target::Unknown(id, args),
                    Some(member) if world.def(member).is_aside.get() => Target::Unknown(id, args),
                    Some(member) => Target::Item(member, [&of_impl, own].concat()),
                    None if world.home(def.home).is_outside() => Target::Unknown(id, args),
                    None => Target::Item(id, args),
                }
            }
            Selection::Found(Source::Builtin) => Target::Builtin(id, args),
            Selection::Found(_) if is_final => Target::Item(id, args),
            Selection::Found(Source::Bound) if matches!(args[0].head, Head::Dyn(..)) => Target::Dynamic(id, args),
            Selection::Found(_) => Target::Unknown(id, args),
            Selection::Ambiguous => {
                let (ty, name) = (world.show(&args[0]), world.show_trait(&goal));
                let message = format!("Stipula cannot tell which `impl` of `{name}` is the one for `{ty}`");
                return Err(world.fail("ambiguous", context.site, message, "call it in a function marked `#[plain]`"));
            }
            Selection::None => {
                let (ty, name) = (world.show(&args[0]), world.show_trait(&goal));
                let message = format!("`{ty}` does not implement `{name}` in this unit");
                return Err(world.fail("missing-impl", context.site, message, "derive or implement it in the unit"));
            }
        })
    }

    /// Rust lets code outside the unit implement a trait for `fn(&'static u8)`, beside an `impl` for `fn(&u8)`. We do not
    /// read lifetimes, so only Rust can choose.
    fn may_have_a_rival(&mut self, block: DefId, goal: &TraitRef) -> bool {
        let world = self.world;
        let has_a_binder = |ty: &Ty| ty.any(&mut |part| matches!(part.head, Head::FnPtr | Head::Dyn(..)));
        world.home(world.def(block).home).unit().is_some()
            && goal.args.iter().any(|arg| self.may_bind_lifetimes(arg))
            && world.header(block).is_some_and(|header| header.args.iter().any(has_a_binder))
            && self.is_nameable(&world.def(block))
    }

    /// Whether `Clone` or `PartialEq` does no more to a type than the same to each of its scalars.
    pub fn is_structural(&mut self, name: &'static str, ty: &Ty, context: Context) -> bool {
        self.is_structural_given(name, ty, context, &mut Vec::new())
    }

    fn is_structural_given(&mut self, name: &'static str, ty: &Ty, context: Context, seen: &mut Vec<Ty>) -> bool {
        let parts = match ty.head {
            _ if ty.is_scalar() || seen.contains(ty) => return true,
            Head::Str | Head::Never | Head::FnPtr | Head::FnItem(_) | Head::Constructor(..) => return true,
            Head::Ref(_) if name == "Clone" => return true,
            Head::Adt(id) if self.world.is_lang(id, "PhantomData") => return true,
            Head::Ref(_) | Head::Array | Head::Slice => vec![ty.args[0].clone()],
            Head::Tuple | Head::Closure(..) => self.field_types(ty, 0, context),
            Head::Adt(id) if self.world.def(id).is_marked("structural") => ty.args.clone(),
            Head::Adt(id) if self.world.derives(&self.world.def(id), name) => {
                let def = self.world.def(id);
                // rustc's `derive` then writes `*self`. It does not see a later attribute.
                let copy = self.world.derive_list(&def, "Copy");
                let is_known_to_copy = copy.is_some() && copy <= self.world.derive_list(&def, "Clone");
                let is_generic = self.world.params(id).iter().any(|param| !param.is_const);
                if self.world.is_opaque(&def) {
                    return false;
                } else if name == "Clone" && !is_generic && is_known_to_copy {
                    return true;
                }
                (0..def.variants().len()).flat_map(|variant| self.field_types(ty, variant, context)).collect()
            }
            _ => return false,
        };
        seen.push(ty.clone());
        ty.size < crate::types::MAX_TYPE_SIZE
            && parts.iter().all(|part| self.is_structural_given(name, part, context, seen))
    }
}
