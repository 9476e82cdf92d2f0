//@ expect: runs
// A const parameter has the name of a trait.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub struct G<const N: usize>;
    pub trait N {
        fn n(&self) -> u8;
    }
    impl N for G<16> {
        fn n(&self) -> u8 {
            1
        }
    }
    pub fn f() -> u8 {
        G::<16>.n()
    }
}
fn main() {
    assert_eq!(u::f(), 1);
}
