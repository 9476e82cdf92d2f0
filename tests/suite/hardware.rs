//! Registers, atomics and shared values are the same things to the C and to Rust.

use crate::harness::{Project, Run, program};
use std::fs;

#[test]
fn registers_atomics_and_shared_values() {
    let project = Project::package("hardware", "critical-section = { version = \"1.2\", features = [\"std\"] }");
    project.write("src/main.rs", &fs::read_to_string(program("hardware")).unwrap());
    for (run, compiler) in [("c", "gcc"), ("c", "clang"), ("rust", "gcc")] {
        let mut cargo = project.cargo("run");
        cargo.arg("--features=stipula/critical-section").env("STIPULA_RUN", run).env("CC", compiler).succeeds();
    }
}
