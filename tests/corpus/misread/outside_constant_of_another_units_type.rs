//@ expect: agrees
// An inherent array outside both units hides the trait's.
#![allow(warnings)]
#[stipula::contracts]
pub mod a {
    pub struct O;
    pub trait T { const K: [u8; 1] = [1]; }
    impl T for O {}
}
impl a::O { pub const K: [u8; 1] = [2]; }
#[stipula::contracts]
pub mod m {
    use crate::a::{self, T};
    pub fn f() -> u8 { a::O::K[0] }
}
fn main() {
    assert_eq!(m::f(), 2);
}
