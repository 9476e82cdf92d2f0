//! Follows the Rust that may run: gives each function its checks, and withdraws the proofs that its Rust may not keep.
//!
//! Proofs are about the C. The Rust may lack a check, or have a library that chooses otherwise. Then it makes all its
//! checks, and no C relies on private state that it writes.

use crate::Settings;
use crate::checked::{self, Checked, Obstacle, Scratch, Verdicts, is_of_another_unit};
use crate::runs::{Plan, Reason};
use crate::sizes::is_direct;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use stipula_frontend::instances::{Code, Leeway, Program};
use stipula_frontend::names::DefId;
use stipula_ir::{Access, Body, FnId, Graph, Proof, Ty};
use stipula_transpiler::abi::signature;

/// Indices of `Privacy::structs`.
type Structs = BTreeSet<usize>;

pub struct Follower<'a, 'w> {
    program: &'a Program<'w>,
    graph: &'a Graph,
    settings: &'a Settings,
    verdicts: Verdicts,
    proof: &'a Proof,
    /// For each function, the structs on whose inferred invariants it or a callee relies.
    relies: Vec<Structs>,
    /// Those of which some Rust may break an invariant.
    broken: Structs,
    /// What has been made under the present verdicts.
    made: FxHashMap<DefId, Checked>,
    scratch: Scratch<'w>,
}

/// How the Rust of some functions may differ from their C.
struct Gap {
    leeway: Leeway,
    /// The first check that it cannot make.
    obstacle: Option<Obstacle>,
    /// It lacks that one, or one that is left to the C.
    is_incomplete: bool,
    /// An overflow may wrap, in the profile of this crate or of one that uses it.
    may_wrap: bool,
    /// In this crate's profile one does, in the unit's own code.
    wraps_here: bool,
}

impl Gap {
    fn changes_results(&self) -> bool {
        self.may_wrap || self.is_incomplete || self.leeway >= Leeway::Results
    }
}

impl<'a, 'w> Follower<'a, 'w> {
    pub fn new(program: &'a Program<'w>, graph: &'a Graph, proof: &'a Proof, settings: &'a Settings) -> Self {
        let relies = graph.gather(|id| {
            let kept = &program.unit.functions[id.0].kept;
            kept.given.iter().chain(&kept.result).map(|clause| clause.invariant.0).collect()
        });
        let (verdicts, scratch) = (Verdicts::new(program, proof), Scratch::new(program.world));
        Follower {
            program,
            graph,
            settings,
            verdicts,
            proof,
            relies,
            broken: Structs::new(),
            made: FxHashMap::default(),
            scratch,
        }
    }

    /// Each round may move a function between the C and Rust, or doubt one, and that may bear on the others.
    /// `repeats` tells which functions may take long.
    pub fn settle(mut self, plan: &mut Plan, repeats: &[bool]) {
        let running: Vec<FnId> = loop {
            let (before, counts) = (plan.runs.clone(), (self.broken.len(), plan.restricted.len()));
            plan.errors.clear();
            let mut roots = self.roots(plan);
            roots.retain(|(root, reason)| self.stays_rust(plan, *root, *reason));
            let doubted = roots.iter().flat_map(|(root, _)| self.follow(plan, *root)).collect();
            let relying: Vec<FnId> = plan.in_c().filter(|id| self.relies_on_broken(*id)).collect();
            plan.runs.extend(relying.into_iter().map(|id| (id, Some(Reason::State))));
            if self.verdicts.doubt(doubted) {
                self.made.clear();
            } else if plan.runs == before && (self.broken.len(), plan.restricted.len()) == counts {
                break roots.iter().flat_map(|(root, _)| self.reached(plan, *root, Reason::is_needed)).collect();
            }
        };
        let own = |id: &FnId| checked::source_of(self.program, *id);
        let long: FxHashSet<DefId> = running.iter().filter(|id| repeats[id.0]).filter_map(own).collect();
        let running: FxHashSet<DefId> = running.iter().filter_map(own).collect();
        plan.small = running.difference(&long).copied().collect();
        plan.checked = self.made.into_iter().filter(|(def, _)| running.contains(def)).collect();
    }

