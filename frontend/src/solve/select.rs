//! Which `impl`, bound or built-in rule makes a type implement a trait.

use super::{Answer, Solver, VarKind};
use crate::names::{DefId, OWN};
use crate::types::{Head, Predicate, TraitRef, Ty, Written, subst_all};

pub enum Selection {
    /// What it needs in turn has been required.
    Found(Source),
    Ambiguous,
    None,
}

#[derive(Clone, Debug)]
pub enum Source {
    /// With the arguments of its own parameters.
    Impl(DefId, Vec<Ty>),
    /// A bound says so, and the code is the caller's.
    Bound,
    /// The language says so, or a `derive`.
    Builtin,
    Assumed,
}

enum Candidate {
    Impl(DefId),
    Bound(TraitRef),
    Builtin(Vec<Predicate>),
}

impl Solver<'_> {
    pub fn select(&mut self, goal: &TraitRef) -> Selection {
        let goal = TraitRef { def: goal.def, args: goal.args.iter().map(|arg| self.table.resolve(arg)).collect() };
        let (def, own) = (self.world.def(goal.def), &goal.args[0]);
        if goal.args.iter().any(|arg| arg.failure().is_some()) {
            return Selection::Found(Source::Assumed);
        } else if self.table.is_unknown(own) {
            return Selection::Ambiguous;
        } else if let Some(selection) = self.select_by_rule(&def, &goal) {
            return selection;
        }
        let mut candidates = self.bounds_on(&goal);
        if candidates.is_empty() {
            candidates.extend(self.builtin(&def, &goal).map(Candidate::Builtin));
            goal.args.iter().for_each(|arg| self.read_impls(arg, goal.args.len() > 1));
            let is_seen =
                |id: &DefId| self.in_sight.as_ref().is_none_or(|homes| homes.contains(&self.world.def(*id).home));
            let impls: Vec<DefId> = self.world.impls_of(goal.def).into_iter().filter(is_seen).collect();
            candidates.extend(
                impls.into_iter().filter(|id| self.may_match(*id, &goal)).map(Candidate::Impl).collect::<Vec<_>>(),
            );
        }
        // What may be implemented out of sight is so where nothing in sight applies.
        // Only a reference to a slice reads or writes.
        let is_settled = || goal.args[0].head == Head::Slice && self.world.public_path(def.scope) == ["io"];
        let is_assumed =
            def.is_marked("assumed") && !is_settled() || def.is_marked("auto") || self.is_out_of_sight(&goal);
        if candidates.len() > 1 || is_assumed {
            candidates = self.winnow(candidates, &goal);
        }
        match candidates.as_slice() {
            [] if is_assumed => Selection::Found(Source::Assumed),
            [] => Selection::None,
            [only] => self.note_doubts(only, &goal).confirm(only, &goal).map_or(Selection::None, Selection::Found),
            _ => Selection::Ambiguous,
        }
    }

    /// Whether an `impl` for the goal could stand where we do not look.
    fn is_out_of_sight(&self, goal: &TraitRef) -> bool {
        let is_outside = |id: DefId| self.world.home(self.world.def(id).home).is_outside();
        let own = goal.args[0].peeled();
        let is_foreign = matches!(own.head, Head::Outside(_))
            || own.adt().is_some_and(|id| is_outside(id) || self.world.def(id).is_marked("opaque_type"));
        is_foreign || is_outside(goal.def) && !matches!(goal.args[0].head, Head::Param(..))
    }

    /// Code outside the unit may add an `impl` of its traits, or for its types. rustc would then infer less.
    fn note_doubts(&mut self, candidate: &Candidate, goal: &TraitRef) -> &mut Self {
        let is_own = |id: DefId| !self.world.def(id).is_library();
        let names_own = |ty: &Ty| ty.any(&mut |part| part.adt().is_some_and(is_own));
        if let Candidate::Impl(id) = candidate
            && is_own(*id)
            && (is_own(goal.def) || goal.args.iter().any(names_own))
        {
            let args: Vec<Ty> = goal.args.iter().map(|arg| self.fallen_back(arg)).collect();
            self.fallbacks.extend((args != goal.args).then_some((TraitRef { def: goal.def, args }, self.span)));
        }
        self
    }

    fn fallen_back(&self, ty: &Ty) -> Ty {
        match self.table.kind(ty) {
            Some(VarKind::Int) => Ty::int(stipula_ir::IntTy::I32),
            Some(VarKind::Float) => Ty::plain(Head::Float(stipula_ir::FloatTy::F64)),
            _ if ty.has_vars() => ty.map_args(&mut |arg| self.fallen_back(arg)),
            _ => ty.clone(),
        }
    }

    /// If a bound of a written `impl` does not hold after all, another `impl` may stand outside the unit. This notes those
    /// that we only assume, for rustc to confirm, and says whether we could read them all.
    pub fn can_be_confirmed(&mut self, block: DefId, args: &[Ty]) -> bool {
        let (world, def) = (self.world, self.world.def(block));
        if def.is_library() || args.is_empty() || world.home(OWN).unit().is_none() {
            return true;
        }
        for predicate in world.predicates(block).iter().filter(|own| matches!(own, Predicate::Implements(_))) {
            let predicate = predicate.map(&mut |ty| self.normalize_now(&ty.subst(args)));
            if let (Answer::Assumed, Predicate::Implements(of)) = (self.evaluate(&predicate), predicate) {
                world.assumed_bounds.borrow_mut().insert(of);
            }
        }
        !Written::of(world, &def).has_unknown_bounds()
    }

    /// Whether a type is `Copy`. If that rests on a bound of a written `impl` that we only assume, rustc is to confirm it.
    pub fn is_confirmed_copy(&mut self, ty: &Ty) -> bool {
        let (world, of) = (self.world, TraitRef { def: self.world.lang("marker::Copy"), args: vec![ty.clone()] });
        let answer = self.evaluate(&Predicate::Implements(of.clone()));
        let is_unseen = |part: &Ty| {
            matches!(part.head, Head::Outside(_) | Head::Param(..) | Head::Projection(_) | Head::Var(_))
                || part
                    .adt()
                    .map(|id| world.def(id))
                    .is_some_and(|def| world.is_opaque(&def) || world.home(def.home).is_outside())
        };
        if answer == Answer::Assumed
            && ty.any(&mut |part| world.is_users_type(part))
            && !ty.any(&mut |part| is_unseen(part))
        {
            world.assumed_bounds.borrow_mut().insert(of);
        }
        answer >= Answer::Assumed
    }

    /// Keeps the candidates whose own needs may be met. Of several for one and the same goal, the surest will do. But
    /// Rust lets no two written `impl`s overlap, so if two are equally sure they differ in something that we do not see.
    fn winnow(&mut self, candidates: Vec<Candidate>, goal: &TraitRef) -> Vec<Candidate> {
        let mut judged: Vec<(Answer, Candidate)> = Vec::new();
        for candidate in candidates {
            let answer =
                self.probe(|this| this.confirm(&candidate, goal).map_or(Answer::No, |_| this.evaluate_pending()));
            judged.extend((answer > Answer::No).then_some((answer, candidate)));
        }
        if !goal.args.iter().any(Ty::has_vars) {
            judged.sort_by_key(|(answer, _)| std::cmp::Reverse(*answer));
            let is_written = |own: &Candidate| matches!(own, Candidate::Impl(id) if !self.world.def(*id).is_library());
            let is_tied = matches!(&judged[..], [first, second, ..] if first.0 == second.0 && is_written(&first.1) && is_written(&second.1));
            judged.truncate(1 + usize::from(is_tied));
        }
        judged.into_iter().map(|(_, candidate)| candidate).collect()
    }

    /// What the environment, or the declaration of the goal's type, says.
    fn bounds_on(&mut self, goal: &TraitRef) -> Vec<Candidate> {
        let environment = self.environment.clone();
        let declared = if goal.args[0].has_aliases() || matches!(goal.args[0].head, Head::Dyn(..)) {
            self.world.declared_bounds(&goal.args[0])
        } else {
            Vec::new()
        };
        for predicates in [&environment[..], &declared] {
            let mut found: Vec<TraitRef> = Vec::new();
            for predicate in predicates {
                let Predicate::Implements(of) = predicate else { continue };
                // A bound on types that are all known says nothing that an `impl` does not.
                let counts = of.def == goal.def && (of.args.iter().any(Ty::has_params) || !declared.is_empty());
                if counts
                    && !found.contains(of)
                    && self.probe(|this| this.confirm(&Candidate::Bound(of.clone()), goal)).is_some()
                {
                    found.push(of.clone());
                }
            }
            if !found.is_empty() {
                return found.into_iter().map(Candidate::Bound).collect();
            }
        }
        Vec::new()
    }

    /// Reads the module of the library that has the `impl`s for a built-in type.
    fn read_impls(&self, ty: &Ty, is_of_several: bool) {
        match ty.peeled().head {
            // With only some of them in sight, one might seem the only one.
            Head::Var(_) if ty.pointee().is_some() && self.table.is_unknown(ty.peeled()) => {
                ["slice", "array"].into_iter().for_each(|module| self.world.read_library(module))
            }
            Head::Slice if is_of_several => {
                ["slice", "array"].into_iter().for_each(|module| self.world.read_library(module))
            }
            Head::Slice => self.world.read_library("slice"),
            Head::Array => self.world.read_library("array"),
            Head::Str => self.world.read_library("str"),
            _ => {}
        }
    }

    fn may_match(&mut self, id: DefId, goal: &TraitRef) -> bool {
        let is_another = |own: Head| own != goal.args[0].head;
        if self.world.written_head(id).is_some_and(is_another) {
            return false;
        }
        let Some(header) = self.world.header(id) else { return false };
        let is_negative = self.world.def(id).implementation().is_some_and(|block| block.is_negative);
        !is_negative && header.args.iter().zip(&goal.args).all(|(written, wanted)| self.may_unify(written, wanted))
    }

    /// A quick test that rules out most `impl`s. The parameters in `written` stand for anything.
    pub fn may_unify(&self, written: &Ty, wanted: &Ty) -> bool {
        match (written.head, wanted.head) {
            (Head::Error(_), _) => false,
            (Head::Param(..) | Head::Projection(_), _) => true,
            (_, Head::Var(_)) => match self.table.kind(wanted) {
                // An `impl` for `int` is for what a clause has made exact, and never for a literal.
                Some(VarKind::Int) => matches!(written.head, Head::Int(_)),
                Some(VarKind::Float) => matches!(written.head, Head::Float(_)),
                _ => true,
            },
            (own, other) => {
                let same_shape = own == other && written.args.len() == wanted.args.len();
                same_shape
                    && written.args.iter().zip(&wanted.args).all(|(written, wanted)| self.may_unify(written, wanted))
            }
        }
    }

    pub fn fresh_args(&mut self, id: DefId) -> Vec<Ty> {
        self.world.params(id).iter().map(|_| self.table.any()).collect()
    }

    pub fn normalize_all(&mut self, types: &[Ty]) -> Vec<Ty> {
        types.iter().map(|ty| self.normalize(ty)).collect()
    }

    /// Unifies a candidate with the goal, and requires what it needs.
    fn confirm(&mut self, candidate: &Candidate, goal: &TraitRef) -> Option<Source> {
        match candidate {
            Candidate::Impl(id) => {
                let args = self.fresh_args(*id);
                let header = self.normalize_all(&subst_all(&self.world.header(*id)?.args, &args));
                self.table.unify_all(&header, &goal.args).then_some(())?;
                let predicates = self.world.predicates(*id);
                self.require_all(&predicates, &args);
                self.require_sizes(&predicates, &args);
                Some(Source::Impl(*id, args))
            }
            Candidate::Bound(of) => {
                let is_rigid = matches!(of.args[0].head, Head::Projection(_) | Head::Opaque(..));
                let own =
                    if is_rigid { of.args[0].map_args(&mut |arg| self.normalize(arg)) } else { of.args[0].clone() };
                let args = [vec![own], self.normalize_all(&of.args[1..])].concat();
                self.table.unify_all(&args, &goal.args).then_some(Source::Bound)
            }
            Candidate::Builtin(needs) => {
                for need in needs {
                    match need {
                        Predicate::Equals(left, right) if !matches!(left.head, Head::Projection(_)) => {
                            self.table.unify(left, right).then_some(())?
                        }
                        _ => self.require(need.clone()),
                    }
                }
                Some(Source::Builtin)
            }
        }
    }

    /// That a type has a size matters only to rule an `impl` out. Elsewhere rustc sees to it.
    pub fn require_sizes(&mut self, predicates: &[Predicate], args: &[Ty]) {
        for predicate in predicates {
            if let Predicate::Sized(ty) = predicate
                && matches!(
                    self.table.shallow(&ty.subst(args)).head,
                    Head::Str | Head::Slice | Head::Dyn(..) | Head::Param(..)
                )
                && !self.reveals_params(ty, args)
            {
                self.require(Predicate::Sized(ty.subst(args)));
            }
        }
    }

    /// An instance is for arguments that were checked where they were chosen.
    fn reveals_params(&self, ty: &Ty, args: &[Ty]) -> bool {
        self.reveals && ty.subst(args).has_params() && !self.table.shallow(&ty.subst(args)).is_unsized()
    }
}
