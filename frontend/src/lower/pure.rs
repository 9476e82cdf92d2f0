//! Makes one expression of statements that change nothing but their own variables, so that a clause can call them.

use super::clause::quantifier;
use super::fold::{self, select};
use super::order::{is_small, is_trivial};
use super::{Lowerer, arith, record};
use rustc_hash::FxHashMap;
use stipula_ir::*;

/// The most statements that are followed, with each counted once for every way to it.
const MAX_STEPS: usize = 20_000;

/// The value of each variable. A mutable borrow still names its place.
type Values = FxHashMap<VarId, Expr>;

/// What comes after the current statements.
struct Rest<'r> {
    stmts: &'r [Stmt],
    /// A `Break` with this label goes on here.
    label: Option<Label>,
    /// The current statements are a round of a loop, which began with these values.
    round: Option<&'r Values>,
    outer: Option<&'r Rest<'r>>,
}

struct Reader<'l, 'a, 'w> {
    lowerer: &'l mut Lowerer<'a, 'w>,
    ty: Ty,
    steps: usize,
    /// For each open loop, the values that the whole has if it is left early.
    exits: Vec<Vec<Expr>>,
}

impl Lowerer<'_, '_> {
    pub(super) fn expression_of(&mut self, block: &[Stmt], ty: &Ty) -> Option<Expr> {
        Reader { lowerer: self, ty: ty.clone(), steps: 0, exits: Vec::new() }.run(block, None, Values::default())
    }
}

fn read(expr: &Expr, values: &Values) -> Expr {
    match &expr.kind {
        ExprKind::Var(var) => values.get(var).unwrap_or(expr).clone(),
        ExprKind::Borrow(place) if super::expr::access(&expr.ty) == Mutability::Mutable => {
            Expr::new(ExprKind::Borrow(address(place, values)), expr.ty.clone())
        }
        ExprKind::Deref(reference) => match read(reference, values) {
            known
                if matches!(known.kind, ExprKind::Borrow(_))
                    && super::expr::access(&known.ty) == Mutability::Mutable =>
            {
                read(&known.pointee(), values)
            }
            other => other.pointee(),
        },
        _ if !expr.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if values.contains_key(&var))) => {
            expr.clone()
        }
        _ => fold::folded(&expr.map(&mut |operand| read(operand, values))),
    }
}

/// A place, with what decides where it is read, and its variable not.
fn address(place: &Expr, values: &Values) -> Expr {
    match &place.kind {
        ExprKind::Deref(reference) => read(reference, values).pointee(),
        ExprKind::Field { .. } | ExprKind::Index(..) | ExprKind::Window { .. } => {
            let mut is_base = true;
            place.map(&mut |part| if std::mem::take(&mut is_base) { address(part, values) } else { read(part, values) })
        }
        _ => place.clone(),
    }
}

/// `!value`, with its guards kept outside.
fn negated(value: &Expr) -> Expr {
    match &value.kind {
        ExprKind::Guard(guard, inner) => Expr::new(ExprKind::Guard(guard.clone(), negated(inner)), Ty::Bool),
        ExprKind::Let(var, bound, inner) => negated(inner).binding(*var, bound),
        _ => value.negated(),
    }
}

