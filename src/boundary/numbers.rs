//! The `int` of a clause in checked Rust, in two sizes with the same functions. Each gives `None` where its result is
//! undefined or too large. None calls a trait, so that a `const fn` may use them.
#![allow(clippy::should_implement_trait, reason = "a trait's methods cannot be `const`")]

#[derive(Clone, Copy)]
pub struct Narrow(i128);

const LIMBS: usize = 16;
const BITS: u32 = LIMBS as u32 * 64;

/// Two's complement, least limb first.
#[derive(Clone, Copy)]
pub struct Wide([u64; LIMBS]);

/// `?`, which a `const fn` may not use.
macro_rules! given {
    ($value:expr) => {
        match $value {
            Some(value) => value,
            None => return None,
        }
    };
}

macro_rules! narrow {
    ($($name:ident($left:ident, $right:ident) = $value:expr;)*) => {$(
        #[inline(always)]
        pub const fn $name(Narrow($left): Narrow, Narrow($right): Narrow) -> Option<Narrow> {
            Some(Narrow($value))
        }
    )*};
}

/// The functions that need only the others.
macro_rules! derived {
    () => {
        #[inline(always)]
        pub const fn min(left: Self, right: Self) -> Self {
            if Self::cmp(left, right) < 0 { left } else { right }
        }

        #[inline(always)]
        pub const fn max(left: Self, right: Self) -> Self {
            if Self::cmp(left, right) < 0 { right } else { left }
        }

        #[inline(always)]
        pub const fn abs(value: Self) -> Option<Self> {
            if Self::cmp(value, Self::signed(0)) < 0 { Self::sub(Self::signed(0), value) } else { Some(value) }
        }

        #[inline(always)]
        pub const fn shl(value: Self, amount: Self) -> Option<Self> {
            if Self::cmp(value, Self::signed(0)) == 0 {
                Some(value)
            } else {
                Self::mul(value, given!(Self::pow(Self::signed(2), amount)))
            }
        }

        /// The amount is a `u32`, as in `shl` and `shr`.
        #[inline]
        pub const fn pow(mut base: Self, amount: Self) -> Option<Self> {
            let (mut product, mut left) = (Self::signed(1), Self::low(amount) as u32);
            while left > 0 {
                product = if left & 1 == 1 { given!(Self::mul(product, base)) } else { product };
                left >>= 1;
                base = if left > 0 { given!(Self::mul(base, base)) } else { base };
            }
            Some(product)
        }
    };
}

impl Narrow {
    derived!();

    narrow! {
        add(a, b) = given!(a.checked_add(b));
        sub(a, b) = given!(a.checked_sub(b));
        mul(a, b) = given!(a.checked_mul(b));
        div(a, b) = given!(a.checked_div(b));
        rem(a, b) = given!(a.checked_rem(b));
        div_euclid(a, b) = given!(a.checked_div_euclid(b));
        rem_euclid(a, b) = given!(a.checked_rem_euclid(b));
        bit_and(a, b) = a & b;
        bit_or(a, b) = a | b;
        bit_xor(a, b) = a ^ b;
        shr(a, b) = a >> if b < 127 { b as u32 } else { 127 };
    }

    #[inline(always)]
    pub const fn signed(value: i128) -> Narrow {
        Narrow(value)
    }

    #[inline(always)]
    pub const fn unsigned(value: u128) -> Option<Narrow> {
        if value >> 127 == 0 { Some(Narrow(value as i128)) } else { None }
    }

    #[inline(always)]
    pub const fn low(value: Narrow) -> u128 {
        value.0 as u128
    }

    #[inline(always)]
    pub const fn narrow(value: Narrow) -> Option<i128> {
        Some(value.0)
    }

    #[inline(always)]
    pub const fn cmp(left: Narrow, right: Narrow) -> i8 {
        (left.0 > right.0) as i8 - (left.0 < right.0) as i8
    }
}

/// A number with the limb at each index.
macro_rules! limbs {
    ($at:ident => $limb:expr) => {{
        let (mut limbs, mut $at) = ([0; LIMBS], 0);
        while $at < LIMBS {
            limbs[$at] = $limb;
            $at += 1;
        }
        Wide(limbs)
    }};
}

impl Wide {
    derived!();

    pub const fn signed(value: i128) -> Wide {
        limbs!(at => (value >> if at < 2 { at * 64 } else { 127 }) as u64)
    }

    pub const fn unsigned(value: u128) -> Option<Wide> {
        Some(limbs!(at => if at < 2 { (value >> (at * 64)) as u64 } else { 0 }))
    }

    pub const fn low(value: Wide) -> u128 {
        value.0[0] as u128 | (value.0[1] as u128) << 64
    }

    pub const fn narrow(value: Wide) -> Option<i128> {
        let low = Wide::low(value) as i128;
        if Wide::cmp(value, Wide::signed(low)) == 0 { Some(low) } else { None }
    }

    const fn is_negative(self) -> bool {
        self.0[LIMBS - 1] >> 63 == 1
    }

