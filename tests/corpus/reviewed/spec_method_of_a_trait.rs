//@ expect: runs
// A provided method's `requires` calls a spec method of its trait, which only an instance can tell.
#[stipula::contracts]
pub mod m {
    pub trait Small {
        #[spec]
        fn is_small(&self) -> bool;
        #[requires(self.is_small())]
        fn one(&self) -> u8 {
            1
        }
    }
    impl Small for u8 {
        #[spec]
        fn is_small(&self) -> bool {
            *self < 4
        }
    }
}
fn main() {
    use m::Small;
    assert_eq!(3u8.one(), 1);
    assert!(std::panic::catch_unwind(|| 4u8.one()).is_err());
}
