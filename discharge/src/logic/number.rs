//! Exact integers that stay off the heap while they fit in 128 bits.
//!
//! This code runs unoptimised inside rustc, where only `inline(always)` is inlined.

use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Sub};
use stipula_ir::BigInt;

#[derive(Debug, Eq)]
pub enum Num {
    Small(i128),
    /// Never a value that `Small` can hold.
    Big(Box<BigInt>),
}

use Num::{Big, Small};

impl Num {
    pub const ZERO: Num = Small(0);
    pub const ONE: Num = Small(1);
    pub const MINUS_ONE: Num = Small(-1);

    pub fn pow2(exponent: u32) -> Num {
        if exponent < 127 { Small(1 << exponent) } else { Num::from(BigInt::from(1) << exponent) }
    }

    pub fn to_big(&self) -> BigInt {
        self.as_big().into_owned()
    }

    fn as_big(&self) -> Cow<'_, BigInt> {
        match self {
            Small(value) => Cow::Owned(BigInt::from(*value)),
            Big(value) => Cow::Borrowed(value),
        }
    }

    /// Its lowest bits, in two's complement.
    pub fn low_bits(&self) -> u64 {
        match self {
            Small(value) => *value as u64,
            Big(value) => (&**value & BigInt::from(u64::MAX)).to_u64().unwrap_or(0),
        }
    }

    pub fn to_u32(&self) -> Option<u32> {
        match self {
            Small(value) => u32::try_from(*value).ok(),
            Big(_) => None,
        }
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline(always)]
    pub fn is_one(&self) -> bool {
        matches!(self, Small(1))
    }

    /// Whether it is 1 or -1.
    #[inline(always)]
    pub fn is_unit(&self) -> bool {
        matches!(self, Small(1 | -1))
    }

    #[inline(always)]
    pub fn is_negative(&self) -> bool {
        match self {
            Small(value) => *value < 0,
            Big(value) => value.is_negative(),
        }
    }

    #[inline(always)]
    pub fn is_positive(&self) -> bool {
        match self {
            Small(value) => *value > 0,
            Big(value) => value.is_positive(),
        }
    }

    pub fn abs(&self) -> Num {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// The sum with a small constant.
    pub fn plus(&self, step: i128) -> Num {
        self + &Small(step)
    }

    /// Adds `a * b` in place.
    #[inline(always)]
    pub fn add_product(&mut self, a: &Num, b: &Num) {
        if let (Small(total), &Small(a), &Small(b)) = (&mut *self, a, b)
            && let (product, false) = if a == 1 { (b, false) } else { a.overflowing_mul(b) }
            && let (sum, false) = total.overflowing_add(product)
        {
            *total = sum;
        } else {
            *self = &*self + &(a * b);
        }
    }

    /// The complement of every bit.
    pub fn complement(&self) -> Num {
        &Num::MINUS_ONE - self
    }

    /// The Euclidean quotient, which rounds down for a positive divisor; 0 for a divisor of 0.
    pub fn quotient(&self, divisor: &Num) -> Num {
        match (self, divisor) {
            (_, Small(0)) => Num::ZERO,
            (_, Small(1)) => self.clone(),
            (_, Small(-1)) => -self,
            (Small(a), Small(b)) => Small(a.div_euclid(*b)),
            _ if divisor.is_negative() => -&self.quotient(&-divisor),
            _ => Num::from(self.as_big().div_floor(&divisor.as_big())),
        }
    }

    /// The quotient by a positive divisor, rounded up.
    pub fn quotient_up(&self, divisor: &Num) -> Num {
        -&(-self).quotient(divisor)
    }

    pub fn remainder(&self, divisor: &Num) -> Num {
        self - &(&self.quotient(divisor) * divisor)
    }

    pub fn gcd(&self, other: &Num) -> Num {
        let (mut a, mut b) = (self.abs(), other.abs());
        while !b.is_zero() {
            let rest = a.remainder(&b);
            a = std::mem::replace(&mut b, rest);
        }
        a
    }

    /// The least `n` for which the number is within `-2^n..2^n`.
    pub fn bits(&self) -> u32 {
        match self {
            _ if self.is_negative() => self.complement().bits(),
            Small(value) => 128 - value.leading_zeros(),
            Big(value) => u32::try_from(value.bits()).unwrap_or(u32::MAX),
        }
    }

    /// `None` for 0.
    pub fn trailing_zeros(&self) -> Option<u32> {
        (!self.is_zero()).then(|| (self ^ &self.plus(-1)).bits() - 1)
    }

    /// Of a number that is not negative.
    pub fn count_ones(&self) -> u32 {
        self.to_big().iter_u64_digits().map(u64::count_ones).sum()
    }

    /// The exponent, if it is a power of two.
    pub fn log2(&self) -> Option<u32> {
        (self.is_positive() && (self & &self.plus(-1)).is_zero()).then(|| self.bits() - 1)
    }
}

