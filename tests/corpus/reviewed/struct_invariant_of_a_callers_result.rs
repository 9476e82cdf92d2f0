//@ expect: runs
// A caller's closure returns a struct with a written invariant.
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
    #[invariant(self.at < 8)]
    pub struct S {
        pub at: usize,
    }
    pub trait Src<T> {
        fn get(&self) -> T;
    }
    pub fn make<T: Src<S>>(t: T) -> Ring {
        Ring { buf: [0; 8], at: t.get().at }
    }
}
struct Mine;
impl m::Src<m::S> for Mine {
    fn get(&self) -> m::S {
        m::S { at: 9 }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(Mine).get()).is_err());
}
