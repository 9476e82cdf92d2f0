//@ expect: runs
// A clause is undefined where it calls a method against the `requires` of the method's trait.
#[stipula::contracts]
pub mod m {
    pub trait Listed {
        #[requires(n < 4)]
        fn list(&self, n: u8) -> Vec<u8>;
    }
    impl Listed for u8 {
        fn list(&self, n: u8) -> Vec<u8> {
            vec![*self, n]
        }
    }
    #[requires(1u8.list(n)[0] == 1)]
    pub fn take(n: u8) {}
}
fn main() {
    m::take(3);
    assert!(std::panic::catch_unwind(|| m::take(4)).is_err());
}
