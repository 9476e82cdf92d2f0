//@ expect: runs
// A clause that Rust checks calls a getter, and so its C, on a value that is broken.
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
            raw(0)
        }
        pub(super) fn raw(at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    #[requires(r.get() == 0)]
    fn h(r: &r::Ring) {}
    pub fn go<T>(at: usize, _: T) {
        h(&r::raw(at))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::go(9, ())).is_err());
}
