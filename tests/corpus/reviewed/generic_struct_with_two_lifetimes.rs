//@ expect: runs
// A generic struct of another unit, with two lifetimes, crosses with a `Vec` as its argument.
#[stipula::contracts]
pub mod u {
    pub struct R<'a, 'b, T> {
        pub a: &'a u8,
        pub b: &'b u8,
        pub v: T,
    }
    pub struct F<T> {
        pub f: fn(T) -> T,
    }
    pub struct G {
        pub f: fn(u8) -> u8,
    }
}
#[stipula::contracts]
pub mod m {
    use super::u::*;
    pub fn h(r: &R<Vec<u8>>) -> usize {
        r.v.len()
    }
}
fn main() {
    assert_eq!(m::h(&u::R { a: &1, b: &1, v: vec![1] }), 1);
}
