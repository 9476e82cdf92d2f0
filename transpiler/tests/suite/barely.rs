//! Contracts that barely hold when `n` is 0, and barely fail when it is 1, in the evaluator and in the C.

use crate::calls::{self, Call};
use crate::support::*;

/// Each case is some items, and a body that uses them.
fn hold_for_0_alone(cases: &[(&str, &str)]) {
    let module = |(number, (items, body)): (usize, &(&str, &str))| {
        format!("pub mod case_{number} {{ {items} pub fn f(n: usize) -> usize {{ {body}; 0 }} }}\n")
    };
    let calls = (0..cases.len()).flat_map(|number| {
        let call = |argument, result| Call { function: format!("m::case_{number}::f"), argument, result };
        [call(0, Some(0)), call(1, None)]
    });
    calls::check(&unit(&cases.iter().enumerate().map(module).collect::<String>()), &Vec::from_iter(calls));
}

fn claims_hold_for_0_alone(clauses: &[&str]) {
    let values = "let (a, byte, signed, top) = ([3, 0, -4], n as u8, -(n as i32), u64::MAX);
                  let (far, least, divisor) = ((1 - n) << 40, i32::MIN, n as i32 - 1);";
    let bodies: Vec<String> = clauses.iter().map(|clause| format!("{values} claim!({clause})")).collect();
    hold_for_0_alone(&Vec::from_iter(bodies.iter().map(|body| ("", body.as_str()))));
}

#[test]
fn quantifiers_reach_their_bounds_and_no_further() {
    claims_hold_for_0_alone(&[
        "forall(|i: usize| i <= n ==> i != 1)",
        "forall(|i: usize| i >= 2 - n && i < 5 ==> i != 1)",
        "forall(|i: usize| 2 * i <= 1 + n ==> i == 0)",
        "forall(|i: u8| i < 1 || i < 1 + n ==> i == 0)",
        "forall(|i: u8| i < 255 || n == 0)",
        "forall(|i: u8| i > signed - 7 && i < 1 + n ==> i == 0)",
        "forall(|i: usize| far < a.len() && i < a[far] ==> i > 0)",
        "forall(|i: usize| i < 1 ==> signed + i >= 0)",
        "forall(|i: usize| i < 1 + n ==> i < 1 || i < 1)",
        "forall(|i: usize| i < 1 + n ==> i < n || i == 0)",
        "exists(|i: usize| i < 3 + n && a[i] == 3)",
        "(0..=n).all(|i| i == 0)",
    ]);
}

#[test]
fn arithmetic_is_exact_and_defined() {
    claims_hold_for_0_alone(&[
        "a[0 - n] > -9",
        "1 >> (0 - byte) < 9",
        "least % divisor == 0",
        "top * (1 + n) as u64 <= top",
        "0 - byte >= 0",
        "signed % 3 >= 0",
        "(byte + 255) as u8 + 1 > 200",
        "byte > 1 || byte + 1 < 2",
        "permutation(&a[..1], &a[..1 + n])",
    ]);
}

#[test]
fn loop_clauses_are_due_in_each_round() {
    let bodies = [
        "let mut i = 0; #[invariant(i < 1)] while i < n { i += 1; }",
        "#[invariant(i >= n)] for i in 0..3 {}",
        "#[invariant(i >= n - 1)] for i in (0..3u8).rev() {}",
        "let mut s = 0; #[invariant(s == 0)] for _ in 0..n { s += 1; if s > 0 { continue; } s = 0; }",
        "let mut i = 0; #[decreases(2 - i * (1 - n))] while i < 2 { i += 1; }",
        "let mut i = 0; #[decreases(1 - n - i)] while i < 2 { i += 1; }",
        "for i in 0..=1u8 { claim!(i + 1 < 2 || n == 0); }",
    ];
    hold_for_0_alone(&bodies.map(|body| ("", body)));
}

#[test]
fn contracts_speak_of_the_right_values() {
    let zero = "#[invariant(self.0 == 0)] pub struct Zero(usize);";
    hold_for_0_alone(&[
        ("#[requires(x < 9)] #[requires(x < 1)] fn g(x: usize) {}", "g(n)"),
        ("#[requires(x < 1)] fn g(mut x: usize, n: usize) { x += n; claim!(x + 1 < 2); }", "g(0, n)"),
        ("#[spec] fn takes(x: u8) -> bool { true }", "claim!(takes(255 + n))"),
        ("#[spec] fn reads(a: &[u8], i: usize) -> bool { a[i] > 0 }", "claim!(reads(&[1], n) || n < 9)"),
        (
            "#[ensures(*p == 0)] fn g<'a>(mut p: &'a mut usize, q: &'a mut usize) { p = q; *p = 0; }",
            "g(&mut { n }, &mut 5)",
        ),
        ("#[ensures(i >= a.len() || old(a[i]) == 0)] fn g(a: &mut [u8], i: usize) {}", "g(&mut [1], (1 - n) << 40)"),
        (
            "#[ensures((0..1).all(|k| *all[k] == old(*all[k])))]
             fn g(all: [&mut usize; 1], n: usize) { *all[0] += n; }",
            "g([&mut 0], n)",
        ),
        (&format!("{zero} pub fn g(n: usize) -> Zero {{ Zero(n) }}"), "g(n)"),
        (&format!("{zero} pub fn g(n: usize) -> [Zero; 2] {{ [Zero(n), Zero(0)] }}"), "g(n)"),
        (&format!("{zero} pub fn g(n: usize) -> Option<Zero> {{ Some(Zero(n)) }}"), "g(n)"),
    ]);
}
