//! Makes a faster copy of each routine that loops or recurses. The routine itself stays as the source has it, for readers
//! and for small machines, and hands over to its copy where `stipula_tune.h` turns tuning on.
//!
//! A copy computes the same, and traps at the same check with the same memory. It adds no branch and no lookup on data
//! that the source only computes with.

mod analysis;
mod chains;
mod classes;
mod divisions;
mod flatten;
mod loads;
mod machine;
mod narrow;
mod relay;
mod rename;
mod runs;
mod selects;
mod unrolling;
mod words;

pub use machine::computes_floats;

use crate::code::*;
use crate::exprs::{holds_number, holds_reference};
use crate::tidy::{self, Calls};
use analysis::{is_loop, size};
use flatten::Inliner;
use std::collections::BTreeMap;

/// A larger routine is left as it is, as [`size`] counts. Some passes take more than linear time.
const LARGEST: usize = 20_000;

struct Tuner<'a> {
    program: &'a Program<'a>,
    calls: &'a Calls,
    graph: &'a Graph,
    inliner: Inliner<'a>,
    trapping: Vec<bool>,
    /// Panics after a pass that leaves ill-formed code.
    insists: bool,
}

pub fn tune(program: &mut Program, calls: &Calls, insists: bool) {
    let graph = &program.call_graph();
    let (inliner, trapping) = (Inliner::new(program, graph), machine::trapping(program, graph));
    let copies = Tuner { program, calls, graph, inliner, trapping, insists }.copies();
    let first = program.routines.len();
    for (nth, id) in copies.keys().enumerate() {
        program.routines[id.0].tuned = Some(FnId(first + nth));
    }
    for mut copy in copies.into_values() {
        visit_mut(&mut copy.body, &mut |kind| {
            if let StmtKind::Call { callee: Callee::Direct(callee), .. } = kind {
                *callee = program.routines[callee.0].tuned.unwrap_or(*callee);
            }
        });
        program.routines.push(copy);
    }
}

/// Whether a routine is plain code. One that computes with big numbers for an open check is slow whatever is done, and
/// a reference that passes through a cell or comes out of one is one that `Aliases` cannot follow. Nor does that know
/// a constant that changes.
fn is_tunable(unit: &Unit, routine: &Routine) -> bool {
    let hides_reference =
        |kind: &StmtKind| matches!(kind, StmtKind::Cell(access) if holds_reference(unit, &access.cell.ty));
    let is_big = |node: &Expr| node.ty == Ty::Exact && !matches!(node.kind, ExprKind::Binary(..));
    matches!(routine.role, Role::Main | Role::Unchecked | Role::Trusting)
        && !routine.has_heap_numbers
        && !contains(
            &routine.body,
            &|kind| matches!(kind, StmtKind::Call { args, .. } if args.iter().any(|arg| matches!(arg.ty.pointee(), Some(Ty::Cell(_))))),
        )
        && !analysis::has_node(
            &routine.body,
            &|node| matches!(node.kind, ExprKind::Const(id) if unit.consts[id.0].is_static),
        )
        && !contains(&routine.body, &hides_reference)
        && !contains(&routine.body, &|kind| {
            kind.declared().is_some_and(|var| holds_number(unit, &routine.vars[var.0].ty))
        })
        && !analysis::has_node(&routine.body, &is_big)
}

