//@ expect: runs
// A bound on `&T` settles nothing while `T` is unknown.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    fn count<T>(a: &T) -> usize
    where
        for<'a> &'a T: IntoIterator<Item = &'a u8>,
    {
        a.into_iter().count()
    }
    pub fn f() -> usize {
        count(&vec![1])
    }
    pub fn g() -> usize {
        count(&vec![1u8]) + count(&[1u8, 2])
    }
}
fn main() {
    assert_eq!((m::f(), m::g()), (1, 3));
}
