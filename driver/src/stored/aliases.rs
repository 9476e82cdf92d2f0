//! Finds the variables that only give a name to a value. A key has the value in their place, so it is the same whether
//! the author, or the front end, names a value or writes it out.

use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

/// A larger value keeps its name, so that a chain of names cannot double the size at each step.
const MAX_NODES: usize = 64;

/// Each such variable with its value, which names none of them.
pub fn aliases(unit: &Unit, function: &Function) -> BTreeMap<VarId, Expr> {
    let mut finder = Finder { unit, changed: function.changed_variables(), found: BTreeMap::new() };
    if let Body::Code(block) = &function.body {
        finder.block(block, false);
    }
    finder.found
}

struct Finder<'a> {
    unit: &'a Unit,
    changed: BTreeSet<VarId>,
    found: BTreeMap<VarId, Expr>,
}

impl Finder<'_> {
    fn block(&mut self, block: &Block, in_loop: bool) {
        for stmt in block {
            // A proof may give the range of an integer in a loop, which then needs a number.
            if let StmtKind::Let(var, Some(value)) = &stmt.kind
                && is_copied_plainly(&value.ty)
                && !(in_loop && value.ty.is_integer())
                && !self.changed.contains(var)
                && !value.any(&mut |node| self.may_change(node))
            {
                let value = self.expanded(value);
                self.found.extend((!value.exceeds(MAX_NODES)).then_some((*var, value)));
            }
            let in_loop = in_loop || matches!(stmt.kind, StmtKind::Loop(_));
            stmt.blocks().into_iter().for_each(|inner| self.block(inner, in_loop));
        }
    }

    fn may_change(&self, node: &Expr) -> bool {
        matches!(node.kind, ExprKind::Var(var) if self.changed.contains(&var) || self.unit.holds_mutable_borrow(&node.ty))
    }

    fn expanded(&self, value: &Expr) -> Expr {
        match &value.kind {
            ExprKind::Var(var) => self.found.get(var).unwrap_or(value).clone(),
            _ => value.map(&mut |operand| self.expanded(operand)),
        }
    }
}

fn is_copied_plainly(ty: &Ty) -> bool {
    ty.is_integer() || matches!(ty, Ty::Bool | Ty::Float(_) | Ty::Ref(Mutability::Shared, _))
}
