//@ expect: agrees
// `Iterator::count` comes before an inherent method that takes `&self`.
#![allow(warnings)]
impl Iterator for m::I { type Item = u8; fn next(&mut self) -> Option<u8> { None } }
#[stipula::contracts]
pub mod m {
    pub struct I; impl I { fn count(&self) -> usize { 5 } }
    pub fn f() -> usize { I.count() }
}
fn main() {
    assert_eq!(m::f(), 0);
}
