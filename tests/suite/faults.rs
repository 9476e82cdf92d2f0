//! Whatever goes wrong around a build ends in a right program or a clear message.
#![cfg(unix)]

use crate::harness::{NEEDS_SOLVER, Outcome, Project, Run};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{SystemTime, UNIX_EPOCH};

/// A program whose C no earlier run of the tests has compiled.
fn fresh(name: &str) -> (Project, PathBuf) {
    let project = Project::new(&format!("faults-{name}"));
    let stamp = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos();
    let text = format!(
        "#[stipula::contracts]
         mod m {{ pub fn stamp() -> u128 {{ {stamp} }} }}
         fn main() {{ assert_eq!(m::stamp(), {stamp}); }}"
    );
    let source = project.write("main.rs", &text);
    (project, source)
}

#[test]
fn a_missing_compiler_is_one_error_and_no_matter_to_a_check() {
    let (project, source) = fresh("missing");
    let outcome = project.rustc(&source).env("CC", project.path("no-such-cc")).fails();
    outcome.says("could not be compiled").says("no-such-cc").says("install gcc or clang").says("1 previous error");
    project.rustc(&source).env("CC", project.path("no-such-cc")).arg("--emit=metadata").succeeds();
}

#[test]
fn a_failing_compiler_is_quoted() {
    let (project, source) = fresh("failing");
    let compiler = project.script("cc", "echo 'out of order' >&2; exit 3");
    project.rustc(&source).env("CC", compiler).fails().says("could not be compiled").says("out of order");
}

#[test]
fn unchanged_c_is_not_compiled_again() {
    let (project, source) = fresh("cached");
    let compiler = project.script("counted", "echo run >> runs; exec cc \"$@\"");
    let runs = |flags: &str| {
        project.write("runs", "");
        project.rustc(&source).env("CC", &compiler).env("CFLAGS", flags).succeeds();
        project.run("main").succeeds();
        std::fs::read(project.path("runs")).unwrap().len()
    };
    assert!(runs("") > 0);
    assert_eq!(runs(""), 0);
    assert!(runs("-O1") > 0);
}

#[test]
fn a_build_that_is_killed_leaves_no_half_library() {
    let (project, source) = fresh("killed");
    // The archiver is the last step. The first time, it leaves rubbish and kills rustc, which started it.
    let archiver = project.script(
        "archiver",
        "if [ -e killed ]; then exec ar \"$@\"; fi; touch killed; echo rubbish > \"$2\"; kill -9 $PPID",
    );
    assert_eq!(project.rustc(&source).env("AR", &archiver).fails().code, None);
    project.rustc(&source).env("AR", &archiver).succeeds();
    project.run("main").succeeds();
}

#[test]
fn eight_builds_at_once() {
    let (project, source) = fresh("eight");
    let start = |index: usize| {
        let emit = format!("--emit=link=main{index}");
        let unique = format!("-Cextra-filename={index}");
        project.rustc(&source).args([emit, unique]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for (index, build) in (0..8).map(start).collect::<Vec<_>>().into_iter().enumerate() {
        let outcome = Outcome::from(build.wait_with_output().unwrap());
        assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
        project.run(&format!("main{index}")).succeeds();
    }
    assert!(project.report()["obligations"].is_array());
}

#[test]
fn an_output_folder_that_cannot_be_made_is_a_warning() {
    let (project, source) = fresh("unwritable");
    project.write("out", "a file where the folder should be");
    project.rustc(&source).succeeds().says("cannot write").says("STIPULA_OUT");
    project.run("main").succeeds();
}

#[test]
fn a_missing_solver_is_one_warning() {
    let project = Project::new("faults-solver");
    let units = format!("mod a {{ {NEEDS_SOLVER} }} mod b {{ {NEEDS_SOLVER} }}");
    let source =
        project.write("main.rs", &format!("{units} fn main() {{ a::bits::either(b::bits::either(1, 2), 4); }}"));
    project.rustc(&source).env("STIPULA_Z3", project.path("no-z3")).succeeds().says("Z3").says("1 warning emitted");
    project.run("main").succeeds();
}

#[test]
fn a_bad_variable_is_named() {
    let (project, source) = fresh("variable");
    project.rustc(&source).env("STIPULA_PROVE_BUDGET", "soon").fails().says("STIPULA_PROVE_BUDGET: `soon`");
}
