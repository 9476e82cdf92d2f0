//! Decides, for each way into a unit from Rust, whether it runs the C or the Rust.

use crate::checked::{self, Checked, Obstacle, Verdicts};
use crate::guards::{self, Guards};
use crate::lending::Lifetimes;
use crate::sizes::{c_size, converts_in_place, is_bulky, is_direct, needs_loan};
use crate::{Settings, call, effort, lending};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use stipula_frontend::Run;
use stipula_frontend::instances::{Code, Leeway, Program};
use stipula_frontend::names::DefId;
use stipula_ir::{Body, CheckInfo, CheckKind, Diagnostic, FnId, Graph, Proof, StmtKind, Ty, Var};
use stipula_ir::{Expr, ExprKind, LoopHead, Mutability};
use stipula_syntax::ast::ItemKind;
use stipula_transpiler::abi::{parameter_types, reachable, signature};

/// A copy of more bytes than this costs more than a loop in C is likely to save.
const CHEAP_COPY: u64 = 256;

/// Why a function runs as Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Asked,
    Tool,
    Faster,
    Generic,
    Const,
    Plain,
    Types,
    Lends,
    Drops,
    Bulky,
    State,
}

impl Reason {
    pub fn text(self) -> &'static str {
        match self {
            Reason::Asked => "`run` says so",
            Reason::Tool => "Miri and coverage need Rust",
            Reason::Faster => "a call of the C would cost more than it saves",
            Reason::Generic => "it is for the caller's own types",
            Reason::Const => "it is a `const fn`",
            Reason::Plain => "it reaches plain Rust, or a type from outside the unit",
            Reason::Types => "a type in its signature cannot cross to C",
            Reason::Lends => "a reference could point into a converted copy",
            Reason::Drops => "a panic must run its `Drop`s",
            Reason::Bulky => "its conversion could overflow the stack",
            Reason::State => "its C would rely on private state that a function which runs as Rust may not keep",
        }
    }

    /// Whether the C could not serve.
    fn is_needed(self) -> bool {
        !matches!(self, Reason::Asked | Reason::Tool | Reason::Faster | Reason::Drops | Reason::Bulky)
    }
}

/// For each entry and twin, why it runs as Rust, if it does.
pub type Runs = BTreeMap<FnId, Option<Reason>>;

/// What a Rust program needs of a unit's C.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Link {
    #[default]
    Nothing,
    /// The whole build was asked to run Rust. Only a function that cannot would call it, from another unit.
    IfPossible,
    Needed,
}

#[derive(Default)]
pub struct Plan {
    pub runs: Runs,
    pub errors: Vec<Diagnostic>,
    pub(crate) checked: FxHashMap<DefId, Checked>,
    pub(crate) guards: Guards,
    /// A function that runs as Rust may break an inferred invariant, in a way that its C would not.
    may_break_state: bool,
    /// The generic functions that Rust may use only as the unit does.
    restricted: FxHashSet<DefId>,
    /// The functions that may run as Rust, and have no long loop.
    small: FxHashSet<DefId>,
    /// With no function that runs as C.
    least: Link,
}

struct Planner<'a, 'w> {
    program: &'a mut Program<'w>,
    graph: Graph,
    /// For each function, whether it reaches a loop or recursion, and may take long.
    repeats: Vec<bool>,
    /// And whether it reaches a function of the library of which Rust has a faster one, or that owns a tree.
    lags: Vec<bool>,
    names_lifetimes: bool,
    /// Some instance calls `retain` or the like.
    sifts: bool,
}

