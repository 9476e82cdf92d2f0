//@ expect: runs
// Rust drops another unit's generic type, whose `Drop` calls a private method that needs its checks.
#[stipula::contracts]
pub mod a {
    pub trait Finish {
        fn finish(&self);
    }
    pub struct Guard<T: Finish>(pub T);
    impl<T: Finish> Drop for Guard<T> {
        fn drop(&mut self) {
            self.0.finish()
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::a::{self, Finish};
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
    #[requires(at < 8)]
    fn ring(at: usize) -> Ring {
        Ring { buf: [0; 8], at }
    }
    impl Finish for Priv {
        fn finish(&self) {
            ring(self.0).get();
        }
    }
    pub struct Pub(a::Guard<Priv>);
    pub fn new(at: usize) -> Pub {
        Pub(a::Guard(Priv(at)))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| drop(m::new(9))).is_err());
}
