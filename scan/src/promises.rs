//! What Rust's documentation promises of the results of calls whose code is not in view, as facts for the prover.

use crate::unseen::{Errors, Unseen};
use std::collections::BTreeMap;
use stipula_frontend::instances::{Code, Program};
use stipula_ir::*;

const ONLY_PASSED: &str = "the caller's `fmt`s fail only if their writer does";

pub fn add(program: &mut Program, unseen: &mut BTreeMap<FnId, Unseen>, graph: &Graph) {
    let makers = graph.gather(|id| makes_an_error(program, id, unseen.get(&id)).then_some(()).into_iter().collect());
    let trusting =
        graph.gather(|id| unseen.get(&id).is_some_and(formats_a_callers).then_some(()).into_iter().collect());
    for (id, own) in unseen.iter_mut().filter(|(_, own)| own.doubt.is_none()) {
        let (may_fail, method) = (!makers[id.0].is_empty(), counting_method(program, *id));
        let function = &mut program.unit.functions[id.0];
        if own.errors == Errors::Fatal && may_fail {
            own.doubt = Some("formatting panics here if a `fmt` gives an error of its own".to_owned());
        } else if (own.errors == Errors::Fatal || own.has_sure_writer) && !may_fail {
            own.assumptions.extend(trusting[id.0].iter().map(|()| ONLY_PASSED.to_owned()));
            if own.has_sure_writer {
                promise(function, is_ok(function));
            }
        } else if let Some(name) = method {
            own.assumptions.push(format!("the caller's `{name}` counts no more bytes than its buffer has"));
            promise(function, is_ok(function).negated().or(&count_fits(function, program.unit.pointer_bits)));
        }
    }
}

fn formats_a_callers(own: &Unseen) -> bool {
    own.errors != Errors::Made && own.assumptions.iter().any(|text| text.contains("::fmt`") || text.contains("formats"))
}

/// Whether a `fmt::Error` can come from a function itself, and not from one that it calls.
fn makes_an_error(program: &Program, id: FnId, unseen: Option<&Unseen>) -> bool {
    let (unit, function, error) = (&program.unit, &program.unit.functions[id.0], program.world.lang("fmt::Error"));
    let is_error = |ty: &Ty| program.source_of(ty).is_some_and(|own| own.adt() == Some(error));
    if let Some(unseen) = unseen {
        return unseen.errors == Errors::Made && unit.reaches(function.return_type(), &is_error);
    }
    let is_given = |param: &VarId| unit.reaches(&function.vars[param.0].ty, &is_error);
    let is_outcome = |ty: &Ty| {
        let is_result =
            program.source_of(ty).and_then(|own| own.adt()).is_some_and(|id| program.world.is_lang(id, "Result"));
        is_result && is_error(unit.fields(ty, 1)[0])
    };
    let origins = Origins { unit, is_error: &is_error, is_outcome: &is_outcome };
    function.access == Access::Entry && function.params.iter().any(is_given)
        || matches!(&function.body, Body::Code(block) if origins.in_block(block))
}

/// Looks for a `fmt::Error` that is made where none has been seen. It has no fields, so passing one on may make it anew.
struct Origins<'a> {
    unit: &'a Unit,
    is_error: &'a dyn Fn(&Ty) -> bool,
    /// Whether a type is a `Result` with that error.
    is_outcome: &'a dyn Fn(&Ty) -> bool,
}

impl Origins<'_> {
    /// The value of a test that shows that there has been an error.
    fn on_error(&self, test: &Expr) -> Option<bool> {
        match &test.kind {
            ExprKind::IsVariant(own, variant) if (self.is_outcome)(&own.ty) => Some(*variant == 1),
            ExprKind::Not(inner) => self.on_error(inner).map(|value| !value),
            _ => None,
        }
    }

    fn in_block(&self, block: &[Stmt]) -> bool {
        let Some((stmt, rest)) = block.split_first() else { return false };
        match &stmt.kind {
            StmtKind::If(test, then, otherwise) if let Some(value) = self.on_error(test) => {
                let usual = if value { otherwise } else { then };
                let leaves =
                    matches!(usual.last().map(|own| &own.kind), Some(StmtKind::Return(_) | StmtKind::Break(_)));
                self.in_expr(test) || self.in_block(usual) || !leaves && self.in_block(rest)
            }
            StmtKind::Call { callee: Callee::Pointer(..), .. } => true,
            _ => {
                stmt.exprs().into_iter().any(|own| self.in_expr(own))
                    || stmt.blocks().into_iter().any(|own| self.in_block(own))
                    || self.in_block(rest)
            }
        }
    }

    fn in_expr(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Record(..) if (self.is_error)(&expr.ty) => true,
            ExprKind::Const(_) => self.unit.reaches(&expr.ty, self.is_error),
            ExprKind::If(test, then, otherwise) if let Some(value) = self.on_error(test) => {
                self.in_expr(test) || self.in_expr(if value { otherwise } else { then })
            }
            _ => expr.operands().into_iter().any(|own| self.in_expr(own)),
        }
    }
}

/// Its name, if it is the `read` or the `write` of `std::io`.
fn counting_method(program: &Program, id: FnId) -> Option<&'static str> {
    let (world, Code::Unknown(def)) = (program.world, program.instances[id.0].code) else { return None };
    let def = Some(world.def(def)).filter(|def| def.is_library() && world.public_path(def.scope) == ["io"])?;
    ["read", "write"].into_iter().find(|name| *name == def.name())
}

fn is_ok(function: &Function) -> Expr {
    Expr::new(ExprKind::IsVariant(function.var(function.result), 0), Ty::Bool)
}

fn count_fits(function: &Function, bits: u32) -> Expr {
    let size = Ty::Int(IntTy { signed: false, bits, pointer_sized: true });
    let count = ExprKind::Field { base: function.var(function.result), variant: 0, field: 0 };
    let len = ExprKind::Len(function.var(function.params[1]).pointee());
    Expr::new(count, size.clone()).compare(CompareOp::Le, &Expr::new(len, size))
}

fn promise(function: &mut Function, condition: Expr) {
    function.ensures.push(Check { id: CheckId(function.checks.len()), condition });
    let info = CheckInfo::new(CheckKind::Ensures, function.pos, String::new(), None);
    function.checks.push(CheckInfo { is_given: true, ..info });
}
