//! `panics(never)`, `mem(no_alloc)`, `caps`, `terminates` and `example`, through callees of every kind.

use crate::support::*;

#[test]
fn never_panics_binds_callees_and_no_others() {
    check(
        "#[panics(never)] #[requires(x < 100)]
        pub fn top(x: u8, y: u8) -> u8 { safe(x) ^ middle(y) }
        #[requires(x < 200)] pub fn safe(x: u8) -> u8 { x + 1 }
        pub fn middle(y: u8) -> u8 { leaf(y) }
        pub fn leaf(y: u8) -> u8 { y + 1 } //~ error[may-panic]: overflow in `y + 1` ... line 1: `m::top` promises this here, and reaches `m::leaf` ... y = 255
        pub fn apart(y: u8) -> u8 { y + 1 }",
    );
}

#[test]
fn never_panics_is_only_a_warning_with_the_solver_off() {
    check_in(&solver_off(), "#[panics(never)] pub fn f(y: u8) -> u8 { y + 1 } //~ warning[may-panic]: not verified");
}

#[test]
fn never_panics_follows_pointers() {
    check(
        "pub fn calm(x: u8) -> u8 { x / 2 }
        pub fn wild(x: u8) -> u8 { x + 1 }
        pub fn risky(x: u16) -> u16 { x + 1 } //~ may-panic ... `m::indirect` promises
        pub fn other() -> fn(u8) -> u8 { wild }
        #[panics(never)] pub fn known(x: u8) -> u8 { let f: fn(u8) -> u8 = calm; f(x) }
        fn apply(f: fn(u16) -> u16, x: u16) -> u16 { f(x) }
        #[panics(never)] pub fn indirect(x: u16) -> u16 { apply(risky, x) }
        #[panics(never)] pub fn unknown(f: fn(u32)) { f(1) } //~ may-panic ... the target of `f` is not known",
    );
}

#[test]
fn never_panics_cannot_vouch_for_a_foreign_ensures() {
    check(
        r#"unsafe extern "C" {
            #[ensures(result < 10)] safe fn digit() -> u8;
            #[requires(pin < 8)] safe fn toggle(pin: u8);
        }
        #[panics(never)] pub fn blink() { toggle(3) }
        #[panics(never)] pub fn read() -> u8 { digit() } //~ may-panic]: the `ensures` of the foreign function `m::digit`"#,
    );
}

#[test]
fn strict_leaves_a_foreign_ensures_to_its_check() {
    check(
        r#"#![contracts(strict)]
        unsafe extern "C" { #[ensures(result < 10)] safe fn digit() -> u8; }
        pub fn read() -> u8 { digit() + 1 }"#,
    );
}

#[test]
fn no_alloc_binds_callees_and_run_time_checks() {
    check(
        "#[mem(no_alloc)] pub fn top(v: &mut Vec<u8>) { v.pop(); grow(v) }
        fn grow(v: &mut Vec<u8>) { v.push(1) } //~ error[may-allocate]: this may allocate ... line 1: `m::top`
        #[mem(no_alloc)] pub fn empty() -> Vec<u8> { Vec::new() }
        #[mem(no_alloc)] pub fn make() -> Vec<u8> { vec![0; 3] } //~ may-allocate
        #[mem(no_alloc)] #[ensures(a == old(a))] pub fn keeps(a: &mut [u8]) {}
        #[mem(no_alloc)] #[ensures(a == old(a))] //~ may-allocate]: the run-time check of `a == old(a)` needs the heap //~ counterexample
        pub fn changes(a: &mut [u8]) { a.fill(0) }",
    );
}

#[test]
fn caps_lists_the_foreign_functions_that_may_be_reached() {
    check(
        r#"unsafe extern "C" { safe fn read() -> u8; safe fn write(byte: u8); }
        fn echo() {
            let byte = read();
            write(byte) //~ error[missing-capability] ... `m::write` ... `m::reader` promises this here, and reaches `m::echo`
        }
        #[caps(read, write)] pub fn both() { echo() }
        #[caps(read)] pub fn reader() { echo() }
        #[caps()] pub fn pure(x: u8) -> u8 { x }
        #[caps()] pub fn impure() -> u8 { read() } //~ missing-capability ... `m::read`
        #[caps()] pub fn callback(f: fn()) { f() } //~ missing-capability ... any function from outside"#,
    );
}

#[test]
fn terminates_needs_every_loop_and_recursion_to_end() {
    check(
        "#[terminates] pub fn plain(n: u32) { for _ in 0..n {} let mut i = 0; while i < n { i += 1; } }
        #[terminates] pub fn measured(mut n: u32) { #[decreases(n)] while n > 0 { n /= 2; } }
        #[terminates] pub fn top(n: u32) { spin(n) }
        fn spin(n: u32) { while n > 0 {} } //~ error[may-not-terminate]: this loop is not proven to end ... `m::top`
        #[terminates] #[decreases(n)] pub fn down(n: u32) { if n > 0 { down(n - 1) } }
        #[terminates] pub fn bare(n: u32) { if n > 0 { bare(n - 1) } } //~ may-not-terminate ... add `#[decreases(..)]` to `m::bare`
        #[terminates] #[decreases(n)] pub fn flat(n: u32) { if n > 0 { flat(n) } } //~ may-not-terminate ... must be proven //~ counterexample
        #[terminates] pub fn round() { let f: fn() = round; f() } //~ may-not-terminate ... a pointer has no measure",
    );
}

#[test]
fn a_measure_that_falls_ends_a_loop_only_if_it_is_not_negative() {
    check_in(
        &solver_off(),
        r#"unsafe extern "C" { safe fn more(n: u8) -> bool; }
        #[terminates] pub fn f(a: &mut [u8; 1]) {
            #[decreases(a[0] - 9)] while more(a[0]) { a[0] -= 1; } //~ may-not-terminate
        }"#,
    );
}

