//! The whole language means in C what it means in Rust.

use crate::harness::{Project, Run, program};

#[test]
fn programs_compute_what_they_assert() {
    let project = Project::new("language");
    project.rustc(&program("language")).args(["-Adead-code", "-Aunused-labels"]).succeeds();
    project.run("language").succeeds();
}
