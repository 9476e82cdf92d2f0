//! Bounds on steps. Each claim that holds stands beside a smaller one that must be refused.

use crate::support::*;
use stipula_driver::Options;

/// The items hold one `CLAIM`.
#[track_caller]
fn tight(items: &str, holds: &str, too_small: &str) {
    let with = |claim: &str| compile(&items.replace("CLAIM", &format!("#[complexity(O({claim}))]")), &solver_off());
    assert!(!describe_all(&with(holds).diagnostics).contains("error"), "{items}");
    let refused = describe_all(&with(too_small).diagnostics);
    assert!(refused.contains("error[too-complex]") && refused.contains("it takes up to"), "{items}\n{refused}");
}

fn steps(items: &str) -> Vec<String> {
    let options = Options { counts_steps: true, ..options(&solver_off(), None) };
    let report = compile_with(items, &solver_off(), &options).report;
    let facts = report["functions"].as_array().unwrap().iter().map(|function| &function["facts"]);
    facts.filter_map(|it| it["steps"].as_str().or(it["unbounded"]["text"].as_str())).map(String::from).collect()
}

#[test]
fn ranges_multiply_and_calls_take_their_arguments() {
    let sum = "fn sum(a: &[u8]) -> u8 { a.iter().fold(0, |all, x| all ^ x) }";
    tight("CLAIM pub fn f(w: usize, h: usize) { for _ in 0..h { for _ in 0..w {} } }", "w * h", "w + h");
    tight("CLAIM pub fn f(low: usize, high: usize) { for _ in low..high {} }", "high - low", "low");
    tight("CLAIM pub fn f(n: u32) { for i in 0..n { for _ in (0..i).rev() {} } }", "n.pow(2)", "n * log(n)");
    tight(
        &format!("{sum} CLAIM pub fn f(a: &[u8], b: &[u8]) {{ for _ in a {{ sum(&b[1..]); }} }}"),
        "a.len() * b.len()",
        "a.len().pow(2)",
    );
    tight("CLAIM #[requires(a.len() == w * h)] pub fn f(a: &mut [u8], w: usize, h: usize) { a.fill(0) }", "w * h", "w");
    tight(
        "pub struct S { items: Vec<u8> } impl S { CLAIM pub fn f(&mut self) { while self.items.pop().is_some() {} } }",
        "self.items.len()",
        "1",
    );
}

#[test]
fn what_the_source_does_at_once_still_counts() {
    for body in [
        "a == b",
        "{ assert!(a == b); true }",
        "a.to_vec().is_empty()",
        "vec![0u8; a.len()].is_empty()",
        "a.contains(&1)",
    ] {
        tight(&format!("CLAIM pub fn f(a: &[u8], b: &[u8]) -> bool {{ {body} }}"), "a.len() + b.len()", "log(a.len())");
    }
    check_in(&solver_off(), "#[complexity(O(1))] #[requires(a == b)] pub fn f(a: &[u8], b: &[u8]) {}");
}

#[test]
fn while_loops_fall_halve_or_double() {
    let search = "CLAIM pub fn f(a: &[u8], x: u8) -> usize {
        let (mut low, mut high) = (0, a.len());
        while low < high { let mid = low + (high - low) / 2; if a[mid] < x { low = NEXT } else { high = mid } }
        low
    }";
    tight(&search.replace("NEXT", "mid + 1"), "log(a.len())", "1");
    tight(&search.replace("NEXT", "low + 1"), "a.len()", "log(a.len())");
    tight("CLAIM pub fn f(mut n: u64) { loop { n /= 10; if n == 0 { break; } } }", "log(n)", "1");
    tight("CLAIM pub fn f(n: usize) { let mut i = 1; while i < n { i *= 2; } }", "log(n)", "1");
    let insertion = "CLAIM pub fn f(a: &mut [u8]) {
        for i in 1..a.len() { let mut j = i; while j > 0 && a[j - 1] > a[j] { a.swap(j - 1, j); j -= 1; } }
    }";
    tight(insertion, "a.len() * a.len()", "a.len() * log(a.len())");
}

