//! A `match` that maps a byte to a number, and leaves for some bytes, tests for those first. What remains is a choice
//! among values, which needs no branch.

use crate::code::*;
use crate::exprs::opposite;
use crate::tune::analysis::{BYTE, ByteClass};

pub fn hoist_exits(unit: &Unit, routine: &mut Routine) {
    super::exits::flatten_exits(unit, routine);
    Builder::new(unit, routine).expand(&mut |builder, mut kind| {
        if let StmtKind::If(test, then, otherwise) = &mut kind {
            let hoisted = hoist(unit, test, then, otherwise).or_else(|| hoist(unit, &opposite(test), otherwise, then));
            builder.out.extend(hoisted);
        }
        builder.push(kind);
    });
}

/// Takes the exit with which `side` begins out of it, as it would stand before the branch.
fn hoist(unit: &Unit, test: &Expr, side: &mut Block, other: &Block) -> Option<Stmt> {
    let (Stmt { kind: StmtKind::If(fails, exit, none), pos }, rest) = side.split_first()? else { return None };
    (none.is_empty() && leaves(exit) && is_mapping(rest, other)).then_some(())?;
    let fails = test.and(fails);
    ByteClass::of(unit, &fails)?;
    let hoisted = Stmt { kind: StmtKind::If(fails, exit.clone(), Block::new()), pos: *pos };
    side.remove(0);
    Some(hoisted)
}

/// Whether two sides of a branch do no more than to compute one variable from a byte.
pub fn is_mapping(then: &[Stmt], otherwise: &[Stmt]) -> bool {
    mapped(then).is_some_and(|var| Some(var) == mapped(otherwise))
}

/// The one variable that a block assigns, if it is such a side.
fn mapped(block: &[Stmt]) -> Option<VarId> {
    let (last, before) = block.split_last()?;
    before.iter().all(|stmt| matches!(stmt.kind, StmtKind::Let(..))).then_some(())?;
    match &last.kind {
        StmtKind::Assign(place, value) => place.as_var().filter(|_| value.any(&mut |node| node.ty == BYTE)),
        StmtKind::If(_, then, otherwise) => mapped(then).filter(|var| Some(*var) == mapped(otherwise)),
        _ => None,
    }
}
