mod clocks;

use crate::intrinsics::*;
use crate::iter::Sum;
use crate::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Sub, SubAssign};
pub use clocks::{Instant, SystemTime, SystemTimeError, UNIX_EPOCH};

const BILLION: u32 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Duration {
    secs: u64,
    /// Below a billion.
    nanos: u32,
}

impl Duration {
    pub const ZERO: Duration = Duration { secs: 0, nanos: 0 };
    pub const MAX: Duration = Duration { secs: u64::MAX, nanos: 999_999_999 };

    pub const fn new(secs: u64, nanos: u32) -> Duration {
        Duration { secs: secs.checked_add((nanos / BILLION) as u64).expect("the duration is too long"), nanos: nanos % BILLION }
    }

    /// So many parts, of which a second has `per_second`.
    const fn of_parts(count: u64, per_second: u32) -> Duration {
        unsafe { Duration { secs: count / per_second as u64, nanos: (count % per_second as u64) as u32 * (BILLION / per_second) } }
    }

    pub const fn from_secs(secs: u64) -> Duration {
        Duration { secs, nanos: 0 }
    }

    pub const fn from_millis(count: u64) -> Duration {
        Duration::of_parts(count, 1_000)
    }

    pub const fn from_micros(count: u64) -> Duration {
        Duration::of_parts(count, 1_000_000)
    }

    pub const fn from_nanos(count: u64) -> Duration {
        Duration::of_parts(count, BILLION)
    }

    pub const fn from_nanos_u128(count: u128) -> Duration {
        assert!(count / BILLION as u128 <= u64::MAX as u128, "the duration is too long");
        Duration { secs: (count / BILLION as u128) as u64, nanos: (count % BILLION as u128) as u32 }
    }

    pub const fn from_mins(count: u64) -> Duration {
        Duration::from_secs(count.checked_mul(60).expect("the duration is too long"))
    }

    pub const fn from_hours(count: u64) -> Duration {
        Duration::from_secs(count.checked_mul(3600).expect("the duration is too long"))
    }

    #[rust_only]
    pub fn from_secs_f64(secs: f64) -> Duration;
    #[rust_only]
    pub fn from_secs_f32(secs: f32) -> Duration;
    #[rust_only]
    pub fn mul_f64(self, factor: f64) -> Duration;
    #[rust_only]
    pub fn div_f64(self, divisor: f64) -> Duration;

    pub const fn is_zero(&self) -> bool {
        self.secs == 0 && self.nanos == 0
    }

    pub const fn as_secs(&self) -> u64 {
        self.secs
    }

    pub const fn subsec_nanos(&self) -> u32 {
        claim!(self.nanos < BILLION);
        self.nanos
    }

    pub const fn subsec_micros(&self) -> u32 {
        self.subsec_nanos() / 1_000
    }

    pub const fn subsec_millis(&self) -> u32 {
        self.subsec_nanos() / 1_000_000
    }

    pub const fn as_millis(&self) -> u128 {
        let part = self.subsec_millis();
        unsafe { self.secs as u128 * 1_000 + part as u128 }
    }

    pub const fn as_micros(&self) -> u128 {
        let part = self.subsec_micros();
        unsafe { self.secs as u128 * 1_000_000 + part as u128 }
    }

    pub const fn as_nanos(&self) -> u128 {
        let part = self.subsec_nanos();
        unsafe { self.secs as u128 * BILLION as u128 + part as u128 }
    }

    pub const fn as_secs_f64(&self) -> f64 {
        self.secs as f64 + self.nanos as f64 / 1e9
    }

    pub const fn as_secs_f32(&self) -> f32 {
        self.secs as f32 + self.nanos as f32 / 1e9
    }

    pub const fn checked_add(self, other: Duration) -> Option<Duration> {
        let (own, more) = (self.subsec_nanos(), other.subsec_nanos());
        let nanos = unsafe { own + more };
        Some(Duration { secs: self.secs.checked_add(other.secs)?.checked_add((nanos >= BILLION) as u64)?, nanos: nanos % BILLION })
    }

    pub const fn checked_sub(self, other: Duration) -> Option<Duration> {
        let (own, less) = (self.subsec_nanos(), other.subsec_nanos());
        let secs = self.secs.checked_sub(other.secs)?.checked_sub((own < less) as u64)?;
        Some(Duration { secs, nanos: unsafe { if own < less { own + BILLION - less } else { own - less } } })
    }

    pub const fn checked_mul(self, factor: u32) -> Option<Duration> {
        let part = Duration::from_nanos(unsafe { self.nanos as u64 * factor as u64 });
        Some(Duration { secs: self.secs.checked_mul(factor as u64)?.checked_add(part.secs)?, nanos: part.nanos })
    }

    pub const fn checked_div(self, divisor: u32) -> Option<Duration> {
        let (secs, nanos) = (self.secs.checked_div(divisor as u64)?, self.subsec_nanos());
        let left = unsafe { self.secs % divisor as u64 * BILLION as u64 + nanos as u64 };
        Some(Duration { secs, nanos: unsafe { left / divisor as u64 } as u32 })
    }

    pub const fn saturating_add(self, other: Duration) -> Duration {
        self.checked_add(other).unwrap_or(Duration::MAX)
    }

    pub const fn saturating_sub(self, other: Duration) -> Duration {
        self.checked_sub(other).unwrap_or(Duration::ZERO)
    }

    pub const fn saturating_mul(self, factor: u32) -> Duration {
        self.checked_mul(factor).unwrap_or(Duration::MAX)
    }

    pub const fn abs_diff(self, other: Duration) -> Duration {
        self.checked_sub(other).unwrap_or_else(|| other.saturating_sub(self))
    }
}

macro_rules! operator {
    ($name:ident $method:ident $assign:ident $update:ident $right:ty, $checked:ident $message:literal) => {
        impl $name<$right> for Duration {
            type Output = Duration;
            fn $method(self, other: $right) -> Duration { self.$checked(other).expect($message) }
        }

        impl $assign<$right> for Duration {
            fn $update(&mut self, other: $right) { *self = $name::$method(*self, other) }
        }
    };
}

operator!(Add add AddAssign add_assign Duration, checked_add "the duration is too long");
operator!(Sub sub SubAssign sub_assign Duration, checked_sub "the duration is negative");
operator!(Mul mul MulAssign mul_assign u32, checked_mul "the duration is too long");
operator!(Div div DivAssign div_assign u32, checked_div "a duration is divided by 0");

impl Mul<Duration> for u32 {
    type Output = Duration;
    fn mul(self, duration: Duration) -> Duration {
        duration * self
    }
}

impl Sum for Duration {
    fn sum<I: Iterator<Item = Duration>>(items: I) -> Duration {
        items.fold(Duration::ZERO, |sum, item| sum + item)
    }
}

impl<'a> Sum<&'a Duration> for Duration {
    fn sum<I: Iterator<Item = &'a Duration>>(items: I) -> Duration {
        items.copied().sum()
    }
}
