//! A loop as an expression: written out if it is short, a quantifier if it only searches, or else a recursive function.

use super::{Reader, Rest, Round, Values, negated, read};
use crate::lower::clause::quantifier;
use crate::lower::fold::{self, select};
use crate::lower::{arith, cast, fits, literal, record};
use stipula_ir::*;

/// The most rounds that are written out.
const LONGEST_UNROLLED: i32 = 8;

/// What the rounds of a loop change.
#[derive(Default)]
pub(super) struct State {
    /// The value of each changed variable when a round begins, in terms of `parts`.
    patterns: Vec<(VarId, Expr)>,
    /// The variable for each part that changes, with its value before the loop.
    parts: Vec<(VarId, Expr)>,
}

/// The part of a loop that is run in each round.
struct Turn<'t> {
    stmts: &'t [Stmt],
    label: Label,
    values: Values,
}

impl Reader<'_, '_, '_> {
    pub(super) fn repetition(&mut self, repeat: &Loop, after: &Rest, values: Values) -> Option<Expr> {
        let (LoopHead::Range(range), depth) = (&repeat.head, self.exits.len()) else {
            return self.recursion(repeat, after, values);
        };
        let ends = [&range.low, &range.high, &range.step].map(|end| arith::inexact(&read(end, &values)));
        let searched = self.search(repeat, range, ends.clone(), after, values.clone());
        self.exits.truncate(depth);
        searched.or_else(|| match unrolled(repeat, range, &ends) {
            Some(rounds) => self.run(&rounds, Some(after), values),
            None => self.recursion(repeat, after, values),
        })
    }

    /// A loop that only looks for a reason to leave, and then always gives the same, is a quantifier.
    fn search(&mut self, repeat: &Loop, range: &Range, ends: [Expr; 3], after: &Rest, values: Values) -> Option<Expr> {
        let (first_inner, [low, high, step]) = (self.lowerer.out.vars.len(), ends);
        self.exits.push(Vec::new());
        let turn = Turn { stmts: &repeat.body, label: repeat.label, values: values.clone() };
        let mut leaves =
            self.round(&turn, Round::Search(&values, self.filler.clone()), Some(after), Some(Expr::bool(false)))?;
        let mut exits = self.exits.pop()?;
        exits.dedup();
        let is_outside = |value: &Expr| {
            !value.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if var == range.var || var.0 >= first_inner))
        };
        (exits.len() <= 1 && exits.iter().all(is_outside)).then_some(())?;
        let finished = self.run(&[], Some(after), values)?;
        let left = exits.pop().unwrap_or_else(|| finished.clone());
        let (var, one) = (self.lowerer.var(range.var), Expr::int(1, Ty::Exact));
        let past = if range.inclusive { high.exact(BinaryOp::Add, &one) } else { high };
        if step.as_int() != one.as_int() {
            let distance = if range.reverse {
                past.exact(BinaryOp::Sub, &one).exact(BinaryOp::Sub, &var)
            } else {
                var.exact(BinaryOp::Sub, &low)
            };
            leaves = distance.exact(BinaryOp::Rem, &step).compare(CompareOp::Eq, &Expr::int(0, Ty::Exact)).and(&leaves);
        }
        let binders = vec![Binder { var: range.var, low: Some(low), high: Some(past) }];
        Some(match left.as_bool() {
            Some(false) => select(&quantifier(true, binders, negated(&leaves)), &finished, &left),
            _ => select(&quantifier(false, binders, leaves), &left, &finished),
        })
    }

    /// Follows one round. `filler` is a value of the type that this gives.
    fn round(&mut self, turn: &Turn, round: Round, outer: Option<&Rest>, filler: Option<Expr>) -> Option<Expr> {
        let ambient = std::mem::replace(&mut self.filler, filler);
        let rest = Rest { stmts: &[], label: None, round: Some((turn.label, round)), outer };
        let value = self.run(turn.stmts, Some(&rest), turn.values.clone());
        self.filler = ambient;
        value
    }

    fn recursion(&mut self, repeat: &Loop, after: &Rest, mut values: Values) -> Option<Expr> {
        let stmt = |kind: StmtKind| self.lowerer.stmt(kind);
        let leave_unless =
            |test: &Expr| stmt(StmtKind::If(test.negated(), vec![stmt(StmtKind::Break(repeat.label))], Vec::new()));
        let range = match &repeat.head {
            LoopHead::Range(range) => range,
            LoopHead::While(before, test) => {
                // The author's measure may fall only where the invariants hold.
                let known = repeat.invariants.iter().filter(|_| repeat.measure.is_some());
                let known: Block = known.map(|check| stmt(StmtKind::Check(check.clone()))).collect();
                let stmts = [&known[..], before, &[leave_unless(test)], &repeat.body].concat();
                let measure = repeat.measure.as_ref().map(|measure| &measure.value);
                return self.repeated(Turn { stmts: &stmts, label: repeat.label, values }, after, Some(measure));
            }
        };
        let (guard, [low, high], value_at) = counted(range, &values);
        let at = self.lowerer.temporary("at", low.ty.clone());
        let (position, stmt) = (self.lowerer.var(at), |kind: StmtKind| self.lowerer.stmt(kind));
        let mut stmts = [&[stmt(StmtKind::Let(range.var, Some(value_at(&position))))], &repeat.body[..]].concat();
        let whole = if low.ty == Ty::Exact || leaves(&repeat.body, repeat.label) {
            let test = position.compare(CompareOp::Ge, &high);
            let next = position.binary(BinaryOp::Add, Overflow::Never, &literal(1, &position));
            stmts.insert(0, stmt(StmtKind::If(test, vec![stmt(StmtKind::Break(repeat.label))], Vec::new())));
            stmts.insert(2, stmt(StmtKind::Assign(position, next)));
            values.insert(at, low);
            self.repeated(Turn { stmts: &stmts, label: repeat.label, values }, after, None)?
        } else {
            self.folded(Turn { stmts: &stmts, label: repeat.label, values }, at, [low, high], after)?
        };
        Some(super::guarded(&guard, whole))
    }

    /// A loop that runs all its rounds.
    fn folded(&mut self, mut turn: Turn, at: VarId, ends: [Expr; 2], after: &Rest) -> Option<Expr> {
        let (state, step) = self.state_of(&mut turn)?;
        let (whole, start, [step]) = self.joined(&state, [step])?;
        let last = self.lowerer.fold_call(whole, at, start, step, ends)?;
        let values = self.taken_apart(&state, whole, turn.values);
        Some(super::without_idle_let(self.run(&[], Some(after), values)?.binding(whole, &last)))
    }

    /// A loop that is run up to the round that leaves it, which is then followed in full. With no `measure` at all it is
    /// known to end.
    fn repeated(&mut self, mut turn: Turn, after: &Rest, measure: Option<Option<&Expr>>) -> Option<Expr> {
        let (state, step) = self.state_of(&mut turn)?;
        let leaves = self.round(&turn, Round::Leaves, None, Some(Expr::bool(true)))?;
        let own = match measure {
            Some(Some(written)) => read(written, &turn.values),
            Some(None) => distance(&leaves, &state)?,
            None => Expr::unit(),
        };
        let (whole, start, [step, leaves, own]) = self.joined(&state, [step, leaves, own])?;
        let last = self.lowerer.repeat_call(whole, start, [leaves, step], measure.map(|_| own))?;
        turn.values = self.taken_apart(&state, whole, turn.values);
        Some(self.round(&turn, Round::Last, Some(after), self.filler.clone())?.binding(whole, &last))
    }

    /// Finds what changes, by trying a round with more and more of it unknown. Gives the state after a round too.
    fn state_of(&mut self, turn: &mut Turn) -> Option<(State, Expr)> {
        let (mut state, before) = (State::default(), turn.values.clone());
        loop {
            let (ends, known) = (Default::default(), state.parts.len());
            let same = state.tuple(state.parts.iter().map(|(var, _)| self.lowerer.var(*var)).collect());
            let step = self.round(turn, Round::Step(&state, &ends), None, Some(same))?;
            let mut vars: Vec<VarId> = before.keys().copied().collect();
            vars.sort();
            for (end, var) in ends.take().iter().flat_map(|end| vars.iter().map(move |var| (end, *var))) {
                let pattern = self.generalised(&turn.values[&var], &end[&var], var, &mut state)?;
                if turn.values.insert(var, pattern.clone()) != Some(pattern.clone()) {
                    state.patterns.retain(|(own, _)| *own != var);
                    state.patterns.push((var, pattern));
                }
            }
            if state.parts.len() == known {
                return Some((state, step));
            }
        }
    }

    /// A pattern that fits a value both before a round and after it.
    fn generalised(&mut self, before: &Expr, after: &Expr, var: VarId, state: &mut State) -> Option<Expr> {
        if before == after || state.has(before) {
            return Some(before.clone());
        } else if let Some(count) = self.lowerer.struct_fields(&before.ty) {
            let fields = (0..count).map(|nth| {
                let [before, after] = [before, after].map(|whole| self.lowerer.field(whole, 0, nth));
                self.generalised(&before, &after, var, state)
            });
            return Some(record(&before.ty, 0, fields.collect::<Option<Vec<_>>>()?));
        }
        let ty = self.lowerer.out.vars[var.0].ty.clone();
        let ty = if ty.is_integer() { ty } else { before.ty.clone() };
        (!self.lowerer.is_owning(&ty) && !self.lowerer.unit().holds_mutable_borrow(&ty)).then_some(())?;
        // A variable that has no value yet stands for itself.
        let start = if before.mentions(var) { self.lowerer.any_value(&ty)? } else { before.clone() };
        let part = self.lowerer.temporary("part", ty);
        state.parts.push((part, start));
        Some(self.lowerer.var(part))
    }

    /// The parts of the state at the end of a round.
    pub(super) fn state_at(&self, state: &State, values: &Values) -> Expr {
        let mut waiting: Vec<(Expr, Expr)> =
            state.patterns.iter().map(|(var, own)| (own.clone(), values[var].clone())).collect();
        let mut parts: Vec<Expr> = state.parts.iter().map(|(var, _)| self.lowerer.var(*var)).collect();
        while let Some((pattern, value)) = waiting.pop() {
            match &pattern.kind {
                ExprKind::Var(var) if let Some(nth) = state.parts.iter().position(|(own, _)| own == var) => {
                    parts[nth] = value
                }
                ExprKind::Record(0, fields) if self.lowerer.struct_fields(&pattern.ty).is_some() => waiting.extend(
                    fields.iter().enumerate().map(|(nth, own)| (own.clone(), self.lowerer.field(&value, 0, nth))),
                ),
                _ => {}
            }
        }
        state.tuple(parts)
    }

    /// One variable for all of the state, its first value, and expressions in terms of it.
    fn joined<const N: usize>(&mut self, state: &State, exprs: [Expr; N]) -> Option<(VarId, Expr, [Expr; N])> {
        let start = state.tuple(state.parts.iter().map(|(_, start)| start.clone()).collect());
        (!state.parts.iter().any(|(var, _)| start.mentions(*var))).then_some(())?;
        let whole = self.lowerer.temporary("state", start.ty.clone());
        let parts = self.parts_of(state, whole);
        Some((whole, start, exprs.map(|expr| read(&expr, &parts))))
    }

    fn parts_of(&self, state: &State, whole: VarId) -> Values {
        let (whole, is_one) = (self.lowerer.var(whole), state.parts.len() == 1);
        let part = |nth: usize| if is_one { whole.clone() } else { self.lowerer.field(&whole, 0, nth) };
        state.parts.iter().enumerate().map(|(nth, (var, _))| (*var, part(nth))).collect()
    }

    fn taken_apart(&self, state: &State, whole: VarId, mut values: Values) -> Values {
        let parts = self.parts_of(state, whole);
        values.extend(state.patterns.iter().map(|(var, pattern)| (*var, read(pattern, &parts))));
        values
    }
}

