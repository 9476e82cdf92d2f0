//@ expect: error
// An `impl` in a discriminant counts everywhere, though that is read late.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct S;
    trait T { fn n(&self) -> u8 { 1 } }
    impl T for S {}
    pub fn f() -> u8 { S.n() }
    enum E { A = { impl S { fn n(&self) -> u8 { 2 } } 3 } } //~ ERROR
}
fn main() {
    assert_eq!(m::f(), 2);
}
