//! Traits: which `impl` applies, what associated types are, and the goals that wait for more types to be known.

use super::operators::Operation;
use super::types::{Head, Type};
use super::written::{Env, Omitted, arguments};
use super::{Checked, Checker, REPORTED, fail};
use crate::items::{Def, Generics, ImplId, Owner, Subject, TraitId, member};
use crate::syntax::name;
use std::rc::Rc;
use stipula_ir::Pos;

/// A trait with its arguments, of which `Self` is the first.
#[derive(Clone)]
pub struct TraitRef {
    pub id: TraitId,
    pub args: Vec<Type>,
}

/// Goals serve inference. Whether a bound is met is for rustc to say.
pub enum Goal {
    Holds(TraitRef),
    /// The associated type of this name is the given type.
    Projects(TraitRef, String, Type),
    Operator(Operation),
}

impl<'a> Checker<'a> {
    /// Runs `attempt`, and undoes what it inferred unless `keep` is set and it succeeds.
    pub fn tentatively<T>(&mut self, keep: bool, attempt: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let (snapshot, goal_count) = (self.table.snapshot(), self.body.goals.len());
        let result = attempt(self);
        let keep = keep && result.is_some();
        self.table.close(snapshot, keep);
        if !keep {
            self.body.goals.truncate(goal_count);
        }
        result
    }

    pub fn fresh_args(&mut self, count: usize) -> Vec<Type> {
        (0..count).map(|_| self.table.any()).collect()
    }

    pub fn core_ref(&self, name: &str, args: impl Into<Vec<Type>>) -> TraitRef {
        TraitRef { id: self.items.core_trait(name), args: args.into() }
    }

    /// The trait for `subject`, with its other arguments left to inference.
    pub fn open_ref(&mut self, id: TraitId, subject: Type) -> TraitRef {
        let mut args = vec![subject];
        args.extend(self.fresh_args(self.items.param_count(Owner::Trait(id)) - 1));
        TraitRef { id, args }
    }

    pub fn trait_ref(
        &mut self,
        env: &Env<'a>,
        id: TraitId,
        subject: Type,
        segment: &syn::PathSegment,
        omitted: Omitted,
    ) -> Checked<TraitRef> {
        let decl = &self.items.traits[id.0];
        let home = self.env(decl.scope).with(&decl.generics, &[subject]);
        Ok(TraitRef { id, args: self.generic_args(env, home, &arguments(segment), omitted, &segment.ident)? })
    }

    /// The trait that a bound asks of `subject`, unless it is from outside the unit.
    fn bound_ref(&mut self, env: &Env<'a>, subject: Type, path: &syn::Path) -> Option<TraitRef> {
        let id = self.items.resolve_trait(env.scope, path)?;
        self.trait_ref(env, id, subject, path.segments.last()?, Omitted::Defaulted).ok()
    }

    fn bounds(&mut self, env: &Env<'a>, generics: &'a Generics<'a>) -> Vec<(TraitRef, &'a syn::Path)> {
        let resolve = |(subject, path): &(Subject, &'a syn::Path)| {
            let subject = match subject {
                Subject::Param(name) => env.named(name)?.clone(),
                Subject::Type(ty) => self.written(env, ty).ok()?,
            };
            Some((self.bound_ref(env, subject, path)?, *path))
        };
        generics.bounds.iter().filter_map(resolve).collect()
    }

    /// Lets the bounds of a generic item take part in inferring its arguments.
    pub fn assume_bounds(&mut self, env: &Env<'a>, pos: Pos) {
        for generics in &env.generics {
            for (bound, path) in self.bounds(env, generics) {
                let Some(syn::PathArguments::AngleBracketed(list)) = path.segments.last().map(|last| &last.arguments)
                else {
                    self.body.goals.push((Goal::Holds(bound), pos));
                    continue;
                };
                for arg in &list.args {
                    if let syn::GenericArgument::AssocType(given) = arg
                        && let Ok(ty) = self.written(env, &given.ty)
                    {
                        self.body.goals.push((Goal::Projects(bound.clone(), name(&given.ident), ty), pos));
                    }
                }
                self.body.goals.push((Goal::Holds(bound), pos));
            }
        }
    }

    /// Whether the bounds on the unit's own traits, and on `Clone` and `Default`, can be met.
    pub fn meets_bounds(&mut self, env: &Env<'a>) -> bool {
        let bounds: Vec<_> = env.generics.iter().flat_map(|generics| self.bounds(env, generics)).collect();
        bounds.iter().all(|(bound, _)| {
            let decidable = matches!(self.items.core_name(bound.id), None | Some("Clone" | "Default"));
            !decidable || self.deeper(Pos::default(), |this| Ok(this.may_hold(bound))).unwrap_or(false)
        })
    }

