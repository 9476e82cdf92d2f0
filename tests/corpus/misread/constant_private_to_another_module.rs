//@ expect: agrees
// A `pub(super)` constant of another unit is not visible here, so Rust takes the trait's.
#![allow(warnings)]
mod outer {
    #[stipula::contracts]
    pub mod a {
        pub struct O;
        impl O { pub(super) const K: u8 = 1; }
    }
}
#[stipula::contracts]
pub mod m {
    use crate::outer::a;
    trait T { const K: u8 = 2; }
    impl T for a::O {}
    pub fn f() -> u8 { a::O::K }
}
fn main() {
    assert_eq!(m::f(), 2);
}
