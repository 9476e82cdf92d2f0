//! Stores neighbouring bytes as one word: those that are taken from one word, and in a vectorised loop any that fill
//! one, since gcc takes a vector of them apart lane by lane.

use super::analysis::{BYTE, BitValues, Facts, fold, is_word};
use crate::code::*;
use crate::linear::Linear;
use num_traits::ToPrimitive;
use std::collections::{BTreeMap, BTreeSet};

const WIDTHS: [usize; 3] = [8, 4, 2];
/// A compiler vectorises the stores of so many bytes in each round well as they are.
const INTERLEAVED: usize = 3;

pub fn merge_stores(unit: &Unit, routine: &mut Routine) {
    let facts = Facts::of(unit, routine);
    let mut body = std::mem::take(&mut routine.body);
    Merger { facts: &facts, builder: Builder::new(unit, routine) }.block(&mut body, false);
    routine.body = body;
}

struct Merger<'a> {
    facts: &'a Facts<'a>,
    builder: Builder<'a>,
}

/// A store of one byte.
struct Byte {
    sequence: Expr,
    at: Expr,
    value: Expr,
}

fn as_byte(stmt: &Stmt) -> Option<Byte> {
    let StmtKind::Assign(place, value) = &stmt.kind else { return None };
    let ExprKind::Index(sequence, at) = &place.kind else { return None };
    (value.ty == BYTE).then(|| Byte { sequence: sequence.clone(), at: at.clone(), value: value.clone() })
}

/// The word that a byte is taken from, and from which bit on.
fn source(byte: &Expr) -> Option<(&Expr, u32)> {
    let ExprKind::Cast(Overflow::Wrap | Overflow::Never, wide) = &byte.kind else { return None };
    wide.ty.int().filter(|int| int.bits <= 64)?;
    match &wide.kind {
        ExprKind::Binary(BinaryOp::Shr, _, word, by) if let Some(by) = by.as_int() => Some((word, by.to_u32()?)),
        _ => Some((wide, 0)),
    }
}

impl Merger<'_> {
    fn block(&mut self, block: &mut Block, is_vector: bool) {
        // The variables that still hold a byte of a word, each with its value.
        let mut named = BTreeMap::new();
        let mut rest = std::mem::take(block).into_iter();
        while let Some(mut stmt) = rest.next() {
            if let Some(first) = as_byte(&stmt) {
                let mut bytes = vec![first];
                while let Some((lets, next)) = self.next_byte(&bytes, rest.as_slice()) {
                    block.extend(rest.by_ref().take(lets));
                    bytes.push(next);
                    rest.next();
                }
                self.builder.pos = stmt.pos;
                block.extend(self.merged(&bytes, &named, is_vector));
                self.forget_changed(&mut named, &stmt);
                continue;
            }
            self.forget_changed(&mut named, &stmt);
            if let StmtKind::Let(var, Some(value)) = &stmt.kind
                && value.ty == BYTE
                && source(value).is_some()
                && !self.facts.usage[*var].changes
            {
                named.insert(*var, value.clone());
            }
            let is_vector = if let StmtKind::Loop(repeat) = &stmt.kind { repeat.pace.is_vector() } else { is_vector };
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner, is_vector));
            // Words of two sizes would have to be taken out of a vector one by one.
            if let StmtKind::Loop(repeat) = &mut stmt.kind {
                let words =
                    repeat.body.iter().filter(|stmt| matches!(stmt.kind, StmtKind::Memory(MemoryOp::StoreWord(..))));
                let sizes: BTreeSet<&Ty> = words.map(|stmt| &stmt.exprs()[1].ty).collect();
                repeat.pace = if sizes.len() > 1 { Pace::OneByOne } else { repeat.pace };
            }
            block.push(stmt);
        }
    }

    fn forget_changed(&self, named: &mut BTreeMap<VarId, Expr>, stmt: &Stmt) {
        if !named.is_empty() {
            let writes = self.facts.aliases.writes(std::slice::from_ref(stmt));
            named.retain(|_, value| self.facts.aliases.outlasts(value, &writes));
        }
    }

    /// The store to the next place, and how many declarations come first, if none of these reads what has been stored.
    fn next_byte(&self, bytes: &[Byte], rest: &[Stmt]) -> Option<(usize, Byte)> {
        let lets = rest
            .iter()
            .take_while(|stmt| matches!(&stmt.kind, StmtKind::Let(_, Some(value)) if is_word(&value.ty)))
            .count();
        let (first, next) = (&bytes[0], as_byte(rest.get(lets)?)?);
        let place = crate::exprs::element(&first.sequence, &first.at);
        let (stored, address) = (self.facts.aliases.access(&place), place.borrow(Mutability::Mutable));
        let reads: Vec<_> = rest[..lets]
            .iter()
            .flat_map(Stmt::exprs)
            .chain([&next.value, &next.at, &address])
            .flat_map(|part| self.facts.aliases.reads(part))
            .collect();
        let is_next = next.sequence == first.sequence
            && Linear::of(&next.at).distance(&Linear::of(&first.at)) == Some(bytes.len() as i64);
        (is_next && !reads.iter().any(|read| read.overlaps(&stored))).then_some((lets, next))
    }

    fn merged(&mut self, bytes: &[Byte], named: &BTreeMap<VarId, Expr>, is_vector: bool) -> Block {
        let (unit, stored) =
            (self.facts.unit, self.facts.aliases.access(&crate::exprs::element(&bytes[0].sequence, &bytes[0].at)));
        let is_lasting = |value: &&Expr| !self.facts.aliases.reads(value).iter().any(|read| read.overlaps(&stored));
        let spelled = |byte: &Byte| {
            byte.value.as_var().and_then(|var| named.get(&var)).filter(is_lasting).unwrap_or(&byte.value).clone()
        };
        let (values, mut done): (Vec<Expr>, usize) = (bytes.iter().map(spelled).collect(), 0);
        self.builder.block(|builder| {
            // A compiler would load the word again after each store.
            let values = with_word_named(builder, values);
            while let Some(Byte { sequence, at, value }) = bytes.get(done) {
                let word =
                    WIDTHS.into_iter().filter(|_| !(is_vector && bytes.len() == INTERLEAVED)).find_map(|width| {
                        let whole = (is_vector && width == bytes.len() && width > 2).then(|| composed(bytes));
                        Some((width, taken(unit, values.get(done..done + width)?).or(whole)?))
                    });
                let Some((width, word)) = word else {
                    builder.assign(&crate::exprs::element(sequence, at), value.clone());
                    done += 1;
                    continue;
                };
                let window = ExprKind::Window { base: sequence.clone(), start: at.clone(), len: at.number(width) };
                builder.push(StmtKind::Memory(MemoryOp::StoreWord(
                    Expr::new(window, Ty::Array(BYTE.into(), width as u64)),
                    word,
                )));
                done += width;
            }
        })
    }
}

