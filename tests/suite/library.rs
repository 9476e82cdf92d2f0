//! The standard library computes in C what it does in Rust.

use crate::harness::{Project, Run};

#[test]
#[ignore = "slow; `scripts/test-library` runs it"]
fn it_agrees_with_rusts_on_edge_values() {
    let (project, cases) = (Project::new("library"), include_str!("../programs/library/cases.rs"));
    let main = include_str!("../programs/library/main.rs");
    let text = format!("#[stipula::contracts] pub mod unit {{\n{cases}}}\npub mod plain {{\n{cases}}}\n{main}");
    let mut rustc = project.rustc(&project.write("library.rs", &text));
    rustc.env("STIPULA_PROVE", "0").env("STIPULA_RUN", "c").arg("-Coverflow-checks=on").succeeds();
    project.run("library").succeeds();
    let report = project.report();
    assert!(report["functions"].as_array().unwrap().iter().all(|function| function["runs"] != "rust"));
}

#[test]
fn an_optimised_build_keeps_rusts_own_sort() {
    let (project, text) = (
        Project::new("library-sort"),
        "#[stipula::contracts] pub mod unit {
            pub fn median(a: &mut [u8]) -> Option<u8> { a.sort(); a.get(a.len() / 2).copied() }
            pub fn most(a: &[u8]) -> Option<u8> { a.iter().copied().max() }
        }
        fn main() { assert_eq!((unit::median(&mut [3, 1, 2]), unit::most(&[3, 1])), (Some(2), Some(3))); }",
    );
    project.rustc(&project.write("sort.rs", text)).env_remove("STIPULA_RUN").arg("-O").succeeds();
    project.run("sort").succeeds();
    let report = project.report();
    let runs: Vec<_> = report["functions"].as_array().unwrap().iter().filter_map(|it| it["runs"].as_str()).collect();
    assert_eq!(runs, ["rust", "c"]);
}
