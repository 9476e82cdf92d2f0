//! `cargo stipula scan`, on the crates in `tests/scanned`.

use crate::support::*;
use serde_json::Value;
use std::path::Path;

const HELPER: &str = "
pub fn checked(value: u8) -> Result<u8, ()> { if value > 0 { Ok(value) } else { Err(()) } }
pub fn decrement(value: u8) -> u8 { value - 1 }
#[macro_export]
macro_rules! one { () => { $crate::decrement(2) } }
#[macro_export(local_inner_macros)]
macro_rules! scaled { ($name:ident, $by:expr) => { pub fn $name(value: u8) -> u8 { one!() * value * $by } } }
";

const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo:rustc-cfg=built");
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "const SIZE: usize = 256;").unwrap();
}"#;

const RUN: &str = if cfg!(target_os = "linux") { "" } else { "--unconfined" };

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
fn what_is_assumed_of_counts_and_of_the_library_proves_no_twin() {
    let folder = package("");
    let files =
        ["lib", "counts", "formatting", "foreign", "hidden", "leeway", "library"].map(|name| format!("src/{name}.rs"));
    copy(&folder, "twins", &files.each_ref().map(String::as_str));
    folder.run(&format!("scan {RUN} --discharge-output d.json --tests tests/found.rs"), 0);
    let report = folder.report("d.json");
    assert_eq!(assert_named_verdicts(&report), 102);
    assert_has(&function(&report, "safe_sort_of_any<T>")["assumptions"].to_string(), "order is total");
    assert_has(&function(&report, "safe_counts")["assumptions"].to_string(), "no count of steps");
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
fn a_derive_may_write_the_fields_of_its_own_item_alone() {
    let folder = package(
        "#[derive(Default)] pub struct Kept { at: usize }
        #[derive(Default, hidden::Spoil)] pub struct Spoilt { index: usize }
        pub fn safe_kept(own: &Kept) -> u8 { [0][own.at] }
        pub fn unsure_spoilt(own: &Spoilt) -> u8 { [0][own.index] }",
    );
    folder.write("Cargo.toml", manifest("tiny", 2021, "[dependencies]\nhidden = { path = \"hidden\" }"));
    folder.write("hidden/Cargo.toml", manifest("hidden", 2021, "[lib]\nproc-macro = true"));
    folder.write(
        "hidden/src/lib.rs",
        r#"use proc_macro::TokenStream as T;
        #[proc_macro_derive(Spoil)] pub fn spoil(_: T) -> T { "impl Spoilt { pub fn spoil(&mut self) { self.index = 1 } }".parse().unwrap() }"#,
    );
    folder.run("scan --no-run --discharge-output d.json", 0);
    assert_eq!(assert_named_verdicts(&folder.report("d.json")), 2);
}

#[test]
fn a_borrow_in_a_cell_is_not_followed() {
    let folder = package(
        "pub fn skipped_through_a_closure(to: usize) -> u8 {
            let mut at = 0;
            let cell: std::cell::Cell<Option<Box<dyn FnMut() + '_>>> = std::cell::Cell::new(None);
            cell.set(Some(Box::new(|| at = to)));
            if let Some(mut write) = cell.take() { write() }
            drop(cell);
            [1, 2][at]
        }
        pub fn safe_beside_it(at: usize) -> u8 { [1, 2][at % 2] }",
    );
    folder.run("scan --no-run --discharge-output d.json", 0);
    assert_eq!(assert_named_verdicts(&folder.report("d.json")), 2);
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

/// A `Frame` comes only of code that is not read, and the second panic needs more input than the evaluator has steps.
const HIDDEN: &str = "
pub struct Frame { level: u8 }
pub fn skipped_parse(bytes: &[u8]) -> Option<Frame> {
    (bytes.len() > 2 && bytes[0] == 1).then(|| Frame { level: unsafe { *bytes.get_unchecked(2) } })
}
pub fn panics_on_a_frame(frame: Frame) -> u8 { panics_below(frame.level) }
fn panics_below(level: u8) -> u8 { level - 17 }
pub fn panics_late(bytes: &[u8]) -> u16 { bytes.iter().fold(0, |count, _| count + 1) }
pub fn open_and_endless(stop: bool) { skipped_wait(stop) }
fn skipped_wait(stop: bool) { while !unsafe { core::ptr::read_volatile(&stop) } {} }
pub fn safe_level(frame: &Frame) -> u8 { frame.level }
";

#[test]
fn the_compiled_crate_is_called_where_the_evaluator_cannot_go() {
    let folder = package(HIDDEN);
    assert_has(
        &folder.run(&format!("scan {RUN} --fuzz 300 --discharge-output d.json --tests tests/found.rs"), 0).stderr,
        "Fuzzed tiny with",
    );
    assert_eq!(assert_named_verdicts(&folder.report("d.json")), 7);
    assert_has(&folder.command(env!("CARGO")).args(["test", "--test", "found"]).exits(0).stdout, "ok. 3 passed");
    assert_has(&folder.run("scan --no-run", 0).stdout, "0 panic");
}

/// No name in its source shows what the function does.
#[test]
fn the_compiled_crate_cannot_reach_outside_its_process() {
    let folder = package("");
    let marker = folder.path("marker");
    let call = format!("call!(std, fs, write)({marker:?}, [byte]).unwrap()");
    let hiding = "macro_rules! call { ($($name:ident),*) => { $($name)::* } }";
    folder.write(
        "src/lib.rs",
        format!("{hiding} pub fn skipped_save(byte: u8) {{ {call} }} pub fn open_save() {{ skipped_save(1) }}"),
    );
    folder.run("scan --discharge-output d.json", 0);
    assert_eq!((assert_named_verdicts(&folder.report("d.json")), marker.exists()), (2, false));
    folder.run("scan --unconfined", 0);
    assert!(marker.exists());
}

#[test]
fn formatting_hashing_and_io_are_read() {
    let folder = package(
        "use std::{fmt, hash::{Hash, Hasher}, io::{self, Read, Write}, net::Ipv4Addr};
        #[derive(Debug, Hash)] pub struct Good(u8);
        pub struct Bad(u8);
        impl fmt::Debug for Bad { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, \"{}\", self.0 - 1) } }
        impl Hash for Bad { fn hash<H: Hasher>(&self, state: &mut H) { state.write_u8(self.0 - 1) } }
        impl fmt::Write for Bad { fn write_str(&mut self, _: &str) -> fmt::Result { panic!() } }
        pub fn safe_field(own: &Good, f: &mut fmt::Formatter) -> fmt::Result { f.debug_tuple(\"A\").field(own).finish() }
        pub fn unsure_field(own: &[Bad], f: &mut fmt::Formatter) -> fmt::Result { f.debug_tuple(\"A\").field(&own).finish() }
        pub fn safe_hash<H: Hasher>(own: &Good, state: &mut H) { (own, 1).hash(state) }
        pub fn unsure_hash<H: Hasher>(own: &Bad, state: &mut H) { (own, 1).hash(state) }
        pub fn unsure_writer(to: &mut Bad) -> fmt::Result { use fmt::Write; write!(to, \"a\") }
        pub fn unsure_print(own: Bad) { println!(\"{own:?}\") }
        pub fn safe_copy<R: Read, W: Write>(from: &mut R, to: &mut W) -> io::Result<()> {
            let mut byte = [0];
            from.read_exact(&mut byte).map_err(|_| io::Error::new(io::ErrorKind::InvalidData, \"short\"))?;
            write!(to, \"{}\", byte[0])
        }
        pub fn panics_reading(mut from: impl Read) -> io::Result<u8> { let mut all = [0; 2]; Ok(all[from.read(&mut all)?]) }
        pub fn safe_address(address: Ipv4Addr) -> u8 { address.octets()[3] }
        pub fn safe_unused(own: Good) -> impl Fn() { move || { let _ = own.0; } }",
    );
    folder.run("scan --no-run --discharge-output d.json", 0);
    assert_eq!(assert_named_verdicts(&folder.report("d.json")), 10);
}

#[test]
fn a_crate_with_no_units_compiles_to_c() {
    let folder = package(
        "pub fn middle(items: &[u8]) -> u8 { items[items.len() / 2] }
        pub struct Table(std::collections::HashMap<u8, u8>, std::sync::Mutex<u8>);
        pub fn raw() -> u8 { unsafe { 1 } }
        pub fn above() -> u8 { raw() }
        pub fn any<T>(own: T) -> T { own }
        #[cfg_attr(stipula, instances(first<u8>))]
        pub fn first<T: Copy>(items: &[T; 2]) -> T { items[0] }",
    );
    let told = folder.run("compile -o c", 0).stderr;
    [
        "`tiny::raw` is left out: it has `unsafe`",
        "`tiny::above` is left out: it needs `tiny::raw`",
        "`tiny::any<T>` is left out: it is generic",
    ]
    .iter()
    .for_each(|part| assert_has(&told, part));
    assert_eq!(told.matches("is left out").count(), 3);
    run_c(
        &folder,
        "#include \"tiny.h\"\nint main(void) { uint8_t items[] = {1, 0, 3}; return tiny_middle(items, 3); }\n",
    );
}

#[test]
fn private_fields_have_invariants_unless_unread_code_or_a_contract_is_in_the_way() {
    let dial = "pub struct Dial { marks: [u8; 4], at: usize }
        impl Dial {
            pub fn new() -> Dial { Dial { marks: [0; 4], at: 0 } }
            pub fn mark(&self) -> u8 { self.marks[self.at] }
            MORE
        }";
    for (more, is_proven) in [
        ("pub fn step(&mut self) { self.at = (self.at + 1) % 4; }", true),
        ("pub fn spoil(&mut self) { unsafe { *(&mut self.at as *mut usize) = 4 } }", false),
        ("pub fn peek(&self) -> u8 { unsafe { *self.marks.get_unchecked(self.at) } }", true),
        ("pub fn poke(at: *mut u8, to: &[u8]) { unsafe { *at = *to.get_unchecked(0) } }", false),
        ("pub fn forge(of: &[[usize; 2]]) -> Dial { unsafe { core::mem::transmute(*of.get_unchecked(0)) } }", false),
        ("#[cfg_attr(stipula, requires(at < 4))] pub fn set(&mut self, at: usize) { self.at = at; }", false),
    ] {
        let folder = package(&dial.replace("MORE", more));
        folder.run("scan --discharge-output d.json", 0);
        assert_eq!(function(&folder.report("d.json"), "mark")["verdict"] == "never_panics", is_proven, "{more}");
    }
}