fn with_word_named(builder: &mut Builder, bytes: Vec<Expr>) -> Vec<Expr> {
    let Some((word, _)) = source(&bytes[0]).filter(|(word, _)| word.as_var().is_none() && bytes.len() > 1) else {
        return bytes;
    };
    if !bytes.iter().all(|byte| source(byte).is_some_and(|(own, _)| own == word)) {
        return bytes;
    }
    let name = builder.bind("word", word.clone());
    bytes.iter().map(|byte| byte.replaced(&mut |node| (node == word).then(|| name.clone()))).collect()
}

fn word_type(bytes: usize) -> Ty {
    Ty::Int(IntTy::new(false, 8 * bytes as u32))
}

/// The word of these bytes, if they are neighbours in another word, in either order. It is checked bit by bit.
fn taken(unit: &Unit, bytes: &[Expr]) -> Option<Expr> {
    let ((word, first), (_, last)) = (source(bytes.first()?)?, source(bytes.last()?)?);
    let swapped = word.with(ExprKind::Unary(UnaryOp::SwapBytes, word.clone()));
    let (whole, from) =
        if first < last { (word, first) } else { (&swapped, word.ty.int()?.bits.checked_sub(first + 8)?) };
    let made =
        fold(unit, &whole.apply(BinaryOp::Shr, &Expr::int(from, Ty::Int(IntTy::U32))).cast(&word_type(bytes.len())));
    let definitions = BTreeMap::new();
    let mut values = BitValues::new(unit, &definitions);
    values.input(word)?;
    let wanted: Vec<_> = bytes.iter().map(|byte| values.of(byte)).collect::<Option<_>>()?;
    (values.of(&made)? == wanted.concat()).then_some(made)
}

fn composed(bytes: &[Byte]) -> Expr {
    let ty = word_type(bytes.len());
    let shifted = (0..).zip(bytes).map(|(nth, byte): (u32, _)| match nth {
        0 => byte.value.cast(&ty),
        _ => byte.value.cast(&ty).binary(BinaryOp::Shl, Overflow::Wrap, &Expr::int(8 * nth, Ty::Int(IntTy::U32))),
    });
    shifted.reduce(|word, byte| word.apply(BinaryOp::BitOr, &byte)).expect("a word has bytes")
}
