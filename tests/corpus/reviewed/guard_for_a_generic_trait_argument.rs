//@ expect: runs
// A trait's `ensures` is checked where the caller's `impl` is chosen by an argument other than `Self`.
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
    pub trait Tr<T> {
        #[ensures(result < 8)]
        fn at(&self, t: T) -> usize;
    }
    fn ask<U>(u: U) -> usize
    where
        u8: Tr<U>,
    {
        0u8.at(u)
    }
    pub fn make<T>(t: T) -> Ring
    where
        u8: Tr<T>,
    {
        Ring { buf: [0; 8], at: ask(t) }
    }
}
struct Mine;
impl m::Tr<Mine> for u8 {
    fn at(&self, _: Mine) -> usize {
        9
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(Mine).get()).is_err());
}
