//@ expect: agrees
//@ needs: everyday
// An inherent method outside the unit is called, or the unit is refused.
#![forbid(unsafe_code)]
#[stipula::contracts(strict)]
pub mod u {
    pub struct S(pub Vec<u8>);
    pub trait Name { fn name(&self) -> &[u8]; }
    impl Name for S { fn name(&self) -> &[u8] { &self.0 } }
    pub fn f(s: &S) -> &'static [u8] { s.name() }
}
impl u::S { pub fn name(&self) -> &'static [u8] { b"static" } }
fn main() { let s = u::S(vec![1; 1<<24]); let n = u::f(&s); drop(s); assert_eq!(n[0], b's'); }
