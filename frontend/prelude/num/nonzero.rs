use super::{IntErrorKind, ParseIntError, TryFromIntError};
use crate::intrinsics::*;
use crate::ops::{BitOr, Div, DivAssign, Neg, Rem, RemAssign};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct NonZero<T> {
    value: T,
}

pub type NonZeroU8 = NonZero<u8>;
pub type NonZeroU16 = NonZero<u16>;
pub type NonZeroU32 = NonZero<u32>;
pub type NonZeroU64 = NonZero<u64>;
pub type NonZeroU128 = NonZero<u128>;
pub type NonZeroUsize = NonZero<usize>;
pub type NonZeroI8 = NonZero<i8>;
pub type NonZeroI16 = NonZero<i16>;
pub type NonZeroI32 = NonZero<i32>;
pub type NonZeroI64 = NonZero<i64>;
pub type NonZeroI128 = NonZero<i128>;
pub type NonZeroIsize = NonZero<isize>;

/// Methods of the integer whose result is not 0 either.
macro_rules! keeping {
    ($($name:ident ($($other:ident: $ty:ty => $operand:expr)?) -> $result:ty;)*) => {$(
        pub const fn $name(self $(, $other: $ty)?) -> NonZero<$result> {
            NonZero { value: self.get().$name($($operand)?) }
        }
    )*};
}

/// The same for those that give an `Option`.
macro_rules! checked {
    ($($name:ident ($($other:ident: $ty:ty => $operand:expr)?);)*) => {$(
        pub const fn $name(self $(, $other: $ty)?) -> Option<Self> {
            if let Some(value) = self.get().$name($($operand)?) { Some(NonZero { value }) } else { None }
        }
    )*};
}

/// Methods that are just the integer's.
macro_rules! asking {
    ($($name:ident -> $result:ty;)*) => {$(
        pub const fn $name(self) -> $result {
            self.get().$name()
        }
    )*};
}

impl<T: Integer> NonZero<T> {
    pub const BITS: u32 = T::BITS;
    pub const MIN: Self = NonZero { value: if T::MIN == 0 as T { 1 as T } else { T::MIN } };
    pub const MAX: Self = NonZero { value: T::MAX };

    pub const fn new(value: T) -> Option<Self> {
        if value != 0 as T { Some(NonZero { value }) } else { None }
    }

    pub const fn get(self) -> T {
        claim!(self.value != 0 as T);
        self.value
    }

    pub const fn count_ones(self) -> NonZero<u32> {
        NonZero { value: self.get().count_ones() }
    }

    asking! {
        leading_zeros -> u32;
        trailing_zeros -> u32;
    }

    keeping! {
        saturating_mul(other: Self => other.get()) -> T;
        saturating_pow(count: u32 => count) -> T;
    }

    checked! {
        checked_mul(other: Self => other.get());
        checked_pow(count: u32 => count);
    }
}

impl<T: Integer + Unsigned> NonZero<T> {
    asking! {
        ilog2 -> u32;
        ilog10 -> u32;
        is_power_of_two -> bool;
    }

    keeping! {
        saturating_add(other: T => other) -> T;
        midpoint(other: Self => other.get()) -> T;
        div_ceil(other: Self => other.get()) -> T;
        isqrt() -> T;
        cast_signed() -> T::Signed;
    }

    checked! {
        checked_add(other: T => other);
        checked_next_power_of_two();
    }
}

impl<T: Integer + Signed> NonZero<T> {
    asking! {
        is_positive -> bool;
        is_negative -> bool;
    }

    keeping! {
        abs() -> T;
        saturating_abs() -> T;
        wrapping_abs() -> T;
        saturating_neg() -> T;
        wrapping_neg() -> T;
        unsigned_abs() -> T::Unsigned;
        cast_unsigned() -> T::Unsigned;
    }

    checked! {
        checked_abs();
        checked_neg();
    }

    pub const fn overflowing_abs(self) -> (Self, bool) {
        (self.wrapping_abs(), self.value == T::MIN)
    }

    pub const fn overflowing_neg(self) -> (Self, bool) {
        (self.wrapping_neg(), self.value == T::MIN)
    }
}

impl<T: Integer> From<NonZero<T>> for T {
    fn from(number: NonZero<T>) -> T {
        number.get()
    }
}

impl<T: Integer> TryFrom<T> for NonZero<T> {
    type Error = TryFromIntError;
    fn try_from(value: T) -> Result<Self, TryFromIntError> {
        NonZero::new(value).ok_or(TryFromIntError::ZERO)
    }
}

impl<T: Integer> crate::str::FromStr for NonZero<T> {
    type Err = ParseIntError;
    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        NonZero::new(T::from_str_radix(text, 10)?).ok_or(ParseIntError { kind: IntErrorKind::Zero })
    }
}

impl<T: Integer + Negates> Neg for NonZero<T> {
    type Output = Self;
    fn neg(self) -> Self {
        NonZero { value: -self.get() }
    }
}

impl<T: Integer> BitOr for NonZero<T> {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        NonZero { value: self.get() | other.get() }
    }
}

impl<T: Integer> BitOr<T> for NonZero<T> {
    type Output = Self;
    fn bitor(self, other: T) -> Self {
        NonZero { value: self.get() | other }
    }
}

macro_rules! dividing {
    ($name:ident $method:ident $assign:ident $update:ident $sign:tt) => {
        impl<T: Integer + Unsigned> $name<NonZero<T>> for T {
            type Output = T;
            fn $method(self, other: NonZero<T>) -> T {
                let divisor = other.get();
                unsafe { self $sign divisor }
            }
        }

        impl<T: Integer + Unsigned> $assign<NonZero<T>> for T {
            fn $update(&mut self, other: NonZero<T>) { *self = $name::$method(*self, other) }
        }
    };
}

dividing!(Div div DivAssign div_assign /);
dividing!(Rem rem RemAssign rem_assign %);
