//! Finds the function or constant that a name means for a type, in the order in which rustc looks.

use crate::names::{DefId, Names, OWN, ScopeId};
use crate::solve::{Answer, Solver};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::Edition;
use stipula_syntax::Name;

#[derive(Clone)]
enum Candidate {
    /// A member of an inherent `impl`, for this type.
    Inherent(DefId, Ty),
    /// A member of a trait that a bound gives, or that a `dyn` is of.
    Bound(DefId, TraitRef),
    /// A member of a trait in scope.
    Extension(DefId),
}

pub(super) struct Pick {
    pub member: DefId,
    /// The arguments of its `impl` or trait.
    pub args: Vec<Ty>,
    pub is_extension: bool,
}

/// What a member is looked for by.
#[derive(Clone, Copy)]
pub(super) enum Subject<'t> {
    /// The type of its `self`.
    Receiver(&'t Ty),
    /// The type before the `::`.
    Owner(&'t Ty),
}

pub(super) struct Probe {
    name: Name,
    scope: ScopeId,
    edition: Edition,
    inherent: Vec<Candidate>,
    /// Those that are not visible here. They count only if there is no other.
    private: Vec<Candidate>,
    extensions: Option<Vec<Candidate>>,
    /// The types to which Rust gives a member of this name that the library lacks.
    lacking: Vec<Ty>,
}

/// Members of several traits or `impl`s fit.
pub(super) struct Ambiguous;

impl Candidate {
    fn member(&self) -> DefId {
        let (Candidate::Inherent(member, _) | Candidate::Bound(member, _) | Candidate::Extension(member)) = self;
        *member
    }
}

/// How the library's directory knows a type.
pub(crate) fn type_key(solver: &Solver, ty: &Ty) -> Option<String> {
    let kind = match ty.head {
        Head::Adt(id) => return solver.world.type_key(id),
        Head::Var(_) => return None,
        Head::Slice => "slice",
        Head::Str => "str",
        Head::Array => "array",
        Head::Bool => "bool",
        Head::Char => "char",
        _ if solver.table.is_integer(ty) => "integer",
        _ if solver.table.is_float(ty) => "float",
        _ => return None,
    };
    Some(kind.to_owned())
}

impl Probe {
    pub fn new(name: Name, scope: ScopeId, edition: Edition) -> Probe {
        Probe { name, scope, edition, inherent: Vec::new(), private: Vec::new(), extensions: None, lacking: Vec::new() }
    }

    /// Adds what a type has of its own.
    pub fn add_type(&mut self, solver: &mut Solver, ty: &Ty) {
        let world = solver.world;
        let fitting = |solver: &Solver| -> Vec<DefId> {
            let is_for_it = |member: &DefId| {
                let block = world.def(*member).parent.unwrap_or(*member);
                let own = world.written_head(block).unwrap_or_else(|| world.type_of(block).head);
                // The library has one `impl` for all integers, and one for both floats.
                if let Head::Param(..) = own { solver.table.is_scalar(ty) } else { own == ty.head }
            };
            world.inherent(self.name).into_iter().filter(is_for_it).collect()
        };
        if let Some(key) = type_key(solver, ty) {
            world.read_member(&key, self.name);
            self.lacking.extend(Names::lacks_member(&key, self.name).then(|| ty.clone()));
        }
        for member in fitting(solver).into_iter().filter(|_| !matches!(ty.head, Head::Var(_) | Head::Ref(_))) {
            let def = world.def(member);
            let is_visible = world.is_visible(def.visibility, self.scope)
                || def.is_library() && world.scope(self.scope).home == def.home;
            match is_visible {
                true => self.inherent.push(Candidate::Inherent(member, ty.clone())),
                false => self.private.extend((!def.is_library()).then(|| Candidate::Inherent(member, ty.clone()))),
            }
        }
        let bounds = match ty.head {
            Head::Param(..) => solver.environment.to_vec(),
            Head::Dyn(..) => world.declared_bounds(ty),
            _ => return,
        };
        for bound in bounds {
            if let Predicate::Implements(of) = bound
                && of.args[0] == *ty
                && let Some(member) = world.member(of.def, self.name, false)
            {
                self.inherent.push(Candidate::Bound(member, of));
            }
        }
    }

    /// The member that fits a subject, with what that infers.
    pub fn pick(&mut self, solver: &mut Solver, subject: Subject) -> Result<Option<Pick>, Ambiguous> {
        if let Some(pick) = self.among(solver, &self.inherent, subject)? {
            return if self.may_give_way(solver, &pick) { Err(Ambiguous) } else { Ok(Some(pick)) };
        }
        let (Subject::Receiver(ty) | Subject::Owner(ty)) = subject;
        if self.lacking.iter().any(|own| own == ty || ty.pointee().is_some_and(|(_, pointee)| pointee == own)) {
            // Rust would take that one, here or before any type that comes later.
            self.extensions = Some(Vec::new());
            self.inherent.clear();
        }
        if self.extensions.is_none() {
            let traits = solver.world.traits_with(self.scope, self.name);
            self.extensions = Some(traits.into_iter().map(|(_, member)| Candidate::Extension(member)).collect());
        }
        self.among(solver, self.extensions.as_deref().unwrap_or_default(), subject)
    }

    /// Whether Rust would take another member, if this one is private after all, or a bound that we assume does not hold.
    fn may_give_way(&self, solver: &mut Solver, pick: &Pick) -> bool {
        let (world, def) = (solver.world, solver.world.def(pick.member));
        let Some(block) = def.parent else { return false };
        let may_be_private = world.may_be_private(&def.item.visibility, def.scope, self.scope);
        let is_assumed = |bound: &Predicate| {
            solver.probe(|solver| {
                let bound = bound.map(&mut |ty| solver.normalize_now(&solver.table.resolve(&ty.subst(&pick.args))));
                solver.evaluate(&bound) == Answer::Assumed
            })
        };
        let is_inherent = !def.is_library() && !world.def(block).is_trait() && world.home(OWN).unit().is_some();
        if !(may_be_private || is_inherent && world.predicates(block).iter().any(is_assumed)) {
            return false;
        }
        let ty = world.type_of(block).subst(&pick.args);
        let traits =
            world.traits_with(self.scope, self.name).into_iter().map(|(_, member)| Candidate::Extension(member));
        let traits: Vec<Candidate> = traits.collect();
        may_be_private
            && self
                .inherent
                .iter()
                .any(|other| world.def(other.member()).parent.is_some_and(|own| world.type_of(own).head != ty.head))
            || solver.probe(|solver| !matches!(self.among(solver, &traits, Subject::Owner(&ty)), Ok(None)))
    }

    /// Makes the private members count. rustc refuses a body that needs one, but a clause may.
    pub fn admit_private(&mut self) -> bool {
        self.inherent = std::mem::take(&mut self.private);
        !self.inherent.is_empty()
    }

    fn among(
        &self,
        solver: &mut Solver,
        candidates: &[Candidate],
        subject: Subject,
    ) -> Result<Option<Pick>, Ambiguous> {
        let applies = |candidate: &&Candidate| {
            solver.probe(|solver| {
                self.consider(solver, candidate, subject).is_some() && solver.evaluate_pending() > Answer::No
            })
        };
        let mut applicable: Vec<&Candidate> = candidates.iter().filter(applies).collect();
        // rustc accepts only one, and confirms the choice. So beside one that surely applies, none is merely assumed to.
        if applicable.len() > 1 {
            let is_sure = |candidate: &&Candidate| {
                solver.probe(|solver| {
                    self.consider(solver, candidate, subject).is_some() && solver.evaluate_pending() == Answer::Yes
                })
            };
            let sure: Vec<&Candidate> = applicable.iter().copied().filter(is_sure).collect();
            if sure.len() == 1 && applicable.iter().filter(|own| own.member() == sure[0].member()).count() == 1 {
                applicable = sure;
            }
        }
        let chosen = match applicable.as_slice() {
            [] => return Ok(None),
            [only] => (*only).clone(),
            // Bounds such as `From<u8> + From<u16>` give one member, whose arguments are inferred later.
            [first, rest @ ..]
                if rest.iter().all(|other| other.member() == first.member())
                    && !matches!(first, Candidate::Inherent(..)) =>
            {
                Candidate::Extension(first.member())
            }
            [first, rest @ ..] if rest.iter().all(|other| other.member() == first.member()) => (*first).clone(),
            _ => return Err(Ambiguous),
        };
        let is_extension = matches!(applicable[0], Candidate::Extension(_));
        // The caller requires all that the member needs, once it has its own arguments too.
        let pending = solver.pending.len();
        let args = self.consider(solver, &chosen, subject);
        let kept =
            solver.pending.split_off(pending).into_iter().filter(|own| matches!(own.predicate, Predicate::Equals(..)));
        solver.pending.extend(kept.collect::<Vec<_>>());
        Ok(args.map(|args| Pick { member: chosen.member(), args, is_extension }))
    }

    /// Unifies a candidate with the subject, and requires what its `impl` or trait needs.
    fn consider(&self, solver: &mut Solver, candidate: &Candidate, subject: Subject) -> Option<Vec<Ty>> {
        let (world, member) = (solver.world, candidate.member());
        let def = world.def(member);
        let parent = def.parent?;
        let args = if let Candidate::Bound(_, of) = candidate { of.args.clone() } else { solver.fresh_args(parent) };
        if let Candidate::Inherent(_, ty) = candidate {
            let own = solver.normalize(&world.type_of(parent).subst(&args));
            solver.table.unify(&own, ty).then_some(())?;
        }
        match subject {
            Subject::Receiver(receiver) => {
                def.function().filter(|function| function.has_receiver)?;
                let own = solver.normalize(&world.signature(member).params[0].subst(&args));
                // Before 2021, `array.into_iter()` went by the array's reference. Before 2024, so did a boxed slice's.
                let is_boxed_slice = receiver.adt().is_some_and(|id| world.is_lang(id, "Box"))
                    && solver.table.shallow(&receiver.args[0]).head == Head::Slice;
                let is_skipped = (self.edition < Edition::E2021 && receiver.head == Head::Array
                    || self.edition < Edition::E2024 && is_boxed_slice)
                    && world.is_lang(parent, "IntoIterator");
                (!is_skipped && solver.table.unify(&own, receiver)).then_some(())?;
            }
            Subject::Owner(owner) if matches!(candidate, Candidate::Extension(_)) => {
                solver.table.unify(&args[0], owner).then_some(())?
            }
            Subject::Owner(_) => {}
        }
        match candidate {
            Candidate::Inherent(..) => {
                solver.require_all(&world.predicates(parent), &args);
                solver.require_sizes(&world.predicates(parent), &args);
            }
            Candidate::Extension(_) => {
                solver.require(Predicate::Implements(TraitRef { def: parent, args: args.clone() }))
            }
            Candidate::Bound(..) => {}
        }
        Some(args)
    }
}
