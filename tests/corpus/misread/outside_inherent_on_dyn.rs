//@ expect: agrees
// An inherent method of a `dyn` outside the unit hides a trait's.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub trait T {
        fn k(&self) -> u8 {
            1
        }
    }
    impl T for u8 {}
    pub fn f(x: u8) -> u8 {
        let r: &dyn T = &x;
        r.k2()
    }
    pub trait U {
        fn k2(&self) -> u8 {
            1
        }
    }
    impl U for dyn T + '_ {}
}
impl dyn m::T + '_ {
    pub fn k2(&self) -> u8 {
        3
    }
}
fn main() {
    assert_eq!(m::f(1), 3);
}
