//! The methods of both float types. Those without a body are in the front end's table.

mod derived;

use crate::intrinsics::*;

impl<T: Float> T {
    pub const INFINITY: T;
    pub const NEG_INFINITY: T;
    pub const NAN: T;
    pub const MAX: T;
    pub const MIN: T;
    pub const MIN_POSITIVE: T;
    pub const EPSILON: T;

    pub const fn min(self, other: T) -> T;
    pub const fn max(self, other: T) -> T;
    pub const fn clamp(self, min: T, max: T) -> T;
    pub const fn abs(self) -> T;
    pub fn sqrt(self) -> T;
    pub const fn floor(self) -> T;
    pub const fn ceil(self) -> T;
    pub const fn trunc(self) -> T;
    pub const fn round(self) -> T;
    pub const fn fract(self) -> T;
    pub const fn recip(self) -> T;
    pub const fn signum(self) -> T;
    pub const fn is_nan(self) -> bool;
    pub const fn is_finite(self) -> bool;
    pub const fn is_infinite(self) -> bool;
    pub const fn is_sign_negative(self) -> bool;
    pub const fn is_sign_positive(self) -> bool;
    pub const fn to_bits(self) -> T::Unsigned;
    pub const fn from_bits(bits: T::Unsigned) -> T;
    pub const fn to_le_bytes(self) -> T::Bytes;
    pub const fn to_be_bytes(self) -> T::Bytes;
    pub const fn from_le_bytes(bytes: T::Bytes) -> T;
    pub const fn from_be_bytes(bytes: T::Bytes) -> T;
}
