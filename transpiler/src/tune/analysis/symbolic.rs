//! Runs loop-free code on symbols: what it computes, in terms of how variables and memory were when it began.
//!
//! It follows the *common* paths alone. What would trap, call, grow a `Vec` or leave the code is not run; that it is not
//! reached becomes an assumption. A [`Guide`] may rule out more.

use super::{Access, Facts, fold_node, is_word};
use crate::code::*;
use crate::exprs::{is_plain_enum, opposite};
use crate::interval::Intervals;
use crate::linear::Linear;
use crate::tidy::select;
use std::collections::BTreeMap;

/// A value with more nodes than this gets a name.
const LARGEST_VALUE: usize = 160;

/// Variables from here on stand for values that have no expression, or a large one.
const FIRST_UNKNOWN: usize = usize::MAX / 2;

pub fn is_unknown(var: VarId) -> bool {
    var.0 >= FIRST_UNKNOWN
}

/// Whether the run follows the value of a place, as it does not follow memory: a variable that nothing borrows or changes
/// in part, or the length of a kept `Vec`.
pub fn is_slot(facts: &Facts, place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Var(var) => {
            let is_scalar = is_word(&place.ty)
                || matches!(place.ty, Ty::Int(_) | Ty::Float(_) | Ty::Ref(..))
                || is_plain_enum(facts.unit, &place.ty);
            facts.is_private(*var) && !facts.unit.owns_heap(&place.ty) && (is_scalar || !facts.usage[*var].changes)
        }
        ExprKind::Len(vec) => {
            matches!(vec.ty, Ty::Vec(_)) && vec.as_var().is_some_and(|var| facts.aliases.is_view(var))
        }
        _ => false,
    }
}

/// Chooses which way a test should be assumed to go, if either. It sees the test over the first values.
pub type Guide<'a> = &'a dyn Fn(&Expr, Choice) -> Option<bool>;

/// What a test chooses between.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Branches,
    /// The operands of a minimum or a maximum.
    Limits,
    /// A number and its remainder.
    Remainder,
}

pub struct Assumption {
    /// The tests that have passed where it is made.
    pub guard: Vec<Expr>,
    pub condition: Expr,
    /// The block in the body that tests it, and leaves the code where it fails. That may go once the condition is sure.
    pub test: Option<Label>,
    /// It is that a check passes.
    pub is_check: bool,
}

pub struct Store {
    pub guard: Vec<Expr>,
    pub place: Expr,
    pub value: Expr,
    pub access: Access,
}

/// A slot's variable, and whether it is that variable's length.
type Key = (VarId, bool);

#[derive(Clone, Default)]
struct State {
    guard: Vec<Expr>,
    values: BTreeMap<Key, (Expr, Expr)>,
}

/// What a run found.
pub struct Trace<'a> {
    pub facts: &'a Facts<'a>,
    /// The code without its uncommon paths. It does the same wherever the assumptions hold.
    pub body: Block,
    /// Each slot that was declared outside and may have changed, with its last value.
    pub changes: Vec<(Expr, Expr)>,
    pub assumptions: Vec<Assumption>,
    pub stores: Vec<Store>,
    /// Each place in memory that was read, with all that finding it reads.
    pub loads: Vec<(Expr, Vec<Access>)>,
    /// The values of those unknowns that are only large.
    pub definitions: BTreeMap<VarId, Expr>,
    pub intervals: Intervals<'a>,
}

struct Runner<'a, 'r> {
    facts: &'a Facts<'a>,
    routine: &'r mut Routine,
    guide: Guide<'r>,
    trace: Trace<'a>,
    /// The open labels, each with the paths that have jumped to it. The first is that of the loop, for `Continue`.
    jumps: Vec<(Label, Option<State>)>,
    unknowns: usize,
}

impl<'a> Trace<'a> {
    /// `Continue(round)` leads to the end of the code. `None` if no path is common.
    pub fn of(
        facts: &'a Facts<'a>,
        routine: &mut Routine,
        code: &[Stmt],
        round: Label,
        guide: Guide,
    ) -> Option<Trace<'a>> {
        let trace = Trace {
            facts,
            body: Block::new(),
            changes: Vec::new(),
            assumptions: Vec::new(),
            stores: Vec::new(),
            loads: Vec::new(),
            definitions: BTreeMap::new(),
            intervals: facts.by_form(),
        };
        let mut runner = Runner { facts, routine, guide, trace, jumps: vec![(round, None)], unknowns: 0 };
        let mut body = Block::new();
        let end = runner.block(code, State::default(), &mut body);
        let continued = runner.jumps.pop()?.1;
        let mut values = runner.merge(end, continued)?.values;
        visit(code, &mut |stmt| _ = stmt.kind.declared().map(|var| values.remove(&(var, false))));
        let changes = values.into_values().filter(|(slot, value)| slot != value).collect();
        Some(Trace { body, changes, ..runner.trace })
    }
}

