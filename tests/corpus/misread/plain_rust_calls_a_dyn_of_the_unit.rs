//@ expect: runs
// Plain Rust calls the unit's closure through a private static.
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
    static SEEK: &(dyn Fn(&mut R, usize) + Sync) = &|r, n| r.at = n;
    pub fn one(r: &mut R) {
        SEEK(r, 1)
    }
    #[plain]
    pub fn far(r: &mut R) {
        SEEK(r, 20)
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
}
