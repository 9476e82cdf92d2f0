//@ expect: runs
// Units in a cycle: one that reaches a `Drop` only by way of the other is not taken to be all C.
#[stipula::contracts]
pub mod a {
    use super::{b, c};
    pub fn one(x: u8) -> u8 {
        b::zero(x)
    }
    pub fn guarded(x: u8) -> u8 {
        let _guard = c::Guard;
        10 / x
    }
}
#[stipula::contracts]
pub mod b {
    use super::a;
    pub fn zero(_: u8) -> u8 {
        0
    }
    pub fn go(x: u8) -> u8 {
        a::guarded(x)
    }
}
#[stipula::contracts]
pub mod c {
    use core::sync::atomic::{AtomicU32, Ordering};
    pub static DROPS: AtomicU32 = AtomicU32::new(0);
    pub struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Ordering::SeqCst);
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::{a, b};
    pub fn first(x: u8) -> u8 {
        a::one(x)
    }
    pub fn f(x: u8) -> u8 {
        b::go(x)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::f(0)).is_err());
    assert_eq!(c::DROPS.load(std::sync::atomic::Ordering::SeqCst), 1);
}
