//@ expect: agrees
// An inherent method outside the unit hides one that two traits declare.
#![allow(warnings)]
impl m::S { pub fn k(&self) -> u8 { 1 } }
#[stipula::contracts]
pub mod m {
    pub struct S; trait Tr { fn k(&self) -> u8 { 2 } } impl Tr for S {} trait Other { fn k(&self) {} }
    pub fn f() -> u8 { S.k() }
}
fn main() {
    assert_eq!(m::f(), 1);
}
