//@ expect: agrees
// An inherent method outside the unit is for a type that has no name.
#![allow(warnings)]
impl<T> m::W<T> { pub fn k(&self) -> u8 { 1 } }
#[stipula::contracts]
pub mod m {
    pub struct W<T>(pub T); impl<T> core::ops::Deref for W<T> { type Target = S; fn deref(&self) -> &S { &S } } pub struct S; impl S { fn k(&self) -> u8 { 2 } }
    pub fn f() -> u8 { W(|| 1).k() }
}
fn main() {
    assert_eq!(m::f(), 1);
}
