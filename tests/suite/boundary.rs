//! Values cross between Rust and C as themselves. The programs check their own results, and count their allocations.

use crate::harness::{Project, Run, program};
use expect_test::expect;
use std::path::Path;

/// With and without optimisation, and with no warning from rustc or Clippy.
fn passes(name: &str) {
    let (project, source) = (Project::new(&format!("boundary-{name}")), program(name));
    let strict = ["--edition=2024", "-Dwarnings", "-Dunreachable-code", "-Dunsafe-op-in-unsafe-fn"];
    project.compiler("clippy-driver", "stipula", &source).args(strict).env("STIPULA_PROVE", "0").succeeds();
    project.run(name).succeeds();
    project.rustc(&source).arg("-O").env("STIPULA_RUN", "c").succeeds();
    project.run(name).succeeds();
}

/// The functions that a call from Rust runs as Rust, though `run` asks for the C.
fn in_rust(project: &Project, source: &Path) -> String {
    project.rustc(source).env("STIPULA_RUN", "c").succeeds();
    let (report, mut lines) = (project.report(), String::new());
    for function in report["functions"].as_array().unwrap().iter().filter(|function| function["runs"] == "rust") {
        lines +=
            &format!("{}: {}\n", function["function"].as_str().unwrap(), function["runs_because"].as_str().unwrap());
    }
    lines
}

#[test]
fn layouts() {
    passes("layouts");
    assert_eq!(in_rust(&Project::new("boundary-layouts-c"), &program("layouts")), "");
}

#[test]
fn only_a_signature_that_lends_a_copy_leaves_the_c() {
    let project = Project::new("boundary-lends");
    let lines = in_rust(&project, &program("lending"));
    project.run("lending").succeeds();
    let names: Vec<&str> = lines.lines().map(|line| line.split(": ").next().unwrap()).collect();
    assert!(names.iter().all(|name| name.contains("lends_")), "{lines}");
    assert_eq!(
        names.len(),
        std::fs::read_to_string(program("lending")).unwrap().matches("fn lends_").count(),
        "{lines}"
    );
}

#[test]
fn large_values_fit_a_small_stack() {
    let project = Project::new("boundary-large");
    assert_eq!(in_rust(&project, &program("large")), "");
    project.run("large").succeeds();
    project.rustc(&program("large")).succeeds();
    project.run("large").succeeds();
}

