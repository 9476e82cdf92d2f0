//! Several branches on one byte, as in a test for a letter or a digit, become one lookup in a table of the answers.
//! Only what branches on the byte is replaced, so the lookup tells no more of it than the source does.

use super::analysis::{BYTE, for_each_byte, is_loop};
use crate::code::*;
use crate::exprs::element;
use num_traits::ToPrimitive;

/// A compiler makes few branches of fewer comparisons.
const FEWEST_COMPARISONS: usize = 4;
/// And a `switch` or a test of bits of a class with fewer members, or fewer others.
const FEWEST_MEMBERS: usize = 16;

/// The routine `is_hot` if a loop or a recursion calls it.
pub fn tabulate(unit: &Unit, routine: &mut Routine, is_hot: bool) {
    let mut body = std::mem::take(&mut routine.body);
    let mut tables = Tables { builder: Builder::new(unit, routine), made: Vec::new() };
    tables.block(&mut body, is_hot);
    let declarations = tables.builder.out;
    routine.body = [declarations, body].concat();
}

struct Tables<'a> {
    builder: Builder<'a>,
    made: Vec<(Vec<u8>, Expr)>,
}

impl Tables<'_> {
    fn block(&mut self, block: &mut Block, is_hot: bool) {
        for stmt in block {
            let is_hot = is_hot || is_loop(&stmt.kind);
            match &mut stmt.kind {
                StmtKind::Loop(repeat) if repeat.pace.is_vector() => continue,
                StmtKind::Find(_) | StmtKind::Check(_) => continue,
                kind if is_hot => kind.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr)),
                _ => {}
            }
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner, is_hot));
        }
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        expr.replaced(&mut |node| self.lookup(node))
    }

    fn lookup(&mut self, expr: &Expr) -> Option<Expr> {
        matches!(expr.kind, ExprKind::And(..) | ExprKind::Or(..) | ExprKind::If(..)).then_some(())?;
        let mut comparisons = 0;
        expr.visit(&mut |node| comparisons += usize::from(matches!(node.kind, ExprKind::Compare(..))));
        let (byte, values) = (comparisons >= FEWEST_COMPARISONS).then(|| for_each_byte(self.builder.unit, expr))??;
        let entry = |value: &Expr| value.as_bool().map(u8::from).or_else(|| value.as_int()?.to_u8());
        let entries: Vec<u8> = values.iter().map(entry).collect::<Option<_>>()?;
        let members = entries.iter().filter(|entry| **entry != 0).count();
        let is_test = expr.ty == Ty::Bool;
        (if is_test { members.min(256 - members) >= FEWEST_MEMBERS } else { expr.ty.int().is_some() }).then_some(())?;
        let found = element(&self.table(entries), &byte.cast(&self.builder.size(0).ty));
        Some(if is_test { found.compare(CompareOp::Ne, &found.number(0)) } else { found.cast(&expr.ty) })
    }

    fn table(&mut self, entries: Vec<u8>) -> Expr {
        if let Some((_, table)) = self.made.iter().find(|(known, _)| *known == entries) {
            return table.clone();
        }
        let table = self.builder.constant("by_byte", entries.iter().map(|entry| Expr::int(*entry, BYTE)).collect());
        self.made.push((entries, table.clone()));
        table
    }
}
