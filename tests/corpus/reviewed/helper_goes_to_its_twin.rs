//@ expect: runs
// Generic Rust passes a broken value to a private method that has a twin in C.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn new() -> Ring {
            Ring { buf: [1; 8], at: 0 }
        }
        fn get(&self) -> u8 {
            self.buf[self.at]
        }
        pub fn g(&self) -> u8 {
            self.get()
        }
    }
    #[plain]
    pub fn p(r: &Ring) -> u8 {
        r.get()
    }
    pub fn probe<U>(at: usize) -> u8 {
        Ring { buf: [1; 8], at }.get()
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::probe::<u8>(1 << 40)).is_err());
}
