//! What is said of an obligation that is not proven.

use super::{Proven, SOLVERS, no_solver, unit};
use stipula_ir::{Cause, Open};

fn only_failure(proven: &Proven) -> &Open {
    let open = proven.open();
    assert_eq!(open.len(), 1, "{open:#?}");
    open[0].1
}

fn counterexample(source: &str) -> String {
    let proven = Proven::new(source);
    let found = only_failure(&proven).counterexample.as_ref().expect("a counterexample");
    format!(
        "{}({})",
        proven.unit.function_name(found.function),
        proven.unit.show_arguments(found.function, &found.args)
    )
}

fn suggestion(source: &str) -> Option<String> {
    let suggestion = only_failure(&Proven::new(source)).suggestion.clone()?;
    let amended = format!("#[requires({suggestion})] {source}");
    Proven::new(&amended).assert_complete(&amended);
    Some(suggestion)
}

#[test]
fn a_counterexample_comes_from_a_model() {
    assert_eq!(counterexample("pub fn f(a: &[u16]) { assert!(a.len() != 1 || a[0] != 777); }"), "m::f(a = [777])");
    let source = "pub struct S { pub on: bool, pub at: Option<i8> } pub fn f(s: &mut S) { assert!(!s.on || s.at != Some(-77)); }";
    assert_eq!(counterexample(source), "m::f(s = S { on: true, at: Some(-77) })");
}

#[test]
fn a_counterexample_is_small() {
    let source = "pub fn f(a: &[i64], unused: u32) { for i in 0..a.len() { assert!(i < 1 || a[i] == 0); } }";
    assert_eq!(counterexample(source), "m::f(a = [0, 1], unused = 0)");
}

#[test]
fn a_helper_is_refuted_through_its_caller() {
    assert_eq!(
        counterexample("fn share(d: u8) -> u8 { 9 / d } pub fn f(x: u8) -> u8 { share(x ^ 77) }"),
        "m::f(x = 77)"
    );
}

#[test]
fn edge_values_need_no_solver() {
    let proven = Proven::with(unit("pub fn f(x: i32) -> i32 { -x }"), &no_solver());

    assert!(only_failure(&proven).counterexample.is_some());
}

#[test]
fn a_true_but_unproven_check_gets_a_hint_and_no_counterexample() {
    let proven =
        Proven::new("pub fn f(n: u8) { let mut x = 1u8; for _ in 0..n { x = x.wrapping_mul(9); } assert!(x != 77); }");
    let open = only_failure(&proven);
    assert_eq!((&open.cause, &open.counterexample), (&Cause::NotImplied, &None));
    assert_eq!(open.hints[0].1, "this loop may need an `#[invariant]` about `x`");
}

#[test]
fn a_callee_that_says_too_little_is_named() {
    let proven =
        Proven::new("fn one(n: u8) -> u8 { if n == 0 { 1 } else { one(n - 1) } } pub fn f() -> u8 { 9 / one(3) }");
    assert!(only_failure(&proven).hints[0].1.starts_with("`one` may need an `#[ensures]`"));
}

#[test]
fn an_invariant_says_where_it_fails() {
    let on_entry = |start: u8, step: u8| {
        let source =
            format!("pub fn f() {{ let mut i = {start}u8; #[invariant(i % 2 == 0)] while i < 9 {{ i += {step}; }} }}");
        only_failure(&Proven::new(&source)).on_entry
    };
    assert!(on_entry(1, 2) && !on_entry(0, 1));
}

#[test]
fn a_suggested_requires_completes_the_proof() {
    assert_eq!(suggestion("pub fn f(a: &[u8], i: usize) -> u8 { a[i] }").unwrap(), "i < a.len()");
    assert_eq!(suggestion("pub fn f(d: u8) -> u8 { 9 / d }").unwrap(), "d != 0");
    assert_eq!(suggestion("pub fn f(a: &mut [u8], n: usize) { for i in 0..n { a[i] = 0; } }").unwrap(), "n <= a.len()");
    assert_eq!(suggestion("pub fn f(n: u64) -> u64 { n + 2 }").unwrap(), "n <= u64::MAX - 2");
    let sum = "pub fn f(a: &[u8]) -> u32 { let mut sum = 0; for &x in a { sum += u32::from(x); } sum }";
    assert_eq!(suggestion(sum).unwrap(), "a.len() <= 16843009");
}

