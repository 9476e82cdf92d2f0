//! A function's proof depends on nothing but what it uses.

use super::{Proven, SOLVERS, no_solver, unit};

const SUM: &str = "fn one(x: u8) -> u8 { x | 1 }
    #[requires(forall(|k: usize| k < data.len() ==> data[k] < 9))]
    pub fn f(data: &[u8]) -> u32 {
        let (step, mut total): (fn(u8) -> u8, u32) = (one, 0);
        for index in 0..data.len() { total += u32::from(step(data[index])); }
        total
    }";
const OTHER: &str = "fn two(x: u8) -> u8 { x | 2 } pub fn g() -> fn(u8) -> u8 { two }
    #[ensures(permutation(a, old(a)))] pub fn h(a: &mut [u8]) {}";

/// Which checks of `f` are proven, and the text of its queries.
fn queries(source: &str) -> (Vec<bool>, Vec<String>) {
    let proven = Proven::new(source);
    let explained = SOLVERS.with(|solvers| stipula_discharge::explain(&proven.unit, solvers, proven.id("f")));
    (
        proven.of("f").verdicts.iter().map(|it| it.is_proven()).collect(),
        explained.into_iter().map(|it| it.smt).collect(),
    )
}

#[test]
fn names_order_and_other_functions_change_no_query() {
    let expected = queries(SUM);
    assert!(!expected.1.is_empty());
    assert_eq!(queries(&SUM.replace("total", "a").replace("data", "zz").replace("index", "größe")), expected);
    assert_eq!(queries(&format!("{OTHER} {SUM}")), expected);
    assert_eq!(queries(&format!("{SUM} {OTHER}")), expected);
}

#[test]
fn a_known_caller_still_counts_as_a_context() {
    let source =
        "fn share(d: u8) -> u8 { 9 / d } pub fn good() -> u8 { share(1) } pub fn bad(d: u8) -> u8 { share(d) }";
    let proven = Proven::new(source);
    let known =
        proven.unit.function_ids().map(|id| (id == proven.id("bad")).then(|| proven.of("bad").clone())).collect();
    let again = SOLVERS.with(|solvers| stipula_discharge::prove(&proven.unit, solvers, known));
    assert_eq!(again.functions[proven.id("share").0].verdicts, proven.of("share").verdicts);
    assert_eq!(proven.open().len(), 1);
}

#[test]
fn many_branches_in_a_row_do_not_multiply() {
    let branches: String = (0..300).map(|n| format!("if a[{n}] > 9 {{ count += 1; }}")).collect();
    let source =
        format!("#[ensures(result <= 300)] pub fn f(a: &[u8; 300]) -> u16 {{ let mut count = 0; {branches} count }}");
    Proven::new(&source).assert_complete("300 branches");
}

#[test]
fn nor_do_they_in_a_loop() {
    let branches: String = (0..300).map(|n| format!("if x + {n} > 200 {{ sum += {n}; }}")).collect();
    let source =
        format!("pub fn f(a: &[u8; 100]) {{ let mut sum = 0u32; for &x in a {{ let x = u32::from(x); {branches} }} }}");
    Proven::with(unit(&source), &no_solver()).assert_complete("300 branches in a loop");
}

#[test]
fn deeply_nested_loops_do_not_multiply() {
    let (open, close) = ("for _ in 0..n { a[0] ^= 1; ".repeat(24), "}".repeat(24));
    Proven::new(&format!("pub fn f(a: &mut [u8; 1], n: u8) {{ {open} {close} }}")).assert_complete("24 loops");
}
