//! Chooses the routines that are compiled once for each set of vector instructions. That triples their code, so it is
//! for those with a loop that a compiler can be expected to vectorise.

use super::occurs;
use crate::abi::is_absent;
use crate::routine::Routine;
use stipula_ir::*;

/// A loop of at most this many rounds is unrolled, and counts as part of the one around it.
const UNROLLED: u32 = 8;
/// How deep calls are followed.
const CALL_DEPTH: usize = 4;

/// `in_loop`: the routine is called in a loop, so choosing a version costs something in each round of that.
pub fn choose(unit: &Unit, routine: &mut Routine, routines: &[Routine], in_loop: bool) {
    let Routine { params, result, vars, body, source, tuning, .. } = routine;
    let mut loops = Vec::new();
    find_loops(body, 0, &mut loops);
    let deepest = loops.iter().map(|(depth, _)| *depth).max();
    loops.retain(|(_, inner)| is_straight(routines, &inner.body, CALL_DEPTH) && counts(inner) && is_parallel(inner));
    tuning.lookups =
        loops.iter().filter(|(_, inner)| walk(inner) == Walk::Translates).map(|(_, inner)| inner.label).collect();

    let always_runs = body.iter().any(|stmt| matches!(stmt.kind, StmtKind::Loop(_) | StmtKind::Block(..)));
    let gains = loops
        .iter()
        .any(|(depth, inner)| Some(*depth) == deepest && walk(inner) == Walk::Streams && !only_moves(inner));
    // The macro takes the result's type apart from the name, and a list of parameters that is not empty.
    let is_plain = params.iter().any(|param| !is_absent(unit, &vars[param.0].ty)) && result.pointee().is_none();
    let is_inlined = unit.functions[source.0].annotations.inline == Some(true);
    tuning.vectorised = gains && is_plain && !is_inlined && (always_runs || !in_loop);
}

/// Whether a loop only fills or copies, which a compiler leaves to the C library.
fn only_moves(inner: &Loop) -> bool {
    let is_neighbour = |place: &Expr| -> bool {
        !place.any(&mut |node| matches!(node.kind, ExprKind::Binary(op, ..) if op != BinaryOp::Add))
    };
    matches!(&inner.body[..], [Stmt { kind: StmtKind::Assign(place, value), .. }]
        if is_neighbour(place) && (value.as_int().is_some() || (value.is_place() && is_neighbour(value))))
}

/// How a loop goes through memory.
#[derive(PartialEq)]
enum Walk {
    /// In step with a counter.
    Streams,
    /// It also looks something up by what it finds, and stores bytes.
    Translates,
    Other,
}

/// The loops that are not unrolled, each with the number of those around it.
fn find_loops<'a>(block: &'a [Stmt], depth: usize, found: &mut Vec<(usize, &'a Loop)>) {
    for stmt in block {
        let long =
            if let StmtKind::Loop(inner) = &stmt.kind { Some(&**inner).filter(|inner| !is_short(inner)) } else { None };
        found.extend(long.map(|inner| (depth, inner)));
        stmt.blocks().into_iter().for_each(|inner| find_loops(inner, depth + usize::from(long.is_some()), found));
    }
}

/// Whether no round needs a variable from the one before, but for counters, and totals that nothing else reads.
fn is_parallel(inner: &Loop) -> bool {
    let (mut declared, mut updates, mut stmts) = (Vec::new(), Vec::new(), Vec::new());
    inner.body.iter().for_each(|stmt| stmt.visit(&mut |stmt| stmts.push(stmt)));
    for stmt in &stmts {
        match &stmt.kind {
            StmtKind::Let(var, _) => declared.push(*var),
            StmtKind::Assign(place, value) if !place.any(&mut |node| is_own_to_round(node, &declared)) => {
                updates.push((place, value))
            }
            _ => {}
        }
    }
    let is_carried = |arg: &Expr| -> bool {
        matches!(&arg.ty, Ty::Ref(Mutability::Mutable, pointee) if pointee.element().is_none())
            && !arg.any(&mut |node| is_own_to_round(node, &declared))
    };
    if stmts.iter().flat_map(|stmt| super::calls_of(stmt)).any(|(_, args)| args.iter().any(is_carried)) {
        return false;
    }
    updates.into_iter().all(|(place, value)| {
        let readers = stmts.iter().filter(|stmt| stmt.exprs().into_iter().any(|expr| occurs(place, expr)));
        let is_read_by_others = |stmt: &&&Stmt| -> bool {
            match &stmt.kind {
                StmtKind::Assign(target, _) => target != place,
                // The test of a running minimum or maximum.
                StmtKind::If(test, ..) => !test.operands().contains(&place),
                _ => true,
            }
        };
        let is_counter = matches!(&value.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, _, own, by) if own == place && by.as_int().is_some())
            && inner.body.iter().any(|stmt| matches!(&stmt.kind, StmtKind::Assign(target, _) if target == place));
        is_counter || (place.ty.is_integer() && is_total(place, value) && readers.filter(is_read_by_others).count() == 0)
    })
}

