//@ expect: runs
// A returned closure calls a function on whose `requires` an inferred invariant rests.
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
    #[requires(at < 8)]
    fn make(at: usize) -> Ring {
        Ring { buf: [1; 8], at }
    }
    pub fn maker() -> impl Fn(usize) -> Ring {
        |at| make(at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::maker()(1 << 40).get()).is_err());
}
