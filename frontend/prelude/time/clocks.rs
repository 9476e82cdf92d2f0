//! Points in time, for a scan. Their range and precision are the system's, and are known only for Unix.

use super::Duration;
use crate::intrinsics::*;
use crate::ops::{Add, AddAssign, Sub, SubAssign};

const BILLION: u32 = 1_000_000_000;

/// Those before the epoch count their nanoseconds forwards too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[of_std]
pub struct SystemTime {
    secs: i64,
    nanos: u32,
}

#[derive(Clone)]
#[of_std]
pub struct SystemTimeError {
    by: Duration,
}

#[of_std]
pub const UNIX_EPOCH: SystemTime = SystemTime { secs: 0, nanos: 0 };

#[rust_only]
#[never_fails]
fn moved_elsewhere(time: SystemTime, by: Duration) -> Option<SystemTime>;
#[rust_only]
#[never_fails]
fn distance_elsewhere(time: SystemTime, earlier: SystemTime) -> Result<Duration, SystemTimeError>;

impl SystemTime {
    pub const UNIX_EPOCH: SystemTime = UNIX_EPOCH;

    #[rust_only]
    #[never_fails]
    pub fn now() -> SystemTime;
    #[rust_only]
    #[never_fails]
    pub fn elapsed(&self) -> Result<Duration, SystemTimeError>;

    fn fraction(&self) -> u32 {
        claim!(self.nanos < BILLION);
        self.nanos
    }

    fn past(&self, earlier: SystemTime) -> Duration {
        let (own, less) = (self.fraction(), earlier.fraction());
        unsafe {
            let secs = (self.secs as i128 - earlier.secs as i128 - (own < less) as i128) as u64;
            Duration { secs, nanos: if own < less { own + BILLION - less } else { own - less } }
        }
    }

    #[rust_only]
    pub fn duration_since(&self, earlier: SystemTime) -> Result<Duration, SystemTimeError> {
        if !is_unix() {
            distance_elsewhere(*self, earlier)
        } else if self.secs > earlier.secs || self.secs == earlier.secs && self.nanos >= earlier.nanos {
            Ok(self.past(earlier))
        } else {
            Err(SystemTimeError { by: earlier.past(*self) })
        }
    }

    #[rust_only]
    pub fn checked_add(&self, duration: Duration) -> Option<SystemTime> {
        if !is_unix() {
            return moved_elsewhere(*self, duration);
        }
        let (own, more) = (self.fraction(), duration.subsec_nanos());
        let nanos = unsafe { own + more };
        let secs = unsafe { self.secs as i128 + duration.secs as i128 + (nanos >= BILLION) as i128 };
        if secs <= i64::MAX as i128 { Some(SystemTime { secs: secs as i64, nanos: nanos % BILLION }) } else { None }
    }

    #[rust_only]
    pub fn checked_sub(&self, duration: Duration) -> Option<SystemTime> {
        if !is_unix() {
            return moved_elsewhere(*self, duration);
        }
        let (own, less) = (self.fraction(), duration.subsec_nanos());
        let nanos = unsafe { if own < less { own + BILLION - less } else { own - less } };
        let secs = unsafe { self.secs as i128 - duration.secs as i128 - (own < less) as i128 };
        if secs >= i64::MIN as i128 { Some(SystemTime { secs: secs as i64, nanos }) } else { None }
    }
}

impl SystemTimeError {
    #[rust_only]
    pub fn duration(&self) -> Duration {
        self.by
    }
}

/// Nothing is known of what its methods give.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[of_std]
pub struct Instant {
    ticks: i128,
}

impl Instant {
    #[rust_only]
    #[never_fails]
    pub fn now() -> Instant;
    #[rust_only]
    #[never_fails]
    pub fn elapsed(&self) -> Duration;
    #[rust_only]
    #[never_fails]
    pub fn duration_since(&self, earlier: Instant) -> Duration;
    #[rust_only]
    #[never_fails]
    pub fn saturating_duration_since(&self, earlier: Instant) -> Duration;
    #[rust_only]
    #[never_fails]
    pub fn checked_duration_since(&self, earlier: Instant) -> Option<Duration>;
    #[rust_only]
    #[never_fails]
    pub fn checked_add(&self, duration: Duration) -> Option<Instant>;
    #[rust_only]
    #[never_fails]
    pub fn checked_sub(&self, duration: Duration) -> Option<Instant>;
}

impl Sub for Instant {
    type Output = Duration;
    #[rust_only]
    fn sub(self, earlier: Instant) -> Duration {
        self.duration_since(earlier)
    }
}

macro_rules! moves {
    ($($clock:ident $name:ident $method:ident $assign:ident $update:ident $checked:ident;)*) => {$(
        impl $name<Duration> for $clock {
            type Output = $clock;
            #[rust_only]
            fn $method(self, by: Duration) -> $clock { self.$checked(by).expect("the time is out of the clock's range") }
        }

        impl $assign<Duration> for $clock {
            #[rust_only]
            fn $update(&mut self, by: Duration) { *self = $name::$method(*self, by) }
        }
    )*};
}

moves! {
    SystemTime Add add AddAssign add_assign checked_add;
    SystemTime Sub sub SubAssign sub_assign checked_sub;
    Instant Add add AddAssign add_assign checked_add;
    Instant Sub sub SubAssign sub_assign checked_sub;
}
