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
