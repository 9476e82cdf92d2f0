//@ expect: runs
//@ needs: everyday
// An item in a body hides a generic parameter.
#[stipula::contracts]
pub mod u {
    fn h<const N: usize>() -> usize { const N: usize = 7; N }
    pub fn f() -> usize { h::<3>() }
}
fn main() { assert_eq!(u::f(), 7); }
