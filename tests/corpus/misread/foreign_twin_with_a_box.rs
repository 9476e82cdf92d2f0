//@ expect: agrees
// A foreign function with an `ensures` takes a type that cannot cross.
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
    unsafe extern "C" {
        #[ensures(result < 8)]
        safe fn labs(x: usize, f: Box<u8>) -> usize;
    }
    pub fn make<T>(x: usize, t: T) -> Ring {
        Ring { buf: [0; 8], at: labs(x, Box::new(0)) }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, ()).get()).is_err());
}
