//! Contracts at calls, seeing through helpers, and function pointers.

use super::Proven;
use stipula_ir::Cause;

super::cases! {
    a_call_owes_the_requires: refutes
        "#[requires(a >= b)] pub fn gap(a: u32, b: u32) -> u32 { a - b }
         #[requires(a >= b)] pub fn f(a: u32, b: u32) -> u32 { gap(«a, b ~ b, a») }"
    a_guard_ends_when_its_variable_is_overwritten: refutes
        "#[requires(d > 0)] pub fn share(d: u32) -> u32 { 9 / d }
         pub fn f(mut d: u32, e: u32) -> u32 { if d > 0 { d = «d.max(e) ~ e»; share(d) } else { 0 } }"
    ensures_names_a_parameter_as_it_was: refutes
        "#[ensures(result == x)] pub fn f(mut x: u8) -> u8 { let first = x; x /= 2; «first ~ x» }"
    every_return_owes_the_ensures: refutes
        "#[ensures(result <= hi)] pub fn f(x: i32, hi: i32) -> i32 { if x < 0 { return «hi ~ 0»; } x.min(hi) }"
    recursion_uses_the_contract: refutes
        "#[ensures(result <= n)] pub fn f(n: u32) -> u32 { if n == 0 { 0 } else { f(n / 2).saturating_add(«1 ~ 2») } }"
    a_helper_is_proven_where_it_is_called: refutes
        "fn item(a: &[u8], i: usize) -> u8 { a[i] }
         fn pair(a: &[u8], i: usize) -> u8 { item(a, i) ^ item(a, 0) }
         pub fn f(a: &[u8], n: usize) -> u8 { if n «< ~ <=» a.len() { pair(a, n) } else { 0 } }
         pub fn g(a: &[u8; 2]) -> u8 { item(a, «1 ~ 2») }"
    a_public_function_has_every_caller: refutes
        "« ~ pub» fn item(a: &[u8], i: usize) -> u8 { a[i] } pub fn f(a: &[u8; 2]) -> u8 { item(a, 1) }"
    so_has_one_that_a_pointer_leads_to: refutes
        "fn share(d: u8) -> u8 { 9 / d } fn one(_: u8) -> u8 { 1 }
         pub fn f() -> u8 { share(1) } pub fn g() -> fn(u8) -> u8 { «one ~ share» }"
    a_recursive_caller_is_a_context_too: refutes
        "fn share(d: u8) -> u8 { 9 / d }
         fn down(n: u8) -> u8 { if n == 0 { share(«1 ~ n») } else { down(n - 1) } }
         pub fn f() -> u8 { down(2) }"
    a_helper_with_a_loop_is_seen_through: infers
        "fn skip(s: &[u8], mut at: usize) -> usize { while at < s.len() && s[at] == b' ' { at += «1 ~ 2»; } at }
         pub fn f(s: &[u8]) -> &[u8] { &s[skip(s, 0)..] }"
    a_loop_in_a_helper_is_proven_in_context: infers
        "fn sum(a: &[u8]) -> u16 { let mut total = 0; for &x in a { total += u16::from(x); } total }
         pub fn f(a: &[u8; «257 ~ 258»]) -> u16 { sum(a) }"
    a_struct_invariant_is_owed_and_assumed: refutes
        "#[invariant(self.at < 4)] pub struct R { pub at: usize, pub all: [u8; 4] }
         impl R { pub fn next(&mut self) -> u8 { let x = self.all[self.at]; self.at = (self.at + 1) % «4 ~ 5»; x } }"
    a_known_pointer_is_a_call: refuses
        "#[requires(d > 0)] fn share(d: u32) -> u32 { 9 / d } pub fn f() -> u32 { let g: fn(u32) -> u32 = share; g(«1 ~ 0») }"
    also_through_a_helper: refuses
        "#[requires(d > 0)] fn share(d: u32) -> u32 { 9 / d }
         fn apply(g: fn(u32) -> u32, x: u32) -> u32 { g(x) }
         pub fn f() -> u32 { apply(share, «1 ~ 0») }"
    each_target_of_a_pointer_counts: refutes
        "fn odd(x: u32) -> u32 { x | 1 } fn other(x: u32) -> u32 { x «| 2 ~ & !1» }
         const ALL: [fn(u32) -> u32; 2] = [odd, other];
         pub fn f(x: u32, i: usize) -> u32 { 9 / ALL[i % 2](x) }"
    foreign_code_is_known_by_its_contract: refuses
        r#"unsafe extern "C" { #[requires(n > 0)] #[ensures(result < n)] safe fn below(n: usize) -> usize; safe fn touch(x: &mut u8); }
           pub fn f(a: &[u8; 4]) -> u8 { let (mut x, mut y) = (1, 1); touch(&mut «y ~ x»); a[below(«4 ~ 5»)] / x + «0 ~ below(0) as u8» * y }"#
}

#[test]
fn an_unknown_pointer_is_named() {
    let proven = Proven::new("pub fn f(step: fn(&mut u8)) -> u8 { let mut x = 1; step(&mut x); 9 / x }");
    let causes: Vec<_> = proven.open().iter().map(|(_, open)| open.cause.clone()).collect();
    assert_eq!(causes, [Cause::UnknownTarget("step".into()), Cause::NotImplied]);
}

#[test]
fn a_helper_too_large_to_see_through_is_proven_by_itself_or_not_at_all() {
    let filler = "x ^= 1;".repeat(1600);
    let proven =
        Proven::new(&format!("fn big(d: u8) -> u8 {{ let mut x = 0; {filler} x / d }} pub fn f() -> u8 {{ big(0) }}"));
    assert_eq!(proven.open().len(), 1);
}
