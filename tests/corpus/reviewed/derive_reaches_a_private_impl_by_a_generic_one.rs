//@ expect: runs
// A derived `Default` calls a written generic one, which calls a method of a private type.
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
    pub trait Make {
        fn make(at: usize) -> Ring;
    }
    #[derive(Default)]
    struct Priv;
    impl Make for Priv {
        fn make(at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    struct W<T>(Option<T>, u8);
    impl<T: Make> Default for W<T> {
        fn default() -> Self {
            W(None, T::make(9).get())
        }
    }
    #[derive(Default)]
    pub struct Pub(W<Priv>);
    pub fn new() -> Ring {
        Priv::make(3)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::Pub::default()).is_err());
}
