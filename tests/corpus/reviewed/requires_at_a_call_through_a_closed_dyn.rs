//@ expect: runs
// A trait's `requires` is open at a call through a `dyn` whose types are all known.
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
    trait Tr {
        #[requires(at < 8)]
        fn ring(&self, at: usize) -> Ring;
    }
    struct Own;
    impl Tr for Own {
        fn ring(&self, at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    pub fn make<T>(at: usize, _: T) -> Ring {
        let t: &dyn Tr = &Own;
        t.ring(at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, ()).get()).is_err());
}
