//! What the passes of `tune` leave for the macros of `stipula_tune.h`.

use super::integer::literal;
use super::{Runtime, Slot, Writer};
use crate::c::{self, Declaration, LocalId, Type};
use crate::routine::Routine;
use stipula_ir::*;

impl Writer<'_, '_> {
    pub(super) fn select(&mut self, parts: [&Expr; 3]) -> c::Expr {
        self.file.runtime.insert(Runtime::Tune);
        let ty = c::Expr::Type(self.file.ty(&parts[1].ty));
        c::Expr::call("STP_SELECT", [ty].into_iter().chain(parts.map(|part| self.expr(part))).collect::<Vec<_>>())
    }

    pub(super) fn shortcut(&mut self, comment: &'static str, block: &Block) {
        self.file.runtime.insert(Runtime::Tune);
        let body = self.scope(|writer| {
            writer.out.push(c::Stmt::Comment(comment));
            writer.stmts(block);
        });
        self.out.push(c::Stmt::If(c::Expr::atom("STP_TUNED"), body, Vec::new()));
    }

    pub(super) fn store_word(&mut self, first: &Expr, bytes: &[Expr]) {
        let mut args = vec![self.place(first).prefix("&")];
        args.extend(bytes.iter().map(|byte| self.expr(byte)));
        self.run(c::Expr::call("stp_store_4_bytes", args));
    }

    pub(super) fn apart(&mut self, var: VarId, value: &Expr) {
        self.file.runtime.insert(Runtime::Tune);
        let kept = c::Expr::call("stp_keep_apart", [self.expr(value)]);
        self.declare(var, &self.routine.vars[var.0].name, &value.ty, Some(kept), true);
    }

    /// Begins a round of the loop with this label.
    pub(super) fn mark_round(&mut self, label: Label) {
        if self.routine.tuning.lookups.contains(&label) {
            self.file.runtime.insert(Runtime::Tune);
            self.run(c::Expr::call("STP_ONE_BY_ONE", []));
        }
    }

    pub(super) fn table(&mut self, var: VarId, columns: &[u64; 8]) {
        let Var { name, ty, .. } = &self.routine.vars[var.0];
        let entry = ty.element().and_then(Ty::int).expect("a table holds integers");
        let (Slot::Plain(local) | Slot::Pair(local, _)) = self.allot(var, name, false);
        let value = c::Expr::call("STP_XOR_TABLE", columns.map(|column| literal(&column.into(), Radix::Hex, entry).c));
        let ty = Type::Static(Box::new(self.file.ty(ty).constant()));
        self.out.push(c::Stmt::Declare(Declaration { local, ty, value: Some(value), cleanup: None }));
    }

    /// Tells a loop what the borrow rules promise: what a parameter writes, no other reaches.
    pub(super) fn restrict(&self, params: &mut [(LocalId, Type)]) {
        let Routine { params: own, vars, tuning, .. } = self.routine;
        for param in own.iter().filter(|param| tuning.restricted && vars[param.0].ty.pointee().is_some()) {
            let Some(Slot::Plain(local) | Slot::Pair(local, _)) = self.slots[param.0] else { continue };
            if let Some((_, ty @ Type::Pointer(_))) = params.iter_mut().find(|(other, _)| *other == local) {
                *ty = Type::Restrict(Box::new(ty.clone()));
            }
        }
    }
}
