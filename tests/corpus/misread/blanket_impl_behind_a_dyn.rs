//@ expect: runs
// A caller's type goes behind a `dyn` by way of a blanket `impl`.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub trait Q {
        fn n(&self) -> usize;
    }
    impl Q for u8 {
        fn n(&self) -> usize {
            1
        }
    }
    fn h(q: &dyn Q) -> usize {
        q.n()
    }
    pub fn g<T: Q>(q: &T) -> usize {
        h(q)
    }
}
fn main() {
    assert_eq!(u::w(&X), 3);
}
