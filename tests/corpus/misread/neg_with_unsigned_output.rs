//@ expect: runs
// A written `Neg` may give an unsigned integer.
#[stipula::contracts]
pub mod m {
    pub struct P(pub u8);
    impl core::ops::Neg for P {
        type Output = u8;
        fn neg(self) -> u8 {
            self.0
        }
    }
    pub fn f(x: u8) -> u8 {
        -P(x)
    }
}
fn main() {
    assert_eq!(m::f(3), 3);
}
