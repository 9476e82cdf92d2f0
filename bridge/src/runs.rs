//! Decides, for each way into a unit from Rust, whether it runs the C or the Rust.

use crate::checked::Checked;
use crate::guards::{self, Guards};
use crate::lending::Lifetimes;
use crate::running::Follower;
use crate::sizes::{c_size, converts_in_place, is_bulky, is_direct, needs_loan};
use crate::{Settings, effort, lending};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use stipula_frontend::Run;
use stipula_frontend::instances::Program;
use stipula_frontend::names::DefId;
use stipula_frontend::types::{self, Head};
use stipula_ir::{Body, CheckInfo, CheckKind, Diagnostic, FnId, Graph, Proof, StmtKind, Ty, Var};
use stipula_ir::{Expr, ExprKind, Function, LoopHead, Mutability};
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
    Unnamed,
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
            Reason::Unnamed => "Rust may get hold of it, or drop a value of its type",
        }
    }

    /// Whether the C could not serve.
    pub(crate) fn is_needed(self) -> bool {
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
    /// The generic functions that Rust may use only as the unit does.
    pub(crate) restricted: FxHashSet<DefId>,
    /// Their instances that the unit uses, and Rust may not, as it could not check them.
    pub(crate) barred: FxHashSet<FnId>,
    /// The functions that may run as Rust, and have no long loop.
    pub(crate) small: FxHashSet<DefId>,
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
                || is_other_c(&unit.functions[id.0]);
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
        let mut plan = Plan { least, ..Plan::default() };
        for id in planner.program.entries.iter().flat_map(|entry| entry.functions()).collect::<Vec<_>>() {
            plan.runs.insert(id, planner.need(id).or_else(|| planner.wish(id, proof, run, settings)));
        }
        let is_restricted = |entry: &&stipula_frontend::instances::Entry| {
            !entry.is_twin
                && !planner.program.world.params(entry.def).is_empty()
                && entry.open.is_none_or(|open| unfit.contains(&open))
        };
        plan.restricted = planner.program.entries.iter().filter(is_restricted).map(|entry| entry.def).collect();
        plan.guards = guards::find(planner.program);
        Follower::new(planner.program, &planner.graph, proof, settings).settle(&mut plan, &planner.repeats);
        plan.errors.splice(..0, crate::hardware::refusals(planner.program));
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

/// Whether it is another unit's, or foreign.
fn is_other_c(function: &Function) -> bool {
    matches!(function.body, Body::Imported { .. } | Body::Foreign(_)) && !function.annotations.is_runtime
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
        let hides_its_result = world.signature(def.id).result.any(&mut |part| matches!(part.head, Head::Opaque(..)));
        Some(match &self.program.unit.functions[id.0] {
            _ if instance.is_open() => Reason::Generic,
            _ if def.function().is_some_and(|own| own.is_const) => Reason::Const,
            function if !function.is_emitted() || def.item.is("plain") => Reason::Plain,
            _ if hides_its_result || !types.iter().all(|ty| self.program.has_c_type(ty, context)) => Reason::Types,
            _ => self.lends_a_copy(id).then_some(Reason::Lends)?,
        })
    }

    /// The functions of some kind that a function's C calls, at any remove.
    fn callees(&self, id: FnId, is_wanted: fn(&Function) -> bool) -> Vec<FnId> {
        let unit = &self.program.unit;
        let mut found: Vec<FnId> = unit.function_ids().filter(|id| is_wanted(&unit.functions[id.0])).collect();
        let reached = if found.is_empty() { Vec::new() } else { self.graph.reached_from([id]) };
        found.retain(|id| reached[id.0].is_some());
        found
    }

    /// The plain ones.
    fn supplied(&self, id: FnId) -> Vec<FnId> {
        self.callees(id, Function::is_supplied)
    }

    fn lends_a_copy(&self, id: FnId) -> bool {
        let (world, unit) = (self.program.world, &self.program.unit);
        let params = |id: FnId| parameter_types(&unit.functions[id.0]).collect::<Vec<_>>();
        let lifetimes = |id: FnId| {
            self.program.instances[id.0].def().map(|def| Lifetimes::of(world, &world.def(def))).unwrap_or_default()
        };
        // A caller's pointer passes for a listed one whatever its lifetimes are.
        let is_pointer = |ty: &types::Ty| ty.any(&mut |part| part.head == Head::FnPtr);
        let names_lifetimes = self.names_lifetimes || self.program.instances[id.0].args.iter().any(is_pointer);
        let lends = |id: FnId| {
            let result = unit.functions[id.0].return_type();
            lending::lends_a_copy(unit, &params(id), result, &lifetimes(id), names_lifetimes)
        };
        let gives_a_keeper = |other: FnId| {
            let mut given = reachable(unit, signature(&unit.functions[other.0])).into_iter();
            given.any(|ty| lending::is_a_keeper(unit, ty, &params(id), &lifetimes(id), names_lifetimes))
        };
        let keeps = |plain: FnId| {
            lending::keeps_a_copy(unit, &params(plain), &lifetimes(plain), &params(id)) || gives_a_keeper(plain)
        };
        let c_keeps = |other: FnId| {
            lending::c_keeps_a_copy(unit, (&params(other), &lifetimes(other)), (&params(id), &lifetimes(id)))
        };
        lends(id)
            || self.supplied(id).into_iter().any(|plain| lends(plain) || keeps(plain))
            || self
                .callees(id, is_other_c)
                .into_iter()
                .any(|other| other != id && (c_keeps(other) || gives_a_keeper(other)))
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
            _ if settings.unwinds && self.may_skip_drops(id, proof) => Some(Reason::Drops),
            Run::Rust => Some(Reason::Asked),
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
            // What is dropped in place, behind a `&mut`, is in no variable.
            let holds_one = |other: FnId| {
                let function = &unit.functions[other.0];
                function.annotations.is_drop && other != id
                    || function.vars.iter().any(|var| self.program.needs_drop(&var.ty))
            };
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
}
