//@ expect: runs
// A derived `Clone` copies only if it knows of the `Copy`, which a later attribute derives.
#[stipula::contracts]
pub mod m {
    #[derive(Copy)]
    struct K(u8);
    impl Clone for K {
        fn clone(&self) -> K {
            K(self.0 ^ 1)
        }
    }
    #[rustfmt::skip]
    #[derive(Clone)]
    #[derive(Copy)]
    struct V(K);
    pub fn f(x: u8) -> u8 {
        V(K(x)).clone().0.0
    }
}
fn main() {
    assert_eq!(m::f(0), 1);
}
