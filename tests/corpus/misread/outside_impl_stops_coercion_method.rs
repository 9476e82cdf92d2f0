//@ expect: agrees
// A second `impl` outside the unit keeps an argument from being coerced.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X(pub u8);
    pub trait T<A> {
        fn m(&self, a: A) -> u8;
    }
    impl T<&[u8]> for X {
        fn m(&self, a: &[u8]) -> u8 {
            1
        }
    }
    pub fn f(x: u8) -> u8 {
        X(x).m(&[1u8, 2])
    }
}
impl m::T<&[u8; 2]> for m::X {
    fn m(&self, a: &[u8; 2]) -> u8 {
        9
    }
}
fn main() {
    assert_eq!(m::f(1), 9);
}
