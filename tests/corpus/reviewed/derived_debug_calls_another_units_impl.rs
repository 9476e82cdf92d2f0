//@ expect: runs
// A derived `Debug` calls another unit's written one, which calls a method of a private type.
#[stipula::contracts]
pub mod a {
    pub trait Show {
        fn show(&self, at: usize) -> u8;
    }
    pub struct W<T>(pub T);
    impl<T: Show> core::fmt::Debug for W<T> {
        fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
            self.0.show(9).fmt(f)
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::a::{self, Show};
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
    impl Show for Priv {
        fn show(&self, at: usize) -> u8 {
            Ring { buf: [0; 8], at }.get()
        }
    }
    #[derive(Debug)]
    pub struct Pub(a::W<Priv>);
    pub fn new() -> Pub {
        Priv.show(3);
        Pub(a::W(Priv))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| format!("{:?}", m::new())).is_err());
}
