//! The proof lock and the cache of whole functions: when an entry is used, and above all when it is not.

use crate::report::SAMPLE;
use crate::support::*;
use serde_json::Value;
use std::collections::BTreeMap;
use stipula_driver::{Compiled, Environment, Lock};

fn with_lock(lock: &str, items: &str, environment: &Environment) -> Compiled {
    let package = tempfile::tempdir().unwrap();
    std::fs::write(package.path().join("stipula.lock"), lock).unwrap();
    compile_with(items, environment, &options(environment, Some(package.path())))
}

fn strict(items: &str) -> String {
    format!("#![contracts(strict)] {items}")
}

fn keys(items: &str) -> BTreeMap<String, Value> {
    let compiled = compile(items, &solver_off());
    assert!(!compiled.has_errors(), "{}", describe_all(&compiled.diagnostics));
    let lock: Value = serde_json::from_str(&compiled.lock().text()).unwrap();
    let entries = lock["functions"].as_array().unwrap().iter();
    entries.map(|entry| (entry["function"].as_str().unwrap().replace("m::", ""), entry["key"].clone())).collect()
}

const LAYERS: &str = "
    const LIMIT: u8 = 9;
    pub enum Mode { Slow = 1, Fast = 2 }
    #[spec] fn small(x: u8) -> bool { x < 50 }
    #[ensures(result <= LIMIT)] pub fn leaf(x: u8) -> u8 { x.min(LIMIT) }
    fn helper(x: u8) -> u8 { x + 1 }
    pub fn first(x: u8) -> u8 { helper(leaf(x)) }
    pub fn second() -> u8 { helper(7) }
    #[requires(small(x))] pub fn third(x: u8, mode: Mode) -> u8 { x * mode as u8 }
    pub fn pointed_at(x: u16) -> u16 { x / 3 }
    const TABLE: [fn(u16) -> u16; 1] = [pointed_at];
    pub fn table() -> u16 { TABLE[0](1) }";

