//@ expect: agrees
// A variable changes through a borrow that went through a `Cell`.
#![allow(warnings)]
#[stipula::contracts(strict)]
pub mod m {
    pub fn f(a: &mut [u8; 8], n: usize) {
        let mut x = 0usize;
        let c = core::cell::Cell::new(&mut x);
        *c.into_inner() = n;
        a[x] = 1;
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| { m::f(&mut [0; 8], 20) }).is_err());
}
