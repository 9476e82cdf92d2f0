//! Straightens control flow: rebuilds `&&`, `?:` and early returns from the statements that stood for them, and removes
//! the jumps and blocks that are no longer needed.

use super::calls::Calls;
use super::simplify::{is_selectable, select};
use super::usage::Usage;
use crate::code::*;
use crate::exprs::{is_plain_enum, opposite};

/// A block with more exits than this keeps them as jumps, since nesting what follows each would be no clearer.
const MOST_NESTED_EXITS: usize = 4;

/// How many statements back a declaration is looked for. This keeps the pass linear.
const REACH: usize = 8;

pub fn straighten(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    let usage = Usage::of(unit, routine);
    let mut body = std::mem::take(&mut routine.body);
    Flow { unit, calls, routine, usage }.block(&mut body);
    routine.body = body;
}

struct Flow<'a> {
    unit: &'a Unit,
    calls: &'a Calls,
    routine: &'a Routine,
    usage: Usage,
}

impl Flow<'_> {
    fn block(&self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            self.append(block, stmt);
        }
    }

    /// Adds a statement, whose own blocks are straight, to those before it.
    fn append(&self, out: &mut Block, Stmt { kind, pos }: Stmt) {
        if leaves(out) {
            return;
        }
        let kind = match kind {
            StmtKind::If(condition, then, otherwise) => return self.branches(out, pos, condition, then, otherwise),
            StmtKind::Block(label, inner) => return self.scope(out, pos, label, inner),
            StmtKind::Loop(mut repeat) => {
                let label = repeat.label;
                drop_final(&mut repeat.body, &|kind| matches!(kind, StmtKind::Continue(to) if *to == label));
                StmtKind::Loop(repeat)
            }
            StmtKind::Assign(place, value) => return self.assignment(out, pos, place, value),
            StmtKind::Check(check) => return append_check(out, pos, check),
            StmtKind::Return(value) if self.sink(out, &value, &StmtKind::Return) => return,
            other => other,
        };
        out.push(Stmt { kind, pos });
    }

    fn splice(&self, out: &mut Block, inner: Block) {
        inner.into_iter().for_each(|stmt| self.append(out, stmt));
    }

    fn branches(&self, out: &mut Block, pos: Pos, condition: Expr, mut then: Block, otherwise: Block) {
        let is_unreachable = |block: &Block| matches!(block[..], [Stmt { kind: StmtKind::Unreachable, .. }]);
        let is_known = is_unreachable(&then) != is_unreachable(&otherwise) && !self.calls.has_effects(&condition);
        if let Some(taken) = condition.as_bool().or(is_known.then(|| is_unreachable(&otherwise))) {
            return self.splice(out, if taken { then } else { otherwise });
        }
        let kind = match (&mut then[..], &otherwise[..]) {
            ([], []) if !self.calls.has_effects(&condition) => return,
            ([], [_, ..]) => return self.branches(out, pos, opposite(&condition), otherwise, then),
            ([Stmt { kind: StmtKind::Check(check), pos }], []) => {
                return append_check(
                    out,
                    *pos,
                    Check { condition: opposite(&condition).or(&check.condition), ..*check },
                );
            }
            ([Stmt { kind: StmtKind::If(inner, body, rest), .. }], []) if rest.is_empty() => {
                StmtKind::If(condition.and(inner), std::mem::take(body), otherwise)
            }
            ([only], []) if let Some(joined) = self.junction(out, &condition, only) => {
                out.pop();
                joined
            }
            ([first], [second]) => {
                self.choice(out, &condition, first, second).unwrap_or(StmtKind::If(condition, then, otherwise))
            }
            _ => StmtKind::If(condition, then, otherwise),
        };
        match kind {
            StmtKind::Assign(place, value) => self.assignment(out, pos, place, value),
            kind => out.push(Stmt { kind, pos }),
        }
    }

    /// One assignment for two, if they give a temporary or a new variable its value.
    fn choice(&self, out: &Block, condition: &Expr, first: &Stmt, second: &Stmt) -> Option<StmtKind> {
        let (StmtKind::Assign(place, then), StmtKind::Assign(other, otherwise)) = (&first.kind, &second.kind) else {
            return None;
        };
        let ExprKind::Var(var) = place.kind else { return None };
        let is_new = self.routine.vars[var.0].temporary || declared_last(out) == Some(var);
        let is_short = !matches!(place.ty, Ty::Tuple(_) | Ty::Adt(_)) || is_plain_enum(self.unit, &place.ty);
        (place == other && is_new && is_short && is_selectable(self.unit, &place.ty))
            .then(|| StmtKind::Assign(place.clone(), select(condition, then, otherwise)))
    }

    /// Makes `let t = a; if t { t = b }` into `let t = a && b`, and likewise `||`.
    fn junction(&self, out: &Block, condition: &Expr, only: &Stmt) -> Option<StmtKind> {
        let (StmtKind::Let(var, Some(first)), StmtKind::Assign(place, second)) = (&out.last()?.kind, &only.kind) else {
            return None;
        };
        if place.kind != ExprKind::Var(*var) || !self.routine.vars[var.0].temporary || second.mentions(*var) {
            return None;
        }
        let joined = (condition == place)
            .then(|| first.and(second))
            .or_else(|| (condition.negated() == *place).then(|| first.or(second)));
        Some(StmtKind::Let(*var, Some(joined?)))
    }

    fn assignment(&self, out: &mut Block, pos: Pos, place: Expr, value: Expr) {
        if self.sink(out, &value, &|value| StmtKind::Assign(place.clone(), value)) {
            return;
        }
        if let ExprKind::Var(var) = place.kind
            && (self.routine.vars[var.0].temporary || declared_last(out).is_some())
            && let Some(declaration) = unused_declaration(out, var)
            && !value.mentions(var)
        {
            out.remove(declaration);
            return out.push(Stmt { kind: StmtKind::Let(var, Some(value)), pos });
        }
        out.push(Stmt { kind: StmtKind::Assign(place, value), pos });
    }

    /// If `value` is a temporary that the statement before assigns last thing on every path, uses the values there.
    fn sink(&self, out: &mut Block, value: &Expr, user: &dyn Fn(Expr) -> StmtKind) -> bool {
        let ExprKind::Var(var) = value.kind else { return false };
        let is_passed_on = self.routine.vars[var.0].temporary && self.usage[var].reads == 1;
        let start = out.len().saturating_sub(1);
        let mut found = Vec::new();
        if !is_passed_on
            || self.routine.vars[var.0].is_view
            || !final_assignments(&mut out[start..], true, value, &[], &mut found)
        {
            return false;
        }
        // A call beside a place's own index would change their order.
        let is_movable = |kind: &&mut StmtKind| match (user(value.clone()), &**kind) {
            (StmtKind::Assign(place, _), StmtKind::Assign(_, value)) => {
                matches!(place.kind, ExprKind::Var(_))
                    || !(self.calls.has_effects(value) || self.unit.owns_heap(&value.ty))
            }
            _ => true,
        };
        if found.is_empty() || !found.iter().all(is_movable) {
            return false;
        }
        for kind in found {
            if let StmtKind::Assign(_, value) = kind {
                *kind = user(value.clone());
            }
        }
        true
    }

    fn scope(&self, out: &mut Block, pos: Pos, label: Option<Label>, mut inner: Block) {
        let Some(label) = label else { return self.splice(out, inner) };
        let is_exit = |kind: &StmtKind| matches!(kind, StmtKind::Break(to) if *to == label);
        if let Some(Stmt { kind: StmtKind::Loop(repeat), .. }) = inner.last_mut() {
            let own = repeat.label;
            visit_mut(&mut repeat.body, &mut |kind| {
                if is_exit(kind) {
                    *kind = StmtKind::Break(own);
                }
            });
        }
        drop_final(&mut inner, &is_exit);
        let mut exits = 0;
        inner.iter().for_each(|stmt| stmt.visit(&mut |stmt| exits += usize::from(is_exit(&stmt.kind))));
        if (1..=MOST_NESTED_EXITS).contains(&exits) {
            let mut nested = inner.clone();
            nest_after_exits(&mut nested, &is_exit);
            if !contains(&nested, &is_exit) {
                self.block(&mut nested);
                return self.splice(out, nested);
            }
        }
        if exits == 0 {
            self.splice(out, inner)
        } else {
            out.push(Stmt { kind: StmtKind::Block(Some(label), inner), pos })
        }
    }
}