    /// The traits that `paths` name, with their supertraits.
    fn with_supertraits(
        &self,
        scope: crate::items::ScopeId,
        paths: impl Iterator<Item = &'a syn::Path>,
    ) -> Rc<[TraitId]> {
        let mut found: Vec<TraitId> = paths.filter_map(|path| self.items.resolve_trait(scope, path)).collect();
        let mut next = 0;
        while let Some(decl) = found.get(next).map(|id| &self.items.traits[id.0]) {
            let supertraits =
                decl.generics.bounds_on("Self").filter_map(|path| self.items.resolve_trait(decl.scope, path));
            found.extend(supertraits.filter(|id| !found.contains(id)).collect::<Vec<_>>());
            next += 1;
        }
        found.into()
    }

    /// The surroundings as a generic body sees them, which knows its type parameters by their bounds.
    pub fn veiled(&mut self, mut env: Env<'a>) -> Env<'a> {
        let params = env.generics.iter().flat_map(|generics| &generics.params);
        for (param, arg) in params.zip(&mut env.args).filter(|(param, _)| param.constant.is_none()) {
            let paths = env.generics.iter().flat_map(|generics| generics.bounds_on(&param.name));
            let mut bounds = self.with_supertraits(env.scope, paths).to_vec();
            if let (Some(Owner::Trait(id)), "Self") = (env.owner, param.name.as_str()) {
                bounds.insert(0, id);
            }
            *arg = Type::Param(Rc::new(arg.clone()), bounds.into());
        }
        if let Some(Owner::Impl(id)) = env.owner
            && let Ok(mut header) = self.impl_header(id, &env.args[..self.items.param_count(Owner::Impl(id))])
        {
            env.extra = vec![("Self", header.swap_remove(0))];
        }
        env
    }

    /// The type that an `impl` block is for, then the arguments of its trait.
    pub fn impl_header(&mut self, id: ImplId, args: &[Type]) -> Checked<Vec<Type>> {
        if let Some(header) = self.memo.headers.get(&id) {
            return Ok(header.clone());
        }
        let decl = &self.items.impls[id.0];
        let mut env = self.env(decl.scope).with(&decl.generics, args);
        let self_ty =
            self.deeper(env.pos(&decl.node.impl_token.span), |this| this.written(&env, &decl.node.self_ty))?;
        env.extra.push(("Self", self_ty.clone()));
        let header = match (decl.of_trait, decl.node.trait_.as_ref().and_then(|(path, _)| path.segments.last())) {
            (Some(of), Some(segment)) => self.trait_ref(&env, of, self_ty, segment, Omitted::Defaulted)?.args,
            _ => vec![self_ty],
        };
        if args.is_empty()
            && let Some(ground) = header.iter().map(|ty| self.table.ground(ty)).collect()
        {
            self.memo.headers.insert(id, ground);
        }
        Ok(header)
    }

    /// Makes an `impl` block's header start with `wanted`, and returns the block's arguments.
    pub fn match_impl(&mut self, id: ImplId, wanted: &[Type]) -> Option<Vec<Type>> {
        self.tentatively(true, |this| {
            let decl = &this.items.impls[id.0];
            let args = this.fresh_args(decl.generics.params.len());
            let header = this.impl_header(id, &args).ok()?;
            let fits = header.iter().zip(wanted).all(|(own, wanted)| this.table.unify(own, wanted));
            (fits && this.meets_bounds(&this.env(decl.scope).with(&decl.generics, &args))).then_some(args)
        })
    }

    /// Whether `match_impl` would succeed. A unit may have thousands of blocks, so most are ruled out by a glance.
    pub fn impl_applies(&mut self, id: ImplId, wanted: &[Type]) -> bool {
        if let Some(Type::Of(head, _)) = self.memo.headers.get(&id).and_then(|header| header.first())
            && self.table.head(&wanted[0]).is_some_and(|wanted| wanted != *head)
        {
            return false;
        }
        self.tentatively(false, |this| this.match_impl(id, wanted)).is_some()
    }

    pub fn matching_impls(&mut self, of: &TraitRef) -> Vec<ImplId> {
        let impls = self.items.traits[of.id.0].impls.iter().copied();
        impls.filter(|id| self.impl_applies(*id, &of.args)).collect()
    }

    pub fn may_hold(&mut self, of: &TraitRef) -> bool {
        self.table.is_unknown(&of.args[0]) || self.may_be_builtin(of) || !self.matching_impls(of).is_empty()
    }

    /// For a member of a trait: the member that an `impl` has in its place, with the generic arguments for that.
    /// `None` if the member belongs to no trait, or the trait's own or the built-in one applies.
    pub fn dispatch(&mut self, owner: Owner, name: &str, args: &[Type], pos: Pos) -> Checked<Option<(Def, Vec<Type>)>> {
        let Owner::Trait(id) = owner else { return Ok(None) };
        let args = self.ground_all(args, pos)?;
        let (trait_args, own_args) = args.split_at(self.items.param_count(owner));
        let of = TraitRef { id, args: trait_args.to_vec() };
        let Some(&chosen) = self.matching_impls(&of).first() else {
            return if self.items.core_name(id).is_some() { Ok(None) } else { self.not_implemented(&of, pos) };
        };
        let Some(def) = member(&self.items.impls[chosen.0].members, name) else { return Ok(None) };
        let mut args = self.apply_impl(chosen, &of, pos)?.args;
        self.solve();
        args.extend_from_slice(own_args);
        Ok(Some((def.clone(), self.ground_all(&args, pos)?)))
    }

    fn apply_impl(&mut self, id: ImplId, of: &TraitRef, pos: Pos) -> Checked<Env<'a>> {
        let args = self.match_impl(id, &of.args).ok_or(REPORTED)?;
        let env = self.member_env(self.items.impls[id.0].scope, Owner::Impl(id), &args)?;
        self.assume_bounds(&env, pos);
        Ok(env)
    }

