//@ expect: runs
// A type that has no name outside stands in a bound.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub struct R {
        a: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { a: [1; 8], at: 0 }
        }
        pub fn put(&mut self) {
            self.a[self.at] = 5;
        }
    }
    pub trait K {
        fn seek(r: &mut R, n: usize);
    }
    mod hidden {
        pub struct P;
    }
    use hidden::P;
    impl K for P {
        fn seek(r: &mut R, n: usize) {
            r.at = n
        }
    }
    pub fn one(r: &mut R) {
        P::seek(r, 1)
    }
    pub trait V<T> {
        fn visit(&self, r: &mut R);
    }
    pub fn walk(r: &mut R, v: impl V<P>) {
        v.visit(r)
    }
}
struct X;
impl<T: u::K> u::V<T> for X {
    fn visit(&self, r: &mut u::R) {
        T::seek(r, 20)
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = Box::new(u::R::new());
            u::walk(&mut r, X);
            r.put();
        })
        .is_err()
    );
}
