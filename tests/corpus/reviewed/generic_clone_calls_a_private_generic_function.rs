//@ expect: runs
// A written generic Default outside the struct's module, called by a derive with other arguments.
#[stipula::contracts]
pub mod m {
    pub mod r {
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
            raw::<0>()
        }
        pub(super) fn raw<const N: usize>() -> Ring {
            Ring { buf: [0; 8], at: N }
        }
    }
    struct W<const N: usize>(u8);
    impl<const N: usize> Clone for W<N> {
        fn clone(&self) -> Self {
            W(r::raw::<N>().get())
        }
    }
    pub fn one() -> u8 {
        W::<1>(0).clone().0
    }
    pub fn f<const N: usize>() -> impl Fn() -> u8 + Clone {
        let w = W::<N>(0);
        move || {
            let w = &w;
            w.0
        }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::f::<9>().clone()()).is_err());
}