impl Tuner<'_> {
    /// The copies of the routines that are still called once their callers are tuned. Callers come first.
    fn copies(&self) -> BTreeMap<FnId, Routine> {
        let (unit, pointed_to) = (self.program.unit, self.program.unit.pointer_targets());
        let entries = unit.function_ids().zip(&unit.functions).flat_map(|(id, function)| {
            let is_entered = function.access == Access::Entry || pointed_to.contains(&id);
            let unchecked = (is_entered && function.annotations.unchecked_entry).then_some(id);
            is_entered.then_some(self.program.entries[id.0]).into_iter().chain(unchecked)
        });
        // Each routine that is called, and whether from a loop or a recursion.
        let mut called: BTreeMap<FnId, bool> = entries.map(|id| (id, false)).collect();
        let mut copies = BTreeMap::new();
        for component in self.graph.components().iter().rev() {
            let mut done = Vec::new();
            while let Some(&id) = component.iter().find(|id| called.contains_key(id) && !done.contains(*id)) {
                done.push(id);
                let is_hot = called[&id] || self.graph.is_recursive(id);
                copies.extend(self.copy(id, is_hot).map(|copy| (id, copy)));
                note_calls(&copies.get(&id).unwrap_or(&self.program.routines[id.0]).body, is_hot, &mut called);
            }
        }
        copies
    }

    fn copy(&self, id: FnId, is_hot: bool) -> Option<Routine> {
        let (unit, plain) = (self.program.unit, &self.program.routines[id.0]);
        let is_busy = contains(&plain.body, &is_loop) || (is_hot && !plain.callees().is_empty());
        (is_busy && is_tunable(unit, plain) && size(&plain.body) <= LARGEST).then_some(())?;
        let mut copy = plain.clone();
        let (routine, mut has_vectors) = (&mut copy, false);
        self.pass("inline", routine, &mut |routine| self.inliner.inline_into(id, routine, is_hot));
        self.pass("pushes", routine, &mut |routine| flatten::expand_pushes(unit, routine));
        flatten::normalise(self, routine);
        self.pass("elements", routine, &mut |routine| flatten::split_arrays(unit, routine));
        self.pass("mappings", routine, &mut |routine| flatten::hoist_exits(unit, routine));
        self.pass("full", routine, &mut |routine| flatten::add_full_pieces(unit, routine, is_hot));
        self.pass("lists", routine, &mut |routine| flatten::expand_lists(unit, routine));
        self.pass("choices", routine, &mut |routine| flatten::join_assignments(unit, routine));
        self.pass("variants", routine, &mut |routine| flatten::forward_variants(unit, routine));
        self.pass("cache", routine, &mut |routine| flatten::cache_in_variables(unit, self.calls, routine));
        self.pass("peel", routine, &mut |routine| flatten::peel_gathering_loops(unit, routine));
        self.clean(routine);
        self.pass("relay", routine, &mut |routine| relay::relay_stores(unit, routine));
        self.pass("runs", routine, &mut |routine| has_vectors = runs::add_runs(unit, routine, is_hot));
        self.clean(routine);
        self.pass("divisions", routine, &mut |routine| divisions::cheapen(unit, routine));
        if has_vectors {
            self.pass("narrow", routine, &mut |routine| narrow::narrow(unit, routine));
        }
        self.pass("selects", routine, &mut |routine| selects::convert(unit, routine, is_hot));
        self.pass("classes", routine, &mut |routine| classes::tabulate(unit, routine, is_hot));
        self.pass("chains", routine, &mut |routine| chains::shorten(unit, routine));
        self.pass("words", routine, &mut |routine| words::merge_stores(unit, routine));
        self.pass("loads", routine, &mut |routine| loads::keep(unit, routine, is_hot));
        self.pass("sweep", routine, &mut |routine| flatten::sweep(unit, routine));
        self.pass("heads", routine, &mut flatten::restore_heads);
        unrolling::choose(unit, routine, is_hot);
        let instructions = machine::instructions(self.program, routine, has_vectors);
        routine.role =
            Role::Tuned(Tuning { instructions, is_restricted: machine::may_restrict(unit, routine, &self.trapping) });
        // A fault of ours must not reach a user's program.
        validate(self.program, routine, Stage::Tuned).is_ok().then_some(copy)
    }

    fn clean(&self, routine: &mut Routine) {
        let unit = self.program.unit;
        self.pass("propagate", routine, &mut |routine| flatten::propagate(unit, routine));
        self.pass("sweep", routine, &mut |routine| flatten::sweep(unit, routine));
        self.pass("straighten", routine, &mut |routine| tidy::straighten(unit, self.calls, routine));
    }

    fn pass(&self, name: &str, routine: &mut Routine, rewrite: &mut dyn FnMut(&mut Routine)) {
        rewrite(routine);
        if self.insists {
            insist(self.program, routine, Stage::Tuned, name);
        }
    }
}

fn note_calls(block: &[Stmt], is_hot: bool, called: &mut BTreeMap<FnId, bool>) {
    for stmt in block {
        stmt.kind.callee().into_iter().for_each(|callee| *called.entry(callee).or_default() |= is_hot);
        stmt.blocks().into_iter().for_each(|inner| note_calls(inner, is_hot || is_loop(&stmt.kind), called));
    }
}
