//@ expect: agrees
// An `Index` outside the unit comes before the unit's `Deref`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X(pub u8);
    impl core::ops::Deref for X {
        type Target = [u8; 2];
        fn deref(&self) -> &[u8; 2] {
            &[1, 2]
        }
    }
    pub fn f(x: u8) -> u8 {
        X(x)[1]
    }
}
impl core::ops::Index<usize> for m::X {
    type Output = u8;
    fn index(&self, _: usize) -> &u8 {
        &9
    }
}
fn main() {
    assert_eq!(m::f(1), 9);
}