    /// Each way by which Rust that we do not read may come to run Rust of the unit's.
    fn roots(&self, plan: &Plan) -> Vec<(FnId, Reason)> {
        let (program, in_constants) = (self.program, self.program.in_constants());
        let reason = |id: FnId| {
            let (instance, function) = (&program.instances[id.0], &program.unit.functions[id.0]);
            let own = checked::source_of(program, id);
            let is_written = instance.def().is_some_and(|def| !program.world.def(def).is_library());
            let is_callable = matches!(instance.code, Code::Call(_))
                && (function.access == Access::Entry || in_constants.contains(&id));
            match plan.runs.get(&id) {
                Some(reason) => *reason,
                None if instance.context.is_twin && own.is_some_and(|def| self.verdicts.is_withdrawn(def)) => {
                    Some(Reason::Generic)
                }
                None if !instance.is_open() && instance.def().is_some_and(|def| plan.is_restricted(def)) => {
                    Some(Reason::Generic)
                }
                None => (is_callable || function.annotations.is_drop && is_written).then_some(Reason::Unnamed),
            }
        };
        program.unit.function_ids().filter_map(|id| Some((id, reason(id)?))).collect()
    }

    /// The functions whose Rust runs if that of `root` does, by way of the entries whose reason `counts`.
    /// A listed instance that runs as C is reached through the Rust, which cannot tell it if its types may bind lifetimes.
    fn reached(&self, plan: &Plan, root: FnId, counts: fn(Reason) -> bool) -> Vec<FnId> {
        let (mut found, mut seen, mut next) = (vec![root], FxHashSet::from_iter([root]), 0);
        while let Some(id) = found.get(next).copied() {
            let is_inside = |callee: &FnId| {
                let mut args = self.program.instances[callee.0].args.iter();
                plan.runs.get(callee).is_none_or(|reason| reason.is_some_and(counts))
                    || args.any(|ty| self.program.may_bind_lifetimes(ty))
            };
            found.extend(self.graph.callees(id).iter().filter(|callee| is_inside(callee) && seen.insert(**callee)));
            next += 1;
        }
        found
    }

    /// Sends a root to its C if that serves better. An entry that has C can always fall back on it, and so is judged by itself.
    fn stays_rust(&mut self, plan: &mut Plan, root: FnId, reason: Reason) -> bool {
        let reached = self.reached(plan, root, Reason::is_needed);
        let gap = self.gap(plan, &reached);
        if self.program.unit.functions[root.0].annotations.never_panics.is_some() && self.may_be_refused(plan, &reached)
        {
            let instance = &self.program.instances[root.0];
            plan.restricted.extend(instance.def().filter(|_| instance.is_open()));
        }
        let prefers_c = match reason {
            Reason::Faster => {
                let is_limited = self.checked(&reached).any(|own| own.is_limited);
                gap.changes_results() || is_limited || !self.may_break(root, &reached, &gap).is_empty()
            }
            Reason::Bulky => gap.is_incomplete || gap.may_wrap,
            Reason::Asked => gap.is_incomplete || gap.wraps_here,
            _ => false,
        };
        if !reason.is_needed() && (prefers_c || gap.obstacle.is_some()) {
            plan.runs.insert(root, None);
            return false;
        }
        let Some(obstacle) = gap.obstacle else { return true };
        // Plain Rust in the unit answers for what it calls, and the gap keeps the C from relying on that. A foreign
        // function is safe only under its contract.
        let instance = &self.program.instances[root.0];
        let is_bare = |def: DefId| self.program.is_foreign(def) && self.program.may_be_named_unseen(def);
        let is_twin = instance.context.is_twin && !instance.def().is_some_and(is_bare);
        if !is_twin && !self.is_given_up(plan, root) {
            plan.errors.push(obstacle.diagnostic(&self.program.unit.functions[root.0], reason.text()));
        }
        is_twin
    }

