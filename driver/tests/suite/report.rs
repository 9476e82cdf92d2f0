//! `discharge.json`: its schema, its fixed fields, and what it says of functions.

use crate::support::*;
use serde_json::{Value, json};
use stipula_driver::{Compiled, Environment, files, report};

pub const SAMPLE: &str = include_str!("../fixtures/sample.rs.in");

#[track_caller]
fn conforms(report: &Value) -> Result<(), String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    let schema = serde_json::from_str(include_str!("../../../docs/discharge.schema.json")).unwrap();
    compiler.add_resource("urn:discharge", schema).unwrap();
    let index = compiler.compile("urn:discharge", &mut schemas).unwrap();
    schemas.validate(report, index).map_err(|error| format!("{error:#}"))
}

fn facts<'a>(compiled: &'a Compiled, name: &str) -> &'a Value {
    let mut all = compiled.report["functions"].as_array().unwrap().iter();
    &all.find(|entry| entry["function"] == format!("m::{name}")).expect(name)["facts"]
}

#[test]
fn reports_follow_the_schema_with_any_solver() {
    for environment in [with_solver(), solver_off(), solver_missing()] {
        assert_eq!(conforms(&compile(SAMPLE, &environment).report), Ok(()));
    }
    assert_eq!(conforms(&report::merge([])), Ok(()));
    let mut report = compile("pub fn f(x: u8) -> u8 { x + 1 }", &solver_off()).report;
    report["obligations"][0].as_object_mut().unwrap().remove("reason");
    assert!(conforms(&report).is_err());
}

#[test]
fn a_release_build_runs_brief_calls_as_rust() {
    let items = "
        pub struct Reader<'a> { bytes: &'a [u8], at: usize, bits: u64, count: u32 }
        impl Reader<'_> {
            pub fn brief_read(&mut self, width: u32) -> Option<u64> {
                while self.count < width {
                    self.bits = self.bits << 8 | *self.bytes.get(self.at)? as u64;
                    self.at += 1;
                    self.count += 8;
                }
                self.count -= width;
                Some(self.bits >> self.count)
            }
            pub fn brief_reads(&mut self) -> u8 { let mut n = 0; while n < 20 && self.brief_read(1).is_some() { n += 1; } n }
            pub fn long_reads(&mut self, most: u32) { for _ in 0..most { self.brief_read(1); } }
            pub fn long_skip(&mut self) -> Option<()> { while *self.bytes.get(self.at)? == 0 { self.at += 1; } None }
        }
        pub fn brief_write(out: &mut Vec<u8>, mut x: u64) { while x > 127 { out.push(x as u8); x >>= 7; } }
        pub fn long_words(a: &[u8], out: &mut [u64]) {
            let (mut at, mut count) = (0, 0);
            while at < a.len() { out[at / 8] |= (a[at] as u64) << count; at += 1; count += 8; if count == 64 { count = 0; } }
        }
        pub fn brief_rounds(mut x: u8) -> u8 { for _ in 0..8 { x = x << 1 ^ x >> 7; } x }
        pub fn long_rounds(mut x: u8) -> u8 { for _ in 0..64 { x = brief_rounds(x); } x }
        pub fn long_walk(a: &mut [u8], mut at: usize) { while at > 0 { a.swap(at, at / 2); at /= 2; } }
        pub fn long_scan(a: &[u8]) -> usize { let mut at = 0; while a[at] != 0 { at += 1; } at }
        pub fn long_count(a: &mut [u8; 4096]) { let mut at = 0; while at < 4096 { a[at] = 1; at += 1; } }
        pub fn long_rest(mut a: &[u8]) -> usize { while let [0, rest @ ..] = a { a = rest; } a.len() }
        pub fn long_pushes(all: &mut Vec<u8>, len: usize) { while all.len() < len { all.push(0); } }";
    let report = compile(items, &solver_off()).report;
    let functions = report["functions"].as_array().unwrap();
    assert_eq!(functions.len(), 13);
    for function in functions {
        let name = function["function"].as_str().unwrap();
        assert_eq!(function["runs"], if name.contains("brief") { "rust" } else { "c" }, "{name}");
    }
}

