//@ expect: runs
// A private type goes behind a `dyn` in a private field of another unit's struct, whose methods the caller calls.
#[stipula::contracts]
pub mod a {
    pub trait Tr {
        fn go(&self, at: usize) -> u8;
    }
    pub struct W(Box<dyn Tr>);
    impl W {
        pub fn new(b: Box<dyn Tr>) -> W {
            W(b)
        }
        pub fn go(&self, at: usize) -> u8 {
            self.0.go(at)
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::a::{self, Tr};
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    struct Priv;
    impl Tr for Priv {
        fn go(&self, at: usize) -> u8 {
            Ring { buf: [0; 8], at }.get()
        }
    }
    pub fn new() -> a::W {
        Priv.go(3);
        a::W::new(Box::new(Priv))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::new().go(9)).is_err());
}
