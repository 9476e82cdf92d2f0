//! Calls of functions, closures and methods.

use super::probe::{Pick, Probe, Subject};
use super::{Expect, Inference};
use crate::log::Checked;
use crate::solve::Answer;
use crate::tree::{ExprId, ExprKind, MethodUse, UseForm};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::Mutability;
use stipula_syntax::Span;
use stipula_syntax::ast::{self, MethodCall};

/// A type that a method is looked for in.
struct Step {
    ty: Ty,
    /// It is the slice that the array before it becomes.
    is_unsized: bool,
}

impl Inference<'_> {
    pub(super) fn call(
        &mut self,
        callee: &ast::Expr,
        args: &[ast::Expr],
        expect: &Expect,
        span: Span,
    ) -> Checked<ExprId> {
        if let Some(form) = callee.ident().map(|name| self.clause_form(name, args, expect, span)).transpose()?.flatten()
        {
            return Ok(form);
        }
        let callee = self.infer(callee);
        let found = self.autoderef(callee, Inference::callable).and_then(|found| {
            found.ok_or_else(|| {
                self.fail(
                    "type-mismatch",
                    span,
                    format!("a `{}` cannot be called", self.show(&self.ty(callee))),
                    "name a function or a closure",
                )
            })
        });
        let (params, result) = found.inspect_err(|_| self.skip_args(args))?;
        let values = self.arguments(&params, &result, args, expect, span)?;
        let result = self.with_hidden_types(&result, false);
        Ok(self.add(ExprKind::Call(callee, values), result, span))
    }

    /// Checks the arguments of a call that has failed, for their own errors.
    fn skip_args(&mut self, args: &[ast::Expr]) {
        let Some(reported) = self.body.failure.or(self.world.log.first_of(self.owner, self.earlier_errors)) else {
            return;
        };
        args.iter().for_each(|arg| _ = self.expr(arg, &Expect::Type(Ty::error(reported))));
    }

    /// The parameters and the result of what has a type, if it can be called.
    fn callable(&mut self, ty: &Ty) -> Option<(Vec<Ty>, Ty)> {
        if let Some(signature) = self.solver.call_signature(ty) {
            return Some(signature);
        }
        matches!(ty.head, Head::Param(..) | Head::Projection(_) | Head::Opaque(..) | Head::Dyn(..)).then_some(())?;
        let of = TraitRef { def: self.world.lang("ops::FnOnce"), args: vec![ty.clone(), self.fresh()] };
        (self.solver.evaluate(&Predicate::Implements(of.clone())) > Answer::No).then_some(())?;
        self.solver.require(Predicate::Implements(of.clone()));
        let params = Some(self.known(&of.args[1])).filter(|params| params.head == Head::Tuple)?;
        Some((params.args.clone(), self.associated(of, "Output")))
    }

    /// Closures come last, so that all else has had its say in their parameters.
    pub(super) fn arguments(
        &mut self,
        params: &[Ty],
        result: &Ty,
        args: &[ast::Expr],
        expect: &Expect,
        span: Span,
    ) -> Checked<Vec<ExprId>> {
        if params.len() != args.len() {
            let message = format!("this call takes {} argument(s), but is given {}", params.len(), args.len());
            return Err(self.fail("argument-count", span, message, "give one for each parameter"));
        }
        let (expected, mut values) = (self.expected_inputs(params, result, expect), vec![ExprId(0); args.len()]);
        for closures in [false, true] {
            for (index, arg) in args
                .iter()
                .enumerate()
                .filter(|(_, arg)| matches!(arg.bare().kind, ast::ExprKind::Closure(_)) == closures)
            {
                self.known(&params[index]);
                if closures {
                    self.solver.solve();
                }
                values[index] = self.argument(arg, &params[index], &expected[index]);
            }
        }
        Ok(values)
    }

    /// What the parameters would be if the result were what is expected. That guides the arguments, and binds nothing.
    pub(super) fn expected_inputs(&mut self, params: &[Ty], result: &Ty, expect: &Expect) -> Vec<Ty> {
        let (Expect::Type(wanted), true) = (expect, params.iter().any(Ty::has_vars)) else { return params.to_vec() };
        let table = &mut self.solver.table;
        let snapshot = table.snapshot();
        table.unify(result, wanted);
        // Another unknown says nothing, and would hide the parameter's bounds from a closure.
        let input = |param: &Ty| if table.is_unknown(param) { param.clone() } else { table.resolve(param) };
        let inputs = params.iter().map(input).collect();
        table.roll_back(snapshot);
        inputs
    }

    pub(super) fn argument(&mut self, arg: &ast::Expr, param: &Ty, expected: &Ty) -> ExprId {
        let expect = self.expecting(expected);
        let id = self.expr(arg, &expect);
        if self.clause.is_some() {
            return self.clause_argument(id, param, expected);
        }
        let wanted = if let Expect::Type(wanted) = &expect { wanted } else { param };
        if wanted != param && self.solver.table.can_unify(wanted, param) && self.try_coerce(id, wanted) {
            self.demand(wanted, param, arg.span);
            return id;
        }
        self.coerce(id, param)
    }

    pub(super) fn method_call(&mut self, call: &MethodCall, expect: &Expect, span: Span) -> Checked<ExprId> {
        let receiver = self.receiver(call);
        let found = self.need_type(&self.ty(receiver), call.receiver.span).and_then(|_| {
            let machine = self.exact_receiver(receiver, call.method.ident.name);
            self.look_up(receiver, call).map(|found| (found, machine))
        });
        let ((pick, tried), machine) = found.inspect_err(|_| self.skip_args(&call.args))?;
        let args = self.own_args(pick.member, pick.args, &call.method);
        let used =
            MethodUse { name: call.method.span, parentheses: call.parentheses, tried, is_extension: pick.is_extension };
        let callee = self
            .item(pick.member, args, UseForm::Method(Box::new(used)), call.method.span)
            .inspect_err(|_| self.skip_args(&call.args))?;
        let (params, result) =
            self.solver.call_signature(&self.ty(callee)).unwrap_or_else(|| unreachable!("a method is a function"));
        let values = self.arguments(&params[1..], &result, &call.args, expect, span)?;
        let result = self.with_hidden_types(&result, false);
        let id = self.add(ExprKind::Call(callee, [vec![receiver], values].concat()), result, span);
        self.machine.extend(machine.map(|machine| (id, machine)));
        Ok(id)
    }

    /// Finds a method and adjusts the receiver for it. Gives the types that were tried, too.
    fn look_up(&mut self, receiver: ExprId, call: &MethodCall) -> Checked<(Pick, Vec<Ty>)> {
        let name = call.method.ident;
        let steps = self.steps(receiver)?;
        let mut probe = Probe::new(name.name, self.scope, self.world.tokens.edition(name.span));
        steps.iter().for_each(|step| probe.add_type(&mut self.solver, &step.ty));
        loop {
            let mut tried = Vec::new();
            for (index, step) in steps.iter().enumerate() {
                for access in [None, Some(Mutability::Shared), Some(Mutability::Mutable)]
                    .into_iter()
                    .skip(usize::from(step.is_unsized))
                {
                    let ty = access.map_or_else(|| step.ty.clone(), |access| step.ty.borrowed(access));
                    let found =
                        probe.pick(&mut self.solver, Subject::Receiver(&ty)).map_err(|_| self.ambiguous(name))?;
                    tried.push(ty);
                    if let Some(pick) = found {
                        self.adjust_receiver(receiver, &steps[1..=index], access);
                        return Ok((pick, tried));
                    }
                }
            }
            if !probe.admit_private() {
                return Err(self.no_member(&self.ty(receiver), name));
            }
        }
    }

    fn steps(&mut self, receiver: ExprId) -> Checked<Vec<Step>> {
        let (mut next, mut steps) = (Some(self.ty(receiver)), Vec::new());
        while let Some(ty) = next {
            let ty = self.need_type(&ty, self.body[receiver].span)?;
            next = self.deref_step(&ty, steps.len());
            let slice = (ty.head == Head::Array).then(|| Step { ty: ty.args[0].slice(), is_unsized: true });
            steps.extend([Step { ty, is_unsized: false }].into_iter().chain(slice));
        }
        Ok(steps)
    }

    fn adjust_receiver(&mut self, receiver: ExprId, steps: &[Step], mut access: Option<Mutability>) {
        steps
            .iter()
            .filter(|step| !step.is_unsized)
            .for_each(|step| _ = self.adjust(receiver, ExprKind::Deref, step.ty.clone()));
        // A reference that is passed as it is, is borrowed anew.
        if let (None, Some((own @ Mutability::Mutable, pointee))) = (access, self.ty(receiver).pointee()) {
            self.adjust(receiver, ExprKind::Deref, pointee.clone());
            access = Some(own);
        }
        let Some(access) = access else { return };
        self.adjust(receiver, ExprKind::Borrow, self.ty(receiver).borrowed(access));
        if let Some(slice) = steps.last().filter(|step| step.is_unsized) {
            self.adjust(receiver, ExprKind::Unsize, slice.ty.borrowed(access));
        }
    }
}
