//@ expect: runs
//@ needs: everyday
// Two methods with one path have their own symbols and contracts.
#![forbid(unsafe_code)]
#[stipula::contracts(strict)]
pub mod lib {
    pub mod big { pub struct Header(pub u8); }
    pub mod small { pub struct Header(pub u8); }
    pub trait Size { fn size(&self) -> usize; }
    impl Size for big::Header { fn size(&self) -> usize { 1 << 40 } }
    impl Size for small::Header { #[ensures(result < 4)] fn size(&self) -> usize { 3 } }
}
#[stipula::contracts(strict)]
pub mod u {
    use super::lib::{self, Size};
    pub fn pick(a: &[u8; 4]) -> u8 { a[lib::small::Header(0).size()] }
}
fn main() { assert_eq!(u::pick(&[1, 2, 3, 4]), 4); }