impl State {
    fn has(&self, value: &Expr) -> bool {
        self.parts.iter().any(|(var, _)| value.kind == ExprKind::Var(*var))
    }

    fn tuple(&self, mut parts: Vec<Expr>) -> Expr {
        let ty = Ty::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
        if parts.len() == 1 { parts.remove(0) } else { record(&ty, 0, parts) }
    }
}

/// The rounds of a short loop over constants, one after the other.
fn unrolled(repeat: &Loop, range: &Range, [low, high, step]: &[Expr; 3]) -> Option<Block> {
    let (first, count) = (low.as_int()?, high.as_int()? - low.as_int()? + i32::from(range.inclusive));
    let (count, pos) =
        (i32::try_from(count).ok().filter(|count| *count <= LONGEST_UNROLLED)?, repeat.body.first()?.pos);
    let mut continues = false;
    repeat.body.iter().for_each(|stmt| stmt.visit(&mut |stmt| continues |= matches!(stmt.kind, StmtKind::Continue(_))));
    (*step.as_int()? == BigInt::from(1) && !range.reverse && !continues).then_some(())?;
    let start = |nth: i32| Stmt { kind: StmtKind::Let(range.var, Some(literal(first + nth, &range.low))), pos };
    Some((0..count).flat_map(|nth| [start(nth)].into_iter().chain(repeat.body.clone())).collect())
}

