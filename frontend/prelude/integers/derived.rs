//! The methods of integers that are written in terms of the others.

use crate::intrinsics::*;

/// Methods that trap where another gives `None`, whatever the profile.
macro_rules! strict {
    ($($name:ident $checked:ident ($($other:ident: $ty:ty)?);)*) => {$(
        pub const fn $name(self $(, $other: $ty)?) -> T {
            self.$checked($($other)?).expect("the result does not fit")
        }
    )*};
}

impl<T: Integer> T {
    strict! {
        strict_add checked_add (other: T);
        strict_sub checked_sub (other: T);
        strict_mul checked_mul (other: T);
        strict_div checked_div (other: T);
        strict_rem checked_rem (other: T);
        strict_div_euclid checked_div_euclid (other: T);
        strict_rem_euclid checked_rem_euclid (other: T);
        strict_shl checked_shl (count: u32);
        strict_shr checked_shr (count: u32);
        strict_pow checked_pow (count: u32);
        strict_neg checked_neg ();
    }

    #[promotable]
    pub const fn min_value() -> T {
        T::MIN
    }

    #[promotable]
    pub const fn max_value() -> T {
        T::MAX
    }

    pub const fn to_be(self) -> T {
        if is_big_endian() { self } else { self.swap_bytes() }
    }

    pub const fn to_le(self) -> T {
        if is_big_endian() { self.swap_bytes() } else { self }
    }

    pub const fn from_be(value: T) -> T {
        value.to_be()
    }

    pub const fn from_le(value: T) -> T {
        value.to_le()
    }

    pub const fn to_ne_bytes(self) -> T::Bytes {
        if is_big_endian() { self.to_be_bytes() } else { self.to_le_bytes() }
    }

    pub const fn from_ne_bytes(bytes: T::Bytes) -> T {
        if is_big_endian() { T::from_be_bytes(bytes) } else { T::from_le_bytes(bytes) }
    }

    pub const fn unbounded_shl(self, count: u32) -> T {
        if count < T::BITS { unsafe { self << count } } else { 0 as T }
    }

    pub const fn unbounded_shr(self, count: u32) -> T {
        if count < T::BITS { unsafe { self >> count } } else if self < 0 as T { !(0 as T) } else { 0 as T }
    }

    pub const fn ilog(self, base: T) -> u32 {
        assert!(base >= 2 as T, "the base of a logarithm is below 2");
        assert!(self > 0 as T, "the logarithm of a number below 1");
        logarithm(self, base)
    }

    pub const fn ilog10(self) -> u32 {
        assert!(self > 0 as T, "the logarithm of a number below 1");
        let digits = logarithm(self, 10 as T);
        claim!(digits <= T::BITS * 3 / 10);
        digits
    }

    pub const fn checked_ilog(self, base: T) -> Option<u32> {
        if self > 0 as T && base >= 2 as T { Some(logarithm(self, base)) } else { None }
    }

    pub const fn checked_ilog10(self) -> Option<u32> {
        if self > 0 as T { Some(unsafe { self.ilog10() }) } else { None }
    }

    pub const fn isqrt(self) -> T {
        assert!(self >= 0 as T, "the square root of a negative number");
        square_root(self)
    }
}

#[outlined]
#[requires(value >= 1 as T && base >= 2 as T)]
#[ensures(result < T::BITS && (result == 0) == (value < base))]
const fn logarithm<T: Integer>(value: T, base: T) -> u32 {
    let (mut rest, mut count) = (value, 0);
    while rest >= base {
        unsafe { (rest, count) = (rest / base, count + 1) };
    }
    count
}

/// It finds the root's bits from the highest down.
#[outlined]
#[requires(value >= 0 as T)]
#[ensures(result >= 0 as T && result <= value && (result as int) < 1 << (T::BITS / 2))]
#[ensures(result as int * result as int <= value as int && (value as int) < (result as int + 1) * (result as int + 1))]
const fn square_root<T: Integer>(value: T) -> T {
    let (mut rest, mut root) = (value, 0 as T);
    for place in (0..=(value | 1 as T).ilog2() / 2).rev() {
        unsafe {
            let bit = (1 as T) << (2 * place);
            let needed = root + bit;
            root = root >> 1u32;
            if rest >= needed {
                (rest, root) = (rest - needed, root + bit);
            }
        }
    }
    root
}

