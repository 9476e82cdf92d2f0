//! Decides which routines each function becomes: one, or a body and an entry that checks the `requires` and calls it.

use super::contracts::{self, Remaining};
use crate::abi::has_entry;
use crate::code::*;
use std::collections::BTreeSet;

pub fn plan<'a>(unit: &'a Unit, remaining: &Remaining) -> Program<'a> {
    let routines = unit.function_ids().map(|id| body(unit, id)).chain(super::recursive::placeholders(unit)).collect();
    let mut program = Program { unit, routines, entries: unit.function_ids().collect() };
    let (pointed_to, called) = (unit.pointer_targets(), called(unit));
    // Where a direct call to each function goes.
    let mut targets = program.entries.clone();
    for (id, function) in unit.function_ids().zip(&unit.functions) {
        if program.routines[id.0].role != Role::Main {
            continue;
        }
        let mut is_called = called.contains(&id) && !unit.defensive;
        if matches!(function.body, Body::Foreign(_) | Body::Opaque(_)) {
            let foreign = wrap_foreign(&mut program, id);
            if remaining.ensures(id).is_empty() {
                (targets[id.0], is_called) = (foreign, false);
            }
        }
        contracts::place(remaining, &mut program.routines[id.0]);
        if has_entry(function) || pointed_to.contains(&id) || unit.defensive {
            let written = function.checks.len() - super::forged::required(function).len();
            let (requires, invariants) = remaining.requires(id).into_iter().partition(|check| check.id.0 < written);
            add_entry(&mut program, id, requires, is_called);
            add_entry_for_c(&mut program, id, invariants);
        }
        if unit.defensive && !function.annotations.is_runtime {
            targets[id.0] = program.entries[id.0];
        }
    }
    for routine in &mut program.routines[..targets.len()] {
        visit_mut(&mut routine.body, &mut |kind| {
            if let StmtKind::Call { callee: Callee::Direct(callee), .. } = kind {
                *callee = *targets.get(callee.0).unwrap_or(callee);
            }
        });
    }
    program
}

fn body(unit: &Unit, id: FnId) -> Routine {
    let function = &unit.functions[id.0];
    let role = match function.body {
        _ if !function.is_emitted() => Role::Absent,
        _ if function.is_supplied() => Role::Main,
        Body::Code(_) | Body::Foreign(_) => Role::Main,
        Body::Imported { .. } => Role::Imported,
        Body::Missing | Body::Spec { .. } | Body::Opaque(_) => Role::Absent,
    };
    Routine::new(id, function, role)
}

/// The functions that the unit's source calls directly. A twin is no part of that, and can do with a checking entry.
fn called(unit: &Unit) -> BTreeSet<FnId> {
    let is_source = |caller: &&Function| caller.access != Access::Twin && caller.is_emitted();
    unit.functions.iter().filter(is_source).flat_map(Function::callees).collect()
}

fn add(program: &mut Program, routine: Routine) -> FnId {
    program.routines.push(routine);
    FnId(program.routines.len() - 1)
}

/// Gives a foreign function a body that calls the existing C, so that its contract is placed like any other.
fn wrap_foreign(program: &mut Program, id: FnId) -> FnId {
    let foreign = add(program, Routine::new(id, &program.unit.functions[id.0], Role::Foreign));
    forward(program.unit, &mut program.routines[id.0], foreign);
    foreign
}

fn add_entry(program: &mut Program, id: FnId, requires: Vec<Check>, is_called: bool) {
    let function = &program.unit.functions[id.0];
    if (is_called && !requires.is_empty()) || function.annotations.unchecked_entry {
        let mut entry = Routine::new(id, function, Role::Main);
        forward(program.unit, &mut entry, id);
        program.routines[id.0].role = Role::Unchecked;
        program.entries[id.0] = add(program, entry);
    }
    check_first(program.unit, &mut program.routines[program.entries[id.0].0], requires);
}

fn check_first(unit: &Unit, routine: &mut Routine, checks: Vec<Check>) {
    let mut builder = Builder::new(unit, routine);
    contracts::check_all(&mut builder, checks);
    builder.routine.body.splice(..0, builder.out);
}

fn add_entry_for_c(program: &mut Program, id: FnId, invariants: Vec<Check>) {
    if !invariants.is_empty() {
        let (mut entry, inner) = (Routine::new(id, &program.unit.functions[id.0], Role::Main), program.entries[id.0]);
        forward(program.unit, &mut entry, inner);
        program.routines[inner.0].role = Role::Trusting;
        check_first(program.unit, &mut entry, invariants);
        add(program, entry);
    }
}

/// Makes the routine pass its arguments on.
fn forward(unit: &Unit, routine: &mut Routine, callee: FnId) {
    let args = routine.params.iter().map(|param| routine.var(*param)).collect();
    let result = (!routine.result.is_unit()).then(|| routine.temporary("result", routine.result.clone()));
    let value = result.map_or_else(Expr::unit, |result| routine.var(result));
    let mut builder = Builder::new(unit, routine);
    builder.push(StmtKind::Call { result, callee: Callee::Direct(callee), args });
    builder.push(StmtKind::Return(value));
    routine.body = builder.out;
}
