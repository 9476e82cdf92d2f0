//! Makes one expression of statements that change nothing but their own variables, so that a clause can call them.

mod lending;
mod loops;
mod recursion;
mod sequences;

use super::fold::{self, select};
use super::order::{is_small, is_trivial};
use super::{Lowerer, record};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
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
    /// The current statements are a round of the loop with this label.
    round: Option<(Label, Round<'r>)>,
    outer: Option<&'r Rest<'r>>,
}

/// What is asked of a round.
enum Round<'r> {
    /// Whether it leaves its loop. If not, it must end with the values that it began with. With the filler around it.
    Search(&'r Values, Option<Expr>),
    /// The state after it, unless it leaves. All the values at each of its ends are noted.
    Step(&'r loops::State, &'r RefCell<Vec<Values>>),
    Leaves,
    /// The value of the whole, given that it leaves.
    Last,
}

enum Jump {
    Break(Label),
    Continue(Label),
    Return(Expr),
}

struct Reader<'l, 'a, 'w> {
    lowerer: &'l mut Lowerer<'a, 'w>,
    /// Stands for the value of a way that is never taken.
    filler: Option<Expr>,
    steps: usize,
    /// For each open loop, the values that the whole has if it is left early.
    exits: Vec<Vec<Expr>>,
}

impl Lowerer<'_, '_> {
    pub(super) fn expression_of(&mut self, block: &[Stmt], ty: &Ty) -> Option<Expr> {
        let filler = self.any_value(ty);
        let value = Reader { lowerer: self, filler, steps: 0, exits: Vec::new() }.run(block, None, Values::default());
        value.filter(|value| !borrows_from(value, &declared_in(block)))
    }

    /// How many fields a tuple or a struct has.
    pub(super) fn struct_fields(&self, ty: &Ty) -> Option<usize> {
        let is_struct = matches!(ty, Ty::Adt(id) if self.unit().adts[id.0].tag.is_none());
        (is_struct || matches!(ty, Ty::Tuple(_))).then(|| self.unit().fields(ty, 0).len())
    }
}

fn read(expr: &Expr, values: &Values) -> Expr {
    match &expr.kind {
        ExprKind::Var(var) => values.get(var).unwrap_or(expr).clone(),
        ExprKind::Borrow(place) if super::expr::access(&expr.ty) == Mutability::Mutable => {
            Expr::new(ExprKind::Borrow(address(place, values)), expr.ty.clone())
        }
        ExprKind::Deref(reference) => read_through(&read(reference, values), values),
        _ if !expr.any(&mut |node| matches!(node.kind, ExprKind::Var(var) if values.contains_key(&var))) => {
            expr.clone()
        }
        _ => fold::folded(&expr.map(&mut |operand| read(operand, values))),
    }
}

/// What a reference points to by now.
fn read_through(reference: &Expr, values: &Values) -> Expr {
    match &reference.kind {
        _ if super::expr::access(&reference.ty) == Mutability::Shared => reference.pointee(),
        ExprKind::Borrow(place) => read(place, values),
        ExprKind::If(test, then, otherwise) => {
            select(test, &read_through(then, values), &read_through(otherwise, values))
        }
        _ => reference.pointee(),
    }
}

/// The variables that statements declare, at any depth.
fn declared_in(stmts: &[Stmt]) -> Vec<VarId> {
    let mut found = Vec::new();
    for stmt in stmts {
        stmt.visit(&mut |stmt| match &stmt.kind {
            StmtKind::Let(var, _) | StmtKind::Memory(MemoryOp::Clone(var, _)) => found.push(*var),
            StmtKind::Loop(repeat) if let LoopHead::Range(range) = &repeat.head => {
                found.extend([range.var, range.next])
            }
            _ => {}
        });
    }
    found
}

