//! Stores four neighbouring bytes, such as a pixel's, as one word. gcc takes a vector of them apart lane by lane.

use super::{calls, occurs};
use crate::routine::{Routine, blocks_mut, visit_mut};
use crate::tidy::Calls;
use std::sync::Arc;
use stipula_ir::*;

const BYTE: Ty = Ty::Int(IntTy::U8);

pub fn pack(routine: &mut Routine, known: &Calls) {
    visit_mut(&mut routine.body, &mut |kind| {
        if matches!(kind, StmtKind::Loop(_)) {
            for block in blocks_mut(kind) {
                if let Some((stores, packed)) =
                    block.last_chunk().and_then(|stores| Some((stores.len(), packed(stores, known)?)))
                {
                    block.truncate(block.len() - stores + 1);
                    block.last_mut().into_iter().for_each(|first| first.kind = packed.clone());
                }
            }
        }
    });
}

/// The place of the first byte, and the four values, of an assignment that [`pack`] made.
pub fn as_word_store(kind: &StmtKind) -> Option<(Expr, &[Expr])> {
    let StmtKind::Assign(place, value) = kind else { return None };
    let (ExprKind::Window { base, start, .. }, ExprKind::Array(bytes)) = (&place.kind, &value.kind) else {
        return None;
    };
    let is_word = bytes.len() == 4 && bytes[0].ty == BYTE;
    is_word.then(|| (crate::exprs::element(base, start), bytes.as_slice()))
}

fn packed(stores: &[Stmt; 4], known: &Calls) -> Option<StmtKind> {
    let mut first = None;
    let mut bytes = Vec::new();
    for (nth, store) in stores.iter().enumerate() {
        let StmtKind::Assign(place, value) = &store.kind else { return None };
        let ExprKind::Index(base, at) = &place.kind else { return None };
        let (first_base, start) = *first.get_or_insert((base, at));
        let is_next = match &at.kind {
            _ if nth == 0 => true,
            ExprKind::Binary(BinaryOp::Add, Overflow::Never, from, by) => {
                from == start && by.as_int() == Some(&nth.into())
            }
            _ => start.as_int() == Some(&BigInt::ZERO) && at.as_int() == Some(&nth.into()),
        };
        // The values are now all computed first. Only through `base` can one see a store: its borrow is still live.
        let is_apart = matches!(&base.kind, ExprKind::Deref(reference)
            if matches!(reference.kind, ExprKind::Var(_)) && !occurs(reference, value) && !occurs(reference, at));
        if !is_next || !is_apart || base != first_base || value.ty != BYTE || calls(at) || known.has_effects(value) {
            return None;
        }
        bytes.push(value.clone());
    }
    let (base, start) = first?;
    let (ty, len) = (Ty::Array(Arc::new(BYTE), 4), Expr::int(4, start.ty.clone()));
    let place = Expr::new(ExprKind::Window { base: base.clone(), start: start.clone(), len }, ty.clone());
    Some(StmtKind::Assign(place, Expr::new(ExprKind::Array(bytes), ty)))
}