#[test]
fn an_edit_changes_the_keys_of_what_rests_on_it_and_no_others() {
    let before = keys(LAYERS);
    let changed = |old: &str, new: &str| {
        assert!(LAYERS.contains(old));
        let after = keys(&LAYERS.replace(old, new));
        before
            .iter()
            .filter(|(name, key)| after.get(*name) != Some(key))
            .map(|(name, _)| name.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(changed("= 9;", "= 10;"), "first helper leaf");
    assert_eq!(changed("result <= LIMIT", "result < 200"), "first helper leaf");
    assert_eq!(changed("x + 1", "x + 2"), "first helper second");
    assert_eq!(changed("helper(7)", "helper(255)"), "helper second");
    assert_eq!(changed("fn helper", "pub fn helper"), "helper");
    assert_eq!(changed("pub fn table", "pub fn more() -> u8 { helper(255) } pub fn table"), "helper");
    assert_eq!(changed("pub fn table", "pub fn more() -> fn(u8) -> u8 { helper } pub fn table"), "helper");
    assert_eq!(changed("x < 50", "x < 200"), "small third");
    assert_eq!(changed("Fast = 2", "Fast = 20"), "third");
    assert_eq!(changed("x / 3", "x / 4"), "pointed_at table");
    assert_eq!(changed("pub fn leaf", "/// Docs.\n\n  pub  fn  leaf"), "");
    assert_eq!(
        changed("const LIMIT", "pub struct New(u8); const NEW: u8 = 1; pub fn new() -> New { New(NEW) } const LIMIT"),
        ""
    );
    assert_eq!(keys(&LAYERS.lines().rev().collect::<Vec<_>>().join("\n")), before);
}

#[test]
fn bodies_that_differ_in_one_thing_have_different_keys() {
    let bodies = [
        "x = x + y",
        "x = x - y",
        "x = y - x",
        "x = x.wrapping_sub(y)",
        "x = x.saturating_sub(y)",
        "x = 1",
        "x = 2",
        "y = 1",
        "x = !x",
        "x = x.swap_bytes()",
        "x = x as u8 as u32",
        "x = x as i8 as u32",
        "x = t.0",
        "x = t.1",
        "if x < y { x = 0 }",
        "if x <= y { x = 0 }",
        "if x < y {} else { x = 0 }",
        "if x < y {} x = 0",
        "for _ in 0..y { x = 0 }",
        "for _ in 0..=y { x = 0 }",
        "for _ in (0..y).rev() { x = 0 }",
        "while x < y { break }",
        "while x < y { continue }",
        "#[invariant(x < 9)] while x < y { break }",
        "#[decreases(x)] while x < y { break }",
        "claim!((0..y).all(|i| i < x))",
        "claim!((0..y).any(|i| i < x))",
        "claim!(x < 1)",
        "claim!(old(x) < 1)",
        "x = b\"ab\"[0] as u32",
        "x = b\"ba\"[0] as u32",
        "x = 1.5 as u32",
        "x = 2.5 as u32",
        "a(); b()",
        "b(); a()",
        "a(); a()",
        "let z = x; x = 0; y = z",
        "x = 0; let z = x; y = z",
        "if !(x as f32 <= y as f32) { x = 0 }",
        "if x as f32 > y as f32 { x = 0 }",
    ];
    let key = |body: &str| {
        let items = format!(
            "pub fn a() {{}} pub fn b() {{ a() }} pub fn f(mut x: u32, mut y: u32, t: (u32, u32)) -> u32 {{ {body}; x }}"
        );
        keys(&items)["f"].to_string()
    };
    let mut seen = BTreeMap::new();
    for body in bodies {
        assert_eq!(seen.insert(key(body), body), None, "{body}");
    }
}

#[test]
fn another_spelling_of_the_same_code_has_the_same_key() {
    let items = "pub struct Pair { pub low: u8, pub high: u8 }
        fn half(n: u8) -> u8 { n / 2 }
        pub fn f(pair: &Pair, n: u8) -> u8 {
            let mut sum = 0;
            'all: for i in 0..n { if i < pair.low { sum += half(i) } else { break 'all } }
            sum + (n ^ 3)
        }";
    for (old, new) in [
        ("sum", "total"),
        ("low", "least"),
        ("Pair", "Span"),
        ("half", "halved"),
        ("'all", "'outer"),
        ("3)", "0x03)"),
        ("i < pair.low", "pair.low > i"),
        ("i < pair.low { sum += half(i) } else { break 'all }", "i >= pair.low { break 'all } else { sum += half(i) }"),
        ("let mut sum = 0;", "let mut sum; { sum = 0; }"),
        ("sum + (n ^ 3)", "let flipped = n ^ 3; sum + flipped"),
        ("sum + (n ^ 3)", "const MASK: u8 = 3; sum + (n ^ MASK)"),
    ] {
        assert_eq!(keys(&items.replace(old, new))["f"], keys(items)["f"], "{new}");
    }
}

#[test]
fn a_lock_fits_code_whose_checks_are_numbered_otherwise() {
    let items = |arms: &str| format!("pub fn f(a: u8, b: u8) -> u8 {{ if {arms} }}");
    let lock = check(&items("a < b { b - a } else { a + b }")).lock().text();
    let swapped = with_lock(&lock, &items("a >= b { a + b } else { b - a }"), &solver_missing());
    let entries = swapped.report["obligations"].as_array().unwrap().iter();
    let found: Vec<_> = entries.map(|it| (it["text"].as_str().unwrap(), it["locked"] == true)).collect();
    assert_eq!(found, [("a + b", false), ("b - a", true)]);
}

#[test]
fn functions_with_the_same_code_are_told_apart_by_their_calls() {
    let helpers = keys("fn g(x: u8) -> u8 { x + 1 } fn h(x: u8) -> u8 { x + 1 } pub fn f() { g(1); h(255); }");
    assert_ne!(helpers["g"], helpers["h"]);
    let cycle = keys("pub fn a() { b() } pub fn b() { c() } pub fn c() { a(); panic!() }");
    assert_ne!(cycle["a"], cycle["b"]);
}

/// If this fails, every lock that users have published has lapsed. Only a rise of `PROVER_VERSION` may do that.
#[test]
fn keys_do_not_move() {
    let items = "#[requires(n < 9)] pub fn f(a: &[u8; 9], n: usize) -> u8 { if n > 0 { a[n] } else { 7 } }";
    assert_eq!(keys(items)["f"], "b08d84d140d268371520105174ad335c52cc3b5c0652d59429ea6077c11000a8");
}

