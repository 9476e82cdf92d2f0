//! Expressions, those of clauses too.

use super::datum::Datum;
use super::integer::Int;
use super::{Halt, Machine, Run, operator};
use crate::{BinaryOp, Binder, Body, Const, Expr, ExprKind, FnId, Node, Quantifier, Ty, Value, VarId};
use std::rc::Rc;

impl<'u> Machine<'u> {
    pub(super) fn eval(&mut self, expr: &'u Expr) -> Run<Datum<'u>> {
        let node: &Node = expr;
        match &node.kind {
            ExprKind::Int(value, _) => return Ok(Datum::Int(Int::of(value))),
            ExprKind::Var(var) => return self.slot(self.frame.base + var.0),
            _ => {}
        }
        self.descend()?;
        let outcome = match &node.kind {
            ExprKind::Binary(op, overflow, a, b) => match self.pair(a, b) {
                Ok((a, b)) => self.binary(*op, *overflow, &a, &b, &node.ty),
                Err(halt) => Err(halt),
            },
            _ if matches!(node.ty, Ty::Bool) => self.condition(node),
            _ => self.value(node),
        };
        self.depth_left += 1;
        outcome
    }

    fn condition(&mut self, node: &'u Node) -> Run<Datum<'u>> {
        Ok(Datum::Bool(match &node.kind {
            ExprKind::Bool(value) => *value,
            ExprKind::Compare(op, a, b) => {
                let (a, b) = self.pair(a, b)?;
                let holds = self.compare(*op, &a, &b)?;
                self.note(node, holds, Some((&a, &b)))
            }
            ExprKind::Fits(a, ty) => self.int(a)?.fits(*ty),
            ExprKind::Not(a) => !self.truth(a)?,
            ExprKind::And(a, b) => self.truth(a)? && self.truth(b)?,
            ExprKind::Or(a, b) => self.truth(a)? || self.truth(b)?,
            ExprKind::IsVariant(a, wanted) => {
                let holds = matches!(self.eval(a)?, Datum::Record(variant, _) if variant == *wanted);
                self.note(node, holds, None)
            }
            ExprKind::Defined(a) => match self.eval(a) {
                Err(Halt::Undefined) => false,
                outcome => outcome.map(|_| true)?,
            },
            ExprKind::Quantifier(quantifier) => self.quantify(quantifier, &quantifier.binders)?,
            ExprKind::Permutation(a, b) => {
                let (a, b) = self.pair(a, b)?;
                self.is_permutation(a, b)?
            }
            _ => return self.value(node),
        }))
    }

    fn value(&mut self, node: &'u Node) -> Run<Datum<'u>> {
        match &node.kind {
            ExprKind::Float(bits) => Ok(Datum::Float(f64::from_bits(*bits))),
            ExprKind::Bytes(bytes) => Ok(Datum::bytes(bytes).frozen()),
            ExprKind::Const(id) => match self.unit.consts.get(id.0) {
                Some(Const { value: Value::Missing, .. } | Const { is_static: true, .. }) | None => Err(Halt::Stuck),
                Some(constant) if constant.is_unknown && !self.reads_settings => Err(Halt::Stuck),
                Some(constant) => Ok(Datum::constant(&constant.value)),
            },
            ExprKind::FnPtr(function) => Ok(Datum::Fn(*function)),
            ExprKind::Old(var) => self.old(*var),
            ExprKind::Deref(reference) => self.pointer(reference).and_then(|pointer| self.load(&pointer)),
            ExprKind::Borrow(place) => Ok(Datum::Ref(Rc::new(self.locate(place)?))),
            ExprKind::Field { base, variant, field } => match self.eval(base)? {
                record @ Datum::Record(actual, _) if actual == *variant => record.part(*field),
                _ => Err(Halt::Stuck),
            },
            ExprKind::Index(base, index) => self.eval(base)?.part(self.size(index)?),
            ExprKind::Window { base, start, len } => self.window(base, start, len, &node.ty),
            ExprKind::Len(base) => Ok(Datum::Int(Int::Small(self.eval(base)?.into_seq()?.len() as i128))),
            ExprKind::Record(variant, fields) => Ok(Datum::record(*variant, self.list(fields)?)),
            ExprKind::Array(elements) => {
                self.budget.allocate(elements.len())?;
                self.list(elements).map(Datum::list)
            }
            ExprKind::Repeat(element) => self.repeat(element, &node.ty),
            ExprKind::Unary(op, a) => operator::unary(*op, &self.eval(a)?, &a.ty, &node.ty),
            ExprKind::Cast(overflow, a) => self.eval(a).and_then(|datum| self.cast(*overflow, datum, &a.ty, &node.ty)),
            ExprKind::If(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                self.eval(chosen)
            }
            ExprKind::Guard(test, value) => {
                let holds = self.truth(test)?;
                if holds { self.eval(value) } else { Err(Halt::Undefined) }
            }
            ExprKind::Let(var, value, body) => {
                let value = self.eval(value)?;
                self.set(*var, value);
                self.eval(body)
            }
            ExprKind::SpecCall(function, args) => self.list(args).and_then(|args| self.call_spec(*function, args)),
            _ => Err(Halt::Stuck),
        }
    }

    fn pair(&mut self, a: &'u Expr, b: &'u Expr) -> Run<(Datum<'u>, Datum<'u>)> {
        Ok((self.eval(a)?, self.eval(b)?))
    }

    pub(super) fn list(&mut self, exprs: &'u [Expr]) -> Run<Vec<Datum<'u>>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.eval(expr)?);
        }
        Ok(values)
    }

    pub(super) fn truth(&mut self, expr: &'u Expr) -> Run<bool> {
        match self.eval(expr) {
            Ok(Datum::Bool(value)) => Ok(value),
            Ok(_) => Err(Halt::Stuck),
            Err(halt) => Err(halt),
        }
    }

    pub(super) fn int(&mut self, expr: &'u Expr) -> Run<Int> {
        match self.eval(expr) {
            Ok(Datum::Int(value)) => Ok(value),
            Ok(_) => Err(Halt::Stuck),
            Err(halt) => Err(halt),
        }
    }

    pub(super) fn size(&mut self, expr: &'u Expr) -> Run<usize> {
        self.int(expr)?.size()
    }

    fn old(&self, var: VarId) -> Run<Datum<'u>> {
        let saved = self.frame.old.iter().find(|(param, _)| *param == var);
        saved.map(|(_, value)| value.clone()).ok_or(Halt::Stuck)
    }

