//! The plain Rust that rustc gets: it refuses what we would misread, and is silent after our own errors.

use crate::{accepted, read, read_file, rustc};

fn compile(around: &str, output: &crate::Output) -> Result<(), String> {
    rustc::run(&format!("{around} {} fn main() {{}}", rustc::plain(output)))
}

#[test]
fn a_clause_cannot_read_what_the_borrow_checker_forbids() {
    let bodies = [
        ("E0506", "let mut x = 0; let r = &x; x = 5; claim!(*r == 5);"),
        ("E0382", "let v = vec![1]; let w = v; claim!(v[0] == 1);"),
        ("E0381", "let x: u8; claim!(x == 0);"),
        ("E0597", "let r; { let x = 1; r = &x; } #[invariant(*r == 1)] for _ in 0..0 {}"),
        ("E0502", "let mut p = (1, 2); let r = &mut p.0; claim!(p.0 == 1); *r = 2;"),
        ("E0382", "let mut v = vec![1]; #[invariant(v.len() == 1)] while { v = vec![2]; true } { let w = v; }"),
        ("E0382", "let v = vec![1]; #[invariant(v[0] == 1)] for _ in v {}"),
        ("E0382", "let mut v = vec![1]; #[decreases(v.len())] loop { v = vec![]; let w = v; }"),
    ];
    let functions = bodies.iter().enumerate().map(|(index, (_, body))| format!("fn f{index}() {{ {body} }}"));
    let errors = compile("#![allow(warnings)]", &accepted(read(&functions.collect::<String>()))).unwrap_err();
    let codes: Vec<&str> = errors.lines().filter_map(|line| line.strip_prefix("error[")?.get(..5)).collect();
    assert_eq!(codes, bodies.map(|(code, _)| code), "{errors}");
}

#[test]
fn a_clause_may_read_beside_a_borrow() {
    let items = "pub fn f(v: Vec<u8>, s: &mut (Vec<u8>, usize)) {
                     let r = &mut s.0; claim!(s.1 < 9); r.push(1);
                     let w = v; claim!(w == old(v) && forall(|r: usize| r < 1 ==> r == 0));
                     #[invariant(i <= s.0.len())] for (i, x) in s.0.iter_mut().enumerate() { *x = 0; }
                 }";
    assert_eq!(compile("#![deny(warnings)]", &accepted(read(items))), Ok(()));
}

#[test]
fn names_around_a_block_cannot_change_its_meaning() {
    let block = |text| accepted(read_file(text).remove(0));
    let matched = block("stipula::block! { fn f(x: u8) -> u8 { match x { 0 => 0, limit => limit } } }");
    assert!(compile("const limit: u8 = 1;", &matched).unwrap_err().contains("E0530"));
    let shadowed = block("stipula::block! { fn f(x: u8) -> Option<u8> { assert!(x > 0); Some(x) } }");
    assert_eq!(compile("", &shadowed), Ok(()));
    for around in [
        "macro_rules! assert { ($($any:tt)*) => {} }",
        "struct Option<T>(T); fn Some<T>(x: T) -> Option<T> { Option(x) }",
        "type u8 = i8;",
    ] {
        assert!(compile(around, &shadowed).is_err(), "{around}");
    }
    let panics = block("stipula::block! { fn f() { panic!() } }");
    assert_eq!(compile("#![deny(warnings)] #![allow(dead_code)]", &panics), Ok(()));
    assert!(compile("macro_rules! panic { () => {} }", &panics).unwrap_err().contains("ambiguous"));
}

#[test]
fn an_impl_outside_cannot_change_the_type_of_a_literal() {
    let items = |number: &str| {
        format!(
            "impl Weigh for {number} {{ fn weigh(self) {{}} }}
            impl Scale<{number}> for Meter {{ fn scale(&self, _: {number}) {{}} }}
            impl core::ops::Mul<{number}> for Meter {{ type Output = (); fn mul(self, _: {number}) {{}} }}
            impl From<{number}> for Meter {{ fn from(_: {number}) -> Meter {{ Meter }} }}"
        )
    };
    let uses = ["5.weigh()", "Meter.scale(-5)", "Meter * 5", "let _: Meter = 5.into()", "for i in 0..3 { Meter * i }"];
    let functions = uses.iter().enumerate().map(|(nth, body)| format!("pub fn f{nth}() {{ {body}; }}"));
    let unit = accepted(read(&format!(
        "pub struct Meter; pub trait Weigh {{ fn weigh(self); }} pub trait Scale<T> {{ fn scale(&self, by: T); }}
        {} {} pub fn typed(by: i64) {{ Meter * by; Meter.scale(2i64) }}",
        items("i64"),
        functions.collect::<String>()
    )));
    assert_eq!(compile(&format!("use m::*; {}", items("u8")), &unit), Ok(()));
    let errors = compile(&format!("use m::*; {}", items("i32")), &unit).unwrap_err();
    assert_eq!(errors.matches("error[E0283]").count(), uses.len(), "{errors}");
}

#[test]
fn a_trait_cannot_stand_in_for_a_method_of_a_standard_type() {
    let unit = |name| {
        format!(
            "trait Root {{ fn {name}(self) -> u8; }} impl Root for u8 {{ fn {name}(self) -> u8 {{ 0 }} }}
             pub fn f(x: u8) -> u8 {{ x.{name}() }}"
        )
    };
    assert_eq!(read(&unit("escape_ascii")).diagnostics[0].code, "unknown-method");
    assert_eq!(compile("#![deny(warnings)]", &accepted(read(&unit("root")))), Ok(()));
}

#[test]
fn after_an_error_callers_still_compile() {
    let too_deep = format!("pub fn f(x: u8) -> u8 {{ {}x }}", "!".repeat(200));
    let mistaken =
        "use core::cmp::min; const N: u8 = 1; #[requires(y)] pub fn f(x: u8) -> u8 { g(min(x, N), z) } fn g() {}";
    for items in [too_deep.as_str(), mistaken] {
        let output = read(items);
        assert!(!output.diagnostics.is_empty());
        assert_eq!(compile("#![deny(warnings)] pub fn caller() -> u8 { m::f(1) }", &output), Ok(()));
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let text = "#[stipula::contracts]\n/// Größe.\nfn größe(é: u8) -> u8 {\n    \"a\nb\".len() as u8 + é\n}\n";
    let dump = |text: &str| format!("{:?}", accepted(read_file(text).remove(0)).unit.functions);
    assert_eq!(dump(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), dump(text));
}
