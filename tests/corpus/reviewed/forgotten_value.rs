//@ expect: runs
// `mem::forget` runs no `Drop`.
#[stipula::contracts]
pub mod m {
    pub struct D<'a>(&'a mut u8);
    impl Drop for D<'_> {
        fn drop(&mut self) {
            *self.0 = 3;
        }
    }
    pub fn f() -> u8 {
        let mut n = 0;
        std::mem::forget(D(&mut n));
        n
    }
}
fn main() {
    assert_eq!(m::f(), 0);
}
