//@ expect: agrees
// An inherent constant outside the unit hides the trait's in a generic function.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X<A>(A);
    pub trait T {
        const K: u8;
    }
    impl<A> T for X<A> {
        const K: u8 = 1;
    }
    pub fn f(x: u8) -> u8 {
        g(x)
    }
    fn g<A: Copy>(a: A) -> u8 {
        X::<A>::K
    }
}
impl<A: Copy> m::X<A> {
    pub const K: u8 = 3;
}
fn main() {
    assert_eq!(m::f(1), 3);
}
