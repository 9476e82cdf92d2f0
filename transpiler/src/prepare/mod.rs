//! From functions with contracts and verdicts to routines of plain statements.
//!
//! What can no longer occur afterwards: a proven check; a contract apart from the code; a `Guard`, `Let`, `Old`,
//! `SpecCall` or quantifier; an `int` that a machine type could hold; integers of two types in one comparison; equality of records;
//! a value that C cannot write as one expression; and the memory operations that are loops.

mod contracts;
mod entries;
mod equality;
mod forged;
mod implied;
mod memory;
mod narrow;
mod old;
mod params;
mod recursive;
mod rotations;
mod specs;
mod unfold;

pub use forged::with_invariants_required;

use crate::code::*;
use crate::tidy::simplify;
use specs::Specs;
use std::collections::BTreeSet;

pub fn prepare<'a>(unit: &'a Unit, proof: &Proof, audit: bool) -> Program<'a> {
    let mut with_code = unit.functions.iter().filter(|it| it.is_emitted() && !matches!(it.body, Body::Opaque(_)));
    assert!(with_code.all(|function| has_c_form(unit, function)), "a function that has no C form is to be emitted");
    let mut program = entries::plan(unit, &contracts::Remaining { unit, proof, audit });
    let mut specs = Specs::new(unit, program.routines.len());
    for routine in &mut program.routines {
        if matches!(routine.role, Role::Main | Role::Unchecked | Role::Trusting) {
            map_clauses(&mut routine.body, &mut |_, clause| implied::drop_implied(clause));
            old::save(unit, routine);
            lower(unit, routine, &mut specs);
        }
    }
    recursive::define(&mut program, &mut specs);
    program.routines.extend(specs.into_routines());
    program
}

/// The C has no form for an opaque type, or a call of an opaque body that no one supplies.
fn has_c_form(unit: &Unit, function: &Function) -> bool {
    let is_callable = |callee: &Function| {
        callee.is_supplied() || callee.annotations.is_stranger || !matches!(callee.body, Body::Opaque(_))
    };
    let types: BTreeSet<&Ty> = function.vars.iter().map(|var| &var.ty).collect();
    !types.into_iter().any(|ty| unit.reaches(ty, &|part| matches!(part, Ty::Opaque(_))))
        && function.callees().iter().map(|callee| &unit.functions[callee.0]).all(is_callable)
}

/// The passes that serve code and spec functions alike.
fn lower(unit: &Unit, routine: &mut Routine, specs: &mut Specs) {
    equality::expand_all(unit, routine);
    map_exprs(&mut routine.body, &mut |expr| simplify(unit, expr));
    narrow::narrow(unit, routine, specs);
    memory::expand(unit, routine);
    unfold::unfold(unit, routine, specs);
    params::copy(unit, routine);
}

/// For each function, its remaining checks that need the heap, by themselves or in a spec function.
pub fn heap_checks(program: &Program) -> Vec<Vec<CheckId>> {
    let mut found = vec![BTreeSet::<CheckId>::new(); program.unit.functions.len()];
    for routine in
        program.routines.iter().filter(|routine| matches!(routine.role, Role::Main | Role::Unchecked | Role::Trusting))
    {
        let indirect = routine.spec_calls.iter().filter(|(_, callees)| reaches_heap(program, callees));
        found[routine.source.0].extend(routine.heap_checks.iter().chain(indirect.map(|(check, _)| check)));
    }
    found.into_iter().map(Vec::from_iter).collect()
}

fn reaches_heap(program: &Program, callees: &BTreeSet<FnId>) -> bool {
    let mut seen = callees.clone();
    let mut pending = Vec::from_iter(callees);
    while let Some(callee) = pending.pop() {
        let routine = &program.routines[callee.0];
        if !routine.heap_checks.is_empty() {
            return true;
        }
        pending.extend(routine.spec_calls.values().flatten().filter(|next| seen.insert(**next)));
    }
    false
}
