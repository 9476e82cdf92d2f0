//@ expect: runs
// A constant depends on the sign of a NaN that it computes.
#[stipula::contracts]
pub mod m {
    const AT: usize = if (0.0f64 / 0.0).is_sign_negative() { 0 } else { 2 };
    pub struct R {
        at: usize,
    }
    impl R {
        pub const fn new() -> R {
            R { at: AT }
        }
        pub fn get(&self, a: &[u8; 2]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    let a = Box::new([0; 2]);
    assert!(std::panic::catch_unwind(|| m::R::new().get(&a)).is_err());
}
