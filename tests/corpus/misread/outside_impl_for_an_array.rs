//@ expect: agrees
// An `impl` for an array comes before the method of its slice.
#![allow(warnings)]
impl m::Tr for [u8; 2] { fn len(&self) -> usize { 9 } }
#[stipula::contracts]
pub mod m {
    pub trait Tr { fn len(&self) -> usize; }
    pub fn f() -> usize { [1u8, 2].len() }
}
fn main() {
    assert_eq!(m::f(), 9);
}
