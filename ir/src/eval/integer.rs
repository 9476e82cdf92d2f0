//! Integers of any size. Nearly all fit an `i128`, which is many times as fast as a `BigInt` in an unoptimised macro.

use super::{Budget, Halt, Run};
use crate::{BigInt, BinaryOp, IntTy, MAX_EXACT_SHIFT, Overflow, Ty};
use num_traits::{Euclid, Signed, ToPrimitive};
use std::cmp::Ordering;
use std::rc::Rc;

/// The widest number that a run may make.
const MAX_BITS: u64 = 1 << 22;

#[derive(Clone)]
pub(super) enum Int {
    Small(i128),
    /// Outside the range of `i128`.
    Big(Rc<BigInt>),
}

impl Int {
    pub const ZERO: Int = Int::Small(0);
    pub const ONE: Int = Int::Small(1);

    pub(super) fn of(value: &BigInt) -> Int {
        match value.to_i128() {
            Some(small) => Int::Small(small),
            None => Int::Big(Rc::new(value.clone())),
        }
    }

    pub(super) fn unsigned(value: u128) -> Int {
        i128::try_from(value).map_or_else(|_| Int::Big(Rc::new(value.into())), Int::Small)
    }

    pub(super) fn big(&self) -> BigInt {
        match self {
            Int::Small(small) => BigInt::from(*small),
            Int::Big(big) => BigInt::clone(big),
        }
    }

    /// A length or an index. One beyond the host's `usize` is beyond every sequence of a run.
    pub(super) fn size(&self) -> Run<usize> {
        match self {
            Int::Small(small) => usize::try_from(*small).map_err(|_| Halt::Stuck),
            Int::Big(_) => Err(Halt::Stuck),
        }
    }

    /// The two's complement of a machine integer, with zeros above its width.
    pub(super) fn bits(&self, ty: IntTy) -> u128 {
        let all = match self {
            Int::Small(small) => *small as u128,
            Int::Big(big) => IntTy::new(false, 128).wrap(big).to_u128().unwrap_or_default(),
        };
        all & (u128::MAX >> (128 - ty.bits))
    }

