//! Unification and trait solving. Inference uses it on types with unknowns, and instantiation on those without.

mod builtin;
mod project;
mod select;
mod table;

pub use select::{Selection, Source};
pub use table::{Snapshot, Table, VarKind};

use crate::names::HomeId;
use crate::tree::BodyId;
use crate::types::{Head, Predicate, Ty};
use crate::world::World;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use stipula_syntax::Span;

/// As deep as one goal may need others.
const MAX_RECURSION: usize = 64;

/// Whether a goal holds, from the worst answer to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    /// It depends on types that are not inferred yet.
    Maybe,
    /// It is about a trait or a type whose `impl`s we do not know. rustc does.
    Assumed,
    Yes,
}

#[derive(Clone)]
pub struct Obligation {
    pub predicate: Predicate,
    pub span: Span,
    /// The goal that it was made for, and how many lie between.
    pub root: Option<Rc<Predicate>>,
    depth: usize,
}

pub struct Solver<'w> {
    pub world: &'w World,
    pub table: Table,
    /// What is taken for granted.
    pub environment: Rc<[Predicate]>,
    pub pending: Vec<Obligation>,
    pub failed: Vec<Obligation>,
    /// For the body of another unit, the homes whose `impl`s that unit saw.
    pub in_sight: Option<Vec<HomeId>>,
    /// The type behind an `impl Trait` result is looked up.
    reveals: bool,
    /// The source that new obligations are for.
    pub span: Span,
    /// The obligation that is being worked on.
    current: Option<(Rc<Predicate>, usize)>,
    /// The goals that are being evaluated, each for the sake of the one before.
    stack: Vec<Predicate>,
    /// The table's `changes` when `pending` last made no progress, and its length then.
    stalled: (usize, usize),
    /// The goals in which the one `impl` in sight settled the type of a literal, as they would be if that had fallen back.
    pub fallbacks: Vec<(crate::types::TraitRef, Span)>,
    /// What the closures of the body that is being checked hold, as far as that is known.
    pub captured: FxHashMap<(BodyId, usize), Vec<Ty>>,
}

/// An environment with its own associated types looked up in it.
pub fn normalized_environment(world: &World, predicates: Vec<Predicate>) -> Rc<[Predicate]> {
    let needs_it = |predicate: &Predicate| match predicate {
        Predicate::Equals(projection, ty) => projection.args.iter().any(Ty::has_aliases) || ty.has_aliases(),
        other => other.types().into_iter().any(Ty::has_aliases),
    };
    let mut solver = Solver::new(world, predicates.into(), false);
    let environment = solver.environment.clone();
    let normal = |predicate: &Predicate| {
        if needs_it(predicate) { predicate.map(&mut |ty| solver.normalize_now(ty)) } else { predicate.clone() }
    };
    environment.iter().map(normal).collect()
}

