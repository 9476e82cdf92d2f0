//@ expect: runs
//@ needs: everyday
// A trait is in scope when a glob brings it in under another name, or as `_`.
#[stipula::contracts]
pub mod u {
    pub struct S;
    impl S { pub fn t(&self) -> u8 { 1 } }
    mod ext { pub trait U { fn t(self) -> u8; } impl U for super::S { fn t(self) -> u8 { 2 } } }
    mod prelude { pub use super::ext::U as _; }
    use prelude::*;
    pub fn f() -> u8 { S.t() }
}
fn main() { assert_eq!(u::f(), 2); }
