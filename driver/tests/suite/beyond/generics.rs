//! Unknown constants, arrays of such lengths, opaque types and opaque bodies.

use super::*;
use stipula_driver::ir::{Expr, ExprKind, Ty};

#[test]
fn an_unknown_constant_is_any_one_value_in_all_functions() {
    twins("pub fn f(x: usize) -> usize { if «N > 0 ~ M > 0» { x % N } else { 0 } }");
    twins(
        "#[ensures(result == N)] pub fn outside_size() -> usize { 0 } pub fn f() { assert!(outside_size() == «N ~ M»); }",
    );
    twins("pub fn f() -> usize { let mut i = 0; while i < N { i += «1 ~ 2»; } assert!(i == N); i }");
}

#[test]
fn a_setting_is_run_and_emitted_with_its_value_and_proven_without() {
    let items = "pub fn emitted_f(x: u8) -> u8 { if DEBUG && x > 9 { return 0; } «x / 2 ~ x» + 100 }";
    twins(items);
    let items = items.replace("«x / 2 ~ x»", "x");
    assert_eq!(run(&items.replace("emitted_f", "f"), &[Value::Int(200.into())]), Ok("0".into()));

    let (on, mut off) = (patched(&items), patched(&items));
    let id = off.consts.iter().position(|it| it.value == Value::Bool(true)).unwrap();
    off.consts[id].value = Value::Bool(false);
    let setting = Expr::new(ExprKind::Const(stipula_driver::ir::ConstId(id)), Ty::Bool);
    assert_eq!(eval::constant(&on, &setting), None);
    assert!(on.depends_on_unknowns(function(&on, "emitted_f")) && !on.depends_on_unknowns(function(&on, "load")));
    let (on, off) = (finish(on), finish(off));
    assert_eq!(on.lock(), off.lock());
    assert_ne!(on.c.unwrap().source, off.c.unwrap().source);
}

#[test]
fn a_key_tells_unknown_constants_apart() {
    let lock = |name: &str| finish(patched(&format!("pub fn f() -> usize {{ {name} }}"))).lock();
    assert_ne!(lock("N"), lock("M"));
}

#[test]
fn an_array_has_the_length_of_its_constant() {
    twins("pub fn f(a: &[u8; N], i: usize) -> u8 { if i < «N ~ M» { a[i] } else { 0 } }");
    twins("pub fn f(a: &[u8; N]) -> u8 { if «a.len() > 0 ~ true» { a[0] } else { 0 } }");
    twins("#[ensures(forall(|k: usize| k < N ==> result[k] == «7 ~ 0»))] pub fn f() -> [u8; N] { [7; N] }");
    twins("pub fn f(a: &mut [u8; N], b: &[u8]) { if b.len() «>= ~ <=» N { a.copy_from_slice(&b[..N]); } }");
    twins(
        "pub fn f(grid: &[[u8; M]; N]) -> u8 { let mut x = 0; for i in 0..N { for j in 0..M { x ^= «grid[i][j] ~ grid[j][i]»; } } x }",
    );
    twins("pub fn f(a: &[«u8 ~ T»; N]) -> usize { 2 * a.len() }");
}

#[test]
fn a_slice_of_an_opaque_type_may_have_any_length() {
    twins("pub fn f(a: &[«u8 ~ T»]) -> usize { a.len() + 1 }");
    twins(
        "pub fn f(a: &mut [T], v: &mut Vec<T>, x: T) { v.push(x); let n = v.len() - 1; if a.len() > «1 ~ 0» { a.swap(0, 1); } }",
    );
}

#[test]
fn an_opaque_body_is_known_by_its_contract_alone() {
    let outside = "#[requires(n > 0)] #[ensures(result < n)] pub fn outside_pick(t: &T, n: usize) -> usize { 0 }
                   pub fn outside_len(t: &T) -> usize { 0 }
                   pub fn outside_fill(t: &mut T, buffer: &mut [u8]) {}";
    for body in [
        "if «!a.is_empty() ~ true» { a[outside_pick(t, a.len())] = 0; }",
        "let n = outside_len(t); if n < a.len() { a[«n ~ outside_len(t)»] = 0; }",
        "let mut b = [1u8; 4]; outside_fill(t, &mut b[..«2 ~ 4»]); let q = 9 / b[3];",
    ] {
        twins(&format!("{outside} pub fn f(t: &mut T, a: &mut [u8]) {{ {body} }}"));
    }
}

