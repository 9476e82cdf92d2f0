//@ expect: runs
// Another unit's open `decreases`, in a function that is seen through.
#[stipula::contracts]
pub mod a {
    #[decreases(7 - at)]
    pub fn down<T>(at: usize, _: T) -> usize {
        at
    }
}
#[stipula::contracts]
pub mod m {
    use super::a;
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn make<T>(at: usize, t: T) -> Ring {
        a::down(at, t);
        Ring { buf: [0; 8], at }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, 0u8).get()).is_err());
}
