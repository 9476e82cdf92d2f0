//! Each program of the corpus does what its first line expects. A folder's programs are built as one crate.

use crate::harness::{Project, ROOT, Run, read_json, unproven};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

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

/// Whether proofs are on, and what a call from Rust runs.
type Mode = (bool, &'static str);

const PROVEN: Mode = (true, "c");
/// With no proofs, Rust must check every clause.
const UNPROVEN: [Mode; 2] = [(false, "c"), (false, "rust")];

/// Proofs go with an optimised build, where a check that is wrongly missing does most harm.
fn rustc(project: &Project, source: &Path, (prove, run): Mode) -> Command {
    let mut rustc = project.rustc(source);
    rustc.env("STIPULA_PROVE", if prove { "1" } else { "0" }).env("STIPULA_RUN", run);
    rustc.arg(if prove { "-O" } else { "-Coverflow-checks=off" });
    rustc
}

fn behaves(folder: &str, mode: Mode, status: i32) -> Project {
    let (project, programs) = (Project::new(&format!("corpus-{folder}-{}-{}", mode.0, mode.1)), programs(folder));
    rustc(&project, &project.write("batch.rs", &batch(&programs)), mode).succeeds();
    for (index, path) in programs.iter().enumerate() {
        let outcome = project.run("batch").arg(index.to_string()).outcome();
        assert_eq!(outcome.code, Some(status), "{}: {}", path.display(), outcome.stderr);
    }
    project
}

fn is_proven(folder: &str) {
    let reports = behaves(folder, PROVEN, 0).outputs("discharge.json");
    assert!(reports.len() >= programs(folder).len());
    for path in reports {
        let report = read_json(&path);
        assert!(unproven(&report).is_empty(), "{}: {:#?}", path.display(), unproven(&report));
    }
}

#[test]
fn infer() {
    UNPROVEN.into_iter().for_each(|mode| drop(behaves("infer", mode, 0)));
    is_proven("infer");
}

#[test]
fn functional() {
    UNPROVEN.into_iter().for_each(|mode| drop(behaves("functional", mode, 0)));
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

/// Each is a program of another folder, with its loops written as chains of adapters.
#[test]
fn iterators() {
    is_proven("iterators");
}

#[test]
fn meaning() {
    UNPROVEN.into_iter().for_each(|mode| drop(behaves("meaning", mode, 0)));
    behaves("meaning", PROVEN, 0);
}

/// Each once had a memory error, a false proof or another result than Rust's.
#[test]
fn reviewed() {
    behaves("reviewed", PROVEN, 0);
}

#[test]
fn wrong() {
    UNPROVEN.into_iter().for_each(|mode| drop(behaves("wrong", mode, 101)));
    behaves("wrong", PROVEN, 101);
}

/// Builds each program as a crate of its own, and holds it to its own first line.
fn each_behaves(folder: &str, modes: &[Mode]) {
    for (path, mode) in programs(folder).iter().flat_map(|path| modes.iter().map(move |mode| (path, *mode))) {
        let (text, name) = (fs::read_to_string(path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        let (expect, project) =
            (text.lines().next().unwrap().rsplit(' ').next().unwrap(), Project::new(&format!("corpus-{folder}")));
        let built = rustc(&project, path, mode).arg("--error-format=json").outcome();
        let errors = built.messages("error");
        match (1..).zip(text.lines()).find(|(_, line)| line.contains("//~ ERROR")) {
            Some((marked, _)) => assert!(errors.iter().any(|(line, _)| *line == marked), "{name}: {errors:?}"),
            None if expect == "agrees" && !errors.is_empty() => {}
            None => {
                assert_eq!(built.code, Some(0), "{name}, {mode:?}: {errors:?}");
                assert_eq!(
                    project.run(name).outcome().code,
                    Some(if expect == "traps" { 101 } else { 0 }),
                    "{name}, {mode:?}"
                );
                let reports = project.outputs("discharge.json").into_iter().filter(|_| expect == "proven");
                reports.for_each(|report| {
                    assert_eq!(unproven(&read_json(&report)), Vec::<&serde_json::Value>::new(), "{name}")
                });
            }
        }
    }
}

#[test]
fn reject() {
    each_behaves("reject", &[PROVEN]);
}

#[test]
fn misread() {
    each_behaves("misread", &[PROVEN]);
}

#[test]
fn open() {
    each_behaves("open", &[PROVEN, (true, "rust")]);
}
