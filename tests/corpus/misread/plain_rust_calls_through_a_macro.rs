//@ expect: runs
// Plain Rust calls a private function through the unit's macro.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    fn add(x: u8) -> u8 {
        x + 200
    }
    pub fn ok() -> u8 {
        add(1)
    }
    macro_rules! call {
        ($x:expr) => {
            add($x)
        };
    }
    #[plain]
    pub fn g(x: u8) -> u8 {
        call!(x)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| { m::g(99) }).is_err());
}