fn append_check(out: &mut Block, pos: Pos, check: Check) {
    match out.last_mut() {
        _ if check.condition.as_bool() == Some(true) => {}
        Some(Stmt { kind: StmtKind::Check(last), .. }) if (last.function, last.id) == (check.function, check.id) => {
            last.condition = last.condition.and(&check.condition);
        }
        _ => out.push(Stmt { kind: StmtKind::Check(check), pos }),
    }
}

fn declared_last(block: &[Stmt]) -> Option<VarId> {
    if let StmtKind::Let(var, None) = block.last()?.kind { Some(var) } else { None }
}

/// Where a variable is declared without a value, if that is near and nothing since has mentioned it.
fn unused_declaration(block: &[Stmt], var: VarId) -> Option<usize> {
    let is_apart = |stmt: &&Stmt| {
        !matches!(stmt.kind, StmtKind::Let(declared, _) if declared == var) && {
            let mut is_mentioned = false;
            stmt.visit(&mut |inner| is_mentioned |= inner.exprs().iter().any(|expr| expr.mentions(var)));
            !is_mentioned
        }
    };
    let end = block.len() - block.iter().rev().take(REACH).take_while(is_apart).count();
    (declared_last(&block[..end]) == Some(var)).then(|| end - 1)
}

/// Whether each path to one of `labels`, and if `is_exit` out of the block's end, assigns `place` just before. Collects
/// those assignments.
fn final_assignments<'a>(
    block: &'a mut [Stmt],
    mut is_exit: bool,
    place: &Expr,
    labels: &[Label],
    found: &mut Vec<&'a mut StmtKind>,
) -> bool {
    for stmt in block.iter_mut().rev() {
        let follows = std::mem::take(&mut is_exit);
        if follows && matches!(&stmt.kind, StmtKind::Assign(target, _) if target == place) {
            found.push(&mut stmt.kind);
            continue;
        }
        let with = |label: Option<Label>| Vec::from_iter(labels.iter().copied().chain(label.filter(|_| follows)));
        let is_fine = match &mut stmt.kind {
            StmtKind::Break(label) => {
                is_exit = labels.contains(label);
                true
            }
            StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Unreachable => true,
            StmtKind::Check(check) => !follows || check.condition.as_bool() == Some(false),
            StmtKind::If(_, then, otherwise) => {
                final_assignments(then, follows, place, labels, found)
                    && final_assignments(otherwise, follows, place, labels, found)
            }
            StmtKind::Block(label, inner) => final_assignments(inner, follows, place, &with(*label), found),
            StmtKind::Loop(repeat) => {
                let labels = with(Some(repeat.label));
                let is_head_fine = match &mut repeat.head {
                    LoopHead::While(before, condition) => {
                        (!follows || condition.as_bool() == Some(true))
                            && final_assignments(before, false, place, &labels, found)
                    }
                    LoopHead::Range(_) => !follows,
                };
                is_head_fine && final_assignments(&mut repeat.body, false, place, &labels, found)
            }
            _ => !follows,
        };
        if !is_fine {
            return false;
        }
    }
    !is_exit
}