    pub(super) fn order(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.big().cmp(&other.big()),
        }
    }

    pub(super) fn is_negative(&self) -> bool {
        self.order(&Int::ZERO).is_lt()
    }

    pub(super) fn fits(&self, ty: IntTy) -> bool {
        match self {
            Int::Small(small) if ty.signed => matches!(*small >> (ty.bits - 1), 0 | -1),
            Int::Small(small) => *small >= 0 && *small >> (ty.bits - 1) <= 1,
            Int::Big(big) => ty.contains(big),
        }
    }

    pub(super) fn wrap(&self, ty: IntTy) -> Int {
        let (bits, above) = (self.bits(ty), 128 - ty.bits);
        if ty.signed { Int::Small(((bits << above) as i128) >> above) } else { Int::unsigned(bits) }
    }

    /// A mathematical result as a value of the type `ty`.
    pub(super) fn convert(self, overflow: Overflow, ty: &Ty) -> Run<Int> {
        match (ty, overflow) {
            (Ty::Exact, _) => Ok(self),
            (Ty::Int(int), _) if self.fits(*int) => Ok(self),
            (Ty::Int(int), Overflow::Wrap) => Ok(self.wrap(*int)),
            (Ty::Int(int), Overflow::Saturate) => {
                Ok(Int::of(&if self.is_negative() { int.min_value() } else { int.max_value() }))
            }
            (Ty::Char, _) if matches!(self, Int::Small(0..=0x10FFFF)) => Ok(self),
            _ => Err(Halt::Stuck),
        }
    }

    /// The result of an operation in the type `ty`, before any overflow is dealt with.
    pub(super) fn apply(
        &self,
        op: BinaryOp,
        overflow: Overflow,
        right: &Int,
        ty: &Ty,
        budget: &mut Budget,
    ) -> Run<Int> {
        use BinaryOp::*;
        match (op, ty) {
            (Div | Rem | DivEuclid | RemEuclid, _) if matches!(right, Int::Small(0)) => Err(Halt::Stuck),
            (Rem | RemEuclid, Ty::Int(_)) if matches!(right, Int::Small(-1)) => {
                self.exact(Div, right, budget)?.convert(Overflow::Never, ty).map(|_| Int::ZERO)
            }
            (Shl | Shr, Ty::Int(int)) if right.size()? >= int.bits as usize => Err(Halt::Stuck),
            (Shl, Ty::Int(int)) => Ok(Int::unsigned(self.bits(*int) << right.size()?).wrap(*int)),
            (Pow, Ty::Int(int)) => self.machine_power(right.size()? as u32, overflow, *int, budget),
            (Shl | Shr | Pow, Ty::Exact) if right.size()? > MAX_EXACT_SHIFT as usize => Err(Halt::Stuck),
            (RotateLeft | RotateRight, Ty::Int(int)) => {
                let by = (right.size()? % int.bits as usize) as u32;
                let (bits, up) = (self.bits(*int), if op == RotateLeft { by } else { (int.bits - by) % int.bits });
                Ok(Int::unsigned(bits << up | bits.unbounded_shr(int.bits - up)).wrap(*int))
            }
            _ => self.exact(op, right, budget),
        }
    }

    /// An exponent can be so large that the exact power has no room.
    fn machine_power(&self, exponent: u32, overflow: Overflow, ty: IntTy, budget: &mut Budget) -> Run<Int> {
        if overflow == Overflow::Wrap {
            return Ok(Int::unsigned(self.bits(ty).wrapping_pow(exponent)).wrap(ty));
        }
        // From here on a power has left every machine type or never will, and its sign follows the exponent's parity.
        let enough = exponent.min(128 + exponent % 2);
        self.exact(BinaryOp::Pow, &Int::Small(enough.into()), budget)
    }

    /// An operation with its mathematical meaning. A divisor is not 0.
    pub(super) fn exact(&self, op: BinaryOp, right: &Int, budget: &mut Budget) -> Run<Int> {
        if let (Int::Small(a), Int::Small(b)) = (self, right)
            && let Some(result) = small(op, *a, *b)
        {
            return Ok(Int::Small(result));
        }
        let (a, b) = (self.big(), right.big());
        let bits = match op {
            BinaryOp::Pow => a.bits().saturating_mul(right.size()? as u64),
            BinaryOp::Shl => a.bits().saturating_add(right.size()? as u64),
            _ => a.bits() + b.bits(),
        };
        if bits > MAX_BITS {
            return Err(Halt::Spent);
        }
        budget.spend((bits / 256).pow(2) + bits / 64)?;
        budget.allocate((bits / 512) as usize)?;
        large(op, a, b).map(|result| Int::of(&result)).ok_or(Halt::Stuck)
    }
}

/// `None` where the result needs more room, or the operation is rare.
fn small(op: BinaryOp, a: i128, b: i128) -> Option<i128> {
    match op {
        BinaryOp::Add => a.checked_add(b),
        BinaryOp::Sub => a.checked_sub(b),
        BinaryOp::Mul => a.checked_mul(b),
        BinaryOp::Div => a.checked_div(b),
        BinaryOp::Rem => a.checked_rem(b),
        BinaryOp::BitAnd => Some(a & b),
        BinaryOp::BitOr => Some(a | b),
        BinaryOp::BitXor => Some(a ^ b),
        BinaryOp::Shr if matches!(b, 0..128) => Some(a >> b),
        _ => None,
    }
}

fn large(op: BinaryOp, a: BigInt, b: BigInt) -> Option<BigInt> {
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul => a * b,
        BinaryOp::Div => a / b,
        BinaryOp::Rem => a % b,
        BinaryOp::DivEuclid => a.div_euclid(&b),
        BinaryOp::RemEuclid => a.rem_euclid(&b.abs()),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::Shl => a << b.to_u32()?,
        BinaryOp::Shr => a >> b.to_u32()?,
        BinaryOp::Pow => a.pow(b.to_u32()?),
        BinaryOp::Min => a.min(b),
        BinaryOp::Max => a.max(b),
        BinaryOp::RotateLeft | BinaryOp::RotateRight => return None,
    })
}
