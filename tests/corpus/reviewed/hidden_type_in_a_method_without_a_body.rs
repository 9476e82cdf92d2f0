//@ expect: runs
// A method without a body names a hidden type, which the caller has rustc infer.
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
        #[derive(Default)]
        pub struct H;
    }
    pub trait V {
        fn h(&self) -> inner::H;
    }
    impl inner::H {
        pub fn make(&self, at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    pub fn new() -> Ring {
        inner::H.make(3)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| None::<&dyn m::V>.map(|v| v.h()).unwrap_or_default().make(9).get()).is_err());
}
