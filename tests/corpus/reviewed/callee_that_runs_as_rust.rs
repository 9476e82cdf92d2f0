//@ expect: runs
// A function is proven through the body of an entry that could run as C, and does not.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 128],
        at: usize,
    }
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {}
    }
    pub fn size(x: i8) -> usize {
        let _g = Guard;
        i8::abs(x) as u8 as usize
    }
    impl Ring {
        pub fn new() -> Ring {
            Ring { buf: [1; 128], at: 0 }
        }
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
        pub fn seek<T>(&mut self, x: i8) {
            self.at = size(x);
        }
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::Ring::new();
            r.seek::<()>(-128);
            r.get()
        })
        .is_err()
    );
}
