//! Each program of the corpus does what its first line expects. A folder's programs are built as one crate.

use crate::harness::{Project, ROOT, Run, read_json, unproven};
use std::fs;
use std::path::{Path, PathBuf};

pub fn programs(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(ROOT).join("tests/corpus").join(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// A crate that runs the program whose number is its argument.
pub fn batch(programs: &[PathBuf]) -> String {
    let module = |(index, path)| format!("mod p{index} {{ include!({path:?}); pub fn run() {{ main() }} }}\n");
    let modules: String = programs.iter().enumerate().map(module).collect();
    let list: String = (0..programs.len()).map(|index| format!("p{index}::run, ")).collect();
    format!("{modules}fn main() {{ [{list}][std::env::args().nth(1).unwrap().parse::<usize>().unwrap()]() }}")
}

/// Proofs go with an optimised build, where a check that is wrongly missing does most harm.
fn behaves(folder: &str, prove: bool, status: i32) -> Project {
    let (project, programs) = (Project::new(&format!("corpus-{folder}-{prove}")), programs(folder));
    let source = project.write("batch.rs", &batch(&programs));
    let mut rustc = project.rustc(&source);
    rustc.env("STIPULA_PROVE", if prove { "1" } else { "0" }).args(prove.then_some("-O")).succeeds();
    for (index, path) in programs.iter().enumerate() {
        let outcome = project.run("batch").arg(index.to_string()).outcome();
        assert_eq!(outcome.code, Some(status), "{}: {}", path.display(), outcome.stderr);
    }
    project
}

fn is_proven(folder: &str) {
    let reports = behaves(folder, true, 0).outputs("discharge.json");
    assert!(reports.len() >= programs(folder).len());
    for path in reports {
        let report = read_json(&path);
        assert!(unproven(&report).is_empty(), "{}: {:#?}", path.display(), unproven(&report));
    }
}

#[test]
fn infer() {
    behaves("infer", false, 0);
    is_proven("infer");
}

#[test]
fn functional() {
    behaves("functional", false, 0);
    is_proven("functional");
}

#[test]
fn deeper() {
    is_proven("deeper");
}

#[test]
fn speed() {
    is_proven("speed");
}

#[test]
fn meaning() {
    behaves("meaning", false, 0);
    behaves("meaning", true, 0);
}

#[test]
fn wrong() {
    behaves("wrong", false, 101);
    behaves("wrong", true, 101);
}

#[test]
fn reject() {
    let project = Project::new("corpus-reject");
    for path in programs("reject") {
        let text = fs::read_to_string(&path).unwrap();
        let marked = (1..).zip(text.lines()).find(|(_, line)| line.contains("//~ ERROR")).unwrap().0;
        let errors = project.rustc(&path).args(["--emit=metadata", "--error-format=json"]).fails().messages("error");
        assert!(errors.iter().any(|(line, _)| *line == marked), "{}: {errors:?}", path.display());
    }
}
