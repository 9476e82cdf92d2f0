//@ expect: agrees
// An `impl` outside the unit for a `Box<dyn T>` comes before the call through the object.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub trait T {
        fn k(&self) -> u8;
    }
    impl T for u8 {
        fn k(&self) -> u8 {
            1
        }
    }
    pub fn f(x: u8) -> u8 {
        let b: Box<dyn T> = Box::new(x);
        let r: &dyn T = &*b;
        g(&b)
    }
    fn g(t: &Box<dyn T>) -> u8 {
        t.k()
    }
}
impl m::T for Box<dyn m::T> {
    fn k(&self) -> u8 {
        3
    }
}
fn main() {
    assert_eq!(m::f(1), 3);
}
