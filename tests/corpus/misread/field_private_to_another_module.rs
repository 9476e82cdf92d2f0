//@ expect: agrees
// A `pub(super)` field of another unit is not visible here, so Rust looks behind its `Deref`.
#![allow(warnings)]
mod outer {
    #[stipula::contracts]
    pub mod a {
        pub struct O { pub(super) x: u8, pub inner: I }
        pub struct I { pub x: u8 }
        impl core::ops::Deref for O { type Target = I; fn deref(&self) -> &I { &self.inner } }
        pub fn make() -> O { O { x: 1, inner: I { x: 2 } } }
    }
}
#[stipula::contracts]
pub mod m {
    use crate::outer::a;
    pub fn f() -> u8 { a::make().x }
}
fn main() {
    assert_eq!(m::f(), 2);
}
