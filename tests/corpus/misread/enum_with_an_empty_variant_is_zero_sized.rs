//@ expect: runs
// A variant that has no values needs no tag, so a slice of such an enum may be `usize::MAX` long.
#![allow(warnings)]
#[stipula::contracts]
pub mod u {
    #[derive(Clone, Copy)]
    pub enum Never {}
    #[derive(Clone, Copy)]
    pub enum E {
        A,
        B(Never),
    }
    pub fn twice(v: &[E]) -> usize {
        v.len() + v.len()
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| u::twice(&[u::E::A; usize::MAX])).is_err());
}
