//! Follows the values that loops read from memory, through variables and into callees.

use super::calls_of;
use crate::exprs::root;
use crate::routine::Routine;
use std::collections::BTreeSet;
use stipula_ir::*;

/// What in a routine changes with the data that a loop reads.
#[derive(Clone, Default)]
pub struct Data {
    vars: BTreeSet<VarId>,
    /// A loop calls it with such values.
    pub in_loop: bool,
}

impl Data {
    pub fn reaches(&self, expr: &Expr) -> bool {
        expr.any(&mut |node| match &node.kind {
            ExprKind::Var(var) => self.vars.contains(var),
            ExprKind::Index(..) => true,
            _ => false,
        })
    }

    /// Follows data through a block once, and notes the calls that pass it on.
    fn spread(&mut self, block: &[Stmt], in_loop: bool, passed: &mut Vec<(FnId, usize)>) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Let(var, Some(value)) if in_loop && self.reaches(value) => _ = self.vars.insert(*var),
                StmtKind::Assign(place, value) if in_loop && self.reaches(value) => self.vars.extend(root(place)),
                _ => {}
            }
            for (callee, args) in calls_of(stmt).into_iter().filter(|_| in_loop) {
                passed.extend((0..args.len()).filter(|&nth| self.reaches(&args[nth])).map(|nth| (callee, nth)));
            }
            let in_loop = in_loop || matches!(stmt.kind, StmtKind::Loop(_));
            stmt.blocks().into_iter().for_each(|inner| self.spread(inner, in_loop, passed));
        }
    }
}

pub fn data_variables(routines: &[Routine]) -> Vec<Data> {
    let mut all = vec![Data::default(); routines.len()];
    let mut pending: Vec<usize> = (0..routines.len()).collect();
    while let Some(nth) = pending.pop() {
        let (data, mut calls) = (&mut all[nth], Vec::new());
        // A second pass finds what one round hands to the next.
        (0..2).for_each(|_| data.spread(&routines[nth].body, data.in_loop, &mut calls));
        for (callee, arg) in calls {
            all[callee.0].in_loop = true;
            if routines[callee.0].params.get(arg).is_some_and(|&param| all[callee.0].vars.insert(param)) {
                pending.push(callee.0);
            }
        }
    }
    all
}
