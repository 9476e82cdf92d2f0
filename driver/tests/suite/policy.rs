//! Which verdicts become errors and warnings, and what those say.

use crate::support::*;

#[test]
fn an_unproven_check_builds_in_silence_and_stays() {
    let compiled = check("pub fn at(a: &[u8], i: usize) -> u8 { a[i] + 1 }");
    assert_eq!(obligation(&compiled, "at", "bounds")["status"], "runtime");
    assert!(compiled.c.is_some());
}

#[test]
fn a_confirmed_counterexample_warns_with_the_values() {
    check(
        "#[ensures(result != 7)] //~ warning[counterexample]: the postcondition `result != 7` fails when `m::id` is called with x = 7 |
        pub fn id(x: u8) -> u8 { x }
        pub fn two(a: &[u8], on: bool) {
            assert!(!(on && a.len() == 2 && a[0] == 3 && a[1] == 0)); //~ warning[counterexample]: the assertion ... a = [3, 0], on = true |
        }
        #[requires(x < 7)] #[ensures(result != 7)]
        pub fn twin(x: u8) -> u8 { x }",
    );
}

#[test]
fn a_failed_precondition_points_at_the_call_and_the_clause() {
    check(
        "#[requires(parts != 0)]
        pub fn share(total: u32, parts: u32) -> u32 { total / parts }
        pub fn caller(n: u32) -> u32 {
            share(12, n) //~ the precondition `parts != 0` of `m::share` fails when `m::caller` is called with n = 0 | line 1: required by
        }",
    );
}

#[test]
fn an_invariant_tells_entry_from_a_round() {
    check(
        "pub fn entry(n: u8) { let mut i = 0;
            #[invariant(i > 0)] //~ the invariant `i > 0` fails on entry to the loop
            while i < n { i += 1; } }
        pub fn round(n: u8) { let mut i = 0;
            #[invariant(i < 1)] //~ the invariant `i < 1` is not kept by a round of the loop
            while i < n { i += 1; } }",
    );
}

#[test]
fn requires_that_nothing_meets_are_named() {
    check(
        "#[requires(x > 5)]
        #[requires(x < 3)] //~ warning[contradictory-requires] ... `x > 5` and `x < 3` | line 1: together
        pub fn never(x: u8) -> u8 { x }
        #[requires(x > 5)] #[requires(x < 7)]
        pub fn once(x: u8) -> u8 { x }",
    );
}

const SHARE: &str = "#[requires(parts != 0)] pub fn share(total: u32, parts: u32) -> u32 { total / parts }";

#[test]
fn what_constants_make_false_is_an_error_with_any_solver() {
    let items = format!(
        "{SHARE}
        const NONE: u32 = 4 - 4;
        const TABLE: [u8; 3] = [1, 2, 3];
        #[requires(a.iter().all(|&x| x > 1))] pub fn big(a: &[u8]) {{}}
        pub fn call() -> u32 {{ share(12, 0) }} //~ error[always-fails]: the precondition `parts != 0` of `m::share` is false ... line 1: required
        pub fn named(n: u32) -> u32 {{ share(n, NONE) }} //~ always-fails
        pub fn bound(n: u32) -> u32 {{ let zero = NONE * 2; n % zero }} //~ always-fails]: division by zero in `n % zero`
        pub fn guarded(n: u32) -> u32 {{ if n > 9 {{ n / 0 }} else {{ 0 }} }} //~ always-fails
        pub fn index(a: [u8; 4]) -> u8 {{ a[4] }} //~ always-fails]: an access out of bounds in `a[4]`
        pub fn table() -> u8 {{ TABLE[TABLE.len()] }} //~ always-fails
        pub fn quantified() {{ big(&TABLE) }} //~ always-fails"
    );
    for environment in [with_solver(), solver_off()] {
        assert!(check_in(&environment, &items).c.is_none());
    }
}

