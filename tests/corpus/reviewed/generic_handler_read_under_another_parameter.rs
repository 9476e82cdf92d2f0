//@ expect: runs
// A generic closure goes behind `dyn Fn(T)`, which another function calls as `dyn Fn(usize)`.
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
    pub struct H<T>(Box<dyn Fn(T, usize) -> u8>);
    fn ring(at: usize) -> Ring {
        Ring { buf: [0; 8], at }
    }
    pub fn new() -> Ring {
        ring(0)
    }
    pub fn h<T>() -> H<T> {
        let h: H<T> = H(Box::new(|_, at| ring(at).get()));
        h
    }
    pub fn go<U>(h: &H<U>, u: U, at: usize) -> u8 {
        (h.0)(u, at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::go(&m::h(), 0u8, 9)).is_err());
}