#[test]
fn units_that_differ_in_one_thing_have_different_keys() {
    for (items, old, new) in [
        ("pub fn f(x: u32) -> bool { u8::try_from(x).is_ok() }", "u8", "i8"),
        ("pub fn f(a: [u8; 0], b: [u8; 0]) { assert!(a == b) }", "0", "1"),
        ("pub fn f(on: bool) { 'a: while on { 'b: while on { break 'a; } } }", "break 'a", "break 'b"),
        ("pub fn f(n: u8) { g(n) } pub fn g(n: u8) { h(n) } pub fn h(n: u8) { f(n / 2) }", "2", "3"),
        ("fn a() {} fn b() { panic!() } const ALL: [fn(); 2] = [a, b]; pub fn f() { ALL[0]() }", "[a, b]", "[b, a]"),
    ] {
        assert_ne!(keys(items)["f"], keys(&items.replace(old, new))["f"], "{items}");
    }
}

#[test]
fn a_strict_unit_builds_from_its_lock_with_no_solver() {
    let proven = check(&strict(NEEDS_SOLVER));
    let moved = strict(&format!("\n\npub fn new() {{}}{NEEDS_SOLVER}"));
    for environment in [solver_missing(), solver_off(), with_solver()] {
        let compiled =
            with_lock(&format!("\u{feff}{}", proven.lock().text().replace('\n', "\r\n")), &moved, &environment);
        assert_marks("", &compiled);
        let entry = obligation(&compiled, "add", "ensures");
        assert!(entry["tier"] == "smt" && entry["locked"] == true);
        assert_eq!(compiled.report["assumptions"][0]["kind"], "lock");
    }
    assert_eq!(obligation(&proven, "add", "ensures")["locked"], Value::Null);
}

#[test]
fn a_lock_gives_the_same_c_and_no_warning_for_what_it_leaves_open() {
    let proven = check(SAMPLE);
    let locked = with_lock(&proven.lock().text(), SAMPLE, &solver_missing());
    assert_marks("", &locked);
    assert_eq!(locked.c.unwrap().source, proven.c.as_ref().unwrap().source);
    let with_both = with_lock(&proven.lock().text(), SAMPLE, &with_solver());
    assert_eq!(obligation(&with_both, "pick", "bounds"), obligation(&proven, "pick", "bounds"));
}

#[test]
fn a_lock_is_not_used_for_other_code_another_width_or_when_ignored() {
    let (items, environment) = (strict(NEEDS_SOLVER), solver_missing());
    let lock = check(&items).lock().text();
    assert!(with_lock(&lock, &items.replace("<< 1", "<< 2"), &environment).has_errors());
    assert!(with_lock(&lock, &items, &Environment { ignore_locks: true, ..solver_missing() }).has_errors());
    let package = tempfile::tempdir().unwrap();
    std::fs::write(package.path().join("stipula.lock"), lock).unwrap();
    assert!(compile_with(&items, &environment, &environment.options(32, false, Some(package.path()))).has_errors());
}

