//! Calls: direct ones by C's own rules, and those through a `fn` pointer by the glue's.

use super::{Runtime, Wanted, Writer};
use crate::abi::{self, Passing, is_absent, is_slice_reference};
use crate::c;
use crate::code::*;
use crate::tidy::is_exposed_array;
use stipula_ir::runtime::CRITICAL_ENTER;

impl Writer<'_, '_> {
    pub(super) fn call(&mut self, result: Option<VarId>, callee: &Callee, args: &[Expr]) {
        let moves = !matches!(callee, Callee::Direct(id) if self.file.program.routines[id.0].role == Role::Spec);
        let unit = self.unit;
        let copied = args.iter().map(|arg| match is_exposed_array(unit, arg, args) && !unit.owns_heap(&arg.ty) {
            true => self.spill("argument", arg),
            false => arg.clone(),
        });
        let mut args: Vec<Expr> = copied.collect();
        if let Callee::Pointer(target) = callee {
            args.insert(0, target.clone());
        }
        if moves {
            args = self.moved_arguments(&args);
        }
        let result = result.map(|var| self.routine.var(var)).filter(|result| !is_absent(unit, &result.ty));
        match callee {
            Callee::Direct(id) if result.is_none() && !is_absent(unit, &self.file.program.routines[id.0].result) => {
                let call = self.direct_call(*id, &args, None);
                self.run(call.cast(c::Type::void()));
            }
            Callee::Direct(id) => {
                let has_output = result.as_ref().is_some_and(|result| matches!(result.ty, Ty::Array(..)));
                self.receive(result, has_output, |writer, output| writer.direct_call(*id, &args, output));
            }
            Callee::Pointer(_) => {
                let target = args.remove(0);
                let has_output =
                    result.as_ref().is_some_and(|result| abi::result_passing(unit, &result.ty) == Passing::Pointer);
                let args: Vec<c::Expr> = args.iter().flat_map(|arg| self.indirect_argument(arg)).collect();
                self.receive(result, has_output, |writer, output| {
                    let target = writer.expr(&target);
                    let args = [target.clone().member("context")].into_iter().chain(args).chain(output);
                    c::Expr::Call(Box::new(target.member("call")), args.collect())
                });
            }
        }
    }

    /// Declares the variable for a call's result, which the call returns or else stores through a last argument.
    fn receive(
        &mut self,
        result: Option<Expr>,
        has_output: bool,
        call: impl FnOnce(&mut Self, Option<c::Expr>) -> c::Expr,
    ) {
        let Some((ExprKind::Var(var), result)) = result.as_ref().map(|result| (&result.kind, result)) else {
            let call = call(self, None);
            return self.run(call);
        };
        let name = &self.routine.vars[var.0].name;
        if has_output {
            self.declare(*var, name, &result.ty, None, false);
            let output = self.address(result, Mutability::Mutable);
            let call = call(self, Some(output));
            self.run(call);
        } else {
            let call = call(self, None);
            self.declare(*var, name, &result.ty, Some(call), !self.usage[*var].changes);
        }
    }

    pub(super) fn direct_call(&mut self, callee: FnId, args: &[Expr], output: Option<c::Expr>) -> c::Expr {
        let symbol = self.file.program.routines[callee.0].runtime_symbol(self.unit);
        match symbol {
            Some(_) => _ = self.file.runtime.insert(Runtime::Hardware),
            None => self.file.wanted.push(Wanted::Routine(callee)),
        }
        let args: Vec<c::Expr> = args.iter().flat_map(|arg| self.argument(arg)).chain(output).collect();
        if symbol == Some(CRITICAL_ENTER) {
            self.end_on_unwinding(&args[0]);
        }
        c::Expr::call(symbol.unwrap_or(&self.file.names.routines[callee.0]), args)
    }

    /// Has a trap end a critical section, which has just been declared.
    fn end_on_unwinding(&mut self, section: &c::Expr) {
        let declaration = self.out.iter_mut().rev().find_map(|stmt| match stmt {
            c::Stmt::Declare(declaration) if section.any(&|part| *part == c::Expr::Local(declaration.local)) => {
                Some(declaration)
            }
            _ => None,
        });
        declaration.expect("the library declares a section where it begins").cleanup = Some("stp_critical_drop".into());
    }

    pub(super) fn argument(&mut self, arg: &Expr) -> Vec<c::Expr> {
        match &arg.ty {
            ty if is_absent(self.unit, ty) => Vec::new(),
            ty if is_slice_reference(ty) => vec![self.slice_pointer(arg), self.slice_len(arg)],
            Ty::Array(..) => vec![self.address(arg, Mutability::Shared)],
            _ => vec![self.expr(arg)],
        }
    }

    fn indirect_argument(&mut self, arg: &Expr) -> Vec<c::Expr> {
        if abi::parameter_passing(self.unit, &arg.ty) != Passing::Pointer {
            return self.argument(arg);
        }
        let place = if arg.is_place() { arg.clone() } else { self.spill("argument", arg) };
        vec![self.address(&place, Mutability::Shared)]
    }
}