impl Plan {
    /// `unfit` are the open instances that are not proven as their unit or their annotations demand.
    pub fn new(program: &mut Program, proof: &Proof, unfit: &[FnId], run: Run, settings: &Settings) -> Plan {
        let least = match settings.run {
            None if run == Run::Rust => Link::Nothing,
            Some(Run::Rust) => Link::IfPossible,
            _ => Link::Needed,
        };
        let (run, graph, unit) = (settings.run.unwrap_or(run), program.unit.reference_graph(), &program.unit);
        let has_loop = |id: FnId| {
            let mut found = graph.is_recursive(id) && matches!(unit.functions[id.0].body, Body::Code(_))
                || matches!(unit.functions[id.0].body, Body::Imported { .. } | Body::Foreign(_))
                    && !unit.functions[id.0].annotations.is_runtime;
            unit.functions[id.0].visit(&mut |stmt| found |= matches!(stmt.kind, StmtKind::Loop(_)));
            // Another unit's generic code has only the checks that it needs for all types.
            if found || !unit.is_own(unit.functions[id.0].pos) { vec![()] } else { Vec::new() }
        };
        let brief = if settings.optimises { effort::brief(unit, &graph) } else { vec![false; unit.functions.len()] };
        let loops = graph.gather(has_loop).into_iter().zip(brief);
        let repeats = loops.map(|(found, is_brief)| !found.is_empty() && !is_brief).collect();
        let trees = effort::trees(unit);
        let lagging = |id: FnId| {
            let def = program.instances[id.0].def().map(|def| program.world.def(def));
            let is_marked = def.is_some_and(|def| def.is_marked("rust_is_faster"));
            let has_tree = || unit.functions[id.0].vars.iter().any(|var| trees.contains(&var.ty));
            if is_marked || has_tree() { vec![()] } else { Vec::new() }
        };
        let lags = graph.gather(lagging).iter().map(|found| !found.is_empty()).collect();
        let (names_lifetimes, sifts) =
            (lending::names_lifetimes(program.world), program.instances.iter().any(|instance| instance.sifts));
        let mut planner = Planner { lags, names_lifetimes, sifts, program, graph, repeats };
        let mut plan = Plan { least, errors: crate::hardware::refusals(planner.program), ..Plan::default() };
        for id in planner.program.entries.iter().flat_map(|entry| entry.functions()).collect::<Vec<_>>() {
            plan.runs.insert(id, planner.need(id).or_else(|| planner.wish(id, proof, run, settings)));
        }
        let is_restricted = |entry: &&stipula_frontend::instances::Entry| {
            !entry.is_twin
                && !planner.program.world.params(entry.def).is_empty()
                && entry.open.is_none_or(|open| unfit.contains(&open))
        };
        plan.restricted = planner.program.entries.iter().filter(is_restricted).map(|entry| entry.def).collect();
        plan.guards = guards::find(planner.program, &mut Program::new(planner.program.world));
        let mut verdicts = Verdicts::new(planner.program, proof);
        let doubted = planner.add_checks(&mut plan, &verdicts, settings);
        if verdicts.doubt(doubted) | planner.distrust_state(&mut plan) {
            plan.errors.clear();
            planner.add_checks(&mut plan, &verdicts, settings);
        }
        plan
    }

    pub fn runs_as_c(&self, id: FnId) -> bool {
        self.runs.get(&id) == Some(&None)
    }

    pub(crate) fn in_c(&self) -> impl Iterator<Item = FnId> {
        self.runs.keys().copied().filter(|id| self.runs_as_c(*id))
    }

    pub fn link(&self) -> Link {
        if self.in_c().next().is_some() { Link::Needed } else { self.least }
    }

    pub(crate) fn uses_c(&self) -> bool {
        self.link() != Link::Nothing
    }

    pub(crate) fn is_restricted(&self, def: DefId) -> bool {
        self.restricted.contains(&def)
    }

    pub(crate) fn is_small(&self, def: DefId) -> bool {
        self.small.contains(&def)
    }
}

impl Planner<'_, '_> {
    /// Why the C cannot serve.
    fn need(&mut self, id: FnId) -> Option<Reason> {
        let (instance, world) = (&self.program.instances[id.0], self.program.world);
        let (def, context, types) = (
            world.def(instance.def()?),
            instance.context,
            [&instance.params[..], std::slice::from_ref(&instance.result)].concat(),
        );
        let hides_its_result = world
            .signature(def.id)
            .result
            .any(&mut |part| matches!(part.head, stipula_frontend::types::Head::Opaque(..)));
        Some(match &self.program.unit.functions[id.0] {
            _ if instance.is_open() => Reason::Generic,
            _ if def.function().is_some_and(|own| own.is_const) => Reason::Const,
            function if !function.is_emitted() || def.item.is("plain") => Reason::Plain,
            _ if hides_its_result || !types.iter().all(|ty| self.program.has_c_type(ty, context)) => Reason::Types,
            _ => self.lends_a_copy(id).then_some(Reason::Lends)?,
        })
    }

    /// The plain functions that a function's C calls, at any remove.
    fn supplied(&self, id: FnId) -> Vec<FnId> {
        let unit = &self.program.unit;
        let mut found: Vec<FnId> = unit.function_ids().filter(|id| unit.functions[id.0].is_supplied()).collect();
        let reached = if found.is_empty() { Vec::new() } else { self.graph.reached_from([id]) };
        found.retain(|id| reached[id.0].is_some());
        found
    }

