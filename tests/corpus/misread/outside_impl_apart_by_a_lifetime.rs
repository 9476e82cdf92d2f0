//@ expect: agrees
// An `impl` outside the unit differs from one inside only in a lifetime.
#![allow(warnings)]
impl m::T for fn(&'static u8) { fn t(&self) -> u8 { 2 } }
#[stipula::contracts]
pub mod m {
    pub trait T { fn t(&self) -> u8; }
    impl T for fn(&u8) { fn t(&self) -> u8 { 1 } }
    pub fn f() -> u8 { let b: fn(&'static u8) = |_| {}; b.t() }
}
fn main() {
    assert_eq!(m::f(), 2);
}