    fn window(&mut self, base: &'u Expr, start: &'u Expr, len: &'u Expr, ty: &Ty) -> Run<Datum<'u>> {
        let mut part = self.eval(base)?.into_seq()?.window(self.size(start)?, self.size(len)?)?;
        if let Ty::Array(..) = ty {
            // It may be stored, and would then make each write to the whole sequence copy all of it.
            part.own(&mut self.budget)?;
        }
        Ok(Datum::Seq(part))
    }

    fn repeat(&mut self, element: &'u Expr, ty: &Ty) -> Run<Datum<'u>> {
        let Ty::Array(_, len) = ty else { return Err(Halt::Stuck) };
        let len = usize::try_from(*len).map_err(|_| Halt::Spent)?;
        self.budget.allocate(len)?;
        Ok(Datum::list(vec![self.eval(element)?; len]))
    }

    pub(super) fn call_spec(&mut self, id: FnId, args: Vec<Datum<'u>>) -> Run<Datum<'u>> {
        self.in_frame(id, args, &|machine, function| {
            let Body::Spec { value, .. } = &function.body else { return Err(Halt::Stuck) };
            // The result may borrow a parameter, which is about to end.
            machine.eval(value).and_then(|result| machine.freeze(result, &value.ty))
        })
    }

    /// Goes on past a witness, since the body must be defined everywhere within the bounds.
    fn quantify(&mut self, quantifier: &'u Quantifier, binders: &'u [Binder]) -> Run<bool> {
        let Some((binder, inner)) = binders.split_first() else { return self.truth(&quantifier.body) };
        let (mut next, end) = self.bounds(binder)?;
        let mut verdict = quantifier.all;
        while next.order(&end).is_lt() {
            self.budget.spend(1)?;
            self.set(binder.var, Datum::Int(next.clone()));
            if self.quantify(quantifier, inner)? != quantifier.all {
                verdict = !quantifier.all;
            }
            next = next.exact(BinaryOp::Add, &Int::ONE, &mut self.budget)?;
        }
        Ok(verdict)
    }

    /// The bounds, cut to the variable's type.
    fn bounds(&mut self, binder: &'u Binder) -> Run<(Int, Int)> {
        let (Some(low), Some(high)) = (&binder.low, &binder.high) else { return Err(Halt::Unbounded) };
        let (low, high) = (self.int(low)?, self.int(high)?);
        let declared = self.frame.function.and_then(|id| self.unit.functions[id.0].vars.get(binder.var.0));
        let range = declared.ok_or(Halt::Stuck)?.ty.range();
        let Some((least, greatest)) = range else { return Ok((low, high)) };
        Ok((Int::of(&low.big().max(least)), Int::of(&high.big().min(greatest + 1))))
    }
}
