//@ expect: runs
// A generic function is kept to its listed instances, and so panics for another, while an invariant is broken.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn new() -> Ring {
        Ring { buf: [0; 8], at: 0 }
    }
    pub trait K: Copy {
        const N: usize;
    }
    impl K for u8 {
        const N: usize = 1;
    }
    impl K for i8 {
        const N: usize = 1;
    }
    #[panics(never)]
    #[instances(last<u8>)]
    pub fn last<T: K>() -> usize {
        T::N - 1
    }
    pub fn f<T: K>(r: &mut Ring) {
        if T::N > 0 {
            r.at = 9;
            last::<T>();
            r.at = 0;
        }
    }
}
fn main() {
    let mut r = m::new();
    if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| m::f::<i8>(&mut r))).is_err() {
        assert!(std::panic::catch_unwind(|| r.get()).is_err());
    }
}
