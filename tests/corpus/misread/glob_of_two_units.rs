//@ expect: runs
//@ needs: everyday
// The hidden names of two units do not clash under globs.
#![deny(warnings, ambiguous_glob_reexports)]
pub use a::*;
pub use b::*;
#[stipula::contracts]
pub mod a { pub fn half(x: u8) -> u8 { x / 2 } }
#[stipula::contracts]
pub mod b { pub fn third(x: u8) -> u8 { x / 3 } }
fn main() { assert_eq!((half(6), third(6)), (3, 2)); }
