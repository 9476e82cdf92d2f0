//! Gives each field of a struct a variable of its own, where nothing borrows the whole.

use super::super::order::is_small;
use super::super::{Lowerer, record};
use super::substitute;
use rustc_hash::FxHashSet;
use stipula_ir::*;

impl Lowerer<'_, '_> {
    /// Tells whether it changed anything.
    pub(super) fn split_structs(&mut self, block: &mut Block) -> bool {
        let (mut whole, mut declared): (FxHashSet<Expr>, Vec<VarId>) = Default::default();
        for stmt in block.iter() {
            stmt.visit(&mut |stmt| {
                match &stmt.kind {
                    StmtKind::Let(var, value) if value.as_ref().is_none_or(is_divisible) => declared.push(*var),
                    StmtKind::Assign(place, value) if !is_divisible(value) => _ = whole.insert(place.clone()),
                    StmtKind::Memory(MemoryOp::Swap(a, b)) => whole.extend([a.clone(), b.clone()]),
                    StmtKind::Memory(MemoryOp::Clone(_, place)) => _ = whole.insert(place.clone()),
                    _ => {}
                }
                let lent = |expr: &Expr| {
                    expr.visit(&mut |node| {
                        whole.extend(if let ExprKind::Borrow(place) = &node.kind { Some(place.clone()) } else { None })
                    })
                };
                stmt.exprs().into_iter().for_each(lent);
            });
        }
        let mut parts = vec![None; self.out.vars.len()];
        for var in declared {
            let Var { name, temporary, .. } = self.out.vars[var.0].clone();
            let own = self.var(var);
            if self.is_split(&own, self.inlined[var.0], &whole) {
                parts[var.0] = Some(self.split_into(&own, if temporary { "" } else { &name }, var, &whole));
            }
        }
        let has_any = parts.iter().any(Option::is_some);
        if has_any {
            self.rewrite_split(block, &parts);
        }
        has_any
    }

    fn is_split(&self, place: &Expr, is_inlined: bool, whole: &FxHashSet<Expr>) -> bool {
        (self.program.is_scaffolding(&place.ty) || is_inlined && matches!(place.ty, Ty::Tuple(_)))
            && !whole.contains(place)
            && !self.program.needs_drop(&place.ty)
    }

    /// A record of new variables, which stands for a place.
    fn split_into(&mut self, place: &Expr, prefix: &str, from: VarId, whole: &FxHashSet<Expr>) -> Expr {
        let mut fields = Vec::new();
        for index in 0..self.unit().fields(&place.ty, 0).len() {
            let field = self.field(place, 0, index);
            let own = if let Ty::Adt(id) = place.ty {
                self.unit().adts[id.0].variants[0].fields[index].name.clone()
            } else {
                format!("part{index}")
            };
            fields.push(if self.is_split(&field, true, whole) {
                self.split_into(&field, prefix, from, whole)
            } else {
                let var =
                    self.temporary(&if prefix.is_empty() { own } else { format!("{prefix}_{own}") }, field.ty.clone());
                (self.out.vars[var.0].pos, self.inlined[var.0]) = (self.out.vars[from.0].pos, true);
                self.var(var)
            });
        }
        record(&place.ty, 0, fields)
    }

    fn rewrite_split(&mut self, block: &mut Block, parts: &[Option<Expr>]) {
        for mut stmt in std::mem::take(block) {
            substitute(&mut stmt, parts);
            blocks_mut(&mut stmt).into_iter().for_each(|inner| self.rewrite_split(inner, parts));
            let (pos, mut leaves) = (stmt.pos, Vec::new());
            let at = |kind: StmtKind| Stmt { kind, pos };
            match &stmt.kind {
                StmtKind::Let(var, value) if let Some(Some(own)) = parts.get(var.0) => {
                    self.pair_up(own, value.as_ref(), &mut leaves);
                    leaves = self.moves_last(leaves);
                    block.extend(leaves.into_iter().map(|(var, value)| at(StmtKind::Let(var, value))));
                }
                StmtKind::Assign(place, value) if matches!(place.kind, ExprKind::Record(..)) => {
                    self.pair_up(place, Some(value), &mut leaves);
                    leaves.retain(|(var, value)| value.as_ref().is_some_and(|value| value.kind != ExprKind::Var(*var)));
                    leaves = self.moves_last(leaves);
                    // All of the value is computed before any of it is stored.
                    let moves = leaves.last().is_some_and(|(var, _)| self.unit().owns_heap(&self.out.vars[var.0].ty));
                    let direct = usize::from(!moves || leaves.len() == 1);
                    for (var, value) in leaves.iter_mut().skip(direct) {
                        let Var { name, ty, .. } = self.out.vars[var.0].clone();
                        let copy = self.temporary(&name, ty);
                        (self.out.vars[copy.0].pos, self.inlined[copy.0]) = (pos, true);
                        block.push(at(StmtKind::Let(copy, value.replace(self.var(copy)))));
                    }
                    block.extend(
                        leaves.into_iter().filter_map(|(var, value)| Some(at(StmtKind::Assign(self.var(var), value?)))),
                    );
                }
                _ => block.push(stmt),
            }
        }
    }

    /// One field may read what another moves, as in `Ring { len: slots.len(), slots }`.
    fn moves_last(&self, leaves: Vec<(VarId, Option<Expr>)>) -> Vec<(VarId, Option<Expr>)> {
        let (moved, mut all): (Vec<_>, Vec<_>) =
            leaves.into_iter().partition(|(var, _)| self.unit().owns_heap(&self.out.vars[var.0].ty));
        all.extend(moved);
        all
    }

    /// Each variable of a record, with its part of a value.
    fn pair_up(&self, own: &Expr, value: Option<&Expr>, leaves: &mut Vec<(VarId, Option<Expr>)>) {
        match &own.kind {
            ExprKind::Record(_, fields) => {
                fields.iter().enumerate().for_each(|(index, field)| {
                    self.pair_up(field, value.map(|value| self.field(value, 0, index)).as_ref(), leaves)
                });
            }
            _ => leaves.extend(own.root().map(|var| (var, value.cloned()))),
        }
    }
}

/// Whether taking each field by itself repeats little work.
fn is_divisible(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Record(_, fields) => {
            fields.iter().all(|field| is_divisible(field) || !matches!(field.ty, Ty::Adt(_) | Ty::Tuple(_)))
        }
        _ => is_small(value),
    }
}
