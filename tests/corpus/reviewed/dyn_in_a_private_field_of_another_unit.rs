//@ expect: runs
// Another unit puts its types behind a `dyn` in its private field, and this unit compiles the call through it.
#[stipula::contracts]
pub mod a {
    trait Tr {
        fn at(&self) -> usize;
    }
    struct One;
    impl Tr for One {
        fn at(&self) -> usize {
            1
        }
    }
    struct Nine;
    impl Tr for Nine {
        fn at(&self) -> usize {
            9
        }
    }
    pub struct W {
        f: Box<dyn Tr>,
    }
    pub fn one() -> W {
        W { f: Box::new(One) }
    }
    pub fn nine() -> W {
        W { f: Box::new(Nine) }
    }
    impl W {
        pub fn at(&self) -> usize {
            self.f.at()
        }
    }
}
#[stipula::contracts]
pub mod m {
    use super::a;
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    pub fn first() -> Ring {
        make(&a::one())
    }
    pub fn make(w: &a::W) -> Ring {
        Ring { buf: [0; 8], at: w.at() }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&a::nine()).get()).is_err());
}
