//! The methods of all integer types. Those without a body are in the front end's table.

mod derived;

use crate::intrinsics::*;

impl<T: Integer> T {
    pub const MIN: T;
    pub const MAX: T;
    pub const BITS: u32;

    pub const fn pow(self, count: u32) -> T;
    pub const fn div_euclid(self, other: T) -> T;
    pub const fn rem_euclid(self, other: T) -> T;
    pub const fn abs_diff(self, other: T) -> T::Unsigned;
    pub const fn midpoint(self, other: T) -> T;
    pub const fn ilog2(self) -> u32;
    pub const fn rotate_left(self, count: u32) -> T;
    pub const fn rotate_right(self, count: u32) -> T;
    pub const fn count_ones(self) -> u32;
    pub const fn count_zeros(self) -> u32;
    pub const fn leading_zeros(self) -> u32;
    pub const fn leading_ones(self) -> u32;
    pub const fn trailing_zeros(self) -> u32;
    pub const fn trailing_ones(self) -> u32;
    pub const fn swap_bytes(self) -> T;
    pub const fn reverse_bits(self) -> T;
    pub const fn to_le_bytes(self) -> T::Bytes;
    pub const fn to_be_bytes(self) -> T::Bytes;
    pub const fn from_le_bytes(bytes: T::Bytes) -> T;
    pub const fn from_be_bytes(bytes: T::Bytes) -> T;
    pub const fn wrapping_add(self, other: T) -> T;
    pub const fn wrapping_sub(self, other: T) -> T;
    pub const fn wrapping_mul(self, other: T) -> T;
    pub const fn wrapping_div(self, other: T) -> T;
    pub const fn wrapping_rem(self, other: T) -> T;
    pub const fn wrapping_div_euclid(self, other: T) -> T;
    pub const fn wrapping_rem_euclid(self, other: T) -> T;
    pub const fn wrapping_shl(self, count: u32) -> T;
    pub const fn wrapping_shr(self, count: u32) -> T;
    pub const fn wrapping_pow(self, count: u32) -> T;
    pub const fn wrapping_neg(self) -> T;
    pub const fn saturating_add(self, other: T) -> T;
    pub const fn saturating_sub(self, other: T) -> T;
    pub const fn saturating_mul(self, other: T) -> T;
    pub const fn saturating_div(self, other: T) -> T;
    pub const fn saturating_pow(self, count: u32) -> T;
    pub const fn checked_add(self, other: T) -> Option<T>;
    pub const fn checked_sub(self, other: T) -> Option<T>;
    pub const fn checked_mul(self, other: T) -> Option<T>;
    pub const fn checked_div(self, other: T) -> Option<T>;
    pub const fn checked_rem(self, other: T) -> Option<T>;
    pub const fn checked_div_euclid(self, other: T) -> Option<T>;
    pub const fn checked_rem_euclid(self, other: T) -> Option<T>;
    pub const fn checked_shl(self, count: u32) -> Option<T>;
    pub const fn checked_shr(self, count: u32) -> Option<T>;
    pub const fn checked_pow(self, count: u32) -> Option<T>;
    pub const fn checked_neg(self) -> Option<T>;
    pub const fn checked_ilog2(self) -> Option<u32>;
    pub const fn overflowing_add(self, other: T) -> (T, bool);
    pub const fn overflowing_sub(self, other: T) -> (T, bool);
    pub const fn overflowing_mul(self, other: T) -> (T, bool);
    pub const fn overflowing_div(self, other: T) -> (T, bool);
    pub const fn overflowing_rem(self, other: T) -> (T, bool);
    pub const fn overflowing_div_euclid(self, other: T) -> (T, bool);
    pub const fn overflowing_rem_euclid(self, other: T) -> (T, bool);
    pub const fn overflowing_shl(self, count: u32) -> (T, bool);
    pub const fn overflowing_shr(self, count: u32) -> (T, bool);
    pub const fn overflowing_pow(self, count: u32) -> (T, bool);
    pub const fn overflowing_neg(self) -> (T, bool);
}

impl<T: Integer + Signed> T {
    pub const fn abs(self) -> T;
    pub const fn unsigned_abs(self) -> T::Unsigned;
    pub const fn signum(self) -> T;
    pub const fn is_negative(self) -> bool;
    pub const fn is_positive(self) -> bool;
    pub const fn cast_unsigned(self) -> T::Unsigned;
    pub const fn wrapping_abs(self) -> T;
    pub const fn wrapping_add_unsigned(self, other: T::Unsigned) -> T;
    pub const fn wrapping_sub_unsigned(self, other: T::Unsigned) -> T;
    pub const fn saturating_neg(self) -> T;
    pub const fn saturating_abs(self) -> T;
    pub const fn saturating_add_unsigned(self, other: T::Unsigned) -> T;
    pub const fn saturating_sub_unsigned(self, other: T::Unsigned) -> T;
    pub const fn checked_abs(self) -> Option<T>;
    pub const fn checked_add_unsigned(self, other: T::Unsigned) -> Option<T>;
    pub const fn checked_sub_unsigned(self, other: T::Unsigned) -> Option<T>;
    pub const fn overflowing_add_unsigned(self, other: T::Unsigned) -> (T, bool);
    pub const fn overflowing_sub_unsigned(self, other: T::Unsigned) -> (T, bool);
    pub const fn overflowing_abs(self) -> (T, bool);
}

impl<T: Integer + Unsigned> T {
    pub const fn cast_signed(self) -> T::Signed;
    pub const fn div_ceil(self, other: T) -> T;
    pub const fn next_multiple_of(self, other: T) -> T;
    pub const fn is_multiple_of(self, other: T) -> bool;
    pub const fn is_power_of_two(self) -> bool;
    pub const fn next_power_of_two(self) -> T;
    pub const fn wrapping_add_signed(self, other: T::Signed) -> T;
    pub const fn saturating_add_signed(self, other: T::Signed) -> T;
    pub const fn checked_add_signed(self, other: T::Signed) -> Option<T>;
    pub const fn checked_next_power_of_two(self) -> Option<T>;
    pub const fn checked_next_multiple_of(self, other: T) -> Option<T>;
    pub const fn overflowing_add_signed(self, other: T::Signed) -> (T, bool);
}

impl u8 {
    pub const fn is_ascii(&self) -> bool;
    pub const fn is_ascii_digit(&self) -> bool;
    pub const fn is_ascii_hexdigit(&self) -> bool;
    pub const fn is_ascii_alphabetic(&self) -> bool;
    pub const fn is_ascii_alphanumeric(&self) -> bool;
    pub const fn is_ascii_uppercase(&self) -> bool;
    pub const fn is_ascii_lowercase(&self) -> bool;
    pub const fn is_ascii_punctuation(&self) -> bool;
    pub const fn is_ascii_graphic(&self) -> bool;
    pub const fn is_ascii_whitespace(&self) -> bool;
    pub const fn is_ascii_control(&self) -> bool;
    pub const fn to_ascii_uppercase(&self) -> u8;
    pub const fn to_ascii_lowercase(&self) -> u8;
    pub const fn eq_ignore_ascii_case(&self, other: &u8) -> bool;
}