#[test]
fn the_c_runs_drops_unless_a_panic_could_skip_one() {
    let project = Project::new("boundary-drops");
    expect![[r#"
        unit::indexed: a panic must run its `Drop`s
        unit::required: a panic must run its `Drop`s
        unit::calling: a panic must run its `Drop`s
    "#]]
    .assert_eq(&in_rust(&project, &program("drops")));
    project.run("drops").succeeds();
    project.rustc(&program("drops")).arg("-Coverflow-checks=off").succeeds();
    project.run("drops").succeeds();
}

#[test]
fn the_c_calls_plain_functions() {
    passes("plain");
    expect![[r#"
        unit::Log::width: it reaches plain Rust, or a type from outside the unit
        unit::keep_from_a_copy: a reference could point into a converted copy
        unit::count: it reaches plain Rust, or a type from outside the unit
    "#]]
    .assert_eq(&in_rust(&Project::new("boundary-plain-c"), &program("plain")));
}

#[test]
fn rust_needs_no_c_compiler() {
    let project = Project::new("boundary-no-compiler");
    let no_compiler = [("CC", project.path("no-cc")), ("AR", project.path("no-ar"))];
    let asking = project.write(
        "asking.rs",
        &RECORD
            .replace("contracts]", "contracts(strict, run = \"rust\")]")
            .replace("pub fn", "#[requires(records.len() > 1)] pub fn"),
    );
    project.rustc(&asking).envs(no_compiler.clone()).succeeds();
    project.run("asking").succeeds();
    project.rustc(&program("units")).envs(no_compiler.clone()).env("STIPULA_RUN", "rust").succeeds();
    project.run("units").succeeds();
    let shifting = project.write(
        "shifting.rs",
        "#[stipula::contracts] mod a { #[plain] fn _unused() {} pub fn add(x: u8) -> u8 { x + 1 } }
         #[stipula::contracts] mod b {
             macro_rules! next { ($x:expr) => { super::a::add($x) } }
             pub fn shift(x: u8, by: u8) -> u8 { next!(x) >> by }
         }
         #[stipula::contracts] mod c {
             fn sum(pair: &(u8, u8)) -> u8 { pair.0 }
             pub fn total(pairs: &[(u8, u8)]) -> u8 { pairs.iter().map(sum).sum() }
         }
         fn main() {
             for (x, by) in [(255, 0), (0, 8)] { std::panic::catch_unwind(|| b::shift(x, by)).unwrap_err(); }
             std::panic::catch_unwind(|| c::total(&[(255, 0), (1, 0)])).unwrap_err();
         }",
    );
    project
        .rustc(&shifting)
        .envs(no_compiler.clone())
        .env("STIPULA_RUN", "rust")
        .arg("-Coverflow-checks=off")
        .succeeds();
    project.run("shifting").succeeds();
    project.rustc(&asking).envs(no_compiler).env("STIPULA_RUN", "c").fails().says("could not be compiled");
}

#[test]
fn values() {
    passes("values");
}

#[test]
fn borrows() {
    passes("borrows");
}

#[test]
fn heap() {
    passes("heap");
}

#[test]
fn pointers() {
    passes("pointers");
}

#[test]
fn generics() {
    passes("generics");
}

#[test]
fn idioms() {
    passes("idioms");
}

#[test]
fn units() {
    passes("units");
}

#[test]
fn a_trap_is_a_panic_that_says_what_failed_and_where() {
    let project = Project::new("boundary-trap");
    let source = project.write(
        "trap.rs",
        "#[stipula::contracts]
         mod ring {
             #[requires(at < cap)]
             pub fn next(at: usize, cap: usize) -> usize { (at + 1) % cap }
         }
         fn main() { ring::next(8, 8); }",
    );
    project.rustc(&source).succeeds();
    let outcome = project.run("trap").fails();
    assert_eq!(outcome.code, Some(101));
    outcome.says("requires").says("at < cap").says("ring::next").says("trap.rs:3");
}

#[test]
fn a_panics_location_is_that_of_the_check() {
    let project = Project::new("boundary-location");
    let source = project.write(
        "place.rs",
        r#"#[stipula::contracts]
mod unit {
    #[requires(by != 7)]
    pub fn pick(items: &[u8], at: usize, by: u8) -> u8 {
        let item = items[at]; let share = item / by;
        share
    }
}
fn main() {
    std::panic::set_hook(Box::new(|panic| println!("{}", panic.location().unwrap())));
    for (at, by) in [(0, 7), (1, 1), (0, 0)] {
        std::panic::catch_unwind(|| unit::pick(&[1], at, by)).unwrap_err();
    }
}"#,
    );
    project.rustc(source.file_name().unwrap().as_ref()).succeeds();
    assert_eq!(project.run("place").succeeds().stdout, "place.rs:3:16\nplace.rs:5:20\nplace.rs:5:43\n");
}

const RECORD: &str = "#[stipula::contracts]
    mod unit {
        pub struct Record { pub flag: u8, pub wide: u128, pub last: Option<u32> }
        pub fn low(records: &[Record]) -> u64 { records[1].wide as u64 }
    }
    fn main() {
        let records = [1, 2].map(|wide| unit::Record { flag: 9, wide, last: None });
        assert_eq!(unit::low(&records), 2);
    }";

#[test]
fn a_compiler_that_does_not_pose_as_gcc_aligns_as_rust_does() {
    let project = Project::new("boundary-aligned");
    project.rustc(&project.write("wide.rs", RECORD)).envs([("CC", "clang"), ("CFLAGS", "-fgnuc-version=0")]).succeeds();
    project.run("wide").succeeds();
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn the_c_follows_rustcs_options_for_the_machine() {
    let project = Project::new("boundary-machine");
    let source = project.write("unit.rs", RECORD);
    let compiler = project.script("cc", "echo \"$@\" >> arguments; exec gcc \"$@\"");
    let cases = [
        ("-Copt-level=0", "-fPIC", "-mavx2 -mno-red-zone -DSTP_NO_DISPATCH"),
        ("-Ctarget-cpu=haswell", "-mavx2 -mbmi -mtune=haswell", "-mavx512f"),
        ("-Ctarget-cpu=haswell -Ctarget-feature=-avx2", "-mavx -mno-avx2 -DSTP_NO_DISPATCH", "-mavx2"),
        ("-Cno-redzone -Ccode-model=large -Crelocation-model=static", "-mno-red-zone -mcmodel=large -fno-pic", "-fPIC"),
    ];
    for (index, (options, present, absent)) in cases.into_iter().enumerate() {
        // A library that exists is not compiled again.
        let fresh = format!("-DRUN_{}_{index}", std::process::id());
        let mut rustc = project.rustc(&source);
        rustc.args(options.split(' ')).env("CC", &compiler).env("CFLAGS", fresh).succeeds();
        let calls = std::fs::read_to_string(project.path("arguments")).unwrap();
        let passed: Vec<&str> = calls.lines().last().unwrap().split(' ').collect();
        assert!(present.split(' ').all(|flag| passed.contains(&flag)), "{options}: {passed:?}");
        assert!(!absent.split(' ').any(|flag| passed.contains(&flag)), "{options}: {passed:?}");
    }
}

#[test]
fn a_compiler_with_another_layout_is_refused() {
    let project = Project::new("boundary-packed");
    let outcome = project.rustc(&project.write("packed.rs", RECORD)).env("CFLAGS", "-fpack-struct=2").fails();
    outcome.says("C_and_Rust_must_agree_on_the_layout_of_unit_Record");
}

#[test]
fn an_unchecked_entry_skips_the_requires_and_is_unsafe() {
    let project = Project::new("boundary-unchecked");
    let unit = "#[stipula::contracts]
                mod even {
                    #[unchecked_entry]
                    #[requires(x != 7)]
                    pub fn same(x: u32) -> u32 { x }
                }";
    let main = "fn main() { assert_eq!(unsafe { even::same_unchecked(7) }, 7); println!(\"past\"); even::same(7); }";
    project.rustc(&project.write("both.rs", &format!("{unit} {main}"))).succeeds();
    assert_eq!(project.run("both").fails().says("x != 7").stdout, "past\n");

    let source = project.write("safe.rs", &format!("{unit} fn main() {{ even::same_unchecked(1); }}"));
    project.rustc(&source).fails().says("call to unsafe function");
}
