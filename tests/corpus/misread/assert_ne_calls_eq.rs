//@ expect: runs
// `assert_ne!` calls `eq`, and never `ne`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    struct X(u8);
    impl core::fmt::Debug for X {
        fn fmt(&self, _: &mut core::fmt::Formatter) -> core::fmt::Result {
            Ok(())
        }
    }
    impl PartialEq for X {
        fn eq(&self, _: &X) -> bool {
            true
        }
        fn ne(&self, _: &X) -> bool {
            true
        }
    }
    pub fn f(x: u8) -> bool {
        assert_ne!(X(0), X(x));
        true
    }
}

fn main() {
    assert!(std::panic::catch_unwind(|| m::f(1)).is_err());
}