#[test]
fn code_that_constants_make_dead_may_be_false() {
    let items = format!(
        "{SHARE}
        const N: u32 = 0;
        pub fn branch(n: u32) -> u32 {{ if N > 0 {{ share(n, N) }} else {{ 0 }} }}
        pub fn early(n: u32) -> u32 {{ if N == 0 {{ return 0; }} n / N }}
        pub fn both(n: u32) -> bool {{ n > 1 && N > 0 && n / N > 1 }}
        pub fn mixed(n: u32) -> u32 {{ if n > 1 && N > 0 {{ n / N }} else {{ 0 }} }}
        pub fn empty(n: u32) {{ for _ in 0..N {{ share(n, N); }} }}
        pub fn matched(n: u32) -> u32 {{ match N {{ 0 => 0, _ => n / N }} }}
        pub fn float(n: u32) -> u32 {{ if 0.5 > 1.0 {{ n / N }} else {{ 0 }} }}"
    );
    check_in(&solver_off(), &items);
}

#[test]
fn a_variable_or_another_kind_of_failure_is_left_to_run_time() {
    check_in(
        &solver_off(),
        "pub fn changed(n: u32) -> u32 { let mut d = 0; d += n; n / d }
        fn set(d: &mut u32) { *d = 2; }
        pub fn lent(n: u32) -> u32 { let mut d = 0; set(&mut d); n / d }
        pub fn sum(on: bool) -> u8 { let top = u8::MAX; if on { top + 1 } else { 0 } }
        pub fn copy(to: &mut [u8; 2]) { to.copy_from_slice(&[1, 2, 3]); }",
    );
}

#[test]
fn strict_refuses_all_that_is_unproven_but_entry_requires() {
    check(
        "#![contracts(strict)]
        #[requires(i < a.len())] pub fn good(a: &[u8], i: usize) -> u8 { a[i] }
        pub fn bad(a: &[u8], i: usize) -> u8 {
            a[i] //~ error[not-proven]: an access out of bounds in `a[i]` is not ruled out ... confirmed counterexample ... #[requires(i < a.len())]
        }",
    );
}

#[test]
fn strict_can_be_asked_for_from_outside() {
    let environment = stipula_driver::Environment { strict: true, ..with_solver() };
    check_in(&environment, "pub fn next(x: u8) -> u8 { x + 1 } //~ error[not-proven]: overflow in `x + 1`");
}

#[test]
fn with_the_solver_off_strict_warns_and_with_none_it_fails() {
    let strict = |mark: &str| format!("#![contracts(strict)] {} //~ {mark}", NEEDS_SOLVER.replace('\n', " "));
    assert!(check_in(&solver_off(), &strict("warning[not-proven]: not verified: the postcondition")).c.is_some());
    check_in(&solver_missing(), &strict("error[not-proven] ... cargo stipula setup"));
    check(&format!("#![contracts(strict)] {NEEDS_SOLVER}"));
}

#[test]
fn a_missing_solver_is_one_warning_and_only_if_it_was_needed() {
    let twice = format!(
        "//~ warning[solver-missing] ... 2 checks stay ... cargo stipula setup{NEEDS_SOLVER}{}",
        NEEDS_SOLVER.replace("fn add", "fn again")
    );
    assert!(check_in(&solver_missing(), &twice).c.is_some());
    check_in(&solver_missing(), "pub fn half(x: u8) -> u8 { x / 2 }");
    check_in(&solver_off(), NEEDS_SOLVER);
}

#[test]
fn a_clause_must_be_proven_or_checkable() {
    check(
        "#[ensures(forall(|k: int| k > x ==> k >= result + 1))]
        pub fn proven(x: u8) -> u8 { x }
        #[ensures(forall(|k: int| k > x ==> k > result + 1))] //~ error[uncheckable] ... neither proven nor checkable
        pub fn unproven(x: u8) -> u8 { x }",
    );
}

#[test]
fn requires_that_cannot_be_checked_must_have_no_entry() {
    let clause = "#[requires(forall(|k: int| k > 300 ==> k > x))]";
    check(&format!(
        "{clause} pub fn open(x: u16) {{}} //~ error[uncheckable]: the precondition
        {clause} fn pointed_at(x: u16) {{}} //~ error[uncheckable]
        pub fn pointer() -> fn(u16) {{ pointed_at }}
        {clause} fn private(x: u16) {{}}
        pub fn caller(x: u8) {{ private(x as u16) }}"
    ));
    check_in(&solver_off(), &format!("{clause} pub fn open(x: u16) {{}} //~ warning[uncheckable]: not verified"));
}

#[test]
fn a_foreign_ensures_must_be_checkable() {
    check(
        r#"unsafe extern "C" { #[ensures(forall(|k: int| k > 9 ==> k > result))] safe fn digit() -> u8; } //~ error[uncheckable]
        pub fn f() -> u8 { digit() }"#,
    );
}

