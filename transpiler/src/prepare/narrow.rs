//! Gives each exact operation of a clause the narrowest machine type that holds its operands and its result. What is
//! still an `int` afterwards is a big number.

use super::specs::Specs;
use crate::code::*;
use crate::exprs::*;
use crate::interval::{Interval, Intervals};
use crate::tidy::Usage;
use std::collections::BTreeMap;

/// A big number of this many bits, and all that computing it needs, fits in the runtime's `STP_INT_LIMBS`.
const STACK_BITS: u64 = 384;

const LADDER: [IntTy; 6] = [
    IntTy::I32,
    IntTy::U32,
    IntTy::new(true, 64),
    IntTy::new(false, 64),
    IntTy::new(true, 128),
    IntTy::new(false, 128),
];

pub fn narrow(unit: &Unit, routine: &mut Routine, specs: &mut Specs) {
    let usage = Usage::of(unit, routine);
    let checks_requires = routine.body.first().is_some_and(|stmt| routine.is_requires(unit, stmt));
    let requires =
        if let Role::Helper(..) = routine.role { &[][..] } else { &unit.functions[routine.source.0].requires };
    let mut body = std::mem::take(&mut routine.body);
    let known = Intervals::new(unit);
    let mut narrower = Narrower { unit, routine, specs, usage, known, bound: BTreeMap::new(), check: CheckId(0) };
    // A routine that does not check its `requires` is called only where they hold.
    for check in requires.iter().filter(|check| !checks_requires && unit.is_checkable(&check.condition)) {
        narrower.assume_lasting(&import_expr(&check.condition));
    }
    narrower.block(&mut body);
    if let (Role::Spec, [Stmt { kind: StmtKind::Return(value), .. }]) = (narrower.routine.role, &mut body[..]) {
        narrower.settle_result(value);
    }
    routine.body = body;
}

struct Narrower<'a, 'u> {
    unit: &'a Unit,
    routine: &'a mut Routine,
    specs: &'a mut Specs<'u>,
    usage: Usage,
    known: Intervals<'a>,
    /// The counter that stands for each quantified variable in scope, and the narrower variable for each bound one.
    bound: BTreeMap<VarId, VarId>,
    check: CheckId,
}