    /// Notes what the Rust of a root may break, and gives the functions whose proofs do not hold of it.
    fn follow(&mut self, plan: &Plan, root: FnId) -> Vec<DefId> {
        let reached = self.reached(plan, root, |_| true);
        let mut gap = self.gap(plan, &reached);
        gap.is_incomplete |= self.is_proven_only_for_its_callers(plan, root);
        self.broken.extend(self.may_break(root, &reached, &gap));
        let is_doubted = gap.changes_results() || self.relies_on_broken(root);
        reached.iter().filter(|_| is_doubted).filter_map(|id| checked::source_of(self.program, *id)).collect()
    }

    /// An unlisted instance of an entry that has none for all types. Rust may call it with any values.
    fn is_proven_only_for_its_callers(&self, plan: &Plan, id: FnId) -> bool {
        let Some(def) = self.program.instances[id.0].def().filter(|def| plan.is_restricted(*def)) else { return false };
        !plan.runs.contains_key(&id)
            && self.program.entries.iter().any(|entry| entry.def == def && entry.open.is_none())
    }

    fn relies_on_broken(&self, id: FnId) -> bool {
        !self.relies[id.0].is_disjoint(&self.broken)
    }

    fn check(&mut self, id: FnId) {
        if let Some(def) = checked::source_of(self.program, id) {
            let make = || Checked::new(self.program, &mut self.scratch, &self.verdicts, id, def);
            self.made.entry(def).or_insert_with(make);
        }
    }

    fn checked(&self, functions: &[FnId]) -> impl Iterator<Item = &Checked> {
        functions.iter().filter_map(|id| self.made.get(&checked::source_of(self.program, *id)?))
    }

    /// The checks that a function has as Rust, or that stand around a caller's.
    fn checks_of<'p>(&'p self, plan: &'p Plan, id: FnId) -> Option<&'p Checked> {
        match self.program.instances[id.0].code {
            Code::Unknown(def) => plan.guards.get(&def),
            _ => self.made.get(&checked::source_of(self.program, id)?),
        }
    }

    fn obstacle(&self, plan: &Plan, id: FnId) -> Option<Obstacle> {
        self.checks_of(plan, id)
            .and_then(|own| own.obstacle.clone())
            .or_else(|| self.foreign_obstacle(plan, id))
            .or_else(|| crate::hardware::obstacle(self.program, &self.verdicts, id))
    }

    fn leeway(&self, plan: &Plan, id: FnId) -> Leeway {
        let (instance, function) = (&self.program.instances[id.0], &self.program.unit.functions[id.0]);
        let skips_one = instance.skippable.iter().any(|(site, kind)| self.verdicts.is_open_at(*site, *kind));
        // Another unit's function may run as Rust, and only its `ensures` are then checked.
        let is_meant = |def: DefId| self.program.instances.iter().any(|other| other.code == Code::Meaning(def));
        let may_stray = matches!(function.body, Body::Imported { .. }) && instance.def().is_some_and(is_meant);
        // rustc does not confirm when a value is dropped, so no private state rests on that.
        let is_unsure = function.annotations.is_drop || self.checks_of(plan, id).is_some_and(|own| own.calls_entry);
        // Another unit may have kept a generic function to its own instances.
        let may_refuse = !instance.args.is_empty() && is_of_another_unit(self.program, id);
        let causes =
            [(skips_one || may_stray, Leeway::Results), (is_unsure, Leeway::Laws), (may_refuse, Leeway::Panics)];
        causes.into_iter().filter(|(holds, _)| *holds).map(|(_, leeway)| leeway).fold(instance.leeway, Leeway::max)
    }

    /// Whether the first of these functions calls one that panics for the generic arguments that it may be given.
    fn may_be_refused(&self, plan: &Plan, reached: &[FnId]) -> bool {
        let is_refused = |id: &FnId| {
            let instance = &self.program.instances[id.0];
            plan.barred.contains(id) || instance.is_open() && instance.def().is_some_and(|def| plan.is_restricted(def))
        };
        reached[1..].iter().any(is_refused)
    }

