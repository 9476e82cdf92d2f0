//@ expect: runs
// A function that runs as Rust assumes the written invariant of a struct none of whose fields it can name.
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
        #[derive(Default)]
        #[invariant(self.n >= 1 && self.n <= 8)]
        pub struct S {
            n: usize,
        }
        impl S {
            pub(super) fn n(&self) -> usize {
                self.n
            }
        }
    }
    pub fn make<T>(s: &s::S, _: T) -> Ring {
        Ring { buf: [0; 8], at: 8 - s.n() }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&m::s::S::default(), ()).get()).is_err());
}
