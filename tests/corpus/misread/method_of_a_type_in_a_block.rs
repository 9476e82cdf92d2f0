//@ expect: agrees
// Which method a type of a block has rests on an `impl` of the standard library.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    pub fn f() -> u8 {
        struct P<T>(Option<T>);
        trait A { fn k(&self) -> u8 { 1 } }
        trait B { fn k(&self) -> u8 { 0 } }
        impl<T: Ord> A for P<T> {}
        impl<T> B for &P<T> {}
        (&P::<core::cell::Cell<u8>>(None)).k()
    }
}
fn main() {
    assert_eq!(m::f(), 1);
}
