//@ expect: runs
// A caller's generic method is given a private type.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub struct R {
        a: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn put(&mut self) {
            self.a[self.at] = 5;
        }
    }
    struct P(usize);
    impl From<usize> for P {
        fn from(n: usize) -> P {
            P(n)
        }
    }
    impl From<P> for R {
        fn from(p: P) -> R {
            R { a: [0; 8], at: p.0 }
        }
    }
    pub fn one() -> R {
        P::from(1).into()
    }
    pub trait Source {
        fn read<T: From<usize> + Into<R>>(&self) -> R;
    }
    pub fn load(s: impl Source) -> R {
        s.read::<P>()
    }
}
struct X;
impl u::Source for X {
    fn read<T: From<usize> + Into<u::R>>(&self) -> u::R {
        T::from(20).into()
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            Box::new(u::load(X)).put();
        })
        .is_err()
    );
}
