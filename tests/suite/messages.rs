//! What rustc says of a unit, and where.

use crate::harness::{Outcome, Project, Run};

fn compile(name: &str, text: &str) -> Outcome {
    let project = Project::new(&format!("messages-{name}"));
    project.rustc(&project.write("main.rs", text)).arg("--error-format=json").outcome()
}

/// The one error of a program is on `line`, and has `words` in it.
#[track_caller]
fn one_error(name: &str, text: &str, line: u64, words: &str) {
    let outcome = compile(name, text);
    let errors = outcome.messages("error");
    assert!(matches!(&errors[..], [(at, message)] if *at == line && message.contains(words)), "{errors:#?}");
    assert_eq!(outcome.messages("warning"), []);
}

#[test]
fn after_an_error_the_functions_still_exist() {
    let text = "#[stipula::contracts]
                mod m {
                    pub fn f(x: u8) -> u8 { println!(); x }
                    pub fn g() -> u8 { 1 }
                }
                fn main() { m::f(m::g()); }";
    one_error("exist", text, 3, "println");
}

#[test]
fn rustc_checks_the_borrows_of_a_body() {
    let text = "#[stipula::contracts]
                mod m {
                    pub fn f(a: &mut [u8; 2]) -> u8 {
                        let first = &a[0];
                        a[0] = 1;
                        *first
                    }
                }
                fn main() { m::f(&mut [0; 2]); }";
    one_error("borrows", text, 5, "borrowed");
}

#[test]
fn a_warning_does_not_fail_a_build_that_denies_warnings() {
    let text = "#![deny(warnings)]
                #[stipula::contracts]
                mod m {
                    #[ensures(result > x)]
                    pub fn f(x: u8) -> u8 { x }
                }
                fn main() { m::f(1); }";
    let outcome = compile("warning", text);
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert!(matches!(&outcome.messages("warning")[..], [(4, text)] if text.contains("x = ")), "{}", outcome.stderr);
}

#[test]
fn only_what_is_dead_is_called_dead() {
    let text = "#[stipula::contracts]
                mod m {
                    fn helper() -> u8 { 1 }
                    fn unused() -> u8 { 2 }
                    #[requires(limit > 0)]
                    pub fn f(limit: u8) -> u8 { helper() }
                }
                fn main() { m::f(1); }";
    assert!(matches!(&compile("dead", text).messages("warning")[..], [(4, _)]));
}

const RING: &str = "#[stipula::contracts(strict)]
                    mod m {
                        #[instances(size<u8, 4>)]
                        pub fn size<T, const N: usize>(_: &[T; N]) -> usize { N - 1 }
                    }\n";

#[test]
fn what_is_proven_only_for_its_listed_instances_refuses_others() {
    let main = |argument: &str| format!("{RING} fn main() {{ m::size(&{argument}); }}");
    assert_eq!(compile("listed", &main("[0_u8; 4]")).code, Some(0));
    for (name, argument) in [("length", "[0_u8; 5]"), ("element", "[0_u16; 4]"), ("foreign", "[String::new()]")] {
        let outcome = compile(name, &main(argument));
        assert_eq!(outcome.code, Some(1));
        outcome.says("#[instances(..)]").says(r#""line_start":6"#);
    }
}

#[test]
fn a_use_of_what_is_no_unit_says_so() {
    let text = "mod plain { pub fn one() -> u8 { 1 } }
                #[stipula::contracts]
                mod m {
                    use super::plain;
                    pub fn f() -> u8 { plain::one() }
                }
                fn main() { m::f(); }";
    let errors = compile("no-unit", text).messages("error");
    assert!(
        matches!(&errors[0], (5, text) if text.contains("outside the unit") && text.contains("#[plain]")),
        "{errors:#?}"
    );
}

#[test]
fn a_callback_may_keep_a_borrow_of_its_argument() {
    let unit = |pointer: &str| {
        format!("#[stipula::contracts] pub mod m {{\npub fn f(g: {pointer}) {{ g(&(1, 2)); }} }} fn main() {{}}")
    };
    for (name, pointer) in [
        ("returned", "fn(&(u8, u32)) -> &u32"),
        ("kept", "fn(&'static (u8, u32))"),
        ("passing", "fn(&(u8, u32)) -> u32"),
    ] {
        assert_eq!(compile(name, &unit(pointer)).code, Some(0));
    }
    assert_eq!(compile("direct", &unit("fn(&'static [u8; 2])").replace("(1, 2)", "[1, 2]")).code, Some(0));
}

#[test]
fn deep_nesting_is_refused_and_overflows_no_stack() {
    let (open, close) = ("(".repeat(5000), ")".repeat(5000));
    let text = format!("stipula::block! {{ fn f() -> u8 {{ {open}1{close} }} }} fn main() {{}}");
    one_error("deep", &text, 1, "limit");
}
