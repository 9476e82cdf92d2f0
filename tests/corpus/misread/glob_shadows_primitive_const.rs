//@ expect: agrees
// A glob brings in a module with the name of a primitive type.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use super::*;
    pub fn f(x: u8) -> u64 {
        u8::MAX as u64
    }
}
use std::u16 as u8;
fn main() {
    assert_eq!(m::f(1), 65535);
}
