//@ expect: runs
// Plain Rust puts another type behind a private `dyn`.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub struct R {
        a: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn new() -> R {
            R { a: [1; 8], at: 0 }
        }
        pub fn put(&mut self) {
            self.a[self.at] = 5;
        }
    }
    trait Q {
        fn n(&self) -> usize;
    }
    struct S;
    impl Q for S {
        fn n(&self) -> usize {
            0
        }
    }
    struct X;
    impl Q for X {
        fn n(&self) -> usize {
            20
        }
    }
    pub struct B(Box<dyn Q>);
    pub fn near() -> B {
        B(Box::new(S))
    }
    #[plain]
    pub fn far() -> B {
        B(Box::new(X))
    }
    pub fn seek(r: &mut R, b: &B) {
        r.at = b.0.n();
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = Box::new(u::R::new());
            u::seek(&mut r, &u::far());
            r.put();
        })
        .is_err()
    );
}