impl<T: Integer + Signed> T {
    strict! {
        strict_abs checked_abs ();
        strict_add_unsigned checked_add_unsigned (other: T::Unsigned);
        strict_sub_unsigned checked_sub_unsigned (other: T::Unsigned);
    }

    pub const fn checked_isqrt(self) -> Option<T> {
        if self >= 0 as T { Some(square_root(self)) } else { None }
    }
}

impl<T: Integer + Unsigned> T {
    strict! {
        strict_add_signed checked_add_signed (other: T::Signed);
        strict_sub_signed checked_sub_signed (other: T::Signed);
    }

    pub const fn checked_sub_signed(self, other: T::Signed) -> Option<T> {
        if other < 0 as T::Signed { self.checked_add((other as T).wrapping_neg()) } else { self.checked_sub(other as T) }
    }

    pub const fn saturating_sub_signed(self, other: T::Signed) -> T {
        self.checked_sub_signed(other).unwrap_or(if other < 0 as T::Signed { T::MAX } else { T::MIN })
    }

    pub const fn wrapping_sub_signed(self, other: T::Signed) -> T {
        self.wrapping_sub(other as T)
    }

    pub const fn overflowing_sub_signed(self, other: T::Signed) -> (T, bool) {
        (self.wrapping_sub_signed(other), self.checked_sub_signed(other).is_none())
    }

    pub const fn checked_signed_diff(self, other: T) -> Option<T::Signed> {
        let difference = self.wrapping_sub(other) as T::Signed;
        if (self < other) == (difference < 0 as T::Signed) { Some(difference) } else { None }
    }

    pub const fn carrying_add(self, other: T, carry: bool) -> (T, bool) {
        let (sum, first) = self.overflowing_add(other);
        let (sum, second) = sum.overflowing_add(carry as T);
        (sum, first | second)
    }

    pub const fn borrowing_sub(self, other: T, borrow: bool) -> (T, bool) {
        let (difference, first) = self.overflowing_sub(other);
        let (difference, second) = difference.overflowing_sub(borrow as T);
        (difference, first | second)
    }

    pub const fn carrying_mul(self, other: T, carry: T) -> (T, T) {
        self.carrying_mul_add(other, carry, 0 as T)
    }

    pub const fn carrying_mul_add(self, other: T, carry: T, more: T) -> (T, T) {
        if size_of::<T>() <= 4 {
            let whole = unsafe { self as u64 * other as u64 + carry as u64 + more as u64 };
            (whole as T, unsafe { whole >> T::BITS } as T)
        } else if size_of::<T>() == 8 {
            let whole = unsafe { self as u128 * other as u128 + carry as u128 + more as u128 };
            (whole as T, (whole >> 64) as T)
        } else {
            let (low, high) = widest_product(self as u128, other as u128, carry as u128, more as u128);
            (low as T, high as T)
        }
    }
}

/// `left * right + carry + more`, by halves of 64 bits.
#[outlined]
const fn widest_product(left: u128, right: u128, carry: u128, more: u128) -> (u128, u128) {
    let half = u64::MAX as u128;
    unsafe {
        let lowest = (left & half) * (right & half) + (carry & half) + (more & half);
        let first = (left >> 64) * (right & half) + (lowest >> 64) + (carry >> 64);
        let second = (left & half) * (right >> 64) + (first & half) + (more >> 64);
        (second << 64 | lowest & half, (left >> 64) * (right >> 64) + (first >> 64) + (second >> 64))
    }
}

impl u8 {
    pub const fn make_ascii_uppercase(&mut self) {
        *self = self.to_ascii_uppercase();
    }

    pub const fn make_ascii_lowercase(&mut self) {
        *self = self.to_ascii_lowercase();
    }
}