    fn gap(&mut self, plan: &Plan, reached: &[FnId]) -> Gap {
        reached.iter().for_each(|id| self.check(*id));
        let has_no_place =
            reached.iter().any(|id| checked::has_unchecked_clause(self.program, self.proof, &mut self.scratch, *id));
        let obstacles: Vec<_> = reached.iter().filter_map(|id| Some((*id, self.obstacle(plan, *id)?))).collect();
        // Another unit has answered for its functions, whose Rust may well go to its C.
        let obstacle =
            obstacles.iter().find(|(id, _)| !is_of_another_unit(self.program, *id)).map(|(_, own)| own.clone());
        let (program, checks_here) = (self.program, self.settings.checks_overflow);
        let open = reached.iter().flat_map(|id| checked::open_overflows(program, &self.verdicts, *id));
        let lacking: Vec<_> = open.filter(|open| !self.checked(reached).any(|own| own.covers(open))).collect();
        let of_refusals = if self.may_be_refused(plan, reached) { Leeway::Panics } else { Leeway::None };
        Gap {
            leeway: reached.iter().map(|id| self.leeway(plan, *id)).fold(of_refusals, Leeway::max),
            is_incomplete: has_no_place
                || !obstacles.is_empty()
                || reached.iter().filter_map(|id| self.checks_of(plan, *id)).any(|own| own.is_incomplete),
            obstacle,
            // The library's checks follow the profile of whichever crate compiles its generic or inlined code.
            may_wrap: !lacking.is_empty(),
            // Another unit's Rust has the checks which that unit gave it.
            wraps_here: !checks_here && lacking.iter().any(|open| program.unit.is_own(program.world.pos(open.site))),
        }
    }

    /// The structs whose inferred invariants the Rust of a root may break.
    fn may_break(&self, root: FnId, reached: &[FnId], gap: &Gap) -> Structs {
        let unit = &self.program.unit;
        let inferred = (0..).zip(&unit.privacy.structs).filter(|(_, own)| !own.invariants.is_empty());
        let mut found: Structs = inferred.map(|(index, _)| index).collect();
        if found.is_empty() || gap.leeway == Leeway::Shows {
            return found;
        }
        // A panic leaves behind only what the caller has lent.
        let is_lent = |index: usize| unit.functions[root.0].kept.lent.iter().any(|clause| clause.invariant.0 == index);
        let is_astray = gap.changes_results() || gap.leeway >= Leeway::Laws || self.relies_on_broken(root);
        found.retain(|index| is_astray || gap.leeway == Leeway::Panics && is_lent(*index));
        let writers = reached.iter().filter(|_| !found.is_empty());
        let written: Structs = writers.flat_map(|id| unit.structs_written_by(&unit.functions[id.0])).collect();
        &found & &written
    }

    /// A generic function that cannot be checked as Rust is kept to its listed instances, if those all run as C.
    fn is_given_up(&self, plan: &mut Plan, root: FnId) -> bool {
        let (program, instance) = (self.program, &self.program.instances[root.0]);
        let Some(def) = instance.def() else { return false };
        if !instance.is_open() {
            let is_unlisted = plan.is_restricted(def) && !plan.runs.contains_key(&root);
            plan.barred.extend(is_unlisted.then_some(root));
            return is_unlisted;
        }
        let is_entry = program.entries.iter().any(|entry| entry.open == Some(root));
        let has_others = program.instances.iter().any(|other| other.code == Code::Item(def) && !other.is_open());
        plan.restricted.extend((is_entry && has_others).then_some(def));
        is_entry && has_others
    }

    /// Unless a twin's C stands between, Rust checks no contract of a foreign function, and would pass a slice or a struct
    /// in another way than the C that the function was written for.
    fn foreign_obstacle(&self, plan: &Plan, id: FnId) -> Option<Obstacle> {
        let (unit, function) = (&self.program.unit, &self.program.unit.functions[id.0]);
        let is_plain = |ty: &Ty| {
            crate::call::scalar(ty).is_some() || ty.is_unit() || matches!(ty, Ty::Ref(..)) && is_direct(unit, ty)
        };
        let def = |id: FnId| self.program.instances[id.0].def();
        (matches!(function.body, Body::Foreign(_))
            && !function.annotations.is_runtime
            && !plan.in_c().any(|twin| def(twin) == def(id))
            && (function.has_contract() || !signature(function).all(is_plain)))
        .then_some(Obstacle { pos: function.pos, what: "a call of this foreign function" })
    }
}
