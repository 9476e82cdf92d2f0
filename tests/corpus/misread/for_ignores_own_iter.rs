//@ expect: runs
//@ needs: everyday
// A `for` calls the `iter` that Rust finds, which here is the unit's own.
#[stipula::contracts]
pub mod u {
    pub trait Ext { fn iter(&self) -> [u8; 1]; }
    impl Ext for [u8; 3] { fn iter(&self) -> [u8; 1] { [9] } }
    pub fn f(a: [u8; 3]) -> u8 { let mut n = 0; for _ in a.iter() { n += 1 } n }
}
fn main() { assert_eq!(u::f([1,2,3]), 1); }
