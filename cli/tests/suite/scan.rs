//! `cargo stipula scan`, on the crates in `tests/scanned`.

use crate::support::*;
use serde_json::Value;
use std::path::Path;

const HELPER: &str = "
pub fn checked(value: u8) -> Result<u8, ()> { if value > 0 { Ok(value) } else { Err(()) } }
pub fn decrement(value: u8) -> u8 { value - 1 }
#[macro_export]
macro_rules! scaled { ($name:ident, $by:expr) => { pub fn $name(value: u8) -> u8 { $crate::decrement(2) * value * $by } } }
";

const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo:rustc-cfg=built");
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "const SIZE: usize = 256;").unwrap();
}"#;

fn manifest(name: &str, edition: u32, more: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"1.0.0\"\nedition = \"{edition}\"\n{more}")
}

fn package(source: &str) -> Folder {
    let folder = Folder::new();
    folder.write("Cargo.toml", manifest("tiny", 2021, ""));
    folder.write("src/lib.rs", source);
    folder
}

fn copy(folder: &Folder, name: &str, files: &[&str]) {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/scanned").join(name);
    files.iter().for_each(|file| folder.write(file, std::fs::read(from.join(file)).unwrap()));
}

fn functions(report: &Value) -> &Vec<Value> {
    report["functions"].as_array().unwrap()
}

#[track_caller]
fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    functions(report).iter().find(|own| own["function"].as_str().unwrap().ends_with(name)).expect(name)
}

