//! Values cross between Rust and C as themselves. The programs check their own results, and count their allocations.

use crate::harness::{Project, Run, program};

/// With and without optimisation, and with no warning from rustc or Clippy.
fn passes(name: &str) {
    let (project, source) = (Project::new(&format!("boundary-{name}")), program(name));
    let strict = ["--edition=2024", "-Dwarnings", "-Dunreachable-code", "-Dunsafe-op-in-unsafe-fn"];
    project.compiler("clippy-driver", "stipula", &source).args(strict).env("STIPULA_PROVE", "0").succeeds();
    project.run(name).succeeds();
    project.rustc(&source).arg("-O").succeeds();
    project.run(name).succeeds();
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
