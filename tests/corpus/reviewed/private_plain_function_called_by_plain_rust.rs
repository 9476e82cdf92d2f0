//@ expect: runs
// Plain Rust calls a private plain function against its `requires`.
#[stipula::contracts]
pub mod m {
    #[plain]
    #[requires(at < 8)]
    fn h(at: usize) -> usize {
        at
    }
    #[plain]
    pub fn go(at: usize) -> usize {
        h(at)
    }
    pub fn one() -> usize {
        h(1)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::go(9)).is_err());
}
