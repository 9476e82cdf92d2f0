//! Turns a branch on data, which a processor cannot predict, into selects: both sides are computed, and one is kept.

use super::data::Data;
use super::idioms::{as_clamp, is_idiom};
use super::{calls, constant, occurs, replace};
use crate::exprs::{element, root, tag_type};
use crate::interval::Intervals;
use crate::routine::{Builder, blocks_mut, exprs_mut};
use std::sync::Arc;
use stipula_ir::*;

/// The most nodes in one selected value, and the most places that one branch may set.
const VALUE_LIMIT: usize = 64;
const PLACE_LIMIT: usize = 4;

/// The elements that evaluating an expression is sure to read.
pub fn certain_loads(expr: &Expr, loads: &mut Vec<Expr>) {
    match &expr.kind {
        ExprKind::And(first, _) | ExprKind::Or(first, _) | ExprKind::If(first, ..) | ExprKind::Guard(first, _) => {
            certain_loads(first, loads)
        }
        _ => {
            loads.extend((is_element(expr) && !calls(expr)).then(|| expr.clone()));
            expr.operands().into_iter().for_each(|operand| certain_loads(operand, loads));
        }
    }
}

/// Places with their new values, which are written over the old values of all.
type Effect = Vec<(Expr, Expr)>;

struct Converter<'a> {
    data: &'a Data,
    intervals: &'a Intervals<'a>,
    params: Vec<VarId>,
    /// The variables that are declared without a value.
    unset: Vec<VarId>,
}

pub fn convert(builder: &mut Builder, data: &Data, intervals: &Intervals) {
    let mut converter = Converter { data, intervals, params: builder.routine.params.clone(), unset: Vec::new() };
    builder.routine.visit(&mut |stmt| {
        if let StmtKind::Let(var, None) = stmt.kind {
            converter.unset.push(var);
        }
    });
    let body = std::mem::take(&mut builder.routine.body);
    builder.routine.body = converter.block(builder, body, data.in_loop);
}

