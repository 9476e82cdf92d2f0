//@ expect: agrees
// A closure in a constant calls a method that stands outside the unit.
#![allow(warnings)]
impl m::Tr for u8 { fn k(self) -> u8 { 9 } }
#[stipula::contracts]
pub mod m {
    pub trait Tr { fn k(self) -> u8; } impl Tr for &u8 { fn k(self) -> u8 { 1 } }
    const F: fn() -> u8 = || 1u8.k();
    pub fn f() -> u8 { F() }
}
fn main() {
    assert_eq!(m::f(), 9);
}
