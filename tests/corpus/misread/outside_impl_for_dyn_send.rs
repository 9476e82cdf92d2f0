//@ expect: agrees
// The `impl` for `dyn A + Send` stands outside.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub trait A {}
    impl A for u8 {}
    pub trait T {
        fn t(&self) -> usize;
    }
    impl T for dyn A {
        fn t(&self) -> usize {
            1
        }
    }
    pub fn f() -> u8 {
        let d: &(dyn A + Send) = &1u8;
        [1, 2][d.t()]
    }
}
impl m::T for dyn m::A + Send {
    fn t(&self) -> usize {
        200
    }
}
fn main() {
    assert!(std::panic::catch_unwind(m::f).is_err());
}
