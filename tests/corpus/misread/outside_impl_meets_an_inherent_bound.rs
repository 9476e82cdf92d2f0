//@ expect: agrees
// An `impl` outside the unit makes an inherent method apply.
#![allow(warnings)]
impl m::Mark for u8 {}
#[stipula::contracts]
pub mod m {
    pub trait Mark {} pub struct W<T>(pub T); impl<T: Mark> W<T> { pub fn k(&self) -> u8 { 1 } }
    trait Tr { fn k(&self) -> u8 { 2 } } impl<T> Tr for W<T> {}
    pub fn f() -> u8 { W(1u8).k() }
}
fn main() {
    assert_eq!(m::f(), 1);
}