    pub fn not_implemented<T>(&mut self, of: &TraitRef, pos: Pos) -> Checked<T> {
        let (subject, name) = (self.show(&of.args[0]), &self.items.traits[of.id.0].name);
        let args: Vec<String> = of.args[1..].iter().map(|arg| self.show(arg)).collect();
        let whole = if args.is_empty() { name.clone() } else { format!("{name}<{}>", args.join(", ")) };
        let help = match name.as_str() {
            "From" if self.table.is_scalar(&of.args[0]) => "convert with `as`, or with `try_from`".to_owned(),
            "Clone" | "Default" | "PartialEq" => format!("add `#[derive({name})]` to the type"),
            _ => format!("write `impl {whole} for {subject}` in the unit"),
        };
        fail("missing-impl", pos, format!("`{subject}` does not implement `{whole}` in this unit"), help)
    }

    /// `base::ident`. `subject` is the name that `base` was written as, if it was one.
    pub fn associated_type(
        &mut self,
        env: &Env<'a>,
        base: Type,
        subject: Option<&str>,
        ident: &syn::Ident,
    ) -> Checked<Type> {
        let (wanted, pos) = (name(ident), env.pos(ident));
        let items = self.items;
        let declares = |id: &TraitId| member(&items.traits[id.0].types, &wanted).is_some();
        match (subject, env.owner) {
            (Some("Self"), Some(Owner::Impl(id))) if let Some(ty) = member(&items.impls[id.0].types, &wanted) => {
                return self.deeper(pos, |this| this.written(env, ty));
            }
            (Some("Self"), Some(owner @ Owner::Trait(id))) if declares(&id) => {
                return self.project(
                    TraitRef { id, args: env.args[..items.param_count(owner)].to_vec() },
                    &wanted,
                    pos,
                );
            }
            _ => {}
        }
        let paths = || env.generics.iter().flat_map(|generics| generics.bounds_on(subject.unwrap_or_default()));
        let direct = paths().find(|path| items.resolve_trait(env.scope, path).is_some_and(|id| declares(&id)));
        let mut candidates: Vec<TraitRef> =
            direct.and_then(|path| self.bound_ref(env, base.clone(), path)).into_iter().collect();
        let own_traits = (0..items.traits.len()).map(TraitId).filter(|id| items.core_name(*id).is_none());
        for id in self.with_supertraits(env.scope, paths()).iter().copied().chain(own_traits).filter(declares) {
            candidates.push(self.open_ref(id, base.clone()));
        }
        match candidates.into_iter().find(|of| self.may_hold(of)) {
            Some(of) => self.project(of, &wanted, pos),
            None => {
                let message = format!("`{}` has no associated type `{wanted}` in this unit", self.show(&base));
                fail("unknown-name", pos, message, "declare the trait and its `impl` in the unit")
            }
        }
    }

