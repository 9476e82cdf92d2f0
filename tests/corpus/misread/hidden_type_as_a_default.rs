//@ expect: runs
// A type that has no name outside is the default of a parameter.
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
    pub struct G<T = P>(pub Option<T>);
}
trait Go {
    fn go(r: &mut u::R);
}
impl<T: u::K> Go for u::G<T> {
    fn go(r: &mut u::R) {
        T::seek(r, 20)
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = Box::new(u::R::new());
            <u::G>::go(&mut r);
            r.put();
        })
        .is_err()
    );
}
