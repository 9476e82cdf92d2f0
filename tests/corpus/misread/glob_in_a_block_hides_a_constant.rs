//@ expect: agrees
// A glob in a block brings in a constant that only a macro shows.
#![allow(warnings)]
mod other {
    macro_rules! constant { ($name:ident) => { pub const $name: usize = 9; } }
    constant!(K);
}
#[stipula::contracts]
pub mod m {
    const K: usize = 1;
    pub fn f() -> usize { use crate::other::*; K }
}
fn main() {
    assert_eq!(m::f(), 9);
}
