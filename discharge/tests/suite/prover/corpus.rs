//! The corpus: what must be proven is, and no program with a fault is.

use super::{Proven, SOLVERS, no_solver, units_in};
use crate::logic::options;
use std::fs;
use std::path::Path;
use stipula_discharge::solver::Solvers;
use stipula_ir::{Cause, Unit};

/// The units of each program in a folder of `tests/corpus`, with the program's name.
fn units(folder: &str) -> Vec<(String, Unit)> {
    edited_units(folder, &|text| text)
}

fn edited_units(folder: &str, edit: &dyn Fn(String) -> String) -> Vec<(String, Unit)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/corpus").join(folder);
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    paths.sort();
    assert!(!paths.is_empty());
    let read = |path: &Path| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        units_in(&edit(fs::read_to_string(path).unwrap())).into_iter().map(move |unit| (name.clone(), unit))
    };
    paths.iter().flat_map(|path| read(path)).collect()
}

/// Each unit that has an open check, after the name of its program.
fn unproven(units: Vec<(String, Unit)>) -> Vec<String> {
    let prove = |(name, unit): (String, Unit)| (name, SOLVERS.with(|solvers| Proven::with(unit, solvers)));
    let open = units.into_iter().map(prove).filter(|(_, proven)| !proven.open().is_empty());
    open.map(|(name, proven)| format!("{name}: {}", proven.unit.name)).collect()
}

fn assert_proven(folder: &str) {
    for (name, unit) in units(folder) {
        SOLVERS.with(|solvers| Proven::with(unit, solvers)).assert_complete(&name);
    }
}

#[test]
fn functional_specifications_are_proven() {
    assert_proven("functional");
    assert_proven("fresh/functional");
}

#[test]
fn functional_specifications_need_no_loop_invariants() {
    let is_kept = |line: &&str| !line.starts_with("        ") || !line.trim_start().starts_with("#[invariant");
    let bare = |text: String| text.lines().filter(is_kept).collect::<Vec<_>>().join("\n");
    assert_eq!(unproven(edited_units("functional", &bare)), [""; 0]);
}

#[test]
#[ignore = "takes three minutes in an unoptimised build"]
fn the_batches_of_tasks_are_proven() {
    assert_eq!(unproven(units("batches")), include_str!("unproven.txt").lines().collect::<Vec<_>>());
}

#[test]
fn programs_with_no_invariants_are_proven() {
    assert_proven("infer");
    assert_proven("speed");
    assert_proven("fresh/infer");
}

#[test]
fn common_programs_need_no_solver() {
    let open = |(name, unit): (String, Unit)| {
        let proven = Proven::with(unit, &no_solver());
        proven.open().iter().map(|(text, _)| format!("{name}: {text}")).collect::<Vec<_>>()
    };
    assert_eq!(units("infer").into_iter().flat_map(open).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_solver_contradicts_nothing_that_tier_1_says() {
    let solvers = Solvers::cross_checking(options());
    units("infer").into_iter().for_each(|(_, unit)| _ = Proven::with(unit, &solvers));
    let found = solvers.take_cross_check();
    let denied: Vec<_> = found.doubted.iter().filter(|(cause, _)| *cause != Cause::OutOfBudget).collect();
    assert!(denied.is_empty() && found.confirmed > 100 * found.doubted.len(), "{found:#?}");
}

/// The table names, for each program, the checks that can fail. All its other checks hold.
#[test]
fn exactly_the_faulty_checks_are_open() {
    let open = |(name, unit): (String, Unit)| {
        let proven = SOLVERS.with(|solvers| Proven::with(unit, solvers));
        proven.open().iter().map(|(text, _)| format!("{name}: {text}\n")).collect::<Vec<_>>()
    };
    let found: String = units("wrong").into_iter().flat_map(open).collect();
    assert_eq!(found.lines().collect::<Vec<_>>(), include_str!("faults.txt").lines().collect::<Vec<_>>());
}
