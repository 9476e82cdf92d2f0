//@ expect: runs
// Units in a cycle: a panic runs the `Drop` that one of them reaches only by way of the other.
#[stipula::contracts]
pub mod a {
    use super::{b, c};
    pub fn one(x: u8) -> u8 {
        b::zero(x)
    }
    pub fn guarded(n: &mut u8, x: u8) -> u8 {
        let _guard = c::Guard(n);
        10 / x
    }
}
#[stipula::contracts]
pub mod b {
    use super::a;
    pub fn zero(_: u8) -> u8 {
        0
    }
    pub fn go(n: &mut u8, x: u8) -> u8 {
        a::guarded(n, x)
    }
}
#[stipula::contracts]
pub mod c {
    pub struct Guard<'a>(pub &'a mut u8);
    impl Drop for Guard<'_> {
        fn drop(&mut self) {
            *self.0 = 1;
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::{a, b};
    pub fn first(x: u8) -> u8 {
        a::one(x)
    }
    pub fn f(n: &mut u8, x: u8) -> u8 {
        b::go(n, x)
    }
}
fn main() {
    let mut n = 0;
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| m::f(&mut n, 0))).is_err());
    assert_eq!(n, 1);
}
