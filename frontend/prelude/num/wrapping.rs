//! Integers whose operators wrap, or saturate.

use crate::convert::identity;
use crate::intrinsics::*;
use crate::iter::{Product, Sum};
use crate::ops::*;

macro_rules! operators {
    ($own:ident: $($name:ident $method:ident $assign:ident $update:ident $inner:path;)*) => {$(
        impl<T: Integer> $name for $own<T> {
            type Output = Self;
            fn $method(self, other: Self) -> Self { $own($inner(self.0, other.0)) }
        }

        impl<T: Integer> $name<&$own<T>> for $own<T> {
            type Output = Self;
            fn $method(self, other: &Self) -> Self { $own($inner(self.0, other.0)) }
        }

        impl<T: Integer> $name<$own<T>> for &$own<T> {
            type Output = $own<T>;
            fn $method(self, other: $own<T>) -> $own<T> { $own($inner(self.0, other.0)) }
        }

        impl<T: Integer> $name<&$own<T>> for &$own<T> {
            type Output = $own<T>;
            fn $method(self, other: &$own<T>) -> $own<T> { $own($inner(self.0, other.0)) }
        }

        impl<T: Integer> $assign for $own<T> {
            fn $update(&mut self, other: Self) { self.0 = $inner(self.0, other.0) }
        }

        impl<T: Integer> $assign<&$own<T>> for $own<T> {
            fn $update(&mut self, other: &Self) { self.0 = $inner(self.0, other.0) }
        }

        impl<T: Integer> $assign<T> for $own<T> {
            fn $update(&mut self, other: T) { self.0 = $inner(self.0, other) }
        }
    )*};
}

macro_rules! number {
    ($own:ident $add:ident $sub:ident $mul:ident $div:ident $rem:path) => {
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub struct $own<T>(pub T);

        operators! { $own:
            Add add AddAssign add_assign T::$add;
            Sub sub SubAssign sub_assign T::$sub;
            Mul mul MulAssign mul_assign T::$mul;
            Div div DivAssign div_assign T::$div;
            Rem rem RemAssign rem_assign $rem;
            BitAnd bitand BitAndAssign bitand_assign BitAnd::bitand;
            BitOr bitor BitOrAssign bitor_assign BitOr::bitor;
            BitXor bitxor BitXorAssign bitxor_assign BitXor::bitxor;
        }

        impl<T: Integer> Not for $own<T> {
            type Output = Self;
            fn not(self) -> Self { $own(!self.0) }
        }

        impl<T: Integer> Neg for $own<T> {
            type Output = Self;
            fn neg(self) -> Self { $own(T::$sub(0 as T, self.0)) }
        }

        impl<T: Integer> $own<T> {
            pub const fn reverse_bits(self) -> Self {
                $own(self.0.reverse_bits())
            }
        }
    };
}

number!(Wrapping wrapping_add wrapping_sub wrapping_mul wrapping_div T::wrapping_rem);
number!(Saturating saturating_add saturating_sub saturating_mul saturating_div Rem::rem);

macro_rules! saturating_methods {
    ($([$($bound:tt)*] $($name:ident($($param:ident)?) -> $result:ty = $wrap:ident $inner:ident;)*)*) => {$(
        impl<T: $($bound)*> Saturating<T> {$(
            pub const fn $name(self $(, $param: u32)?) -> $result { $wrap(self.0.$inner($($param)?)) }
        )*}
    )*};
}

saturating_methods! {
    [Integer]
    count_ones() -> u32 = identity count_ones;
    count_zeros() -> u32 = identity count_zeros;
    leading_zeros() -> u32 = identity leading_zeros;
    trailing_zeros() -> u32 = identity trailing_zeros;
    rotate_left(n) -> Self = Saturating rotate_left;
    rotate_right(n) -> Self = Saturating rotate_right;
    swap_bytes() -> Self = Saturating swap_bytes;
    to_be() -> Self = Saturating to_be;
    to_le() -> Self = Saturating to_le;
    pow(exp) -> Self = Saturating saturating_pow;
    [Integer + Signed]
    abs() -> Self = Saturating saturating_abs;
    signum() -> Self = Saturating signum;
    is_positive() -> bool = identity is_positive;
    is_negative() -> bool = identity is_negative;
    [Integer + Unsigned]
    is_power_of_two() -> bool = identity is_power_of_two;
}

impl<T: Integer> Saturating<T> {
    pub const MIN: Self = Saturating(T::MIN);
    pub const MAX: Self = Saturating(T::MAX);
    pub const BITS: u32 = T::BITS;

    pub const fn from_be(x: Self) -> Self {
        x.to_be()
    }

    pub const fn from_le(x: Self) -> Self {
        x.to_le()
    }
}

macro_rules! shift {
    ($name:ident $method:ident $assign:ident $update:ident $inner:ident) => {
        impl<T: Integer> $name<usize> for Wrapping<T> {
            type Output = Self;
            fn $method(self, count: usize) -> Self { Wrapping(self.0.$inner(count as u32)) }
        }

        impl<T: Integer> $assign<usize> for Wrapping<T> {
            fn $update(&mut self, count: usize) { self.0 = self.0.$inner(count as u32) }
        }
    };
}

shift!(Shl shl ShlAssign shl_assign wrapping_shl);
shift!(Shr shr ShrAssign shr_assign wrapping_shr);

macro_rules! total {
    ($name:ident $method:ident $start:literal $inner:ident) => {
        impl<T: Integer> $name for Wrapping<T> {
            fn $method<I: Iterator<Item = Self>>(items: I) -> Self {
                Wrapping(items.fold($start as T, |total, item| total.$inner(item.0)))
            }
        }

        impl<'a, T: Integer> $name<&'a Wrapping<T>> for Wrapping<T> {
            fn $method<I: Iterator<Item = &'a Self>>(items: I) -> Self {
                Wrapping(items.fold($start as T, |total, item| total.$inner(item.0)))
            }
        }
    };
}

total!(Sum sum 0 wrapping_add);
total!(Product product 1 wrapping_mul);
