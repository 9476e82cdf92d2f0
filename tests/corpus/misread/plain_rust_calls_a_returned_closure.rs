//@ expect: runs
// Plain Rust calls a closure that a private function gives; and generic code puts one behind a `dyn`.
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
    fn mk() -> impl Fn(&mut R, usize) {
        |r, n| r.at = n
    }
    pub fn one(r: &mut R) {
        mk()(r, 1)
    }
    #[plain]
    pub fn far(r: &mut R) {
        mk()(r, 20)
    }
}
#[stipula::contracts]
pub mod v {
    pub fn w<T>(t: T, a: &[u8; 2]) -> u8 {
        let mut i = 0;
        {
            let f: &mut dyn FnMut() = &mut || {
                let _ = &t;
                i = 9
            };
            f();
        }
        a[i]
    }
    pub fn x(a: &[u8; 2]) -> u8 {
        w(1u8, a)
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = Box::new(u::R::new());
            u::far(&mut r);
            r.put();
        })
        .is_err()
    );
    assert!(std::panic::catch_unwind(|| v::x(&[1, 2])).is_err());
}
