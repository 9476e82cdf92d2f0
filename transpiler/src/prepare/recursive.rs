//! A copy or a comparison of a type that contains itself cannot be written out, so each such type has routines for them.

use super::specs::Specs;
use super::{equality, memory};
use crate::code::*;

/// The routine that does a job for a type, if the type needs one. Two for each of `Unit::adts` follow the functions.
pub fn routine_for(unit: &Unit, ty: &Ty, job: Job) -> Option<FnId> {
    let Ty::Adt(id) = ty else { return None };
    let is_recursive = crate::abi::parts(unit, ty).into_iter().any(|field| unit.leads_back(ty, field));
    is_recursive.then(|| FnId(unit.functions.len() + 2 * id.0 + usize::from(job == Job::Equal)))
}

pub fn placeholders(unit: &Unit) -> impl Iterator<Item = Routine> {
    (0..2 * unit.adts.len()).map(|_| Routine::new(FnId(0), &Function::default(), Role::Absent))
}

/// Gives code to the routines that others call.
pub fn define(program: &mut Program, specs: &mut Specs) {
    let unit = program.unit;
    let mut pending: Vec<FnId> = program.routines.iter().chain(specs.routines()).flat_map(Routine::callees).collect();
    while let Some(id) = pending.pop() {
        let Some(nth) = id.0.checked_sub(unit.functions.len()).filter(|nth| *nth < 2 * unit.adts.len()) else {
            continue;
        };
        let routine = &mut program.routines[id.0];
        if routine.role == Role::Absent {
            build(unit, routine, AdtId(nth / 2), if nth % 2 == 0 { Job::Clone } else { Job::Equal });
            super::lower(unit, routine, specs);
            pending.extend(routine.callees());
        }
    }
}

fn build(unit: &Unit, routine: &mut Routine, id: AdtId, job: Job) {
    routine.role = Role::Helper(job, id);
    let names: &[&str] = if job == Job::Clone { &["value"] } else { &["left", "right"] };
    routine.params =
        names.iter().map(|name| routine.temporary(name, Ty::Adt(id).borrowed(Mutability::Shared))).collect();
    let values: Vec<Expr> = routine.params.iter().map(|param| routine.var(*param).pointee()).collect();
    let mut builder = Builder::new(unit, routine);
    let result = match job {
        Job::Clone => memory::clone_of_parts(&mut builder, &values[0]),
        Job::Equal => equality::equal_records(unit, builder.routine, &values[0], &values[1]),
    };
    builder.routine.result = result.ty.clone();
    builder.push(StmtKind::Return(result));
    routine.body = builder.out;
}
