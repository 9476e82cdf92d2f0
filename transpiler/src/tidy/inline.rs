//! Removes temporaries: puts a value where it is read, lets a variable take over the temporary that it is copied from,
//! and drops what nothing reads.

use super::calls::{Calls, writes};
use super::usage::Usage;
use crate::code::*;
use crate::exprs::{holds_number, holds_reference, lends_access, wraps_number};

/// How many statements ahead a temporary's mentions are looked for. This keeps the pass linear.
const REACH: usize = 48;

pub fn inline(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    let usage = Usage::of(unit, routine);
    let mut body = std::mem::take(&mut routine.body);
    Inliner { unit, calls, routine, usage }.block(&mut body);
    routine.body = body;
}

struct Inliner<'a> {
    unit: &'a Unit,
    calls: &'a Calls,
    routine: &'a mut Routine,
    /// Its counts may be too high, but never too low.
    usage: Usage,
}

/// What the value of an expression depends on.
#[derive(Default)]
struct Reads {
    vars: Vec<VarId>,
    through_references: bool,
    /// A move empties its source.
    heap: bool,
}

impl Inliner<'_> {
    /// Goes backwards, so that `later` holds what follows a statement, the nearest last.
    fn block(&mut self, block: &mut Block) {
        let mut later = Vec::new();
        while let Some(mut stmt) = block.pop() {
            self.inner_blocks(&mut stmt);
            self.drop_unread_result(&mut stmt.kind);
            if !self.is_dead(&mut stmt.kind) && !self.substitute(&stmt.kind, &mut later) {
                self.rename(&mut stmt.kind, &mut later);
                later.insert(later.len() - self.delay(&stmt.kind, &later), stmt);
            }
        }
        later.reverse();
        *block = later;
    }

    /// How many statements the declaration of a temporary can wait.
    fn delay(&self, kind: &StmtKind, later: &[Stmt]) -> usize {
        match kind {
            StmtKind::Let(var, None) if self.routine.vars[var.0].temporary => {
                let is_apart = |stmt: &Stmt| mentions(stmt, *var) == 0;
                later.iter().rev().take(REACH).position(|stmt| !is_apart(stmt)).unwrap_or(0)
            }
            _ => 0,
        }
    }

    fn inner_blocks(&mut self, stmt: &mut Stmt) {
        if let StmtKind::Loop(repeat) = &mut stmt.kind
            && let LoopHead::While(before, condition) = &mut repeat.head
        {
            self.block(&mut repeat.body);
            // The condition takes temporaries as if it were the last statement before it.
            before.push(Stmt { kind: StmtKind::If(condition.clone(), Vec::new(), Vec::new()), pos: stmt.pos });
            self.block(before);
            if let Some(Stmt { kind: StmtKind::If(tidied, ..), .. }) = before.pop() {
                *condition = tidied;
            }
            return;
        }
        stmt.kind.blocks_mut().into_iter().rev().for_each(|inner| self.block(inner));
    }

    /// A call stays, but need not keep a result that C returns and nothing frees.
    fn drop_unread_result(&self, kind: &mut StmtKind) {
        if let StmtKind::Call { result, callee: Callee::Direct(_), .. } = kind {
            let is_unused = |var: &mut VarId| self.usage[*var].reads + self.usage[*var].assignments == 0;
            let is_returned =
                |ty: &Ty| !(matches!(ty, Ty::Array(..)) || holds_number(self.unit, ty) || self.unit.owns_heap(ty));
            result.take_if(|var| is_unused(var) && is_returned(&self.routine.vars[var.0].ty));
        }
    }

    fn is_dead(&mut self, kind: &mut StmtKind) -> bool {
        let (var, value) = match &*kind {
            StmtKind::Let(var, value) => (*var, value.as_ref()),
            StmtKind::Assign(place, value) => match place.kind {
                ExprKind::Var(var) => (var, Some(value)),
                _ => return false,
            },
            _ => return false,
        };
        let is_assignment = matches!(kind, StmtKind::Assign(..));
        let Some(value) = value else { return self.usage[var].reads + self.usage[var].assignments == 0 };
        if self.usage[var].reads > 0
            || self.unit.owns_heap(&value.ty)
            || (!is_assignment && self.usage[var].assignments > 0)
        {
            return false;
        }
        if self.calls.has_effects(value) {
            if let (ExprKind::Call(callee, args), false) = (&value.kind, is_assignment)
                && !holds_number(self.unit, &value.ty)
            {
                *kind = StmtKind::Call { result: None, callee: Callee::Direct(*callee), args: args.clone() };
            }
            return false;
        }
        self.usage[var].assignments -= usize::from(is_assignment);
        value.visit(&mut |node| {
            if let ExprKind::Var(read) = node.kind {
                self.usage[read].reads -= 1;
            }
        });
        true
    }

    /// The statements from the start of `later` that hold all `count` mentions of a variable.
    fn holders<'b>(&self, var: VarId, count: usize, later: &'b mut [Stmt]) -> Option<&'b mut [Stmt]> {
        let mut found = 0;
        let length = later.iter().rev().take(REACH).position(|stmt| {
            let own = own_mentions(stmt, var);
            found += if found + own == count { own } else { mentions(stmt, var) };
            found == count
        })?;
        let start = later.len() - 1 - length;
        Some(&mut later[start..])
    }

    /// Puts the value of a temporary where that is read, if it is the same there.
    fn substitute(&mut self, kind: &StmtKind, later: &mut [Stmt]) -> bool {
        let StmtKind::Let(var, Some(value)) = kind else { return false };
        let usage = self.usage[*var];
        let is_cheap = is_cheap(value);
        if !self.routine.vars[var.0].temporary || usage.changes || usage.is_borrowed || (usage.reads > 1 && !is_cheap) {
            return false;
        }
        let Some(holders) = self.holders(*var, usage.reads, later) else { return false };
        let is_allowed = if wraps_number(self.unit, &value.ty) {
            false
        } else if self.calls.has_effects(value) {
            matches!(holders, [next] if self.calls.may_enter(self.unit, &self.usage, *var, value, next))
        } else if self.unit.owns_heap(&value.ty) {
            usage.reads == 1 && matches!(holders, [next] if self.takes(next, *var))
        } else {
            self.is_same_throughout(*var, value, holders)
                && holders.iter().all(|stmt| suits(stmt, *var, value, is_cheap))
        };
        if is_allowed {
            replace(holders, *var, value, usage.reads);
            (1..usage.reads).for_each(|_| self.usage.add(value));
        }
        is_allowed
    }

    /// Whether a statement does nothing with a heap value but move it on whole.
    fn takes(&self, stmt: &Stmt, var: VarId) -> bool {
        let is_it = |value: &Expr| value.kind == ExprKind::Var(var);
        let is_owner = |var: &VarId| !self.routine.vars[var.0].is_view;
        is_owner(&var)
            && match &stmt.kind {
                StmtKind::Return(value) | StmtKind::Memory(MemoryOp::Push(_, value)) => is_it(value),
                StmtKind::Let(next, Some(value)) => is_owner(next) && is_it(value),
                _ => false,
            }
    }

    fn is_same_throughout(&self, var: VarId, value: &Expr, holders: &[Stmt]) -> bool {
        let mut reads = Reads::default();
        self.read(value, &mut reads);
        let [last, earlier @ ..] = holders else { return false };
        // A statement evaluates its own expressions before it has any effect, unless it repeats them or nests a call.
        let is_read_first = !matches!(last.kind, StmtKind::Loop(_))
            && last.blocks().into_iter().flatten().all(|inner| mentions(inner, var) == 0)
            && !last.exprs().into_iter().any(|expr| writes(self.unit, expr));
        let passed = if is_read_first { earlier } else { holders };
        (reads.vars.is_empty() && !reads.through_references && !reads.heap) || !self.disturbs(passed, &reads)
    }

    fn read(&self, expr: &Expr, reads: &mut Reads) {
        reads.heap |= self.unit.owns_heap(&expr.ty);
        match &expr.kind {
            ExprKind::Var(var) => reads.vars.extend(self.usage[*var].changes.then_some(var)),
            ExprKind::Borrow(place) => return self.read_address(place, reads),
            ExprKind::Len(place) if !matches!(place.ty, Ty::Vec(_)) => return self.read_address(place, reads),
            ExprKind::Deref(reference) => reads.through_references |= !self.is_frozen(reference),
            ExprKind::Call(_, args) => {
                reads.through_references |= args.iter().any(|arg| holds_reference(self.unit, &arg.ty));
            }
            ExprKind::Compare(_, left, _) => reads.through_references |= left.ty.pointee().is_some(),
            _ => {}
        }
        expr.operands().into_iter().for_each(|operand| self.read(operand, reads));
    }

    fn read_address(&self, place: &Expr, reads: &mut Reads) {
        match (&place.kind, &place.operands()[..]) {
            (ExprKind::Var(_), _) => {}
            (ExprKind::Deref(reference), _) => self.read(reference, reads),
            (ExprKind::Field { .. } | ExprKind::Index(..) | ExprKind::Window { .. }, [base, rest @ ..]) => {
                if let Ty::Vec(_) = base.ty {
                    self.read(base, reads)
                } else {
                    self.read_address(base, reads)
                }
                rest.iter().for_each(|operand| self.read(operand, reads));
            }
            _ => self.read(place, reads),
        }
    }

    /// What the caller lent for reading stays as it is until the routine returns.
    fn is_frozen(&self, reference: &Expr) -> bool {
        matches!((&reference.kind, &reference.ty), (ExprKind::Var(var), Ty::Ref(Mutability::Shared, _))
            if self.routine.params.contains(var) && !self.usage[*var].changes)
    }

    fn disturbs(&self, stmts: &[Stmt], reads: &Reads) -> bool {
        let is_exposed = reads.through_references || reads.vars.iter().any(|var| self.usage[*var].is_mutably_borrowed);
        let overwrites = |place: &Expr| match place.root() {
            Some(var) => reads.vars.contains(&var) || (reads.through_references && self.usage[var].is_borrowed),
            None => is_exposed,
        };
        let mut found = false;
        for stmt in stmts {
            stmt.visit(&mut |stmt| {
                let is_call = matches!(stmt.kind, StmtKind::Call { .. });
                let lends = |expr: &Expr| (is_call && lends_access(self.unit, &expr.ty)) || writes(self.unit, expr);
                let moves = |expr: &Expr| self.unit.owns_heap(&expr.ty);
                found = found
                    || stmt.kind.targets().into_iter().any(overwrites)
                    || (is_exposed && stmt.exprs().into_iter().any(lends))
                    || ((reads.heap || reads.through_references) && stmt.exprs().into_iter().any(moves));
            });
        }
        found
    }

    /// If a temporary's last mention copies it to a new variable, declares that variable in its place.
    fn rename(&mut self, kind: &mut StmtKind, later: &mut Vec<Stmt>) {
        let (StmtKind::Let(var, _) | StmtKind::Call { result: Some(var), .. }) = kind else { return };
        let usage = self.usage[*var];
        let count = usage.reads + usage.assignments;
        // A borrow that was only lent to calls has ended, but there is no telling those from others.
        if !self.routine.vars[var.0].temporary || usage.is_borrowed {
            return;
        }
        let Some(holders) = self.holders(*var, count, later) else { return };
        let StmtKind::Let(heir, Some(value)) = &holders[0].kind else { return };
        let (heir, vars) = (*heir, &self.routine.vars);
        let is_alike = vars[heir.0].is_view == vars[var.0].is_view || !self.unit.owns_heap(&value.ty);
        if value.kind != ExprKind::Var(*var) || !is_alike {
            return;
        }
        replace(holders, *var, &self.routine.var(heir), count);
        let length = holders.len();
        later.remove(later.len() - length);
        self.usage[heir].reads += usage.reads - 1;
        self.usage[heir].assignments += usage.assignments;
        self.usage[heir].changes |= usage.changes;
        // Between the two there may be an exit, which kept some values from the heir.
        self.routine.vars[heir.0].range.take_if(|_| length > 1);
        *var = heir;
    }
}