impl<'w> Solver<'w> {
    pub fn new(world: &'w World, environment: Rc<[Predicate]>, reveals: bool) -> Solver<'w> {
        let (table, pending, failed, span, current, stack, stalled, fallbacks, captured) = Default::default();
        Solver {
            world,
            table,
            environment,
            pending,
            failed,
            in_sight: None,
            reveals,
            span,
            current,
            stack,
            stalled,
            fallbacks,
            captured,
        }
    }

    pub fn require(&mut self, predicate: Predicate) {
        let (root, depth) = self.current.clone().map_or((None, 0), |(root, depth)| (Some(root), depth + 1));
        self.pending.push(Obligation { predicate, span: self.span, root, depth });
    }

    /// Requires an item's predicates of these arguments. rustc sees to sizes in a body, but not in an instance of ours.
    pub fn require_all(&mut self, predicates: &[Predicate], args: &[Ty]) {
        if self.reveals {
            self.require_sizes(predicates, args);
        }
        for predicate in predicates.iter().filter(|predicate| !matches!(predicate, Predicate::Sized(_))) {
            let predicate = predicate.map(&mut |ty| self.normalize(&ty.subst(args)));
            self.require(predicate);
        }
    }

    /// Works on the pending obligations until none gets any further.
    pub fn solve(&mut self) {
        let span = self.span;
        while !self.pending.is_empty() && self.stalled != (self.table.changes(), self.pending.len()) {
            let changes = self.table.changes();
            // What was stalled stays so until the table changes.
            let skipped = if self.stalled.0 == changes { self.stalled.1.min(self.pending.len()) } else { 0 };
            let mut stalled = self.pending.drain(..skipped).collect::<Vec<_>>();
            while !self.pending.is_empty() {
                for obligation in std::mem::take(&mut self.pending) {
                    let root = obligation.root.clone().unwrap_or_else(|| Rc::new(obligation.predicate.clone()));
                    (self.span, self.current) = (obligation.span, Some((root, obligation.depth)));
                    match if obligation.depth > MAX_RECURSION { Answer::No } else { self.step(&obligation.predicate) } {
                        Answer::No => self.failed.push(obligation),
                        Answer::Maybe => stalled.push(obligation),
                        Answer::Assumed | Answer::Yes => {}
                    }
                }
            }
            (self.stalled, self.pending) = ((changes, stalled.len()), stalled);
        }
        if self.pending.is_empty() {
            self.stalled.1 = 0;
        }
        (self.span, self.current) = (span, None);
    }

    /// Takes one step. Unless the answer is `Maybe`, what is left to show has been added to `pending`.
    fn step(&mut self, predicate: &Predicate) -> Answer {
        match predicate {
            Predicate::Implements(of) => match self.select(of) {
                Selection::Found(Source::Assumed) => Answer::Assumed,
                Selection::Found(_) => Answer::Yes,
                Selection::Ambiguous => Answer::Maybe,
                Selection::None => Answer::No,
            },
            Predicate::Equals(projection, wanted) => match self.project(projection) {
                Ok(found) if self.table.unify(&found, wanted) => Answer::Yes,
                Ok(_) => Answer::No,
                Err(answer) => answer,
            },
            Predicate::Sized(ty) => {
                let ty = self.table.shallow(ty);
                let is_sized = |ty: &Ty| self.environment.contains(&Predicate::Sized(ty.clone()));
                if ty.is_unsized() || matches!(ty.head, Head::Param(..)) && !is_sized(&ty) {
                    Answer::No
                } else {
                    Answer::Yes
                }
            }
        }
    }

    /// Tries something, and takes back all that it inferred or required.
    pub fn probe<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let (snapshot, pending, fallbacks) =
            (self.table.snapshot(), std::mem::take(&mut self.pending), self.fallbacks.len());
        let (failed, stalled, current) = (self.failed.len(), std::mem::take(&mut self.stalled), self.current.clone());
        let result = attempt(self);
        self.table.roll_back(snapshot);
        self.failed.truncate(failed);
        self.fallbacks.truncate(fallbacks);
        (self.pending, self.stalled, self.current) = (pending, stalled, current);
        result
    }

    /// Within a probe: whether all that has been required in it holds. What that infers stays inferred.
    pub fn evaluate_pending(&mut self) -> Answer {
        let (mut answer, mut waiting) = (Answer::Yes, std::mem::take(&mut self.pending));
        loop {
            let mut stalled = Vec::new();
            for mut obligation in waiting {
                match self.evaluate_here(&obligation.predicate) {
                    Answer::No => return Answer::No,
                    Answer::Maybe => {
                        obligation.predicate = obligation.predicate.map(&mut |ty| self.table.resolve(ty));
                        stalled.push(obligation);
                    }
                    other => answer = answer.min(other),
                }
            }
            // Only what a later one has inferred can help an earlier one.
            if stalled.iter().all(|own| own.predicate.types().into_iter().all(|ty| self.table.resolve(ty) == *ty)) {
                return if stalled.is_empty() { answer } else { Answer::Maybe };
            }
            waiting = stalled;
        }
    }

    fn evaluate_here(&mut self, predicate: &Predicate) -> Answer {
        let goal = predicate.map(&mut |ty| self.table.resolve(ty));
        if self.stack.contains(&goal) {
            return Answer::No;
        } else if self.stack.len() > MAX_RECURSION
            || goal.types().iter().any(|ty| ty.size > crate::types::MAX_TYPE_SIZE)
        {
            return Answer::Maybe;
        }
        self.stack.push(goal.clone());
        let answer = match self.step(&goal) {
            answer @ (Answer::No | Answer::Maybe) => answer,
            answer => answer.min(self.evaluate_pending()),
        };
        self.pending.clear();
        self.stack.pop();
        answer
    }

    pub fn evaluate(&mut self, predicate: &Predicate) -> Answer {
        self.probe(|this| this.evaluate_here(predicate))
    }

    /// Whether a type implements a trait of the library that has no parameters.
    pub fn implements(&mut self, ty: &Ty, path: &'static str) -> bool {
        let of = crate::types::TraitRef { def: self.world.lang(path), args: vec![ty.clone()] };
        self.evaluate(&Predicate::Implements(of)) >= Answer::Assumed
    }
}
