//@ expect: agrees
// An inherent method outside the unit hides a generic one whose argument reads the receiver.
#![allow(warnings)]
impl m::S { pub fn k(&mut self, _: u8) -> u8 { 1 } }
#[stipula::contracts]
pub mod m {
    pub struct S(pub u8); trait Tr { fn k<T>(&mut self, _: T) -> u8 { 2 } } impl Tr for S {}
    pub fn f() -> u8 { let mut s = S(1); s.k(s.0) }
}
fn main() {
    assert_eq!(m::f(), 1);
}
