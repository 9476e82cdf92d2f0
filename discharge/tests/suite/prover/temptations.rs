//! False programs that the prover would prove if it lost one precaution, each beside a true twin.

use super::Proven;

super::cases! {
    equal_floats_are_not_less: refutes
        "pub fn f(x: f64, y: f64) { if x <= y { claim!(x «<= ~ <» y); } }"
    the_bits_of_a_nan_are_not_fixed: refuses
        "pub fn f(x: f64) { let (a, b) = ((x * x).to_bits(), (x * x).to_bits()); claim!(a == «a ~ b»); }"
    nor_are_they_the_same_for_each_element: refuses
        "#[requires(forall(|i: usize| i < 2 ==> a[i].to_bits() == b[i]))]
         pub fn f(a: &[f64; 2], b: &[u64; 2]) { claim!(b[0] == b[«0 ~ 1»]); }"
    a_nan_has_no_match_in_a_permutation: refuses
        "pub fn f(a: &[«u8 ~ f64»]) { claim!(permutation(a, a)); }"
    a_cast_to_a_wider_type_can_wrap: refutes
        "pub fn f(x: i8) { let y = x as «i16 ~ u16»; claim!(y == x); }"
    saturation_has_a_lower_end: refutes
        "#[ensures(a < b ==> result == «0 ~ a - b»)] pub fn f(a: u8, b: u8) -> u8 { a.saturating_sub(b) }"
    offsets_of_windows_add_up: refutes
        "pub fn f(a: &[u8; 3]) { let b = &a[1..]; let c = &b[1..]; claim!(c[0] == a[«2 ~ 1»]); }"
    a_path_that_parts_late: refutes
        "pub fn f(x: bool, y: bool) { let i = 'pick: { if x { if y { break 'pick 1; } } 2 }; claim!(«x && y ~ x» ==> i == 1); }"
    each_return_counts_when_a_callee_is_seen_through_late: refutes
        "fn spin(n: u8) { for _ in 0..n {} }
         #[ensures(result > 0)] pub fn f(n: u8) -> u8 { spin(n); if n == 0 { return 1; } «n ~ n - 1» }"
    a_helper_that_nothing_calls_has_no_context: refutes
        "fn unused(d: u8) -> u8 { 9 / «d.max(1) ~ d» }"

    a_pointer_may_be_known_on_one_path_alone: refuses
        "fn one(_: u8) -> u8 { 1 }
         pub fn f(c: bool, g: fn(u8) -> u8) -> u8 { let h: fn(u8) -> u8 = if c { one } else { «one ~ g» }; 9 / h(0) }"

    a_call_changes_a_length: refutes
        "fn drain(v: &mut Vec<u8>, n: u8) { if n > 0 { drain(v, n - 1) } else { v.clear() } }
         pub fn f() -> u8 { let (mut v, mut w) = (vec![1], vec![1]); drain(&mut «w ~ v», 1); v[0] }"
    a_call_writes_behind_two_borrows: refutes
        "fn clear(p: &mut &mut u8, n: u8) { if n > 0 { clear(p, n - 1) } else { **p = 0 } }
         pub fn f() -> u8 { let (mut a, mut b) = (1, 1); clear(&mut &mut «b ~ a», 1); 9 / a }"
    a_call_writes_behind_a_borrow_in_a_record: refutes
        "fn clear(p: (&mut u8, u8)) { if p.1 > 0 { clear((p.0, p.1 - 1)) } else { *p.0 = 0 } }
         pub fn f() -> u8 { let (mut a, mut b) = (1, 1); clear((&mut «b ~ a», 1)); 9 / a }"
    old_keeps_what_such_a_borrow_pointed_to: refutes
        "#[ensures(*p.0 == old(*p.0))] pub fn f(p: (&mut u8, u8)) { *p.0 = «*p.0 ~ p.1»; }"
    a_returned_borrow_writes_each_field: refutes
        "#[ensures(a.0 == old(a.0))]
         fn same(a: &mut (u8, u8), n: u8) -> &mut (u8, u8) { if n > 0 { same(a, n - 1) } else { a } }
         pub fn f() -> u8 { let mut a = (1, 1); let p = same(&mut a, 1); «let _ = *p ~ *p = (0, 0)»; 9 / a.0 }"
    a_callee_of_a_callee_stores_a_borrow: refutes
        "fn set<'a>(p: &mut &'a mut u8, q: &'a mut u8) { *p = q; }
         #[ensures(*q == old(*q))]
         fn point<'a>(p: &mut &'a mut u8, q: &'a mut u8, n: u8) { if n > 0 { point(p, q, n - 1) } else { set(p, q) } }
         pub fn f() -> u8 {
             let (mut a, mut b) = (1, 1);
             let mut p = &mut a;
             point(&mut p, &mut b, 1);
             «let _ = *p ~ *p = 0»;
             9 / b
         }"

    a_loop_leaves_a_borrow_pointing_elsewhere: refutes
        "pub fn f(n: u8) -> u8 {
             let (mut a, mut b, c) = (1u8, 1u8, 1u8);
             let mut p = &mut a;
             for _ in 0..n { p = &mut b; }
             *p = 0;
             9 / «c ~ b»
         }"
    a_round_writes_through_what_the_one_before_borrowed: refutes
        "pub fn f(n: u8) -> u8 {
             let (mut a, mut b, c) = (1u8, 1u8, 1u8);
             let (mut all, mut i) = ([&mut a], 0);
             while i < n { *all[0] = 0; a = 2; all = [&mut b]; i += 1; }
             9 / «c ~ b»
         }"
    a_range_may_be_empty: refutes
        "#[requires(«low <= high ~ true»)] pub fn f(low: u8, high: u8) -> u8 { for _ in low..high {} high - low }"
    a_loop_in_a_branch_has_only_its_final_invariants: infers
        "pub fn f(a: &[u8; 8], c: bool, n: u8) -> u8 { let mut i = 0; if c { for _ in 0..n { i = (i + 1) % «8 ~ 9»; } } a[i] }"
    an_invariant_of_a_payload_holds_only_in_its_variant: infers
        "pub fn f(a: &[u8], rounds: u8) -> u8 {
             let (mut last, mut x) = (if a.len() > 0 { Some(a.len() - 1) } else { None }, 0);
             for _ in 0..rounds { if let Some(i) = last { x ^= a[i]; last = Some(i / 2); } }
             «x ~ a[0]»
         }"
    an_invariant_names_nothing_that_a_round_makes: refuses
        r#"unsafe extern "C" { safe fn read() -> u8; }
           pub fn f(k: u8) { let mut s = 0; for i in 0..9 { let x = «k ~ read()» as u32; assert!(s == x * i); s += x; } }"#
    halving_takes_its_last_round: infers
        "pub fn f(mut x: u8, a: &[u8; «9 ~ 8»]) -> u8 { let mut n = 0; while x > 0 { x /= 2; n += 1; } a[n] }"
    doubling_takes_its_last_round: infers
        "#[requires(n <= 4)] pub fn f(n: u8, a: &[u8; «17 ~ 16»]) -> u8 { let mut x = 1; for _ in 0..n { x *= 2; } a[x] }"

    nested_quantifiers_have_their_own_variables: refutes
        "pub fn f(a: &[u8; 2]) { claim!((0..2).all(|i| (0..2).all(|j| a[i] == a[«i ~ j»]))); }"
    the_parts_of_a_spec_function_differ: refutes
        "#[spec] #[decreases(n)] fn pair(n: u8) -> (u8, u8) { if n == 0 { (0, 1) } else { pair(n - 1) } }
         pub fn f(n: u8) { claim!(pair(n).0 == pair(n).«0 ~ 1»); }"
    a_spec_function_ends_only_within_its_types: refutes
        "#[spec] #[decreases(n)] fn odd(n: u8) -> int { if n < 0 { odd(n) + 1 } else { 0 } }
         #[requires(«n > 0 ~ true»)] pub fn f(n: u8) { claim!(odd(n - 1) == 0); }"
    its_measure_has_a_floor: refuses
        "#[spec] #[decreases(n)] fn down(n: int) -> int { if n «<= ~ ==» 0 { 0 } else { down(n - 1) } }"
    its_measure_falls_under_a_quantifier_too: refuses
        "#[spec] #[decreases(n)] fn below(n: u8) -> bool { forall(|k: u8| k «< ~ <=» n ==> below(k)) }"
}

#[test]
fn one_spec_function_that_may_not_end_spoils_its_cycle() {
    let proven = Proven::new(
        "#[spec] #[decreases(n)] fn good(n: u8) -> int { if n == 0 { 0 } else { bad(n - 1) } }
         #[spec] #[decreases(n)] fn bad(n: u8) -> int { if n > 5 { good(n - 1) } else { bad(n) + 1 } }
         #[requires(bad(n) > 0)] pub fn f(n: u8) -> u8 { 9 / n }",
    );
    assert!(proven.open().iter().any(|(text, _)| *text == "9 / n"), "{:?}", proven.open());
}
