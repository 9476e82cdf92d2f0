//@ expect: runs
// An overflow in Rust's library breaks a value that is in no signature of the function.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: Vec<u8>,
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn run<T>(x: i8) -> u8 {
        let r = Ring { buf: vec![1; 128], at: i8::abs(x) as u8 as usize };
        r.get()
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::run::<()>(-128)).is_err());
}
