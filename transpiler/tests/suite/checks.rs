//! What a failed check does, and what each form of clause needs.

use crate::support::*;
use stipula_transpiler::{Options, Output, heap_checks};

/// Runs C statements against a unit, with the default handler.
fn run(output: &Output, statements: &str) -> Run {
    let folder = Folder::of(output);
    folder.write("main.c", &format!("#include \"m.h\"\nint main(void) {{ {statements}; return 0; }}\n"));
    folder.must("tcc m.c main.c -o program");
    folder.run("./program")
}

/// The message with which the statements stop.
#[track_caller]
fn trap(items: &str, proofs: Proofs, statements: &str) -> String {
    let run = run(&emitted(&unit(items), proofs), statements);
    assert_eq!(run.is_success, run.text.is_empty(), "{}", run.text);
    run.text.trim_end().to_owned()
}

const SHARE: &str = "
    #[requires(parts != 0)]
    fn share(total: u32, parts: u32) -> u32 { total / parts }
    pub fn direct(parts: u32) -> u32 { share(6, parts) }
    pub fn indirect(parts: u32) -> u32 { let f: fn(u32, u32) -> u32 = share; f(6, parts) }";

#[test]
fn a_message_names_kind_text_function_and_place() {
    assert_eq!(
        trap(SHARE, Proofs::Off, "m_direct(0)"),
        "call_site check failed: `parts != 0` of m::share in m::direct at m.rs:3"
    );
    assert_eq!(trap(SHARE, Proofs::Off, "m_direct(2)"), "");
    let odd = r#"pub fn f() { panic!("50% \"off\"??/ größe\0") }"#;
    assert!(trap(odd, Proofs::Off, "m_f()").ends_with(r#"in m::f at m.rs:1: 50% "off"??/ größe\0"#));
}

#[test]
fn a_pointer_leads_to_a_checking_entry() {
    assert_eq!(trap(SHARE, Proofs::On, "m_indirect(0)"), "requires check failed: `parts != 0` in m::share at m.rs:1");
}

#[test]
fn a_defensive_unit_checks_what_is_proven_at_the_call() {
    let mut unit = unit(SHARE);
    assert!(emitted(&unit, Proofs::On).source.contains("return m_share_unchecked(6, parts);"));
    unit.defensive = true;
    assert!(run(&emitted(&unit, Proofs::On), "m_direct(0)").text.starts_with("requires check failed"));
}

#[test]
fn it_does_so_beside_an_unchecked_entry_too() {
    let mut unit = unit(&SHARE.replace("fn share", "#[unchecked_entry] pub fn share"));
    unit.defensive = true;
    assert!(run(&emitted(&unit, Proofs::On), "m_direct(0)").text.starts_with("requires check failed"));
}

#[test]
fn an_unchecked_entry_skips_the_requires() {
    let items = "#[requires(x < 5)] #[unchecked_entry] pub fn f(x: u8) -> u8 { x }";
    assert!(trap(items, Proofs::On, "m_f(5)").starts_with("requires"));
    assert_eq!(trap(items, Proofs::On, "m_f_unchecked(5)"), "");
}

#[test]
fn an_audit_keeps_proven_checks_and_says_so() {
    let unit = unit(SHARE);
    assert!(!emitted(&unit, Proofs::On).source.contains("division check"));
    let audited = emitted_with(&unit, Proofs::On, Options { audit: true, ..Options::default() });
    assert!(run(&audited, "m_direct(0)").text.starts_with("STIPULA AUDIT: A PROVEN CHECK FAILED"));
    assert!(run(&audited, "m_indirect(0)").text.starts_with("requires check failed"));
}

#[test]
fn foreign_code_is_checked_after_the_call() {
    let items = r#"
        unsafe extern "C" { #[ensures(result < 5)] safe fn abs(x: i32) -> u32; }
        pub fn f(x: i32) -> u32 { abs(x) }"#;
    assert_eq!(trap(items, Proofs::On, "m_f(-4)"), "");
    assert_eq!(trap(items, Proofs::On, "m_f(-5)"), "ensures check failed: `result < 5` in m::abs at m.rs:1");
    Folder::of(&emitted(&unit(items), Proofs::On)).must(&format!("gcc {STRICT} -c m.c"));
}

#[test]
fn each_form_of_clause_fails_when_it_is_false() {
    let cases = [
        ("#[ensures(permutation(a, old(a)))]", "a[0] = a[1];", "a.swap(0, 2);"),
        ("#[ensures(permutation(a, b\"\\x01\\x02\\x03\"))]", "a[2] = 2;", "a.reverse();"),
        ("#[ensures(a == old(a))]", "a[2] = 0;", "a[2] = 3;"),
        ("#[ensures(a[0] == old(a[a.len() - 1]))]", "a[2] = 1;", "a.reverse();"),
        ("#[ensures(exists(|i: usize| i < a[0] && a[i] == 2))]", "a[0] = 4;", "a[0] = 3;"),
        ("#[ensures(!(a[a[0] as usize] == 9))]", "a[0] = 3;", "a[0] = 2;"),
        ("#[ensures(forall(|i: usize| i < a[0] ==> a[i + 1] > 0))]", "a[0] = 3;", "a[0] = 2;"),
        ("", "#[invariant(i < 3)] for i in 0..3 {}", "#[invariant(i < 4)] for i in 0..3 {}"),
        (
            "",
            "#[invariant(i >= 0)] for i in (0..3u8).rev() { continue; }",
            "#[invariant(i >= -1)] for i in (0..3u8).rev() {}",
        ),
        (
            "",
            "#[decreases(a[0] / 2)] while a[0] > 0 { a[0] = a[1] - 1; }",
            "#[decreases(a[2])] while a[2] > 0 { a[2] -= 1; }",
        ),
        (
            "",
            "#[decreases(a[2] - 2)] while a[2] > 0 { a[2] -= 1; }",
            "#[decreases(a[2] - 1)] while a[2] > 0 { a[2] -= 1; }",
        ),
    ];
    for (contract, wrong, right) in cases {
        let outcome = |body| {
            trap(
                &format!("{contract} pub fn f(a: &mut [u8]) {{ {body} }}"),
                Proofs::Off,
                "uint8_t a[] = {1, 2, 3}; m_f(a, 3)",
            )
        };
        assert!(outcome(wrong).contains("check failed"), "{contract} {wrong}");
        assert_eq!(outcome(right), "", "{contract} {right}");
    }
}

#[test]
fn only_an_unbounded_number_or_an_old_slice_needs_the_heap() {
    let needs_heap = |clause: &str| {
        let unit = unit(&format!(
            "#[spec] #[decreases(n)] fn sum(n: u32) -> int {{ if n == 0 {{ 0 }} else {{ sum(n - 1) + n }} }}
             #[spec] fn cube(x: int) -> int {{ x * x * x }}
             #[ensures({clause})] pub fn f(a: &mut [u64], b: &mut [u8; 9], n: u32, mut s: &[u8]) {{ s = &[]; }}"
        ));
        let found = heap_checks(&unit, &proof(&unit, Proofs::Off)).concat();
        assert_eq!(emitted(&unit, Proofs::Off).allocates, !found.is_empty(), "{clause}");
        assert!(!emitted(&unit, Proofs::On).allocates);
        !found.is_empty()
    };
    let on_stack = [
        "a.len() == old(a.len()) && s == b",
        "a[0] == old(a[n as usize])",
        "permutation(b, old(b))",
        "cube(a[0]) > a[1]",
        "n < 99 ==> 1 << n > 0",
    ];
    let on_heap = ["a == old(a)", "sum(n) > 0", "1 << n > a[0]", "cube(cube(a[0])) > a[1]"];
    assert_eq!(on_stack.map(needs_heap), [false; 5]);
    assert_eq!(on_heap.map(needs_heap), [true; 4]);
}

#[test]
fn a_handler_that_returns_does_not_resume() {
    let folder = Folder::of(&emitted(&unit(SHARE), Proofs::Off));
    folder.write(
        "main.c",
        r#"
        #include <stdio.h>
        #include "m.h"
        void stp_trap_handler(const char *message) { fprintf(stderr, "told %.9s", message); }
        int main(void) { m_direct(0); fputs("resumed", stderr); return 0; }"#,
    );
    for build in ["gcc -O2", "clang -DSTP_CUSTOM_TRAP_HANDLER", "tcc"] {
        folder.must(&format!("{build} m.c main.c -o program"));
        let run = folder.run("./program");
        assert_eq!((run.is_success, &*run.text), (false, "told call_site"), "{build}");
    }
}

#[test]
fn an_unwinding_trap_frees_through_the_replaced_allocator() {
    let items = "pub fn f(out: &mut Vec<u8>, at: usize) { let mut all = vec![vec![1u8; 9]; 2]; *out = all.pop().unwrap(); all[at].push(0); }";
    let folder = Folder::of(&emitted(&unit(items), Proofs::Off));
    folder.write("main.cpp", r#"
        #include <cstdio>
        #include <cstdlib>
        #include "m.h"
        static size_t live;
        void stp_trap_handler(const char *) { throw 0; }
        void *stp_realloc(void *old, size_t before, size_t after, size_t) { live += after - before; return realloc(old, after); }
        int main() {
            stp_vec_u8 out = {};
            try { m_f(&out, 1); } catch (int) { printf("%zu %zu", out.len, live - out.capacity); }
        }"#);
    folder.must("gcc -fexceptions -c m.c");
    folder.must("g++ m.o main.cpp -o program");
    assert_eq!(folder.must("./program"), "9 0");
}

#[test]
fn a_loop_that_never_ends_is_not_removed() {
    let output =
        emitted(&unit("pub fn f(mut x: u32) -> u32 { while x != 1 { x = x.wrapping_mul(x); } x }"), Proofs::On);
    let folder = Folder::of(&output);
    folder.write("main.c", "#include \"m.h\"\nint main(void) { return (int)m_f(0) - 1; }\n");
    folder.must("clang -std=c17 -O2 m.c main.c -o program");
    assert!(!folder.run("timeout 0.3 ./program").is_success);
}