    fn lends_a_copy(&self, id: FnId) -> bool {
        let (world, unit) = (self.program.world, &self.program.unit);
        let params = |id: FnId| parameter_types(&unit.functions[id.0]).collect::<Vec<_>>();
        let lifetimes = |id: FnId| {
            self.program.instances[id.0].def().map(|def| Lifetimes::of(world, &world.def(def))).unwrap_or_default()
        };
        let lends = |id: FnId| {
            let result = unit.functions[id.0].return_type();
            lending::lends_a_copy(unit, &params(id), result, &lifetimes(id), self.names_lifetimes)
        };
        let keeps = |plain: FnId| lending::keeps_a_copy(unit, &params(plain), &lifetimes(plain), &params(id));
        lends(id) || self.supplied(id).into_iter().any(|plain| lends(plain) || keeps(plain))
    }

    /// Why the Rust would serve better.
    fn wish(&self, id: FnId, proof: &Proof, run: Run, settings: &Settings) -> Option<Reason> {
        let (unit, function) = (&self.program.unit, &self.program.unit.functions[id.0]);
        let is_costly = |ty: &Ty| match ty {
            Ty::Slice(_) if self.works_through(id, ty) => false,
            Ty::Ref(Mutability::Shared, slice) if self.works_through(id, slice) => false,
            Ty::Slice(element) | Ty::Vec(element) => !is_direct(unit, element),
            Ty::Ref(Mutability::Mutable, pointee) if converts_in_place(unit, pointee) => false,
            Ty::Ref(_, pointee) => needs_loan(unit, ty) && c_size(unit, pointee) > CHEAP_COPY,
            _ => false,
        };
        let is_bulky = |id: FnId| is_bulky(unit, &signature(&unit.functions[id.0]).collect::<Vec<_>>());
        match run {
            _ if matches!(function.body, Body::Foreign(_)) => None,
            _ if settings.needs_rust => Some(Reason::Tool),
            Run::Rust => Some(Reason::Asked),
            _ if settings.unwinds && self.may_skip_drops(id, proof) => Some(Reason::Drops),
            Run::C => None,
            Run::Auto if self.supplied(id).into_iter().chain([id]).any(is_bulky) => Some(Reason::Bulky),
            Run::Auto => (settings.optimises
                && (!self.repeats[id.0]
                    || !self.supplied(id).is_empty()
                    || self.lags[id.0]
                    || reachable(unit, signature(function)).into_iter().any(is_costly)))
            .then_some(Reason::Faster),
        }
    }

    /// Whether a function runs a loop for each element of its one slice of this type, which pays for converting them.
    fn works_through(&self, id: FnId, slice: &Ty) -> bool {
        let function = &self.program.unit.functions[id.0];
        let mut params = function.params.iter().filter(|param| function.vars[param.0].ty.pointee() == Some(slice));
        let (Some(param), None, Body::Code(body)) = (params.next(), params.next(), &function.body) else {
            return false;
        };
        let is_whole = |high: &Expr| matches!(&high.kind, ExprKind::Len(of) if *of == function.var(*param).pointee());
        body.iter().any(|stmt| {
            let StmtKind::Loop(repeat) = &stmt.kind else { return false };
            let (mut loops, mut leaves) = (0, false);
            stmt.visit(&mut |inner| {
                let calls_one = inner.callee().is_some_and(|callee| self.repeats[callee.0]);
                loops += usize::from(calls_one || matches!(inner.kind, StmtKind::Loop(_)));
                leaves |= matches!(inner.kind, StmtKind::Break(label) if label == repeat.label);
                leaves |= matches!(inner.kind, StmtKind::Return(_));
            });
            matches!(&repeat.head, LoopHead::Range(range) if is_whole(&range.high)) && loops > 1 && !leaves
        })
    }

