//@ expect: agrees
// A second `impl` outside the unit keeps an operand from being coerced.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X(pub u8);
    pub struct W(pub u8);
    impl core::ops::Deref for W {
        type Target = u8;
        fn deref(&self) -> &u8 {
            &self.0
        }
    }
    impl core::ops::Add<&u8> for X {
        type Output = u8;
        fn add(self, o: &u8) -> u8 {
            1
        }
    }
    pub fn f(x: u8) -> u8 {
        X(x) + &W(1)
    }
}
impl core::ops::Add<&m::W> for m::X {
    type Output = u8;
    fn add(self, o: &m::W) -> u8 {
        9
    }
}
fn main() {
    assert_eq!(m::f(1), 9);
}
