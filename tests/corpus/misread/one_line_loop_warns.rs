//@ expect: runs
// A loop with a clause, whose body is one expression on one line, gives no warning.
#![deny(warnings)]
#[stipula::contracts]
pub mod m {
    pub fn f(a: &mut [u8]) {
        fill(a)
    }
    fn fill(a: &mut [u8]) {
        #[invariant(a.len() == old(a.len()))]
        for x in a.iter_mut() {
            *x = 1
        }
    }
}
fn main() {
    m::f(&mut [0]);
}
