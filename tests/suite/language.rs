//! The whole language means in C what it means in Rust.

use crate::harness::{Project, Run, program};

#[test]
fn programs_compute_what_they_assert() {
    let project = Project::new("language");
    project.rustc(&program("language")).args(["-Adead-code", "-Aunused-labels"]).succeeds();
    project.run("language").succeeds();
}

#[test]
fn values_are_dropped_where_rust_drops_them() {
    let project = Project::new("language-drops");
    project.rustc(&program("drop_order")).env("STIPULA_RUN", "c").succeeds();
    project.run("drop_order").succeeds();
}

#[test]
fn generic_code_has_the_checks_that_its_proofs_rest_on() {
    let project = Project::new("language-open");
    project.rustc(&program("open_checks")).arg("-Coverflow-checks=off").succeeds();
    project.run("open_checks").succeeds();
}

#[test]
fn the_meaning_of_another_units_function_is_not_taken_for_its_rust() {
    let project = Project::new("language-meaning");
    project.rustc(&program("imported_meaning")).arg("-Coverflow-checks=off").succeeds();
    project.run("imported_meaning").succeeds();
}

#[test]
fn nothing_rests_on_what_rusts_library_leaves_open() {
    let project = Project::new("language-leeway");
    project.rustc(&program("leeway")).arg("-Coverflow-checks=off").succeeds();
    project.run("leeway").succeeds();
}