    /// A failed check leaves the C at once, and frees only memory.
    fn may_skip_drops(&self, id: FnId, proof: &Proof) -> bool {
        let unit = &self.program.unit;
        let may_sift = self.sifts && parameter_types(&unit.functions[id.0]).any(|ty| unit.holds_mutable_borrow(ty));
        (may_sift || self.program.world.has_written_drops()) && {
            let reached = self.graph.reached_from([id]);
            let functions = || unit.function_ids().filter(|other| reached[other.0].is_some());
            let may_fail = |other: FnId| {
                let function = &unit.functions[other.0];
                let mut checks = function.checks.iter().zip(&proof.functions[other.0].verdicts);
                // An entry's own `requires` fails before it holds anything but its arguments.
                let holds_a_drop = other == id && parameter_types(function).any(|ty| self.program.needs_drop(ty));
                let is_open = |check: &CheckInfo| check.kind != CheckKind::Requires || holds_a_drop;
                let has_pointer = |var: &Var| unit.reaches(&var.ty, &|ty| matches!(ty, Ty::FnPtr(..)));
                checks.any(|(check, verdict)| !verdict.is_proven() && is_open(check))
                    || matches!(function.body, Body::Imported { .. } | Body::Opaque(_))
                    || self.is_foreign_and_unwinds(other)
                    || function.vars.iter().any(has_pointer)
            };
            let holds_one =
                |other: FnId| unit.functions[other.0].vars.iter().any(|var| self.program.needs_drop(&var.ty));
            let sifting = self.graph.reached_from(functions().filter(|other| self.program.instances[other.0].sifts));
            functions().any(may_fail) && functions().any(holds_one)
                || may_sift && functions().any(|other| sifting[other.0].is_some() && may_fail(other))
        }
    }

    fn is_foreign_and_unwinds(&self, id: FnId) -> bool {
        let world = self.program.world;
        let block = self.program.instances[id.0].def().and_then(|def| world.def(def).parent);
        block.is_some_and(|block| matches!(&world.def(block).item.kind, ItemKind::Foreign(abi, _) if abi != "C"))
    }

    /// The functions whose Rust may run if that of `root` does. An entry that has C can always fall back on it.
    fn rust_reached(&self, plan: &Plan, root: FnId) -> Vec<FnId> {
        let (mut found, mut seen, mut next) = (vec![root], FxHashSet::from_iter([root]), 0);
        while let Some(id) = found.get(next) {
            let is_inside =
                |callee: &FnId| plan.runs.get(callee).is_none_or(|reason| reason.is_some_and(Reason::is_needed));
            found.extend(
                self.graph
                    .callees(*id)
                    .iter()
                    .copied()
                    .filter(|callee| is_inside(callee) && seen.insert(*callee))
                    .collect::<Vec<_>>(),
            );
            next += 1;
        }
        found
    }

    /// The C checks no inferred invariant for Rust, whose own checks all stay. Says whether that changes the plan.
    fn distrust_state(&self, plan: &mut Plan) -> bool {
        let keeps = |id: FnId| {
            let kept = &self.program.unit.functions[id.0].kept;
            if kept.given.is_empty() && kept.result.is_empty() { Vec::new() } else { vec![()] }
        };
        let relies = if plan.may_break_state { self.graph.gather(keeps) } else { return false };
        let relying: Vec<FnId> = plan.in_c().filter(|id| !relies[id.0].is_empty()).collect();
        plan.runs.extend(relying.iter().map(|id| (*id, Some(Reason::State))));
        !relying.is_empty()
    }

