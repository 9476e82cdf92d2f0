//@ expect: agrees
// A constant NaN keeps its payload.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    const N: f32 = f32::from_bits(0x7fc00123);
    const M: f64 = -f64::NAN;
    pub fn f(x: u8) -> (u32, u64) {
        (N.to_bits(), M.to_bits())
    }
}

fn main() {
    assert_eq!(m::f(1).0, 0x7fc00123);
}
