//! A constant table whose entries lie on a few straight lines, as those of base64 or hexadecimal digits do, is a few
//! comparisons. Unlike a lookup, those can be done a vector at a time.

use crate::code::*;
use crate::interval::Intervals;
use crate::linear::keeps_value;
use crate::tune::analysis::{BYTE, constant_items, fold};
use num_traits::ToPrimitive;

const MOST_PIECES: usize = 6;

/// From `first` to `last`, an entry is `value`, plus its index if it `rises`. The sum wraps.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    first: u8,
    last: u8,
    value: u8,
    rises: bool,
}

/// `expr` with comparisons in place of its lookups in constant tables. `None` if it has one that stays.
pub fn without_lookups(unit: &Unit, expr: &Expr) -> Option<Expr> {
    let computed = with_comparisons(&Intervals::new(unit), expr);
    let is_lookup = |node: &Expr| matches!(&node.kind, ExprKind::Index(_, at) if at.any(&mut |part| matches!(part.kind, ExprKind::Index(..))));
    (!computed.any(&mut |node| is_lookup(node))).then_some(computed)
}

/// Likewise, as far as it goes.
pub fn with_comparisons(known: &Intervals, expr: &Expr) -> Expr {
    let node = expr.map(&mut |operand| with_comparisons(known, operand));
    computed(known, &node).unwrap_or(node)
}

pub fn computed(known: &Intervals, lookup: &Expr) -> Option<Expr> {
    let ExprKind::Index(table, at) = &lookup.kind else { return None };
    let items = constant_items(known.unit, table).filter(|_| lookup.ty == BYTE)?;
    let last = known.of(at)?.high.to_usize().unwrap_or(usize::MAX).min(items.len().checked_sub(1)?);
    let byte = |item: &Value| if let Value::Int(item) = item { item.to_u8() } else { None };
    let entries: Vec<u8> = items[..=last].iter().map(byte).collect::<Option<_>>().filter(|_| last < 256)?;
    let pieces = pieces(&entries)?;
    let index = match &at.kind {
        ExprKind::Cast(overflow, inner) if keeps_value(*overflow, &inner.ty, &at.ty) => inner.cast(&BYTE),
        _ => at.cast(&BYTE),
    };
    // The expression is checked at every index.
    let agrees = |(at, entry): (u8, &u8)| fold(known.unit, &value(&pieces, &index.number(at))).is((*entry).into());
    (0..=255).zip(&entries).all(agrees).then(|| value(&pieces, &index))
}

/// The pieces, the first of which also stands for all that the others leave out.
fn pieces(entries: &[u8]) -> Option<Vec<Piece>> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (at, &entry) in (0..=255u8).zip(entries) {
        match pieces.last_mut() {
            Some(piece) if entry == piece.value.wrapping_add(if piece.rises { at } else { 0 }) => piece.last = at,
            Some(piece) if piece.first == piece.last && entry == piece.value.wrapping_add(1) => {
                *piece = Piece { last: at, value: entry.wrapping_sub(at), rises: true, ..*piece };
            }
            _ => pieces.push(Piece { first: at, last: at, value: entry, rises: false }),
        }
    }
    let is_alike = |a: &Piece, b: &Piece| (a.value, a.rises) == (b.value, b.rises);
    let commonest = *pieces.iter().max_by_key(|piece| pieces.iter().filter(|other| is_alike(piece, other)).count())?;
    pieces.retain(|piece| !is_alike(piece, &commonest));
    pieces.insert(0, commonest);
    (pieces.len() <= MOST_PIECES).then_some(pieces)
}

fn value(pieces: &[Piece], index: &Expr) -> Expr {
    let entry = |piece: &Piece| match piece.rises {
        true => index.binary(BinaryOp::Add, Overflow::Wrap, &index.number(piece.value)),
        false => index.number(piece.value),
    };
    pieces[1..].iter().fold(entry(&pieces[0]), |others, piece| {
        let offset = index.binary(BinaryOp::Sub, Overflow::Wrap, &index.number(piece.first));
        let is_inside = offset.compare(CompareOp::Le, &index.number(piece.last - piece.first));
        index.with(ExprKind::Select(is_inside, entry(piece), others))
    })
}