pub fn all(conditions: &[Expr]) -> Expr {
    conditions.iter().fold(Expr::bool(true), |all, next| all.and(next))
}

fn conjuncts(condition: &Expr) -> Vec<Expr> {
    match &condition.kind {
        ExprKind::And(a, b) => [conjuncts(a), conjuncts(b)].concat(),
        ExprKind::Not(inner) if let ExprKind::Or(a, b) = &inner.kind => {
            [conjuncts(&opposite(a)), conjuncts(&opposite(b))].concat()
        }
        _ => vec![condition.clone()],
    }
}

fn key(slot: &Expr) -> Key {
    (slot.root().expect("a slot has a variable"), slot.as_var().is_none())
}

impl Runner<'_, '_> {
    fn unknown(&mut self, ty: &Ty) -> Expr {
        self.unknowns += 1;
        Expr::new(ExprKind::Var(VarId(FIRST_UNKNOWN + self.unknowns)), ty.clone())
    }

    fn named_if_large(&mut self, value: Expr) -> Expr {
        if !value.exceeds(LARGEST_VALUE) {
            return value;
        }
        let name = self.unknown(&value.ty);
        let var = key(&name).0;
        let range = self.trace.intervals.of(&value);
        self.trace.intervals.vars.extend(range.map(|range| (var, range)));
        self.trace.definitions.insert(var, value);
        name
    }

    fn value(&mut self, expr: &Expr, state: &State) -> Expr {
        let found = self.located(expr, state);
        let is_load = match &expr.kind {
            _ if is_slot(self.facts, expr) => false,
            ExprKind::Len(vec) | ExprKind::Capacity(vec) => matches!(vec.ty, Ty::Vec(_)),
            _ => expr.is_place() && !expr.root().is_some_and(|var| is_slot(self.facts, &self.routine.var(var))),
        };
        if !is_load || found.as_int().is_some() {
            return found;
        }
        let reads = self.facts.aliases.reads(expr);
        let mut overlapping = self.trace.stores.iter().filter(|it| reads.iter().any(|read| read.overlaps(&it.access)));
        let is_stale = overlapping.any(|store| !store.guard.iter().any(|test| state.guard.contains(&opposite(test))));
        self.trace.loads.push((found.clone(), reads));
        if is_stale { self.unknown(&expr.ty) } else { found }
    }

    /// A value, or a place that is not read.
    fn located(&mut self, expr: &Expr, state: &State) -> Expr {
        if is_slot(self.facts, expr) {
            return state.values.get(&key(expr)).map_or(expr, |(_, value)| value).clone();
        }
        let whole = match &expr.kind {
            ExprKind::Borrow(place) | ExprKind::Len(place) | ExprKind::Capacity(place) => Some(place),
            ExprKind::Blank => return self.unknown(&expr.ty),
            _ => expr.whole(),
        };
        let node = expr.map(&mut |operand| match whole == Some(operand) {
            true => self.located(operand, state),
            false => self.value(operand, state),
        });
        fold_node(self.facts.unit, node)
    }

    /// The same expression, where the guide has settled the choices in it.
    fn settled(&mut self, expr: &Expr, state: &State) -> Expr {
        use {BinaryOp::*, CompareOp::*};
        let node = expr.map(&mut |operand| self.settled(operand, state));
        let is_unsigned = node.ty.int().is_some_and(|int| !int.signed);
        let (choice, test, then, otherwise) = match &node.kind {
            ExprKind::If(test, a, b) => (Choice::Branches, test.clone(), a.clone(), Some(b.clone())),
            _ if node.ty.int().is_none() => return node,
            ExprKind::Binary(op @ (Min | Max), _, a, b) => {
                (Choice::Limits, a.compare(if *op == Min { Le } else { Ge }, b), a.clone(), Some(b.clone()))
            }
            ExprKind::Binary(Sub, Overflow::Saturate, a, b) if is_unsigned => {
                (Choice::Limits, a.compare(Ge, b), a.apply(Sub, b), None)
            }
            ExprKind::Binary(Rem, _, a, b) if is_unsigned && b.as_int().is_none() => {
                return self.remainder(&node, a, b, state);
            }
            _ => return node,
        };
        let test = self.peek(&test, state);
        match (test.as_bool().or_else(|| (self.guide)(&test, choice)), otherwise) {
            (Some(true), _) => self.assume(state, test, None, false).then_some(then),
            (Some(false), Some(otherwise)) => self.assume(state, opposite(&test), None, false).then_some(otherwise),
            _ => None,
        }
        .unwrap_or(node)
    }

