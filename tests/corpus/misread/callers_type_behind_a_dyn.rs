//@ expect: runs
// Generic code puts a caller's type behind a `dyn`.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub trait P {
        fn m(&self) -> usize;
    }
    fn h(q: &dyn P) -> usize {
        q.m()
    }
    pub fn w<T: P>(t: &T) -> usize {
        h(t)
    }
    pub fn v<T: P + 'static>(t: T) -> Box<dyn P> {
        Box::new(t)
    }
    pub fn k<F: Fn() -> u8>(f: F) -> u8 {
        fn g(f: &dyn Fn() -> u8) -> u8 {
            f()
        }
        g(&f) + g(&|| f())
    }
    pub fn c() -> usize {
        h(&1u8)
    }
    impl P for u8 {
        fn m(&self) -> usize {
            1
        }
    }
}
struct X;
impl u::P for X {
    fn m(&self) -> usize {
        3
    }
}
fn main() {
    assert_eq!((u::w(&X), u::k(|| 1), u::v(X).m(), u::c()), (3, 2, 3, 1));
    use u::P;
}