#[test]
fn no_requires_is_suggested_that_only_avoids_the_operation() {
    assert_eq!(suggestion("pub fn f(a: &[u8]) { for i in 0..a.len() { let _ = a[i + 1]; } }"), None);
}

#[test]
fn explain_shows_the_goal_and_the_facts_in_source_names() {
    let proven =
        Proven::new("#[requires(n <= a.len())] pub fn f(a: &mut [u8], n: usize) { for i in 0..n { a[i] = 0; } }");
    let explained = SOLVERS.with(|solvers| stipula_discharge::explain(&proven.unit, solvers, proven.id("f")));
    assert_eq!(explained[0].goal, "i < a.len()");
    assert!(["n <= a.len()", "i < n"].iter().all(|fact| explained[0].known.contains(&fact.to_string())));
    assert!(explained[0].smt.contains("(check-sat)"));
}

#[test]
fn an_example_is_loose_where_the_contract_allows_another_result() {
    let is_loose = |ensures: &str| {
        let proven =
            Proven::new(&format!("#[example(f(7) == 3)] #[ensures({ensures})] pub fn f(x: u8) -> u8 {{ x / 2 }}"));
        let example = proven.unit.functions[proven.id("f").0].annotations.examples[0];
        SOLVERS.with(|solvers| stipula_discharge::example_is_loose(&proven.unit, solvers, example))
    };
    assert!(is_loose("result <= x") && !is_loose("result == x / 2"));
}

fn last_explanation(source: &str) -> stipula_discharge::Explanation {
    let proven = Proven::new(source);
    SOLVERS.with(|solvers| stipula_discharge::explain(&proven.unit, solvers, proven.id("f"))).pop().unwrap()
}

#[test]
fn explain_gives_different_values_different_names() {
    let explained =
        last_explanation("pub fn f(mut i: u8) { let first = i; while i > 9 { i /= 2; } assert!(i == first); }");
    assert_eq!(explained.goal, "i#1 == i");
}

#[test]
fn explain_keeps_definedness_out_of_the_goal() {
    let explained =
        last_explanation("#[ensures(forall(|k: usize| k < a.len() ==> a[k] <= b[k]))] pub fn f(a: &[u8], b: &[u8]) {}");
    assert_eq!(explained.goal, "forall(|k| k < a.len() ==> a[k] <= b[k])");
    assert_eq!(explained.needs, ["forall(|k| k < a.len() ==> k < b.len())"]);
}

#[test]
fn explain_shows_floats_as_floats() {
    let explained = last_explanation("pub fn f(x: f32, a: &[u8]) -> u8 { a[(x.min(0.1) * -2.0) as usize] }");
    assert_eq!(explained.goal, "((x.min(0.1) * -2.0) as usize) < a.len()");
}

#[test]
fn giving_up_on_quantifiers_is_told_from_a_goal_that_does_not_follow() {
    let cause = |source: &str| Proven::new(source).open()[0].1.cause.clone();
    let rising = "#[requires(a.len() > 50 && forall(|k: usize| k + 1 < a.len() ==> a[k] < a[k + 1]))]";
    let quantified = format!(
        "{rising} #[ensures(forall(|k: usize| k < a.len() ==> a[k] + a.len() - k <= a[a.len() - 1] + 1))] pub fn f(a: &[u64]) {{}}"
    );
    assert_eq!(cause(&quantified), Cause::Quantifiers);
    assert_eq!(cause("pub fn f(a: u8) -> u8 { a + 1 }"), Cause::NotImplied);
}
