//@ expect: runs
// A derived `Default` calls an `impl` outside the unit, which puts its own type behind the `dyn` of a private field.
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
    pub trait Tr {
        fn at(&self) -> usize;
    }
    struct Own;
    impl Tr for Own {
        fn at(&self) -> usize {
            1
        }
    }
    #[derive(Default)]
    pub struct W {
        f: Box<dyn Tr>,
    }
    pub fn own() -> W {
        W { f: Box::new(Own) }
    }
    pub fn make(w: &W) -> Ring {
        Ring { buf: [0; 8], at: w.f.at() }
    }
}
struct Mine;
impl m::Tr for Mine {
    fn at(&self) -> usize {
        9
    }
}
impl Default for Box<dyn m::Tr> {
    fn default() -> Self {
        Box::new(Mine)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&m::W::default()).get()).is_err());
}
