//@ expect: runs
// A caller reaches a private trait's method through a generic function.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    #[derive(Default)]
    pub struct R {
        s: [u8; 8],
        at: usize,
    }
    impl R {
        pub fn put(&mut self) {
            self.s[self.at] = 1;
        }
    }
    trait Seek {
        fn seek(&mut self);
    }
    impl Seek for R {
        fn seek(&mut self) {
            self.at = 20
        }
    }
    pub fn reset(r: &mut R) {
        r.seek();
        r.at = 0
    }
    #[allow(private_bounds)]
    pub fn jump<X: Seek>(x: &mut X) {
        x.seek()
    }
}
fn main() {
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::R::default();
            m::jump(&mut r);
            r.put();
        })
        .is_err()
    );
}
