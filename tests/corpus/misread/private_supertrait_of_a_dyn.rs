//@ expect: runs
// A caller reaches a private trait's method through a `dyn`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    trait P {
        fn b(&self, x: u8) -> u8;
    }
    impl P for u8 {
        fn b(&self, x: u8) -> u8 {
            x + 200
        }
    }
    pub fn ok() -> u8 {
        1u8.b(1)
    }
    #[allow(private_bounds)]
    pub trait Q: P {}
    impl Q for u8 {}
    pub fn g(q: &dyn Q, n: u8) -> u8 {
        q.b(n)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| { m::g(&1u8, 99) }).is_err());
}
