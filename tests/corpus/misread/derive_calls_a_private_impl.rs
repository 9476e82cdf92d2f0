//@ expect: runs
// A derived `eq` calls that of a private type.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    #[derive(PartialEq)]
    pub struct O(I);
    struct I(u8);
    impl PartialEq for I {
        fn eq(&self, o: &I) -> bool {
            self.0 + 200 == o.0
        }
    }
    pub fn ok() -> bool {
        I(1) == I(2)
    }
    pub fn new(x: u8) -> O {
        O(I(x))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| { m::new(99) == m::new(43) }).is_err());
}
