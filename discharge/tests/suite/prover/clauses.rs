//! Quantifiers, definedness, written invariants, measures, spec functions and permutations.

use super::{Proven, no_solver, unit};

super::cases! {
    a_read_under_forall_must_be_in_range: refutes
        "#[requires(«n <= a.len() ~ true»)] #[ensures(forall(|i: usize| i < n ==> a[i] <= 255))] pub fn f(a: &[u8], n: usize) {}"
    undefined_fails_under_not_too: refutes
        "#[requires(«a.len() > 0 ~ true»)] pub fn f(a: &[u8]) { claim!(!(a[0] > 255)); }"
    a_let_is_evaluated_where_it_stands: refutes
        "#[spec] fn first(a: &[u8]) -> u8 { a[0] }
         #[requires(«a.len() > 0 ~ true»)] #[ensures({ let x = first(a); a.len() == 0 || x == a[0] })] pub fn f(a: &[u8]) {}"
    a_let_holds_its_value_in_later_tests_and_arms: refutes
        "#[spec] fn less(x: u8) -> Option<u8> { x.checked_sub(1) }
         pub fn f(x: u8) { claim!(if let y = less(x) && let Some(z) = y && z > 0 { z + «1 ~ 2» == x } else { x < 2 }); }"
    a_let_under_a_quantifier_keeps_its_bounds: refutes
        "#[spec] fn size(a: &[u8]) -> usize { a.len() }
         #[requires(forall(|i: usize| { let n = size(a); i < n ==> a[i] > «0 ~ -1» }))]
         pub fn f(a: &[u8]) -> u8 { if a.len() > 0 { 9 / a[0] } else { 0 } }"
    a_recursive_call_in_a_let_must_end: refuses
        "#[spec] fn half(n: u32) -> u32 { n / 2 }
         #[spec] #[decreases(n)] fn bits(n: u32) -> int { if n == 0 { 0 } else { let m = «half(n) ~ half(n) + 1»; let r = bits(m); r + 1 } }"
    exists_needs_a_witness: refutes
        "#[requires(«a.len() > 0 ~ true» && forall(|i: usize| i < a.len() ==> a[i] == x))]
         #[ensures(exists(|i: usize| i < a.len() && a[i] == result))]
         pub fn f(a: &[i32], x: i32) -> i32 { if a.len() > 0 { a[0] } else { x } }"
    a_match_in_a_claim_follows_the_code_before_it: refutes
        "pub fn f(x: u8) { let less = x.checked_sub(1); claim!(match less { Some(y) if y > 0 => y < x, _ => x <= «1 ~ 0» }); }"
    old_is_the_state_on_entry: refutes
        "#[ensures(*a == old(*b) && *b == old(*a))] pub fn f(a: &mut i32, b: &mut i32) { let t = *a; *a = *b; *b = «t ~ *a»; }"
    an_invariant_must_hold_on_entry_and_be_kept: refutes
        "#[requires(n < 100)] #[ensures(result == n)]
         pub fn f(n: u32) -> u32 { let mut i = «0 ~ 1»; #[invariant(i <= n)] while i < n { i += «1 ~ 2»; } i }"
    continue_owes_the_invariant: refutes
        "pub fn f(a: &[i32]) { let mut seen = 0usize; #[invariant(seen «<= ~ ==» i)] for i in 0..a.len() { if a[i] < 0 { continue; } seen += 1; } }"
    a_range_ends_one_step_past: refutes
        "pub fn f(n: u8) {
             #[invariant(i <= n «+ 1 ~ + 0»)] for i in 0..=n {}
             #[invariant(i >= «-1 ~ 0»)] for i in (0..n).rev() {}
             #[invariant(i % 3 == 0 && i <= n + «2 ~ 1»)] for i in (0..n).step_by(3) {}
         }"
    a_loop_measure_must_fall: refutes
        "#[requires(«step > 0 ~ true»)]
         pub fn f(mut left: u32, step: u32) { #[decreases(left)] while left > 0 { left = left.saturating_sub(step); } }"
    a_measure_must_not_be_negative: refutes
        "pub fn f(mut x: i8) { #[decreases(x)] while x > «0 ~ -5» { x -= 1; } }"
    a_recursion_must_fall: refutes
        "#[decreases(n)] pub fn even(n: u8) -> bool { n == 0 || odd(n - 1) }
         #[decreases(n)] pub fn odd(n: u8) -> bool { n != 0 && even(n - «1 ~ 0») }"
    a_spec_function_is_unfolded: refutes
        "#[spec] fn inside(a: &[u8], i: usize) -> bool { i «< ~ <=» a.len() }
         #[requires(inside(a, i))] pub fn f(a: &[u8], i: usize) -> u8 { a[i] }"
    a_recursive_one_too: refutes
        "#[spec] #[decreases(n)] fn sum(a: &[u8], n: usize) -> int { if n == 0 || n > a.len() { 0 } else { sum(a, n - 1) + a[n - 1] } }
         #[requires(a.len() < 100)] #[ensures(result == sum(a, a.len()))]
         pub fn f(a: &[u8]) -> u32 { let mut s = 0; #[invariant(s == sum(a, i))] for i in 0..a.len() { s += u32::from(a[«i ~ 0»]); } s }"
    it_is_defined_everywhere_unless_it_can_fail: refuses
        "#[spec] #[decreases(b)] fn gcd(a: u32, b: u32) -> u32 { if b == 0 { a / «1 ~ a» } else { gcd(b, a % b) } }
         pub fn f(a: u32, b: u32) { claim!(gcd(a, b) == gcd(a, b)); }"
    a_call_that_is_not_reached_defines_nothing: refutes
        "#[spec] #[decreases(n)] fn first(a: [u8; 1], n: u8) -> u8 { if n == 0 { a[0] } else { first(a, n - 1) } }
         pub fn f(x: u8) -> u8 {
             let less = if x > 0 { Some([x - 1]) } else { None };
             claim!(match less { Some(a) => first(a, 0) < x, None => true });
             9 / «x.max(1) ~ x»
         }"
    on_constants_it_is_computed: refutes
        "#[spec] #[decreases(n)] fn factorial(n: u32) -> int { if n == 0 { 1 } else { n * factorial(n - 1) } }
         pub fn f() { claim!(factorial(6) == «720 ~ 721»); }"
    an_exchange_is_a_permutation: refutes
        "#[requires(i < a.len() && j < a.len())] #[ensures(permutation(a, old(a)))]
         pub fn f(a: &mut [i32], i: usize, j: usize) { a.swap(0, i); let t = a[i]; a[i] = a[j]; a[j] = «t ~ a[i]»; }"
    a_permutation_keeps_the_elements: refuses
        "#[ensures(permutation(a, old(a)))] pub fn mix(a: &mut [u8]) { if a.len() > 1 { a.swap(0, 1); mix(&mut a[1..]); } }
         #[requires(a.len() > 0 && a[0] == 3 && forall(|k: usize| k < a.len() ==> a[k] < 9))]
         pub fn f(a: &mut [u8]) { mix(a); claim!(a[0] «< 9 ~ == 3» && exists(|k: usize| k < a.len() && a[k] == «3 ~ 4»)); }"
    a_power_gains_a_factor: refutes
        "#[requires(n < 9 && b < 9)] pub fn f(b: u32, n: u32) { claim!(b.pow(n + 1) == «b ~ 2» * b.pow(n)); }"
    so_is_one_of_a_part: refutes
        "#[ensures(permutation(a, old(a)))] pub fn mix(a: &mut [u8]) { a.reverse(); }
         #[requires(n <= a.len())] #[ensures(permutation(a, old(a)))]
         pub fn f(a: &mut [u8], n: usize) { mix(&mut a[n..]); «mix(&mut a[..n]) ~ a[..n].fill(0)»; }"
}

#[test]
fn a_spec_function_that_may_not_end_defines_nothing() {
    let proven = Proven::new(
        "#[spec] #[decreases(n)] fn bad(n: u32) -> int { bad(n) + 1 }
         #[requires(bad(n) > 0)] pub fn f(n: u32) -> u32 { 9 / n }",
    );
    assert!(proven.open().iter().any(|(text, _)| *text == "9 / n"), "{:?}", proven.open());
}

#[test]
fn with_the_solver_off_a_clause_that_cannot_be_checked_is_not_assumed() {
    let source = "pub fn f(a: &[u8; 4], i: usize) -> u8 { claim!(i < 4 || forall(|k: int| k * k < 0)); claim!(forall(|k: int| i < 4 + k * 0)); a[i] }";
    let proven = Proven::with(unit(source), &no_solver());
    assert!(proven.open().iter().any(|(text, _)| *text == "a[i]"), "{:?}", proven.open());
}