#[test]
fn an_inner_loop_that_goes_on_from_the_outer_one_is_counted_once() {
    let words = "CLAIM pub fn f(a: &[u8]) {
        let mut i = 0;
        while i < a.len() { let mut j = i + 1; while j < a.len() && a[j] != 0 { j += 1; } i = NEXT; }
    }";
    tight(&words.replace("NEXT", "j"), "a.len()", "log(a.len())");
    tight(&words.replace("NEXT", "i + 1"), "a.len().pow(2)", "a.len()");
}

#[test]
fn recursion_is_single_or_on_parts() {
    tight("CLAIM pub fn f(n: u64) -> u64 { if n == 0 { 1 } else { f(n - 1) } }", "n", "log(n)");
    tight(
        "CLAIM pub fn f(n: u64) -> u64 { if n == 0 { 1 } else if n % 2 == 0 { f(n / 2) } else { f(n / 3) } }",
        "log(n)",
        "1",
    );
    let divide = "CLAIM pub fn f(a: &mut [u8]) {
        if a.len() < 2 { return; }
        let (left, right) = a.split_at_mut(MIDDLE); f(left); f(right);
        a.reverse();
    }";
    tight(&divide.replace("MIDDLE", "a.len() / 2"), "a.len() * log(a.len())", "a.len()");
    tight(&divide.replace("MIDDLE", "1"), "a.len().pow(2)", "a.len() * log(a.len())");
}

#[test]
fn the_width_of_a_type_is_no_bound_but_a_requirement_is() {
    check_in(
        &solver_off(),
        "#[complexity(O(1))] #[requires(n <= 1000)] pub fn small(n: u32) { for _ in 0..n {} }
        #[complexity(O(1))] pub fn wide(n: u32) { for _ in 0..n {} } //~ it takes up to n + 1 steps
        #[complexity(O(a.len()))] //~ too-complex ... line 4: no bound was found for the rounds
        pub fn by_data(a: &[u32]) { for n in a { for _ in 0..*n {} } }",
    );
    check_in(
        &solver_off(),
        "#[complexity(O(1))] pub fn f(a: &[bool]) { let mut n = 0u32; while a[0] { n += 1; } } //~ no bound was found",
    );
    check_in(&solver_off(), "#[complexity(n)] pub fn f(n: u32) {} //~ bad-annotation");
}

#[test]
fn the_report_has_each_bound_or_what_lacks_one() {
    let found = steps(
        "pub fn none(a: u8) -> u8 { a }
        pub fn fixed() { for _ in 0..8 { for _ in (0..6).step_by(2) {} } }
        pub fn by_bytes(a: &[u8]) { for n in a { for _ in 0..*n {} } }
        pub fn stuck(mut i: usize, n: usize, by: usize) { while i < n { i += by; } }
        pub fn chased(mut i: usize, mut n: usize) { while i < n { i += 1; n += 1; } }
        pub fn calls() { stuck(0, 1, 0) }
        pub fn twice(n: u32) { if n > 0 { twice(n - 1); twice(n - 1); } }
        pub fn grows(n: u32, m: u64) { for _ in 0..m {} if n > 0 { grows(n - 1, m * 2); } }
        pub fn nested(a: &Vec<Vec<u8>>) -> usize { a.clone().len() }
        pub fn through(f: fn()) { f() }",
    );
    let (rounds, recursion) =
        ("no bound was found for the rounds of this loop", "no bound was found for this recursion");
    assert_eq!(found[..8], ["1", "33", "256 * a.len() + 1", rounds, rounds, rounds, recursion, recursion]);
    assert_eq!(found[8..], ["this copies a value that holds a `Vec`", "the target of this call is not known"]);
}
