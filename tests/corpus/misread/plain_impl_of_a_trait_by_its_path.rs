//@ expect: runs
// The trait of a plain `impl` is not in scope.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    pub struct S(u8);
    #[plain]
    impl core::ops::Add for S {
        type Output = S;
        fn add(self, o: S) -> S {
            S(self.0 + o.0)
        }
    }
    pub fn f() -> u8 {
        (S(1) + S(2)).0
    }
}
fn main() {
    assert_eq!(u::f(), 3);
}
