mod nonzero;
mod parse;
mod wrapping;

pub use nonzero::{NonZero, NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128, NonZeroIsize};
pub use nonzero::{NonZeroU8, NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize};
pub use parse::{IntErrorKind, ParseFloatError, ParseIntError};
pub use wrapping::{Saturating, Wrapping};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FpCategory {
    Nan,
    Infinite,
    Zero,
    Subnormal,
    Normal,
}

/// Its fields are private, and differ between versions of Rust. The front end looks at its own, which is its user's.
#[cfg(not(int_error_has_causes))]
#[crosses]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TryFromIntError;

#[cfg(int_error_has_causes)]
#[crosses]
#[derive(Clone, Copy)]
#[cfg_attr(int_error_is_known, derive(PartialEq, Eq))]
pub enum TryFromIntError {
    TooLarge,
    TooSmall,
    Zero,
}

impl TryFromIntError {
    #[cfg(not(int_error_has_causes))]
    const ZERO: TryFromIntError = TryFromIntError;
    #[cfg(int_error_has_causes)]
    const ZERO: TryFromIntError = TryFromIntError::Zero;

    #[cfg(not(int_error_has_causes))]
    const fn of(_is_negative: bool) -> TryFromIntError {
        TryFromIntError
    }

    #[cfg(int_error_has_causes)]
    const fn of(is_negative: bool) -> TryFromIntError {
        if is_negative { TryFromIntError::TooSmall } else { TryFromIntError::TooLarge }
    }
}
