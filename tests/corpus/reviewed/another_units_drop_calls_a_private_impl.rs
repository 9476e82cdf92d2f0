//@ expect: runs
// Rust drops another unit's generic type, whose `Drop` calls a method of a private type.
#[stipula::contracts]
pub mod a {
    pub trait Finish {
        fn finish(&self);
    }
    #[derive(Default)]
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
    #[derive(Default)]
    struct Priv(usize);
    impl Finish for Priv {
        fn finish(&self) {
            Ring { buf: [0; 8], at: 8 - self.0 }.get();
        }
    }
    #[derive(Default)]
    pub struct Pub(a::Guard<Priv>);
    pub fn once() {
        Priv(3).finish()
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| drop(m::Pub::default())).is_err());
}
