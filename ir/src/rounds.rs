//! The two forms of a recursive spec function that stand for a loop, so that a check can run them as one.

use crate::*;

/// A spec function whose last parameter is all that changes from call to call.
pub enum Rounds<'a> {
    /// `if n <= low { start } else { let state = f(.., n - 1); step }`
    Fold { low: &'a Expr, start: &'a Expr, state: VarId, step: &'a Expr },
    /// `if leaves { state } else { let next = step; f(.., next) }`
    Repeat { leaves: &'a Expr, step: &'a Expr },
}

impl Unit {
    pub fn rounds(&self, id: FnId) -> Option<Rounds<'_>> {
        let function = &self.functions[id.0];
        let (Body::Spec { value, .. }, (last, others)) = (&function.body, function.params.split_last()?) else {
            return None;
        };
        let ExprKind::If(test, first, second) = &value.kind else { return None };
        let ExprKind::Let(var, bound, rest) = &second.kind else { return None };
        let (moving, fixed) = (function.var(*last), others.iter().map(|param| function.var(*param)));
        let call = |next: Expr| ExprKind::SpecCall(id, fixed.clone().chain([next]).collect());
        let is_plain =
            |part: &Expr| !part.any(&mut |node| matches!(node.kind, ExprKind::SpecCall(own, _) if own == id));
        let before = || moving.binary(BinaryOp::Sub, Overflow::Never, &Expr::int(1, moving.ty.clone()));
        match &test.kind {
            _ if !is_plain(test) || !is_plain(first) || self.reaches(&value.ty, &|part| *part == Ty::Exact) => None,
            _ if *first == moving && rest.kind == call(function.var(*var)) && is_plain(bound) => {
                Some(Rounds::Repeat { leaves: test, step: bound })
            }
            ExprKind::Compare(CompareOp::Le, count, low)
                if *count == moving && moving.ty.int().is_some() && low.ty == moving.ty =>
            {
                let is_fold = bound.kind == call(before()) && is_plain(rest) && first.ty == value.ty;
                (is_fold && !low.mentions(*last) && !first.mentions(*last)).then_some(Rounds::Fold {
                    low,
                    start: first,
                    state: *var,
                    step: rest,
                })
            }
            _ => None,
        }
    }
}