/// Whether a value still has a mutable borrow of one of these variables.
fn borrows_from(value: &Expr, vars: &[VarId]) -> bool {
    value.any(&mut |node| match (&node.kind, &node.ty) {
        (ExprKind::Borrow(place), Ty::Ref(Mutability::Mutable, _)) => {
            place.root().is_some_and(|var| vars.contains(&var))
        }
        _ => false,
    })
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

fn guarded(guard: &Expr, value: Expr) -> Expr {
    if guard.as_bool() == Some(true) {
        value
    } else {
        Expr::new(ExprKind::Guard(guard.clone(), value.clone()), value.ty.clone())
    }
}

/// `let x = value; x` is that value.
fn without_idle_let(expr: Expr) -> Expr {
    match &expr.kind {
        ExprKind::Let(var, value, rest) if rest.kind == ExprKind::Var(*var) => value.clone(),
        _ => expr,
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
            return match &rest.round {
                Some((_, round)) => self.next_round(round, values),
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
            StmtKind::Memory(MemoryOp::Reserve(..)) => self.run(stmts, outer, values),
            StmtKind::Memory(op @ (MemoryOp::Push(items, more) | MemoryOp::Extend(items, more))) => {
                let (place, mut more) = (address(items, &values), read(more, &values));
                if let MemoryOp::Push(..) = op {
                    more = Expr::new(ExprKind::Array(vec![more.clone()]), Ty::Array(more.ty.clone().into(), 1));
                }
                let (var, whole) = self.updated(&place, sequences::joined(&read(&place, &values), &more), &values)?;
                self.bind(var, whole, stmts, outer, values)
            }
            StmtKind::Check(check) => Some(guarded(&read(&check.condition, &values), self.run(stmts, outer, values)?)),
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
            StmtKind::Break(label) => self.jump(&Jump::Break(*label), outer, values),
            StmtKind::Continue(label) => self.jump(&Jump::Continue(*label), outer, values),
            StmtKind::Return(value) => self.jump(&Jump::Return(read(value, &values)), outer, values),
            StmtKind::Unreachable => self.filler.clone(),
            StmtKind::Loop(repeat) => {
                // An earlier run of this loop has left its own variables behind.
                declared_in(std::slice::from_ref(first)).iter().for_each(|var| _ = values.remove(var));
                self.repetition(repeat, &after(Some(repeat.label)), values)
            }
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
            Some(name) if rest.mentions(name) || fold::is_partial(&value) => rest.binding(name, &value),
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

    /// Ends a round of the loop that `rest` is the end of.
    fn next_round(&mut self, round: &Round, values: Values) -> Option<Expr> {
        match round {
            Round::Search(before, _) => {
                before.iter().all(|(var, value)| values.get(var) == Some(value)).then(|| Expr::bool(false))
            }
            Round::Step(state, ends) => Some(self.state_at(state, &values)).inspect(|_| ends.borrow_mut().push(values)),
            Round::Leaves => Some(Expr::bool(false)),
            Round::Last => self.filler.clone(),
        }
    }

    /// Goes on where a jump leads. Within a loop that it leaves, the answer is mostly just that it does.
    fn jump(&mut self, to: &Jump, outer: Option<&Rest>, values: Values) -> Option<Expr> {
        let Some(rest) = outer else { return if let Jump::Return(value) = to { Some(value.clone()) } else { None } };
        match (&rest.round, to) {
            (Some((own, round)), Jump::Continue(label)) if own == label => self.next_round(round, values),
            (Some((_, Round::Search(_, around))), _) => {
                let (inner, filler) = (self.exits.pop()?, std::mem::replace(&mut self.filler, around.clone()));
                let whole = self.jump(to, rest.outer, values);
                self.filler = filler;
                self.exits.push([inner, vec![whole?]].concat());
                Some(Expr::bool(true))
            }
            (Some((_, Round::Step(..) | Round::Leaves)), _) => self.filler.clone(),
            (_, Jump::Break(label)) if rest.label == Some(*label) => self.run(rest.stmts, rest.outer, values),
            _ => self.jump(to, rest.outer, values),
        }
    }
}
