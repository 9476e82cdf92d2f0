//! Cargo builds a unit again exactly when something that it depends on has changed.

use crate::harness::{NEEDS_SOLVER, Project, Run, manifest, target_folder, unproven};
use std::collections::BTreeSet;
use std::process::Command;
use stipula_discharge::solver;

/// Runs Cargo, and tells whether it compiled the package.
fn rebuilds(cargo: &mut Command) -> bool {
    cargo.succeeds().stderr.lines().any(|line| line.contains("Compiling cargo-"))
}

#[test]
fn a_variable_takes_effect_without_a_clean() {
    let project = Project::package("cargo-variables", "");
    project.write("src/lib.rs", NEEDS_SOLVER);
    assert!(rebuilds(&mut project.cargo("build")));
    assert!(!rebuilds(&mut project.cargo("build")));
    assert_eq!(unproven(&project.report()).len(), 0);

    assert!(rebuilds(project.cargo("build").env("STIPULA_PROVE", "0")));
    assert_eq!(unproven(&project.report()).len(), 1);
    assert!(rebuilds(&mut project.cargo("build")));
    assert_eq!(unproven(&project.report()).len(), 0);

    std::fs::remove_dir_all(project.path("out")).unwrap();
    assert!(rebuilds(&mut project.cargo("build")));
    assert_eq!(unproven(&project.report()).len(), 0);

    for name in ["CFLAGS", "CPPFLAGS"] {
        project.cargo("build").env(name, "--no-such-flag").fails().says("--no-such-flag");
        assert!(rebuilds(&mut project.cargo("build")));
    }
}

/// A compiler cache asks for the dependencies alone, and keys the whole build by them.
#[test]
fn the_variables_are_recorded_by_a_run_that_does_not_link() {
    let project = Project::new("cargo-recorded");
    let mut rustc = project.rustc(&project.write("unit.rs", NEEDS_SOLVER));
    rustc.args(["--crate-type=lib", "--emit=dep-info"]).envs([("CARGO_CRATE_NAME", "unit"), ("CFLAGS", "-DA")]);
    rustc.env_remove("CPPFLAGS").succeeds();
    let recorded = std::fs::read_to_string(project.path("unit.d")).unwrap();
    assert!(recorded.contains("env-dep:CFLAGS=-DA\n") && recorded.contains("env-dep:CPPFLAGS\n"), "{recorded}");
}

#[test]
fn the_front_end_is_told_the_crates_own_cfg_and_edition() {
    let project = Project::new("cargo-cfg");
    let source = project.write("unit.rs", NEEDS_SOLVER);
    let announced = |arguments: &[&str]| -> serde_json::Value {
        let mut rustc = project.compiler("rustc", "stipula", &source);
        rustc.args(["--crate-type=lib", "--emit=metadata"]).args(arguments).env("STIPULA_ANNOUNCE", "1");
        let stderr = rustc.succeeds().stderr;
        serde_json::from_str::<serde_json::Value>(&stderr.lines().next().unwrap()[stderr.find('[').unwrap()..]).unwrap()
            [0]
        .take()
    };
    let mut optimised = vec!["--edition=2021", "-O", "-Cpanic=abort", "--cfg=feature=\"a,b\"", "--cfg", "Loom"];
    optimised.extend(cfg!(target_arch = "x86_64").then_some("-Ctarget-cpu=haswell"));
    for arguments in [optimised, vec!["--edition=2024"]] {
        let unit = announced(&arguments);
        let printed = project.command("rustc").arg("--print=cfg").args(&arguments).succeeds().stdout;
        let [told, printed] = [unit["cfg"].as_str().unwrap(), &printed].map(|text| BTreeSet::from_iter(text.lines()));
        assert_eq!(told, printed);
        assert_eq!(arguments[0], format!("--edition={}", unit["edition"]));
    }
}

#[test]
fn a_change_of_the_lock_takes_effect() {
    let project = Project::package("cargo-lock", "");
    project.write("src/lib.rs", NEEDS_SOLVER);
    project.write("stipula.lock", "");
    assert!(rebuilds(&mut project.cargo("build")));
    assert!(!rebuilds(&mut project.cargo("build")));
    project.write("stipula.lock", "\n");
    assert!(rebuilds(&mut project.cargo("build")));
}