#[test]
fn a_damaged_or_newer_lock_is_ignored_with_a_warning() {
    let items = "pub fn next(x: u8) -> u8 { x + 1 }";
    let lock = check(items).lock().text();
    for (text, problem) in [
        (lock.replace(r#""verdicts":"-""#, r#""verdicts":"2""#), "the entry of `m::next` is damaged"),
        (lock.replace(r#""key""#, r#""kex""#), "an entry is damaged"),
        (lock[..lock.len() / 2].to_owned(), "it is damaged"),
        (format!("<<<<<<< HEAD\n{lock}"), "it is damaged"),
        (String::new(), "it is damaged"),
        ("[1]".into(), "it is not a proof lock"),
        (lock.replace(r#""format": 1"#, r#""format": 2"#), "it has format 2, from a newer Stipula"),
    ] {
        let compiled = with_lock(&text, items, &solver_off());
        assert_marks(
            &format!("//~ warning[bad-lock]: `stipula.lock` is ignored: {problem} ... cargo stipula lock"),
            &compiled,
        );
        assert_eq!(obligation(&compiled, "next", "overflow")["status"], "runtime");
    }
}

#[test]
fn nothing_is_locked_after_an_error() {
    assert_eq!(
        compile(&strict("pub fn f(x: u8) -> u8 { x + 1 } pub fn g() {}"), &with_solver()).lock(),
        Lock::default()
    );
}

#[test]
fn verifying_finds_each_kind_of_difference() {
    let lock = |items: &str, environment| compile(items, &environment).lock();
    let (proven, weaker) = (lock(NEEDS_SOLVER, with_solver()), lock(NEEDS_SOLVER, solver_off()));
    assert_eq!(Lock::parse(&proven.text()).unwrap().verify(&proven), [""; 0]);
    assert_eq!(weaker.verify(&proven), [""; 0]);
    assert_eq!(proven.verify(&weaker), ["the entry of `m::add` claims more than was proven now"]);
    assert_eq!(
        proven.verify(&lock(&NEEDS_SOLVER.replace("<< 1", "<< 2"), solver_off())),
        ["the entry of `m::add` is out of date"]
    );
    let other = lock("pub fn other() {}", solver_off());
    assert_eq!(proven.verify(&other), ["the entry of `m::add` matches no function", "`m::other` has no entry"]);
}

#[test]
fn one_lock_holds_several_pointer_widths() {
    let environment = solver_off();
    let [narrow, wide] =
        [32, 64].map(|bits| compile_with(NEEDS_SOLVER, &environment, &environment.options(bits, false, None)).lock());
    let both = Lock::merge([narrow.clone(), wide.clone()]);
    assert_eq!((both.functions(), both.verify(&narrow), both.verify(&wide)), (2, vec![], vec![]));
    assert_eq!(both.for_other_widths(&wide), narrow);
}

#[test]
fn a_lock_of_the_first_prover_opens_and_has_lapsed() {
    let text = include_str!("../fixtures/stipula-1.lock");
    let lock = Lock::parse(text).unwrap();
    assert_eq!((lock.functions(), lock.text().as_str()), (4, text));
    assert_eq!(lock.verify(&lock), ["it was made by an older Stipula, which could prove false things"]);
    assert_eq!(lock.for_other_widths(&Lock::default()).functions(), 0);
    assert_marks("", &with_lock(text, SAMPLE, &with_solver()));
    let needed = with_lock(text, NEEDS_SOLVER, &solver_off());
    assert_marks("//~ warning[stale-lock]: `stipula.lock` is stale ... older ... one `cargo stipula lock`", &needed);
    assert_eq!(obligation(&needed, "add", "ensures")["status"], "runtime");
    assert_marks("", &with_lock(text, &NEEDS_SOLVER.replace("fn add", "fn other"), &solver_off()));
}

fn cached(folder: &tempfile::TempDir, environment: Environment) -> Environment {
    Environment { cache: Some(folder.path().into()), ..environment }
}

fn cache_files(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { cache_files(&path) } else { vec![path] }).collect()
}

const FAILING: &str = "
    pub struct Pair { pub on: bool, pub ratio: f32 }
    pub fn vague(x: u8) -> u8 { let mut y = x; while y > 9 { y -= 2; } y }
    pub fn hinted(x: u8) -> u8 { vague(x) + 200 }
    pub fn refuted(pair: &Pair, a: &[i8], o: Option<u8>) { assert!(!pair.on || a.is_empty() || o.is_none()); }
    #[requires(x > 5)] #[requires(x < 3)] pub fn never(x: u8, f: fn()) { f() }
    pub fn pointer(f: fn()) { f() }";

#[test]
fn a_cached_run_gives_the_same_report_wherever_the_code_has_moved() {
    let (folder, items) = (tempfile::tempdir().unwrap(), format!("{SAMPLE}{FAILING}"));
    let environment = cached(&folder, with_solver());
    compile(&items, &environment);
    let files = cache_files(folder.path()).len();
    let moved = format!("\n\n{FAILING}{SAMPLE}");
    let (warm, cold) = (compile(&moved, &environment), compile(&moved, &with_solver()));
    assert_eq!(cache_files(folder.path()).len(), files);
    assert_eq!((warm.report, warm.diagnostics), (cold.report, cold.diagnostics));
}

#[test]
fn a_cached_run_speaks_in_the_present_names() {
    let folder = tempfile::tempdir().unwrap();
    let environment = cached(&folder, solver_off());
    compile(FAILING, &environment);
    let renamed = FAILING.replace('x', "input").replace("vague", "loose");
    assert_eq!(compile(&renamed, &environment).report, compile(&renamed, &solver_off()).report);
}

#[test]
fn an_edit_caches_again_only_what_rests_on_it() {
    let folder = tempfile::tempdir().unwrap();
    let environment = cached(&folder, solver_off());
    compile(LAYERS, &environment);
    let files = cache_files(folder.path()).len();
    let edited = LAYERS.replace("helper(7)", "helper(255)");
    assert_eq!(compile(&edited, &environment).report, compile(&edited, &solver_off()).report);
    assert_eq!(cache_files(folder.path()).len(), files + 1);
}

/// Makes each edit by itself, and counts the functions that are proven again. Each report must be as with no cache.
fn proven_again(items: &str, edits: &[(&str, &str)]) -> Vec<usize> {
    let count = |(from, to): &(&str, &str)| {
        let (folder, edited) = (tempfile::tempdir().unwrap(), items.replacen(from, to, 1));
        let environment = cached(&folder, solver_off());
        compile(items, &environment);
        let files = cache_files(folder.path()).len();
        assert!(edited != items);
        assert_eq!(compile(&edited, &environment).report, compile(&edited, &solver_off()).report, "{to}");
        cache_files(folder.path()).len() - files
    };
    edits.iter().map(count).collect()
}

#[test]
fn a_caller_is_proven_again_only_if_its_view_has_changed() {
    let items = "#[spec] fn small(x: usize) -> bool { x < 9 }
        #[ensures(small(result))] fn find(a: &[u8; 9]) -> usize { for i in 0..9 { if a[i] == 0 { return i; } } 8 }
        fn at(a: &[u8; 9], i: usize) -> u8 { a[i] }
        pub fn first(a: &[u8; 9]) -> u8 { at(a, find(a)) }
        pub fn second(a: &[u8; 9]) -> u8 { at(a, 2) }";
    let edits = [
        ("a[i] == 0", "a[i] == 1"),
        ("at(a, 2)", "at(a, 9)"),
        ("{ a[i] }", "{ a[i + 1] }"),
        ("small(result)", "result < 10"),
        ("x < 9", "x < 10"),
        // The helper now leaves a check to its caller, who must look into it.
        ("a[i] == 0", "a[i] + 1 == 0"),
    ];
    assert_eq!(proven_again(items, &edits), [1, 1, 3, 2, 3, 2]);
}

#[test]
fn a_caller_that_looked_further_rests_on_all_that_it_reaches() {
    let items = "pub fn count(a: &[u8; 9]) -> usize { let mut n = 0; for i in 0..8 { n += usize::from(a[i] & 1); } n }
        pub fn pick(a: &[u8; 9]) -> u8 { a[count(a)] }";
    assert_eq!(proven_again(items, &[("0..8", "0..9")]), [2]);
}

#[test]
fn a_debt_is_paid_to_the_function_that_has_it() {
    let items = "fn g(x: u8) -> u8 { x + 1 } fn h(x: u8) -> u8 { x + 1 } pub fn f(x: u8) { g(1); h(x); } pub fn e() { g(1); h(1); }";
    assert_eq!(proven_again(items, &[("g(1); h(x)", "h(1); g(x)"), ("fn h", "pub fn h")]), [1, 3]);
}

#[test]
fn a_cached_verdict_holds_for_one_solver_and_one_mode() {
    let folder = tempfile::tempdir().unwrap();
    let runs = [(solver_missing(), "runtime"), (solver_off(), "runtime"), (with_solver(), "proven")];
    for (environment, status) in runs.iter().chain(&runs) {
        let compiled = compile(NEEDS_SOLVER, &cached(&folder, environment.clone()));
        assert_eq!(obligation(&compiled, "add", "ensures")["status"], *status);
    }
}

#[test]
fn a_damaged_cache_is_a_miss() {
    let folder = tempfile::tempdir().unwrap();
    let (items, environment) = ("pub fn next(x: u8) -> u8 { x + 1 }", cached(&folder, solver_off()));
    let cold = compile(items, &environment).report;
    let mut damaged = 0;
    for file in cache_files(folder.path()) {
        let text = std::fs::read_to_string(&file).unwrap();
        damaged += text.matches(r#""verdicts":"-""#).count();
        std::fs::write(file, text.replace(r#""verdicts":"-""#, r#""verdicts":"1""#)).unwrap();
    }
    assert_eq!((damaged, compile(items, &environment).report), (1, cold));
}

#[test]
fn a_key_covers_the_target_and_whatever_a_pointer_is_known_to_reach() {
    let key = |compiled: Compiled| {
        serde_json::from_str::<Value>(&compiled.lock().text()).unwrap()["functions"][0]["key"].clone()
    };
    let (items, environment) = ("pub fn f(x: u8) -> u8 { x }", solver_off());
    let plain = key(compile(items, &environment));
    assert_ne!(key(compile_with(items, &environment, &environment.options(32, false, None))), plain);
    assert_eq!(key(compile(&strict(items), &environment)), plain);
    let pointers = "fn apply(f: fn(u8)) { f(1) } #[requires(x > 0)] fn g(x: u8) {} pub fn run() { apply(g) }";
    assert_ne!(keys(pointers)["apply"], keys(&pointers.replace("x > 0", "x > 1"))["apply"]);
}

#[cfg(unix)]
#[test]
fn a_lock_adds_its_proofs_to_those_of_a_weaker_solver() {
    let items = NEEDS_SOLVER.replace("b: u8) -> u8 {", "b: u8, c: u8) -> u8 { let _ = c + 1;");
    let (lock, folder) = (compile(&items, &with_solver()).lock().text(), tempfile::tempdir().unwrap());
    let compiled = with_lock(&lock, &items, &dying_solver(&folder));
    assert_eq!(obligation(&compiled, "add", "ensures")["locked"], true);
}

/// A solver that tells its version as the real one does, and ends at the first question while the file `dies` exists.
#[cfg(unix)]
fn dying_solver(folder: &tempfile::TempDir) -> Environment {
    let real = stipula_driver::discharge::solver::find_program(with_solver().z3.as_deref()).unwrap();
    let (program, switch) = (folder.path().join("z3"), folder.path().join("dies"));
    let script = format!(
        "#!/bin/sh\nif [ -e {switch:?} ]; then sed -u '/check-sat/Q' | {real:?} \"$@\"; else exec {real:?} \"$@\"; fi\n"
    );
    // A program that this process had open for writing could be busy in a child that another test is starting.
    let mut write = std::process::Command::new("sh");
    write.args(["-c", r#"printf %s "$1" > "$0" && chmod +x "$0""#]).arg(&program).arg(script);
    assert!(write.status().unwrap().success());
    std::fs::write(switch, "").unwrap();
    Environment { z3: Some(program), ..Environment::default() }
}

#[cfg(unix)]
#[test]
fn nothing_is_cached_of_a_function_on_which_the_solver_died() {
    let folder = tempfile::tempdir().unwrap();
    let environment = Environment { cache: Some(folder.path().join("cache")), ..dying_solver(&folder) };
    let items = format!("//~ warning[solver-failed]{NEEDS_SOLVER}\npub fn plain() {{}}");
    assert_eq!(obligation(&check_in(&environment, &items), "add", "ensures")["status"], "unknown");
    let is_function = |file: &std::path::PathBuf| std::fs::read_to_string(file).unwrap().contains("verdicts");
    assert_eq!(cache_files(&folder.path().join("cache")).into_iter().filter(is_function).count(), 1);
    std::fs::remove_file(folder.path().join("dies")).unwrap();
    assert_eq!(obligation(&compile(&items, &environment), "add", "ensures")["status"], "proven");
}

#[test]
fn a_larger_budget_proves_again() {
    let folder = tempfile::tempdir().unwrap();
    let files_after = |budget| {
        compile("pub fn f() {}", &Environment { budget_ms: Some(budget), ..cached(&folder, solver_off()) });
        cache_files(folder.path()).len()
    };
    let first = files_after(100);
    assert_eq!([files_after(100), files_after(200)], [first, first + 1]);
}

#[test]
fn verifying_refuses_a_range_that_is_narrower_than_was_proven() {
    let environment = solver_off();
    let mut compiled = compile(SAMPLE, &environment);
    let proven = compiled.lock();
    let sum = function(&compiled.unit, "sum");
    compiled.proof.functions[sum.0].ranges.values_mut().for_each(|(_, greatest)| *greatest -= 1);
    assert_eq!(compiled.lock().verify(&proven), ["the entry of `m::sum` claims more than was proven now"]);
    assert_eq!(proven.verify(&compiled.lock()), [""; 0]);
}

#[test]
fn with_the_solver_off_a_lock_does_not_vouch_for_what_another_unit_cannot_check() {
    let is_locked = |ensures: &str, environment: &Environment| {
        let other =
            format!("#[stipula::contracts] mod other {{ #[ensures({ensures})] pub fn at(n: u32) -> usize {{ 0 }} }}");
        let package = tempfile::tempdir().unwrap();
        let build = |environment: &Environment| {
            let mut options = options(environment, Some(package.path()));
            options.frontend.imports.push(import("other", &other, Vec::new()));
            compile_with("use crate::other; pub fn f(a: [u8; 4]) -> u8 { a[other::at(0)] }", environment, &options)
        };
        std::fs::write(package.path().join("stipula.lock"), build(&with_solver()).lock().text()).unwrap();
        obligation(&build(environment), "f", "bounds")["locked"] == true
    };
    let unbounded = "forall(|k: i64| k > 3 ==> result < k)";
    assert!(is_locked("result < 4", &solver_off()));
    assert!(is_locked(unbounded, &solver_missing()));
    assert!(!is_locked(unbounded, &solver_off()));
}

#[test]
fn verifying_refuses_a_loop_that_was_not_proven_to_end() {
    let mut compiled = compile("pub fn f(mut n: u8) { while n > 0 { n -= 1; } }", &solver_off());
    let claimed = compiled.lock();
    compiled.proof.functions[0].ending_loops.clear();
    assert_eq!(claimed.verify(&compiled.lock()), ["the entry of `m::f` claims more than was proven now"]);
}

#[test]
fn a_sealed_entry_of_another_shape_is_damaged() {
    let items = "pub fn next(x: u8) -> u8 { x + 1 }";
    let mut compiled = compile(items, &solver_off());
    compiled.proof.functions[0].verdicts.clear();
    assert_marks("//~ the entry of `m::next` is damaged", &with_lock(&compiled.lock().text(), items, &solver_off()));
}

const DIAL: &str = "
    pub struct Dial { marks: [u8; 4], at: usize }
    impl Dial {
        pub fn new() -> Dial { Dial { marks: [0; 4], at: 0 } }
        pub fn step(&mut self) { self.at = (self.at + 1) % 4; }
        pub fn mark(&self) -> u8 { self.marks[self.at] }
    }";

/// Each breaks `at < 4`, and leaves `mark` as it is.
const SPOILERS: [(&str, &str); 5] = [
    ("% 4", "% 5"),
    ("at: usize", "pub(crate) at: usize"),
    ("impl Dial", "pub const LAST: Dial = Dial { marks: [0; 4], at: 4 }; impl Dial"),
    ("impl Dial", "#[plain] pub fn spoil(dial: &mut Dial) { dial.at = 4; } impl Dial"),
    ("pub fn mark", "pub fn at(&mut self) -> &mut usize { &mut self.at } pub fn mark"),
];

#[test]
fn a_stored_proof_lapses_with_the_invariant_that_it_used() {
    let (folder, lock) = (tempfile::tempdir().unwrap(), check(&strict(DIAL)).lock().text());
    let environment = cached(&folder, with_solver());
    let status = |compiled: &Compiled| obligation(compiled, "Dial::mark", "bounds")["status"].clone();
    assert_eq!(compile(DIAL, &environment).report, compile(DIAL, &environment).report);
    assert_eq!(obligation(&with_lock(&lock, DIAL, &solver_missing()), "Dial::mark", "bounds")["locked"], true);
    for (old, new) in SPOILERS {
        let spoilt = DIAL.replace(old, new);
        assert_eq!(status(&compile(&spoilt, &environment)), "runtime", "{new}");
        assert_eq!(status(&with_lock(&lock, &spoilt, &solver_missing())), "runtime", "{new}");
        assert_eq!(status(&compile(DIAL, &environment)), "proven");
    }
}

#[test]
fn a_warm_run_with_namesakes_and_a_sequence_of_calls_keeps_nothing_new() {
    let twice = "fn low<T>(a: &[T], i: usize) -> &T { &a[i] }
        pub fn first(a: &[u8]) -> u8 { [|a: &[u8]| a[0], |a: &[u8]| a[0]][0](a) + *low(a, 1) }";
    let (folder, items) = (tempfile::tempdir().unwrap(), DIAL.replace("% 4", "% 5") + twice);
    let environment = cached(&folder, with_solver());
    let (cold, files) = (compile(&items, &environment).report, cache_files(folder.path()).len());
    assert_eq!((compile(&items, &environment).report, cache_files(folder.path()).len()), (cold, files));
}