impl Clone for Num {
    #[inline(always)]
    fn clone(&self) -> Num {
        match self {
            Small(value) => Small(*value),
            Big(value) => Big(value.clone()),
        }
    }
}

impl From<BigInt> for Num {
    fn from(value: BigInt) -> Num {
        match value.to_i128() {
            Some(small) => Small(small),
            None => Big(Box::new(value)),
        }
    }
}

impl From<&BigInt> for Num {
    fn from(value: &BigInt) -> Num {
        value.to_i128().map_or_else(|| Big(Box::new(value.clone())), Small)
    }
}

impl From<u32> for Num {
    fn from(value: u32) -> Num {
        Small(value.into())
    }
}

impl From<bool> for Num {
    fn from(value: bool) -> Num {
        Small(value.into())
    }
}

macro_rules! operators {
    ($($name:ident $method:ident |$a:ident, $b:ident| $small:expr;)*) => {$(
        impl $name for &Num {
            type Output = Num;

            #[inline(always)]
            fn $method(self, other: &Num) -> Num {
                if let (&Small($a), &Small($b)) = (self, other)
                    && let (value, false) = $small
                {
                    return Small(value);
                }
                wide(self, other, |a, b| a.$method(b))
            }
        }
    )*};
}

operators! {
    Add add |a, b| a.overflowing_add(b);
    Sub sub |a, b| a.overflowing_sub(b);
    Mul mul |a, b| a.overflowing_mul(b);
    BitAnd bitand |a, b| (a & b, false);
    BitOr bitor |a, b| (a | b, false);
    BitXor bitxor |a, b| (a ^ b, false);
}

fn wide(a: &Num, b: &Num, operator: fn(&BigInt, &BigInt) -> BigInt) -> Num {
    Num::from(operator(&a.as_big(), &b.as_big()))
}

impl Neg for &Num {
    type Output = Num;

    #[inline(always)]
    fn neg(self) -> Num {
        match self {
            Small(value) if *value != i128::MIN => Small(-*value),
            _ => Num::from(-self.to_big()),
        }
    }
}

impl PartialEq for Num {
    #[inline(always)]
    fn eq(&self, other: &Num) -> bool {
        match (self, other) {
            (Small(a), Small(b)) => *a == *b,
            (Big(a), Big(b)) => a == b,
            _ => false,
        }
    }
}

impl std::hash::Hash for Num {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match self {
            Small(value) => state.write_u64(*value as u64 ^ (*value >> 61) as u64),
            Big(value) => value.hash(state),
        }
    }
}

impl Ord for Num {
    fn cmp(&self, other: &Num) -> Ordering {
        match (self, other) {
            (Small(a), Small(b)) => a.cmp(b),
            (Big(a), Big(b)) => a.cmp(b),
            (Big(a), Small(_)) => a.sign().cmp(&num_bigint::Sign::NoSign),
            (Small(_), Big(_)) => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Num {
    fn partial_cmp(&self, other: &Num) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    #[inline(always)]
    fn lt(&self, other: &Num) -> bool {
        if let (Small(a), Small(b)) = (self, other) { *a < *b } else { self.cmp(other).is_lt() }
    }
}

impl std::fmt::Display for Num {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Small(value) => value.fmt(f),
            Big(value) => value.fmt(f),
        }
    }
}
