//! Clippy, rustdoc, coverage and Miri see inside a unit.

use crate::harness::{Project, Run, program};
use std::fs;

#[test]
fn clippys_lints_fire_at_the_authors_line() {
    let (project, source) = (Project::new("tools-clippy"), program("tools"));
    let mut clippy = project.compiler("clippy-driver", "stipula", &source);
    let warnings =
        clippy.args(["--edition=2024", "--emit=metadata", "--error-format=json"]).succeeds().messages("warning");
    assert_eq!(warnings, [(10, "the loop variable `at` is only used to index `bytes`".to_owned())]);
}

#[test]
fn rustdoc_shows_each_contract() {
    let project = Project::new("tools-rustdoc");
    project.compiler("rustdoc", "stipula", &program("tools")).args(["--edition=2024", "-Dwarnings"]).succeeds();
    for (page, text) in [
        ("fn.sum_over", "over a limit"),
        ("fn.sum_over", "requires(bytes.len() &lt; 100)"),
        ("fn.sum_over", "ensures(result &gt;= u32::from(limit) || result == 0)"),
        ("struct.Counter", "ensures(self.0.is_some())"),
        ("trait.Source", "ensures(result &lt; 10)"),
        ("struct.Interval", "invariant(self.low &lt;= self.high)"),
    ] {
        let html = fs::read_to_string(project.path(&format!("tools/unit/{page}.html"))).unwrap();
        assert!(html.contains(text), "{page} lacks `{text}`");
    }
}

fn runs_only_rust(project: &Project) {
    let report = project.report();
    let ways: Vec<_> = report["functions"].as_array().unwrap().iter().filter_map(|own| own["runs"].as_str()).collect();
    assert_eq!(ways, ["rust"; 2]);
    project.run("tools").succeeds();
}

/// The counts themselves take LLVM's tools, which the next test has.
#[test]
fn coverage_counts_the_rust() {
    let project = Project::new("tools-coverage");
    project.rustc(&program("tools")).arg("-Cinstrument-coverage").env("STIPULA_RUN", "c").succeeds();
    runs_only_rust(&project);
}

#[test]
#[ignore = "scripts/platforms installs the LLVM tools that go with rustc"]
fn coverage_has_the_count_of_each_line() {
    let project = Project::new("tools-counts");
    project.rustc(&program("tools")).arg("-Cinstrument-coverage").succeeds();
    project.run("tools").env("LLVM_PROFILE_FILE", "raw").succeeds();
    project.command("llvm-profdata").args(["merge", "raw", "-o", "merged"]).succeeds();
    let shown = project
        .command("llvm-cov")
        .args(["show", "tools", "-instr-profile=merged"])
        .arg(program("tools"))
        .succeeds()
        .stdout;
    let marked =
        shown.lines().filter_map(|line| Some((line.split('|').nth(1)?.trim(), line.split_once("// runs ")?.1)));
    let (counted, expected): (Vec<_>, Vec<_>) = marked.unzip();
    assert!(counted == expected && counted.len() == 6, "{shown}");
}

#[test]
fn what_miri_gets_has_its_checks_and_no_c() {
    let project = Project::new("tools-like-miri");
    project.rustc(&program("tools")).arg("--cfg=miri").env("CC", "no-cc").env("STIPULA_RUN", "c").succeeds();
    runs_only_rust(&project);
}

#[test]
#[ignore = "scripts/platforms runs it, where nightly Rust has Miri"]
fn miri_runs() {
    let project = Project::package("tools-miri", "");
    project.write("src/main.rs", &fs::read_to_string(program("tools")).unwrap());
    project.command("rustup").args(["run", "nightly", "cargo", "miri", "run"]).succeeds();
}
