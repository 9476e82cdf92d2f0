//@ expect: runs
// A closure that Rust clones has captured a private type, whose `Clone` calls another private method.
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
    #[derive(Clone)]
    struct Priv;
    impl Make for Priv {
        fn make(at: usize) -> Ring {
            Ring { buf: [0; 8], at }
        }
    }
    struct W<T>(T, u8);
    impl<T: Make + Clone> Clone for W<T> {
        fn clone(&self) -> Self {
            W(self.0.clone(), T::make(9).get())
        }
    }
    pub fn new() -> Ring {
        Priv::make(3)
    }
    pub fn f() -> impl Fn() -> u8 + Clone {
        let w = W(Priv, 0);
        move || {
            let w = &w;
            w.1
        }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::f().clone()()).is_err());
}
