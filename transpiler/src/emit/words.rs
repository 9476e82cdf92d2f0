//! A word that is put together from neighbouring bytes, as `from_le_bytes` does, is one call of the runtime. That reads
//! better, and gcc sees one load only where the bytes are at constant distances from one pointer.

use super::Writer;
use crate::c;
use crate::code::*;
use num_traits::ToPrimitive;

/// The byte at `start + offset` in a sequence, and how far it is shifted.
struct Byte<'a> {
    element: &'a Expr,
    sequence: &'a Expr,
    start: Vec<&'a Expr>,
    offset: BigInt,
    shift: u32,
}

impl Writer<'_, '_> {
    pub(super) fn word_load(&mut self, expr: &Expr) -> Option<c::Expr> {
        let ty = expr.ty.int().filter(|ty| !ty.signed && !ty.pointer_sized && ty.bits > 8)?;
        let mut bytes = Vec::new();
        gather(expr, &mut bytes)?;
        bytes.sort_by(|a, b| a.offset.cmp(&b.offset));
        let first = bytes.first().filter(|_| 8 * bytes.len() == ty.bits as usize)?;
        let is_little = first.shift == 0;
        let is_word = (0u32..).zip(&bytes).all(|(nth, byte)| {
            let shift = if is_little { 8 * nth } else { ty.bits - 8 - 8 * nth };
            (byte.sequence, &byte.start, byte.shift) == (first.sequence, &first.start, shift)
                && byte.offset == &first.offset + nth
        });
        let order = if is_little { "le" } else { "be" };
        is_word.then(|| c::Expr::call(format!("stp_{ty}_from_{order}_bytes"), [self.place(first.element).prefix("&")]))
    }
}

fn gather<'a>(expr: &'a Expr, bytes: &mut Vec<Byte<'a>>) -> Option<()> {
    let (widened, shift) = match &expr.kind {
        ExprKind::Binary(BinaryOp::BitOr, _, left, right) if bytes.len() < 8 => {
            return gather(right, bytes).and_then(|()| gather(left, bytes));
        }
        ExprKind::Binary(BinaryOp::Shl, _, value, by) => (value, by.as_int()?.to_u32()?),
        _ => (expr, 0),
    };
    let ExprKind::Cast(_, element) = &widened.kind else { return None };
    let ExprKind::Index(sequence, at) = &element.kind else { return None };
    let is_plain = element.is_place() && !element.any(&mut |node| matches!(node.kind, ExprKind::Call(..)));
    let mut byte = Byte { element, sequence, start: Vec::new(), offset: BigInt::ZERO, shift };
    byte.add(at);
    (is_plain && element.ty == Ty::Int(IntTy::U8)).then(|| bytes.push(byte))
}

impl<'a> Byte<'a> {
    fn add(&mut self, term: &'a Expr) {
        match &term.kind {
            ExprKind::Int(constant, _) => self.offset += constant,
            ExprKind::Binary(BinaryOp::Add, Overflow::Never, left, right) => {
                [left, right].into_iter().for_each(|part| self.add(part))
            }
            _ => self.start.push(term),
        }
    }
}