    /// `a % b` is `a` for a while, or if `b` is a term of `a`, `a - b`.
    fn remainder(&mut self, node: &Expr, a: &Expr, b: &Expr, state: &State) -> Expr {
        let (dividend, divisor) = (self.peek(a, state), self.peek(b, state));
        let is_past = Linear::of(&dividend).terms.contains(&(divisor.clone(), 1.into()));
        let rest = if is_past { dividend.exact(BinaryOp::Sub, &divisor) } else { dividend.clone() };
        let is_reduced = rest.compare(CompareOp::Lt, &divisor);
        if (self.guide)(&is_reduced, Choice::Remainder) != Some(true) {
            return node.clone();
        }
        self.assume(state, is_reduced, None, false);
        if is_past {
            self.assume(state, dividend.compare(CompareOp::Ge, &divisor), None, false);
        }
        if is_past { a.apply(BinaryOp::Sub, b) } else { a.clone() }
    }

    /// A value that the code itself does not compute here.
    fn peek(&mut self, expr: &Expr, state: &State) -> Expr {
        let loads = self.trace.loads.len();
        let value = self.value(expr, state);
        self.trace.loads.truncate(loads);
        value
    }

    /// Returns whether that is possible.
    fn assume(&mut self, state: &State, condition: Expr, test: Option<Label>, is_check: bool) -> bool {
        let known = condition.as_bool();
        if known != Some(true) {
            let assumption = |condition| Assumption { guard: state.guard.clone(), condition, test, is_check };
            self.trace.assumptions.extend(conjuncts(&condition).into_iter().map(assumption));
        }
        known != Some(false)
    }

    /// Assumes a condition, which `test` in the body tests meanwhile.
    fn assume_tested(&mut self, state: &State, condition: Expr, test: Stmt, is_check: bool, out: &mut Block) {
        if condition.as_bool() != Some(true) {
            let label = self.routine.label();
            out.push(Stmt { pos: test.pos, kind: StmtKind::Block(Some(label), vec![test]) });
            self.assume(state, condition, Some(label), is_check);
        }
    }

    fn block(&mut self, block: &[Stmt], state: State, out: &mut Block) -> Option<State> {
        block.iter().try_fold(state, |state, stmt| self.stmt(stmt, state, out))
    }

    fn stmt(&mut self, stmt: &Stmt, mut state: State, out: &mut Block) -> Option<State> {
        let mut emit = |kind: StmtKind| out.push(Stmt { kind, pos: stmt.pos });
        if !self.is_plain(&stmt.kind) {
            self.assume(&state, Expr::bool(false), None, false);
            emit(StmtKind::Unreachable);
            return None;
        }
        match &stmt.kind {
            StmtKind::If(test, then, otherwise) => return self.branches(stmt.pos, test, [then, otherwise], state, out),
            StmtKind::Block(label, inner) => {
                self.jumps.extend(label.map(|label| (label, None)));
                let mut body = Block::new();
                let end = self.block(inner, state, &mut body);
                emit(StmtKind::Block(*label, body));
                let jumped = label.and_then(|_| self.jumps.pop()?.1);
                return self.merge(end, jumped);
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                let at = self.jumps.iter().position(|(open, _)| open == label)?;
                let earlier = self.jumps[at].1.take();
                self.jumps[at].1 = self.merge(earlier, Some(state));
                emit(stmt.kind.clone());
                return None;
            }
            StmtKind::Check(check) => {
                let settled = self.settled(&check.condition, &state);
                let condition = self.peek(&settled, &state);
                self.assume_tested(&state, condition, stmt.clone(), true, out);
            }
            kind => {
                let mut kind = kind.clone();
                kind.exprs_mut().into_iter().for_each(|expr| *expr = self.settled(expr, &state));
                self.update(&kind, &mut state);
                emit(kind);
            }
        }
        Some(state)
    }

    fn update(&mut self, kind: &StmtKind, state: &mut State) {
        let (place, value) = match kind {
            StmtKind::Let(var, value) => (self.routine.var(*var), value.as_ref()),
            StmtKind::Comment(_) => return,
            _ => (kind.exprs()[0].clone(), Some(kind.exprs()[1])),
        };
        let value = match value {
            Some(value) => self.value(value, state),
            None => self.unknown(&place.ty),
        };
        if is_slot(self.facts, &place) {
            let value = self.named_if_large(value);
            state.values.insert(key(&place), (place, value));
        } else {
            let access = self.facts.aliases.access(&place);
            let place = self.located(&place, state);
            self.trace.stores.push(Store { guard: state.guard.clone(), place, value, access });
        }
    }

