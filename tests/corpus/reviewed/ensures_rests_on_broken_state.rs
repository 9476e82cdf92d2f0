//@ expect: runs
// An `ensures` follows from an invariant that Rust may break.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 128],
        at: usize,
    }
    impl Ring {
        pub fn new() -> Ring {
            Ring { buf: [1; 128], at: 0 }
        }
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
        #[ensures(result < 128)]
        pub fn at(&self) -> usize {
            self.at
        }
        pub fn seek<T>(&mut self, x: i8) {
            self.at = i8::abs(x) as u8 as usize;
        }
    }
}
fn main() {
    let r = std::panic::catch_unwind(|| {
        let mut r = m::Ring::new();
        r.seek::<()>(-128);
        r.at()
    });
    assert!(r.is_err(), "{r:?}");
}
