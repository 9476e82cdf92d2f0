//@ expect: runs
// A private operator impl behind a private projection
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
    struct Priv(usize);
    impl From<usize> for Priv {
        fn from(at: usize) -> Priv {
            Ring { buf: [0; 8], at }.get();
            Priv(at)
        }
    }
    pub fn new() {
        Priv::from(1);
    }
    trait Fam {
        type A: From<usize>;
    }
    impl Fam for u8 {
        type A = Priv;
    }
    pub fn make<T: Fam>(at: usize) {
        T::A::from(at);
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make::<u8>(9)).is_err());
}
