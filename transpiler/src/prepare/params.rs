//! Copies into a local variable each parameter that cannot serve as one in C: an array, which C passes by address, if
//! the function changes it; a slice, which is two parameters, if its address is taken; and whatever must be freed,
//! since a parameter can have no cleanup.

use crate::abi::is_slice_reference;
use crate::code::*;
use crate::tidy::Usage;

pub fn copy(unit: &Unit, routine: &mut Routine) {
    let usage = Usage::of(unit, routine);
    let mut copies = Vec::new();
    for (index, param) in routine.params.clone().into_iter().enumerate() {
        let Var { name, ty, pos, .. } = routine.vars[param.0].clone();
        let is_owned = unit.owns_heap(&ty) && routine.role != Role::Spec;
        let is_changed_array = matches!(ty, Ty::Array(..)) && usage[param].changes;
        if is_owned || is_changed_array || (is_slice_reference(&ty) && usage[param].is_borrowed) {
            let argument = routine.view(&format!("{name}_arg"), ty);
            routine.params[index] = argument;
            copies.push(Stmt { kind: StmtKind::Let(param, Some(routine.var(argument))), pos });
        }
    }
    routine.body.splice(..0, copies);
}
