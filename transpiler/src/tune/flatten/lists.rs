//! Copies a short list of scalars, such as the bytes of a word or a shift register, item by item, and not by way of
//! memory.

use crate::code::*;
use crate::exprs::element;
use crate::tidy::Usage;
use crate::tune::analysis::{fold, is_word};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;

const LONGEST: usize = 16;

pub fn expand_lists(unit: &Unit, routine: &mut Routine) {
    let usage = Usage::of(unit, routine);
    let mut lists = BTreeMap::new();
    Builder::new(unit, routine).expand(&mut |builder, mut kind| {
        let mut item = |node: &Expr| {
            let ExprKind::Index(list, at) = &node.kind else { return None };
            items(lists.get(&list.as_var().filter(|var| !usage[*var].is_borrowed)?)?)?
                .get(at.as_int()?.to_usize()?)
                .cloned()
        };
        kind.exprs_mut().into_iter().for_each(|expr| *expr = expr.replaced(&mut item));
        match &mut kind {
            StmtKind::Let(var, Some(list)) if !usage[*var].changes && items(list).is_some() => {
                *list = list.map(&mut |item| computed(builder, item));
                lists.insert(*var, list.clone());
            }
            StmtKind::Assign(to, from) if let Some(items) = items(from) => return store(builder, to, items),
            StmtKind::Memory(MemoryOp::Copy(to, from)) if let Some(items) = listed(from, &lists) => {
                return store(builder, to, items);
            }
            StmtKind::Memory(MemoryOp::Copy(to, from)) if let Some(items) = shifted(unit, to, from) => {
                return store(builder, to, &items);
            }
            _ => {}
        }
        builder.push(kind);
    });
}

fn store(builder: &mut Builder, to: &Expr, items: &[Expr]) {
    let items: Vec<Expr> = items.iter().map(|item| computed(builder, item)).collect();
    // An index could read what is stored.
    let is_loaded =
        |node: &Expr| (node.is_place() && node.as_var().is_none() && is_scalar(&node.ty)) || node.ty == Ty::Bool;
    let to = if to.any(&mut |node| is_loaded(node)) {
        builder.bind("to", to.borrow(Mutability::Mutable)).pointee()
    } else {
        to.clone()
    };
    for (at, item) in items.into_iter().enumerate() {
        builder.assign(&fold(builder.unit, &element(&to, &builder.size(at))), item);
    }
}

fn computed(builder: &mut Builder, item: &Expr) -> Expr {
    if item.as_int().is_some() { item.clone() } else { builder.bind("item", item.clone()) }
}

fn is_scalar(ty: &Ty) -> bool {
    is_word(ty) || matches!(ty, Ty::Float(_))
}

fn items(list: &Expr) -> Option<&[Expr]> {
    let ExprKind::Array(items) = &list.kind else { return None };
    ((1..=LONGEST).contains(&items.len()) && is_scalar(&items[0].ty)).then_some(items)
}

/// The elements of a fixed part of an array that moves within it. To load them at once would wait for their stores.
fn shifted(unit: &Unit, to: &Expr, from: &Expr) -> Option<Vec<Expr>> {
    let ExprKind::Window { base, start, len } = &from.kind else { return None };
    let count = len.as_int()?.to_usize().filter(|count| (1..=LONGEST).contains(count))?;
    let is_array = matches!(&base.ty, Ty::Array(item, _) if is_scalar(item));
    let item = |at: usize| fold(unit, &element(from, &len.number(at)));
    (is_array && to.whole() == Some(base) && start.as_int().is_some()).then(|| (0..count).map(item).collect())
}

/// The items of a list, or of a fixed part of one.
fn listed<'a>(sequence: &'a Expr, lists: &'a BTreeMap<VarId, Expr>) -> Option<&'a [Expr]> {
    match &sequence.kind {
        ExprKind::Window { base, start, len } => {
            listed(base, lists)?.get(start.as_int()?.to_usize()?..)?.get(..len.as_int()?.to_usize()?)
        }
        ExprKind::Var(var) => items(lists.get(var)?),
        _ => items(sequence),
    }
}