    /// Gives the functions whose proofs rest on what their Rust may not do: an overflow check that this profile lacks, or
    /// one choice among those that the library has.
    fn add_checks(&self, plan: &mut Plan, verdicts: &Verdicts, settings: &Settings) -> Vec<DefId> {
        let (program, mut doubted) = (&*self.program, Vec::new());
        let (mut made, mut scratch): (FxHashMap<DefId, Checked>, _) =
            (FxHashMap::default(), Program::new(program.world));
        let (mut running, own) = (FxHashSet::default(), |id: &FnId| checked::source_of(program, *id));
        let mut roots: Vec<(FnId, Reason)> =
            plan.runs.iter().filter_map(|(id, reason)| Some((*id, (*reason)?))).collect();
        let unverified = program.unit.function_ids().filter(|id| {
            program.instances[id.0].context.is_twin && own(id).is_some_and(|def| verdicts.is_unverified(def))
        });
        roots.extend(unverified.filter(|id| !plan.runs.contains_key(id)).map(|id| (id, Reason::Generic)));
        for (root, reason) in roots {
            let (reached, mut obstacle) = (self.rust_reached(plan, root), None);
            for id in &reached {
                let found = own(id).map(|def| {
                    made.entry(def)
                        .or_insert_with(|| Checked::new(program, &mut scratch, verdicts, *id, def))
                        .obstacle
                        .clone()
                });
                let guard =
                    if let Code::Unknown(def) = program.instances[id.0].code { plan.guards.get(&def) } else { None };
                obstacle = obstacle
                    .or(found.flatten())
                    .or_else(|| guard?.obstacle.clone())
                    .or_else(|| self.foreign_obstacle(*id));
                obstacle = obstacle.or_else(|| crate::hardware::obstacle(program, verdicts, *id));
            }
            let all = || reached.iter().filter_map(|id| made.get(&own(id)?));
            let unchecked: Vec<_> = reached
                .iter()
                .filter(|_| !settings.checks_overflow)
                .flat_map(|id| checked::open_overflows(program, verdicts, *id))
                .filter(|site| !all().any(|own| own.covers(*site)))
                .map(|site| program.world.pos(site))
                .collect();
            let (may_wrap, kept) = (!unchecked.is_empty(), &program.unit.functions[root.0].kept);
            let leeway = reached.iter().map(|id| program.instances[id.0].leeway).max().unwrap_or_default();
            let may_differ = may_wrap || leeway >= Leeway::Results;
            let may_break = (may_differ || leeway == Leeway::Panics) && !kept.lent.is_empty()
                || may_differ && !kept.result.is_empty()
                || leeway == Leeway::Shows;
            let is_incomplete = all().any(|own| own.is_incomplete);
            let prefers_c = match reason {
                Reason::Faster => is_incomplete || may_differ || may_break || all().any(|own| own.is_limited),
                Reason::Bulky => is_incomplete || may_wrap,
                // Another unit's Rust has the checks which that unit gave it.
                Reason::Asked => is_incomplete || unchecked.iter().any(|pos| program.unit.is_own(*pos)),
                _ => false,
            };
            match obstacle {
                Some(_) if !reason.is_needed() => _ = plan.runs.insert(root, None),
                // Nothing can call it, or no test has a right to.
                Some(_)
                    if self.program.instances[root.0].def().is_some_and(|def| self.is_given_up(plan, def, root)) => {}
                Some(obstacle) => {
                    plan.errors.push(obstacle.diagnostic(&self.program.unit.functions[root.0], reason.text()))
                }
                None if prefers_c => _ = plan.runs.insert(root, None),
                None => {}
            }
            plan.may_break_state |= may_break && !plan.runs_as_c(root);
            doubted.extend(reached.iter().filter(|_| may_differ && !plan.runs_as_c(root)).filter_map(own));
            running.extend(
                reached.iter().filter(|_| !plan.runs_as_c(root)).filter_map(|id| Some((own(id)?, self.repeats[id.0]))),
            );
        }
        plan.small = running.iter().filter(|(def, _)| !running.contains(&(*def, true))).map(|(def, _)| *def).collect();
        plan.checked = made
            .into_iter()
            .filter(|(def, _)| [false, true].iter().any(|repeats| running.contains(&(*def, *repeats))))
            .collect();
        doubted
    }

    /// A generic function that cannot be checked as Rust is kept to its listed instances, if those all run as C.
    fn is_given_up(&self, plan: &mut Plan, def: DefId, root: FnId) -> bool {
        let entry =
            self.program.entries.iter().find(|entry| entry.def == def && entry.open.is_none_or(|open| open == root));
        let has_others = self.program.instances.iter().any(|other| other.code == Code::Item(def) && !other.is_open());
        self.program.instances[root.0].context.is_twin
            || entry.filter(|_| self.program.instances[root.0].is_open()).is_some_and(|_| {
                has_others && {
                    plan.restricted.insert(def);
                    true
                }
            })
    }

    /// Rust would pass a slice or a struct in another way than the C that the function was written for.
    fn foreign_obstacle(&self, id: FnId) -> Option<Obstacle> {
        let (unit, function) = (&self.program.unit, &self.program.unit.functions[id.0]);
        let is_plain =
            |ty: &Ty| call::scalar(ty).is_some() || ty.is_unit() || matches!(ty, Ty::Ref(..)) && is_direct(unit, ty);
        let has_twin = self.program.entries.iter().any(|entry| Some(entry.def) == self.program.instances[id.0].def());
        (matches!(function.body, Body::Foreign(_))
            && !function.annotations.is_runtime
            && !has_twin
            && !signature(function).all(is_plain))
        .then_some(Obstacle { pos: function.pos, what: "a call of this foreign function" })
    }
}
