//! Lemmas and ghosts count only as far as they are proven, and leave no code.

use crate::support::*;

const TRIANGLE: &str = "#[spec] #[decreases(n)] fn tri(n: u32) -> int { if n == 0 { 0 } else { tri(n - 1) + n } }";

#[test]
fn a_lemma_carries_an_induction_and_leaves_no_code() {
    let compiled = check(&format!(
        "{TRIANGLE}
        #[lemma] #[ensures(2 * tri(n) == n * (n + 1))] #[decreases(n)]
        fn gauss(n: u32) {{ if n > 0 {{ gauss(n - 1); }} }}
        #[ensures(result == tri(n))]
        pub fn closed(n: u32) -> u64 {{ gauss(n); n as u64 * (n as u64 + 1) / 2 }}"
    ));
    assert_eq!(obligation(&compiled, "closed", "ensures")["status"], "proven");
    assert!(!compiled.c.unwrap().source.contains("gauss"));
}

#[test]
fn each_way_to_prove_too_much_is_an_error() {
    check(
        "#[lemma] #[ensures(n < 4)] fn wrong(n: usize) {} //~ error[not-proven] ... a lemma has no code
        #[lemma] #[ensures(false)] fn circular() { circular() } //~ error[may-not-terminate]
        #[lemma] #[ensures(false)] fn endless() { loop {} } //~ error[may-not-terminate]
        #[lemma] #[ensures(n < 4)] fn asserts(n: usize) { assert!(n < 4) } //~ error[not-proven]
        #[lemma] #[requires(n < 4)] #[ensures(n < 4)] fn given(n: usize) {}
        pub fn calls(n: usize) { given(n) } //~ error[not-proven]
        #[lemma] #[ensures(n < 4)] fn by_a_helper(n: usize) { helper(n) }
        fn helper(n: usize) { assert!(n < 4) } //~ error[may-panic]",
    );
}

#[test]
fn with_the_solver_off_nothing_rests_on_a_lemma() {
    let source = "#[lemma] #[requires(n < 5)] #[ensures(n < 4)] fn wrong(n: usize) {} //~ not verified
        pub fn at(a: &[u8; 5], n: usize) -> u8 { wrong(n); a[n] } //~ not verified";
    assert_eq!(obligation(&check_in(&solver_off(), source), "at", "bounds")["status"], "runtime");
}

#[test]
fn what_reads_a_ghost_must_be_proven() {
    check(
        "pub fn wrong(n: u8) { let next = ghost!(n + 1); claim!(next == n); } //~ error[uncheckable]
        pub fn undefined(a: &[u8]) { let first = ghost!(a[0]); } //~ error[uncheckable]
        pub fn kept(a: &mut [u8; 1]) { let was: Ghost<&[u8; 1]> = ghost!(a); a[0] = 1; claim!(was[0] == 1); } //~ error[uncheckable]
        #[derive(PartialEq)] pub struct Counted(pub Ghost<int>);
        pub fn equal(a: Counted, b: Counted) { if a == b { claim!(a.0 == b.0); } } //~ error[uncheckable]
        #[requires(a.0 > 0)] pub fn given(a: Counted) {} //~ error[uncheckable]",
    );
}
