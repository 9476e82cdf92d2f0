//@ expect: agrees
// An inherent function outside the unit hides the trait's where it is a value.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X;
    pub trait T {
        fn k() -> usize;
    }
    impl T for X {
        fn k() -> usize {
            1
        }
    }
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new<A>(_: A) -> R {
            R { at: None.unwrap_or_else(X::k) }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
impl m::X {
    fn k() -> usize {
        1 << 40
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::R::new(0).get(&[1; 4])).is_err());
}
