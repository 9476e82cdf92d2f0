//! A piece of a slice, as `chunks` gives, mostly has its full length. A copy or a loop over it gets a version for that
//! length, which a compiler makes a few whole moves of.

use crate::code::*;
use crate::exprs::len;
use crate::tidy::Usage;
use crate::tune::analysis::{fold, is_loop, size};
use crate::tune::rename::duplicate;
use std::collections::BTreeMap;

const LONGEST: u32 = 64;
/// As [`size`] counts.
const LARGEST: usize = 120;

/// The routine `is_hot` if a loop or a recursion calls it.
pub fn add_full_pieces(unit: &Unit, routine: &mut Routine, is_hot: bool) {
    let (usage, mut limits) = (Usage::of(unit, routine), BTreeMap::new());
    routine.visit(&mut |stmt| {
        if let StmtKind::Let(var, Some(value)) = &stmt.kind
            && !(usage[*var].changes || usage[*var].is_borrowed)
            && let Some(limit) = limit(value, &limits)
        {
            limits.insert(*var, limit);
        }
    });
    if !limits.is_empty() {
        let body = std::mem::take(&mut routine.body);
        routine.body = block(&mut Builder::new(unit, routine), body, &limits, is_hot);
    }
}

/// The small number to which a value is cut down.
fn limit(value: &Expr, limits: &BTreeMap<VarId, Expr>) -> Option<Expr> {
    let is_small = |side: &&Expr| side.as_int().is_some_and(|it| (2.into()..=LONGEST.into()).contains(it));
    match &value.kind {
        ExprKind::Var(var) => limits.get(var).cloned(),
        ExprKind::Binary(BinaryOp::Min, _, a, b) => [a, b].into_iter().find(is_small).cloned(),
        _ => None,
    }
}

fn block(builder: &mut Builder, stmts: Block, limits: &BTreeMap<VarId, Expr>, is_hot: bool) -> Block {
    let with_version = |mut stmt: Stmt| {
        if let Some(both) = is_hot.then(|| versions(builder, &stmt, limits)).flatten() {
            return Stmt { kind: both, pos: stmt.pos };
        }
        let is_hot = is_hot || is_loop(&stmt.kind);
        stmt.kind
            .blocks_mut()
            .into_iter()
            .for_each(|inner| *inner = block(builder, std::mem::take(inner), limits, is_hot));
        stmt
    };
    stmts.into_iter().map(with_version).collect()
}

fn versions(builder: &mut Builder, stmt: &Stmt, limits: &BTreeMap<VarId, Expr>) -> Option<StmtKind> {
    let (unit, whole) = (builder.unit, std::slice::from_ref(stmt));
    let count = match &stmt.kind {
        StmtKind::Memory(MemoryOp::Copy(to, _)) => fold(unit, &len(unit, to)),
        StmtKind::Loop(repeat) if let LoopHead::Range(range) = &repeat.head => {
            (range.low.as_int().is_some() && !contains(&repeat.body, &is_loop)).then(|| range.high.clone())?
        }
        _ => return None,
    };
    let (var, full) = limits.iter().find(|(var, _)| count.mentions(**var))?;
    let is_known = fold(unit, &count.substituted(*var, full)).as_int().is_some();
    (is_known && size(whole) <= LARGEST).then_some(())?;
    let mut version = duplicate(builder.routine, whole);
    map_exprs(&mut version, &mut |expr| fold(unit, &expr.substituted(*var, full)));
    Some(StmtKind::If(builder.routine.var(*var).compare(CompareOp::Eq, full), version, whole.to_vec()))
}
