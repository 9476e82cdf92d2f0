//@ expect: runs
// A caller's type goes behind a `dyn` by way of a blanket `impl`.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub trait P {
        fn m(&self) -> usize;
    }
    trait Q {
        fn n(&self) -> usize;
    }
    impl<T: P> Q for T {
        fn n(&self) -> usize {
            self.m()
        }
    }
    fn h(q: &dyn Q) -> usize {
        q.n()
    }
    pub fn w<T: P>(t: &T) -> usize {
        h(t)
    }
}
struct X;
impl u::P for X {
    fn m(&self) -> usize {
        3
    }
}
fn main() {
    assert_eq!(u::w(&X), 3);
}
