//@ expect: agrees
// A `#![cfg]` removes the block that it starts.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub fn f() -> u32 {
        let mut x = 0;
        { #![cfg(any())] x += 10; }
        x
    }
}
fn main() {
    assert_eq!(m::f(), 0);
}