fn own_mentions(stmt: &Stmt, var: VarId) -> usize {
    let mut count = 0;
    for expr in stmt.exprs() {
        expr.visit(&mut |node| count += usize::from(matches!(node.kind, ExprKind::Var(found) if found == var)));
    }
    count
}

fn mentions(stmt: &Stmt, var: VarId) -> usize {
    let mut count = 0;
    stmt.visit(&mut |inner| count += own_mentions(inner, var));
    count
}

fn replace(holders: &mut [Stmt], var: VarId, value: &Expr, count: usize) {
    match holders {
        [only] if own_mentions(only, var) == count => {
            only.kind.exprs_mut().into_iter().for_each(|expr| *expr = expr.substituted(var, value));
        }
        _ => {
            map_exprs(holders, &mut |expr| if expr.mentions(var) { expr.substituted(var, value) } else { expr.clone() })
        }
    }
}

/// Whether a value is as short and as quick as the name of a variable would be.
fn is_cheap(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, Overflow::Never, left, right) => {
            right.as_int().is_some()
                && matches!(left.kind, ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Len(_))
                && is_cheap(left)
        }
        ExprKind::Borrow(place) => match &place.kind {
            ExprKind::Window { base, start, len } => is_cheap(start) && is_cheap(base) && is_cheap(len),
            ExprKind::Index(base, index) => is_cheap(base) && is_cheap(index),
            _ => is_cheap(place),
        },
        ExprKind::Deref(base) | ExprKind::Field { base, .. } | ExprKind::Len(base) => is_cheap(base),
        ExprKind::Bytes(_) | ExprKind::Call(..) => false,
        _ => value.operands().is_empty(),
    }
}

