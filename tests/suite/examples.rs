//! The examples that use Cargo are wholly proven and run, and their C is as it was last reviewed.

use crate::harness::{Project, ROOT, Run, read_json, unproven};
use expect_test::expect_file;
use std::fs;
use std::path::Path;

/// Returns what the example prints. The C of `units` is kept beside it.
fn example(name: &str, units: &[&str]) -> String {
    let (project, folder) = (Project::new(&format!("examples-{name}")), Path::new(ROOT).join("examples").join(name));
    let mut rustc = project.rustc(&folder.join("src/main.rs"));
    rustc.args(["-O", "-Dwarnings"]).env("CARGO_MANIFEST_DIR", &folder).succeeds();
    let reports = project.outputs("discharge.json");
    assert!(!reports.is_empty());
    for report in reports {
        assert_eq!(unproven(&read_json(&report)), Vec::<&serde_json::Value>::new());
    }
    for file in units.iter().flat_map(|unit| [format!("{unit}.c"), format!("{unit}.h")]) {
        expect_file![folder.join("c").join(&file)].assert_eq(&fs::read_to_string(&project.outputs(&file)[0]).unwrap());
    }
    project.run("main").succeeds().stdout
}

#[test]
fn frame_parser() {
    let output = example("frame-parser", &["frame"]);
    assert!(output.contains("kind 2: \"world\"") && output.contains("BadCrc"), "{output}");
}

#[test]
fn sort() {
    assert!(example("sort", &["sort"]).contains("[-7, 0, 3, 3, 12, 41]"));
}

#[test]
fn codec_and_heap() {
    let output = example("codec-and-heap", &[]);
    assert!(output.contains("640102fc") && output.contains("[-7, 0, 3, 3, 12, 41]"), "{output}");
}
