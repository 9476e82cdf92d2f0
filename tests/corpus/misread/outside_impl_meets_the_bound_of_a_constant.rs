//@ expect: agrees
// An `impl` outside the unit makes an inherent constant apply.
#![allow(warnings)]
impl m::Mark for u8 {}
#[stipula::contracts]
pub mod m {
    pub trait Mark {} pub struct W<T>(pub T); impl<T: Mark> W<T> { pub const K: [u8; 1] = [9]; pub fn n() -> u8 { 9 } } trait Tr { const K: [u8; 1] = [1]; fn n() -> u8 { 1 } } impl<T> Tr for W<T> {}
    pub fn f() -> u8 { W::<u8>::K[0] }
}
fn main() {
    assert_eq!(m::f(), 9);
}