#[test]
fn what_is_lent_to_a_type_that_may_keep_it_is_forgotten() {
    twins(
        "#[ensures(*x == 1)] pub fn outside_keep(x: &mut u8) -> «T ~ Lender» { loop {} }
         pub fn f() -> u8 { let mut x = 0; let kept = outside_keep(&mut x); 9 / x }",
    );
    let through_a_helper = |keeper: &str| {
        open(&format!(
            "pub fn outside_keep(t: &mut {keeper}, x: &mut u8) {{}}
             #[ensures(*x == 1)] pub fn lend(t: &mut {keeper}, x: &mut u8) {{ outside_keep(t, x); *x = 1; }}
             pub fn f(t: &mut {keeper}) -> u8 {{ let mut x = 0; lend(t, &mut x); 9 / x }}"
        ))
    };
    assert_eq!((through_a_helper("T").len(), through_a_helper("Lender").len()), (0, 1));
    twins(
        "#[ensures(*x == 1)] pub fn outside_view(x: &mut u8) -> «u8 ~ &Cell» { loop {} }
         pub fn f() -> u8 { let mut x = 0; let view = outside_view(&mut x); 9 / x }",
    );
}

#[test]
fn promises_hold_unless_the_callers_code_breaks_them() {
    let codes = |annotation: &str, callee: &str| {
        let items = format!("pub fn {callee}() {{}} #[{annotation}] pub fn f() {{ {callee}() }}");
        finish(patched(&items)).diagnostics.iter().map(|it| it.code).collect::<Vec<_>>()
    };
    assert_eq!(codes("panics(never)", "outside_g"), [""; 0]);
    assert_eq!(codes("panics(never)", "plain_g"), ["may-panic"]);
    assert_eq!(codes("terminates", "outside_g"), ["may-not-terminate"]);
    assert_eq!(codes("mem(no_alloc)", "outside_g"), ["may-allocate"]);
    assert_eq!(codes("caps()", "outside_g"), ["missing-capability"]);
}

#[test]
fn the_evaluator_stops_at_what_it_cannot_know() {
    assert_eq!(run("pub fn f() -> usize { N }", &[]), Err(Stop::Unsupported));
    assert_eq!(run("pub fn f() { let a = [0u8; N]; }", &[]), Err(Stop::Unsupported));
    assert_eq!(run("pub fn outside_g() {} pub fn f() { outside_g() }", &[]), Err(Stop::Unsupported));
}

#[test]
fn a_function_that_is_only_proven_is_reported_and_has_no_c() {
    let compiled = finish(patched("pub fn generic_f(x: u8) -> u8 { x / 2 + 1 } pub fn emitted_f() {}"));
    assert_eq!(obligation(&compiled, "generic_f", "overflow")["status"], "proven");
    let c = compiled.c.unwrap();
    assert!(c.header.contains("emitted_f") && !c.header.contains("generic_f") && !c.source.contains("generic_f"));
}

#[test]
fn validation_keeps_what_has_no_c_out_of_emitted_functions() {
    for (items, fault) in [
        ("pub fn emitted_f() -> usize { N }", "has no value"),
        ("pub fn emitted_f(a: &[u8; N]) {}", "cannot stand here"),
        ("pub fn g() {} pub fn emitted_f() { g() }", "only proven"),
        ("pub fn f(t: &T) -> u8 { t.0 }", "is ill typed"),
        ("pub fn f(c: &Cell) -> u8 { c.0 }", "looks into a cell"),
        ("#[requires(a == b)] pub fn f(a: &(T, u8), b: &(T, u8)) {}", "compares what can change"),
    ] {
        let faults = patched(items).validate().join("\n");
        assert!(faults.contains(fault), "{items}: {faults}");
    }
}
