//@ expect: agrees
// An inherent constant outside the unit hides the trait's in a discriminant.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub struct X;
    pub trait T {
        const K: u8;
    }
    impl T for X {
        const K: u8 = 200;
    }
    #[repr(u8)]
    #[derive(Debug)]
    pub enum E {
        A = X::K,
        B,
    }
    pub fn f(e: E) -> u8 {
        match e {
            E::A => 1,
            E::B => 2,
        }
    }
    pub fn g() -> E {
        E::B
    }
}
impl m::X {
    pub const K: u8 = 1;
}
fn main() {
    assert_eq!(m::g() as u8, 2);
    assert_eq!(m::f(m::E::A), 1);
}
