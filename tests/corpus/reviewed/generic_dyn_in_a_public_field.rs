//@ expect: runs
// A `dyn` with a generic argument, in a public field of a generic struct, is the caller's to make.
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
        pub f: Box<dyn Tr<T>>,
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
    assert!(std::panic::catch_unwind(|| m::make(&m::W { f: Box::new(Mine) }).get()).is_err());
}