impl Reader<'_, '_, '_> {
    fn run(&mut self, stmts: &[Stmt], outer: Option<&Rest>, mut values: Values) -> Option<Expr> {
        self.steps += 1;
        let Some((first, stmts)) = stmts.split_first().filter(|_| self.steps < MAX_STEPS) else {
            let rest = outer.filter(|_| self.steps < MAX_STEPS)?;
            return match rest.round {
                Some(before) => {
                    before.iter().all(|(var, value)| values.get(var) == Some(value)).then(|| Expr::bool(false))
                }
                None => self.run(rest.stmts, rest.outer, values),
            };
        };
        let after = |label: Option<Label>| Rest { stmts, label, round: None, outer };
        match &first.kind {
            StmtKind::Let(var, None) => {
                values.insert(*var, self.lowerer.var(*var));
                self.run(stmts, outer, values)
            }
            StmtKind::Let(var, Some(value)) | StmtKind::Memory(MemoryOp::Clone(var, value)) => {
                self.bind(*var, read(value, &values), stmts, outer, values)
            }
            StmtKind::Assign(place, value) => {
                let (var, whole) = self.updated(&address(place, &values), read(value, &values), &values)?;
                self.bind(var, whole, stmts, outer, values)
            }
            StmtKind::Check(check) => {
                let (guard, rest) = (read(&check.condition, &values), self.run(stmts, outer, values)?);
                Some(if guard.as_bool() == Some(true) {
                    rest
                } else {
                    Expr::new(ExprKind::Guard(guard, rest.clone()), rest.ty.clone())
                })
            }
            StmtKind::If(test, then, otherwise) => {
                let test = read(test, &values);
                let mut side =
                    |holds: bool| self.run(if holds { then } else { otherwise }, Some(&after(None)), values.clone());
                match test.as_bool() {
                    Some(holds) => side(holds),
                    None => Some(select(&test, &side(true)?, &side(false)?)),
                }
            }
            StmtKind::Block(label, inner) => self.run(inner, Some(&after(*label)), values),
            StmtKind::Break(label) => self.jump(Some(*label), outer, values, None),
            StmtKind::Continue(_) => {
                self.run(&[], std::iter::successors(outer, |rest| rest.outer).find(|rest| rest.round.is_some()), values)
            }
            StmtKind::Return(value) => self.jump(None, outer, values.clone(), Some(read(value, &values))),
            StmtKind::Unreachable if !self.exits.is_empty() => Some(Expr::bool(false)),
            StmtKind::Unreachable => self.lowerer.any_value(&self.ty),
            StmtKind::Loop(repeat) => self.search(repeat, &after(Some(repeat.label)), values),
            StmtKind::Call { .. } | StmtKind::Memory(_) | StmtKind::Cell(_) => None,
        }
    }

    fn bind(
        &mut self,
        var: VarId,
        value: Expr,
        stmts: &[Stmt],
        outer: Option<&Rest>,
        mut values: Values,
    ) -> Option<Expr> {
        let is_kept = is_trivial(&value)
            || matches!(value.kind, ExprKind::Record(..) | ExprKind::Borrow(_))
            || is_small(&value) && !fold::is_partial(&value);
        let name =
            (!is_kept).then(|| self.lowerer.temporary(&self.lowerer.out.vars[var.0].name.clone(), value.ty.clone()));
        values.insert(var, name.map_or(value.clone(), |name| self.lowerer.var(name)));
        let rest = self.run(stmts, outer, values)?;
        Some(match name {
            Some(name) if rest.kind == ExprKind::Var(name) => value,
            Some(name) if rest == self.lowerer.var(name).negated() => negated(&value),
            Some(name) if rest.mentions(name) => rest.binding(name, &value),
            _ => rest,
        })
    }

    /// The variable that a place is part of, with what it holds once the place has the value.
    fn updated(&self, place: &Expr, value: Expr, values: &Values) -> Option<(VarId, Expr)> {
        match &place.kind {
            ExprKind::Var(var) if values.contains_key(var) => Some((*var, value)),
            ExprKind::Field { base, variant, field } => {
                let (whole, count) = (read(base, values), self.lowerer.unit().fields(&base.ty, *variant).len());
                let fields = (0..count)
                    .map(|own| if own == *field { value.clone() } else { self.lowerer.field(&whole, *variant, own) });
                self.updated(base, record(&base.ty, *variant, fields.collect::<Vec<_>>()), values)
            }
            _ => None,
        }
    }

    /// Goes on after a label, or ends with a value. Within a loop that this leaves, the answer is only that it does.
    fn jump(
        &mut self,
        label: Option<Label>,
        outer: Option<&Rest>,
        values: Values,
        value: Option<Expr>,
    ) -> Option<Expr> {
        let Some(rest) = outer else { return value };
        if rest.round.is_some() {
            let inner = self.exits.pop()?;
            let whole = self.jump(label, rest.outer, values, value);
            self.exits.push([inner, vec![whole?]].concat());
            return Some(Expr::bool(true));
        }
        if label.is_some() && rest.label == label {
            self.run(rest.stmts, rest.outer, values)
        } else {
            self.jump(label, rest.outer, values, value)
        }
    }

    /// A loop that only looks for a reason to leave, and then always gives the same, is a quantifier.
    fn search(&mut self, repeat: &Loop, after: &Rest, values: Values) -> Option<Expr> {
        let LoopHead::Range(range) = &repeat.head else { return None };
        let (first_inner, [low, high, step]) = (
            self.lowerer.out.vars.len(),
            [&range.low, &range.high, &range.step].map(|end| arith::inexact(&read(end, &values))),
        );
        self.exits.push(Vec::new());
        let leaves = self.run(
            &repeat.body,
            Some(&Rest { stmts: &[], label: None, round: Some(&values), outer: Some(after) }),
            values.clone(),
        );
        let (mut leaves, mut exits) = (leaves?, self.exits.pop()?);
        let finished = self.run(&[], Some(after), values)?;
        exits.dedup();
        let is_outside = |value: &Expr| {
            !value.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if var == range.var || var.0 >= first_inner))
        };
        let left = match exits.as_slice() {
            [] => finished.clone(),
            [only] if is_outside(only) => only.clone(),
            _ => return None,
        };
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
}
