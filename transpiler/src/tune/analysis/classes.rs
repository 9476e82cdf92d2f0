//! The bytes for which a condition holds, found by trying all 256.

use super::fold;
use crate::code::*;
use std::ops::RangeInclusive;

pub const BYTE: Ty = Ty::Int(IntTy::U8);

/// Larger conditions are not tried.
const LARGEST: usize = 400;

#[derive(Clone)]
pub struct ByteClass {
    /// The one element that the condition reads.
    pub byte: Expr,
    members: [bool; 256],
}

/// How often a byte is guessed to occur, in parts of about 1,000 for all: as in text, with a little of everything.
fn weight(byte: u8) -> f64 {
    match byte {
        b' ' => 110.0,
        b'a'..=b'z' => 24.0,
        b'\n' | b',' | b'.' => 12.0,
        b'0'..=b'9' => 7.0,
        b'A'..=b'Z' => 3.0,
        0 | b'!'..=b'~' => 2.0,
        _ => 0.15,
    }
}

/// The one byte in memory on which an expression depends, with what that folds to for each value of the byte.
pub fn for_each_byte(unit: &Unit, expr: &Expr) -> Option<(Expr, [Expr; 256])> {
    let is_byte = |node: &Expr| node.ty == BYTE && node.is_place() && !is_constant(node);
    let mut byte = None;
    let blank = expr.replaced(&mut |node| {
        is_byte(node).then(|| byte.get_or_insert(node.clone()) == node).filter(|same| *same).map(|_| node.number(0))
    });
    let byte = byte.filter(|_| !blank.any(&mut |node| node.as_var().is_some()) && !expr.exceeds(LARGEST))?;
    let at = |value: usize| {
        fold(unit, &expr.replaced(&mut |node| (node.ty == BYTE && *node == byte).then(|| node.number(value))))
    };
    let values = std::array::from_fn(at);
    Some((byte, values))
}

impl ByteClass {
    /// `None` unless the condition depends on one byte in memory, and on nothing else. A byte for which it is not
    /// defined is no member.
    pub fn of(unit: &Unit, condition: &Expr) -> Option<ByteClass> {
        let (byte, values) = for_each_byte(unit, condition)?;
        Some(ByteClass { members: values.map(|value| value.as_bool() == Some(true)), byte })
    }

    pub fn intersect(&mut self, other: &ByteClass) {
        self.members.iter_mut().zip(other.members).for_each(|(own, other)| *own &= other);
    }

    /// A guess at the share of all bytes that are members.
    pub fn likelihood(&self) -> f64 {
        let members = self.ranges(true).into_iter().flatten();
        members.map(weight).sum::<f64>() / (0..=255).map(weight).sum::<f64>()
    }

    /// The longest runs of members, or of the others.
    fn ranges(&self, are_members: bool) -> Vec<RangeInclusive<u8>> {
        let bytes: Vec<u8> = (0..=255).filter(|byte| self.members[usize::from(*byte)] == are_members).collect();
        bytes.chunk_by(|a, b| *a + 1 == *b).map(|run| run[0]..=run[run.len() - 1]).collect()
    }

    /// How many ranges [`ByteClass::condition`] tests.
    pub fn complexity(&self) -> usize {
        self.ranges(true).len().min(self.ranges(false).len())
    }

    /// Gives up the rarest members, until no more than `most` ranges need a test.
    pub fn simplify(&mut self, most: usize) {
        while self.complexity() > most {
            let weigh = |range: &RangeInclusive<u8>| range.clone().map(weight).sum::<f64>();
            let rarest = self.ranges(true).into_iter().min_by(|a, b| weigh(a).total_cmp(&weigh(b)));
            rarest.into_iter().flatten().for_each(|byte| self.members[usize::from(byte)] = false);
        }
    }

    /// Whether the byte is a member, by comparisons alone.
    pub fn condition(&self) -> Expr {
        let cost = |range: RangeInclusive<u8>| if range.len() == 1 { 2 } else { 3 } + usize::from(range.len() > 1 && *range.start() > 0);
        let [members, others] = [true, false].map(|which| self.ranges(which).into_iter().map(cost).sum::<usize>());
        let are_members = members <= others;
        let (byte, ranges) = (&self.byte, self.ranges(are_members));
        let number = |value: u8| byte.with(ExprKind::Int(value.into(), Radix::Character));
        let tests = ranges.into_iter().map(|range| match range.into_inner() {
            (low, high) if low == high => byte.compare(CompareOp::Eq, &number(low)),
            (0, high) => byte.compare(CompareOp::Le, &number(high)),
            (low, 255) => byte.compare(CompareOp::Ge, &number(low)),
            (low, high) => byte
                .binary(BinaryOp::Sub, Overflow::Wrap, &number(low))
                .compare(CompareOp::Le, &byte.number(high - low)),
        });
        let any = tests.fold(Expr::bool(false), |any, test| any.or(&test));
        if are_members { any } else { any.negated() }
    }
}

fn is_constant(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Deref(pointer) => matches!(pointer.kind, ExprKind::Const(_) | ExprKind::Bytes(_)),
        ExprKind::Const(_) => true,
        _ => place.whole().is_some_and(is_constant),
    }
}
