//! What the passes of tuning know of a routine. Nothing here changes one.

mod aliases;
mod bits;
mod classes;
mod fold;
mod symbolic;
mod total;

pub use aliases::{Access, Aliases};
pub use bits::{Bit, BitValues};
pub use classes::{BYTE, ByteClass, for_each_byte};
pub use fold::{constant_items, fold, fold_node, is_listed};
pub use symbolic::{Assumption, Choice, Store, Trace, all, is_slot, is_unknown};
pub use total::{certain_places, wrapping};

use crate::code::*;
use crate::interval::Intervals;
use crate::tidy::Usage;
use std::collections::BTreeSet;

/// The facts of a routine, as it was when they were gathered. Of a variable that is newer they assume the worst.
#[derive(Clone)]
pub struct Facts<'a> {
    pub unit: &'a Unit,
    pub usage: Usage,
    pub aliases: Aliases<'a>,
    /// What holds of a variable wherever the routine reads it. A value that is computed ahead of its turn may lie outside.
    pub proven: Intervals<'a>,
    /// The references that point to something wherever they are in scope and still to be used.
    valid: BTreeSet<VarId>,
    /// The variables that are declared without a value.
    pub unset: BTreeSet<VarId>,
}

impl<'a> Facts<'a> {
    pub fn of(unit: &'a Unit, routine: &Routine) -> Facts<'a> {
        let usage = Usage::of(unit, routine);
        let mut proven = Intervals::new(unit);
        let mut valid: BTreeSet<VarId> = routine.params.iter().copied().collect();
        let mut unset = BTreeSet::new();
        routine.visit(&mut |stmt| {
            if let StmtKind::Let(var, None) = stmt.kind {
                unset.insert(var);
            }
            let Some(var) = stmt.kind.declared().filter(|var| !usage[*var].changes) else { return };
            match &stmt.kind {
                StmtKind::Let(_, Some(value)) if matches!(value.kind, ExprKind::Borrow(_)) => _ = valid.insert(var),
                StmtKind::Let(_, Some(value)) if value.ty.int().is_some() => {
                    proven.vars.extend(proven.of(value).map(|found| (var, found)));
                }
                StmtKind::Loop(repeat) if let LoopHead::Range(range) = &repeat.head => {
                    proven.count(var, &range.low, &range.high, range.inclusive);
                }
                _ => {}
            }
            if let Some(range) = &routine.vars[var.0].range {
                let by_form = proven.vars.remove(&var);
                proven.vars.insert(var, by_form.iter().fold(range.clone(), |range, other| range.meet(other)));
            }
        });
        Facts { unit, aliases: Aliases::of(unit, routine, &usage), usage, proven, valid, unset }
    }

    /// The same, and the facts of the variables that new code declares and alone uses.
    pub fn with_new(&self, routine: &Routine, code: &[Stmt]) -> Facts<'a> {
        let mut facts = self.clone();
        facts.usage.add_new(self.unit, routine, code);
        facts
    }

    /// Whether only the statements that name a variable can read or change it.
    pub fn is_private(&self, var: VarId) -> bool {
        !self.usage[var].is_borrowed
    }

    pub fn is_valid(&self, reference: VarId) -> bool {
        self.valid.contains(&reference)
    }

    /// What the form of an expression alone says of it, wherever it is computed.
    pub fn by_form(&self) -> Intervals<'a> {
        Intervals::new(self.unit)
    }
}

/// The expression nodes and statements of a block: a measure of the code that it makes.
pub fn size(block: &[Stmt]) -> usize {
    let mut count = 0;
    visit(block, &mut |stmt| {
        count += 1;
        if !matches!(stmt.kind, StmtKind::Check(_)) {
            stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut |_| count += 1));
        }
    });
    count
}

pub fn is_loop(kind: &StmtKind) -> bool {
    matches!(kind, StmtKind::Loop(_))
}

/// Whether `test` holds of an expression node of a block, at any depth.
pub fn has_node(block: &[Stmt], test: &dyn Fn(&Expr) -> bool) -> bool {
    contains(block, &|kind| kind.exprs().into_iter().any(|expr| expr.any(&mut |node| test(node))))
}

/// The labels of the loops and blocks in a block, at any depth.
pub fn labels_in(block: &[Stmt]) -> BTreeSet<Label> {
    let mut labels = BTreeSet::new();
    visit(block, &mut |stmt| match &stmt.kind {
        StmtKind::Loop(repeat) => _ = labels.insert(repeat.label),
        StmtKind::Block(label, _) => labels.extend(label),
        _ => {}
    });
    labels
}

/// Whether a block may be left before its end, other than by a trap.
pub fn jumps_out(block: &[Stmt]) -> bool {
    let labels = labels_in(block);
    contains(block, &|kind| match kind {
        StmtKind::Break(label) | StmtKind::Continue(label) => !labels.contains(label),
        _ => matches!(kind, StmtKind::Return(_)),
    })
}

pub fn declared_in(block: &[Stmt]) -> BTreeSet<VarId> {
    let mut found = BTreeSet::new();
    visit(block, &mut |stmt| found.extend(stmt.kind.declared()));
    found
}

/// The variables that a block declares, or assigns in whole or in part.
pub fn written(block: &[Stmt]) -> BTreeSet<VarId> {
    let mut found = BTreeSet::new();
    visit(block, &mut |stmt| {
        found.extend(stmt.kind.targets().into_iter().filter_map(Expr::root).chain(stmt.kind.declared()));
    });
    found
}

/// Whether a type is an integer of at most 64 bits, a `char` or a `bool`.
pub fn is_word(ty: &Ty) -> bool {
    matches!(ty, Ty::Bool | Ty::Char | Ty::Int(IntTy { bits: ..=64, .. }))
}
