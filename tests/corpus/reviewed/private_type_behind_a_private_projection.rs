//@ expect: runs
// A private trait's associated type, for a type that the caller chooses, is a private type whose method is called.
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
    trait Make {
        fn make(at: usize) -> Ring;
    }
    trait Family {
        type A: Make;
    }
    struct Priv;
    impl Make for Priv {
        fn make(at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    impl Family for u8 {
        type A = Priv;
    }
    pub fn new() -> Ring {
        Priv::make(3)
    }
    pub fn make<T: Family>(at: usize) -> Ring {
        T::A::make(at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make::<u8>(9).get()).is_err());
}
