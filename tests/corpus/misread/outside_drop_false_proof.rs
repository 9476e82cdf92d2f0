//@ expect: agrees
//@ needs: everyday
// A `Drop` that stands outside the unit runs, or the unit is refused.
#[stipula::contracts]
pub mod u {
    pub struct Guard<'a> { pub flag: &'a mut u8 }
    pub fn f() -> u8 { let mut x = 0; { let _g = Guard { flag: &mut x }; } x }
}
impl Drop for u::Guard<'_> { fn drop(&mut self) { *self.flag = 1; } }
fn main() { assert_eq!(u::f(), 1); }