/// Each verdict is the one that its function's name starts with. Gives how many have such a name.
#[track_caller]
fn assert_named_verdicts(report: &Value) -> usize {
    let (mut count, mut wrong) = (0, Vec::new());
    for function in functions(report) {
        let name = function["function"].as_str().unwrap().rsplit("::").next().unwrap();
        let is_right = match (name.split('_').next().unwrap(), function["verdict"].as_str().unwrap()) {
            ("safe", verdict) => verdict == "never_panics",
            ("unsure", verdict) => verdict != "never_panics",
            (label @ ("panics" | "open" | "skipped"), verdict) => verdict == label,
            _ => continue,
        };
        count += 1;
        wrong.extend((!is_right).then(|| function.to_string()));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    count
}

#[test]
fn each_function_gets_its_verdict_and_each_panic_its_test() {
    let folder = Folder::new();
    folder.write("Cargo.toml", manifest("verdicts", 2021, "[features]\nextra = []\n"));
    copy(&folder, "verdicts", &["src/lib.rs", "src/gaps.rs", "about.md"]);
    let output =
        folder.run("scan -F extra --discharge-output d.json --tests tests/found.rs --html d.html --sarif d.sarif", 0);
    let report = folder.report("d.json");
    assert_eq!(assert_named_verdicts(&report), 41);
    assert!(functions(&report).iter().all(|own| !own["function"].as_str().unwrap().contains("a_test")));
    assert_eq!(function(&report, "Stack::fmt")["verdict"], "panics");
    assert_eq!(function(&report, "panics_as_documented")["documented"], true);
    assert_eq!(function(&report, "panics_despite_its_docs")["documented"], false);
    assert_eq!(function(&report, "safe_for_slices")["instances"][0], "verdicts::Packet<&[u8]>::safe_for_slices");
    assert_eq!(function(&report, "safe_by_its_contract")["assumptions"][0], "it is called with `at < items.len()`");
    assert_has(
        &function(&report, "safe_unless_the_caller_panics<impl FnMut() -> u8>")["assumptions"].to_string(),
        "the caller's",
    );
    assert_eq!(function(&report, "skipped_for_unsafe")["construct"]["code"], "unsafe");
    assert_has(&function(&report, "open_and_never_called")["checks"][0]["help"].to_string(), "#[requires(level >= 1)]");
    assert!(output.stdout.starts_with("Undocumented panics"), "{}", output.stdout);
    assert_has(&folder.read("d.html"), "verdicts::Packet&#60;T&#62;::panics_kind");
    assert_has(&folder.json("d.sarif")["runs"][0]["results"].to_string(), r#""ruleId":"documented-panic""#);
    let tested = folder.command(env!("CARGO")).args(["test", "--test", "found"]).exits(0);
    assert_has(&tested.stdout, &format!("ok. {} passed", report["verdicts"]["panics"]));
}

#[test]
fn a_crate_is_read_as_cargo_builds_it() {
    let folder = Folder::new();
    folder.write(
        "Cargo.toml",
        manifest("old", 2015, "[dependencies]\nhelper = { path = \"helper\" }\n[workspace]\nexclude = [\"helper\"]"),
    );
    folder.write("build.rs", BUILD_SCRIPT);
    folder.write("helper/Cargo.toml", manifest("helper", 2021, ""));
    folder.write("helper/src/lib.rs", HELPER);
    copy(&folder, "old", &["src/lib.rs", "src/shapes/mod.rs"]);
    folder.run("scan --discharge-output d.json", 0);
    let report = folder.report("d.json");
    assert_eq!(assert_named_verdicts(&report), 6);
    assert_eq!(function(&report, "panics_in_a_dependency")["checks"][0]["file"], "helper/src/lib.rs");
    folder.run("scan -p helper --discharge-output d.json", 0);
    assert_eq!(column(&folder.report("d.json")["functions"], "verdict"), ["never_panics", "panics"]);
    assert_has(&folder.run("scan -p absent", 2).stderr, "absent");
}

/// The macro gives `Level` a method that hides the trait's, and calls `shift`.
#[test]
fn a_procedural_macro_cannot_make_a_proof_false() {
    let folder = package(
        "pub struct Level(u8);
        pub trait Raise { fn raise(&self) -> u8 { 0 } }
        impl Raise for Level {}
        hidden::items!();
        pub fn unsure_raised(level: &Level) -> u8 { level.raise() }
        fn unsure_shift(by: u8) -> u8 { 1 << by }
        pub fn safe_shifted() -> u8 { unsure_shift(1) }
        #[hidden::same] pub fn skipped_by_an_attribute() {}
        #[hidden::same] pub struct Changed(u8);",
    );
    folder.write("Cargo.toml", manifest("tiny", 2021, "[dependencies]\nhidden = { path = \"hidden\" }"));
    folder.write("hidden/Cargo.toml", manifest("hidden", 2021, "[lib]\nproc-macro = true"));
    folder.write(
        "hidden/src/lib.rs",
        r#"use proc_macro::TokenStream as T;
        #[proc_macro] pub fn items(_: T) -> T { "impl Level { fn raise(&self) -> u8 { unsure_shift(self.0) } }".parse().unwrap() }
        #[proc_macro_attribute] pub fn same(_: T, item: T) -> T { item }"#,
    );
    assert_has(&folder.run("scan --discharge-output d.json", 0).stderr, "`items!` is not known");
    let report = folder.report("d.json");
    assert_eq!(assert_named_verdicts(&report), 4);
    assert_eq!(function(&report, "unsure_raised")["construct"]["code"], "unconfirmed");
}

#[test]
fn ci_can_deny_verdicts_and_regressions() {
    let folder =
        package("pub fn next(a: u8) -> u8 { a / 2 + 1 }\n/// Panics on 0.\npub fn back(a: u8) -> u8 { a - 1 }");
    folder.run("scan --deny panics,open,skipped --discharge-output old.json", 0);
    assert_has(&folder.run("scan --deny documented", 1).stderr, "error[documented-panic]: `tiny::back` panics");
    folder.write(
        "src/lib.rs",
        "pub fn next(a: u8) -> u8 { if a == 1 { unknown(a) } else { a } }\nfn unknown(a: u8) -> u8 { unsafe { a } }",
    );
    folder.run("scan --deny panics", 0);
    assert_has(&folder.run("scan --deny open", 1).stderr, "`tiny::unknown` is not read");
    let lines = folder.run("scan --deny-regressions old.json --message-format json", 1).stdout;
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(column(&lines.clone().into(), "reason"), ["diagnostic", "function", "function", "finished"]);
    assert_eq!((&lines[0]["code"], &lines[3]["success"]), (&"regression".into(), &false.into()));
    folder.write("src/lib.rs", "pub fn next() -> u8 { true }");
    assert_has(&folder.run("scan", 2).stderr, "mismatched types");
}