    fn branches(&mut self, pos: Pos, test: &Expr, sides: [&Block; 2], state: State, out: &mut Block) -> Option<State> {
        let test = self.settled(test, &state);
        let holds = self.peek(&test, &state);
        let common = sides.map(|side| self.is_common(side));
        let taken = holds.as_bool().or((common[0] != common[1]).then_some(common[0]));
        if let Some(taken) = taken.or_else(|| (self.guide)(&holds, Choice::Branches)) {
            let (condition, fails) = if taken { (holds, opposite(&test)) } else { (opposite(&holds), test) };
            let other = sides[usize::from(taken)];
            if leaves(other) && !contains(other, &|kind| self.is_inner_jump(kind)) {
                let is_check = matches!(other.last().map(|last| &last.kind), Some(StmtKind::Check(_)));
                let exit = Stmt { kind: StmtKind::If(fails, other.clone(), Vec::new()), pos };
                self.assume_tested(&state, condition, exit, is_check, out);
            } else {
                self.assume(&state, condition, None, false);
            }
            return self.block(sides[usize::from(!taken)], state, out);
        }
        let holds = self.value(&test, &state);
        let holds = self.named_if_large(holds);
        let (mut bodies, mut ends) = ([Block::new(), Block::new()], [None, None]);
        for (at, passed) in [holds.clone(), opposite(&holds)].into_iter().enumerate() {
            let mut inner = state.clone();
            inner.guard.push(passed);
            ends[at] = self.block(sides[at], inner, &mut bodies[at]);
        }
        let ([then, otherwise], [first, second]) = (bodies, ends);
        out.push(Stmt { kind: StmtKind::If(test, then, otherwise), pos });
        self.merge(first, second)
    }

    /// The state where two sets of paths meet.
    fn merge(&mut self, first: Option<State>, second: Option<State>) -> Option<State> {
        let (Some(a), Some(b)) = (&first, &second) else { return first.or(second) };
        let shared = a.guard.iter().zip(&b.guard).take_while(|(a, b)| a == b).count();
        let (is_first, is_second) = (all(&a.guard[shared..]), all(&b.guard[shared..]));
        let mut guard = a.guard[..shared].to_vec();
        if is_second != opposite(&is_first) && is_first != opposite(&is_second) {
            guard.push(self.named_if_large(is_first.or(&is_second)));
        }
        let mut values = BTreeMap::new();
        for (key, (slot, _)) in a.values.iter().chain(b.values.iter().filter(|(key, _)| !a.values.contains_key(key))) {
            let [then, otherwise] = [a, b].map(|side| side.values.get(key).map_or(slot, |(_, value)| value));
            let value =
                if then == otherwise { then.clone() } else { self.named_if_large(select(&is_first, then, otherwise)) };
            values.insert(*key, (slot.clone(), value));
        }
        Some(State { guard, values })
    }

    fn is_inner_jump(&self, kind: &StmtKind) -> bool {
        match kind {
            StmtKind::Break(label) => self.jumps[1..].iter().any(|(open, _)| open == label),
            StmtKind::Continue(label) => self.jumps[0].0 == *label,
            _ => false,
        }
    }

    /// Whether a statement itself can be run.
    fn is_plain(&self, kind: &StmtKind) -> bool {
        let unit = self.facts.unit;
        match kind {
            StmtKind::Let(var, _) => !unit.owns_heap(&self.routine.vars[var.0].ty),
            StmtKind::Assign(place, _) => !unit.owns_heap(&place.ty),
            StmtKind::Check(check) => check.condition.as_bool() != Some(false),
            StmtKind::Memory(op) => matches!(op, MemoryOp::Copy(..)),
            StmtKind::If(..) | StmtKind::Block(..) | StmtKind::Comment(_) => true,
            _ => self.is_inner_jump(kind),
        }
    }

    /// Whether some path through a block can be run, as far as the block itself shows.
    fn is_common(&mut self, block: &[Stmt]) -> bool {
        block.iter().all(|stmt| match &stmt.kind {
            StmtKind::If(_, then, otherwise) => self.is_common(then) || self.is_common(otherwise),
            StmtKind::Block(label, inner) => {
                self.jumps.extend(label.map(|label| (label, None)));
                let is_common = self.is_common(inner)
                    || label.is_some_and(|label| {
                        contains(inner, &|kind| matches!(kind, StmtKind::Break(to) if *to == label))
                    });
                label.map(|_| self.jumps.pop());
                is_common
            }
            kind => self.is_plain(kind),
        })
    }
}
