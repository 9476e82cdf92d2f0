//! The methods of floats that are written in terms of the others, or of the C library's.

use crate::cmp::Ordering;
use crate::intrinsics::*;
use crate::num::FpCategory;

/// Each method with the C functions for `f32` and for `f64`.
macro_rules! of_libm {
    ($($name:ident $single:ident $double:ident ($($other:ident)*);)*) => {
        unsafe extern "C" {$(
            #[outlined]
            safe fn $single(value: f32 $(, $other: f32)*) -> f32;
            #[outlined]
            safe fn $double(value: f64 $(, $other: f64)*) -> f64;
        )*}

        impl<T: Float> T {$(
            pub fn $name(self $(, $other: T)*) -> T {
                if is_single::<T>() {
                    $single(self as f32 $(, $other as f32)*) as T
                } else {
                    $double(self as f64 $(, $other as f64)*) as T
                }
            }
        )*}
    };
}

of_libm! {
    sin sinf sin ();
    cos cosf cos ();
    tan tanf tan ();
    asin asinf asin ();
    acos acosf acos ();
    atan atanf atan ();
    atan2 atan2f atan2 (other);
    sinh sinhf sinh ();
    cosh coshf cosh ();
    tanh tanhf tanh ();
    asinh asinhf asinh ();
    acosh acoshf acosh ();
    atanh atanhf atanh ();
    exp expf exp ();
    exp2 exp2f exp2 ();
    exp_m1 expm1f expm1 ();
    ln logf log ();
    ln_1p log1pf log1p ();
    log2 log2f log2 ();
    log10 log10f log10 ();
    powf powf pow (power);
    cbrt cbrtf cbrt ();
    hypot hypotf hypot (other);
    abs_sub fdimf fdim (other);
    mul_add fmaf fma (factor addend);
    round_ties_even rintf rint ();
}

const fn is_single<T>() -> bool {
    size_of::<T>() == 4
}

impl<T: Float> T {
    pub const RADIX: u32 = 2;
    pub const MANTISSA_DIGITS: u32 = if is_single::<T>() { 24 } else { 53 };
    pub const DIGITS: u32 = if is_single::<T>() { 6 } else { 15 };
    pub const MIN_EXP: i32 = if is_single::<T>() { -125 } else { -1021 };
    pub const MAX_EXP: i32 = if is_single::<T>() { 128 } else { 1024 };
    pub const MIN_10_EXP: i32 = if is_single::<T>() { -37 } else { -307 };
    pub const MAX_10_EXP: i32 = if is_single::<T>() { 38 } else { 308 };

    pub fn log(self, base: T) -> T {
        self.ln() / base.ln()
    }

    pub fn sin_cos(self) -> (T, T) {
        (self.sin(), self.cos())
    }

    pub fn powi(self, count: i32) -> T {
        if count == 2 { self * self } else { whole_power(self, count) }
    }

    pub fn div_euclid(self, other: T) -> T {
        let quotient = (self / other).trunc();
        if self % other < 0.0 as T { quotient - other.signum() } else { quotient }
    }

    pub fn rem_euclid(self, other: T) -> T {
        let remainder = self % other;
        if remainder < 0.0 as T { remainder + other.abs() } else { remainder }
    }

    pub const fn to_degrees(self) -> T {
        self * 57.295779513082320876798 as T
    }

    pub const fn to_radians(self) -> T {
        self * (crate::f64::consts::PI as T / 180.0 as T)
    }

    pub const fn midpoint(self, other: T) -> T {
        let (sum, two) = (self + other, 2.0 as T);
        if sum.is_infinite() { self / two + other / two } else { sum / two }
    }

    pub const fn copysign(self, sign: T) -> T {
        if sign.is_sign_negative() { -self.abs() } else { self.abs() }
    }

    pub const fn is_normal(self) -> bool {
        self.is_finite() && self.abs() >= T::MIN_POSITIVE
    }

    pub const fn is_subnormal(self) -> bool {
        self != 0.0 as T && self.abs() < T::MIN_POSITIVE
    }

    pub const fn classify(self) -> FpCategory {
        if self.is_nan() {
            FpCategory::Nan
        } else if self.is_infinite() {
            FpCategory::Infinite
        } else if self == 0.0 as T {
            FpCategory::Zero
        } else if self.is_normal() {
            FpCategory::Normal
        } else {
            FpCategory::Subnormal
        }
    }

    pub const fn next_up(self) -> T {
        let (bits, one) = (self.to_bits(), 1 as T::Unsigned);
        if self.is_nan() || self == T::INFINITY {
            self
        } else if self == 0.0 as T {
            T::from_bits(one)
        } else {
            T::from_bits(unsafe { if self > 0.0 as T { bits + one } else { bits - one } })
        }
    }

    pub const fn next_down(self) -> T {
        -(-self).next_up()
    }

    pub fn total_cmp(&self, other: &T) -> Ordering {
        Ord::cmp(&rank(*self), &rank(*other))
    }

    pub const fn to_ne_bytes(self) -> T::Bytes {
        if is_big_endian() { self.to_be_bytes() } else { self.to_le_bytes() }
    }

    pub const fn from_ne_bytes(bytes: T::Bytes) -> T {
        if is_big_endian() { T::from_be_bytes(bytes) } else { T::from_le_bytes(bytes) }
    }
}

/// The place of a float in the total order.
fn rank<T: Float>(value: T) -> T::Unsigned {
    if value.is_sign_negative() { !value.to_bits() } else { (-value).to_bits() }
}

#[outlined]
fn whole_power<T: Float>(base: T, count: i32) -> T {
    let (mut power, mut square, mut bits) = (1.0 as T, base, count.unsigned_abs());
    while bits != 0 {
        if bits & 1 != 0 {
            power = power * square;
        }
        (square, bits) = (square * square, bits >> 1);
    }
    if count < 0 { power.recip() } else { power }
}