#[test]
fn a_release_build_runs_what_builds_trees_or_fills_queues_as_rust() {
    let items = "
        use std::collections::VecDeque;
        enum Tree { Leaf(u8), Pair(Box<Tree>, Box<Tree>) }
        pub fn tree(a: &[u8]) -> bool {
            let mut all = Tree::Leaf(0);
            for x in a { all = Tree::Pair(Box::new(all), Box::new(Tree::Leaf(*x))); }
            matches!(all, Tree::Leaf(0))
        }
        pub fn queue(a: &[u8]) -> usize { let mut all = VecDeque::new(); for x in a { all.push_back(*x); } all.len() }
        pub fn boxes(a: &[u8]) -> usize { let mut all = Vec::new(); for x in a { all.push(Box::new(*x)); } all.len() }";
    let report = compile(items, &solver_off()).report;
    let runs: Vec<_> = report["functions"].as_array().unwrap().iter().filter_map(|it| it["runs"].as_str()).collect();
    assert_eq!(runs, ["rust", "rust", "c"]);
}

#[test]
fn a_large_struct_runs_as_c_unless_it_would_be_copied() {
    let items = "
        pub struct Machine { cells: [u64; 99], calls: Vec<u32>, last: Option<u8> }
        pub struct Flags { cells: [u64; 99], last: Option<bool> }
        pub fn in_place(m: &mut Machine, a: &[u64]) { for x in a { m.cells[0] ^= x; } }
        pub fn copied(m: &Machine, a: &[u64]) -> bool { a.contains(&m.cells[0]) }
        pub fn copied_back(m: &mut Flags, a: &[u64]) { for x in a { m.cells[0] ^= x; } }";
    let report = compile(items, &solver_off()).report;
    let runs: Vec<_> = report["functions"].as_array().unwrap().iter().map(|it| it["runs"].as_str().unwrap()).collect();
    assert_eq!(runs, ["c", "rust", "rust"]);
}

#[test]
fn a_report_of_the_first_format_still_conforms_and_merges() {
    let stored: Value = serde_json::from_str(include_str!("../fixtures/discharge-1.json")).unwrap();
    assert_eq!(conforms(&stored), Ok(()));
    let merged = report::merge([stored.clone()]);
    stored.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(merged[name], *value, "{name}"));
}

