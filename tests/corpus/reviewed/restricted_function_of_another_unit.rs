//@ expect: runs
// Another unit's generic function is kept to its instances, and panics for this unit's, while an invariant is broken.
#[stipula::contracts(strict)]
pub mod a {
    pub trait K: Copy {
        const N: usize;
    }
    impl K for u8 {
        const N: usize = 1;
    }
    impl K for i8 {
        const N: usize = 1;
    }
    #[instances(last<u8>)]
    pub fn last<T: K>() -> usize {
        T::N - 1
    }
}
#[stipula::contracts]
pub mod m {
    use super::a;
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
    pub fn f<T>(r: &mut Ring, _: &T) {
        r.at = 9;
        a::last::<i8>();
        r.at = 0;
    }
}
fn main() {
    let mut r = m::new();
    if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| m::f(&mut r, &()))).is_err() {
        assert!(std::panic::catch_unwind(|| r.get()).is_err());
    }
}