    pub fn project(&mut self, of: TraitRef, name: &str, pos: Pos) -> Checked<Type> {
        let decl = &self.items.traits[of.id.0];
        let is_opaque = matches!(self.table.shallow(&of.args[0]), Type::Param(..));
        let ty = self.table.any();
        let goal = Goal::Projects(of, name.to_owned(), ty.clone());
        if !self.deeper(pos, |this| this.advance(&goal, pos))? {
            self.body.goals.push((goal, pos));
        }
        match (self.table.ground(&ty), member(&decl.types, name)) {
            (Some(actual), Some(declared)) if is_opaque && !declared.bounds.is_empty() => {
                let paths = declared.bounds.iter().filter_map(|bound| match bound {
                    syn::TypeParamBound::Trait(bound) => Some(&bound.path),
                    _ => None,
                });
                Ok(Type::Param(Rc::new(actual), self.with_supertraits(decl.scope, paths)))
            }
            _ => Ok(ty),
        }
    }

    /// Works on the goals until none can advance.
    pub fn solve(&mut self) {
        for _ in 0..super::MAX_DEPTH {
            let mut advanced = false;
            for (goal, pos) in std::mem::take(&mut self.body.goals) {
                let result = self.advance(&goal, pos);
                if self.recover(result) == Some(false) {
                    self.body.goals.push((goal, pos));
                } else {
                    advanced = true;
                }
            }
            if !advanced {
                break;
            }
        }
    }

    /// Settles what is left when nothing more can be learnt.
    pub fn force_goals(&mut self) {
        for (goal, pos) in std::mem::take(&mut self.body.goals) {
            if let Goal::Operator(operation) = &goal {
                self.table.unify(&operation.left, &operation.right);
            }
            let result = self.advance(&goal, pos);
            self.recover(result);
        }
    }

    /// Whether the goal is settled.
    pub fn advance(&mut self, goal: &Goal, pos: Pos) -> Checked<bool> {
        let (of, projection) = match goal {
            Goal::Operator(operation) => return self.advance_operation(operation, pos),
            Goal::Holds(of) => (of, None),
            Goal::Projects(of, name, ty) => (of, Some((name, ty))),
        };
        self.apply_bound(of);
        let of = &self.as_conversion_from(of);
        if self.table.is_unknown(&of.args[0]) {
            return Ok(false);
        }
        let found = match (self.matching_impls(of).as_slice(), self.may_be_builtin(of)) {
            ([], true) => self.advance_builtin(of),
            ([], false) if projection.is_some() => return self.not_implemented(of, pos),
            ([], false) => return Ok(true),
            ([only], false) => {
                let env = self.apply_impl(*only, of, pos)?;
                let ty = projection.and_then(|(name, _)| member(&self.items.impls[only.0].types, name));
                Some(ty.map_or(Ok(Type::unit()), |ty| self.deeper(pos, |this| this.written(&env, ty)))?)
            }
            _ => None,
        };
        match (found, projection) {
            (Some(found), Some((_, wanted))) => self.demand(&found, wanted, pos).map(|()| true),
            (found, _) => Ok(found.is_some()),
        }
    }

    pub fn own_bounds(&mut self) -> Vec<TraitRef> {
        let env = self.body.env.clone();
        env.generics.iter().flat_map(|generics| self.bounds(&env, generics)).map(|(bound, _)| bound).collect()
    }

    /// Where a type parameter has the trait by one bound, as in `T: From<u8>`, that settles the trait's arguments.
    fn apply_bound(&mut self, of: &TraitRef) {
        let Type::Param(param, _) = self.table.shallow(&of.args[0]) else { return };
        let is_on_param = |bound: &&TraitRef| matches!(&bound.args[0], Type::Param(own, _) if Rc::ptr_eq(own, &param));
        let mut bounds = self.body.bounds.iter().filter(|bound| bound.id == of.id).filter(is_on_param);
        if let (Some(only), None) = (bounds.next(), bounds.next()) {
            for (own, wanted) in only.args.iter().zip(&of.args) {
                self.table.unify(own, wanted);
            }
        }
    }

    /// `Into` and `TryInto` as the `From` or `TryFrom` behind them, unless the unit implements them itself.
    pub fn as_conversion_from(&mut self, of: &TraitRef) -> TraitRef {
        match self.items.core_name(of.id) {
            Some(name @ ("Into" | "TryInto")) if self.matching_impls(of).is_empty() => {
                self.core_ref(&name.replace("Into", "From"), [of.args[1].clone(), of.args[0].clone()])
            }
            _ => of.clone(),
        }
    }

    /// Whether the type is a struct or enum that derives the trait.
    pub fn derives(&mut self, ty: &Type, name: &str) -> bool {
        matches!(self.table.head(ty), Some(Head::Adt(id)) if self.items.adts[id.0].derives(name))
    }
}