/// Removes the jumps that lead to where the block's end leads.
fn drop_final(block: &mut Block, is_exit: &dyn Fn(&StmtKind) -> bool) {
    match block.last_mut().map(|last| &mut last.kind) {
        Some(kind) if is_exit(kind) => {
            block.pop();
            drop_final(block, is_exit);
        }
        Some(kind @ (StmtKind::If(..) | StmtKind::Block(..))) => {
            kind.blocks_mut().into_iter().for_each(|inner| drop_final(inner, is_exit));
        }
        _ => {}
    }
}

/// Makes `if c { exit } rest` into `if c {} else { rest }`.
fn nest_after_exits(block: &mut Block, is_exit: &dyn Fn(&StmtKind) -> bool) {
    let exits = |branch: &Block| leaves(branch) && contains(branch, is_exit);
    let first = block.iter().position(|stmt| matches!(&stmt.kind, StmtKind::If(_, a, b) if exits(a) || exits(b)));
    let rest = first.map(|first| block.split_off(first + 1)).unwrap_or_default();
    if let Some(Stmt { kind: StmtKind::If(_, then, otherwise), .. }) = block.last_mut() {
        if leaves(then) {
            otherwise.extend(rest)
        } else {
            then.extend(rest)
        }
        nest_after_exits(then, is_exit);
        nest_after_exits(otherwise, is_exit);
    }
    drop_final(block, is_exit);
}
