//@ expect: runs
// A public foreign function returns a struct with a written invariant.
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
    unsafe extern "C" {
        pub safe fn fill_s(s: &mut S);
    }
    pub fn make<T>(_: T) -> Ring {
        let mut s = S { at: 0 };
        fill_s(&mut s);
        Ring { buf: [0; 8], at: s.at }
    }
}
#[unsafe(no_mangle)]
extern "C" fn fill_s(s: &mut m::S) {
    s.at = 9
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(()).get()).is_err());
}
