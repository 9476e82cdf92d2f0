//! The standard library computes in C what it does in Rust.

use crate::harness::{Project, Run, read_json};

#[test]
#[ignore = "slow; `scripts/test-library` runs it"]
fn it_agrees_with_rusts_on_edge_values() {
    let (project, cases) = (Project::new("library"), include_str!("../programs/library/cases.rs"));
    let main = include_str!("../programs/library/main.rs");
    let text = format!("#[stipula::contracts] pub mod unit {{\n{cases}}}\npub mod plain {{\n{cases}}}\n{main}");
    let mut rustc = project.rustc(&project.write("library.rs", &text));
    rustc.env("STIPULA_PROVE", "0").env("STIPULA_RUN", "c").arg("-Coverflow-checks=on").succeeds();
    project.run("library").succeeds();
    let report = read_json(&project.outputs("discharge.json")[0]);
    assert!(report["functions"].as_array().unwrap().iter().all(|function| function["runs"] != "rust"));
}