#[test]
#[cfg(unix)]
fn installing_the_solver_takes_effect() {
    use std::{env, fs, path::Path};
    // With a profile of its own, `stipula`'s build script runs for this package alone.
    let project = Project::package("cargo-solver", "[profile.dev.package.stipula]\noverflow-checks = false");
    project.write("src/lib.rs", NEEDS_SOLVER);
    let tools = project.path("tools/bin");
    fs::create_dir_all(&tools).unwrap();
    for folder in env::split_paths(&env::var_os("PATH").unwrap()) {
        for program in fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| entry.file_name() != "z3") {
            // Of two programs of one name, the first stays.
            _ = std::os::unix::fs::symlink(program.path(), tools.join(program.file_name()));
        }
    }
    let build = || {
        let mut cargo = project.cargo("build");
        rebuilds(cargo.env("PATH", &tools).env("XDG_DATA_HOME", project.path("data")).env_remove("STIPULA_Z3"))
    };
    assert!(build());
    assert!(!build());
    assert_eq!(unproven(&project.report()).len(), 1);

    let solver = solver::find_program(env::var_os("STIPULA_Z3").as_deref().map(Path::new)).expect("Z3 is installed");
    std::os::unix::fs::symlink(solver, tools.join("z3")).unwrap();
    assert!(build());
    assert_eq!(unproven(&project.report()).len(), 0);
}

#[test]
fn files_go_under_the_target_folder_and_those_of_a_removed_unit_go_away() {
    let project = Project::package("cargo-files", "");
    let files = target_folder().join("debug/stipula/cargo-files-0.1.0/cargo_files");
    for name in ["first", "second"] {
        project.write("src/lib.rs", &NEEDS_SOLVER.replace("bits", name));
        project.cargo("build").env_remove("STIPULA_OUT").succeeds();
        for file in [&format!("{name}.c"), &format!("{name}.h"), "discharge.json"] {
            assert!(files.join(name).join(file).is_file(), "{file}");
        }
    }
    assert!(!files.join("first").exists());
}

#[test]
fn two_versions_of_a_crate_in_one_program() {
    let versions = "old = { package = \"answer\", path = \"../cargo-answers/1\" }\n\
                    new = { package = \"answer\", path = \"../cargo-answers/2\" }";
    let (project, answers) = (Project::package("cargo-versions", versions), Project::new("cargo-answers"));
    for version in [1, 2] {
        let text = format!("#[stipula::contracts] pub mod answer {{ pub fn get() -> u8 {{ {version} }} }}");
        let manifest = manifest("answer", &format!("{version}.0.0"), "[workspace]");
        answers.write(&format!("{version}/Cargo.toml"), &manifest);
        answers.write(&format!("{version}/src/lib.rs"), &text);
    }
    project.write(
        "src/main.rs",
        "#[stipula::contracts]
         mod both {
             use old::answer as first;
             use new::answer as second;
             pub fn get() -> [u8; 2] { [first::get(), second::get()] }
         }
         fn main() { assert_eq!([[old::answer::get(), new::answer::get()], both::get()], [[1, 2]; 2]); }",
    );
    project.cargo("run").succeeds();
    assert_eq!(project.outputs("answer.c").len(), 2);
}

#[test]
fn a_library_with_its_tests_and_its_documentation() {
    let project = Project::package("cargo-library", "");
    let docs = "//! ```\n//! assert_eq!(cargo_library::bits::either(1, 3), 3);\n//! ```\n";
    project.write("src/lib.rs", &format!("{docs}{NEEDS_SOLVER}\n#[test] fn inside() {{ bits::either(1, 2); }}"));
    project.write("tests/outside.rs", "#[test] fn outside() { assert_eq!(cargo_library::bits::either(1, 2), 3); }");
    assert_eq!(project.cargo("test").succeeds().stdout.matches("1 passed").count(), 3);
}
