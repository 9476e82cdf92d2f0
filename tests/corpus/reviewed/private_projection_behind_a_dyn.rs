//@ expect: runs
// A private trait's method is called on a caller's dyn of a subtrait's default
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
    trait Inner {
        fn ring(&self, at: usize) -> Ring;
    }
    struct Priv;
    impl Inner for Priv {
        fn ring(&self, at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    pub fn new() -> Ring {
        Priv.ring(1)
    }
    trait Fam {
        const V: Self::A;
        type A: Inner;
    }
    impl Fam for u8 {
        const V: Priv = Priv;
        type A = Priv;
    }
    pub fn make<T: Fam>(at: usize) -> Ring {
        let v = T::V;
        let d: &dyn Inner = &v;
        d.ring(at)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make::<u8>(9).get()).is_err());
}
