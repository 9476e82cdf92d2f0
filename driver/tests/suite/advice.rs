//! What is said of an open check must be true for a caller: its counterexample, its warning and its suggestion.

use crate::support::*;
use serde_json::{Value, json};

fn calls(items: &str, function: &str, clause: &str) -> Value {
    obligation(&check(items), function, clause)["counterexample"]["calls"].clone()
}

fn suggestion(items: &str, function: &str, clause: &str) -> Value {
    obligation(&check(items), function, clause)["suggestion"].clone()
}

const STACK: &str = "
    pub struct Stack { items: [u8; 8], len: usize }
    impl Stack {
        pub fn new() -> Stack { Stack { items: [0; 8], len: 0 } }
        pub fn push(&mut self, item: u8) { self.items[self.len] = item; self.len += 1; }
    }";

#[test]
fn a_struct_with_private_fields_is_made_by_public_calls() {
    let overflow = json!(["let mut a = m::Stack::new();", "for _ in 0..9 { a.push(0); }"]);
    assert_eq!(calls(STACK, "Stack::push", "bounds"), overflow);
    let header = "pub struct Header<'a>(&'a [u8]);
        pub fn parse(bytes: &[u8]) -> Option<Header<'_>> { if bytes.len() < 19 { None } else { Some(Header(bytes)) } }
        pub fn last(header: &Header) -> u8 { header.0[19] }";
    assert_eq!(calls(header, "last", "bounds"), json!(["let mut a = m::parse(&[0; 19]).unwrap();", "m::last(&a);"]));
    let mean = "#[derive(Default)] pub struct Mean { sum: u32, count: u32 }
        impl Mean { pub fn get(&self) -> u32 { self.sum / self.count } }";
    assert_eq!(calls(mean, "Mean::get", "division"), json!(["let mut a = m::Mean::default();", "a.get();"]));
}

#[test]
fn a_value_that_nobody_can_build_refutes_nothing() {
    let clock = "pub struct Clock { ticks: u64 }
        impl Clock { pub fn new() -> Clock { Clock { ticks: 0 } } pub fn tick(&mut self) { self.ticks += 1; } }
        fn half(n: u8) -> u8 { if n == 2 { 0 } else { half(n - 2) } }
        pub fn of_six() -> u8 { half(6) }";
    let compiled = check(clock);
    assert_eq!((&compiled.report["runtime"], &compiled.report["refuted"]), (&json!(2), &json!(0)));
    assert_eq!(describe_all(&compiled.diagnostics), "");
    assert_eq!(check(&clock.replace("{ ticks: u64", "{ pub ticks: u64").replace("(6)", "(7)")).report["refuted"], 2);
}

#[test]
fn a_build_warns_once_for_each_function_that_does_not_say_that_it_panics() {
    let items = "
        pub fn mean(a: &[u8]) -> usize { (a[0] + 1) as usize / a.len() + 1 / a[0] as usize } //~ occurs when `m::mean` ... 2 more checks
        /// # Panics
        /// If it is empty.
        pub fn first(a: &[u8]) -> u8 { assert!(!a.is_empty()); head(a) + 1 }
        /// It never panics.
        pub fn second(a: &[u8]) -> u8 { head(a) }
        fn head(a: &[u8]) -> u8 { a[0] } //~ occurs when `m::second` is called with a = []
        pub fn some(x: Option<u8>) -> u8 { x.unwrap() } //~ a panic in `x.unwrap()`
        /// # Panics
        #[ensures(result > 0)] pub fn wrong(x: u8) -> u8 { x } //~ the postcondition `result > 0` fails";
    assert_eq!(check(items).diagnostics.len(), 4);
}

#[test]
fn no_suggestion_names_a_private_field() {
    assert_eq!(suggestion(STACK, "Stack::push", "bounds"), Value::Null);
    assert_eq!(
        suggestion(&STACK.replace("items: [u8; 8], len", "pub items: [u8; 8], pub len"), "Stack::push", "bounds"),
        "self.len <= 7"
    );
}

#[test]
fn no_suggestion_is_broken_by_the_units_own_calls() {
    let with =
        |caller: &str| suggestion(&format!("pub fn at(a: &[u8], i: usize) -> u8 {{ a[i] }} {caller}"), "at", "bounds");
    assert_eq!(with("pub fn all(a: &[u8]) { let mut i = 0; while i < a.len() { at(a, i); i += 1; } }"), "i < a.len()");
    assert_eq!(with("pub fn third(a: &[u8]) -> u8 { at(a, 2) }"), Value::Null);
    let helper = "fn at(a: &[u8], i: usize) -> u8 { a[i] } pub fn third(a: &[u8]) -> u8 { at(a, 2) }";
    assert_eq!(suggestion(helper, "at", "bounds"), Value::Null);
}

#[test]
fn no_suggestion_stands_in_for_a_missing_fact() {
    let items = "pub fn small(n: u8) -> u8 { if n == 0 { 0 } else { small(n - 1) } }
        pub fn pick(a: &[u8; 256], n: u8, i: u8) -> u8 { a[usize::from(i) + usize::from(small(n))] }";
    assert_eq!(suggestion(&items.replace("256", "257"), "pick", "bounds"), Value::Null);
}

#[test]
fn the_limit_of_a_usize_is_written_as_one() {
    assert_eq!(suggestion("pub fn next(n: usize) -> usize { n + 1 }", "next", "overflow"), "n <= usize::MAX - 1");
    assert_eq!(suggestion("pub fn next(n: u64) -> u64 { n + 1 }", "next", "overflow"), "n <= u64::MAX - 1");
}

#[test]
fn inferred_invariants_are_reported_and_only_c_callers_pay_for_them() {
    let compiled = check(&STACK.replace("self.len += 1", "self.len = (self.len + 1) % 8"));
    let listed = &compiled.report["private_invariants"][0];
    assert_eq!((&listed["name"], &listed["text"]), (&json!("m::Stack"), &json!("self.len < 8")));
    let c = compiled.c.unwrap();
    assert!(c.header.contains("Requires: self.len < 8") && c.source.matches("stp_trap(").count() == 1, "{}", c.source);
    assert!(c.glue.contains("m_Stack_push_trusting("), "{}", c.glue);
}