#[test]
fn obligations_have_the_fixed_fields_and_their_places() {
    let items = "
#[requires(cap > 0 && at < cap)]
#[ensures(result < cap)]
pub fn next(at: usize, cap: usize) -> usize { if at + 1 == cap { 0 } else { at + 1 } }
pub fn größe() -> usize { next(0, 2) }";
    let report = compile(items, &solver_off()).report;
    let fields = ["function", "clause", "index", "status", "line", "column", "end_column", "text"];
    let line = |entry: &Value| fields.map(|name| entry[name].to_string().replace('"', "")).join(" ") + "\n";
    expect_test::expect![[r#"
        m::next requires 0 runtime 2 12 19 cap > 0
        m::next requires 1 runtime 2 23 31 at < cap
        m::next ensures 0 proven 3 11 23 result < cap
        m::next overflow 0 proven 4 50 56 at + 1
        m::next overflow 1 proven 4 77 83 at + 1
        m::größe call_site 0 proven 5 27 37 cap > 0
        m::größe call_site 1 proven 5 27 37 at < cap
    "#]]
    .assert_eq(&report["obligations"].as_array().unwrap().iter().map(line).collect::<String>());
    assert_eq!([&report["proven"], &report["runtime"], &report["unknown"]], [5, 2, 0]);
    assert_eq!(report["obligations"][0]["reason"], "checked on entry");
    assert_eq!(report["obligations"][0]["file"], "src/lib.rs");
    assert_eq!(report["obligations"][6]["callee"], "m::next");
}

#[test]
fn each_reason_says_what_to_do() {
    let reason = |compiled: &Compiled, function, clause| obligation(compiled, function, clause)["reason"].to_string();
    assert!(reason(&compile(NEEDS_SOLVER, &solver_off()), "add", "ensures").contains("`--prove`"));
    assert!(reason(&compile(NEEDS_SOLVER, &solver_missing()), "add", "ensures").contains("cargo stipula setup"));
    let compiled = check("pub fn call(step: fn(u8)) { step(1) } pub fn at(a: &[u8], i: usize) -> u8 { a[i] }");
    assert!(reason(&compiled, "call", "call_site").contains("the target of `step` is not known"));
    let bounds = obligation(&compiled, "at", "bounds");
    assert_eq!((&bounds["cause"], &bounds["suggestion"]), (&json!("counterexample"), &json!("i < a.len()")));
    assert_eq!(bounds["counterexample"]["text"], "a = [], i = 0");
    assert_eq!(bounds["counterexample"]["arguments"][1], json!({ "name": "i", "value": "0" }));
}

#[test]
fn a_timeout_is_unknown_and_names_its_clause() {
    let items =
        "#[requires(a > 1 && b > 1)] #[ensures(a * b != 0xffff_fffb_ffff_ffc5_0000_0127)] pub fn f(a: u64, b: u64) {}";
    let compiled = check_in(&Environment { budget_ms: Some(5), ..with_solver() }, items);
    let entry = obligation(&compiled, "f", "ensures");
    assert_eq!((&entry["status"], &compiled.report["unknown"]), (&json!("unknown"), &json!(1)));
    let reason = entry["reason"].as_str().unwrap();
    assert!(["`a * b != 0xffff", "split", "--prove-budget"].iter().all(|part| reason.contains(part)), "{reason}");
}

#[test]
fn facts_cover_what_a_function_reaches() {
    let compiled = check(
        r#"unsafe extern "C" { safe fn beep(); }
        fn again(n: u8) { if n > 0 { again(n - 1) } else { beep() } }
        fn grow() -> Vec<u8> { vec![1] }
        pub fn wild(n: u8, f: fn()) { again(n); grow(); f(); }
        pub fn tame(n: u8) {
            for _ in 0..n {}
        }"#,
    );
    let flags = |name| {
        ["recursive", "allocates", "function_pointers", "terminates", "never_panics"]
            .map(|fact| facts(&compiled, name)[fact] == true)
    };
    assert_eq!(flags("wild"), [true, true, true, false, false]);
    assert_eq!(flags("tame"), [false, false, false, true, true]);
    assert_eq!(facts(&compiled, "wild")["foreign"], json!(["m::beep"]));
    let tame = facts(&compiled, "tame");
    assert_eq!(
        (&tame["loops"][0]["line"], &tame["loops"][0]["ends"], &tame["lines"]),
        (&json!(6), &json!(true), &json!(3))
    );
}

#[test]
fn inferred_invariants_and_assumptions_are_listed_apart() {
    let report = check(SAMPLE).report;
    let column = |list: &str, field: &str| {
        report[list].as_array().unwrap().iter().map(|it| it[field].as_str().unwrap()).collect::<Vec<_>>()
    };
    assert!(column("inferred", "function").contains(&"m::sum"));
    assert!(!column("obligations", "clause").contains(&"invariant"));
    assert_eq!(column("assumptions", "kind"), ["foreign", "entry", "entry"]);
    assert_eq!(column("assumptions", "function"), ["m::digit", "m::sum", "m::pick"]);
}

#[test]
fn examples_and_the_code_of_constants_are_not_reported() {
    let items = "#![contracts(strict)] const N: u8 = { let mut n = 1; while n < 9 { n *= 2; } n };
        #[example(get() + 1 == 17)] #[ensures(result == N)] pub fn get() -> u8 { N }";
    let report = check(items).report;
    assert_eq!(
        (report["functions"].as_array().unwrap().len(), report["obligations"].as_array().unwrap().len()),
        (1, 1)
    );
    assert_eq!(report["functions"][0]["annotations"]["examples"], json!(["get() + 1 == 17"]));
}

#[test]
fn merging_adds_the_totals_and_keeps_each_entry_with_its_unit() {
    let reports = ["pub fn a(x: u8) -> u8 { x / 2 + 1 }", "pub fn b(x: u8) -> u8 { x + 1 }"]
        .map(|items| compile(items, &solver_off()).report);
    let merged = report::merge([reports[0].clone(), Value::Null, report::merge(reports.clone())]);
    assert_eq!(conforms(&merged), Ok(()));
    let units: Vec<_> = merged["functions"].as_array().unwrap().iter().map(|entry| entry["unit"].clone()).collect();
    assert_eq!(units, [0, 1, 2]);
    assert_eq!(
        (merged["proven"].as_u64(), &merged["runtime"]),
        (reports[0]["proven"].as_u64().map(|n| 2 * n), &json!(1))
    );
}

#[test]
fn the_files_of_a_unit_are_those_that_its_report_names() {
    let (compiled, folder) = (compile(SAMPLE, &solver_off()), tempfile::tempdir().unwrap());
    files::write_unit(folder.path(), &compiled).unwrap();
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&read("discharge.json")).unwrap(), compiled.report);
    let unit = &compiled.report["units"][0];
    for (file, hash) in [("c_file", "c"), ("header_file", "header")] {
        let digest = <sha2::Sha256 as sha2::Digest>::digest(read(unit[file].as_str().unwrap()));
        assert_eq!(unit["hashes"][hash], digest.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
}

#[test]
fn line_ends_change_nothing() {
    let [plain, windows] =
        [SAMPLE.to_owned(), SAMPLE.replace('\n', "\r\n")].map(|items| compile(&items, &solver_off()).report);
    assert_eq!(plain, windows);
}
