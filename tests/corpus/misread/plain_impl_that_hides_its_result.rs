//@ expect: agrees
// A `#[plain]` method returns the `impl Trait` of its trait.
#[stipula::contracts]
pub mod m {
    pub trait L { fn items(&self) -> impl Iterator<Item = u8>; }
    #[plain]
    impl L for u16 {
        fn items(&self) -> impl Iterator<Item = u8> { 1..2 }
    }
    pub fn f() -> Option<u8> { 1u16.items().next() }
}
fn main() {
    assert_eq!(m::f(), Some(1));
}
