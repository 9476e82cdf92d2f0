//@ expect: runs
// A closure that compares a reference does not see it change afterwards.
#[stipula::contracts]
pub mod m {
    pub fn f() -> bool {
        let (p, q) = (1u64, 5u64);
        let mut r = &p;
        let g = || &1 < r;
        r = &q;
        let _ = r;
        g()
    }
}
fn main() {
    assert!(!m::f());
}
