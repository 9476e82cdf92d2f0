//! Chooses the routines whose reference parameters are `restrict`, as the borrow rules allow.

use super::calls_of;
use crate::routine::{Role, Routine};
use crate::tidy::Usage;
use stipula_ir::*;

/// How deep calls are followed.
const CALL_DEPTH: usize = 4;

/// Whether one parameter writes and another reads, in a routine that cannot trap once it has begun. A compiler takes
/// it that nobody sees what a `restrict` pointer stores before a call that never returns, but a trap handler may.
pub fn may_restrict(unit: &Unit, routine: &Routine, routines: &[Routine]) -> bool {
    let references = || routine.params.iter().filter(|param| routine.vars[param.0].ty.pointee().is_some());
    let writes = |param: &VarId| -> bool { matches!(routine.vars[param.0].ty, Ty::Ref(Mutability::Mutable, _)) };
    let (usage, checks) = (Usage::of(routine), &unit.functions[routine.source.0].checks);
    // A parameter that is assigned may come to point where another does.
    let is_fixed = references().all(|param| !usage[*param].changes);
    let is_on_entry = |check: &Check| -> bool { checks[check.id.0].kind == CheckKind::Requires };
    is_fixed
        && references().count() > 1
        && references().any(writes)
        && !may_trap(routine, routines, CALL_DEPTH, &is_on_entry)
}

fn may_trap(routine: &Routine, routines: &[Routine], depth: usize, is_harmless: &dyn Fn(&Check) -> bool) -> bool {
    let mut found = routine.has_heap_numbers || matches!(routine.role, Role::Foreign | Role::Imported);
    routine.visit(&mut |stmt| {
        let calls_trap = |(callee, _): (FnId, &[Expr])| -> bool {
            depth == 0 || may_trap(&routines[callee.0], routines, depth - 1, &|_| false)
        };
        found = found
            || match &stmt.kind {
                StmtKind::Check(check) => !is_harmless(check),
                StmtKind::Call { callee: Callee::Pointer(..), .. } => true,
                StmtKind::Memory(op) => !matches!(op, MemoryOp::Swap(..) | MemoryOp::Copy(..)),
                _ => false,
            }
            || calls_of(stmt).into_iter().any(calls_trap);
    });
    found
}
