//@ expect: runs
// Rust drops an instance that only a derived `Default` makes.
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
    #[derive(Default)]
    struct Priv<const N: usize>;
    impl<const N: usize> Drop for Priv<N> {
        fn drop(&mut self) {
            Ring { buf: [0; 8], at: N }.get();
        }
    }
    #[derive(Default)]
    pub struct Pub(Priv<9>);
    pub fn once() {
        let _p = Priv::<4>;
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| drop(m::Pub::default())).is_err());
}
