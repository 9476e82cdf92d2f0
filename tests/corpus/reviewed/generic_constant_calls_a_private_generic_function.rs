//@ expect: runs
// A generic constant calls a private generic const fn with other arguments than the unit does.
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
        pub(super) const fn raw<const N: usize>() -> Ring {
            Ring { buf: [0; 8], at: N }
        }
    }
    pub struct W<const N: usize>;
    impl<const N: usize> W<N> {
        pub const A: r::Ring = r::raw::<N>();
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::W::<9>::A.get()).is_err());
}
