//@ expect: error
// A clause calls a private getter of another module, whose own `requires` is part of the clause's meaning.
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
    pub mod s {
        pub struct S {
            n: usize,
        }
        pub fn new(n: usize) -> S {
            S { n }
        }
        impl S {
            #[requires(self.n < 8)]
            pub(super) fn small(&self) -> usize {
                self.n
            }
            pub(super) fn n(&self) -> usize {
                self.n
            }
        }
    }
    #[requires(s.small() > 0)] //~ ERROR
    pub fn make<T>(s: &s::S, _: T) -> Ring {
        Ring { buf: [0; 8], at: s.n() }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&m::s::new(9), ()).get()).is_err());
}