/// Whether a round may do anything but go on to the next.
fn leaves(body: &[Stmt], own: Label) -> bool {
    let (mut inner, mut found) = (Vec::new(), false);
    for stmt in body {
        stmt.visit(&mut |stmt| match &stmt.kind {
            StmtKind::Block(label, _) => inner.extend(*label),
            StmtKind::Loop(repeat) => inner.push(repeat.label),
            StmtKind::Break(label) => found |= !inner.contains(label),
            StmtKind::Continue(label) => found |= !inner.contains(label) && *label != own,
            kind => found |= matches!(kind, StmtKind::Return(_)),
        });
    }
    found
}

/// A range as positions that rise by one: when they fit their type, their ends, and the value at each.
fn counted(range: &Range, values: &Values) -> (Expr, [Expr; 2], impl Fn(&Expr) -> Expr + use<>) {
    use BinaryOp::{Add, Div, Max, Mul, Sub};
    let (ty, reverse) = (range.low.ty.clone(), range.reverse);
    let [low, high, step] = [&range.low, &range.high, &range.step].map(|end| read(end, values));
    let [zero, one] = [0, 1].map(|number| Expr::int(number, Ty::Exact));
    let is_plain = ty != Ty::Exact && !range.inclusive && !reverse && step.as_int() == one.as_int();
    let exact = |left: &Expr, op: BinaryOp, right: &Expr| fold::folded(&left.exact(op, right));
    let last = if range.inclusive { high.clone() } else { exact(&high, Sub, &one) };
    let count = exact(&exact(&exact(&exact(&last, Sub, &low), Add, &step), Max, &zero), Div, &step);
    let (guard, ends) = match is_plain {
        true => (Expr::bool(true), [low.clone(), high]),
        false => {
            let wide = position_type(range, &low, &high);
            let guard = wide.int().map_or(Expr::bool(true), |int| fits(&count, int));
            (guard, [zero, count].map(|end| cast(Overflow::Never, &end, &wide)))
        }
    };
    let value_at = move |at: &Expr| match (is_plain, exact(at, Mul, &step)) {
        (true, _) => at.clone(),
        (_, by) => cast(Overflow::Never, &if reverse { exact(&last, Sub, &by) } else { exact(&low, Add, &by) }, &ty),
    };
    (guard, ends, value_at)
}