impl Narrower<'_, '_> {
    /// Notes what a `requires` says of the parameters that never change.
    fn assume_lasting(&mut self, condition: &Expr) {
        let usage = &self.usage;
        self.known.assume(condition, true);
        self.known.assumed.retain(|(place, _)| matches!(place.kind, ExprKind::Var(var) if !usage[var].changes));
    }

    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            match &mut stmt.kind {
                StmtKind::Check(check) => self.check = check.id,
                StmtKind::Loop(repeat) => self.enter(repeat),
                _ => {}
            }
            stmt.kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
            if self.routine.is_requires(self.unit, stmt) {
                self.assume_lasting(stmt.exprs()[0]);
            }
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner));
        }
    }

    fn enter(&mut self, repeat: &Loop) {
        self.check = repeat.measure.as_ref().map_or(self.check, |measure| measure.non_negative);
        if let LoopHead::Range(range) = &repeat.head {
            self.known.count(range.var, &range.low, &range.high, range.inclusive);
        }
    }

    fn settle_result(&mut self, value: &mut Expr) {
        let is_recursive = self.specs.is_recursive(self.routine.source);
        if self.routine.result == Ty::Exact && !is_recursive {
            self.routine.result = value.ty.clone();
        }
        *value = coerce(value, &self.routine.result);
        self.specs.settle(self.routine, self.known.of(value).filter(|_| !is_recursive));
    }

    /// The same value. An `int` may come back as any integer type.
    fn expr(&mut self, expr: &Expr) -> Expr {
        let narrowed = match &expr.kind {
            ExprKind::Var(var) => match self.bound.get(var) {
                Some(counter) if expr.ty != Ty::Exact => coerce(&self.routine.var(*counter), &expr.ty),
                counter => self.routine.var(*counter.unwrap_or(var)),
            },
            ExprKind::Int(..) if expr.ty == Ty::Exact => coerce(expr, &self.common_type(&[expr], &[])),
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                let (left, is_and) = (self.expr(left), matches!(expr.kind, ExprKind::And(..)));
                let right = self.given(&left, is_and, right);
                if is_and { left.and(&right) } else { left.or(&right) }
            }
            ExprKind::Guard(guard, value) => {
                let guard = self.expr(guard);
                let value = self.given(&guard, true, value);
                let ty = value.ty.clone();
                if guard.as_bool() == Some(true) { value } else { Expr::new(ExprKind::Guard(guard, value), ty) }
            }
            ExprKind::Let(var, value, body) => self.binding(*var, value, body),
            ExprKind::If(condition, then, otherwise) => self.select(&expr.ty, condition, then, otherwise),
            ExprKind::Compare(op, left, right) if left.ty.is_integer() => self.compare(*op, left, right),
            ExprKind::Fits(value, ty) => self.fits(value, *ty),
            ExprKind::Cast(overflow, value) => self.cast(*overflow, value, &expr.ty),
            ExprKind::Binary(op, _, left, right) if expr.ty == Ty::Exact => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.binary(*op, &left, &right)
            }
            ExprKind::Unary(UnaryOp::Abs, value) if expr.ty == Ty::Exact => self.abs(value),
            ExprKind::SpecCall(callee, args) => self.call(*callee, args),
            ExprKind::Quantifier(quantifier) => self.quantifier(quantifier),
            ExprKind::Index(base, index) => element(&self.expr(base), &self.typed(index, &Ty::Int(self.unit.usize()))),
            _ => expr.map(&mut |operand| self.typed(operand, &operand.ty)),
        };
        self.note_size(&narrowed);
        narrowed
    }

    fn typed(&mut self, expr: &Expr, ty: &Ty) -> Expr {
        coerce(&self.expr(expr), ty)
    }

    /// `expr`, which is evaluated only where `condition` has the value `holds`.
    fn given(&mut self, condition: &Expr, holds: bool, expr: &Expr) -> Expr {
        let outer = self.known.assumed.len();
        if expr.any(&mut |node| node.ty == Ty::Exact) {
            self.known.assume(condition, holds);
        }
        let narrowed = self.expr(expr);
        self.known.assumed.truncate(outer);
        narrowed
    }

    fn note_size(&mut self, number: &Expr) {
        if number.ty == Ty::Exact && self.known.of(number).is_none_or(|interval| interval.bits() > STACK_BITS) {
            self.routine.has_heap_numbers = true;
            self.routine.heap_checks.insert(self.check);
        }
    }

    /// The type that holds the values of all `operands`, and those of `more`. That of an operand comes first, as it
    /// needs no cast.
    fn common_type(&self, operands: &[&Expr], more: &[Option<Interval>]) -> Ty {
        let intervals = operands.iter().map(|operand| self.known.of(operand)).chain(more.iter().cloned());
        let Some(all) = intervals.reduce(|all, next| Some(all?.hull(&next?))).flatten() else { return Ty::Exact };
        let variables = operands.iter().filter(|operand| operand.as_int().is_none());
        let own = variables.filter_map(|operand| operand.ty.int()).filter(|ty| ty.bits <= 64);
        own.chain(LADDER).find(|ty| all.fits(*ty)).map_or(Ty::Exact, Ty::Int)
    }

    fn select(&mut self, ty: &Ty, condition: &Expr, then: &Expr, otherwise: &Expr) -> Expr {
        let condition = self.expr(condition);
        let (then, otherwise) = (self.given(&condition, true, then), self.given(&condition, false, otherwise));
        let ty = if *ty == Ty::Exact { self.common_type(&[&then, &otherwise], &[]) } else { ty.clone() };
        condition.choose(&coerce(&then, &ty), &coerce(&otherwise, &ty))
    }

    fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Expr {
        use BinaryOp::*;
        let result = self.known.of(&left.exact(op, right));
        if let Shl | Shr | Pow = op {
            // A shift needs a type that is wider than its amount.
            let amount = self.known.of(right).and_then(|amount| amount.amount());
            let room = if op == Pow { Some(0) } else { amount }.map(|bits| Interval::point(BigInt::from(1) << bits));
            let left = coerce(left, &self.common_type(&[left], &[result, room]));
            let overflow = if op == Shl && left.ty != Ty::Exact { Overflow::Wrap } else { Overflow::Never };
            return left.binary(op, overflow, &coerce(right, &Ty::Int(IntTy::U32)));
        }
        // C leaves a remainder undefined if the quotient does not fit.
        let quotient = matches!(op, Rem | RemEuclid).then(|| self.known.of(&left.exact(Div, right)));
        let ty = self.common_type(&[left, right], &Vec::from_iter([result].into_iter().chain(quotient)));
        coerce(left, &ty).binary(op, Overflow::Never, &coerce(right, &ty))
    }

    fn abs(&mut self, value: &Expr) -> Expr {
        let value = self.expr(value);
        let ty = match machine_type(&value.ty) {
            Some(ty) if !ty.signed => return value,
            Some(ty) => Ty::Int(IntTy { signed: false, ..ty }),
            None => Ty::Exact,
        };
        Expr::new(ExprKind::Unary(UnaryOp::Abs, value), ty)
    }

    fn compare(&mut self, op: CompareOp, left: &Expr, right: &Expr) -> Expr {
        let is_plain = left.ty == right.ty && left.ty != Ty::Exact;
        let (left, right) = (self.expr(left), self.expr(right));
        if is_plain { left.compare(op, &right) } else { self.compare_narrowed(op, &left, &right) }
    }

    fn compare_narrowed(&mut self, op: CompareOp, left: &Expr, right: &Expr) -> Expr {
        if let Some(verdict) = self.known.decide(op, left, right).filter(|_| is_droppable(left) && is_droppable(right))
        {
            return Expr::bool(verdict);
        }
        let ty = self.common_type(&[left, right], &[]);
        if ty.int().is_none_or(|ty| ty.bits > 64) {
            if let Some(saturated) = self.saturated_against(left, op, right) {
                return saturated.compare(op, right);
            }
            if let Some(saturated) = self.saturated_against(right, mirrored(op), left) {
                return left.compare(op, &saturated);
            }
        }
        coerce(left, &ty).compare(op, &coerce(right, &ty))
    }

    /// A sum or product that is too wide for the type of `other` compares as its saturated value does, unless `other`
    /// can be the type's greatest value and the two being equal matters.
    fn saturated_against(&self, wide: &Expr, op: CompareOp, other: &Expr) -> Option<Expr> {
        let ty = other.ty.int().filter(|ty| !ty.signed && ty.bits <= 64)?;
        let is_exact = matches!(op, CompareOp::Lt | CompareOp::Ge) || self.known.of(other)?.high < ty.max_value();
        is_exact.then(|| self.saturated(wide, ty)).flatten()
    }

    fn saturated(&self, value: &Expr, ty: IntTy) -> Option<Expr> {
        let is_wide = value.ty.int().is_none_or(|own| own.bits > 64);
        match &value.kind {
            _ if self.known.of(value)?.fits(ty) => Some(coerce(value, &Ty::Int(ty))),
            ExprKind::Cast(Overflow::Never, inner) if is_wide => self.saturated(inner, ty),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Mul), Overflow::Never, left, right) => {
                Some(self.saturated(left, ty)?.binary(*op, Overflow::Saturate, &self.saturated(right, ty)?))
            }
            _ => None,
        }
    }

    fn fits(&mut self, value: &Expr, ty: IntTy) -> Expr {
        if let Some(test) = self.operation_fits(value, ty) {
            return test;
        }
        let value = self.expr(value);
        let limits = [(CompareOp::Ge, ty.min_value()), (CompareOp::Le, ty.max_value())];
        let [above, below] =
            limits.map(|(op, limit)| self.compare_narrowed(op, &value, &Expr::int(limit, Ty::Int(ty))));
        above.and(&below)
    }

    /// Whether one operation on values of `ty` overflows, which the runtime can tell without a wider type.
    fn operation_fits(&mut self, value: &Expr, ty: IntTy) -> Option<Expr> {
        use BinaryOp::*;
        let ExprKind::Binary(op @ (Add | Sub | Mul | Div | Pow), _, left, right) = &value.kind else { return None };
        let right_ty = if *op == Pow { IntTy::U32 } else { ty };
        let has_type =
            |side: &Expr, ty| side.ty == Ty::Int(ty) || side.as_int().is_some_and(|value| ty.contains(value));
        if value.ty != Ty::Exact || !has_type(left, ty) || !has_type(right, right_ty) || (*op == Div && !ty.signed) {
            return None;
        }
        let (left, right) = (self.typed(left, &Ty::Int(ty)), self.typed(right, &Ty::Int(right_ty)));
        let differs = |side: &Expr, value: BigInt| side.compare(CompareOp::Ne, &Expr::int(value, Ty::Int(ty)));
        Some(match op {
            Div if is_droppable(&right) => differs(&left, ty.min_value()).or(&differs(&right, BigInt::from(-1))),
            Div => differs(&left, ty.min_value()).binary(BitOr, Overflow::Never, &differs(&right, BigInt::from(-1))),
            Sub if left.as_int() == Some(&BigInt::ZERO) && ty.signed => differs(&right, ty.min_value()),
            Sub if !ty.signed && right.as_int() == Some(&1.into()) => differs(&left, BigInt::ZERO),
            Sub if !ty.signed => left.compare(CompareOp::Ge, &right),
            _ => Expr::new(ExprKind::Fits(left.exact(*op, &right), ty), Ty::Bool),
        })
    }

    fn cast(&mut self, overflow: Overflow, value: &Expr, ty: &Ty) -> Expr {
        let mut value = self.expr(value);
        if *ty == Ty::Exact && !value.ty.is_integer() {
            let holder = Ty::Int(tag_type(self.unit, &value.ty).unwrap_or(IntTy::U8));
            return Expr::new(ExprKind::Cast(Overflow::Never, value), holder);
        }
        match (overflow, ty.int()) {
            _ if *ty == Ty::Exact => value,
            (Overflow::Saturate, Some(int)) if value.ty.is_integer() => {
                for (op, limit) in [(BinaryOp::Max, int.min_value()), (BinaryOp::Min, int.max_value())] {
                    value = self.clamped(value, op, limit);
                }
                coerce(&value, ty)
            }
            (Overflow::Never, Some(_)) if value.ty.is_integer() => coerce(&value, ty),
            _ => Expr::new(ExprKind::Cast(overflow, value), ty.clone()),
        }
    }

    fn call(&mut self, callee: FnId, args: &[Expr]) -> Expr {
        let function = &self.unit.functions[callee.0];
        let mut argument = |(arg, param): (&Expr, &VarId)| {
            let (arg, ty) = (self.expr(arg), &function.vars[param.0].ty);
            if *ty == Ty::Exact && !self.specs.is_recursive(callee) { arg } else { coerce(&arg, ty) }
        };
        let args: Vec<Expr> = args.iter().zip(&function.params).map(&mut argument).collect();
        let instance = self.specs.instance(callee, args.iter().map(|arg| arg.ty.clone()).collect());
        self.known.results.extend(instance.interval.map(|interval| (instance.id, interval)));
        self.routine.spec_calls.entry(self.check).or_default().insert(instance.id);
        Expr::new(ExprKind::SpecCall(instance.id, args), instance.result)
    }

    fn binding(&mut self, var: VarId, value: &Expr, body: &Expr) -> Expr {
        let (name, value) = (self.routine.vars[var.0].name.clone(), self.expr(value));
        let narrower = self.routine.temporary(&name, value.ty.clone());
        self.known.vars.extend(self.known.of(&value).map(|interval| (narrower, interval)));
        self.bound.insert(var, narrower);
        let body = self.expr(body);
        body.with(ExprKind::Let(narrower, value, body.clone()))
    }

    fn quantifier(&mut self, quantifier: &Quantifier) -> Expr {
        let outer = self.bound.clone();
        let binders = quantifier.binders.iter().map(|binder| self.binder(binder)).collect();
        let body = self.expr(&quantifier.body);
        self.bound = outer;
        Expr::new(ExprKind::Quantifier(Quantifier { all: quantifier.all, binders, body }), Ty::Bool)
    }

    /// A counter whose type holds both bounds, which keep it within the values of the variable's own type.
    fn binder(&mut self, binder: &Binder) -> Binder {
        let Var { name, ty, .. } = self.routine.vars[binder.var.0].clone();
        let (mut low, mut high) = (self.expr(&binder.low), self.expr(&binder.high));
        let mut inclusive = false;
        if let Some(limits) = Interval::of_type(&ty) {
            low = self.clamped(low, BinaryOp::Max, limits.low.clone());
            if let Some(last) = self.last_value(&high, &limits) {
                (high, inclusive) = (last, true);
            } else {
                high = self.clamped(high, BinaryOp::Min, limits.high + 1);
                high = self.clamped(high, BinaryOp::Max, limits.low);
            }
        }
        let fits = |bound: &Expr| self.known.of(bound).zip(ty.int()).is_some_and(|(bound, ty)| bound.fits(ty));
        let ty = if fits(&low) && fits(&high) { ty } else { self.common_type(&[&low, &high], &[]) };
        let var = self.routine.temporary(&name, ty.clone());
        self.routine.inclusive.extend(inclusive.then_some(var));
        self.known.count(var, &low, &high, inclusive);
        self.bound.insert(binder.var, var);
        Binder { var, low: coerce(&low, &ty), high: coerce(&high, &ty) }
    }

    /// The `x` of a bound `x + 1`, if it lies within `limits`.
    fn last_value(&self, high: &Expr, limits: &Interval) -> Option<Expr> {
        let ExprKind::Binary(BinaryOp::Add, Overflow::Never, last, one) = &high.kind else { return None };
        let is_within = one.as_int() == Some(&1.into()) && limits.hull(&self.known.of(last)?) == *limits;
        is_within.then(|| last.clone())
    }

    /// `op` is `Min` or `Max`.
    fn clamped(&mut self, value: Expr, op: BinaryOp, limit: BigInt) -> Expr {
        let is_within = |known: Interval| if op == BinaryOp::Min { known.high <= limit } else { known.low >= limit };
        if self.known.of(&value).is_some_and(is_within) {
            return value;
        }
        if let (BinaryOp::Max, ExprKind::Binary(BinaryOp::Sub, Overflow::Never, left, right)) = (op, &value.kind)
            && limit == BigInt::ZERO
            && [left, right].iter().all(|side| self.known.of(side).is_some_and(|side| side.fits(self.unit.usize())))
        {
            let [left, right] = [left, right].map(|side| coerce(side, &Ty::Int(self.unit.usize())));
            return left.binary(BinaryOp::Sub, Overflow::Saturate, &right);
        }
        let limit = self.expr(&Expr::int(limit, Ty::Exact));
        self.binary(op, &value, &limit)
    }
}
