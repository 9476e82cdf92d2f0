//@ expect: runs
// An `Index` for a reference comes before that of what it points to.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    struct X;
    impl<I> core::ops::Index<I> for &X {
        type Output = u8;
        fn index(&self, _: I) -> &u8 {
            &1
        }
    }
    impl core::ops::Index<usize> for X {
        type Output = u8;
        fn index(&self, _: usize) -> &u8 {
            &2
        }
    }
    pub fn f(x: u8) -> (u8, u8, u8) {
        let r = &X;
        (r[0], (&mut X)[0], (&r)[0])
    }
}

fn main() {
    assert_eq!(m::f(1), (1, 2, 1));
}
