//@ expect: agrees
// Two `impl`s differ only in a lifetime.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    trait T {
        fn t(&self) -> u8;
    }
    impl T for fn(&u8) {
        fn t(&self) -> u8 {
            1
        }
    }
    impl T for fn(&'static u8) {
        fn t(&self) -> u8 {
            2
        }
    }
    pub fn run() {
        let a: fn(&u8) = |_| {};
        let b: fn(&'static u8) = |_| {};
        assert_eq!(a.t(), 1);
        assert_eq!(b.t(), 2);
    }
}
fn main() {
    m::run();
}
