//@ expect: agrees
// Two `impl`s differ only in a bound that Stipula cannot decide.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    trait T {
        fn t(&self) -> u8;
    }
    struct L<X>(X);
    impl<X: std::fmt::Debug> T for X {
        fn t(&self) -> u8 {
            1
        }
    }
    impl<X: std::hash::Hash> T for L<X> {
        fn t(&self) -> u8 {
            2
        }
    }
    pub fn run() {
        assert_eq!(L(1u8).t(), 2);
    }
}
fn main() {
    m::run();
}
