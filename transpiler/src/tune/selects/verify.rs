//! Shows that selects do what their branch does, by running both on symbols, in each case of the branch's tests.

use super::is_spare_room;
use crate::code::*;
use crate::exprs::opposite_order;
use crate::tune::analysis::{Facts, Trace, all, fold_node};

/// A branch with more tests than this is left as it is.
const MOST_TESTS: usize = 5;

pub fn trace<'a>(facts: &'a Facts<'a>, routine: &mut Routine, code: &[Stmt]) -> Option<Trace<'a>> {
    let end = routine.label();
    Trace::of(facts, routine, code, end, &|_, _| None)
}

/// Whether `selects` has the effect of the traced branch, wherever that meets its assumptions. That the selects are
/// defined there is the promise of `wrapping`.
pub fn agree(unit: &Unit, routine: &mut Routine, branch: &Trace, selects: &Block) -> bool {
    let facts = branch.facts.with_new(routine, selects);
    let Some(made) = trace(&facts, routine, selects) else { return false };
    let mut tests = Vec::new();
    let guards = branch.stores.iter().flat_map(|store| &store.guard);
    guards.for_each(|guard| add_tests(&canonical(unit, guard, &[]), &mut tests));
    for value in branch.changes.iter().map(|(_, value)| value).chain(branch.stores.iter().map(|store| &store.value)) {
        canonical(unit, value, &[]).visit(&mut |node| {
            if let ExprKind::If(test, ..) = &node.kind {
                add_tests(test, &mut tests);
            }
        });
    }
    tests.len() <= MOST_TESTS
        && (0..1u32 << tests.len()).all(|case| {
            let known: Vec<(Expr, bool)> =
                (0..).zip(&tests).map(|(nth, test)| (test.clone(), case >> nth & 1 == 1)).collect();
            let [wanted, found] = [branch, &made].map(|trace| effect(unit, trace, &known));
            wanted.is_some() && wanted == found.map(|found| without_idle_stores(unit, found, &wanted, selects))
        })
}

/// The slots that change, and the stores in their order.
type Effect = (Vec<(Expr, Expr)>, Vec<(Expr, Expr)>);

fn effect(unit: &Unit, trace: &Trace, known: &[(Expr, bool)]) -> Option<Effect> {
    let in_case = |expr: &Expr| canonical(unit, expr, known);
    let changes = trace.changes.iter().map(|(slot, value)| (slot.clone(), in_case(value)));
    let mut stores = Vec::new();
    for store in &trace.stores {
        if in_case(&all(&store.guard)).as_bool()? {
            stores.push((in_case(&store.place), in_case(&store.value)));
        }
    }
    Some((changes.filter(|(slot, value)| slot != value).collect(), stores))
}

/// Leaves out the stores that nothing can see: to the selects' own variables, past the end of a `Vec` that does not grow,
/// and of what a place held, before any other store.
fn without_idle_stores(unit: &Unit, (changes, stores): Effect, wanted: &Option<Effect>, selects: &Block) -> Effect {
    let is_wanted = |place: &Expr| wanted.iter().flat_map(|(_, stores)| stores).any(|(own, _)| own == place);
    let mut seen = Vec::new();
    for (place, value) in stores {
        let is_own = place.as_var().is_some_and(|var| selects.iter().any(|stmt| stmt.kind.declared() == Some(var)));
        let is_past = is_spare_room(unit, &place) && !changes.iter().any(|(slot, _)| place.operands()[1] == slot);
        if is_wanted(&place) || !(is_own || is_past || (seen.is_empty() && place == value)) {
            seen.push((place, value));
        }
    }
    (changes, seen)
}

fn add_tests(condition: &Expr, tests: &mut Vec<Expr>) {
    match condition.kind {
        ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) => {
            condition.operands().into_iter().for_each(|operand| add_tests(operand, tests));
        }
        _ => tests.extend((!tests.contains(condition)).then(|| condition.clone())),
    }
}

/// One spelling for what has the same value wherever the branch computes it, with the known tests decided.
fn canonical(unit: &Unit, expr: &Expr, known: &[(Expr, bool)]) -> Expr {
    use {BinaryOp::*, CompareOp::*};
    let outcome = |node: &Expr| {
        let spelled = (node.ty == Ty::Bool && !known.is_empty()).then(|| canonical(unit, node, &[]))?;
        let (test, is_negated) = if let ExprKind::Not(test) = &spelled.kind { (test, true) } else { (&spelled, false) };
        known.iter().find(|(own, _)| own == test).map(|(_, holds)| Expr::bool(*holds != is_negated))
    };
    if let Some(outcome) = outcome(expr) {
        return outcome;
    }
    // A minimum or a maximum is the operand that a known comparison says.
    if let ExprKind::Binary(op @ (Min | Max), _, a, b) = &expr.kind {
        let orders =
            [(a.compare(Lt, b), true), (a.compare(Le, b), true), (b.compare(Lt, a), false), (b.compare(Le, a), false)];
        if let Some(is_first_least) = orders.iter().find_map(|(test, says)| Some(outcome(test)?.as_bool()? == *says)) {
            return canonical(unit, if is_first_least == (*op == Min) { a } else { b }, known);
        }
    }
    let node = expr.map(&mut |operand| canonical(unit, operand, known));
    let node = match &node.kind {
        ExprKind::Not(inner) => return inner.negated(),
        ExprKind::Compare(op @ (Ne | Ge | Gt), a, b) if a.ty.is_integer() => {
            return fold_node(unit, a.compare(opposite_order(*op), b)).negated();
        }
        ExprKind::Select(test, a, b) => node.with(ExprKind::If(test.clone(), a.clone(), b.clone())),
        ExprKind::Binary(BitAnd, _, a, b) if node.ty == Ty::Bool => a.and(b),
        ExprKind::Binary(BitOr, _, a, b) if node.ty == Ty::Bool => a.or(b),
        ExprKind::Binary(op @ (Shl | Shr), overflow, a, by)
            if let (ExprKind::Binary(BitAnd, _, amount, mask), Some(int)) = (&by.kind, a.ty.int())
                && mask.is(int.bits as i32 - 1) =>
        {
            a.binary(*op, if *op == Shl { Overflow::Wrap } else { *overflow }, amount)
        }
        ExprKind::Binary(op @ (Add | Sub | Mul | Shl), Overflow::Never, a, b) if node.ty.int().is_some() => {
            a.binary(*op, Overflow::Wrap, b)
        }
        ExprKind::Cast(Overflow::Never, a) if node.ty.int().is_some() => {
            node.with(ExprKind::Cast(Overflow::Wrap, a.clone()))
        }
        _ => node,
    };
    fold_node(unit, node)
}
