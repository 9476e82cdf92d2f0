//@ expect: runs
// An inherent `impl` for one instance of a public type lets rustc infer a type that cannot be named.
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
    mod inner {
        pub struct H;
    }
    pub struct W<T>(T);
    impl W<inner::H> {
        pub fn make(at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    pub fn new() -> Ring {
        W::make(3)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::W::make(9).get()).is_err());
}
