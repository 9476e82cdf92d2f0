//! The variables, and the files that a build leaves.

use std::fs;
use std::path::Path;
use stipula_driver::environment::VARIABLES;
use stipula_driver::{Environment, files};

fn parse(variables: &[(&str, &str)]) -> Result<Environment, String> {
    Environment::parse(&|name| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into()))
}

#[test]
fn with_nothing_set_a_build_proves_and_uses_its_lock() {
    let environment = parse(&VARIABLES.map(|name| (name, ""))).unwrap();
    assert_eq!(environment, Environment::default());
    let solver = environment.solver_options(Some("target".into()));
    assert_eq!((solver.enabled, solver.budget_ms, solver.cache), (true, 500, Some("target".into())));
    for debug in [false, true] {
        let options = environment.options(32, debug, Some(Path::new("pkg")));
        assert_eq!(options.lock, Some(Path::new("pkg").join("stipula.lock")));
        assert_eq!(options.emit.map(|emit| (emit.line_directives, emit.audit)), Some((debug, false)));
    }
}

#[test]
fn each_variable_takes_effect_and_reaches_a_child() {
    let environment = parse(&[
        ("STIPULA_PROVE", "0"),
        ("STIPULA_PROVE_BUDGET", "20"),
        ("STIPULA_Z3", "my tools/z3"),
        ("STIPULA_CACHE", "caché"),
        ("STIPULA_OUT", "out"),
        ("STIPULA_AUDIT", "1"),
        ("STIPULA_IGNORE_LOCKS", "true"),
        ("STIPULA_LINE_DIRECTIVES", "false"),
        ("STIPULA_TUNE", "0"),
        ("STIPULA_STRICT", "1"),
        ("STIPULA_LEVEL", "loop"),
    ])
    .unwrap();
    let solver = environment.solver_options(Some("target".into()));
    assert_eq!((solver.enabled, solver.budget_ms), (false, 20));
    assert_eq!((solver.program, solver.cache), (Some("my tools/z3".into()), Some("caché".into())));
    let options = environment.options(64, true, Some(Path::new("pkg")));
    assert_eq!((options.lock, options.frontend.strict, options.frontend.level), (None, true, Some("loop".into())));
    assert_eq!(options.emit.map(|emit| (emit.line_directives, emit.audit)), Some((false, true)));
    let passed = environment.variables();
    let lookup = |name: &str| passed.iter().find(|(key, _)| *key == name).unwrap().1.clone();
    assert_eq!(Environment::parse(&lookup), Ok(environment));
}

#[test]
fn a_bad_value_is_named_with_what_is_allowed() {
    let error = |name, value| parse(&[(name, value)]).unwrap_err();
    assert_eq!(error("STIPULA_PROVE", "off"), "STIPULA_PROVE: `off` is neither 0 nor 1");
    for budget in ["0", "-1", "1.5", "1s", "3600001", "99999999999999999999"] {
        assert!(error("STIPULA_PROVE_BUDGET", budget).ends_with("milliseconds from 1 to 3600000"));
    }
    assert!(error("STIPULA_LEVEL", "arrays").ends_with("scalar, contracts, loop, array, builtin"));
}

#[test]
fn a_file_is_replaced_only_when_its_content_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder").join("m.c");
    files::write_if_changed(&path, b"one").unwrap();
    fs::File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    files::write_if_changed(&path, b"one").unwrap();
    assert_eq!(path.metadata().unwrap().modified().unwrap(), std::time::UNIX_EPOCH);
    files::write_if_changed(&path, b"two").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"two");
    assert_eq!(path.parent().unwrap().read_dir().unwrap().count(), 1);
    let plain = folder.path().join("plain");
    fs::write(&plain, "").unwrap();
    assert_eq!(path.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
}

#[test]
fn a_file_that_cannot_be_written_is_named_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken");
    fs::create_dir(&path).unwrap();
    assert!(files::write_if_changed(&path, b"text").unwrap_err().to_string().contains("taken"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
