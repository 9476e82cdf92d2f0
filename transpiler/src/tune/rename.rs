//! Copies of code, with variables and labels of their own.

use crate::code::*;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Renaming {
    vars: BTreeMap<VarId, VarId>,
    labels: BTreeMap<Label, Label>,
}

/// A copy of a routine's own statements.
pub fn duplicate(routine: &mut Routine, block: &[Stmt]) -> Block {
    let mut renaming = Renaming::default();
    visit(block, &mut |stmt| {
        if let Some(var) = stmt.kind.declared() {
            let copy = routine.vars[var.0].clone();
            renaming.adopt(routine, var, copy);
        }
    });
    renaming.copy(routine, block)
}

impl Renaming {
    /// Adds a variable to the routine, which stands for `old` in copies.
    pub fn adopt(&mut self, routine: &mut Routine, old: VarId, var: Var) -> VarId {
        routine.vars.push(var);
        let new = VarId(routine.vars.len() - 1);
        self.vars.insert(old, new);
        new
    }

    pub fn copy(&mut self, routine: &mut Routine, block: &[Stmt]) -> Block {
        let mut copy = block.to_vec();
        visit_mut(&mut copy, &mut |kind| self.rename(routine, kind));
        let mut renamed = |node: &Expr| Some(node.with(ExprKind::Var(*self.vars.get(&node.as_var()?)?)));
        map_exprs(&mut copy, &mut |expr| expr.replaced(&mut renamed));
        copy
    }

    fn rename(&mut self, routine: &mut Routine, kind: &mut StmtKind) {
        let (var, label) = match kind {
            StmtKind::Let(var, _) | StmtKind::Find(Find { count: var, .. }) => (Some(var), None),
            StmtKind::Call { result, .. } => (result.as_mut(), None),
            StmtKind::Cell(access) => (access.result.as_mut(), None),
            StmtKind::Block(label, _) => (None, label.as_mut()),
            StmtKind::Loop(repeat) => match &mut repeat.head {
                LoopHead::Range(range) => (Some(&mut range.var), Some(&mut repeat.label)),
                LoopHead::While(..) => (None, Some(&mut repeat.label)),
            },
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                *label = *self.labels.get(label).unwrap_or(label);
                return;
            }
            _ => return,
        };
        var.into_iter().for_each(|var| *var = self.vars[var]);
        if let Some(label) = label {
            let new = routine.label();
            self.labels.insert(std::mem::replace(label, new), new);
        }
    }
}