/// It can count the rounds of any loop in code, as a function's meaning must be defined wherever the function returns.
fn position_type(range: &Range, low: &Expr, high: &Expr) -> Ty {
    let Some(int) = range.low.ty.int().filter(|int| int.bits == 128) else { return Ty::Int(IntTy::new(true, 128)) };
    let may_be = |end: &Expr, limit: BigInt| end.as_int().is_none_or(|known| *known == limit);
    let may_be_full = range.inclusive && may_be(low, int.min_value()) && may_be(high, int.max_value());
    if may_be_full { Ty::Exact } else { Ty::Int(IntTy::new(false, 128)) }
}

/// The gap between the two sides of the first comparison by which a loop is left.
fn distance(leaves: &Expr, state: &State) -> Option<Expr> {
    match &leaves.kind {
        ExprKind::Compare(_, left, right) if left.ty.is_integer() && leaves.any(&mut |part| state.has(part)) => {
            Some(Expr::new(ExprKind::Unary(UnaryOp::Abs, left.exact(BinaryOp::Sub, right)), Ty::Exact))
        }
        ExprKind::Let(var, value, rest) => distance(&rest.substituted(*var, value), state),
        ExprKind::Guard(_, rest) | ExprKind::Not(rest) => distance(rest, state),
        ExprKind::And(..) | ExprKind::Or(..) | ExprKind::If(..) => {
            leaves.operands().into_iter().find_map(|operand| distance(operand, state))
        }
        _ => None,
    }
}