/// Whether a value may stand in the condition of a `for`: it has at most two operators, and no call or choice.
fn is_short(value: &Expr) -> bool {
    let mut operators = 0;
    !value.any(&mut |node| {
        operators += usize::from(matches!(node.kind, ExprKind::Binary(..)));
        operators > 2 || matches!(node.kind, ExprKind::Call(..) | ExprKind::If(..))
    })
}

/// Whether a value belongs where a statement reads `var`. Work does not move into a loop, and an array does not move
/// into a list.
fn suits(stmt: &Stmt, var: VarId, value: &Expr, is_cheap: bool) -> bool {
    let repeats_it = |kind: &StmtKind| {
        let StmtKind::Loop(repeat) = kind else { return false };
        let in_block = |block: &Block| block.iter().any(|inner| mentions(inner, var) > 0);
        in_block(&repeat.body)
            || match &repeat.head {
                LoopHead::While(before, condition) => in_block(before) || condition.mentions(var),
                LoopHead::Range(range) => {
                    let end = if range.reverse { &range.low } else { &range.high };
                    end.mentions(var) && !is_short(value)
                }
            }
    };
    let lists_it = |expr: &Expr| {
        expr.any(&mut |node| match &node.kind {
            ExprKind::Record(_, parts) | ExprKind::Array(parts) => parts.iter().any(|part| part.mentions(var)),
            _ => false,
        })
    };
    let mut is_listed = false;
    if matches!(value.ty, Ty::Array(..)) && !matches!(value.kind, ExprKind::Array(_)) {
        stmt.visit(&mut |inner| is_listed |= inner.exprs().into_iter().any(lists_it));
    }
    let is_own = own_mentions(stmt, var) > 0 && !matches!(stmt.kind, StmtKind::Loop(_));
    !is_listed && (is_cheap || is_own || !contains(std::slice::from_ref(stmt), &repeats_it))
}
