//@ expect: runs
// An array has each `Index` that its slice has.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use core::ops::*;
    struct I;
    impl Index<I> for [u8] {
        type Output = u8;
        fn index(&self, _: I) -> &u8 {
            &1
        }
    }
    pub fn f(x: u8) -> u8 {
        [x][I]
    }
}

fn main() {
    assert_eq!(m::f(0), 1);
}
