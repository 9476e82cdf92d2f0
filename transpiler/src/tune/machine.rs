//! Chooses what a C compiler is told of a whole routine: for which instructions to compile it, and whether its
//! references are `restrict`.

use super::analysis::{has_node, is_loop};
use crate::abi::is_absent;
use crate::code::*;
use crate::tidy::Usage;

/// A version costs as much code as the routine, so it must promise a gain.
pub fn instructions(program: &Program, routine: &Routine, has_vectors: bool) -> Instructions {
    // The macro takes the result's type apart from the name, and a list of parameters that is not empty.
    let has_params = routine.params.iter().any(|param| !is_absent(program.unit, &routine.vars[param.0].ty));
    let has_bits = contains(&routine.body, &|kind| {
        is_loop(kind) && kind.blocks().into_iter().any(|block| has_node(block, &gains_from_bmi))
    });
    match (
        has_params && routine.result.pointee().is_none_or(|_| crate::abi::is_slice_reference(&routine.result)),
        has_vectors,
    ) {
        (true, true) => Instructions::Vectors,
        (true, false) if has_bits => Instructions::Bits,
        _ => Instructions::Baseline,
    }
}

fn gains_from_bmi(node: &Expr) -> bool {
    use {BinaryOp::*, UnaryOp::*};
    match &node.kind {
        ExprKind::Binary(Shl | Shr, _, _, by) => by.as_int().is_none(),
        ExprKind::Binary(RotateLeft | RotateRight, ..) | ExprKind::Helper(Helper::Quotient | Helper::Remainder, _) => {
            true
        }
        ExprKind::Unary(op, _) => matches!(op, CountOnes | LeadingZeros | TrailingZeros | Floor | Ceil | Trunc | Round),
        _ => false,
    }
}

pub fn computes_floats(routine: &Routine) -> bool {
    let is_operation = |node: &Expr| matches!((&node.kind, &node.ty), (ExprKind::Binary(..), Ty::Float(_)));
    matches!(routine.role, Role::Tuned(_)) && has_node(&routine.body, &is_operation)
}

/// For each routine, whether it or a callee can trap.
pub fn trapping(program: &Program, graph: &Graph) -> Vec<bool> {
    let own = graph.gather(|id| Vec::from_iter(traps(&program.routines[id.0], &|_| false).then_some(())));
    own.iter().map(|found| !found.is_empty()).collect()
}

fn traps(routine: &Routine, is_harmless: &dyn Fn(&Stmt) -> bool) -> bool {
    let mut found = routine.has_heap_numbers || matches!(routine.role, Role::Foreign | Role::Imported);
    routine.visit(&mut |stmt| {
        found |= match &stmt.kind {
            StmtKind::Check(_) => !is_harmless(stmt),
            StmtKind::Call { callee, .. } => matches!(callee, Callee::Pointer(_)),
            StmtKind::Memory(op) => op.allocates(),
            _ => false,
        }
    });
    found
}

/// Whether one parameter writes and another reads, in a routine that cannot trap once it has begun. A compiler takes
/// it that nobody sees what a `restrict` pointer stores before a call that never returns, but a trap handler may.
pub fn may_restrict(unit: &Unit, routine: &Routine, trapping: &[bool]) -> bool {
    let references = || routine.params.iter().filter(|param| routine.vars[param.0].ty.pointee().is_some());
    let writes = |param: &VarId| matches!(routine.vars[param.0].ty, Ty::Ref(Mutability::Mutable, _));
    let usage = Usage::of(unit, routine);
    // A parameter that is assigned may come to point where another does, as one that leads to a cell may from the start.
    references().all(|param| !usage[*param].changes && !unit.reaches(&routine.vars[param.0].ty, &Ty::is_sealed))
        && references().count() > 1
        && references().any(writes)
        && !traps(routine, &|check| routine.is_requires(unit, check))
        && !routine.callees().iter().any(|callee| trapping[callee.0])
}
