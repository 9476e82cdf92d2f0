//! Puts literals and copies where they are known.

use crate::code::*;
use crate::tidy::Usage;
use crate::tune::analysis::{fold_node, written};
use std::collections::{BTreeMap, BTreeSet};

/// A variable's value: a literal, a blank, or another variable that has not changed since.
type Known = BTreeMap<VarId, Expr>;

/// So many values are followed at once. This keeps the pass linear.
const MOST_KNOWN: usize = 128;

pub fn propagate(unit: &Unit, routine: &mut Routine) {
    let mut propagator = Propagator { unit, usage: Usage::of(unit, routine), exits: BTreeMap::new() };
    propagator.scope(&mut routine.body, Known::new());
}

struct Propagator<'a> {
    unit: &'a Unit,
    usage: Usage,
    /// What holds at every `Break` so far to each open label.
    exits: BTreeMap<Label, Known>,
}

/// A blank may as well be any literal.
fn join(a: Option<Known>, b: Option<Known>) -> Option<Known> {
    let (Some(a), Some(b)) = (&a, &b) else { return a.or(b) };
    let is_open = |blank: &Expr, other: &Expr| blank.kind == ExprKind::Blank && other.as_var().is_none();
    let common = a.iter().filter_map(|(var, a)| match b.get(var)? {
        b if is_open(a, b) => Some((*var, b.clone())),
        b => (a == b || is_open(b, a)).then(|| (*var, a.clone())),
    });
    Some(common.collect())
}

fn forget(known: &mut Known, vars: &BTreeSet<VarId>) {
    known.retain(|var, value| !vars.contains(var) && !value.as_var().is_some_and(|source| vars.contains(&source)));
}

impl Propagator<'_> {
    fn expr(&self, expr: &Expr, known: &Known) -> Expr {
        match expr.as_var().and_then(|var| known.get(&var)) {
            Some(value) if value.kind != ExprKind::Blank => value.clone(),
            _ => fold_node(self.unit, expr.map(&mut |operand| self.expr(operand, known))),
        }
    }

    /// What holds at the end of a block, if that is reached.
    fn scope(&mut self, block: &mut Block, known: Known) -> Option<Known> {
        let mut known = self.stmts(block, known);
        let declared: BTreeSet<VarId> = block.iter().filter_map(|stmt| stmt.kind.declared()).collect();
        if !declared.is_empty() {
            known.iter_mut().chain(self.exits.values_mut()).for_each(|known| forget(known, &declared));
        }
        known
    }

    fn stmts(&mut self, block: &mut Block, mut known: Known) -> Option<Known> {
        for at in 0..block.len() {
            let Some(after) = self.stmt(&mut block[at], known) else {
                // The code after it is dead, and C must see that the end is not reached.
                let pos = block[at].pos;
                block.truncate(at + 1);
                block.extend((!leaves(block)).then_some(Stmt { kind: StmtKind::Unreachable, pos }));
                return None;
            };
            known = after;
        }
        Some(known)
    }

    fn stmt(&mut self, stmt: &mut Stmt, mut known: Known) -> Option<Known> {
        if let StmtKind::Loop(_) = stmt.kind {
            forget(&mut known, &written(std::slice::from_ref(stmt)));
        }
        let targets: BTreeSet<VarId> = stmt.kind.targets().into_iter().filter_map(Expr::root).collect();
        match &mut stmt.kind {
            StmtKind::Let(var, Some(value)) => self.assign(*var, value, &mut known),
            StmtKind::Assign(place, value) if let Some(var) = place.as_var() => {
                let was_blank = known.get(&var).is_some_and(|known| known.kind == ExprKind::Blank);
                self.assign(var, value, &mut known);
                if was_blank && value.kind == ExprKind::Blank {
                    stmt.kind = StmtKind::Block(None, Block::new());
                }
            }
            StmtKind::Loop(repeat) => return self.repeat(repeat, known),
            kind => {
                // A place that is stored to must stay the place.
                let before = if targets.iter().any(|var| known.contains_key(var)) { &Known::new() } else { &known };
                kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr, before));
                forget(&mut known, &targets);
            }
        }
        match &mut stmt.kind {
            StmtKind::If(test, then, otherwise) => {
                if let Some(taken) = test.as_bool() {
                    stmt.kind = StmtKind::Block(None, std::mem::take(if taken { then } else { otherwise }));
                    return self.stmt(stmt, known);
                }
                join(self.scope(then, known.clone()), self.scope(otherwise, known))
            }
            StmtKind::Block(label, inner) => {
                join(self.scope(inner, known), label.and_then(|label| self.exits.remove(&label)))
            }
            StmtKind::Break(label) => {
                let all = join(self.exits.remove(label), Some(known));
                self.exits.extend(all.map(|all| (*label, all)));
                None
            }
            StmtKind::Check(check) if check.condition.as_bool() == Some(false) => None,
            StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Unreachable => None,
            _ => Some(known),
        }
    }

    fn assign(&self, var: VarId, value: &mut Expr, known: &mut Known) {
        let is_blank =
            value.as_var().and_then(|source| known.get(&source)).is_some_and(|it| it.kind == ExprKind::Blank);
        *value = if is_blank { value.with(ExprKind::Blank) } else { self.expr(value, known) };
        forget(known, &[var].into());
        let is_simple = match &value.kind {
            ExprKind::Var(source) => *source != var && !self.usage[*source].is_borrowed,
            ExprKind::Record(_, fields) => fields.is_empty(),
            kind => matches!(kind, ExprKind::Int(..) | ExprKind::Bool(_) | ExprKind::Blank),
        };
        let is_followed = !self.usage[var].is_borrowed && !self.unit.owns_heap(&value.ty);
        if is_simple && is_followed && (self.usage[var].changes || value.as_var().is_some()) {
            if known.len() == MOST_KNOWN {
                known.pop_first();
            }
            known.insert(var, value.clone());
        }
    }

    /// `known` holds throughout the loop.
    fn repeat(&mut self, repeat: &mut Loop, known: Known) -> Option<Known> {
        let ends = match &mut repeat.head {
            LoopHead::While(before, test) => {
                let tested = self.stmts(before, known.clone());
                *test = tested.as_ref().map_or(Expr::bool(true), |known| self.expr(test, known));
                if tested.is_none() {
                    repeat.body.clear();
                }
                self.scope(&mut repeat.body, tested.unwrap_or_default());
                let declared = before.iter().filter_map(|stmt| stmt.kind.declared()).collect();
                self.exits.values_mut().for_each(|known| forget(known, &declared));
                test.as_bool() != Some(true)
            }
            LoopHead::Range(range) => {
                for bound in [&mut range.low, &mut range.high, &mut range.step] {
                    *bound = self.expr(bound, &known);
                }
                self.scope(&mut repeat.body, known.clone());
                self.exits.values_mut().for_each(|known| forget(known, &[range.var].into()));
                true
            }
        };
        join(ends.then_some(known), self.exits.remove(&repeat.label))
    }
}
