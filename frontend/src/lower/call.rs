//! Calls. A callee's `requires` become checks of the caller, about the arguments.

use super::{Lowerer, Span};
use crate::library::{Call, Method};
use crate::typed::{self, ExprKind as Source};
use stipula_ir::*;

impl Lowerer<'_> {
    pub(super) fn call(&mut self, id: FnId, args: &[typed::Expr], ty: &Ty) -> Expr {
        let Some(Some(callee)) = self.typed.functions.get(id.0) else { return self.nothing(ty) };
        let args = self.in_order(args.len(), |this, nth| {
            let value = this.value(&args[nth]);
            this.convert(value, &callee.locals[callee.params[nth].0].ty)
        });
        if self.in_clause() {
            let call = Expr::new(ExprKind::SpecCall(id, args.clone()), callee.locals[callee.result.0].ty.clone());
            if let Some(falls) = self.measure_falls(id, callee, &args) {
                self.recursive_calls.push((call.clone(), self.pos, falls));
            }
            return call;
        }
        if !self.live {
            return self.nothing(ty);
        }
        for (nth, (condition, clause)) in self.preconditions(callee, &args).into_iter().enumerate() {
            let check = self.obligation(CheckKind::CallSite, None);
            let info = &mut self.out.checks[check.0];
            (info.text, info.callee) = (self.unit.text(clause), Some((id, nth)));
            self.emit(StmtKind::Check(Check { id: check, condition }));
        }
        if let Some(falls) = self.measure_falls(id, callee, &args) {
            self.require(CheckKind::Decreases, falls, Some(super::termination::FALLS));
        }
        let name = self.unit.functions[id.0].path.last().map_or(String::new(), |last| format!("{}_result", last.name));
        self.emit_call(&name, Callee::Direct(id), args, &callee.locals[callee.result.0].ty, ty)
    }

    pub(super) fn call_pointer(&mut self, target: &typed::Expr, args: &[typed::Expr], ty: &Ty) -> Expr {
        let mut values = self.operands(&[target].into_iter().chain(args).collect::<Vec<_>>());
        let target = values.remove(0);
        let Ty::FnPtr(_, result) = target.ty.clone() else { return self.nothing(ty) };
        if !self.live {
            return self.nothing(ty);
        }
        let check = self.obligation(CheckKind::CallSite, None);
        self.emit_call("result", Callee::Pointer(target, check), values, &result, ty)
    }

    fn emit_call(&mut self, name: &str, callee: Callee, args: Vec<Expr>, returns: &Ty, ty: &Ty) -> Expr {
        let result = (!returns.is_unit()).then(|| self.temporary(name, returns.clone()));
        self.emit(StmtKind::Call { result, callee, args });
        if returns != ty {
            // Only `!` is taken for another type. Foreign code could return all the same.
            self.require(CheckKind::Panic, Expr::bool(false), Some("a function of type `!` returned"));
            self.emit(StmtKind::Unreachable);
        }
        result.map_or_else(Expr::unit, |result| self.var(result))
    }

    pub(super) fn library(&mut self, method: &Method, args: &[typed::Expr], ty: &Ty) -> Expr {
        let mut sources = Vec::new();
        let mut range = None;
        for arg in args {
            match &arg.kind {
                Source::Range(bounds) => {
                    range = Some((sources.len(), bounds));
                    sources.extend(bounds.low.iter().chain(&bounds.high));
                }
                _ => sources.push(arg),
            }
        }
        let keeps_borrow = self.unit.holds(ty, &|part| part.pointee().is_some());
        let mut values = self.in_order(sources.len(), |this, nth| match &sources[nth].kind {
            // A last argument that is only read through needs no place.
            Source::Borrow(inner)
                if nth + 1 == sources.len() && !keeps_borrow && !method.changes() && !inner.is_place() =>
            {
                let value = this.value(inner);
                this.repeatable(value).borrow(Mutability::Shared)
            }
            _ => this.value(sources[nth]),
        });
        let span = range.map(|(at, bounds)| {
            let mut take = |bound: &Option<typed::Expr>| -> Option<Expr> { bound.as_ref().map(|_| values.remove(at)) };
            Span { low: take(&bounds.low), high: take(&bounds.high), inclusive: bounds.inclusive }
        });
        if !self.live && !self.in_clause() {
            return self.nothing(ty);
        }
        method.lower(self, Call { args: values, span, ty: ty.clone() })
    }
}