#[test]
fn an_example_must_hold_and_should_follow_from_the_contract() {
    check(
        "#[example(tight(5) == 3)]
        #[example(tight(1) == 3)] //~ error[false-example]: the example `tight(1) == 3` is false
        #[ensures(result == if x > 3 { 3 } else { x })]
        pub fn tight(x: u8) -> u8 { x.min(3) }
        #[example(loose(5) == 3)] //~ warning[loose-contract]: the contract of `m::loose`
        #[ensures(result <= 3)]
        pub fn loose(x: u8) -> u8 { x.min(3) }
        #[example(next(255) == 0)] //~ false-example ... panics | line 9: this overflow check fails: `x + 1`
        pub fn next(x: u8) -> u8 { x + 1 }",
    );
}

#[test]
fn an_example_that_cannot_be_run_is_an_error() {
    check_in(
        &solver_off(),
        r#"unsafe extern "C" { safe fn read() -> u8; }
        #[example(sample() == 0)] //~ error[unrunnable-example] ... foreign code
        pub fn sample() -> u8 { read() }
        #[example(deep(0) == 0)] //~ error[unrunnable-example] ... the limits are
        pub fn deep(n: u8) -> u8 { deep(n) }"#,
    );
}

#[test]
fn another_unit_vouches_by_its_annotations_alone() {
    let other = "#[stipula::contracts] pub mod other {
        #[panics(never)] #[mem(no_alloc)] #[terminates] #[caps()] pub fn sworn(x: u8) -> u8 { x }
        pub fn silent(x: u8) -> u8 { x }
        #[requires(x > 0)] pub fn picky(x: u8) {}
    }";
    let items = "use crate::other;
        #[panics(never)] #[mem(no_alloc)] #[terminates] #[caps()] pub fn good(x: u8) -> u8 { other::sworn(x) }
        #[panics(never)] #[mem(no_alloc)] #[terminates] #[caps()] pub fn bad(x: u8) -> u8 {
            other::silent(x) //~ may-panic ... another unit //~ may-allocate //~ may-not-terminate //~ missing-capability
        }
        pub fn wrong() { other::picky(0) } //~ always-fails ... src/lib.rs:4: required by this clause";
    let environment = with_solver();
    let mut options = options(&environment, None);
    options.frontend.imports.push(import("other", other, Vec::new()));
    let compiled = compile_with(items, &environment, &options);
    assert_marks(items, &compiled);
    let listed = |list: &str| {
        compiled.report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["function"].as_str().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(listed("functions"), ["m::good", "m::bad", "m::wrong"]);
    assert_eq!(listed("obligations"), ["m::wrong"]);
    assert!(listed("assumptions").contains(&"other::sworn"));
}

#[test]
fn two_units_cannot_vouch_for_each_others_end() {
    let other = "#[stipula::contracts] pub mod other { use crate::m; #[terminates] pub fn pong() { m::ping() } }";
    let items =
        "use crate::other; #[terminates] pub fn ping() { other::pong() } //~ may-not-terminate ... use each other";
    let back = import("m", &unit_of(items), Vec::new());
    let mut options = options(&solver_off(), None);
    options.frontend.hash = "m".into();
    options.frontend.imports.push(import("other", other, vec![back]));
    assert_marks(items, &compile_with(items, &solver_off(), &options));
}