impl Converter<'_> {
    fn block(&self, builder: &mut Builder, mut block: Block, hot: bool) -> Block {
        if hot {
            join_returns(&mut block);
        }
        builder.block(|builder| {
            for Stmt { mut kind, pos } in block {
                builder.pos = pos;
                if hot
                    && let StmtKind::If(test, then, otherwise) = &kind
                    && self.branch(builder, test, then, otherwise)
                {
                    continue;
                }
                let inner_hot = hot || matches!(kind, StmtKind::Loop(_));
                for inner in blocks_mut(&mut kind) {
                    *inner = self.block(builder, std::mem::take(inner), inner_hot);
                }
                if hot && matches!(kind, StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Return(_)) {
                    exprs_mut(&mut kind).into_iter().for_each(|expr| *expr = self.value(expr));
                }
                builder.pos = pos;
                builder.push(kind);
            }
        })
    }

    /// Whether a condition looks like a toss of a coin. Equality with a fixed value seldom does.
    fn is_unpredictable(&self, test: &Expr) -> bool {
        match &test.kind {
            ExprKind::Not(inner) => self.is_unpredictable(inner),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                self.is_unpredictable(left) || self.is_unpredictable(right)
            }
            ExprKind::Compare(CompareOp::Eq | CompareOp::Ne, left, right) => {
                let is_bit_test = matches!(left.kind, ExprKind::Binary(BinaryOp::BitAnd | BinaryOp::Rem, ..));
                left.ty.is_integer() && self.data.reaches(left) && (is_bit_test || self.data.reaches(right))
            }
            ExprKind::Compare(_, left, _) => left.ty.is_integer() && self.data.reaches(test),
            _ => self.data.reaches(test),
        }
    }

    /// `expr`, with the unpredictable choices in it as selects.
    fn value(&self, expr: &Expr) -> Expr {
        if let Some(clamped) = as_clamp(expr) {
            return clamped;
        }
        if let ExprKind::If(test, then, otherwise) = &expr.kind
            && self.is_unpredictable(test)
            && !is_idiom(test, then, otherwise)
        {
            let mut loads = Vec::new();
            certain_loads(test, &mut loads);
            if let Some(select) = self.eager(expr, &loads).filter(|_| !expr.exceeds(VALUE_LIMIT)) {
                return select;
            }
        }
        expr.map(&mut |operand| self.value(operand))
    }

    /// An expression of the same value wherever `expr` has one, that is safe to evaluate anywhere, and has no branch.
    fn eager(&self, expr: &Expr, loads: &[Expr]) -> Option<Expr> {
        use BinaryOp::*;
        if loads.contains(expr) || self.is_fixed_place(expr) {
            return Some(expr.clone());
        }
        let parts = expr.operands().into_iter().map(|part| self.eager(part, loads)).collect::<Option<Vec<Expr>>>();
        let node = |kind: ExprKind| -> Option<Expr> { Some(Expr::new(kind, expr.ty.clone())) };
        let int = expr.ty.int().filter(|int| int.bits <= 64);
        match (&expr.kind, parts.as_deref()) {
            (ExprKind::Int(..) | ExprKind::Bool(_), _) => Some(expr.clone()),
            (ExprKind::Len(sequence), _) if self.is_fixed_place(&sequence.borrow(Mutability::Shared)) => {
                Some(expr.clone())
            }
            (ExprKind::If(..), Some([test, then, otherwise])) if int.is_some() => {
                if is_idiom(test, then, otherwise) {
                    Some(test.select(then, otherwise))
                } else {
                    Some(self.select(test, then, otherwise))
                }
            }
            (ExprKind::And(..), Some([left, right])) => Some(left.binary(BitAnd, Overflow::Never, right)),
            (ExprKind::Or(..), Some([left, right])) => Some(left.binary(BitOr, Overflow::Never, right)),
            (ExprKind::Not(_), Some([inner])) => Some(inner.negated()),
            (ExprKind::Compare(op, ..), Some([left, right])) if left.ty.int().is_some() => {
                Some(left.compare(*op, right))
            }
            (ExprKind::Unary(op @ UnaryOp::BitNot, _), Some([inner])) => node(ExprKind::Unary(*op, inner.clone())),
            (ExprKind::Cast(overflow, _), Some([inner]))
                if int.is_some() && (inner.ty.int().is_some() || inner.ty == Ty::Bool) =>
            {
                node(ExprKind::Cast(
                    if *overflow == Overflow::Never { Overflow::Wrap } else { *overflow },
                    inner.clone(),
                ))
            }
            (ExprKind::Binary(op, overflow, ..), Some([left, right])) if int.is_some() || expr.ty == Ty::Bool => {
                let by = || -> Option<BigInt> { constant(self.intervals, right) };
                let overflow = match op {
                    Add | Sub | Mul if *overflow == Overflow::Never && !self.always_fits(*op, left, right) => {
                        Overflow::Wrap
                    }
                    Add | Sub | Mul | BitAnd | BitOr | BitXor | Min | Max => *overflow,
                    Div | Rem if by()? > BigInt::ZERO => *overflow,
                    Shl | Shr if (BigInt::ZERO..int?.bits.into()).contains(&by()?) => *overflow,
                    _ => return None,
                };
                Some(left.binary(*op, overflow, right))
            }
            _ => None,
        }
    }

    /// A variable, a constant, what a parameter points to, or a field of such a struct. It is always there to be read,
    /// and no other of these is the same place.
    fn is_fixed_place(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Var(_) | ExprKind::Const(_) => true,
            ExprKind::Deref(base) => matches!(base.kind, ExprKind::Var(var) if self.params.contains(&var)),
            ExprKind::Field { base, .. } => {
                tag_type(self.intervals.unit, &base.ty).is_none() && self.is_fixed_place(base)
            }
            _ => false,
        }
    }

    fn always_fits(&self, op: BinaryOp, left: &Expr, right: &Expr) -> bool {
        self.intervals.of(&left.exact(op, right)).zip(left.ty.int()).is_some_and(|(range, int)| range.fits(int))
    }

    /// A pair indexed by a `bool`: the IR's way to say that both values are evaluated.
    fn select(&self, test: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        if then == otherwise {
            return then.clone();
        }
        // A count goes up by the test itself, where a compiler finds no branch to bring back.
        let is_next = |value: &Expr, base: &Expr| -> bool {
            matches!(&value.kind, ExprKind::Binary(BinaryOp::Add, Overflow::Never | Overflow::Wrap, own, by) if own == base && by.as_int() == Some(&1.into()))
        };
        for (next, base, test) in [(then, otherwise, test.clone()), (otherwise, then, test.negated())] {
            if is_next(next, base) {
                return base.binary(BinaryOp::Add, Overflow::Wrap, &super::cast(&test, &base.ty));
            }
        }
        let pair =
            Expr::new(ExprKind::Array(vec![otherwise.clone(), then.clone()]), Ty::Array(Arc::new(then.ty.clone()), 2));
        element(&pair, &super::cast(test, &Ty::Int(self.intervals.unit.usize())))
    }

    /// Builds an `if` statement as selects, if it can be and should be.
    fn branch(&self, builder: &mut Builder, test: &Expr, then: &Block, otherwise: &Block) -> bool {
        if !self.is_unpredictable(test) || calls(test) {
            return false;
        }
        let mut loads = Vec::new();
        certain_loads(test, &mut loads);
        let eager = self.eager(test, &loads);
        // The first half of `a && b` may be what makes the second safe. It then stays a branch.
        if let (None, ExprKind::And(first, second), true) = (&eager, &test.kind, otherwise.is_empty()) {
            let (converts, inner) = builder.capture(|builder| self.branch(builder, second, then, otherwise));
            if converts {
                builder.push(StmtKind::If(first.clone(), inner, Vec::new()));
            }
            return converts;
        }
        let Some(changes) = self.changes(test, then, otherwise) else { return false };
        let test = eager.unwrap_or(test.clone());
        let test = if changes.len() > 1 { builder.bind("taken", test) } else { test };
        let mut later = Vec::new();
        for (nth, (place, [then, otherwise])) in changes.iter().enumerate() {
            let value = self.select(&test, then, otherwise);
            let is_read = |(other, values): &(Expr, [Expr; 2])| -> bool {
                values.iter().chain([other]).any(|read| read.any(&mut |node| self.may_overlap(place, node)))
            };
            if changes[nth + 1..].iter().any(is_read) {
                let name =
                    root(place).map_or("next".into(), |var| format!("next_{}", builder.routine.vars[var.0].name));
                later.push((place.clone(), builder.bind(&name, value)));
            } else {
                builder.assign(place, value);
            }
        }
        later.into_iter().for_each(|(place, value)| builder.assign(&place, value));
        true
    }

    /// Whether a store to `place` can change `read`. A local reference may point to any integer.
    fn may_overlap(&self, place: &Expr, read: &Expr) -> bool {
        let is_loose = matches!(read.kind, ExprKind::Deref(_)) && !self.is_fixed_place(read);
        place == read || (is_element(read) && (is_loose || is_element(place)))
    }

    /// Each place that a branch sets, with its value on either side, safe to compute on both. An element comes first.
    fn changes(&self, test: &Expr, then: &Block, otherwise: &Block) -> Option<Vec<(Expr, [Expr; 2])>> {
        let mut loads = Vec::new();
        certain_loads(test, &mut loads);
        let mut changes = Vec::new();
        let effect = self.merge(test, then, otherwise, &Vec::new())?;
        let is_alone = effect.len() == 1;
        for (place, value) in effect {
            let ExprKind::If(_, then, otherwise) = &value.kind else { return None };
            // A new greatest or least value soon becomes rare.
            let is_record =
                *otherwise == place && !occurs(&place, then) && !is_element(&place) && self.is_only_side(test, &place);
            let is_unset = root(&place).is_some_and(|var| self.unset.contains(&var)) && occurs(&place, &value);
            if is_unset || is_record || (is_alone && is_idiom(test, then, otherwise)) {
                return None;
            }
            changes.push((place, [self.eager(then, &loads)?, self.eager(otherwise, &loads)?]));
        }
        changes.sort_by_key(|(place, _)| !is_element(place));
        Some(changes).filter(|changes| (1..=PLACE_LIMIT).contains(&changes.len()))
    }

    /// Whether a comparison has `place` on one side alone, as the best so far.
    fn is_only_side(&self, test: &Expr, place: &Expr) -> bool {
        matches!(&test.kind, ExprKind::Compare(_, left, right) if occurs(place, left) != occurs(place, right))
    }

    /// The effect of an `if` that follows the effect `before`.
    fn merge(&self, test: &Expr, then: &Block, otherwise: &Block, before: &Effect) -> Option<Effect> {
        let sides = [self.effect(then, before)?, self.effect(otherwise, before)?];
        let mut merged: Effect = Vec::new();
        for (place, _) in sides.iter().flatten() {
            let [then, otherwise] =
                sides.each_ref().map(|side| side.iter().find(|(other, _)| other == place).map(|(_, value)| value));
            // An element that only one side sets may not even exist on the other.
            if is_element(place) && then.and(otherwise).is_none() {
                return None;
            }
            if !merged.iter().any(|(other, _)| other == place) {
                let [then, otherwise] = [then, otherwise].map(|value| value.unwrap_or(place));
                let is_kept = then == otherwise && before.iter().any(|(other, value)| other == place && value == then);
                merged.push((place.clone(), if is_kept { then.clone() } else { test.select(then, otherwise) }));
            }
        }
        Some(merged)
    }

    /// `before`, and then a block that only sets integers: variables, fields, and at most one element, read no more.
    fn effect(&self, block: &Block, before: &Effect) -> Option<Effect> {
        let mut effect = before.clone();
        let mut declared = Vec::new();
        for stmt in block {
            if stmt.exprs().into_iter().any(calls) {
                return None;
            }
            // A store may change any element, and one through a plain reference any variable too.
            if let Some((stored, _)) = effect.iter().find(|(place, _)| is_element(place))
                && (matches!(stored.kind, ExprKind::Deref(_))
                    || stmt.exprs().into_iter().any(|expr| expr.any(&mut is_element)))
            {
                return None;
            }
            let (place, value) = match &stmt.kind {
                StmtKind::Let(var, Some(value)) => {
                    declared.push(ExprKind::Var(*var));
                    (Expr::new(ExprKind::Var(*var), value.ty.clone()), value)
                }
                StmtKind::Assign(place, value) if is_element(place) => {
                    (place.map(&mut |part| replace(part, &effect)), value)
                }
                StmtKind::Assign(place, value) if self.is_fixed_place(place) => (place.clone(), value),
                StmtKind::If(test, then, otherwise) => {
                    effect = self.merge(&replace(test, &effect), then, otherwise, &effect)?;
                    continue;
                }
                _ => return None,
            };
            let value =
                Some(replace(value, &effect)).filter(|value| value.ty.int().is_some_and(|int| int.bits <= 64))?;
            effect.retain(|(other, _)| *other != place);
            effect.push((place, value));
            if effect.len() > 4 * PLACE_LIMIT || effect.iter().any(|(_, value)| value.exceeds(VALUE_LIMIT)) {
                return None;
            }
        }
        effect.retain(|(place, _)| !declared.contains(&place.kind));
        Some(effect).filter(|effect| effect.iter().all(|(_, value)| !value.exceeds(VALUE_LIMIT)))
    }
}

/// An element of a sequence, or an integer behind a reference, which may well be one.
fn is_element(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Index(..)) || (matches!(expr.kind, ExprKind::Deref(_)) && expr.ty.int().is_some())
}

/// Makes one `return` of an `if` at the end of a block that does nothing but return integers.
fn join_returns(block: &mut Block) {
    fn returned(stmts: &[Stmt]) -> Option<Expr> {
        let (first, rest) = stmts.split_first()?;
        let value = match &first.kind {
            StmtKind::Return(value) if value.ty.int().is_some() => value.clone(),
            StmtKind::If(test, then, otherwise) if stmts.len() < 8 => {
                test.select(&returned(then)?, &returned(if otherwise.is_empty() { rest } else { otherwise })?)
            }
            _ => return None,
        };
        Some(value).filter(|value| !value.exceeds(VALUE_LIMIT))
    }
    if let Some((at, value)) =
        (block.len().saturating_sub(8)..block.len()).find_map(|at| Some((at, returned(&block[at..])?)))
    {
        block.truncate(at + 1);
        block[at].kind = StmtKind::Return(value);
    }
}
