//@ expect: agrees
// An inherent constant outside the unit hides the trait's in a constant.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X;
    pub trait T {
        const K: usize;
    }
    impl T for X {
        const K: usize = 1;
    }
    const C: usize = X::K;
    pub struct R {
        at: usize,
    }
    pub const Z: R = R { at: C };
    impl R {
        pub fn new() -> R {
            R { at: 0 }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
impl m::X {
    pub const K: usize = 1 << 40;
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::Z.get(&[1; 4])).is_err());
}
