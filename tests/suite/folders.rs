//! Where a build leaves its files: among other builds, in any of Cargo's layouts, and after a move. The ignored tests
//! build Stipula afresh, so `scripts/platforms` runs them.

use crate::harness::{NEEDS_SOLVER, Project, Run};
use std::fs;
use std::path::Path;
use std::process::Command;

fn unit(name: &str) -> String {
    NEEDS_SOLVER.replace("bits", name)
}

/// Runs Cargo with each list of arguments, and then again, when none may have anything to compile.
fn settles(project: &Project, runs: &[&str]) {
    for round in 0..2 {
        for run in runs {
            let (action, arguments) = run.split_once(' ').unwrap();
            let stderr = project.cargo(action).args(arguments.split(' ')).succeeds().stderr;
            assert!(round == 0 || !stderr.contains("Compiling folders-"), "{run}:\n{stderr}");
        }
    }
}

#[test]
fn configurations_of_one_crate_keep_each_others_units() {
    let project = Project::package("folders-shared", "[features]\nleft = []\nright = []");
    let gated = ["test", "feature = \"left\"", "feature = \"right\""].map(|condition| {
        format!("#[cfg({condition})] {}", unit(condition.trim_start_matches("feature = ").trim_matches('"')))
    });
    project.write("src/lib.rs", &(unit("always") + &gated.concat()));
    project.write("tests/same.rs", &unit("tested"));
    project.write("benches/same.rs", &unit("timed"));
    settles(
        &project,
        &["build --features=left", "build --features=right", "test --lib --tests --benches", "test --doc"],
    );
    for name in ["left", "right", "test", "tested", "timed"] {
        assert_eq!(project.outputs(&format!("{name}.c")).len(), 1, "{name}");
    }
    assert!(project.outputs("timed.c")[0].ends_with("same-bench/timed/timed.c"));

    project.write("src/lib.rs", &unit("always"));
    project.cargo("build").arg("--features=left").succeeds();
    assert_eq!(["left.c", "right.c"].map(|name| project.outputs(name).len()), [0, 1]);
}

#[test]
fn doctests_that_run_at_once_leave_each_others_units() {
    let project = Project::package("folders-doctests", "");
    let doctest = |index| {
        let text = format!("```standalone_crate{}\nfn main() {{}}\n```\n", unit(&format!("unit{index}")));
        format!("#![doc = {text:?}]\n")
    };
    project.write("src/lib.rs", &(0..4).map(doctest).collect::<String>());
    assert!(project.cargo("test").args(["--doc", "--", "--test-threads=4"]).succeeds().stdout.contains("4 passed"));
    assert_eq!(project.outputs("discharge.json").len(), 4);
}

#[test]
fn a_library_is_the_same_wherever_it_is_built() {
    let libraries = ["folders-here", "folders-over there"].map(|name| {
        let project = Project::new(name);
        project.write("src/lib.rs", NEEDS_SOLVER);
        let folder = project.folder.to_str().unwrap();
        let mut rustc = project.rustc(Path::new("src/lib.rs"));
        rustc.args([
            "--crate-type=lib",
            "--emit=dep-info,link",
            "-g",
            &format!("--remap-path-prefix={folder}=/source"),
        ]);
        rustc.envs([("CARGO_MANIFEST_DIR", folder), ("CARGO_CRATE_NAME", "lib")]);
        rustc.env("CPPFLAGS", format!("-DBUILT_IN={}", folder.len())).succeeds();
        let library = fs::read(project.path("liblib.rlib")).unwrap();
        assert!(!String::from_utf8_lossy(&library).contains(env!("CARGO_TARGET_TMPDIR")));
        library
    });
    assert!(libraries[0] == libraries[1]);
}

/// Cargo with the package's own target folder, and the default places for our files.
fn plain_cargo(project: &Project, action: &str) -> Command {
    let mut cargo = project.cargo(action);
    cargo.env_remove("CARGO_TARGET_DIR").env_remove("STIPULA_OUT").env("CARGO_PROFILE_DEV_DEBUG", "false");
    cargo
}

fn program(name: &str) -> String {
    format!("{} fn main() {{ assert_eq!({name}::either(1, 2), 3); }}", unit(name))
}

#[test]
#[ignore = "builds Stipula afresh"]
fn a_project_may_move_with_its_target_folder() {
    let (old, new) = (Project::package("folders-old", ""), Project::new("folders-new"));
    old.write("src/main.rs", &program("first"));
    plain_cargo(&old, "run").succeeds();
    fs::rename(&old.folder, &new.folder).unwrap();
    new.write("src/main.rs", &program("second"));
    assert!(!plain_cargo(&new, "run").succeeds().stderr.contains("Compiling stipula "));
    assert!(new.path("target/debug/stipula/folders-old-0.1.0/folders_old-bin/second/second.c").is_file());
    assert!(!old.folder.exists());
    fs::remove_dir_all(new.folder).unwrap();
}

#[test]
#[ignore = "needs sccache"]
fn a_compiler_cache_tells_builds_with_other_c_flags_apart() {
    let project = Project::new("folders-sccache");
    project.write("base.rs", NEEDS_SOLVER);
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port().to_string();
    let sccache = || {
        let mut sccache = project.command("sccache");
        sccache
            .env("SCCACHE_DIR", project.path("cache"))
            .envs([("SCCACHE_SERVER_PORT", &*port), ("SCCACHE_IDLE_TIMEOUT", "60")]);
        sccache
    };
    let libraries = ["-O0", "-O2", "-O0"].map(|flags| {
        let mut rustc = project.rustc(Path::new("base.rs"));
        rustc.args(["--crate-name", "base", "--crate-type", "lib", "--emit=dep-info,link"]);
        let arguments = rustc.get_args().filter(|argument| *argument != "-L.");
        sccache().arg("rustc").args(arguments).envs([("CFLAGS", flags), ("CARGO_CRATE_NAME", "base")]).succeeds();
        fs::read(project.path("libbase.rlib")).unwrap()
    });
    let statistics = sccache().arg("--stop-server").succeeds().stdout;
    let hits = statistics.lines().find(|line| line.starts_with("Cache hits")).unwrap();
    assert!(libraries[0] != libraries[1] && libraries[0] == libraries[2] && hits.ends_with(" 1"), "{statistics}");
}

#[test]
#[ignore = "builds Stipula afresh"]
fn files_are_in_the_target_folder_whatever_the_layout_of_the_build_folder() {
    let project = Project::package("folders-layout", "");
    project.write("src/main.rs", &program("bits"));
    let host = project.command("rustc").arg("--print=host-tuple").succeeds().stdout.trim().to_owned();
    let mut cargo = plain_cargo(&project, "run");
    cargo.args(["-Zbuild-dir-new-layout", "--target", &host]).env("RUSTC_BOOTSTRAP", "1");
    cargo.env("CARGO_BUILD_BUILD_DIR", "scratch").succeeds();
    let files = format!("target/{host}/debug/stipula/folders-layout-0.1.0/folders_layout-bin/bits");
    assert!(project.path(&files).join("bits.c").is_file());
    assert!(project.path("scratch/stipula-cache").is_dir());
    fs::remove_dir_all(project.folder).unwrap();
}
