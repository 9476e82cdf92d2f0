//@ expect: runs
// The check calls a recursive spec function once for each level.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    #[spec]
    #[decreases(n)]
    fn count(a: &[u8], n: usize) -> u32 {
        if n == 0 { 0 } else { count(a, n - 1) + a[n - 1] }
    }
    #[requires(count(a, a.len()) < 1000)]
    pub fn g(a: &[u8]) {}
}
fn main() {
    m::g(&[1; 60]);
}
