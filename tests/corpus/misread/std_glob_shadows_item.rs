//@ expect: runs
//@ needs: everyday
// A glob of a `core` module in a body hides an item of the unit.
#[stipula::contracts]
pub mod u {
    const E: f32 = 1.0;
    pub fn g() -> f32 { E }
    pub fn f() -> f32 { use core::f32::consts::*; E }
}
fn main() { assert_eq!(u::f(), std::f32::consts::E); }
