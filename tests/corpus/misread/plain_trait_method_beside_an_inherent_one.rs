//@ expect: runs
// The C calls a plain method of a trait, and not the inherent one of its name.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub trait A {
        fn n(&self) -> usize;
    }
    pub struct S;
    #[plain]
    impl A for S {
        fn n(&self) -> usize {
            1
        }
    }
    impl S {
        pub fn n(&self) -> usize {
            2
        }
    }
    pub fn f() -> usize {
        A::n(&S)
    }
}
fn main() {
    assert_eq!(u::f(), 1);
}
