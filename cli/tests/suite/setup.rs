use crate::support::*;
use stipula_discharge::solver::PINNED_VERSION;

fn setup(folder: &Folder) -> std::process::Command {
    let mut command = folder.tool("setup");
    command.env("XDG_DATA_HOME", folder.path("data")).env("LOCALAPPDATA", folder.path("data")).env_remove("STIPULA_Z3");
    command
}

#[test]
fn it_installs_the_pinned_solver_once_and_mends_a_damaged_one() {
    let folder = Folder::new();
    let home = folder.path(&format!("data/stipula/z3-{PINNED_VERSION}"));
    let z3 = home.join(format!("z3{}", std::env::consts::EXE_SUFFIX));
    std::fs::create_dir_all(&home).unwrap();
    std::fs::write(&z3, "cut short").unwrap();

    let first = setup(&folder).exits(0).stdout;
    assert_has(&first, &format!("solver: {}", z3.display()));
    assert_has(&first, PINNED_VERSION.strip_suffix(".0").map(|version| format!("{version})")).unwrap().as_str());
    assert_has(&first, "C compiler: ");
    assert_eq!(home.read_dir().unwrap().count(), 2, "the program and its library, and nothing else");
    assert_eq!(setup(&folder).env("PYTHON", "no-such-python").exits(0).stdout, first);

    assert_has(&setup(&folder).env("CC", "no-such-cc").exits(1).stderr, "no C compiler");
    assert_has(&setup(&folder).env("STIPULA_Z3", "no-such-z3").exits(1).stderr, "no solver");
}

#[test]
fn a_failed_download_says_what_to_do_and_leaves_nothing() {
    let folder = Folder::new();
    for python in ["no-such-python", "false"] {
        assert_has(&setup(&folder).env("PYTHON", python).exits(2).stderr, "or install Z3 in another way");
        assert_eq!(folder.path(&format!("data/stipula/z3-{PINNED_VERSION}")).read_dir().unwrap().count(), 0);
    }
}

/// pip is told to choose as on another system.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_platform_gets_the_newest_release_that_it_has_or_is_told_where_to_look() {
    let folder = Folder::new();
    let alpine = setup(&folder).env("PIP_PLATFORM", "musllinux_1_2_x86_64").exits(2).stderr;
    assert_has(&alpine, "apk add z3");
    assert_has(&setup(&folder).env("PIP_PLATFORM", "manylinux2014_x86_64").exits(0).stdout, "4.15.4");
}

#[test]
fn a_wheel_with_another_hash_is_not_unpacked() {
    let folder = Folder::new();
    folder.write(&format!("wheels/z3_solver-{PINNED_VERSION}-py3-none-any.whl"), "not what was published");
    let mut command = setup(&folder);
    command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", "../../../../wheels");
    assert_has(&command.exits(2).stderr, "DO NOT MATCH THE HASHES");
    assert_eq!(folder.path(&format!("data/stipula/z3-{PINNED_VERSION}")).read_dir().unwrap().count(), 0);
}
