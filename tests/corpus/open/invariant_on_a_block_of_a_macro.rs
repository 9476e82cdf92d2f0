//@ expect: runs
// The body of a loop with an invariant is a fragment of a macro.
#[stipula::contracts]
pub mod m {
    pub fn a(k: usize) -> usize {
        let mut s = k;
        macro_rules! once { ($b:block) => { #[invariant(s < 4)] for _ in 0..1 $b } }
        once!({ s = k + 1 });
        s
    }
}
fn main() {
    assert_eq!(m::a(1), 2);
    assert!(std::panic::catch_unwind(|| m::a(4)).is_err());
}
