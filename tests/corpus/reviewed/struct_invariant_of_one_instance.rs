//@ expect: runs
// A public generic function owes the written invariant of a struct in one instance alone.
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
    #[invariant(self.at < 8)]
    pub struct S {
        pub at: usize,
    }
    pub fn id<T>(t: T) -> T {
        t
    }
    pub fn make<T>(at: usize, _: T) -> Ring {
        Ring { buf: [0; 8], at: id(S { at }).at }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, ()).get()).is_err());
}
