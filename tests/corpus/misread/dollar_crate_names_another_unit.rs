//@ expect: runs
// A unit's macro may name another unit's item by `$crate`.
#[stipula::contracts]
pub mod k {
    pub const Z: usize = 10;
}
#[stipula::contracts]
pub mod u {
    macro_rules! z {
        () => {
            $crate::k::Z
        };
    }
    pub fn g() -> usize {
        z!()
    }
}
fn main() {
    assert_eq!(u::g(), 10);
}
