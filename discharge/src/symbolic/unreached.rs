//! The record of checks that no execution reaches. A check that has neither a goal nor such a record stays open.

use super::Executor;
use stipula_ir::{Block, CheckId, FnId, Stmt, StmtKind};

impl<'a> Executor<'a> {
    /// Runs a function's body.
    pub(super) fn code(&mut self, body: &'a Block) {
        self.may_panic_unseen(None);
        self.block(body);
        let mut returns = false;
        self.function().visit(&mut |stmt| returns |= matches!(stmt.kind, StmtKind::Return(_)));
        if !returns {
            self.note_no_return();
        }
    }

    pub(super) fn note_unreached(&mut self, check: CheckId) {
        let obligation = (self.frame().function, check);
        if self.owes(obligation) {
            self.run.unreached.push(obligation);
        }
    }

    /// Stands for running a statement in a dead state.
    pub(super) fn pass_over(&mut self, stmt: &Stmt) {
        assert!(self.state.is_dead, "only dead code is passed over");
        stmt.visit(&mut |inner| {
            inner.checks().into_iter().for_each(|check| self.note_unreached(check));
            inner.callee().into_iter().for_each(|callee| self.note_uncalled(callee));
            if let StmtKind::Return(_) = inner.kind {
                self.note_no_return();
            }
        });
    }

    fn note_no_return(&mut self) {
        self.function().ensures.iter().for_each(|check| self.note_unreached(check.id));
    }

    fn note_uncalled(&mut self, callee: FnId) {
        let debts = self.debts_of(callee);
        self.run.unreached.extend(debts);
    }
}
