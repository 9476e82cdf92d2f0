//! Closures, whose parameters take their types from what is expected of them.

use super::{Expect, Inference};
use crate::tree::{Closure, ExprId, ExprKind, LocalId};
use crate::types::{Head, Predicate, Ty};
use stipula_syntax::{Span, ast};

impl Inference<'_> {
    pub(super) fn closure(&mut self, closure: &ast::Closure, expect: &Expect, span: Span) -> ExprId {
        let (expected, expected_result) =
            expect.ty().map(|ty| self.expected_signature(ty, closure.params.len())).unwrap_or_default();
        let is_taken_by_a_call = expect.ty().is_some_and(|ty| self.is_only_called_once(ty));
        let first_local = LocalId(self.body.locals.len());
        let mut parts: Vec<Ty> = Vec::new();
        for (index, (pat, written)) in closure.params.iter().enumerate() {
            parts.push(self.written_or_expected(written.as_ref(), expected.as_ref().map(|all| &all[index]), pat.span));
        }
        let result = self.written_or_expected(closure.result.as_ref(), expected_result.as_ref(), span);
        let outer = (self.returns.replace(result.clone()), std::mem::take(&mut self.targets), self.diverges);
        let (params, value) = self.scoped(|this| {
            let params =
                closure.params.iter().zip(&parts).map(|((pat, _), ty)| this.parameter(pat, ty.clone())).collect();
            (params, this.expr_as(&closure.body, &result))
        });
        (self.returns, self.targets, self.diverges) = outer;
        let index = self.body.closures.len();
        self.body.closures.push(Closure {
            params,
            value,
            is_move: closure.is_move,
            first_local,
            captures: Vec::new(),
            is_once: false,
            is_taken_by_a_call,
            span,
        });
        parts.push(result);
        let mut args = self.owner.map(|owner| self.world.identity(owner)).unwrap_or_default();
        args.push(Ty::new(Head::FnPtr, parts));
        self.add(ExprKind::Closure(index), Ty::new(Head::Closure(self.id, index), args), span)
    }

    fn written_or_expected(&mut self, written: Option<&ast::Type>, expected: Option<&Ty>, span: Span) -> Ty {
        let Some(written) = written.map(|ty| self.annotation(ty)) else {
            return expected.cloned().unwrap_or_else(|| self.fresh());
        };
        match expected {
            // In a clause, a range's values keep the range's type.
            Some(expected)
                if self.clause.is_some()
                    && written.is_integer()
                    && self.solver.table.shallow(expected).is_integer() =>
            {
                return expected.clone();
            }
            Some(expected) => self.demand(&written, expected, span),
            None => {}
        }
        written
    }

    /// What is asked of the type that a closure is to have.
    fn expected_bounds(&self, expected: &Ty) -> Vec<Predicate> {
        match expected.head {
            Head::Dyn(..) => self.world.declared_bounds(expected),
            Head::Var(_) => {
                let is_about_it = |predicate: &&Predicate| matches!(predicate, Predicate::Implements(of) if self.solver.table.shallow(&of.args[0]) == *expected);
                let pending = self.solver.pending.iter().map(|obligation| &obligation.predicate);
                let implied = self.world.elaborated(pending.clone().filter(is_about_it).cloned().collect());
                pending.filter(|own| matches!(own, Predicate::Equals(..))).cloned().chain(implied).collect()
            }
            _ => Vec::new(),
        }
    }

    fn is_only_called_once(&self, expected: &Ty) -> bool {
        let bounds = self.expected_bounds(&self.solver.table.shallow(expected));
        let asks = |name: &str| {
            bounds.iter().any(|bound| matches!(bound, Predicate::Implements(of) if self.world.is_lang(of.def, name)))
        };
        asks("FnOnce") && !asks("FnMut")
    }

    /// The parameters and the result that the context asks for, as far as it does.
    fn expected_signature(&mut self, expected: &Ty, count: usize) -> (Option<Vec<Ty>>, Option<Ty>) {
        let expected = self.solver.table.shallow(expected);
        let bounds: Vec<Predicate> = match expected.head {
            Head::Error(_) => return (Some(vec![expected.clone(); count]), Some(expected)),
            Head::FnPtr if expected.args.len() == count + 1 => {
                return (Some(expected.args[..count].to_vec()), expected.args.last().cloned());
            }
            _ => self.expected_bounds(&expected),
        };
        let (mut params, mut result) = (None, None);
        for bound in &bounds {
            let (id, args, value) = match bound {
                Predicate::Implements(of) => (Some(of.def), &of.args, None),
                Predicate::Equals(projection, value) if let Head::Projection(id) = projection.head => {
                    (self.world.def(id).parent, &projection.args, Some(value))
                }
                _ => continue,
            };
            if id.is_some_and(|id| self.world.is_lang(id, "FnOnce")) && self.solver.table.shallow(&args[0]) == expected
            {
                let tuple = Some(self.solver.table.shallow(&args[1]))
                    .filter(|tuple| tuple.head == Head::Tuple && tuple.args.len() == count);
                (params, result) = (params.or(tuple.map(|tuple| tuple.args.clone())), result.or(value.cloned()));
            }
        }
        (params, result)
    }
}