    /// The limbs go on with the sign.
    const fn limb(self, at: usize) -> u64 {
        if at < LIMBS { self.0[at] } else { (self.is_negative() as u64).wrapping_neg() }
    }

    pub const fn cmp(left: Wide, right: Wide) -> i8 {
        let mut at = LIMBS - 1;
        while at > 0 && left.0[at] == right.0[at] {
            at -= 1;
        }
        match left.is_negative() == right.is_negative() {
            true => (left.0[at] > right.0[at]) as i8 - (left.0[at] < right.0[at]) as i8,
            false => 1 - 2 * left.is_negative() as i8,
        }
    }

    const fn sum(left: Wide, right: Wide, mut carry: u128) -> Option<Wide> {
        let sum = limbs!(at => {
            let whole = left.0[at] as u128 + right.0[at] as u128 + carry;
            carry = whole >> 64;
            whole as u64
        });
        if left.is_negative() == right.is_negative() && sum.is_negative() != left.is_negative() {
            None
        } else {
            Some(sum)
        }
    }

    pub const fn add(left: Wide, right: Wide) -> Option<Wide> {
        Wide::sum(left, right, 0)
    }

    pub const fn sub(left: Wide, right: Wide) -> Option<Wide> {
        Wide::sum(left, limbs!(at => !right.0[at]), 1)
    }

    const fn with_sign(self, is_negative: bool) -> Option<Wide> {
        if is_negative { Wide::sub(Wide::signed(0), self) } else { Some(self) }
    }

    pub const fn mul(left: Wide, right: Wide) -> Option<Wide> {
        let (a, b, mut product, mut row) = (given!(Wide::abs(left)), given!(Wide::abs(right)), [0; 2 * LIMBS], 0);
        while row < LIMBS {
            let (mut at, mut carry) = (0, 0);
            while at <= LIMBS && a.0[row] != 0 {
                let whole = a.0[row] as u128 * b.limb(at) as u128 + product[row + at] as u128 + carry;
                (product[row + at], carry, at) = (whole as u64, whole >> 64, at + 1);
            }
            row += 1;
        }
        let (low, high) = (limbs!(at => product[at]), limbs!(at => product[LIMBS + at]));
        if low.is_negative() || Wide::cmp(high, Wide::signed(0)) != 0 {
            None
        } else {
            low.with_sign(left.is_negative() != right.is_negative())
        }
    }

    /// The truncated quotient and its remainder, bit by bit.
    const fn divided(left: Wide, right: Wide) -> Option<(Wide, Wide)> {
        let (a, b, mut quotient, mut rest, mut bit) =
            (given!(Wide::abs(left)), given!(Wide::abs(right)), Wide::signed(0), Wide::signed(0), BITS as usize);
        if Wide::cmp(b, rest) == 0 {
            return None;
        }
        while bit > 0 && a.0[(bit - 1) / 64] == 0 {
            bit -= 64;
        }
        while bit > 0 {
            bit -= 1;
            rest = given!(Wide::sum(rest, rest, (a.0[bit / 64] >> (bit % 64) & 1) as u128));
            if Wide::cmp(rest, b) >= 0 {
                rest = given!(Wide::sub(rest, b));
                quotient.0[bit / 64] |= 1 << (bit % 64);
            }
        }
        Some((
            given!(quotient.with_sign(left.is_negative() != right.is_negative())),
            given!(rest.with_sign(left.is_negative())),
        ))
    }

    pub const fn div(left: Wide, right: Wide) -> Option<Wide> {
        Some(given!(Wide::divided(left, right)).0)
    }

    pub const fn rem(left: Wide, right: Wide) -> Option<Wide> {
        Some(given!(Wide::divided(left, right)).1)
    }

    pub const fn rem_euclid(left: Wide, right: Wide) -> Option<Wide> {
        let rest = given!(Wide::rem(left, right));
        if rest.is_negative() { Wide::add(rest, given!(Wide::abs(right))) } else { Some(rest) }
    }

    pub const fn div_euclid(left: Wide, right: Wide) -> Option<Wide> {
        Wide::div(given!(Wide::sub(left, given!(Wide::rem_euclid(left, right)))), right)
    }

    pub const fn bit_and(left: Wide, right: Wide) -> Option<Wide> {
        Some(limbs!(at => left.0[at] & right.0[at]))
    }

    pub const fn bit_or(left: Wide, right: Wide) -> Option<Wide> {
        Some(limbs!(at => left.0[at] | right.0[at]))
    }

    pub const fn bit_xor(left: Wide, right: Wide) -> Option<Wide> {
        Some(limbs!(at => left.0[at] ^ right.0[at]))
    }

    pub const fn shr(value: Wide, amount: Wide) -> Option<Wide> {
        let amount = Wide::low(amount) as u32;
        let (whole, part) = ((if amount < BITS { amount } else { BITS }) as usize / 64, amount % 64);
        Some(
            limbs!(at => ((value.limb(at + whole) as u128 | (value.limb(at + whole + 1) as u128) << 64) >> part) as u64),
        )
    }
}
