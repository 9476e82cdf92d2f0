//@ expect: agrees
// A method that takes `self` comes before an inherent one that takes `&self`.
#![allow(warnings)]
impl m::Tr for m::S { fn k(self) -> u8 { 1 } }
#[stipula::contracts]
pub mod m {
    pub struct S; impl S { fn k(&self) -> u8 { 2 } } pub trait Tr { fn k(self) -> u8; }
    pub fn f() -> u8 { S.k() }
}
fn main() {
    assert_eq!(m::f(), 1);
}
