//@ expect: agrees
//@ needs: everyday
// A `Vec` from outside has its own meaning, or the unit is refused.
pub struct Vec<T>(Option<T>);
impl<T> Vec<T> { fn new() -> Self { Vec(None) } fn push(&mut self, x: T) { self.0 = Some(x) } fn len(&self) -> usize { self.0.is_some() as usize } }
#[stipula::contracts]
pub fn f() -> usize { let mut v = Vec::new(); v.push(1u8); v.push(2); v.len() }
fn main() { assert_eq!(f(), 1); }