#[test]
fn the_measure_of_a_spec_function_must_be_proven() {
    let items = |mark: &str| {
        format!(
            "#[spec] #[decreases(n)] fn down(n: int) -> int {{ if n <= 0 {{ 0 }} else {{ down(n - 1) }} }}
            #[spec] #[decreases(n)] fn up(n: int) -> int {{
                if n <= 0 {{ 0 }} else {{ up(n + 1) }} //~ {mark}
            }}"
        )
    };
    check(&items("error[spec-may-not-end]"));
    check_in(&solver_off(), &items("warning[spec-may-not-end]: not verified"));
}

#[test]
fn instances_that_share_a_mistake_get_one_error() {
    check(
        "#![contracts(strict)]
        fn first<const N: usize>(a: &[u8]) -> u8 { a[0] } //~ not-proven
        pub fn both(a: &[u8]) -> u8 { first::<1>(a) ^ first::<2>(&a[..a.len() / 2]) }",
    );
}

#[test]
fn a_requires_that_always_holds_is_proven_and_has_no_check() {
    let compiled = check("#[requires(k > 0 || k == 0 || k < 0)] pub fn f(k: i32) {}");
    let entry = obligation(&compiled, "f", "requires");
    assert!(entry["status"] == "proven" && entry["tier"] == "syntactic");
    assert!(!compiled.c.unwrap().source.contains("check failed"));
    assert!(check("#[requires(k > 0 || k < 0)] pub fn f(k: i32) {}").c.unwrap().source.contains("check failed"));
}

#[test]
fn the_check_of_a_chain_of_lets_grows_with_the_chain() {
    let size = |count: usize| {
        let lets = "let c = if c & 1 == 1 { (c >> 1) ^ 0xA001 } else { c >> 1 };".repeat(count);
        let items =
            format!("#[spec] fn crc(c: u32) -> u32 {{ {lets} c }} #[requires(crc(x) != 5)] pub fn f(x: u32) {{}}");
        check_in(&solver_off(), &items).c.unwrap().source.len()
    };
    assert!(size(64) < 5 * size(16));
}

#[test]
fn ill_formed_ir_is_never_proven() {
    use stipula_driver::ir::{Body, StmtKind};
    let (items, environment) = ("pub fn f(x: u8) -> u8 { let y = x / 2; y + 1 }", with_solver());
    let options = stipula_driver::Options { validate: false, ..options(&environment, None) };
    let mut front = stipula_driver::frontend::read(&inputs(&unit_of(items))[0], &options.frontend);
    let Body::Code(body) = &mut front.unit.functions[0].body else { panic!() };
    body.retain(|stmt| !matches!(stmt.kind, StmtKind::Let(..)));
    let solvers = stipula_driver::discharge::solver::Solvers::new(environment.solver_options(None));
    let compiled = stipula_driver::finish(front.unit, &options, &solvers);
    assert_marks("//~ error[internal]: Stipula has a bug: it read this unit into ill-formed IR", &compiled);
    assert!(compiled.c.is_none());
}

#[test]
fn a_panic_in_the_prover_is_called_our_bug() {
    use stipula_driver::ir::{CompareOp, KeptClause, VarId};
    let (items, environment) = ("pub fn f(x: u8) -> u8 { let y = x / 2; y + 1 }", with_solver());
    let options = stipula_driver::Options { validate: false, emit: None, ..options(&environment, None) };
    let mut front = stipula_driver::frontend::read(&inputs(&unit_of(items))[0], &options.frontend);
    // On entry, `y` has no value yet.
    let function = &mut front.unit.functions[0];
    let y = function.var(VarId(function.vars.iter().position(|var| var.name == "y").unwrap()));
    function.kept.given.push(KeptClause { invariant: (0, 0), condition: y.compare(CompareOp::Le, &y) });
    let solvers = stipula_driver::discharge::solver::Solvers::new(environment.solver_options(None));
    let compiled = stipula_driver::finish(front.unit, &options, &solvers);
    assert_marks("//~ warning[internal]: the prover met an internal error in `m::f` ... a bug in Stipula", &compiled);
    let entry = obligation(&compiled, "f", "overflow");
    assert_eq!(entry["cause"], "internal_error");
    assert!(!format!("{entry}{}", describe_all(&compiled.diagnostics)).contains("Z3"));
}