fn is_own_to_round(node: &Expr, declared: &[VarId]) -> bool {
    matches!(node.kind, ExprKind::Index(..)) || matches!(node.kind, ExprKind::Var(var) if declared.contains(&var))
}

/// Whether `value` is `place` combined with other things, in an order that does not matter.
fn is_total(place: &Expr, value: &Expr) -> bool {
    use BinaryOp::*;
    match (&value.kind, super::as_select(value)) {
        _ if value == place || !occurs(place, value) => true,
        (ExprKind::If(_, then, otherwise), _) | (_, Some([_, then, otherwise])) => {
            is_total(place, then) && is_total(place, otherwise)
        }
        (
            ExprKind::Binary(
                Add | Sub | Min | Max | BitAnd | BitOr | BitXor,
                Overflow::Never | Overflow::Wrap,
                left,
                right,
            ),
            _,
        ) => (left == place && !occurs(place, right)) || (right == place && !occurs(place, left)),
        _ => false,
    }
}

fn is_short(inner: &Loop) -> bool {
    let LoopHead::Range(range) = &inner.head else { return false };
    range.low.as_int().zip(range.high.as_int()).is_some_and(|(low, high)| high - low <= UNROLLED.into())
}

/// Whether a block has no way out but its end, or in a callee its returns.
fn is_straight(routines: &[Routine], block: &[Stmt], depth: usize) -> bool {
    block.iter().all(|stmt| {
        let is_plain = match &stmt.kind {
            StmtKind::Let(..)
            | StmtKind::Assign(..)
            | StmtKind::If(..)
            | StmtKind::Continue(_)
            | StmtKind::Block(..) => true,
            StmtKind::Memory(op) => matches!(op, MemoryOp::Swap(..) | MemoryOp::Copy(..)),
            StmtKind::Return(_) => depth < CALL_DEPTH,
            StmtKind::Loop(inner) => is_short(inner),
            StmtKind::Call { callee, .. } => matches!(callee, Callee::Direct(_)),
            StmtKind::Check(_) | StmtKind::Cell(_) | StmtKind::Break(_) | StmtKind::Unreachable => false,
        };
        let is_inlined =
            |callee: &Block| -> bool { depth > 0 && !callee.is_empty() && is_straight(routines, callee, depth - 1) };
        is_plain
            && stmt.blocks().into_iter().all(|inner| is_straight(routines, inner, depth))
            && super::calls_of(stmt).into_iter().all(|(callee, _)| is_inlined(&routines[callee.0].body))
    })
}

fn walk(inner: &Loop) -> Walk {
    let mut loaded = Vec::new();
    let (mut reads, mut looks_up, mut stores_bytes) = (false, false, false);
    let mut stmts = Vec::new();
    inner.body.iter().for_each(|stmt| stmt.visit(&mut |stmt| stmts.push(stmt)));
    for stmt in stmts {
        let is_data = |expr: &Expr| -> bool {
            expr.any(&mut |node| matches!(node.kind, ExprKind::Index(..)) || loaded.contains(&node.kind))
        };
        let mut note = |node: &Expr| {
            if let (ExprKind::Index(_, at) | ExprKind::Window { start: at, .. }, None) =
                (&node.kind, super::as_select(node))
            {
                reads = true;
                looks_up |= is_data(at);
            }
        };
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut note));
        match &stmt.kind {
            StmtKind::Let(var, Some(value)) if is_data(value) => loaded.push(ExprKind::Var(*var)),
            StmtKind::Assign(place, _) if !matches!(place.kind, ExprKind::Var(_)) => {
                stores_bytes |= place.ty.int().is_some_and(|int| int.bits <= 16)
            }
            _ => {}
        }
    }
    match (reads, looks_up, stores_bytes) {
        (true, false, _) => Walk::Streams,
        (_, true, true) => Walk::Translates,
        _ => Walk::Other,
    }
}

/// Whether the number of rounds is known when a loop starts.
fn counts(inner: &Loop) -> bool {
    let LoopHead::While(before, test) = &inner.head else { return true };
    let steps = |stmt: &Stmt| -> bool {
        matches!(&stmt.kind, StmtKind::Assign(place, value)
            if occurs(place, test) && matches!(value.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, ..)))
    };
    let is_bound =
        matches!(test.kind, ExprKind::Compare(..)) && !test.any(&mut |node| matches!(node.kind, ExprKind::Index(..)));
    before.is_empty() && is_bound && inner.body.iter().any(steps)
}
