//! Makes hot loops fast. Each pass rewrites routines into others of the same meaning, after the proven checks are gone,
//! and moves no check that is left.
//!
//! What is only good on a fast machine stands behind a macro of `stipula_tune.h`, beside the plain code.

mod aliasing;
mod bits;
mod blocks;
mod chains;
mod data;
mod idioms;
mod narrow;
mod selects;
mod stores;
mod sums;
mod tables;
mod vectors;

use crate::interval::{Interval, Intervals};
use crate::routine::{Builder, Program, Routine, contains};
use crate::tidy::{Calls, Usage};
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

/// What the emitter must know of a tuned routine.
#[derive(Clone, Debug, Default)]
pub struct Tuning {
    /// Blocks that only do sooner what the code after them would do, each with what to say of it.
    pub shortcuts: BTreeMap<Label, &'static str>,
    /// Variables that are constant tables of 256 entries. Each entry is the exclusive or of these, by its index's bits.
    pub tables: BTreeMap<VarId, [u64; 8]>,
    /// `i64` variables whose value a compiler should not fold into the operation that uses it.
    pub apart: BTreeSet<VarId>,
    /// Loops that look each element up in a table, which a compiler would vectorise at a loss.
    pub lookups: BTreeSet<Label>,
    /// Its reference parameters are `restrict`.
    pub restricted: bool,
    /// It is worth compiling once for each set of vector instructions.
    pub vectorised: bool,
}

/// The two values of a select, which evaluates both: the one for `true` first, and the condition.
pub fn as_select(expr: &Expr) -> Option<[&Expr; 3]> {
    let ExprKind::Index(pair, which) = &expr.kind else { return None };
    match (&pair.kind, &which.kind) {
        (ExprKind::Array(pair), ExprKind::Cast(_, test))
            if pair.len() == 2
                && test.ty == Ty::Bool
                && expr.ty.int().is_some_and(|int| int.bits <= 64)
                && !pair.iter().any(calls) =>
        {
            Some([test, &pair[1], &pair[0]])
        }
        _ => None,
    }
}

pub use stores::as_word_store;

pub fn tune(program: &mut Program, proof: &Proof, calls: &Calls) {
    let unit = program.unit;
    let data = data::data_variables(&program.routines);
    let has_loop = |routine: &Routine| -> bool { contains(&routine.body, &|kind| matches!(kind, StmtKind::Loop(_))) };
    let hot: Vec<usize> =
        (0..data.len()).filter(|&nth| data[nth].in_loop || has_loop(&program.routines[nth])).collect();
    for nth in hot {
        let mut routine = program.routines[nth].clone();
        let intervals = proven_intervals(unit, &routine, proof);
        let mut builder = Builder::new(unit, &mut routine);
        blocks::take_shortcuts(&mut builder, &program.routines, &intervals);
        chains::shorten(&mut builder, &intervals);
        selects::convert(&mut builder, &data[nth], &intervals);
        vectors::choose(unit, &mut routine, &program.routines, data[nth].in_loop);
        routine.tuning.restricted = has_loop(&routine) && aliasing::may_restrict(unit, &routine, &program.routines);
        // One with no loop is inlined into its caller's.
        if routine.tuning.vectorised || !has_loop(&routine) {
            narrow::narrow(&mut routine, &intervals);
        }
        if routine.tuning.vectorised {
            stores::pack(&mut routine, calls);
        }
        program.routines[nth] = routine;
    }
}

/// What the prover found, and what follows for each variable that is never changed.
fn proven_intervals<'a>(unit: &'a Unit, routine: &Routine, proof: &Proof) -> Intervals<'a> {
    let mut intervals = Intervals::new(unit);
    let ranges = proof.functions.get(routine.source.0).into_iter().flat_map(|function| &function.ranges);
    let usage = Usage::of(routine);
    // Tidying may give a variable the values of another, and an entry sees parameters before their checks.
    let ranges = ranges
        .filter(|(var, _)| !routine.params.contains(var) && !routine.heirs.contains(var) && !usage[**var].changes);
    intervals.vars.extend(ranges.map(|(var, (low, high))| (*var, Interval { low: low.clone(), high: high.clone() })));
    routine.visit(&mut |stmt| {
        if let StmtKind::Let(var, Some(value)) = &stmt.kind
            && value.ty.int().is_some()
            && !usage[*var].changes
            && let Some(found) = intervals.of(value)
        {
            let known = intervals.vars.remove(var);
            intervals.vars.insert(*var, known.map_or(found.clone(), |known| known.meet(&found)));
        }
    });
    intervals
}

/// `value as ty`
fn cast(value: &Expr, ty: &Ty) -> Expr {
    match (value.as_int(), ty.int()) {
        _ if value.ty == *ty => value.clone(),
        (Some(number), Some(int)) if int.contains(number) => Expr::new(value.kind.clone(), ty.clone()),
        _ => Expr::new(ExprKind::Cast(Overflow::Wrap, value.clone()), ty.clone()),
    }
}

/// `expr` with each part that is a key of `values` replaced, all at once.
fn replace(expr: &Expr, values: &[(Expr, Expr)]) -> Expr {
    if let Some((_, value)) = values.iter().rfind(|(key, _)| key == expr) {
        return value.clone();
    }
    let replaced = expr.map(&mut |operand| replace(operand, values));
    if let ExprKind::Deref(reference) = &replaced.kind { reference.pointee() } else { replaced }
}

/// Whether an expression calls a routine, and so may not be repeated, moved or dropped.
fn calls(expr: &Expr) -> bool {
    expr.any(&mut |node| matches!(node.kind, ExprKind::SpecCall(..)))
}

/// The direct calls of a statement itself, with their arguments.
fn calls_of(stmt: &Stmt) -> Vec<(FnId, &[Expr])> {
    let mut found = Vec::new();
    if let StmtKind::Call { callee: Callee::Direct(callee), args, .. } = &stmt.kind {
        found.push((*callee, args.as_slice()));
    }
    for expr in stmt.exprs() {
        expr.visit(&mut |node| {
            if let ExprKind::SpecCall(callee, args) = &node.kind {
                found.push((*callee, args.as_slice()));
            }
        });
    }
    found
}

fn occurs(part: &Expr, whole: &Expr) -> bool {
    whole.any(&mut |node| node == part)
}

/// The value of a literal or a named constant.
fn constant(intervals: &Intervals, expr: &Expr) -> Option<BigInt> {
    let closed = !expr.any(&mut |node| matches!(node.kind, ExprKind::Var(_)));
    intervals.of(expr).filter(|found| closed && found.low == found.high).map(|found| found.low)
}
