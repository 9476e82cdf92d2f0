//! Finds where a function may take a `Shared` value while it holds that one, which traps.

use super::Analysis;
use std::collections::BTreeSet;
use stipula_ir::runtime::{SHARED_GIVE_BACK, SHARED_TAKE};
use stipula_ir::*;

/// The `static` that a shared value is or lies in. `None` may be any.
pub(super) type Which = Option<ConstId>;

fn which(cell: &Expr) -> Which {
    match &cell.kind {
        ExprKind::Const(id) => Some(*id),
        ExprKind::Borrow(base) | ExprKind::Field { base, .. } | ExprKind::Index(base, _) => which(base),
        _ => None,
    }
}

impl Analysis<'_> {
    fn runtime_call<'s>(&self, stmt: &'s Stmt, symbol: &str) -> Option<&'s Expr> {
        let StmtKind::Call { args, .. } = &stmt.kind else { return None };
        args.first().filter(|_| stmt.callee().is_some_and(|id| self.function(id).runtime_symbol() == Some(symbol)))
    }

    /// What each function takes, by itself or by its callees.
    fn takes(&self) -> &[BTreeSet<Which>] {
        self.takes.get_or_init(|| {
            self.calls.graph.gather(|id| {
                let mut own = Vec::new();
                self.function(id).visit(&mut |stmt| own.extend(self.runtime_call(stmt, SHARED_TAKE).map(which)));
                own
            })
        })
    }

    /// A value is given back in the block that takes it, so the order of the statements tells what is held.
    pub(super) fn nested_takes(&self, id: FnId) -> Vec<Pos> {
        let (mut held, mut nested) = (Vec::<Which>::new(), Vec::new());
        self.function(id).visit(&mut |stmt| {
            let own = self.runtime_call(stmt, SHARED_TAKE).map(which);
            if !held.is_empty() && matches!(stmt.kind, StmtKind::Call { .. }) {
                let callees = self.calls.sites[id.0].iter().filter(|(pos, _)| *pos == stmt.pos);
                let below = callees.filter_map(|(_, target)| target.function()).flat_map(|it| &self.takes()[it.0]);
                let may_be_held = |it: &Which| it.is_none() || held.contains(it) || held.contains(&None);
                nested.extend(own.iter().chain(below).any(may_be_held).then_some(stmt.pos));
            }
            held.extend(own);
            held.pop_if(|_| self.runtime_call(stmt, SHARED_GIVE_BACK).is_some());
        });
        nested
    }
}
