//! The examples that use Cargo are wholly proven and run, and their C is as it was last reviewed.

use crate::harness::{Project, ROOT, Run, unproven};
use expect_test::expect_file;
use std::fs;
use std::path::Path;

/// Returns what the example prints.
fn example(name: &str, unit: &str) -> String {
    let (project, folder) = (Project::new(&format!("examples-{name}")), Path::new(ROOT).join("examples").join(name));
    let mut rustc = project.rustc(&folder.join("src/main.rs"));
    rustc.args(["-O", "-Dwarnings"]).env("CARGO_MANIFEST_DIR", &folder).succeeds();
    assert_eq!(unproven(&project.report()), Vec::<&serde_json::Value>::new());
    for file in [format!("{unit}.c"), format!("{unit}.h")] {
        expect_file![folder.join("c").join(&file)].assert_eq(&fs::read_to_string(&project.outputs(&file)[0]).unwrap());
    }
    project.run("main").succeeds().stdout
}

#[test]
fn frame_parser() {
    let output = example("frame-parser", "frame");
    assert!(output.contains("kind 2: \"world\"") && output.contains("BadCrc"), "{output}");
}

#[test]
fn sort() {
    assert!(example("sort", "sort").contains("[-7, 0, 3, 3, 12, 41]"));
}
