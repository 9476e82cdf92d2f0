//! What an associated type stands for.

use super::{Answer, Selection, Solver, Source};
use crate::types::{Head, Predicate, TraitRef, Ty};

impl Solver<'_> {
    /// The type with each associated type looked up. One that is not known yet becomes a variable, with an obligation.
    pub fn normalize(&mut self, ty: &Ty) -> Ty {
        if !ty.has_aliases() {
            return ty.clone();
        }
        let ty = ty.map_args(&mut |arg| self.normalize(arg));
        match ty.head {
            Head::Projection(_) => self.project(&ty).unwrap_or_else(|_| {
                let var = self.table.any();
                self.require(Predicate::Equals(ty, var.clone()));
                var
            }),
            Head::Opaque(id, span) if self.reveals => match self.world.hidden_type(id, span) {
                Some(hidden) => self.limited(|this| this.normalize(&hidden.subst(&ty.args))),
                None => self.through_impl(&ty).unwrap_or(ty),
            },
            _ => ty,
        }
    }

    /// For a type with no unknowns. What cannot be looked up stays as it is.
    pub fn normalize_now(&mut self, ty: &Ty) -> Ty {
        if !ty.has_aliases() {
            return ty.clone();
        }
        let normal = self.probe(|this| {
            let normal = this.normalize(ty);
            if this.table.resolve(&normal).has_vars() {
                this.evaluate_pending();
            }
            this.table.resolve(&normal)
        });
        if normal.has_vars() { ty.clone() } else { normal }
    }

    fn limited(&mut self, look_up: impl FnOnce(&mut Self) -> Ty) -> Ty {
        let world = self.world;
        world.deeper(self.span, || Ok(look_up(self))).unwrap_or_else(Ty::error)
    }

    /// The `impl Trait` result of a trait's method is whatever stands in its place in the `impl`'s.
    fn through_impl(&mut self, opaque: &Ty) -> Option<Ty> {
        fn at_same_place(declared: &Ty, written: &Ty, head: Head) -> Option<Ty> {
            let mut inside = declared.args.iter().zip(&written.args);
            if declared.head == head {
                Some(written.clone())
            } else {
                inside.find_map(|(own, other)| at_same_place(own, other, head))
            }
        }
        let Head::Opaque(id, _) = opaque.head else { return None };
        let (def, world) = (self.world.def(id), self.world);
        let of = def.parent.filter(|parent| world.def(*parent).is_trait())?;
        let (of_trait, own) = opaque.args.split_at(world.first_own(&def));
        let Selection::Found(Source::Impl(block, args)) = self.select(&TraitRef { def: of, args: of_trait.to_vec() })
        else {
            return None;
        };
        let (method, args) = world
            .member(block, def.name(), false)
            .map_or((id, opaque.args.clone()), |method| (method, [&args, own].concat()));
        let hidden = match method == id {
            true => world.default_hidden_type(opaque.head)?,
            false => at_same_place(&world.signature(id).result, &world.signature(method).result, opaque.head)?,
        };
        Some(self.limited(|this| this.normalize(&hidden.subst(&args))))
    }

    /// The error says whether it may be known later.
    pub(super) fn project(&mut self, projection: &Ty) -> Result<Ty, Answer> {
        let projection = self.table.resolve(projection);
        let Head::Projection(id) = projection.head else { return Ok(projection) };
        let (def, world) = (self.world.def(id), self.world);
        if let Some(reported) = projection.failure() {
            return Ok(Ty::error(reported));
        } else if self.table.is_unknown(&projection.args[0]) {
            return Err(Answer::Maybe);
        } else if let Some(found) = self.bound_projection(&projection) {
            return found;
        }
        let (of_trait, own) = projection.args.split_at(world.first_own(&def));
        match self.select(&TraitRef { def: def.parent.ok_or(Answer::No)?, args: of_trait.to_vec() }) {
            Selection::Found(Source::Impl(block, args)) => {
                let member = world.member(block, def.name(), true).ok_or(Answer::No)?;
                Ok(self.limited(|this| this.normalize(&world.type_of(member).subst(&[&args, own].concat()))))
            }
            Selection::Found(Source::Builtin) => self.builtin_projection(def.name(), &of_trait[0]).ok_or(Answer::Maybe),
            Selection::Found(Source::Bound | Source::Assumed) => Ok(self.table.resolve(&projection)),
            Selection::Ambiguous => Err(Answer::Maybe),
            Selection::None => Err(Answer::No),
        }
    }

    /// What a bound such as `Iterator<Item = u8>` says of it.
    fn bound_projection(&mut self, projection: &Ty) -> Option<Result<Ty, Answer>> {
        let (environment, own) = (self.environment.clone(), &projection.args[0]);
        let declared = if own.has_aliases() || matches!(own.head, Head::Dyn(..)) {
            self.world.declared_bounds(own)
        } else {
            Vec::new()
        };
        for (predicates, is_normal) in [(&environment[..], true), (&declared[..], false)] {
            let mut found: Vec<(Ty, &Ty)> = Vec::new();
            for predicate in predicates {
                let Predicate::Equals(bound, value) = predicate else { continue };
                if bound.head != projection.head || value == bound {
                    continue;
                }
                let bound = if is_normal {
                    bound.clone()
                } else {
                    Ty::new(bound.head, [vec![bound.args[0].clone()], self.normalize_all(&bound.args[1..])].concat())
                };
                if found.iter().all(|(known, _)| *known != bound) && self.table.can_unify(&bound, projection) {
                    found.push((bound, value));
                }
            }
            match found.as_slice() {
                [] => {}
                [(bound, value)] => {
                    self.table.unify(bound, projection);
                    // `T: Iterator<Item = U::Item>` may well come with `U: Iterator<Item = T::Item>`.
                    let is_circular = self.stack.contains(&Predicate::Sized(projection.clone()));
                    self.stack.push(Predicate::Sized(projection.clone()));
                    let value =
                        if is_circular { projection.clone() } else { self.limited(|this| this.normalize(value)) };
                    self.stack.pop();
                    return Some(Ok(value));
                }
                _ => return Some(Err(Answer::Maybe)),
            }
        }
        None
    }
}
