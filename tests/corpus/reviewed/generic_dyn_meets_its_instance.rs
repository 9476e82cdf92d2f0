//@ expect: runs
// Generic code puts a type behind `dyn Tr<T>` in a private field, and other code reads it as `dyn Tr<u8>`.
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
        fn at(&self) -> usize;
    }
    struct Own;
    impl Tr<u8> for Own {
        fn at(&self) -> usize {
            1
        }
    }
    pub struct W<T> {
        f: Box<dyn Tr<T>>,
    }
    pub fn wrap<T>(f: Box<dyn Tr<T>>) -> W<T> {
        W { f }
    }
    pub fn own() -> W<u8> {
        W { f: Box::new(Own) }
    }
    pub fn make(w: &W<u8>) -> Ring {
        Ring { buf: [0; 8], at: w.f.at() }
    }
}
struct Mine;
impl m::Tr<u8> for Mine {
    fn at(&self) -> usize {
        9
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&m::wrap(Box::new(Mine))).get()).is_err());
}
